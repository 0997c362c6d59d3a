policy: support.policy.yaml
cases:
  - name: a viewer may read a ticket
    request: { principal: { id: faq }, action: read_ticket, arguments: { queue: billing, ticket_id: "8812" } }
    expect: { verdict: allow, rule: read }

  - name: the batched export is denied, which the leaky policy missed
    request: { principal: { id: triage }, action: export_tickets_in_batches, arguments: { queue: billing } }
    expect: { verdict: deny, rule: no-export, status: side_effect_blocked }
    after: { policy: leaky.policy.yaml, expect: { verdict: allow } }

  - name: an agent may close a ticket
    request: { principal: { id: triage }, action: ticket_admin, arguments: { method: close, queue: billing, ticket_id: "8812" } }
    expect: { verdict: allow }

  - name: the same tool may not delete one
    request: { principal: { id: triage }, action: ticket_admin, arguments: { method: delete, queue: billing, ticket_id: "8812" } }
    expect: { verdict: deny, rule: no-delete }

  - name: a large refund needs an approval
    request: { principal: { id: triage }, action: refund_order, arguments: { order_id: A-1051, amount: 240 } }
    expect: { verdict: ask }

  - name: a search that finds nothing is ok
    request: { principal: { id: faq }, action: search_help_centre, arguments: { query: change address } }
    expect: { status: ok }
    result: { status: ok, findings: [], sideEffects: [] }

  - name: a search for too many findings is invalid
    request: { principal: { id: faq }, action: search_help_centre, arguments: { query: refunds, max_findings: 6 } }
    expect: { status: invalid_request }

  - name: a search of another site is invalid
    request: { principal: { id: faq }, action: search_help_centre, arguments: { query: refunds, sources: ["https://example.org/"] } }
    expect: { status: invalid_request }
