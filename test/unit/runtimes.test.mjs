import { describe, expect, test } from 'vitest';
import { project, sampleFiles } from '../support/memory.mjs';

/** Each row is an action, its arguments and the verdict. */
function expectVerdicts(files, rows, principal) {
  const [name] = Object.keys(files);
  const space = project(files);
  expect(
    rows.map(([action, values]) => [action, values, space.verdict(name, { principal, action, arguments: values })]),
  ).toEqual(rows);
}

const rulesOf = (files) => project(files).rules();
const commands = (tool, verdicts) => Object.entries(verdicts).map(([command, verdict]) => [tool, { command }, verdict]);

test.each([
  ['det-acp', ['ineffective-rule', 'capability-workaround', 'pattern-gap']],
  [
    'openclaw',
    ['capability-workaround', 'capability-workaround', 'capability-workaround', 'ineffective-rule', 'shadowed-rule'],
  ],
  ['hq', ['tier-conflict', 'capability-workaround', 'unknown-role']],
  ['urirun', ['contract-violation', 'unroutable-step']],
  ['claude-code', ['capability-workaround', 'pattern-gap', 'ineffective-rule', 'ineffective-rule']],
])('the %s sample has its faults, each witness passes, and each fix of a hole closes it', (name, expected) => {
  const space = project(sampleFiles(`runtimes/${name}`));
  expect(space.rules()).toEqual(expected);
  for (const finding of space.check().filter(({ witness }) => witness)) {
    expect(space.workspace.policy(finding.file).decide(finding.witness).verdict).toBe('allow');
    for (const { edits } of finding.fixes())
      expect(
        space
          .after(edits)
          .check()
          .map(({ message }) => message),
      ).not.toContain(finding.message);
  }
});

describe('det-acp', () => {
  const policy = (capabilities, more) => ({
    'p.yaml': { name: 'p', capabilities: capabilities.map(([tool, scope = {}]) => ({ tool, scope })), ...more },
  });

  test('answers as its evaluator does, faults included', () => {
    const files = policy(
      [
        ['file:read', { paths: ['./src/**'] }],
        ['file:read'],
        ['command:run', { binaries: ['ls'] }],
        ['http:request', { domains: ['example.com'], methods: ['get'] }],
        ['file:delete'],
      ],
      {
        forbidden: [{ pattern: '**/.env' }, { pattern: 'sudo' }],
        gates: [{ action: 'file:delete', approval: 'auto' }],
      },
    );
    expectVerdicts(files, [
      ['file:read', { path: './src/a.ts' }, 'allow'],
      ['file:read', { path: 'src/a.ts' }, 'deny'],
      ['file:read', { paths: ['/app/.env'] }, 'allow'],
      ['file:delete', { target: '/app/.env' }, 'deny'],
      ['file:delete', { path: './.env' }, 'ask'],
      ['command:run', { cmd: 'rm a' }, 'allow'],
      ['http:request', { url: 'https://example.com/a' }, 'allow'],
      ['http:request', { url: 'https://example.com/a', method: 'post' }, 'deny'],
      ['http:request', { url: 'example.com' }, 'deny'],
      ['file:write', {}, 'deny'],
      ...commands('command:run', { '/bin/ls && rm -r src': 'allow', 'ls; sudo id': 'deny', 'rm a': 'deny' }),
    ]);
  });

  test.each([
    [policy([['env:read'], ['env:read']]), ['shadowed-rule']],
    [policy([['directory:list'], ['directory:list', { paths: ['a/**'] }]]), ['ineffective-rule']],
    [policy([['file:read', { path: ['a/**'] }]]), ['unknown-key']],
    [policy([['http:request', { domains: ['*.example.com'] }]]), ['shadowed-rule']],
    [policy([['http:request']], { forbidden: [{ pattern: 'DELETE' }] }), ['ineffective-rule']],
    [policy([['file:delete']], { gates: [{ action: 'file:delet', approval: 'human' }] }), ['ineffective-rule']],
    [policy([['command:run', { binaries: ['ls'] }]]), ['capability-workaround']],
    [policy([['file:read', { paths: ['src/**'] }]], { forbidden: [{ pattern: '**/.env' }] }), []],
  ])('%j gives %j', (files, expected) => expect(rulesOf(files)).toEqual(expected));
});

