// Builds dist/: the command line, the gate library, and the extension with its server and views.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { saveBytecode } from './bytecode.mjs';
import { generate } from './generate.mjs';
import { lazyModules } from './lazy-modules.mjs';
import { writeNotices } from './notices.mjs';
import { withSharedShapes } from './spreads.mjs';

const COMMON = { bundle: true, minify: !process.env.GATELENS_DEBUG, metafile: true, logLevel: 'warning' };
const NODE = {
  ...COMMON,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its build for Node reads the environment at every token, and prints the token if LOG_TOKENS is set.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
};

/** The files whose types make up the library's interface. */
const PUBLIC_TYPES = ['gate/index', 'gate/api', 'model/request', 'model/place'];

async function writeTypes() {
  const { default: ts } = await import('typescript');
  for (const name of PUBLIC_TYPES) {
    mkdirSync(dirname(`dist/types/${name}`), { recursive: true });
    writeFileSync(
      `dist/types/${name}.d.ts`,
      ts.transpileDeclaration(readFileSync(`server/src/${name}.ts`, 'utf8'), {}).outputText,
    );
  }
}

const metafiles = [];

/** esbuild leaves other characters in regular expressions, and one of them would double the size of the text in memory. */
const asAscii = (text) =>
  text.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function bundle(options) {
  const { metafile } = await build(options);
  metafiles.push(metafile);
  if (options.platform !== 'node') return;
  for (const file of Object.keys(metafile.outputs))
    writeFileSync(file, asAscii(withSharedShapes(readFileSync(file, 'utf8'))));
}

rmSync('dist', { recursive: true, force: true });
await generate();
const plugins = [lazyModules((options) => bundle({ ...NODE, ...options }))];
await Promise.all([
  bundle({ ...NODE, plugins, entryPoints: ['server/src/cli/main.ts'], outfile: 'dist/main.js' }),
  bundle({
    ...NODE,
    entryPoints: ['server/src/cli/launch.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  }),
  bundle({
    ...NODE,
    plugins,
    entryPoints: {
      gate: 'server/src/gate/index.ts',
      'lint-worker': 'server/src/gate/core/lint-worker.ts',
      server: 'server/src/lsp/main.ts',
      'scan-worker': 'server/src/host/scan-worker.ts',
    },
    outdir: 'dist',
  }),
  bundle({ ...NODE, entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  bundle({
    ...COMMON,
    target: 'es2022',
    entryPoints: ['client/webview/main.tsx', 'client/webview/styles/main.css'],
    entryNames: 'webview',
    loader: { '.svg': 'text' },
    outdir: 'dist',
  }),
  writeTypes(),
]);
writeNotices(metafiles, 'dist/NOTICES.txt');
saveBytecode();
