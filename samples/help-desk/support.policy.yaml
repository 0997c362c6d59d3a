# leaky.policy.yaml, mended: each denial now covers the other tools that have its effect.
policy_version: p9
catalog: support.catalog.json

roles:
  viewer: {}
  agent: { inherits: [viewer] }

principals:
  faq: { role: viewer }
  triage: { role: agent }

capabilities:
  export_tickets:
    reached_by: [export_tickets_in_batches]
  delete_ticket:
    reached_by:
      - { tool: ticket_admin, arguments: { properties: { method: { const: delete } } } }

routing:
  escalate_on: [ood, low_competence]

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
