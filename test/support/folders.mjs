import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/cli.js');

const made = [];

export function removeFolders() {
  for (const path of made.splice(0)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

export const asText = (body) =>
  typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body, null, 2);
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A temporary folder that holds `files`, and the built command line to run in it. */
export function folderOf(files = {}) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'gatelens-test-')));
  made.push(path);
  const folder = {
    path,
    at: (name) => join(path, name),
    read: (name) => readFileSync(join(path, name), 'utf8'),
    write(name, body) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), asText(body));
    },
    run: (words, { node = [], ...options } = {}) =>
      spawnSync(process.execPath, [...node, CLI, ...words], {
        cwd: path,
        encoding: 'utf8',
        maxBuffer: 1 << 28,
        timeout: 60_000,
        ...options,
      }),
    json: (...words) => JSON.parse(folder.run([...words, '--format', 'json']).stdout),
    rows: (words, options) => parseLines(folder.run([...words, '--format', 'json'], options).stdout),
    git: (...words) =>
      spawnSync(
        'git',
        ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...words],
        { cwd: path, encoding: 'utf8' },
      ),
  };
  for (const [name, body] of Object.entries(files)) folder.write(name, body);
  return folder;
}

export function copyOfSample(name = 'help-desk') {
  const folder = folderOf();
  cpSync(join(PROJECT, 'samples', name), folder.path, { recursive: true });
  return folder;
}
