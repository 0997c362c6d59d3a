// Opens the samples in VS Code with this checkout as the extension. With no `code` on the PATH, it downloads one.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';

await import('./build.mjs');
const words = [`--extensionDevelopmentPath=${resolve('.')}`, resolve('samples')];
// On Windows `code` is a batch file, which only a shell runs.
const onWindows = process.platform === 'win32';
const installed = spawnSync('code', onWindows ? words.map((word) => `"${word}"`) : words, {
  stdio: 'inherit',
  shell: onWindows,
});
if (installed.status !== 0) {
  try {
    spawnSync(await downloadAndUnzipVSCode(), words, { stdio: 'inherit' });
  } catch (error) {
    console.error(`VS Code is not on the PATH as "code", and could not be downloaded: ${error.message}`);
    process.exitCode = 1;
  }
}
