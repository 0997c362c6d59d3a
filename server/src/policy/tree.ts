import { byIdentity } from '../base/memo';
import { mergedAscending } from '../base/search';
import { addTo, unique } from '../base/values';
import type { Place } from '../model/place';
import type { CheckName, VerdictName } from '../model/request';
import { all, allOf, any, anyOf, type Condition, not, settled, some, type Test } from './conditions';
import type { EffectKind, Facts, Part } from './facts';
import type { BasicEffect } from './policy';
import { type Start, StartIndex, startsNeededBy } from './start-index';

/** What a runtime does by itself, such as asking by default, is a rule with no `id`. */
export interface RuleNode {
  kind: 'rule';
  verdict: VerdictName;
  when: Condition;
  /** Several nodes may have one id, where a written rule holds in several ways. */
  id?: string;
  /** The line that decides. */
  at?: Place;
  /** The check that it belongs to; `rules` by default. */
  check?: CheckName;
  reason: string | ((facts: Facts, part: Part) => string);
  /** What the verdict depends on that the policy does not hold. */
  assumes?: string | ((facts: Facts) => string | undefined);
  /** On an allow: whether the call runs in a sandbox. One that does not is let through further. */
  sandboxed?: boolean;
  /** Present on a deny or ask that its author wrote to stop an effect, which other routes then must not reach. */
  restricts?: Intent;
  /** An allow that the runtime's makers chose as harmless. The search for holes does not start from it. */
  isRoutine?: boolean;
  /** A written rule that only says what happens to all that no other rule names. */
  isFallback?: boolean;
}

export interface Intent {
  /** The words that name the effect, where they are not the rule's own place. */
  at?: Place;
  /** For messages, where the patterns do not say it well. */
  label?: string;
  /** The effects that are meant, where the rule's patterns are tried on more. */
  kinds?: readonly EffectKind[];
  /** The effects themselves, where the condition does not show them, as when later rules make exceptions. */
  effects?(): readonly BasicEffect[];
}

/** The verdict is that of the first node that gives one, or the strictest of all, the earliest among equals. */
export interface GroupNode {
  kind: 'first' | 'strictest';
  when: Condition;
  nodes: readonly Node[];
}

/** Every part of the call is judged by itself, and the strictest verdict counts. */
export interface EachNode {
  kind: 'each';
  when: Condition;
  node: Node;
}

export type Node = RuleNode | GroupNode | EachNode;

export const rule = (fields: Omit<RuleNode, 'kind' | 'when'> & { when?: Condition }): RuleNode => ({
  kind: 'rule',
  when: true,
  ...fields,
});
export const first = (nodes: readonly Node[], when: Condition = true): Node => ({ kind: 'first', when, nodes });
export const strictest = (nodes: readonly Node[], when: Condition = true): Node => ({ kind: 'strictest', when, nodes });
export const each = (node: Node, when: Condition = true): Node => ({ kind: 'each', when, node });

/** How much a verdict lets through. */
export const RANK: Record<VerdictName, number> = { unavailable: 0, refresh: 0, deny: 0, ask: 1, allow: 2 };

/** What a rule does to a call, for a message. */
export const DOES = { deny: 'denies', ask: 'asks before', allow: 'allows' };

/** The levels to which a call can be let through. The last is an allow outside the sandbox. */
const LEVELS = { ask: RANK.ask, allow: RANK.allow, unsandboxed: RANK.allow + 1 };

export type Level = keyof typeof LEVELS;

/** As `RANK`, and one more for an allow that leaves the sandbox. */
export const rankOf = ({ verdict, sandboxed }: Pick<RuleNode, 'verdict' | 'sandboxed'>): number =>
  verdict === 'allow' && sandboxed === false ? LEVELS.unsandboxed : RANK[verdict];

/** The only tools that a condition can hold for, where it names them. */
export function toolsNamedBy(condition: Condition): readonly string[] | undefined {
  if (typeof condition === 'boolean') return condition ? undefined : [];
  if (condition.is === 'subject')
    return condition.fact === 'tool' && condition.pattern.literals ? condition.pattern.starts : undefined;
  if (condition.is === 'some') return toolsNamedBy(condition.of);
  if (condition.is === 'all') {
    for (const inner of condition.of) {
      const named = toolsNamedBy(inner);
      if (named) return named;
    }
  }
  const lists = condition.is === 'any' ? condition.of.map(toolsNamedBy) : [undefined];
  return lists.every((list) => list !== undefined) ? unique(lists.flat()) : undefined;
}

/** Past this, trying a node for every tool is cheaper than listing it under each of its own. */
const MOST_INDEXED = 32;

const indexOf = byIdentity((nodes: readonly Node[]) => {
  const byTool = new Map<string, number[]>();
  const general: number[] = [];
  nodes.forEach(({ when }, position) => {
    const tools = toolsNamedBy(when);
    if (tools && tools.length <= MOST_INDEXED) for (const tool of tools) addTo(byTool, tool, position);
    else general.push(position);
  });
  return { byTool, general };
});

/** Trying fewer nodes than this costs less than an index of them. */
const WORTH_AN_INDEX = 16;

const startIndexOf = byIdentity(
  (positions: readonly number[], nodes: readonly Node[]) =>
    new StartIndex(positions, (position) => startsNeededBy(nodes[position] as Node)),
);

/**
 * The nodes that may bear on a tool, and on a call's `texts` if they are known, in order. A decision thus costs the
 * same among ten rules or ten thousand.
 */
