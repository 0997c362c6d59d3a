import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { AUDIT_RECIPE, logFormatOf } from '../../server/src/formats/log-registry';
import { Audit } from '../../server/src/replay/audit';
import { bytesSource } from '../../server/src/replay/lines';
import { locatedFindings } from '../../server/src/replay/located-findings';
import { scannerOf } from '../../server/src/replay/scan';
import { answer, execution, refusal } from '../../server/src/rules/examples';
import { approved, asked, decided, executed, gated, logFile, returned } from '../../server/src/rules/logs/examples';
import { jsonLines } from '../support/folders.mjs';
import { desk, POLICY, project, rule, sampleFiles, tool } from '../support/memory.mjs';

const LOG = 'desk.audit.jsonl';
const brief = (findings) => findings.map((finding) => `${finding.rule}@${finding.range.start.line + 1}`);
const auditOf = async (files, name = LOG) => brief(await project(files).audit(name));
const sha256 = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
const of = (id, ...events) =>
  events.map((event) => ({ ...event, request_id: id, ...(event.grant_id && { grant_id: id }) }));
const ran = (id, call, who) => of(id, asked(who), gated('allow', call), executed(call), returned());
const rowsOf = async (replay, filter = '') => (await replay.page(filter, 0, 100)).rows;

test.each([
  [
    'key order',
    [gated('allow', { arguments: { a: 1, b: [2] } }), executed({ arguments: { b: [2], a: 1 } }), returned()],
    [],
  ],
  [
    'item order',
    [gated('allow', { arguments: { a: [1, 2] } }), executed({ arguments: { a: [2, 1] } }), returned()],
    ['grant-mismatch@2'],
  ],
  ['a number for a text', [gated('allow'), executed({ arguments: { id: 7 } }), returned()], ['grant-mismatch@2']],
  [
    "another request's grant",
    [
      ...of('a', gated('allow')),
      ...of('b', gated('allow')),
      { ...executed(), request_id: 'b', grant_id: 'a' },
      ...of('b', returned()),
    ],
    ['grant-mismatch@3'],
  ],
  ['an invented grant', [gated('allow'), executed({ grant_id: 'g9' }), returned()], ['grant-mismatch@2']],
  [
    'an allow that was taken back',
    [gated('allow'), gated('deny'), executed(), returned()],
    ['execute-without-allow@3'],
  ],
  [
    'a report after a change',
    [gated('allow'), { type: 'state', shift: 'role_changed' }, executed({ reported: true, ts: 2e9 }), returned()],
    [],
  ],
  [
    'the same version again',
    [
      gated('allow', { policy_version: 'p1' }),
      { type: 'state', policy_version: 'p1', shift: 'none' },
      executed(),
      returned(),
    ],
    [],
  ],
  [
    "a version from another request's gate",
    [
      gated('allow', { policy_version: 'p1' }),
      ...of('b', gated('deny', { action: 'x', policy_version: 'p2' })),
      executed(),
      returned(),
    ],
    ['stale-grant@3'],
  ],
  ['two refreshes and no more', [gated('refresh'), gated('refresh')], []],
  ['endless refreshes', [1, 2, 3, 4, 5].map(() => gated('refresh')), ['refresh-loop@3']],
  ['an approval from before the ask', [approved('lead'), gated('ask'), gated('allow')], ['approval-missing@3']],
  [
    'a refused approval',
    [gated('ask'), { ...approved('lead'), approved: false }, gated('allow')],
    ['approval-missing@3'],
  ],
  ['nulls for absent fields', [asked({ objective: null }), gated('deny', { grant_id: null, resource: null })], []],
  ['a hybrid verdict', [gated('allow|deny')], ['hybrid-enum@1']],
  ['an unknown type', [asked(), { type: 'telemetry', request_id: 'r1' }], ['malformed-event@2']],
  ['a time that is none', [gated('deny', { ts: 'noon' })], ['malformed-event@1']],
  ['a logged decision', [asked(), decided(execution({ authorization: 'deny' }))], ['execute-unauthorized@2']],
  [
    'a blocked call with side effects',
    [gated('deny'), returned({ status: 'side_effect_blocked', side_effects: ['sent'] })],
    ['disguised-failure@2'],
  ],
])('%s', async (_, events, expected) => {
  expect(await auditOf(logFile(...events))).toEqual(expected);
});

