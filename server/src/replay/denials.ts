import { addTo } from '../base/values';
import { relationOf, sameEffect } from '../equivalence/call-pairs';
import { powersOf } from '../equivalence/knowledge/powers';
import { operationsOf } from '../equivalence/operations';
import type { LogEvent } from '../model/event';
import type { Policy } from '../model/policy';
import { bareTool, type Tool } from '../model/tool';
import type { DeniedBefore, EventRef } from '../rules/logs/log-rule';
import { HashIndex, type Names, Table } from './table';

type Relation = NonNullable<ReturnType<typeof relationOf>>;

/** Each execution is held against this many of the latest denials of a related action, which bounds the work. */
const LATEST = 25;
const MOST_WITH_ONE_WORD = 200;
const ANY_TOOL = ' ';

/** The denials of a log by session and action, so that an execution finds the related ones without a search. */
export class Denials {
  private readonly table = new Table({
    event: Int32Array,
    request: Int32Array,
    earlier: Int32Array,
    epoch: Int32Array,
  });
  private readonly latest = new HashIndex();
  private readonly deniedActions = new Set<number>();
  private readonly byWord = new Map<string, number[]>();
  /** For each executed action, the denied ones that it may stand in for, as of so many denied actions. */
  private readonly related = new Map<number, { known: number; looked: Set<number>; actions: [number, Relation][] }>();

  constructor(
    private readonly names: Names,
    private readonly policy: Policy | undefined,
    private readonly callOf: (event: EventRef, request: number) => LogEvent,
  ) {
    this.table.add();
  }

  private toolOf(action: number): Tool {
    const name = this.names.texts[action] ?? '';
    return this.policy?.tool(name) ?? bareTool(name);
  }

  private static keyOf(scope: number, action: number): number {
    const mixed = Math.imul(scope ^ (scope >>> 15), 0x2c1b3c6d) ^ Math.imul(action, 0x297a2d39);
    return (action % 2 ** 21) * 2 ** 32 + ((mixed ^ (mixed >>> 15)) >>> 0) || 1;
  }

  private wordsOf(tool: Tool): string[] {
    return [
      tool.capability,
      ...operationsOf(tool).flatMap(({ object, verbs }) => (object.length > 0 ? object : verbs)),
    ];
  }

  /** `scope` stands for the principal and the session; `epoch` counts the changes of policy so far. */
  add(scope: number, action: number, event: EventRef, request: number, epoch: number): void {
    if (!this.deniedActions.has(action)) {
      this.deniedActions.add(action);
      for (const word of new Set([ANY_TOOL, ...this.wordsOf(this.toolOf(action))])) addTo(this.byWord, word, action);
    }
    const [key, row] = [Denials.keyOf(scope, action), this.table.add()];
    const { columns } = this.table;
    columns.event[row] = event;
    columns.request[row] = request;
    columns.epoch[row] = epoch;
    columns.earlier[row] = this.latest.get(key);
    this.latest.set(key, row);
  }

  private relatedTo(action: number): [number, Relation][] {
    let entry = this.related.get(action);
    if (!entry) this.related.set(action, (entry = { known: 0, looked: new Set(), actions: [] }));
    if (entry.known === this.deniedActions.size) return entry.actions;
    entry.known = this.deniedActions.size;
    const tool = this.toolOf(action);
    const { powers, runner } = powersOf(tool);
    const isDeclared = tool.implies.length > 0 || this.policy?.links?.some((link) => link.tool === tool.name);
    for (const word of runner || powers.length > 0 || isDeclared ? [ANY_TOOL] : this.wordsOf(tool)) {
      for (const denied of this.byWord.get(word)?.slice(-MOST_WITH_ONE_WORD) ?? []) {
        if (entry.looked.has(denied)) continue;
        entry.looked.add(denied);
        const relation = relationOf(this.toolOf(denied), tool, this.policy);
        if (relation) entry.actions.push([denied, relation]);
      }
    }
    return entry.actions;
  }

  /** A rule with no resources or arguments denies the effect wherever it is aimed. */
  private isBlanket({ rule, policy_version }: LogEvent): boolean {
    const restrictions = this.policy && policy_version === this.policy.version ? this.policy.restrictions : [];
    return restrictions.some(({ rule: { id }, effect }) => id === rule && effect.object === 'tool' && !effect.scope);
  }

  before(scope: number, action: number, event: EventRef, request: number, epoch: number): DeniedBefore | undefined {
    const { columns } = this.table;
    let ran: LogEvent | undefined;
    let doubtful: DeniedBefore | undefined;
    for (const [deniedAction, relation] of this.relatedTo(action)) {
      let row = this.latest.get(Denials.keyOf(scope, deniedAction));
      for (
        let count = 0;
        row > 0 && count < LATEST && columns.epoch[row] === epoch;
        count++, row = columns.earlier[row] ?? 0
      ) {
        const deniedAt = columns.event[row] ?? 0;
        const [denied, tool] = [this.callOf(deniedAt, columns.request[row] ?? 0), this.toolOf(deniedAction)];
        ran ??= this.callOf(event, request);
        const same = sameEffect(
          { ...denied, tool },
          { ...ran, tool: this.toolOf(action) },
          relation,
          this.isBlanket(denied),
        );
        if (same && !same.targetUnknown) return { ...same, event: deniedAt, action: tool.name };
        doubtful ??= same && { ...same, event: deniedAt, action: tool.name };
      }
    }
    return doubtful;
  }
}
