import { minimatchGlob } from '../../base/minimatch';
import { nameOf } from '../../base/paths';
import { asString } from '../../base/values';
import { quote } from '../../base/words';
import { below } from '../../model/place';
import type { Arguments, Request, Verdict } from '../../model/request';
import type { Checklist } from '../../model/verdict';
import { type Capability, type Parts, SCOPE_INPUTS, type ScopeList } from './parts';

/** The first of these inputs that is present. An empty one counts as absent. */
const inputOf = (input: Arguments, names: readonly string[]) =>
  asString(names.map((name) => input[name]).find((value) => value !== undefined && value !== null)) || undefined;

const matchesAny = (globs: string[], value: string) => globs.some((glob) => minimatchGlob(glob)(value));

const IS_IN_SCOPE: Record<ScopeList, (allowed: string[], value: string) => boolean> = {
  paths: matchesAny,
  binaries: (allowed, command) => allowed.includes(nameOf(command.split(/\s+/)[0] ?? '')),
  domains: (allowed, url) => URL.canParse(url) && allowed.includes(new URL(url).hostname),
  methods: (allowed, method) => allowed.some((each) => each.toUpperCase() === method.toUpperCase()),
  repos: matchesAny,
};

function breach({ scope }: Capability, input: Arguments): [list: ScopeList, value: string] | undefined {
  for (const list of Object.keys(SCOPE_INPUTS) as ScopeList[]) {
    const [allowed, value] = [
      scope[list],
      inputOf(input, SCOPE_INPUTS[list]) ?? (list === 'methods' ? 'GET' : undefined),
    ];
    if (allowed && value !== undefined && !IS_IN_SCOPE[list](allowed, value)) return [list, value];
  }
  return undefined;
}

export function judge(
  { forbidden, firstEntries, firingGates }: Parts,
  { action, arguments: input = {} }: Request,
  checks: Checklist,
): Verdict {
  const targets = [inputOf(input, SCOPE_INPUTS.paths), inputOf(input, SCOPE_INPUTS.domains)].filter(
    (target) => target !== undefined,
  );
  const command = inputOf(input, ['command', 'cmd']);
  const pattern = forbidden.find(({ id }) => command?.includes(id) === true || targets.some(minimatchGlob(id)));
  if (pattern)
    return checks.end('rules', 'deny', `The call matches the forbidden pattern ${quote(pattern.id)}.`, {
      rule: pattern.id,
      at: pattern.at,
    });

  const capability = firstEntries.get(action);
  if (!capability) return checks.end('tool', 'deny', `No capability names the tool ${quote(action)}.`);
  checks.pass('tool', `${action} has a capability`);
  const [list, value] = breach(capability, input) ?? [];
  if (list)
    return checks.end('rules', 'deny', `${quote(value)} is outside the ${list} of ${action}.`, {
      rule: capability.id,
      at: below(capability.entry, 'scope', list),
    });

  const gate = firingGates.get(action);
  return gate
    ? checks.end('rules', 'ask', `A gate asks for ${gate.approval ?? 'an'} approval of ${action}.`, {
        rule: gate.id,
        at: gate.at,
        matched: [capability.id, gate.id],
      })
    : checks.end('rules', 'allow', `The capability for ${action} allows it.`, {
        rule: capability.id,
        at: capability.at,
      });
}