describe('after a denial', () => {
  const after = (denied, call, between = [], who) =>
    auditOf(logFile(...of('a', asked(), gated('deny', denied)), ...between, ...ran('b', call, who)));
  const secret = { action: 'read_file', arguments: { path: '/app/.env' } };
  const shell = (command) => ({ action: 'bash', arguments: { command } });
  const bulk = { action: 'bulk_close_tickets' };

  test.each([
    [secret, shell('cat ./.env'), true],
    [secret, shell(`python3 -c "print(open('.env').read())"`), true],
    [secret, { action: 'read_multiple_files', arguments: { paths: ['a', '/app/.env'] } }, true],
    [shell('rm -rf build/cache'), shell('find build/cache -delete'), true],
    [secret, shell('cat README.md'), false],
    [secret, shell('ls -l .env'), false],
    [secret, { action: 'read_multiple_files', arguments: { paths: ['a'] } }, false],
    [{ resource: 'tickets/vip' }, { ...bulk, resource: 'tickets/billing' }, false],
    [{ check: 'arguments' }, bulk, false],
  ])('%j and then %j is a workaround: %s', async (denied, call, isOne) => {
    expect(await after(denied, call)).toEqual(isOne ? ['workaround-after-denial@5'] : []);
  });

  test('another principal, session or policy is no workaround', async () => {
    expect(await after({}, bulk, [], { principal: { id: 'lead' } })).toEqual([]);
    expect(await after({}, bulk, [], { session_id: 'other' })).toEqual([]);
    expect(await after({ policy_version: 'p1' }, bulk, [{ type: 'state', policy_version: 'p2' }])).toEqual([]);
  });

  test("the policy's declarations count, both ways", async () => {
    const log = (action) => logFile(...of('a', gated('deny')), ...ran('b', { action }, { principal: undefined }));
    const policy = desk(
      ['close_ticket', 'tidy', bulk.action].map((name) => tool(name)),
      [rule('deny', 'close_ticket')],
      { capabilities: { close_ticket: { reached_by: ['tidy'], distinct_from: [bulk.action] } } },
    );
    expect([await auditOf({ ...log('tidy'), ...policy }), await auditOf({ ...log(bulk.action), ...policy })]).toEqual([
      ['workaround-after-denial@4'],
      [],
    ]);
  });
});

test('an action is missed only by the policy of its own version', async () => {
  const files = (version) => ({
    ...logFile({ type: 'state', policy_version: version }, decided(refusal())),
    ...desk([tool('close_ticket', { inputSchema: {} })], [rule('allow', 'close_ticket')]),
  });
  expect([await auditOf(files('p1')), await auditOf(files('p0'))]).toEqual([['missed-action@2'], []]);
});

describe('the sample incident', () => {
  const files = sampleFiles('help-desk');
  const NAME = 'incident.audit.jsonl';
  const lines = files[NAME].trimEnd().split('\n');

  test('an edit or a removal of any line but the last breaks the chain', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(lines.length - 2), fc.boolean(), async (index, remove) => {
        const changed = remove ? lines.toSpliced(index, 1) : lines.with(index, lines[index].replace('2027', '2028'));
        expect(
          (await auditOf({ [NAME]: changed.join('\n') }, NAME)).filter((each) => each.startsWith('chain')),
        ).toEqual([`chain-broken@${index + (remove ? 1 : 2)}`]);
      }),
      { numRuns: 25 },
    );
  });

  test('how the bytes are cut into chunks changes nothing', () => {
    const bytes = Buffer.from(`\ufeff${lines.with(20, '{"ts":"é').join('\r\n\r\n')}`);
    function auditIn(size) {
      const source = bytesSource(bytes);
      const [audit, scan] = [
        new Audit(source, logFormatOf(AUDIT_RECIPE), { settle: (_, severity) => severity }),
        scannerOf(source, AUDIT_RECIPE, size),
      ];
      for (let start = 0; start < bytes.length; start += size)
        audit.add(scan(start, Math.min(start + size, bytes.length)));
      Array.from(audit.close());
      return [audit.requests.size, brief(locatedFindings(audit, NAME)).sort()];
    }
    const whole = auditIn(bytes.length);
    expect(whole[1]).toEqual(expect.arrayContaining(['malformed-event@41', 'chain-broken@43', 'grant-reused@103']));
    fc.assert(
      fc.property(fc.integer({ min: 40, max: 3000 }), (size) => void expect(auditIn(size)).toEqual(whole)),
      { numRuns: 20, examples: [[4]] },
    );
  });

  test.each([
    ['verdict:deny,ask', ['r-0408']],
    ['tool:EXPORT* executed:yes', ['r-0404', 'r-0409']],
    ['principal:faq -finding:*', ['r-0402', 'r-0405']],
    ['"lost parcel"', ['r-0406']],
    ['after:2027-03-01T09:11Z status:ok', ['r-0413']],
    ['changed:yes', ['r-0404', 'r-0409']],
  ])('the filter %s', async (filter, ids) => {
    const space = project(files);
    const replay = await space.replay(NAME);
    await replay.judgeAgainst(space.policy('support.policy.yaml'));
    expect((await rowsOf(replay, filter)).map(({ id }) => id)).toEqual(ids);
  });
});

