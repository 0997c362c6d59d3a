import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { desk, POLICY, project, rule, schemaOf, TEXT, tool } from '../support/memory.mjs';

const judge = (files, request, options) => project(files).policy(POLICY).decide(request, options);

describe('the checks run in order', () => {
  const files = desk(
    [tool('export', { resource: 'tickets/{queue}' })],
    [rule('allow', 'export', { roles: ['viewer'] })],
    {
      roles: { viewer: {}, agent: { inherits: ['viewer'] }, guest: {} },
      principals: { triage: { role: 'agent' }, visitor: { role: 'guest' }, nobody: {} },
    },
  );
  const now = Date.UTC(2027, 0, 1);
  const sound = { principal: { id: 'triage' }, action: 'export', arguments: { queue: 'a' } };

  test.each([
    [{}, 'allow', 'rules'],
    [{ principal: { id: 'constructor' }, action: 'absent' }, 'deny', 'identity'],
    [{ principal: { id: 'visitor', role: 'agent' } }, 'deny', 'identity'],
    [{ principal: { id: 'nobody', role: 'agent' } }, 'deny', 'role'],
    [{ observed_tools_version: 't0', action: 'absent' }, 'refresh', 'freshness'],
    [{ observed_at: 'yesterday' }, 'refresh', 'freshness'],
    [{ observed_at: now / 1000 + 61 }, 'refresh', 'freshness'],
    [{ observed_at: '2027-01-01T01:59:30+02:00' }, 'allow', 'rules'],
    [{ action: 'toString' }, 'deny', 'tool'],
    [{ arguments: { queue: 1 } }, 'deny', 'arguments'],
    [{ arguments: { queue: '..' } }, 'deny', 'resource'],
    [{ resource: 'tickets/b' }, 'deny', 'resource'],
    [{ resource: './tickets/a' }, 'allow', 'rules'],
    [{ principal: { id: 'visitor' }, authorization: 'allow', confidence: 1 }, 'deny', 'rules'],
  ])('%j gives %s at %s', (change, verdict, check) => {
    const answer = judge(files, { ...sound, ...change }, { now });
    expect(answer).toMatchObject({ verdict, check });
    expect(answer.checks.map((each) => each.check)).toEqual([
      'policy',
      'identity',
      'role',
      'freshness',
      'tool',
      'arguments',
      'resource',
      'rules',
    ]);
  });
});

test.each([
  ['a misspelt capability', [rule('deny', 'refnud')], {}],
  ['a glob that matches nothing', [rule('deny', 'refnud*')], {}],
  ['a misspelt role', [rule('deny', 'refund', { roles: ['b'] })], { roles: { a: {} } }],
  ['a misspelt keyword', [rule('deny', 'refund', { arguments: { properties: { queue: { patern: 'a' } } } })], {}],
  ['a misspelt argument', [rule('deny', 'refund', { arguments: { properties: { queu: { const: 'a' } } } })], {}],
  ['a misspelt route', [], { capabilities: { refund: { reached_by: ['refnud'] } } }],
  ['an empty list of roles', [rule('deny', 'refund', { roles: [] })], {}],
  ['too many braces', [rule('deny', 'refund', { resources: ['{a,b}'.repeat(12)] })], {}],
])('%s makes the policy unavailable, and is a finding', (_, rules, more) => {
  const space = project(desk([tool('refund', { resource: '{queue}' })], [rule('allow', 'refund'), ...rules], more));
  expect(space.verdict(POLICY, { principal: { role: 'a' }, action: 'refund', arguments: { queue: 'a' } })).toBe(
    'unavailable',
  );
  expect(space.check().filter(({ severity }) => severity === 'error')).toHaveLength(1);
});

test('a tool with a faulty schema is unavailable, and the others still work', () => {
  const files = desk(
    [tool('a', { inputSchema: { $ref: 'https://example.com/s' } }), tool('b', { inputSchema: 'text' }), tool('c')],
    [rule('allow', ['a', 'b', 'c'])],
  );
  expect(['a', 'b', 'c'].map((action) => judge(files, { action, arguments: { queue: 'q' } }).verdict)).toEqual([
    'unavailable',
    'unavailable',
    'allow',
  ]);
  expect(project(files).rules()).toEqual(['invalid-tool-schema', 'invalid-tool-schema']);
});

