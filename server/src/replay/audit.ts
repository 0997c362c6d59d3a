import { messageOf } from '../base/values';
import type { LogFormat } from '../formats/log-format';
import { EVENT_TYPES, type EventType } from '../model/event';
import type { Policy } from '../model/policy';
import type { VerdictName } from '../model/request';
import { type Hook, hooksNamed } from '../rules/hooks';
import { logRulesFor } from '../rules/logs/applicable';
import type { EventRef, Execution, Gating, LogContext, Outcome } from '../rules/logs/log-rule';
import { type Chunk, FLAGS } from './chunk';
import { Constraints } from './constraints';
import { Denials } from './denials';
import { Events } from './events';
import { combineMarks, Findings, type LogFinding, type Marks, type Settle } from './findings';
import { Grants } from './grants';
import type { ByteSource } from './lines';
import { createRequests, REQUEST_FLAGS } from './requests';
import { HashIndex, Names } from './table';

export interface AuditOptions {
  /** The policy that the log belongs to, for its declared equivalences and for missed actions. */
  policy?: Policy;
  settle: Settle;
}

type LogHook<Facts> = Hook<(context: LogContext, facts: Facts) => void>;

/** So much of a log tells how many rows all of it will need. */
const SAMPLE_BYTES = 1 << 17;
const CLOSED_AT_ONCE = 4096;

const orNone = (event: number | undefined) => event || undefined;

/** Folds the chunks of one log, in order, into requests, and runs the rules that span events. */
export class Audit {
  readonly names = new Names();
  readonly requests = createRequests();
  readonly events: Events;
  readonly constraints = new Constraints(this.names);
  readonly findings: Findings;
  /** Findings that hold only while the log ends where it does. */
  closing: Findings;
  bytesRead = 0;
  lineCount = 0;
  unmatchedLines = 0;
  linkedLines = 0;

  private readonly numbersByThread: number[][] = [];
  private readonly byId = new HashIndex();
  private readonly grants = new Grants();
  private readonly denials: Denials;
  private readonly hooks: { gating: LogHook<Gating>[]; execution: LogHook<Execution>[]; outcome: LogHook<Outcome>[] };
  private readonly context: LogContext;
  private current = { rule: '', request: 0, into: undefined as Findings | undefined };
  private message: EventRef = 0;

  constructor(
    readonly source: ByteSource,
    readonly format: LogFormat,
    private readonly options: AuditOptions,
  ) {
    this.events = new Events(source, format);
    this.findings = new Findings(options.settle);
    this.closing = new Findings(options.settle);
    this.denials = new Denials(this.names, options.policy, (event, request) =>
      this.events.callAt(event, this.requests.columns.first[request] ?? 0),
    );
    const rules = logRulesFor(format.records);
    this.hooks = {
      gating: hooksNamed(rules, 'gating'),
      execution: hooksNamed(rules, 'execution'),
      outcome: hooksNamed(rules, 'outcome'),
    };
    this.context = {
      load: (event) => this.events.load(event),
      lineOf: (event) => this.events.lineOf(event),
      report: (report) => {
        const { rule, request, into = this.findings } = this.current;
        const action = this.names.texts[this.requests.columns.action[request] ?? 0];
        into.add(rule, request, { matches: action === undefined ? undefined : [action], ...report });
      },
    };
  }

  marksOf(request: number): Marks {
    return combineMarks(this.findings.marksOf(request), this.closing.marksOf(request));
  }

  findingsOf(request: number): LogFinding[] {
    return [...(this.findings.byRequest.get(request) ?? []), ...(this.closing.byRequest.get(request) ?? [])];
  }

  verdictOf(request: number): VerdictName | undefined {
    return this.names.texts[this.requests.columns.verdict[request] ?? 0] as VerdictName | undefined;
  }

  private run<Facts>(hooks: readonly LogHook<Facts>[], request: number, at: EventRef, facts: Facts): void {
    this.current.request = request;
    for (const { id, check } of hooks) {
      this.current.rule = id;
      try {
        check(this.context, facts);
      } catch (error) {
        this.current.rule = 'rule-failed';
        this.context.report({
          at,
          message: `The rule ${id} failed here, so this request is not fully checked: ${messageOf(error)}`,
        });
      }
    }
  }

  /** For each of a thread's names, its number here. */
  private numbersOf({ thread, first, texts }: Chunk['names']): readonly number[] {
    const numbers = (this.numbersByThread[thread] ??= [0]);
    numbers.length = first;
    for (const text of texts) numbers.push(this.names.numberOf(text));
    return numbers;
  }

