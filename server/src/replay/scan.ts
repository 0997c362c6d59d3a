import { LIMITS } from '../base/limits';
import { findSecrets } from '../base/secrets';
import { parseInstant } from '../base/time';
import { isString, type JsonObject, messageOf } from '../base/values';
import type { LineSink, LogFormat } from '../formats/log-format';
import { closesReasonCodes } from '../formats/native/decision';
import { type LogRecipe, logFormatOf } from '../formats/log-registry';
import { EVENT_TYPES, type LogEvent } from '../model/event';
import type { Path } from '../model/place';
import { secretMessage } from '../rules/any-file/secret-leak';
import { logRulesFor } from '../rules/logs/applicable';
import type { Reporter } from '../rules/rule';
import { hooksNamed } from '../rules/hooks';
import { HOOKS } from '../rules/run';
import { TOO_DEEP } from '../syntax/json';
import { describeFault, type Fault } from '../validation/faults';
import { ChainCheck } from './chain-check';
import { type Chunk, CHUNK_LAYOUT, FLAGS, type LineFinding } from './chunk';
import { hashId, hashValue } from './hash';
import { type ByteSource, eachLine, lineBefore, linesIn, type LineVisitor, parseLine, type Stretch } from './lines';
import { Names, Table } from './table';

const TYPE_NUMBERS = new Map(EVENT_TYPES.map((type, index) => [type, index]));
const BYTES_PER_EVENT = 200;
const SCRATCH_BYTES = 1 << 20;
/** Ids of sessions never stop coming, so a scanner now and then starts its names afresh. */
const MOST_NAMES_KEPT = 1 << 15;

/** A denial by one of these checks is about the request's form, not about its effect. */
const FORMAL_CHECKS = new Set<unknown>(['identity', 'role', 'freshness', 'tool', 'arguments', 'limits', 'grant']);

const asText = (value: string | number | undefined) => (typeof value === 'number' ? String(value) : value);

/** Reads one range of a log into rows of numbers, and runs the rules that need only one line. */
class Scanner implements LineSink, LineVisitor {
  readonly table: Table<typeof CHUNK_LAYOUT>;
  readonly findings: LineFinding[] = [];
  readonly unlisted = new Map<string, number>();
  lineCount = 0;
  unmatchedLines = 0;
  readonly chain: ChainCheck | undefined;

  private readonly eventHooks;
  private offset = 0;
  private length = 0;
  private firstRow = 0;
  private rule = '';
  private eventlessLines = 0;

  constructor(
    private readonly format: LogFormat,
    private readonly ownContract: boolean,
    private readonly seed: number,
    private readonly names: Names,
    private readonly lines: Stretch,
    before: Buffer | undefined,
  ) {
    this.table = new Table(CHUNK_LAYOUT, Math.ceil(lines.bytes.length / BYTES_PER_EVENT) + 1);
    this.chain =
      format.chain &&
      new ChainCheck(format.chain, before, (message, path) => this.found('chain-broken', message, path));
    this.eventHooks = hooksNamed(logRulesFor(format.records), 'event');
  }

  private found(rule: string, message: string, path?: Path): void {
    this.findings.push({ row: this.firstRow, rule, message, path });
  }

  private readonly onSecret = (path: Path, kind: string) => this.found('secret-leak', secretMessage(kind), path);
  private readonly onEventFinding = (message: string, path: Path) => this.found(this.rule, message, path);
  private readonly onDecisionFinding: Reporter = ({ at, message, severity, matches }) =>
    this.findings.push({ row: this.firstRow, rule: this.rule, message, path: at.path, severity, matches });

  fault(fault: Fault): void {
    this.found(fault.kind, describeFault(fault), fault.path);
  }

  malformed(message: string, path?: Path): void {
    this.found('malformed-event', message, path);
  }

  event(event: LogEvent, decisionAt?: Path): void {
    this.store(event);
    for (const { id, check } of this.eventHooks) {
      this.rule = id;
      check(this.onEventFinding, event);
    }
    if (!decisionAt || !event.decision) return;
    const placed = { decision: event.decision, at: { file: '', path: decisionAt }, ownContract: this.ownContract };
    for (const { id, check } of HOOKS.decision) {
      this.rule = id;
      check(this.onDecisionFinding, placed);
    }
  }

