// An esbuild plugin. A heavy module gets a bundle of its own that loads when one of its exports is first used,
// so the source keeps plain named imports and a command pays only for what it meets.
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';

const LAZY = /^(?:yaml|unbash|minimatch)$|\.validator\.cjs$|\/ajv-dialects$/;

/** @param bundle builds one separate bundle */
export function lazyModules(bundle) {
  const bundles = new Map();

  async function bundleApart(source, name) {
    const outfile = resolve(`dist/lazy/${name}.js`);
    await bundle({ entryPoints: [source], outfile });
    return Object.keys(createRequire(import.meta.url)(outfile));
  }

  return {
    name: 'lazy-modules',
    setup(host) {
      host.onResolve({ filter: LAZY }, async ({ path, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined;
        const resolved = await host.resolve(path, { resolveDir, kind, pluginData: true });
        return { path: basename(path, '.validator.cjs'), namespace: 'lazy', pluginData: resolved.path };
      });
      host.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path: name, pluginData: source }) => {
        if (!bundles.has(name)) bundles.set(name, bundleApart(source, name));
        const contents = `let loaded;
          for (const key of ${JSON.stringify(await bundles.get(name))}) {
            Object.defineProperty(exports, key, { enumerable: true, get: () => (loaded ??= require('./lazy/${name}.js'))[key] });
          }`;
        return { contents, resolveDir: dirname(source) };
      });
      host.onResolve({ filter: /^\.\/lazy\//, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    },
  };
}