describe('OpenClaw', () => {
  const config = (tools, more) => ({ 'openclaw.json': { tools, ...more } });
  const offered = (verdicts) => Object.entries(verdicts).map(([tool, verdict]) => [tool, {}, verdict]);
  const sandboxed = (sandbox) => ({ agents: { defaults: { sandbox: { mode: 'all', ...sandbox } } } });

  test('layers intersect, and names are read as the runtime reads them', () => {
    expectVerdicts(
      config({ profile: 'messaging', alsoAllow: ['write', ' BASH '], deny: ['sessions_*'] }),
      offered({
        exec: 'allow',
        apply_patch: 'allow',
        read: 'deny',
        sessions: 'allow',
        sessions_send: 'deny',
        srv__tool: 'allow',
      }),
    );
    const agents = { entries: { main: {}, ops: { default: true, tools: { profile: 'full', deny: ['cron'] } } } };
    expectVerdicts(config({ profile: 'minimal' }, { agents }), offered({ exec: 'allow', automations: 'deny' }));
    expectVerdicts(config({ profile: 'minimal' }, { agents }), offered({ exec: 'deny' }), { id: 'main' });
    expectVerdicts(
      config(
        { byProvider: { acme: { deny: ['exec'] } } },
        { agents: { defaults: { model: { primary: 'acme/small' } } } },
      ),
      offered({ exec: 'deny', read: 'allow' }),
    );
    expectVerdicts(
      config({ sandbox: { tools: { alsoAllow: ['browser'] } } }, sandboxed()),
      offered({ exec: 'allow', browser: 'allow', canvas: 'deny', web_fetch: 'deny' }),
    );
    expectVerdicts(config({ fs: { workspaceOnly: true } }), [
      ['read', { path: 'a.md' }, 'allow'],
      ['read', { path: '../a.md' }, 'deny'],
      ['exec', { command: 'cat /etc/hosts' }, 'allow'],
    ]);
  });

  test('exec follows the stricter of the configuration and the approvals', () => {
    const approvals = (...patterns) => ({
      'exec-approvals.json': {
        version: 1,
        defaults: { security: 'allowlist', ask: 'on-miss' },
        agents: { main: { allowlist: patterns.map((pattern) => ({ pattern })) } },
      },
    });
    expectVerdicts(
      { ...config({}), ...approvals('/usr/bin/date') },
      commands('exec', {
        date: 'allow',
        'date | head -n 1': 'allow',
        'head .env': 'ask',
        'date > a': 'ask',
        'date $(id)': 'ask',
        './date': 'ask',
      }),
    );
    expectVerdicts(config({ exec: { mode: 'allowlist' } }), commands('exec', { date: 'deny' }));
    expect(project({ ...config({}), ...approvals('/usr/bin/python3') }).check()).toMatchObject([
      { rule: 'capability-workaround', file: '/project/exec-approvals.json' },
    ]);
    expect(rulesOf({ ...config({}), ...approvals('/usr/bin/date') })).toEqual([]);
    expect(
      project(config({ exec: { mode: 'ask' } }))
        .policy('openclaw.json')
        .decide({ action: 'exec', arguments: { command: 'date' } }).assumes,
    ).toContain('exec-approvals.json');
  });

  test('an include is merged, and its faults are found in its own file', () => {
    const space = project({
      'openclaw.json': "{ tools: { $include: ['./a.json5', './b.json'], profile: 'coding' } }",
      'a.json5': "{ profile: 'minimal', deny: ['group:runtime'] }",
      'b.json': "{ deny: ['wget'], }",
    });
    expect(['read', 'exec'].map((action) => space.verdict('openclaw.json', { action }))).toEqual(['allow', 'deny']);
    expect(space.check().map((finding) => [finding.file, space.underlined(finding)])).toEqual([
      ['/project/b.json', "'wget'"],
    ]);
  });

  test.each([
    [{ 'openclaw.json': { $include: '../outside.json' } }, ['broken-reference']],
    [{ 'openclaw.json': { $include: 'a.json' }, 'a.json': { $include: 'openclaw.json' } }, ['broken-reference']],
    [config({ allow: ['read'], alsoAllow: ['read'] }), ['schema-violation']],
    [config({ exec: { mode: 'full', security: 'full' } }), ['schema-violation']],
    [config({ deny: ['bash*'] }), ['ineffective-rule']],
    [config({ deny: ['*'], allow: ['read'] }), ['shadowed-rule']],
    [config({ sandbox: { tools: { deny: ['exec'] } } }), ['ineffective-rule']],
    [config({ exec: { safeBins: ['python3'] } }), ['shadowed-rule']],
    [config({ deny: ['web_fetch', 'exec'] }), ['capability-workaround']],
    [config({ deny: ['message', 'exec'] }), ['capability-workaround', 'capability-workaround']],
    [config({ fs: { workspaceOnly: true } }), ['capability-workaround']],
    [config({ deny: ['browser', 'exec'] }), []],
    [config({ deny: ['write', 'edit', 'apply_patch'] }, sandboxed({ workspaceAccess: 'ro' })), []],
    [
      config({ deny: ['write', 'edit', 'apply_patch'] }, sandboxed({ workspaceAccess: 'rw' })),
      ['capability-workaround'],
    ],
    [config({ profile: '${PROFILE}' }), []],
  ])('%j gives %j', (files, expected) => expect(rulesOf(files)).toEqual(expected));
});

