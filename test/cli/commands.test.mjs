import { expect, test } from 'vitest';
import { copyOfSample, folderOf, jsonLines } from '../support/folders.mjs';

const LOG = 'incident.audit.jsonl';

test('eval allows the witness of a finding, and the mended policy does not', () => {
  const folder = copyOfSample();
  const input = jsonLines(folder.json('check', 'leaky.policy.yaml').findings.map(({ witness }) => witness));
  expect(folder.run(['eval', 'leaky.policy.yaml'], { input }).status).toBe(0);
  expect(folder.run(['eval', 'support.policy.yaml'], { input }).status).toBe(1);
  expect(folder.rows(['eval', 'support.policy.yaml'], { input })).toMatchObject([
    { verdict: 'deny', check: 'rules', rule: 'no-export' },
    { verdict: 'deny', check: 'rules', rule: 'no-delete' },
  ]);
});

test('replay tells each request, filters, and says what another policy would change', () => {
  const folder = copyOfSample();
  const changed = folder.rows(['replay', LOG, '--policy', 'support.policy.yaml']).filter((row) => row.what_if?.changed);
  expect(changed).toContainEqual(
    expect.objectContaining({
      request_id: 'r-0409',
      verdict: 'allow',
      executed: true,
      findings: ['workaround-after-denial'],
      what_if: { verdict: 'deny', changed: true },
    }),
  );
  expect(folder.rows(['replay', LOG, '--filter', 'verdict:deny']).map((row) => row.request_id)).toEqual(['r-0408']);
  expect(folder.run(['replay', LOG, '--request', 'r-0409']).stdout).toContain('export_tickets_in_batches');
  expect(folder.run(['replay', LOG, '--request', 'r-9999']).status).toBe(2);
});

test('the report loads nothing, and never replaces its log', () => {
  const folder = copyOfSample();
  const log = folder.read(LOG);
  folder.run(['replay', LOG, '--html', 'report.html']);
  expect(folder.read('report.html')).toContain('r-0409');
  expect(folder.read('report.html')).not.toMatch(/<(?:script|link|img)[^>]* (?:src|href)=/);
  expect(folder.run(['replay', LOG, '--html', LOG]).status).toBe(2);
  expect(folder.read(LOG)).toBe(log);
});

test('replay as JSON says why it fails when the fault is in no request', () => {
  const { status, stdout, stderr } = folderOf({ 'a.audit.jsonl': '{"ts":\n' }).run(['replay', '.', '--format', 'json']);
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('1 line belong to no request')]);
});

test('a log that is large enough for threads gives the findings of its parts, on the right lines', () => {
  const request = (index) => {
    const shared = { ts: 1_800_000_000 + index, request_id: `r${index}` };
    const execute = { ...shared, type: 'execute', action: 'read_ticket' };
    const verdict = index % 10_000 === 7 ? 'deny' : 'allow';
    return [
      { ...shared, type: 'request', objective: 'é'.repeat(100) },
      { ...execute, type: 'gate', verdict },
      execute,
      { ...shared, type: 'result', status: 'ok' },
    ];
  };
  const folder = folderOf({
    'a.audit.jsonl': jsonLines(Array.from({ length: 30_000 }, (_, index) => request(index)).flat()),
  });
  expect(folder.json('check').findings.map(({ rule, line }) => [rule, line])).toEqual(
    [31, 40_031, 80_031].map((line) => ['execute-without-allow', line]),
  );
});

test('test counts cases, fails on a wrong one and lists the rules that none exercises', () => {
  const folder = copyOfSample();
  expect(folder.json('test')).toMatchObject({ passed: 8, failed: 0 });
  folder.write('one.tests.json', {
    policy: 'support.policy.yaml',
    cases: [
      {
        name: 'wrong',
        request: { principal: { id: 'faq' }, action: 'read_ticket', arguments: { queue: 'q', ticket_id: '1' } },
        expect: { verdict: 'deny' },
      },
    ],
  });
  expect(folder.run(['test', 'one.tests.json']).status).toBe(1);
  expect(folder.json('test', 'one.tests.json', '--coverage')).toMatchObject({
    failed: 1,
    uncovered: expect.arrayContaining(['no-export', 'refunds']),
  });
});

test('diff fails only on wider access, between files or against a commit', () => {
  const folder = copyOfSample();
  expect(folder.run(['diff', 'leaky.policy.yaml', 'leaky.policy.yaml']).status).toBe(0);
  for (const words of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) folder.git(...words);
  folder.write(
    'support.policy.yaml',
    folder.read('support.policy.yaml').replace('exclusiveMinimum: 100', 'exclusiveMinimum: 500'),
  );
  const sides = ['HEAD:support.policy.yaml', 'support.policy.yaml'];
  expect(folder.json('diff', ...sides).changes).toContainEqual(
    expect.objectContaining({ direction: 'wider', before: 'ask', after: 'allow' }),
  );
  expect([folder.run(['diff', ...sides]).status, folder.run(['diff', ...sides.toReversed()]).status]).toEqual([1, 0]);
});

test('init writes a clean policy with passing tests, and never overwrites', () => {
  const folder = folderOf({ 'desk.catalog.json': copyOfSample().read('support.catalog.json') });
  expect(['init', 'check', 'test'].map((command) => folder.run([command]).status)).toEqual([0, 0, 0]);
  folder.write('desk.policy.yaml', '# mine');
  expect(folder.run(['init']).status).toBe(2);
  expect(folder.read('desk.policy.yaml')).toBe('# mine');
});

test('explain shows a rule, and helps with a misspelt one', () => {
  expect(folderOf().run(['explain', 'hybrid-enum']).stdout).toContain('local_response | cloud_reasoning');
  expect(folderOf().run(['explain', 'hybird-enum'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('hybrid-enum'),
  });
});
