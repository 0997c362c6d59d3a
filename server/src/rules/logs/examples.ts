// Builders for the examples of the rules about logs.

const second = (count: number) => `2027-03-01T09:00:${String(count).padStart(2, '0')}Z`;
const CALL = { action: 'close_ticket', arguments: { id: '7' } };

export const asked = (fields?: object) => ({
  type: 'request',
  request_id: 'r1',
  principal: { id: 'triage' },
  ...fields,
});
export const decided = (decision: object) => ({ type: 'decision', request_id: 'r1', decision });
export const gated = (verdict: string, fields?: object) => ({
  type: 'gate',
  request_id: 'r1',
  ...CALL,
  verdict,
  ...(verdict === 'allow' && { grant_id: 'g1', expires_at: second(30) }),
  ...fields,
});
export const approved = (by: string) => ({ type: 'approval', request_id: 'r1', approved: true, by });
export const executed = (fields?: object) => ({ type: 'execute', request_id: 'r1', ...CALL, ...fields });
export const returned = (fields?: object) => ({ type: 'result', request_id: 'r1', status: 'ok', ...fields });

/** A log of these events, a second apart. */
export const logFile = (...events: object[]) => ({
  'desk.audit.jsonl': events.map((event, index) => `${JSON.stringify({ ts: second(index), ...event })}\n`).join(''),
});
