import { asList, asString, isString, valueAt } from '../../base/values';
import type { Path, Place } from '../../model/place';
import type { PolicyRule } from '../../model/policy';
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

const entriesOf = (config: Merged, setting: Setting | undefined, verdict: Entry['verdict']) =>
  setting ? entriesAt(config, setting.path, verdict) : [];

export function profileLayer(config: Merged, settingOf: (key: string) => Setting | undefined): Layer | undefined {
  const profile = settingOf('profile');
  const name = asString(profile?.value) ?? '';
  const members = PROFILES.get(name);
  if (!profile || !members) return undefined;
  return {
    label: `the profile ${name}`,
    isProfile: true,
    at: profile.at,
    allow: [
      ...builtIn(members, 'allow', `profile ${name}`, profile.at),
      ...entriesOf(config, settingOf('alsoAllow'), 'allow'),
    ],
    deny: [],
  };
}

export function listLayer(config: Merged, scope: Path | undefined, label: string): Layer | undefined {
  if (!scope || valueAt(config.value, scope) === undefined) return undefined;
  const allow = entriesAt(config, [...scope, 'allow'], 'allow');
  return {
    label,
    at: config.placeOf(...scope, 'allow'),
    allow: allow.length > 0 ? [...allow, ...entriesAt(config, [...scope, 'alsoAllow'], 'allow')] : [],
    deny: entriesAt(config, [...scope, 'deny'], 'deny'),
  };
}

/** `mode` is where the sandbox is turned on, which stands for its built-in lists. */
export function sandboxLayer(config: Merged, mode: Place, listOf: (key: string) => Setting | undefined): Layer {
  const [allow, alsoAllow, deny] = ['allow', 'alsoAllow', 'deny'].map((key) => listOf(key));
  const named = [...entriesOf(config, allow, 'allow'), ...entriesOf(config, alsoAllow, 'allow')];
  const isOpen = allow && asList(allow.value).length === 0;
  const defaults = builtIn(allow ? ['view_image'] : SANDBOX_ALLOWS, 'allow', 'sandbox', mode);
  const stillDenied = SANDBOX_DENIES.filter((tool) => !named.some((entry) => entry.names(tool)));
  return {
    label: 'the sandbox',
    at: allow?.at ?? mode,
    allow: isOpen ? [] : [...named, ...defaults],
    deny: deny ? entriesOf(config, deny, 'deny') : builtIn(stillDenied, 'deny', 'sandbox', mode),
  };
}

/** Allowing `write` allows `apply_patch` too; denying it does not deny that. */
const allowing = ({ allow }: Layer, tool: string) =>
  allow.find((entry) => entry.names(tool) || (tool === 'apply_patch' && entry.names('write')));

export type Offer = { offered: true; by: Entry[] } | { offered: false; layer: Layer; by?: Entry };

/** Whether the model is offered a tool, and the entries that say so. */
export function offerOf({ layers }: { layers: readonly Layer[] }, tool: string): Offer {
  for (const layer of layers) {
    const by = layer.deny.find((entry) => entry.names(tool));
    if (by) return { offered: false, layer, by };
  }
  const lacking = layers.find((layer) => layer.allow.length > 0 && !allowing(layer, tool));
  return lacking
    ? { offered: false, layer: lacking }
    : { offered: true, by: layers.flatMap((layer) => allowing(layer, tool) ?? []) };
}