describe('Claude Code', () => {
  const settings = (permissions, more) => ({ '.claude/settings.json': { permissions, ...more } });

  test('commands are split and unwrapped as its page says', () => {
    expectVerdicts(
      settings({
        allow: ['Bash(npm run:*)', 'Bash(git *)', 'Bash(find *)'],
        ask: ['Bash(git push *)'],
        deny: ['Bash(rm *)', 'Edit(package.json)'],
      }),
      commands('Bash', {
        'npm run': 'allow',
        'npm runner': 'ask',
        'timeout 5 npm run build | wc -l': 'allow',
        'SECRET=1 npm run build': 'ask',
        'A=1 rm a': 'deny',
        'echo $(rm a)': 'deny',
        'for f in a; do rm $f; done': 'deny',
        '/bin/rm a': 'ask',
        'git push': 'ask',
        'git -C . push': 'allow',
        'find . -delete': 'ask',
        'echo x > package.json': 'deny',
        pwd: 'allow',
      }),
    );
  });

  test('paths are anchored as its page says', () => {
    const reads = (verdicts) =>
      Object.entries(verdicts).map(([path, verdict]) => ['Read', { file_path: path }, verdict]);
    expectVerdicts(
      settings({
        deny: [
          'Read(*.pem)',
          'Read(!public.pem)',
          'Read(vault/**)',
          'Read(/build)',
          'Read(//etc/**)',
          'Read(~/.ssh/**)',
        ],
        allow: ['Edit(src/**)', 'WebFetch(domain:*.example.com)'],
      }),
      [
        ...reads({
          'a/b.pem': 'deny',
          'public.pem': 'allow',
          'a/vault/b': 'deny',
          'build/a': 'deny',
          'a/build/a': 'allow',
          '/etc/hosts': 'deny',
          '/home/dev/.ssh/key': 'deny',
          '/opt/a': 'ask',
        }),
        ['Write', { file_path: 'src/a.ts' }, 'allow'],
        ['Write', { file_path: 'lib/src/a.ts' }, 'ask'],
        ['Edit', { file_path: 'src/a.pem' }, 'deny'],
        ['WebFetch', { url: 'https://docs.example.com/a' }, 'allow'],
        ['WebFetch', { url: 'https://example.com/a' }, 'ask'],
      ],
    );
  });

  test('the shared and the local file act as one, and each finding comes once', () => {
    const files = {
      ...settings({ deny: ['Read(.env)', 'Bash(curl *)'] }),
      '.claude/settings.local.json': { permissions: { allow: ['Bash(python3 *)', 'Bash(curl example.com)'] } },
    };
    expect(
      project(files)
        .check()
        .map(({ rule, file, severity }) => [rule, severity, file]),
    ).toEqual([
      ['capability-workaround', 'warning', '/project/.claude/settings.local.json'],
      ['shadowed-rule', 'warning', '/project/.claude/settings.local.json'],
    ]);
  });

  test.each([
    [
      settings({
        deny: ['Read(.env)'],
        allow: ['Bash(cat *)', 'Bash(npm test)', 'Bash(git status)', 'Bash(git diff *)', 'Read', 'Edit(src/**)'],
      }),
      [],
    ],
    [settings({ deny: ['Bash(rm -rf *)', 'Bash(sudo *)', 'WebFetch'] }), []],
    [settings({ deny: ['Read(.env)'], allow: ['Bash(node *)'] }, { sandbox: { enabled: true } }), []],
    [settings({ deny: ['WebFetch'], allow: ['Bash(curl *)'] }), ['capability-workaround']],
    [settings({ deny: ['Bash(rm *)'], allow: ['PowerShell'] }), ['capability-workaround']],
    [settings({ deny: ['Edit(.github/**)'], allow: ['mcp__filesystem'] }), ['capability-workaround']],
    [settings({ deny: ['mcp__hub__issue_write(method:create)'] }), ['ineffective-rule']],
    [settings({ deny: ['Bash(command:rm *)'] }), ['ineffective-rule']],
    [settings({ deny: ['bash(rm *)'] }), ['ineffective-rule']],
    [settings({ deny: ['WebFetch(https://example.com)'] }), ['ineffective-rule']],
    [settings({ deny: ['Read(C:\\Users\\dev\\**)'] }), ['ineffective-rule']],
    [settings({ allow: ['mcp__*'] }), ['shadowed-rule']],
    [settings({ allow: ['Bash(git push origin main)'], ask: ['Bash(git push *)'] }), ['shadowed-rule']],
    [settings({ allow: ['Bash(*)'] }), ['allow-everything']],
    [settings({ denny: ['Read(.env)'] }), ['unknown-key']],
  ])('%j gives %j', (files, expected) => expect(rulesOf(files)).toEqual(expected));
});

