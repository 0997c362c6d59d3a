// Packages what is in dist/ as gatelens.vsix.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';

export const VSIX = 'gatelens.vsix';

// The README's links stay relative unless the publisher says where the repository is.
const base = process.env.GATELENS_REPOSITORY_URL;
const links = base
  ? ['--baseContentUrl', `${base}/blob/HEAD`, '--baseImagesUrl', `${base}/raw/HEAD`]
  : ['--no-rewrite-relative-links'];
const vsce = createRequire(import.meta.url).resolve('@vscode/vsce/vsce');
execFileSync(
  process.execPath,
  [vsce, 'package', '--no-dependencies', '--allow-missing-repository', ...links, '--out', VSIX],
  { stdio: ['ignore', 'ignore', 'inherit'] },
);
console.log(`Packaged ${VSIX} (${Math.round(statSync(VSIX).size / 1024)} KB).`);