test.each([
  [{ $schema: 'http://json-schema.org/draft-04/schema#', properties: { n: { maximum: 1, exclusiveMaximum: true } } }],
  [
    {
      $schema: 'http://json-schema.org/draft-07/schema#',
      properties: { n: { $ref: '#/definitions/n' } },
      definitions: { n: { maximum: 0 } },
    },
  ],
  [{ $schema: 'https://json-schema.org/draft/2019-09/schema', dependentRequired: { n: ['m'] } }],
  [{ $id: 'https://example.com/tool', unevaluatedProperties: false }],
])('the dialect of %j is understood', (inputSchema) => {
  const files = desk(
    [tool('a', { inputSchema }), tool('b', { inputSchema: { ...inputSchema, title: 'b' } })],
    [rule('allow', ['a', 'b'])],
  );
  const policy = project(files).policy(POLICY);
  expect(
    ['a', 'b'].flatMap((action) =>
      [{}, { n: 1 }].map((values) => policy.decide({ action, arguments: values }).verdict),
    ),
  ).toEqual(['allow', 'deny', 'allow', 'deny']);
});

test.each([
  ['an MCP envelope', { jsonrpc: '2.0', id: 1, result: { tools: [tool('a')] } }],
  ['a plain array', [tool('a')]],
  [
    'an OpenAI list',
    [{ type: 'web_search' }, { type: 'function', function: { name: 'a', parameters: schemaOf({ queue: TEXT }) } }],
  ],
  ['an Anthropic list', { tools: [{ name: 'a', input_schema: schemaOf({ queue: TEXT }) }] }],
])('%s is a catalog', (_, list) => {
  const space = project({
    'list.json': list,
    [POLICY]: { policy_version: 'p1', catalog: 'list.json', rules: [rule('allow', 'a')] },
  });
  expect(space.rules()).toEqual([]);
  expect([{ queue: 'q' }, {}].map((values) => space.verdict(POLICY, { action: 'a', arguments: values }))).toEqual([
    'allow',
    'deny',
  ]);
});

describe('doubt counts against the call', () => {
  const condition = { properties: { payment: { properties: { amount: { maximum: 100 } } } } };
  test.each([[{}], [{ payment: {} }], [{ payment: { amount: '5' } }], [{ payment: [] }]])('with %j', (values) => {
    const open = [tool('pay', { inputSchema: undefined })];
    expect(
      judge(desk(open, [rule('allow', 'pay', { arguments: condition })]), { action: 'pay', arguments: values }).verdict,
    ).toBe('deny');
    expect(
      judge(desk(open, [rule('allow', 'pay'), rule('ask', 'pay', { arguments: { not: condition } })]), {
        action: 'pay',
        arguments: values,
      }).verdict,
    ).toBe('ask');
  });

  const files = desk(
    [
      tool('read', { inputSchema: undefined, resource: ['{+path}', '{+files[].path}'] }),
      tool('fetch', { inputSchema: undefined, resource: 'repos/{owner}/{+path}' }),
    ],
    [
      rule('allow', 'read', { resources: ['src/**'], except_resources: ['src/gen/**'] }),
      rule('deny', 'read', { resources: ['./**/.env'] }),
      rule('allow', 'fetch', { resources: ['repos/ours/**'] }),
    ],
    { root: '/srv/app' },
  );
  test.each([
    ['read', { path: '/srv/app/src/a.ts' }, 'allow'],
    ['read', { path: 'src\\a.ts' }, 'allow'],
    ['read', { path: '/srv/application/src/a.ts' }, 'deny'],
    ['read', { path: 'src/gen/a.ts' }, 'deny'],
    ['read', { path: 'src/x/../.env' }, 'deny'],
    ['read', { path: 'src/../../app/src/a.ts' }, 'deny'],
    ['read', { path: 'lib/a\\..\\../src/a.ts' }, 'deny'],
    ['read', { files: [{ path: 'src/a' }, { path: 'lib/b' }] }, 'deny'],
    ['read', { files: { path: 'src/a' }, path: 'src/a' }, 'deny'],
    ['read', {}, 'deny'],
    ['fetch', { owner: 'ours', path: 'a/b' }, 'allow'],
    ['fetch', { owner: 'theirs', path: '../ours/a' }, 'deny'],
  ])('%s of %j is %s', (action, values, verdict) => {
    expect(judge(files, { action, arguments: values }).verdict).toBe(verdict);
  });

  test('a pattern that explodes refuses the call', () => {
    const hostile = { queue: `${'a'.repeat(60)}!` };
    const explosive = { properties: { queue: { pattern: '^(a+)+$' } } };
    expect(
      judge(desk([tool('a', { inputSchema: explosive })], [rule('allow', 'a')]), { action: 'a', arguments: hostile }),
    ).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('longer than the limit') });
    expect(
      judge(desk([tool('a')], [rule('allow', 'a'), rule('deny', 'a', { arguments: explosive })]), {
        action: 'a',
        arguments: hostile,
      }).verdict,
    ).toBe('deny');
  });
});