describe('HQ', () => {
  const agents = (riskTier, allowedTools, id = 'agt_a') => ({
    'agents.json': { agents: [{ id, riskTier, allowedTools }] },
  });

  test('a conflict names the lowest tier that really permits the tool', () => {
    const titles = (tool) =>
      project(agents('SAFE', [tool]))
        .check()[0]
        .fixes()
        .map(({ title }) => title);
    expect([titles('browser'), titles('github')]).toEqual([
      ['Remove "browser"', 'Raise agt_a to BUILDER'],
      ['Remove "github"', 'Raise agt_a to OPERATOR'],
    ]);
  });

  test("an unknown tier acts as SAFE, and a team's own tiers replace the built-in ones", () => {
    expectVerdicts(
      agents('operator', ['exec', 'read']),
      [
        ['exec', {}, 'deny'],
        ['read', {}, 'allow'],
      ],
      { id: 'agt_a' },
    );
    expectVerdicts(
      { ...agents('LOW', ['exec', 'message']), 'gatelens.json': { tiers: { LOW: ['message'], HIGH: [] } } },
      [
        ['exec', {}, 'allow'],
        ['message', {}, 'deny'],
      ],
      { id: 'agt_a' },
    );
  });

  test('a lower tier for agt_hq is a note', () => {
    expect(project(agents('SAFE', ['github'], 'agt_hq')).check()).toMatchObject([
      { rule: 'tier-conflict', severity: 'info' },
    ]);
  });
});