  add(chunk: Chunk): void {
    const from = chunk.columns;
    const names = this.numbersOf(chunk.names);
    const completesSample = this.bytesRead < SAMPLE_BYTES && chunk.end >= SAMPLE_BYTES;
    let nextFinding = 0;
    for (let row = 0; row < chunk.size; row++) {
      const type = EVENT_TYPES[from.type[row] ?? 0] ?? 'line';
      const firstFinding = nextFinding;
      while (chunk.findings[nextFinding]?.row === row) nextFinding++;
      const findings = firstFinding < nextFinding ? chunk.findings.slice(firstFinding, nextFinding) : undefined;
      if (type === 'line' && findings?.every(({ rule }) => !this.findings.hasRoomFor(rule))) {
        for (const { rule } of findings) this.findings.count(rule, 1);
        continue;
      }
      const event = this.events.table.add();
      const index = this.events.table.columns;
      index.offset[event] = from.offset[row] ?? 0;
      index.length[event] = from.length[row] ?? 0;
      index.line[event] = this.lineCount + (from.line[row] ?? 0) + 1;
      index.type[event] = from.type[row] ?? 0;
      if (type === 'message') this.message = event;
      const request = type === 'message' && !findings ? 0 : this.place(from, row, event, type, names);
      if (findings)
        for (const { rule, message, path, severity, matches } of findings)
          this.findings.add(rule, request, { at: event, message, path, severity, matches });
    }
    for (const [rule, count] of chunk.unlisted) this.findings.count(rule, count);
    this.bytesRead = chunk.end;
    this.lineCount += chunk.lineCount;
    this.unmatchedLines += chunk.unmatchedLines;
    this.linkedLines += chunk.linkedLines;
    if (completesSample)
      for (const table of [this.events.table, this.requests, this.grants.table])
        table.reserve((table.size * 1.3 * this.source.size) / chunk.end);
  }

  /** Adds an event to its request, which it may start, and gives that request. */
  private place(
    from: Chunk['columns'],
    row: number,
    event: EventRef,
    type: EventType,
    names: readonly number[],
  ): number {
    const id = type === 'state' ? 0 : (from.request[row] ?? 0);
    let request = id === 0 ? 0 : this.byId.get(id);
    if (request === 0) {
      request = this.requests.add();
      if (id !== 0) this.byId.set(id, request);
    }
    const { columns } = this.requests;
    const bit = 1 << (from.type[row] ?? 0);
    if (this.format.repeats && (columns.types[request] ?? 0) & bit) return request;
    columns.types[request] = (columns.types[request] ?? 0) | bit;
    if (columns.first[request] === 0) {
      columns.first[request] = event;
      columns.time[request] = from.time[row] ?? NaN;
      columns.message[request] = this.message;
    } else this.events.table.columns.next[columns.last[request] ?? 0] = event;
    columns.last[request] = event;

    const flags = from.flags[row] ?? 0;
    const action = names[from.action[row] ?? 0] ?? 0;
    const outcome = names[from.outcome[row] ?? 0] ?? 0;
    const principal = names[from.principal[row] ?? 0] ?? 0;
    if (action !== 0 && (type !== 'decision' || !(columns.gate[request] || columns.execution[request])))
      columns.action[request] = action;
    columns.session[request] ||= names[from.session[row] ?? 0] ?? 0;
    if (type !== 'approval') {
      columns.principal[request] ||= principal;
      columns.role[request] ||= names[from.role[row] ?? 0] ?? 0;
    }

    if (type === 'gate') this.gate(from, row, event, request, outcome, names);
    else if (type === 'execute') this.execute(from, row, event, request);
    else if (type === 'result') {
      columns.status[request] = outcome;
      columns.open[request] = Math.max((columns.open[request] ?? 0) - 1, 0);
    } else if (type === 'decision') {
      columns.decision[request] = event;
      columns.finalDecision[request] = outcome;
      columns.route[request] = names[from.route[row] ?? 0] ?? 0;
      columns.policyVersion[request] = this.constraints.policyVersion;
      this.setFlag(request, REQUEST_FLAGS.claimsAllow, flags & FLAGS.claimsAllow);
    } else if (type === 'request') this.setFlag(request, REQUEST_FLAGS.actionable, flags & FLAGS.actionable);
    else if (type === 'approval')
      this.approval(
        event,
        request,
        (flags & FLAGS.approved) !== 0,
        principal !== 0 && principal === columns.principal[request],
      );
    else if (type === 'state')
      this.constraints.state(
        event,
        names[from.policyVersion[row] ?? 0] ?? 0,
        names[from.toolsVersion[row] ?? 0] ?? 0,
        outcome,
      );
    return request;
  }

  private setFlag(request: number, flag: number, on: number | boolean): void {
    const { flags } = this.requests.columns;
    flags[request] = on ? (flags[request] ?? 0) | flag : (flags[request] ?? 0) & ~flag;
  }

  private hasFlag(request: number, flag: number): boolean {
    return ((this.requests.columns.flags[request] ?? 0) & flag) !== 0;
  }

  /** The principal and the session, as one number. */
  private scopeOf(request: number): number {
    const { session, principal } = this.requests.columns;
    return Math.imul(session[request] ?? 0, 0x9e3779b1) ^ Math.imul(principal[request] ?? 0, 0x7feb352d);
  }

