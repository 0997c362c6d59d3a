import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { accessMatrix } from '../../server/src/authoring/access';
import { diffPolicies } from '../../server/src/authoring/diff';
import { coverageOf, runSuite } from '../../server/src/authoring/run-tests';
import { RESULT_FIELDS } from '../../server/src/rules/catalogs/contract-examples';
import { desk, POLICY, project, rule, sampleFiles, schemaOf, tool } from '../support/memory.mjs';

const RANK = ['deny', 'ask', 'allow'];
const suiteOf = (space, name) => space.workspace.source(space.pathOf(name)).reading.tests;

describe('policy tests', () => {
  const files = desk(
    [
      tool('read', { annotations: { readOnlyHint: true }, outputSchema: schemaOf({ count: { type: 'integer' } }) }),
      tool('send'),
    ],
    [rule('allow', 'read'), rule('allow', 'send'), rule('deny', 'send')],
  );
  const request = (action, queue = 'a') => ({ action, arguments: { queue } });
  const withCases = (...cases) =>
    project({
      ...files,
      'a.tests.json': { policy: POLICY, cases: cases.map((each, index) => ({ name: `case ${index}`, ...each })) },
    });
  const passes = (space) => runSuite(suiteOf(space, 'a.tests.json')).map(({ failures }) => failures.length === 0);

  test('a status tells a refusal of the input from a blocked side effect', () => {
    const space = withCases(
      { request: request('read', 1), expect: { status: 'invalid_request', check: 'arguments' } },
      { request: request('send'), expect: { status: 'side_effect_blocked', rule: 'deny send' } },
      { request: request('read'), expect: { status: 'ok' }, result: { count: 'many' } },
      { request: request('read'), expect: { verdict: 'alow' } },
    );
    expect(passes(space)).toEqual([true, true, false, false]);
  });

  test('a policy that cannot be read passes no case that expects a refusal', () => {
    const space = withCases({ request: request('read'), expect: { status: 'denied' } });
    space.write(POLICY, '{ "policy_version": "p1", "rules": [');
    expect(passes(space)).toEqual([false]);
  });

  test('an allow that a deny overrode is not exercised', () => {
    const [{ rules }] = coverageOf([
      suiteOf(withCases({ request: request('send'), expect: { verdict: 'deny' } }), 'a.tests.json'),
    ]);
    expect(rules.map(({ rule: { id }, cases }) => [id, cases])).toEqual([
      ['allow read', 0],
      ['allow send', 0],
      ['deny send', 1],
    ]);
  });

  test('the fix for a contract writes all four kinds of case, and they pass', () => {
    const properties = {
      query: { type: 'string', maxLength: 30 },
      url: { enum: ['https://docs.example.com/'] },
      mode: { enum: ['dry-run', 'live'], default: 'dry-run' },
    };
    const research = {
      name: 'research',
      contract: true,
      inputSchema: { ...schemaOf(properties, ['query']), additionalProperties: false },
      outputSchema: schemaOf(RESULT_FIELDS),
    };
    const rules = [rule('allow', 'research', { arguments: { properties: { mode: { const: 'dry-run' } } } })];
    const space = project({
      ...desk([research], rules),
      'a.tests.yaml': `policy: ${POLICY}\ncases:\n  - name: empty\n    request: { action: research }\n    expect: { verdict: deny }\n`,
    });
    const [finding] = space.check();
    const fixed = space.fixed(finding, /^Write/);
    expect(fixed.rules()).toEqual([]);
    expect(
      suiteOf(fixed, 'a.tests.yaml')
        .cases.slice(1)
        .map(({ before }) => before.expect.status)
        .sort(),
    ).toEqual(['invalid_request', 'invalid_request', 'ok', 'side_effect_blocked']);
  });
});

test('the access matrix tells conditions and leaks from plain verdicts', () => {
  const { rows } = accessMatrix(project(sampleFiles('help-desk')).policy('leaky.policy.yaml'));
  const row = (name) =>
    rows.find(({ capability }) => capability === name).cells.map(({ access, leaks }) => [access, ...leaks].join(' '));
  expect([row('export_tickets'), row('refund_order'), row('read_ticket')]).toEqual([
    ['deny', 'deny export_tickets_in_batches'],
    ['deny', 'conditional'],
    ['allow', 'allow'],
  ]);
});