  private store(event: LogEvent): void {
    const row = this.table.add();
    const { names, seed } = this;
    const { columns } = this.table;
    const { type, ts, request_id: id, session_id, principal, action, decision } = event;
    const time = parseInstant(ts);
    if (time === undefined && ts !== undefined)
      this.malformed('"ts" is no time. Write ISO 8601, or epoch seconds or milliseconds.', ['ts']);
    const session = asText(session_id);
    columns.offset[row] = this.offset;
    columns.length[row] = this.length;
    columns.line[row] = this.lineCount;
    columns.type[row] = TYPE_NUMBERS.get(type) ?? 0;
    columns.time[row] = time ?? NaN;
    if (id !== undefined)
      columns.request[row] = hashId(this.format.idsPerSession ? `${session ?? ''}\n${id}` : String(id), seed);
    if (session !== undefined) columns.session[row] = names.numberOf(session);
    if (principal) {
      columns.principal[row] = names.numberOf(principal.id);
      columns.role[row] = names.numberOf(principal.role);
    }
    if (action !== undefined) {
      columns.action[row] = names.numberOf(action);
      columns.resource[row] = hashValue(event.resource, seed);
      columns.arguments[row] = hashValue(event.arguments, seed);
    }
    if (type === 'gate' || type === 'execute') {
      if (event.grant_id !== undefined) columns.grant[row] = hashId(event.grant_id, seed);
      if (event.reported) columns.flags[row] = FLAGS.reported;
    }
    if (type === 'gate' || type === 'state') {
      columns.outcome[row] = names.numberOf(event.verdict ?? event.shift);
      columns.policyVersion[row] = names.numberOf(event.policy_version);
      columns.toolsVersion[row] = names.numberOf(event.tools_version);
      const expires = parseInstant(event.expires_at);
      if (expires === undefined && event.expires_at !== undefined)
        this.malformed('"expires_at" is no time, so a late use of this grant cannot be seen.', ['expires_at']);
      columns.expires[row] = expires ?? NaN;
      if (FORMAL_CHECKS.has(event.check)) columns.flags[row] = FLAGS.notAboutEffect;
    } else if (type === 'result') {
      columns.outcome[row] = names.numberOf(event.status);
    } else if (type === 'request') {
      if (event.actionable) columns.flags[row] = FLAGS.actionable;
    } else if (type === 'approval') {
      columns.principal[row] = names.numberOf(event.by);
      if (event.approved) columns.flags[row] = FLAGS.approved;
    } else if (decision) {
      columns.outcome[row] = names.numberOf(decision.final_decision);
      columns.route[row] = names.numberOf(decision.provisional_route);
      columns.action[row] = names.numberOf(decision.proposed_effect?.action);
      if (decision.authorization === 'allow') columns.flags[row] = FLAGS.claimsAllow;
    }
  }

  line(text: string, from: number, to: number): void {
    const value = parseLine(text, to - from);
    if (value !== undefined) {
      const findingsBefore = this.findings.length;
      this.offset = this.lines.start + from;
      this.length = to - from;
      this.firstRow = this.table.size;
      this.read(this.readable(value), from, to);
      if (this.table.size === this.firstRow) this.settleEventless(findingsBefore);
    }
    this.lineCount++;
  }

  private readable(value: JsonObject | string): JsonObject | undefined {
    if (isString(value)) this.malformed(value);
    else if (findSecrets(value, this.onSecret)) return value;
    else this.found('input-too-large', `${TOO_DEEP} The line is skipped.`);
    return undefined;
  }

  private read(value: JsonObject | undefined, from: number, to: number): void {
    try {
      this.chain?.next(this.lines.bytes, from, to, value);
      if (value) this.format.read(value, this, this.offset);
    } catch (error) {
      this.found('rule-failed', `A check failed here, so this line is not fully checked: ${messageOf(error)}`);
    }
  }

  /** A line with findings and no event gets a row to hang them on, until there are too many of those to list. */
  private settleEventless(findingsBefore: number): void {
    if (this.findings.length === findingsBefore) this.unmatchedLines++;
    else if (++this.eventlessLines <= LIMITS.logFindings) this.store({ type: 'line' });
    else
      for (const { rule } of this.findings.splice(findingsBefore))
        this.unlisted.set(rule, (this.unlisted.get(rule) ?? 0) + 1);
  }
}

export type ScanRange = (start: number, end: number) => Chunk;

/** Each thread has one scanner, and gives it ranges in the order of the log. */
export function scannerOf(source: ByteSource, recipe: LogRecipe, seed: number, thread = 0): ScanRange {
  const format = logFormatOf(recipe);
  const ownContract = closesReasonCodes(recipe.contract);
  const scratch = Buffer.allocUnsafe(SCRATCH_BYTES);
  let names = new Names();
  return (start, end) => {
    if (names.texts.length > MOST_NAMES_KEPT) names = new Names();
    const known = names.texts.length;
    const lines = linesIn(source, start, end, scratch);
    const before = lines && format.chain && lineBefore(source, start)?.bytes;
    const scanner = new Scanner(format, ownContract, seed, names, lines ?? { bytes: Buffer.alloc(0), start }, before);
    if (lines) eachLine(lines.bytes, scanner);
    const { table, lineCount, findings, unlisted, unmatchedLines, chain } = scanner;
    return {
      end,
      size: table.size,
      columns: table.columns,
      names: { thread, first: known, texts: names.texts.slice(known) },
      lineCount,
      findings,
      unlisted,
      unmatchedLines,
      linkedLines: chain?.linkedLines ?? 0,
    };
  };
}
