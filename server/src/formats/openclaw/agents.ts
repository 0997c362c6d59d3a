import { asList, asObject, asString, asStrings, isString, member, valueAt } from '../../base/values';
import type { Path, Place } from '../../model/place';
import type { Actor, PolicyRule } from '../../model/policy';
import type { Merged } from './includes';
import { entryMatcher, PROFILES, SANDBOX_ALLOWS, SANDBOX_DENIES } from './tools';

/** One entry of a list of tools. Its id is its text. */
export interface Entry extends PolicyRule {
  names(tool: string): boolean;
}

/** A tool must pass every layer. */
export interface Layer {
  label: string;
  /** Empty permits everything. */
  allow: Entry[];
  deny: Entry[];
  /** What to point at for a tool that `allow` lacks. */
  at: Place;
  isProfile?: boolean;
}

export interface Setting {
  value: unknown;
  at: Place;
  path: Path;
}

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

export function entriesAt({ value, placeOf }: Merged, path: Path, verdict: Entry['verdict']): Entry[] {
  return asList(valueAt(value, path)).flatMap((text, index) =>
    isString(text) && text.trim() !== ''
      ? [{ id: text, verdict, at: placeOf(...path, index), names: entryMatcher(text) }]
      : [],
  );
}

const builtIn = (names: readonly string[], verdict: Entry['verdict'], id: string, at: Place): Entry[] => [
  { id, verdict, at, names: (tool) => names.some((name) => entryMatcher(name)(tool)) },
];

function readAgent(config: Merged, id: string, path: Path | undefined): Agent {
  const first = (...paths: (Path | undefined)[]): Setting | undefined => {
    const found = paths.find((each) => each && valueAt(config.value, each) !== undefined);
    return found && { value: valueAt(config.value, found), at: config.placeOf(...found), path: found };
  };
  const own = path && [...path, 'tools'];
  const toolSetting = (...keys: Path) => first(own && [...own, ...keys], ['tools', ...keys]);
  const sandboxSetting = (...keys: Path) =>
    first(path && [...path, 'sandbox', ...keys], ['agents', 'defaults', 'sandbox', ...keys]);
  const entries = (setting: Setting | undefined, verdict: Entry['verdict']) =>
    setting ? entriesAt(config, setting.path, verdict) : [];

  const profileLayer = (profile: Setting | undefined, alsoAllow: Setting | undefined): Layer[] => {
    const name = asString(profile?.value) ?? '';
    const members = PROFILES.get(name);
    return profile && members
      ? [
          {
            label: `the profile ${name}`,
            isProfile: true,
            at: profile.at,
            allow: [...builtIn(members, 'allow', `profile ${name}`, profile.at), ...entries(alsoAllow, 'allow')],
            deny: [],
          },
        ]
      : [];
  };
  const listLayer = (scope: Path | undefined, label: string): Layer[] => {
    if (!scope || valueAt(config.value, scope) === undefined) return [];
    const [allow = [], alsoAllow = []] = ['allow', 'alsoAllow'].map((list) =>
      entriesAt(config, [...scope, list], 'allow'),
    );
    return [
      {
        label,
        at: config.placeOf(...scope, 'allow'),
        allow: allow.length > 0 ? [...allow, ...alsoAllow] : [],
        deny: entriesAt(config, [...scope, 'deny'], 'deny'),
      },
    ];
  };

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
  const sandboxLayer = (): Layer[] => {
    const [allow, alsoAllow, deny] = ['allow', 'alsoAllow', 'deny'].map((list) =>
      toolSetting('sandbox', 'tools', list),
    );
    if (!sandboxed) return [];
    const named = [...entries(allow, 'allow'), ...entries(alsoAllow, 'allow')];
    const isOpen = allow && asList(allow.value).length === 0;
    const defaults = builtIn(allow ? ['view_image'] : SANDBOX_ALLOWS, 'allow', 'sandbox', mode.at);
    const stillDenied = SANDBOX_DENIES.filter((tool) => !named.some((entry) => entry.names(tool)));
    return [
      {
        label: 'the sandbox',
        at: allow?.at ?? mode.at,
        allow: isOpen ? [] : [...named, ...defaults],
        deny: deny ? entries(deny, 'deny') : builtIn(stillDenied, 'deny', 'sandbox', mode.at),
      },
    ];
  };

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
      ...profileLayer(toolSetting('profile'), toolSetting('alsoAllow')),
      ...profileLayer(providerSetting('profile'), providerSetting('alsoAllow')),
      ...listLayer(['tools'], 'tools'),
      ...listLayer(globalProvider, 'tools.byProvider'),
      ...listLayer(own, `the tools of ${id}`),
      ...listLayer(ownProvider, `the tools.byProvider of ${id}`),
      ...sandboxLayer(),
    ],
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

/** Allowing `write` allows `apply_patch` too; denying it does not deny that. */
const allowing = ({ allow }: Layer, tool: string) =>
  allow.find((entry) => entry.names(tool) || (tool === 'apply_patch' && entry.names('write')));

export type Offer = { offered: true; by: Entry[] } | { offered: false; layer: Layer; by?: Entry };

/** Whether the model is offered a tool, and the entries that say so. */
export function offerOf({ layers }: Agent, tool: string): Offer {
  for (const layer of layers) {
    const by = layer.deny.find((entry) => entry.names(tool));
    if (by) return { offered: false, layer, by };
  }
  const lacking = layers.find((layer) => layer.allow.length > 0 && !allowing(layer, tool));
  return lacking
    ? { offered: false, layer: lacking }
    : { offered: true, by: layers.flatMap((layer) => allowing(layer, tool) ?? []) };
}