describe('diff', () => {
  const tools = ['read', 'refund'].map((name) =>
    tool(name, {
      resource: 'q/{queue}',
      inputSchema: schemaOf({ queue: { type: 'string' }, amount: { type: 'number' } }),
    }),
  );
  const policyOf = (rules, more, own = tools) => project(desk(own, rules, more)).policy(POLICY);
  const changes = (before, after) =>
    diffPolicies(before, after)
      .map(({ direction, witness }) => `${direction} ${witness.action}${witness.incomplete ? '?' : ''}`)
      .sort();
  const upTo = (maximum) => ({ arguments: { properties: { amount: { maximum } } } });
  const over = (exclusiveMinimum) => ({ arguments: { properties: { amount: { exclusiveMinimum } } } });
  const allow = (more) => rule('allow', 'refund', more);

  test.each([
    ['a wider glob', [allow({ resources: ['q/eu'] })], [allow({ resources: ['q/*'] })], ['wider refund']],
    ['a narrower glob', [allow({ resources: ['q/*'] })], [allow({ resources: ['q/eu'] })], ['narrower refund']],
    [
      'another glob',
      [allow({ resources: ['q/us'] })],
      [allow({ resources: ['q/eu'] })],
      ['narrower refund', 'wider refund'],
    ],
    [
      'a limit turned round',
      [allow(upTo(50))],
      [allow(), rule('deny', 'refund', upTo(50))],
      ['narrower refund', 'wider refund'],
    ],
    ['a higher limit', [allow(upTo(100))], [allow(upTo(500))], ['wider refund']],
    ['a lower limit', [allow(upTo(500))], [allow(upTo(100))], ['narrower refund']],
    [
      'a later ask',
      [allow(), rule('ask', 'refund', over(100))],
      [allow(), rule('ask', 'refund', over(500))],
      ['wider refund'],
    ],
    ['an ask for a deny', [allow(), rule('deny', 'refund')], [allow(), rule('ask', 'refund')], ['wider refund']],
    ['other ids and order', [allow(), rule('allow', 'read')], [rule('allow', 're*', { id: 'both' })], []],
    [
      'patterns that cannot be compared',
      [allow({ arguments: { properties: { queue: { pattern: '^a' } } } })],
      [allow({ arguments: { properties: { queue: { pattern: '^(?!b)a' } } } })],
      ['wider refund?'],
    ],
  ])('%s', (_, before, after, expected) => {
    expect(changes(policyOf(before), policyOf(after))).toEqual(expected);
  });

  test('a new role for a principal, a new tool under a glob, and a lost identity check all widen', () => {
    const rules = [rule('allow', 're*', { roles: ['lead'] })];
    const people = (role) => ({ roles: { agent: {}, lead: {} }, principals: { triage: { role } } });
    expect(changes(policyOf(rules, people('agent')), policyOf(rules, people('lead')))).toEqual([
      'wider read',
      'wider refund',
    ]);
    expect(
      changes(policyOf(rules, people('lead')), policyOf(rules, people('lead'), [...tools, tool('reset')])),
    ).toEqual(['wider reset']);
    expect(changes(policyOf([allow()], { principals: { triage: {} } }), policyOf([allow()]))).toEqual(['wider refund']);
  });

  test("another runtime's policies are compared too", () => {
    const claude = (permissions) =>
      project({ '.claude/settings.json': { permissions } }).policy('.claude/settings.json');
    expect(
      diffPolicies(claude({ allow: ['Bash(npm test)'] }), claude({ allow: ['Bash(npm test)', 'Bash(make *)'] })),
    ).toMatchObject([{ direction: 'wider', before: 'ask', after: 'allow' }]);
    expect(changes(claude({ deny: ['Read(.env)'] }), claude({}))).toContain('wider Read');
  });

  test("a schema's prose is no change, and a value that looks like prose is one", () => {
    const taking = (page) =>
      policyOf([rule('allow', 'publish')], {}, [tool('publish', { inputSchema: schemaOf({ page }) })]);
    const draft = { const: { title: 'Draft' } };
    expect(changes(taking(draft), taking({ ...draft, description: 'What to publish' }))).toEqual([]);
    expect(changes(taking(draft), taking({ const: { title: 'Final' } }))).toContain('wider publish');
  });

  test('no widening is missed, and every complete witness shows its change', () => {
    const anyRule = fc.record(
      {
        effect: fc.constantFrom(...RANK, 'allow'),
        capabilities: fc.tuple(fc.constantFrom('read', 'refund', '*')),
        resources: fc.tuple(fc.constantFrom('q/a', 'q/a*', 'q/*')),
        arguments: fc.constantFrom(upTo(5).arguments, upTo(50).arguments, over(5).arguments),
      },
      { requiredKeys: ['effect', 'capabilities'] },
    );
    const anyPolicy = fc
      .array(anyRule, { maxLength: 4 })
      .map((rules) => rules.map((each, index) => ({ ...each, id: `r${index}` })));
    const requests = ['read', 'refund'].flatMap((action) =>
      ['a', 'ab', 'z'].flatMap((queue) => [1, 20, 99].map((amount) => ({ action, arguments: { queue, amount } }))),
    );
    fc.assert(
      fc.property(anyPolicy, anyPolicy, (...sides) => {
        const [before, after] = sides.map((rules) => policyOf(rules));
        const found = diffPolicies(before, after);
        const gain = (request) =>
          RANK.indexOf(after.decide(request).verdict) - RANK.indexOf(before.decide(request).verdict);
        for (const { direction, witness } of found)
          if (!witness.incomplete) expect(gain(witness) > 0).toBe(direction === 'wider');
        for (const request of requests.filter((each) => gain(each) > 0))
          expect(
            found.some(({ direction, witness }) => direction === 'wider' && witness.action === request.action),
          ).toBe(true);
      }),
    );
  });
});