  private approval(event: EventRef, request: number, approved: boolean, byPrincipal: boolean): void {
    const { columns } = this.requests;
    if (!columns.ask[request] || (approved && byPrincipal && columns.approval[request])) return;
    columns.approval[request] = approved ? event : 0;
    this.setFlag(request, REQUEST_FLAGS.selfApproved, byPrincipal);
  }

  private gate(
    from: Chunk['columns'],
    row: number,
    event: EventRef,
    request: number,
    outcome: number,
    names: readonly number[],
  ): void {
    const { columns } = this.requests;
    this.constraints.gate(event, names[from.policyVersion[row] ?? 0] ?? 0, names[from.toolsVersion[row] ?? 0] ?? 0);
    columns.gate[request] = event;
    columns.verdict[request] = outcome;
    const verdict = this.verdictOf(request);
    const action = columns.action[request] ?? 0;
    const refreshes = columns.refreshes[request] ?? 0;
    const approval = columns.approval[request];
    this.run(this.hooks.gating, request, event, {
      event,
      verdict,
      refreshes,
      ask: orNone(columns.ask[request]),
      approval: approval
        ? { event: approval, byPrincipal: this.hasFlag(request, REQUEST_FLAGS.selfApproved) }
        : undefined,
    });
    // Past two the loop has been reported, so the count moves on whatever the verdict.
    if (
      refreshes < 3 &&
      (verdict === 'refresh' || (refreshes === 2 && verdict !== 'deny' && verdict !== 'unavailable'))
    )
      columns.refreshes[request] = refreshes + 1;
    if (verdict === 'ask' || verdict === 'allow') {
      columns.ask[request] = verdict === 'ask' ? event : 0;
      columns.approval[request] = 0;
    }
    columns.grant[request] = verdict === 'allow' ? this.grants.issue(from, row, event, request, action) : 0;
    if (verdict === 'deny' && action !== 0 && !((from.flags[row] ?? 0) & FLAGS.notAboutEffect))
      this.denials.add(this.scopeOf(request), action, event, request, this.constraints.epoch);
  }

  private execute(from: Chunk['columns'], row: number, event: EventRef, request: number): void {
    const { columns } = this.requests;
    const action = columns.action[request] ?? 0;
    columns.execution[request] = event;
    columns.open[request] = Math.min((columns.open[request] ?? 0) + 1, 255);
    this.run(this.hooks.execution, request, event, {
      event,
      action: this.names.texts[action],
      time: from.time[row] ?? NaN,
      reported: ((from.flags[row] ?? 0) & FLAGS.reported) !== 0,
      gate: orNone(columns.gate[request]),
      verdict: this.verdictOf(request),
      claimed: this.hasFlag(request, REQUEST_FLAGS.claimsAllow),
      grant: this.grants.use(
        from,
        row,
        event,
        request,
        action,
        columns.grant[request] ?? 0,
        this.constraints.lastChange,
      ),
      deniedBefore: () =>
        action === 0
          ? undefined
          : this.denials.before(this.scopeOf(request), action, event, request, this.constraints.epoch),
    });
  }

  private policyAllows(request: number): boolean {
    const { policy } = this.options;
    const { columns } = this.requests;
    const { texts } = this.names;
    if (!policy?.version || policy.version !== texts[columns.policyVersion[request] ?? 0] || !columns.action[request])
      return false;
    const {
      action,
      resource,
      arguments: values,
    } = this.events.load(columns.decision[request] ?? 0).decision?.proposed_effect ?? {};
    const principal = { id: texts[columns.principal[request] ?? 0], role: texts[columns.role[request] ?? 0] };
    return (
      action !== undefined && policy.decide({ principal, action, resource, arguments: values }).verdict === 'allow'
    );
  }

  private judgeOutcome(request: number): void {
    const { columns } = this.requests;
    const first = columns.first[request] ?? 0;
    const gate = orNone(columns.gate[request]);
    const execution = orNone(columns.execution[request]);
    const verdict = this.verdictOf(request);
    const awaitsResult = this.format.resultFollowsAllow && verdict === 'allow' && execution === undefined;
    this.run(this.hooks.outcome, request, first, {
      first,
      actionable: this.hasFlag(request, REQUEST_FLAGS.actionable),
      decision: orNone(columns.decision[request]),
      finalDecision: this.names.texts[columns.finalDecision[request] ?? 0],
      gate,
      verdict,
      execution,
      unanswered: columns.open[request] ? execution : awaitsResult ? gate : undefined,
      policyAllows: () => this.policyAllows(request),
    });
  }

  /** Judges how each request ended. It may run again when the log has grown, and pauses so that a caller can yield. */
  *close(): Generator<void> {
    const closing = new Findings(this.options.settle);
    const { size } = this.requests;
    for (let start = 1; start < size; start += CLOSED_AT_ONCE) {
      this.current.into = closing;
      for (let request = start; request < Math.min(start + CLOSED_AT_ONCE, size); request++) this.judgeOutcome(request);
      this.current.into = undefined;
      yield;
    }
    this.closing = closing;
  }
}