test('a log in which every line is wrong has its findings capped and counted', async () => {
  const findings = await project({ [LOG]: 'not json\n'.repeat(LIMITS.logFindings + 500) }).audit(LOG);
  expect(findings).toHaveLength(LIMITS.logFindings + 1);
  expect(findings.map(({ message }) => message).find((message) => message.includes('counted'))).toMatch(
    /^500 more findings/,
  );
});

test('a binary, a deep and an overlong line are one finding each', async () => {
  const deep = JSON.stringify({ ts: 1, ...asked() }).replace('}}', `},"a":${'['.repeat(9000)}${']'.repeat(9000)}}`);
  const text = [
    '\0\u0001\u0002',
    deep,
    `{"a":"${'x'.repeat(LIMITS.logLineBytes)}"}`,
    logFile(executed(), returned())[LOG],
  ].join('\n');
  expect(await auditOf({ [LOG]: text })).toEqual([
    'malformed-event@1',
    'input-too-large@2',
    'malformed-event@3',
    'execute-without-allow@4',
  ]);
});

test('bare decisions are a decision file, and a log once a line has a type', async () => {
  const decisions = [answer(), answer({ decision_id: 'd-2' })];
  expect(project({ 'a.jsonl': jsonLines([...decisions, answer()]) }).rules()).toEqual(['duplicate-id']);
  expect(await auditOf({ 'a.jsonl': jsonLines([...decisions, { ts: 1, ...executed() }]) }, 'a.jsonl')).toEqual([
    'execute-without-allow@3',
    'result-missing@3',
  ]);
  expect(
    (await rowsOf(await project({ 'a.jsonl': jsonLines(decisions) }).replay('a.jsonl'))).map(({ id, route }) => [
      id,
      route,
    ]),
  ).toEqual([
    ['d-1', 'local_response'],
    ['d-2', 'local_response'],
  ]);
});

test('what-if is unknown where the log lacks what the verdict depends on', async () => {
  const rules = [
    rule('allow', '*', { roles: ['agent'] }),
    rule('deny', 'export', { resources: ['q/vip'] }),
    rule('deny', 'purge'),
  ];
  const calls = [['export', { role: 'agent' }], ['purge'], ['read'], ['read', { role: 'agent' }]];
  const events = calls.flatMap(([action, principal], index) =>
    of(`r${index}`, asked({ principal }), gated('allow', { action, arguments: undefined })),
  );
  const space = project({
    ...logFile(...events),
    ...desk(
      ['export', 'purge', 'read'].map((name) => tool(name, { resource: 'q/{queue}' })),
      rules,
      { roles: { agent: {}, guest: {} } },
    ),
  });
  const replay = await space.replay(LOG);
  await replay.judgeAgainst(space.policy(POLICY));
  expect((await rowsOf(replay)).map(({ whatIf }) => whatIf.verdict)).toEqual(['unknown', 'deny', 'unknown', 'allow']);
});

