import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSON5 from 'json5';
import { stringify } from 'yaml';
import { copyOfSample, folderOf, PROJECT } from '../../test/support/folders.mjs';
import { positionIn, startServer, uriOf } from '../../test/support/language-client.mjs';
import { workspace } from './inputs.mjs';
import { measure, peerCommand, residentMegabytes, show } from './measure.mjs';

const WRITERS = {
  json: (value) => JSON.stringify(value, null, 2),
  json5: (value) => JSON5.stringify(value, null, 2),
  yaml: stringify,
};

/** Opens a file with the cursor in its last `allow`. `type` makes a typo there or mends it, and checks the answer. */
export async function cursorIn(server, folder, name) {
  const [uri, text] = [uriOf(folder.at(name)), folder.read(name)];
  await server.open(uri, text);
  const position = positionIn(text, text.lastIndexOf('allow') + 2);
  const ask = (method) => () => server.request(`textDocument/${method}`, { textDocument: { uri }, position });
  let isWrong = false;
  async function type() {
    const end = { ...position, character: position.character + Number(isWrong) };
    await server.edit(uri, { start: position, end }, isWrong ? '' : 'q');
    isWrong = !isWrong;
    assert.equal(
      (await server.pull(uri)).some(({ range }) => range.start.line === position.line),
      isWrong,
    );
  }
  return { type, complete: ask('completion'), hover: ask('hover') };
}

async function jsonServer(folder) {
  const server = await startServer([folder.path], { command: [peerCommand('vscode-json-language-server'), '--stdio'] });
  const schema = JSON.parse(readFileSync(join(PROJECT, 'schemas/policy.schema.json'), 'utf8'));
  await server.notify('workspace/didChangeConfiguration', {
    settings: { json: { validate: { enable: true }, schemas: [{ fileMatch: ['*.json'], schema }] } },
  });
  return server;
}

export async function editor() {
  for (const size of [100, 2000]) {
    const { catalog, policy, tests } = workspace(size);
    for (const [syntax, write] of Object.entries(WRITERS)) {
      const name = `a.policy.${syntax}`;
      const folder = folderOf({
        'a.catalog.json': catalog,
        [name]: write(policy),
        'a.tests.json': { ...tests, policy: name },
      });
      const servers = [await startServer([folder.path]), ...(syntax === 'json' ? [await jsonServer(folder)] : [])];
      const [ours, peer] = await Promise.all(servers.map((server) => cursorIn(server, folder, name)));
      const label = (what) => `${what}, ${syntax}, ${size} tools`;
      await measure(label('keystroke to diagnostics'), 31, ours.type, peer?.type);
      await measure(label('completion'), 31, ours.complete, peer?.complete);
      await measure(label('hover'), 31, ours.hover, peer?.hover);
      if (peer)
        await measure(label('access view'), 5, () =>
          servers[0].request('gatelens/access', { uri: uriOf(folder.at(name)), search: '', most: 200 }),
        );
      for (const server of servers) server.stop();
    }
  }

  const sample = copyOfSample();
  let resident;
  await measure('server start to first diagnostics, sample', 5, async () => {
    const server = await startServer([sample.path]);
    await (await cursorIn(server, sample, 'support.policy.yaml')).type();
    resident = residentMegabytes(server.pid);
    server.stop();
  });
  show('server memory then', `${resident.toFixed(0)} MB`);
}
