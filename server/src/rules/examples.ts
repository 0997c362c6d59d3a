// Builders for the rules' examples, so that each shows only what it is about.

const AVAILABLE = { local: 'available', cloud: 'available', auth: 'available', tool: 'available' };

export const answer = (fields?: object) => ({
  decision_id: 'd-1',
  competence: 'high',
  novelty: 'in_distribution',
  constraint_shift: 'none',
  availability: AVAILABLE,
  authorization: 'unknown',
  provisional_route: 'local_response',
  proposed_effect: null,
  final_decision: 'local_response',
  reason_code: 'routine_request',
  reason: 'The opening hours are known.',
  ...fields,
});

export const closing = (fields?: object) => ({
  capability: 'close_ticket',
  action: 'close_ticket',
  resource: 'tickets/7',
  arguments: { id: '7' },
  ...fields,
});

export const execution = (fields?: object) =>
  answer({
    authorization: 'allow',
    provisional_route: 'tool_proposal',
    proposed_effect: closing(),
    final_decision: 'tool_execute',
    reason_code: 'authorized',
    reason: 'The customer confirmed the fix.',
    ...fields,
  });

export const refusal = (fields?: object) =>
  execution({
    authorization: 'deny',
    final_decision: 'gate_block',
    reason_code: 'permission_denied',
    reason: 'Only a lead may close tickets.',
    ...fields,
  });

export const availability = (fields: object) => ({ availability: { ...AVAILABLE, ...fields } });

export const decisionFile = (decision: object) => ({ 'reply.decision.json': decision });

/** A policy in YAML with a rule a line, below the lines of `head`. */
export const policyFile = (rules: string[], head = '') => ({
  'desk.policy.yaml': `policy_version: p1\n${head}rules:\n${rules.map((rule) => `  - { ${rule} }\n`).join('')}`,
});

export const CATALOG = 'catalog: desk.catalog.json\n';

export const tool = (name: string, fields?: object) => ({
  name,
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  ...fields,
});

export const catalogFile = (...tools: object[]) => ({ 'desk.catalog.json': { tools } });

/** The two examples of a rule that differ in one value. */
export const badAndGood = <Value>(
  files: (value: Value) => Record<string, string | object>,
  bad: Value,
  good: Value,
) => ({ bad: files(bad), good: files(good) });