describe('urirun', () => {
  const flow = (...steps) => ({
    'a.flow.json': {
      steps: steps.map((step, index) => ({ id: `s${index}`, ...(typeof step === 'string' ? { uri: step } : step) })),
    },
  });
  const mesh = (more) => ({ 'mesh.json': { nodes: { nas: 'http://nas.example' }, ...more } });
  const USAGE = 'sys://host/disk/query/usage';
  const contracts = (all, wires) => ({ 'contracts.json': { contracts: all, wires } });
  const usage = {
    'disk/query/usage': { effect: 'query', inp: {}, out: { bytes: 'int', note: '?str' }, errors: ['unreachable'] },
  };
  const envelope = (value) => ({ 'run.json': { uri: USAGE, mode: 'execute', ok: value.ok, result: { value } } });

  test('hints say where each step runs, and that one blocked step aborts the plan', () => {
    const space = project({
      ...flow(USAGE, 'sys://nas/disk/query/usage', 'sys://ghost/disk/query/usage', 'sys://{host}/disk/query/usage'),
      ...mesh(),
    });
    expect(space.workspace.source(space.pathOf('a.flow.json')).reading.hints.map(({ label }) => label)).toEqual([
      'runs on host',
      'runs on nas',
      '✕ blocked',
      'target not known',
      'aborts before any step',
    ]);
  });

  test('an execution policy is judged like any other', () => {
    expectVerdicts({ 'policy.json': { execute: { allow: ['fs://*'], deny: ['*/secret/*'] } } }, [
      ['fs://host/a/query/read', {}, 'allow'],
      ['fs://host/%73ecret/query/read?x=1', {}, 'deny'],
      ['fs://host/a/command/delete', {}, 'ask'],
      ['sys://host/a/query/read', {}, 'deny'],
    ]);
  });

  test.each([
    [flow('sys://ghost/disk/query/usage'), []],
    [{ ...flow({ uri: USAGE, fallback: 'sys://ghost/disk/query/usage' }), ...mesh() }, ['unroutable-step']],
    [{ ...flow(USAGE), ...mesh({ routes: [{ uri: 'sys://{node}/cpu/query/usage' }] }) }, ['unroutable-step']],
    [
      {
        ...flow('sys://ghost/cpu/query/usage'),
        ...mesh({ routes: [{ uri: 'sys://{node}/cpu/query/usage', node: 'nas' }] }),
      },
      [],
    ],
    [flow('sh://host/cmd/command/%65xec'), ['unsafe-step']],
    [{ ...flow(USAGE), 'policy.json': { execute: { deny: ['sys://*'] } } }, ['unsafe-step']],
    [flow({ uri: USAGE, depends_on: ['s1'] }, { uri: USAGE, degrade: 's0' }), ['dependency-cycle']],
    [flow({ uri: USAGE, payload: { text_from: 'absent.result.text', copy_from: '/a' } }), ['unknown-step']],
    [flow({ uri: USAGE, catch: 'continue|abort' }), ['hybrid-enum']],
    [contracts({ 'disk/info/usage': { effect: 'query' } }), ['invalid-contract']],
    [
      contracts({ 'a/command/b': { effect: 'command', reversible: true, inverseRoute: 'a/command/c' } }),
      ['invalid-contract'],
    ],
    [
      contracts({ ...usage, 'a/command/b': { effect: 'command', inp: { size: 'num', text: 'str' } } }, [
        { producer: 'disk/query/usage', consumer: 'a/command/b', mapping: { size: 'bytes', text: 'note' } },
      ]),
      ['invalid-contract'],
    ],
    [{ ...contracts(usage), ...envelope({ ok: true, bytes: 1.5 }) }, ['contract-violation']],
    [
      { ...contracts(usage), ...envelope({ ok: false, remediation: { class: 'version-skew' } }) },
      ['contract-violation'],
    ],
    [{ ...contracts(usage), ...envelope({ ok: true, bytes: 1 }) }, []],
  ])('%j gives %j', (files, expected) => expect(rulesOf(files)).toEqual(expected));
});
