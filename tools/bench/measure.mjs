import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export const show = (label, text) => console.log(`${label.padEnd(58)} ${text}`);
export const inMilliseconds = (time) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

/** Prints the median time after one warm-up. A peer's runs take turns with ours. */
export async function measure(label, runs, ours, peer) {
  const times = [[], []];
  for (let run = 0; run <= runs; run++) {
    times[0].push(await timed(ours));
    if (peer) times[1].push(await timed(peer));
  }
  const [own, other] = times.map((all) => median(all.slice(1)));
  show(label, inMilliseconds(own) + (peer ? `, peer ${inMilliseconds(other)}, ratio ${(own / other).toFixed(2)}` : ''));
}

/** A peer's command, installed outside the project on first use. */
export function peerCommand(name) {
  const folder = join(tmpdir(), 'gatelens-bench-peers');
  const command = join(folder, 'node_modules/.bin', name);
  if (!existsSync(command))
    execFileSync('npm', [
      'install',
      '--silent',
      '--prefix',
      folder,
      'vscode-langservers-extracted@4.10.0',
      'ajv-cli@5.0.0',
    ]);
  return command;
}

export const residentMegabytes = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
