import { expect, test } from 'vitest';

/** Each row is an action, its arguments and the verdict. */
import { commands, expectVerdicts, rulesOf } from '../../support/runtimes.mjs';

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
