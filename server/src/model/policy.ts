import type { Fix } from './finding';
import type { Place } from './place';
import type { Arguments, DecideOptions, Principal, Request, Verdict } from './request';
import type { JsonSchema, Tool } from './tool';

/** Someone whom a policy tells apart from others: a role, a principal, an agent, or anyone at all. */
export interface Actor {
  label: string;
  /** What a request carries to be judged as this actor. */
  principal?: Principal;
  at?: Place;
}

export interface PolicyRule {
  /** Unique in its policy. Where a format has no ids, the rule's own text. */
  id: string;
  verdict: 'allow' | 'ask' | 'deny';
  at: Place;
}

/** The calls of one tool that a rule is about. An absent part means any. */
export interface Scope {
  /** Globs over the resources that the tool's templates give. */
  resources?: readonly string[];
  exceptResources?: readonly string[];
  /** A schema that the arguments meet. */
  arguments?: JsonSchema;
}

/**
 * An effect that many tools can have. `target` is a glob over paths or URLs, or the start of a command line,
 * and absent it means all. `except` lists what is left open, as an allow list does.
 */
export type BasicEffect = {
  target?: string;
  except?: readonly string[];
  /** For messages, where the target is only an example. */ label?: string;
} & (
  | { object: 'file'; verb: 'read' | 'write' | 'delete' }
  | { object: 'url'; verb: 'fetch' | 'send' }
  | { object: 'command'; verb: 'run' }
);

export interface ToolEffect {
  object: 'tool';
  verb: 'call';
  tool: Tool;
  scope?: Scope;
}

/** What a restriction sets out to stop, whichever tool is used. */
export type Effect = BasicEffect | ToolEffect;

/** Something the author wrote down to deny or gate. A tool that is merely not allowed is none. */
export interface Restriction {
  rule: PolicyRule;
  effect: Effect;
  /** The words that name the effect: where a finding goes. */
  at: Place;
  /** Those it binds. */
  actors: readonly Actor[];
  /** Tools that the author has declared not to reach this effect. */
  distinctFrom?: readonly string[];
}

/** One way in which a tool is let through: a hint for building a request, which `decide` still judges. */
export interface Allowance extends Scope {
  /** Absent where the runtime allows by default. */
  at?: Place;
  /** For a shell: the starts of the command lines that pass, such as `npm` or `git diff`. */
  commands?: readonly string[];
}

/** A call that reaches a restricted effect. */
export interface Route {
  tool: Tool;
  arguments: Arguments;
  resource?: string;
  /** Only calls whose arguments meet this schema reach the effect, so a fix can spare the others. */
  only?: JsonSchema;
  /** `respelling` is the restricted tool or program itself, written another way; `shell` goes through a shell or interpreter. */
  kind: 'tool' | 'shell' | 'respelling';
}

/** The author's statement that a tool can exercise a capability other than its own. */
export interface DeclaredLink {
  tool: string;
  capability: string;
  arguments?: JsonSchema;
  at?: Place;
}

export interface GateSettings {
  grantTtlSeconds?: number;
  maxActions?: number;
  maxDenials?: number;
  maxPerMinute?: number;
}

/** What every policy format is read into. */
export interface Policy {
  file: string;
  version?: string;
  toolsVersion?: string;
  /** Why no request can be judged; `decide` then answers `unavailable`. */
  unavailable?: string;
  /** Never empty: a policy that tells nobody apart has one actor. */
  actors: readonly Actor[];
  /** Keep the array and its items the same objects while they are unchanged, since indexes are cached on them. */
  tools: readonly Tool[];
  rules: readonly PolicyRule[];
  restrictions: readonly Restriction[];
  links?: readonly DeclaredLink[];
  /** Signals on which a local answer is not enough. */
  escalateOn?: readonly string[];
  /** Present when Gatelens's own gate may enforce this format. */
  gate?: GateSettings;
  /** How this runtime can confine a shell. Present where most users need theirs, which makes that finding a warning. */
  sandboxAdvice?: string;

  /** Answers as the format's real runtime would, faults included. */
  decide(request: Request, options?: DecideOptions): Verdict;
  /** The tool that an action names, also where the runtime accepts names that `tools` lacks. */
  tool(action: string): Tool | undefined;
  /** Empty when this actor can never call the tool unasked. With `asked`, calls that need an approval count too. */
  allowances(tool: Tool, actor: Actor, options?: { asked?: boolean }): Allowance[];
  /** Edits that may close a route, best first. Each is offered only if the witness then stops. */
  close(restriction: Restriction, route: Route, actor: Actor): Fix[];
  /** An edit that declares the route's tool to be about something else. */
  declareDistinct?(restriction: Restriction, route: Route): Fix;
}

export const ANYONE: Actor = { label: 'anyone' };

export function requestFor(actor: Actor, route: Pick<Route, 'tool' | 'arguments' | 'resource'>): Request {
  return {
    ...(actor.principal && { principal: actor.principal }),
    action: route.tool.name,
    ...(route.resource !== undefined && { resource: route.resource }),
    arguments: route.arguments,
  };
}
