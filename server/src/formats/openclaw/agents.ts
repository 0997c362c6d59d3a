import { asList, asObject, asString, asStrings, member, valueAt } from '../../base/values';
import type { Path } from '../../model/place';
import type { Actor } from '../../model/policy';
import type { Merged } from './includes';
import { type Layer, listLayer, profileLayer, sandboxLayer, type Setting } from './layers';

export interface Agent extends Actor {
  id: string;
  /** Where its own settings stand; absent for the agent of a file with no roster. */
  path?: Path;
  layers: Layer[];
  /** Every session of it is sandboxed. */
  sandboxed: boolean;
  /** What its verdicts depend on that the file does not hold. */
  assumes: string[];
  /** A key under `tools`: the agent's own, else the global one. */
  toolSetting(...path: Path): Setting | undefined;
  sandboxSetting(...path: Path): Setting | undefined;
}

function readAgent(config: Merged, id: string, path: Path | undefined): Agent {
  const first = (...paths: (Path | undefined)[]): Setting | undefined => {
    const found = paths.find((each) => each && valueAt(config.value, each) !== undefined);
    return found && { value: valueAt(config.value, found), at: config.placeOf(...found), path: found };
  };
  const own = path && [...path, 'tools'];
  const toolSetting = (...keys: Path) => first(own && [...own, ...keys], ['tools', ...keys]);
  const sandboxSetting = (...keys: Path) =>
    first(path && [...path, 'sandbox', ...keys], ['agents', 'defaults', 'sandbox', ...keys]);

  const model = first(path && [...path, 'model'], ['agents', 'defaults', 'model'])?.value;
  const modelName = (asString(model) ?? asString(asObject(model).primary))?.toLowerCase();
  const providerScope = (scope: Path | undefined) =>
    first(
      ...[modelName, modelName?.split('/')[0]].map((key) => (scope && key ? [...scope, 'byProvider', key] : undefined)),
    )?.path;
  const [globalProvider, ownProvider] = [providerScope(['tools']), providerScope(own)];
  const providerSetting = (key: string) =>
    first(ownProvider && [...ownProvider, key], globalProvider && [...globalProvider, key]);

  const mode = sandboxSetting('mode');
  const sandboxed = mode?.value === 'all';

  return {
    id,
    path,
    label: id,
    principal: { id },
    at: path && config.placeOf(...path),
    sandboxed,
    toolSetting,
    sandboxSetting,
    layers: [
      profileLayer(config, toolSetting),
      profileLayer(config, providerSetting),
      listLayer(config, ['tools'], 'tools'),
      listLayer(config, globalProvider, 'tools.byProvider'),
      listLayer(config, own, `the tools of ${id}`),
      listLayer(config, ownProvider, `the tools.byProvider of ${id}`),
      sandboxed ? sandboxLayer(config, mode.at, (key) => toolSetting('sandbox', 'tools', key)) : undefined,
    ].filter((layer) => layer !== undefined),
    assumes: [
      ...(mode?.value === 'non-main' ? ['the main session, which is not sandboxed'] : []),
      ...(toolSetting('toolsBySender') ? ['a sender that toolsBySender does not limit'] : []),
      ...(toolSetting('byProvider')
        ? [modelName ? `the model ${modelName}` : 'a provider that byProvider does not limit']
        : []),
    ],
  };
}

export function rosterOf(value: unknown): { id: string; path: Path }[] {
  const { list, entries } = asObject(member(value, 'agents'));
  return [
    ...Object.keys(asObject(entries)).map((id) => ({ id, path: ['agents', 'entries', id] })),
    ...asList(list).flatMap((agent, index) =>
      asStrings(asObject(agent).id).map((id) => ({ id, path: ['agents', 'list', index] })),
    ),
  ];
}

/** The default agent comes first. */
export function readAgents(config: Merged): Agent[] {
  const isDefault = ({ path }: { path: Path }) => Number(valueAt(config.value, [...path, 'default']) === true);
  const roster = rosterOf(config.value).sort((a, b) => isDefault(b) - isDefault(a));
  return roster.length > 0
    ? roster.map(({ id, path }) => readAgent(config, id, path))
    : [readAgent(config, 'main', undefined)];
}
