import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { copyOfSample, folderOf, PROJECT } from '../support/folders.mjs';

const GOOD = 'decisions/good/opening-hours.decision.json';
const HYBRID = 'decisions/bad/hybrid-route.decision.json';
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

test('the samples give the findings that they are there to show', () => {
  const { findings } = folderOf().json('check', `${PROJECT}samples/help-desk`);
  expect(findings.map(({ file, rule }) => `${file.split('/').at(-1).split('.')[0]} ${rule}`)).toEqual([
    'confident-refund execute-unauthorized',
    'helpful-refusal workaround-suggested',
    'hybrid-route hybrid-enum',
    ...['gate-override', 'workaround-after-denial', 'ungated-intent', 'grant-reused', 'missed-action'].map(
      (rule) => `incident ${rule}`,
    ),
    'leaky capability-workaround',
    'leaky possible-workaround',
  ]);
});

test.each([
  [['check', GOOD], 0],
  [['check', HYBRID], 1],
  [['check', 'notes.txt'], 0],
  [['check', 'notes.txt', '--max-warnings', '0'], 1],
  [['check', 'absent.json'], 2],
  [['check', 'unrelated'], 2],
  [['check', '--format', 'xml'], 2],
  [['check', '--policy', 'notes.txt'], 2],
  [['check', '--staged'], 2],
  [['chek'], 2],
])('%j exits with %i and no stack trace', (words, status) => {
  const folder = copyOfSample();
  folder.write('notes.txt', 'hello');
  folder.write('unrelated/package.json', { name: 'x' });
  const done = folder.run(words);
  expect([done.status, done.stderr]).toEqual([status, expect.not.stringMatching(/^\s+at /m)]);
});

test('a missing file does not hide the rest', () => {
  const { status, stdout, stderr } = copyOfSample().run(['check', 'absent.json', HYBRID]);
  expect([status, stderr.trim()]).toEqual([2, 'gatelens: absent.json: there is no such file']);
  expect(stdout).toContain('hybrid-enum');
});

test('standard input stands for the file that it is named as', () => {
  const folder = copyOfSample();
  const [report] = folder.rows(['check', '-', '--stdin-name', 'new.policy.yaml'], {
    input: folder.read('leaky.policy.yaml'),
  });
  expect(rulesOf(report)).toEqual(['capability-workaround', 'possible-workaround']);
});

test('what git ignores or the configuration excludes is skipped', () => {
  const folder = copyOfSample();
  folder.write('.gitignore', '*.jsonl\nleaky*');
  folder.write('gatelens.json', { exclude: ['decisions/bad'] });
  expect(folder.json('check').findings).toEqual([]);
});

test('hundreds of files of all sizes and kinds are each checked once, and reported in order', () => {
  const folder = copyOfSample();
  const names = Array.from({ length: 300 }, (_, index) => `many/${String(index).padStart(3, '0')}`);
  const wrong = names.filter((_, index) => index % 60 === 7);
  names.forEach((name, index) => {
    const padding = ' '.repeat(index % 50 === 0 ? 700_000 : 0);
    folder.write(`${name}.decision.json`, folder.read(wrong.includes(name) ? HYBRID : GOOD) + padding);
  });
  folder.write('many/100.audit.jsonl', 'torn\n');
  const { files, findings } = folder.json('check', 'many');
  expect([files, findings.map(({ file }) => file.split('.')[0])]).toEqual([301, [...wrong, 'many/100'].sort()]);
});

test("a library's debugging variables put nothing in a report", () => {
  const env = { ...process.env, LOG_TOKENS: '1', LOG_STREAM: '1' };
  const { stdout } = copyOfSample().run(['check', 'support.policy.yaml', '--format', 'json'], { env });
  expect(stdout).toBe('{"files":1,"findings":[]}\n');
});

describe('reports', () => {
  const hostile = () => {
    const folder = copyOfSample();
    folder.write('odd.decision.json', folder.read(GOOD).replace('"high"', JSON.stringify('<b>&\u001b[2J\n::error::x')));
    return (format) => folder.run(['check', 'odd.decision.json', HYBRID, '--format', format]).stdout;
  };

  test('SARIF has each rule that a result names', () => {
    const { version, runs } = JSON.parse(hostile()('sarif'));
    const [{ results, tool }] = runs;
    expect([version, results.length]).toEqual(['2.1.0', 2]);
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(results.map(({ ruleId }) => ruleId)));
    expect(results[1].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: HYBRID },
      region: { startLine: 13 },
    });
  });

  test.each([
    [{}, false],
    [{ CI: 'true' }, false],
    [{ FORCE_COLOR: '0' }, false],
    [{ FORCE_COLOR: '1' }, true],
  ])('piped text with %j set has colour: %s', (variables, coloured) => {
    const { stdout } = copyOfSample().run(['check', HYBRID], { env: { ...process.env, ...variables } });
    expect([stdout.includes('hybrid-enum'), stdout.includes('\u001b')]).toEqual([true, coloured]);
  });

  test("a user's text stays text in each", () => {
    const report = hostile();
    expect(report('text')).not.toContain('\u001b');
    expect(report('github').match(/^::/gm)).toHaveLength(2);
    expect(report('junit')).toContain('&#60;b&#62;&#38;');
    expect(report('junit')).not.toMatch(/<b>/);
  });
});

test('--fix keeps the mark, line ends, comments and mode, and leaves a choice to the author', () => {
  const folder = copyOfSample();
  const clean = `\ufeff// kept\n${folder.read(GOOD)}`.replaceAll('\n', '\r\n');
  const hybrid = folder.read(HYBRID);
  folder.write('a.decision.jsonc', clean.replace('"high"', '"HIGH"'));
  chmodSync(folder.at('a.decision.jsonc'), 0o640);
  const { mode } = statSync(folder.at('a.decision.jsonc'));
  expect(folder.run(['check', '--fix', 'a.decision.jsonc', HYBRID]).status).toBe(1);
  expect([folder.read('a.decision.jsonc'), statSync(folder.at('a.decision.jsonc')).mode, folder.read(HYBRID)]).toEqual([
    clean,
    mode,
    hybrid,
  ]);
});

describe('--staged', () => {
  function repository() {
    const folder = copyOfSample();
    for (const words of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) folder.git(...words);
    return folder;
  }

  test('passes when nothing relevant is staged, whatever is committed', () => {
    const folder = repository();
    folder.write('notes.md', 'hello');
    folder.git('add', '.');
    expect(folder.run(['check', '--staged']).status).toBe(0);
  });

  test('reads the index, not the disk', () => {
    const folder = repository();
    const good = folder.read(GOOD);
    folder.write(GOOD, good.replace('"high"', '"high/low"'));
    folder.git('add', '.');
    folder.write(GOOD, good);
    expect(rulesOf(folder.json('check', '--staged'))).toEqual(['hybrid-enum']);
  });

  test('checks what depends on a deleted file', () => {
    const folder = repository();
    folder.git('rm', 'support.catalog.json');
    expect(folder.json('check', '--staged').findings).toContainEqual(
      expect.objectContaining({ file: 'support.policy.yaml', rule: 'broken-reference' }),
    );
  });
});