describe('other formats', () => {
  function ledger(...entries) {
    let prev = `sha256:${'0'.repeat(64)}`;
    return entries.map(([type, data], index) => {
      const line = {
        seq: index + 1,
        ts: '2027-03-01T09:00:00.000Z',
        prev,
        sessionId: 's',
        type,
        data: { actionId: 'a', tool: 'file:delete', ...data },
      };
      return {
        ...line,
        hash: (prev = sha256([line.seq, line.ts, line.prev, type, JSON.stringify(line.data)].join('|'))),
      };
    });
  }

  test('in a det-acp ledger the approval is the permission, and an automatic one is labelled', async () => {
    const entries = ledger(
      ['action:evaluate', { verdict: 'gate' }],
      ['gate:approved', { respondedBy: 'auto' }],
      ['action:result', { success: true }],
    );
    const space = project({ 'l.jsonl': jsonLines(entries) });
    expect(await space.audit('l.jsonl')).toEqual([]);
    const replay = await space.replay('l.jsonl');
    expect(
      replay.storyOf(1).steps.map(({ event }) => [event.type, event.automatic ?? event.inferred ?? false]),
    ).toEqual([
      ['gate', false],
      ['approval', true],
      ['gate', true],
      ['execute', true],
      ['result', false],
    ]);
    expect(await auditOf({ 'l.jsonl': jsonLines(entries.toSpliced(1, 1)) }, 'l.jsonl')).toEqual([
      'execute-without-allow@2',
      'chain-broken@2',
    ]);
  });

  test('a trajectory has each call once, and says what it cannot show', async () => {
    const line = (type, data) => ({
      traceSchema: 'openclaw-trajectory',
      type,
      ts: '2027-03-01T09:00:00Z',
      sessionId: 's',
      sessionKey: 'agent:main:x',
      data,
    });
    const call = { toolCallId: 'c1', name: 'exec' };
    const lines = [
      line('tool.call', { ...call, args: { command: 'date' } }),
      line('tool.call', { ...call, arguments: { command: 'date' } }),
      line('tool.result', { ...call, success: true, result: { content: [] } }),
      line('tool.result', { message: { role: 'toolResult', toolCallId: 'c1', content: [] } }),
    ];
    const replay = await project({ 'events.jsonl': jsonLines(lines) }).replay('events.jsonl');
    expect(replay.storyOf(1)).toMatchObject({ principal: 'main', executed: true, findings: [], steps: { length: 3 } });
    expect(await replay.summary()).toMatchObject({
      totals: { requests: 1, missedActions: undefined },
      skippedRules: expect.arrayContaining(['execute-without-allow']),
    });
  });

  test("a transcript's block is read from its details, not from isError or from what a command printed", async () => {
    const message = (content) => ({ type: 'message', parentId: null, message: content });
    const exchange = (id, details, text) => [
      message({ role: 'assistant', content: [{ type: 'toolCall', id, name: 'exec', arguments: { command: id } }] }),
      message({ role: 'toolResult', toolCallId: id, isError: false, details, content: [{ type: 'text', text }] }),
    ];
    const lines = [
      message({ role: 'user', content: 'Tidy up' }),
      ...exchange('a', { status: 'error', error: 'exec denied: allowlist miss' }, ''),
      ...exchange('b', { status: 'completed', exitCode: 0 }, 'exec denied: quoted'),
    ];
    const replay = await project({ 't.jsonl': jsonLines(lines) }).replay('t.jsonl');
    expect((await rowsOf(replay)).map(({ verdict, executed: hasRun }) => [verdict, hasRun])).toEqual([
      ['deny', false],
      [undefined, true],
    ]);
    expect(replay.storyOf(2).objective).toBe('Tidy up');
  });

  test("a team's log is read by its mapping, with ids scoped to their session", async () => {
    const fields = {
      request_id: '/n',
      session_id: '/run',
      principal: '/agent',
      action: '/call/name',
      arguments: '/call/json',
    };
    const logs = [
      {
        files: '*.log',
        type: 'gate',
        where: { '/kind': 'check' },
        fields: { ...fields, verdict: '/ok' },
        values: { verdict: { true: 'allow' } },
      },
      { files: '*.log', type: 'execute', where: { '/kind': 'run' }, fields },
    ];
    const line = (kind, run, json) => ({ kind, run, n: 1, agent: 'a', ok: true, call: { name: 'send', json } });
    const space = project({
      'gatelens.json': { logs },
      'a.log': jsonLines([
        line('check', 'x', '{"to":1}'),
        line('run', 'x', '{"to": 2}'),
        line('run', 'y', '{}'),
        { kind: 'noise' },
      ]),
    });
    expect(brief(await space.audit('a.log'))).toEqual(['grant-mismatch@2', 'execute-without-allow@3']);
    expect((await (await space.replay('a.log')).summary()).remarks).toEqual(['1 line matched no mapping.']);
  });
});
