import { asObject, type JsonObject } from '../../base/values';
import { below, type Place } from '../../model/place';
import type { Document } from '../../syntax/document';
import { schemaDefects } from '../defects';
import type { Format } from '../format';
import { runtimeUri } from './uris';

export interface Binding {
  uri: string;
  fields: JsonObject;
  at: Place;
}

export const bindingsIn = (documents: readonly Document[]): Binding[] =>
  documents.flatMap((document) =>
    Object.entries(asObject(asObject(document.value).bindings)).map(([uri, fields]) => ({
      uri,
      fields: asObject(fields),
      at: document.place('bindings', uri),
    })),
  );

/** The runtime falls back to the scheme and the path, whatever the target. */
export function bindingFor(uri: string, bindings: readonly Binding[]): Binding | undefined {
  const keyOf = (text: string) =>
    [runtimeUri(text)].map((parsed) => parsed && [parsed.scheme, ...parsed.segments].join('/'))[0];
  const key = keyOf(uri);
  return (
    bindings.find((binding) => binding.uri === uri) ??
    (key === undefined ? undefined : bindings.find((binding) => keyOf(binding.uri) === key))
  );
}

export const bindingsFormat: Format = {
  title: 'urirun bindings file',
  kind: 'part',
  markers: /urirun\.bindings/,
  claims: (value) => asObject(value).version === 'urirun.bindings.v2',
  slots: [{ path: 'bindings/*', kind: 'tool', key: true, defines: true }],
  read: (document) => ({
    defects: bindingsIn([document]).flatMap(({ fields: { inputSchema }, at }) =>
      schemaDefects('invalid-tool-schema', inputSchema, below(at, 'inputSchema')),
    ),
  }),
};
