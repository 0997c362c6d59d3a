import { asObject } from '../base/values';
import type { Route, Scope } from '../model/policy';
import type { Arguments } from '../model/request';
import { variablesOf } from '../model/templates';
import type { JsonSchema, Tool } from '../model/tool';
import { placeValue, resourcesIn, solveTemplate } from './sample-paths';
import { pinKey, sampleArguments } from './sample-values';

export type Call = Pick<Route, 'tool' | 'arguments' | 'resource'>;

const VARIANTS = 4;

const limitsResources = (scope: Scope) => scope.resources !== undefined || Boolean(scope.exceptResources?.length);

export interface CallOptions {
  /** The call should lie in all of these. */
  scopes?: readonly Scope[];
  only?: JsonSchema;
  pins?: Arguments;
}

/** Candidate calls of a tool, likeliest first. `pinned` says that a pin found its argument. */
export function* callsOf(
  tool: Tool,
  { scopes = [], only, pins }: CallOptions = {},
): Generator<Call & { pinned: boolean }> {
  const conditions = [...scopes.map((scope) => scope.arguments), only];
  const limits = scopes.filter(limitsResources);
  for (let variant = 0; variant < VARIANTS; variant++) {
    const sample = () => sampleArguments(tool.inputSchema, { conditions, pins, variant });
    const { values, pinned } = sample();
    if (tool.resources.length === 0) {
      for (const resource of limits.length > 0 ? resourcesIn(limits) : [undefined])
        yield { tool, arguments: values, resource, pinned };
      continue;
    }
    // Sampled values may already lie in scope; a pin must stay as it is.
    if (limits.length === 0 || pinned) yield { tool, arguments: values, pinned };
    const known = tool.inputSchema?.properties;
    const templates = tool.resources.filter(
      (template) =>
        !known || variablesOf(template).every(({ steps }) => Object.hasOwn(asObject(known), steps[0] ?? '')),
    );
    const solutions = templates.map((template) =>
      resourcesIn(limits, template).flatMap((resource) => [solveTemplate(template, resource) ?? []]),
    );
    for (let index = 0; index < Math.max(0, ...solutions.map(({ length }) => length)); index++) {
      const filled = sample().values;
      for (const [variable, text] of solutions.flatMap((each) => each[index] ?? each[0] ?? [])) {
        if (!pinned || !isPinned(variable.steps, pins)) placeValue(filled, variable, text);
      }
      yield { tool, arguments: filled, pinned };
    }
  }
}

function isPinned(steps: readonly string[], pins: Arguments = {}): boolean {
  const key = pinKey(steps.findLast((step) => step !== '[]') ?? '');
  return Object.keys(pins).some((name) => pinKey(name) === key);
}

/** The arguments that put a call of `tool` inside a scope: what another tool must be given to have the same effect. */
export function pinsOfScope(tool: Tool, scope: Scope): Arguments {
  const [call] = callsOf(tool, { scopes: [scope] });
  const named = Object.keys(asObject(scope.arguments?.properties));
  const bound = limitsResources(scope) ? tool.resources.flatMap(variablesOf).map(({ steps }) => steps[0] ?? '') : [];
  return Object.fromEntries(
    Object.entries(call?.arguments ?? {}).filter(([name]) => named.includes(name) || bound.includes(name)),
  );
}