export function nodesFor(nodes: readonly Node[], tool: string | undefined, texts?: readonly Start[]): readonly Node[] {
  if (tool === undefined || nodes.length < WORTH_AN_INDEX) return nodes;
  const { byTool, general } = indexOf(nodes);
  const among = (positions: readonly number[] = []) =>
    texts && positions.length >= WORTH_AN_INDEX ? startIndexOf(positions, nodes).matching(texts) : positions;
  return mergedAscending([among(byTool.get(tool)), among(general)]).map((position) => nodes[position] as Node);
}

/** What is known of a call beforehand. */
export interface Knowledge {
  tool?: string;
  answer: (test: Test) => boolean | undefined;
  /** Rules that are taken not to apply. */
  leavesOut?(rule: RuleNode): boolean;
}

const alwaysDecides = (node: Node): boolean =>
  node.when === true &&
  (node.kind === 'rule' || (node.kind === 'each' ? alwaysDecides(node.node) : node.nodes.some(alwaysDecides)));

/** A runtime that keeps a rule's node while its file is edited has this kept too. */
const narrowedRule = byIdentity((answer: Knowledge['answer'], node: RuleNode): RuleNode | undefined => {
  const when = settled(node.when, answer);
  if (when === false) return undefined;
  return when === node.when ? node : { ...node, when };
});

/** What is left of a tree once something is known. Nothing if no rule in it can apply. */
export function narrowed(node: Node, known: Knowledge): Node | undefined {
  if (node.kind === 'rule') return known.leavesOut?.(node) ? undefined : narrowedRule(known.answer, node);
  const when = settled(node.when, known.answer);
  if (when === false) return undefined;
  if (node.kind === 'each') {
    const inner = narrowed(node.node, known);
    return inner && each(inner, when);
  }
  const nodes: Node[] = [];
  for (const child of nodesFor(node.nodes, known.tool)) {
    const rest = narrowed(child, known);
    if (rest) nodes.push(rest);
    if (rest && node.kind === 'first' && alwaysDecides(rest)) break;
  }
  return nodes.length > 0 ? { kind: node.kind, when, nodes } : undefined;
}

/** When a node gives any verdict. */
const appliesWhen = byIdentity((node: Node): Condition => {
  if (node.kind === 'rule') return node.when;
  return all(
    node.when,
    node.kind === 'each' ? some(appliesWhen(node.node)) : anyOf(node.nodes.map((inner) => appliesWhen(inner))),
  );
});

/** Runs of nodes that all stop a call, or of which none does, are joined flat: a thousand rules must not nest. */
function firstStopsWhen(nodes: readonly Node[], rank: number): Condition {
  let rest: Condition = false;
  let stopping: Condition[] = [];
  let passing: Condition[] = [];
  function close(): void {
    rest = all(not(anyOf(passing.reverse())), any(anyOf(stopping.reverse()), rest));
    [stopping, passing] = [[], []];
  }
  for (const node of nodes.toReversed()) {
    const stops = stopsWhen(node, rank);
    if (!onlyStops(node, rank)) passing.push(appliesWhen(node));
    if (stops === false) continue;
    if (passing.length > 0) close();
    stopping.push(stops);
  }
  close();
  return rest;
}

const onlyStops = (node: Node, rank: number): boolean => rulesOf(node).every((each) => rankOf(each.rule) < rank);

/** When a node gives a verdict below a rank. */
function stopsWhen(node: Node, rank: number): Condition {
  if (node.kind === 'rule') return rankOf(node) < rank && node.when;
  if (node.kind === 'each') return all(node.when, some(stopsWhen(node.node, rank)));
  if (node.kind === 'first') return all(node.when, firstStopsWhen(node.nodes, rank));
  return all(node.when, anyOf(node.nodes.map((inner) => stopsWhen(inner, rank))));
}

/** The rules that an earlier one can overrule by letting a call get this far. Any other that stops a call has the last word. */
export function overrulable(node: Node, level: Level): RuleNode[] {
  if (node.kind === 'rule') return [];
  if (node.kind === 'each') return overrulable(node.node, level);
  const passing = node.kind === 'first' ? node.nodes.findIndex((inner) => !onlyStops(inner, LEVELS[level])) : -1;
  return node.nodes.flatMap((inner, index) =>
    passing >= 0 && index > passing ? rulesOf(inner).map((reached) => reached.rule) : overrulable(inner, level),
  );
}

/** The calls that get at least this far. A call that no rule decides is denied. */
export function grantedWhen(tree: Node | undefined, level: Level): Condition {
  if (!tree || (level === 'unsandboxed' && onlyStops(tree, LEVELS[level]))) return false;
  return all(appliesWhen(tree), not(stopsWhen(tree, LEVELS[level])));
}

export interface Reached {
  rule: RuleNode;
  /** The calls that meet the rule's own condition and those of the nodes above it. */
  when: Condition;
}

const knownRules = new WeakMap<Node, readonly Reached[]>();

function rulesUnder(node: Node, above: readonly Condition[]): readonly Reached[] {
  const known = above.length === 0 ? knownRules.get(node) : undefined;
  if (known) return known;
  const guards = node.when === true ? above : [...above, node.when];
  const found: Reached[] = node.kind === 'rule' ? [{ rule: node, when: some(allOf(guards)) }] : [];
  for (const inner of node.kind === 'rule' ? [] : node.kind === 'each' ? [node.node] : node.nodes) {
    for (const reached of rulesUnder(inner, guards)) found.push(reached);
  }
  if (above.length === 0) knownRules.set(node, found);
  return found;
}

/** Every rule of a tree, in order. A rule that no node above it limits is the same object each time. */
export const rulesOf = (tree: Node | undefined): readonly Reached[] => (tree ? rulesUnder(tree, []) : []);
