// Builds dist/: the command line, the gate library, the extension and its views.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { generate } from './generate.mjs';
import { lazyModules } from './lazy-modules.mjs';

const NODE = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minify: !process.env.DEBUG,
  mainFields: ['module', 'main'],
  logLevel: 'warning',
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

rmSync('dist', { recursive: true, force: true });
await generate();
const plugins = [lazyModules(NODE)];
await Promise.all([
  build({
    ...NODE,
    plugins,
    entryPoints: ['server/src/cli/main.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...NODE,
    plugins,
    entryPoints: { gate: 'server/src/gate/index.ts', 'scan-worker': 'server/src/host/scan-worker.ts' },
    outdir: 'dist',
  }),
  existsSync('client/src/extension.ts') &&
    build({ ...NODE, entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  existsSync('client/webview/main.tsx') &&
    build({
      bundle: true,
      minify: true,
      target: 'es2022',
      entryPoints: { webview: 'client/webview/main.tsx' },
      outdir: 'dist',
    }),
  writeTypes(),
]);
