import { onTestFinished } from 'vitest';
import { copyOfSample } from '../support/folders.mjs';
import { startServer, uriOf } from '../support/language-client.mjs';

export async function serverFor(roots, options) {
  const server = await startServer(roots, options);
  onTestFinished(() => server.stop());
  return server;
}

/** A server on a folder, by default a copy of the help-desk sample. `open` gives the file's URI. */
export async function editing(folder = copyOfSample(), options = {}) {
  const server = await serverFor([folder.path], options);
  const uri = (name) => uriOf(folder.at(name));
  const open = (name) => server.open(uri(name), folder.read(name)).then(() => uri(name));
  return { folder, server, uri, open };
}
