// A tour: builds, checks the samples, replays the incident and packages the extension.
import { spawnSync } from 'node:child_process';

/** The samples have faults on purpose, so findings are the expected outcome. */
function show(title, ...words) {
  console.log(`\n━━ ${title}\n$ gatelens ${words.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...words], { stdio: 'inherit' });
  if (status !== 0 && status !== 1) process.exit(1);
}

await import('./build.mjs');
show('The help desk, with its faults', 'check', 'samples/help-desk');
show(
  'The incident, against the mended policy',
  'replay',
  'samples/help-desk/incident.audit.jsonl',
  '--policy',
  'samples/help-desk/support.policy.yaml',
  '--filter',
  'finding:*',
);
console.log('\n━━ The extension\n');
const { VSIX } = await import('./package.mjs');
console.log(`Install it:             code --install-extension ${VSIX}`);
console.log('Or try it, uninstalled: npm run editor');
console.log('The command line:       node dist/cli.js --help');