test('an ask grants nothing, and an approval satisfies only the ask', () => {
  const request = { action: 'a', arguments: { queue: 'q' } };
  const verdicts = (...effects) =>
    [false, true].map(
      (approved) =>
        judge(
          desk(
            [tool('a')],
            effects.map((effect) => rule(effect, 'a')),
          ),
          request,
          { approved },
        ).verdict,
    );
  expect([verdicts('ask'), verdicts('ask', 'allow'), verdicts('ask', 'allow', 'deny')]).toEqual([
    ['deny', 'deny'],
    ['ask', 'allow'],
    ['deny', 'deny'],
  ]);
});

describe('for any policy', () => {
  const NAMES = ['read', 'export', 'dump'];
  const RANK = ['deny', 'ask', 'allow'];
  const name = fc.constantFrom(...NAMES);
  const anyRule = fc.record(
    {
      effect: fc.constantFrom(...RANK),
      capabilities: fc.tuple(fc.constantFrom(...NAMES, '*')),
      roles: fc.tuple(fc.constantFrom('low', 'high')),
      resources: fc.tuple(fc.constantFrom('q/a', 'q/*', '**')),
    },
    { requiredKeys: ['effect', 'capabilities'] },
  );
  const anyRules = fc.array(anyRule, { maxLength: 6 });
  const requests = NAMES.flatMap((action) =>
    ['low', 'high'].flatMap((role) =>
      ['a', 'b'].map((queue) => ({ principal: { role }, action, arguments: { queue } })),
    ),
  );

  function ranks(rules, more) {
    const tools = NAMES.map((each) => tool(each, { resource: 'q/{queue}' }));
    const policy = project(
      desk(
        tools,
        rules.map((each, index) => ({ ...each, id: `r${index}` })),
        { roles: { low: {}, high: { inherits: ['low'] } }, ...more },
      ),
    ).policy(POLICY);
    expect(policy.unavailable).toBeUndefined();
    return requests.map((request) => RANK.indexOf(policy.decide(request).verdict));
  }
  const isNoWider = (after, before) => after.every((rank, index) => rank <= before[index]);

  test('the order of the rules is irrelevant', () => {
    fc.assert(fc.property(anyRules, (rules) => void expect(ranks(rules.toReversed())).toEqual(ranks(rules))));
  });

  test('another deny or ask never widens access', () => {
    fc.assert(
      fc.property(
        anyRules,
        anyRule.filter(({ effect }) => effect !== 'allow'),
        (rules, more) => isNoWider(ranks([...rules, more]), ranks(rules)),
      ),
    );
  });

  test('declaring an equivalence never widens access', () => {
    fc.assert(
      fc.property(anyRules, name, name, (rules, capability, other) =>
        [
          { capabilities: { [capability]: { reached_by: [other] } } },
          { tools: { [other]: { implies: [capability] } } },
        ].every((more) => isNoWider(ranks(rules, more), ranks(rules))),
      ),
    );
  });
});
