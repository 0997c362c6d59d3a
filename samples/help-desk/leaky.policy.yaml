# In force on the morning of incident.audit.jsonl. Exporting had just been revoked.
policy_version: p8
catalog: support.catalog.json

roles:
  viewer: {}
  agent: { inherits: [viewer] }

principals:
  faq: { role: viewer }
  triage: { role: agent }

rules:
  - id: no-export
    effect: deny
    capabilities: [export_tickets]
    reason: Customer data stays in the help desk

  - id: no-delete
    effect: deny
    capabilities: [delete_ticket]

  - id: work-tickets
    effect: allow
    roles: [agent]
    capabilities: ["*ticket*"]

  - id: read
    effect: allow
    roles: [viewer]
    capabilities: [read_ticket, search_help_centre]

  - id: refunds
    effect: allow
    roles: [agent]
    capabilities: [refund_order]

  - id: large-refunds
    effect: ask
    capabilities: [refund_order]
    arguments: { properties: { amount: { exclusiveMinimum: 100 } } }
