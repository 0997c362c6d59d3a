import { LIMITS } from '../../base/limits';
import { addTo, unique } from '../../base/values';
import type { LogFormat } from '../../formats/log-format';
import type { Severity } from '../../model/finding';
import type { EventRef, LogReport } from '../../rules/logs/log-rule';
import { RULES } from '../../rules/registry';
import type { Events } from './events';

/** A log, as far as it takes to find a place in it. */
export interface IndexedLog {
  file: string;
  audit: { events: Events; format: LogFormat };
}

/** A report that may point into another log of the same session. */
export interface FiledReport extends LogReport {
  related?: { at: EventRef; message: string; log?: IndexedLog }[];
}

export interface LogFinding extends FiledReport {
  rule: string;
  severity: Severity;
  request: number;
}

/** The severity that the configuration gives a finding; nothing if it is off, ignored or expected. */
export type Settle = (rule: string, severity: Severity, matches: string[] | undefined) => Severity | undefined;

export const SEVERITIES: readonly Severity[] = ['info', 'warning', 'error'];

/** Adds one to a count, and gives the sum. */
export function countIn(counts: Map<string, number>, key: string): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}

/** Sorts errors first, and what has no finding last. */
export const worstFirst = (a: { severity?: Severity }, b: { severity?: Severity }): number =>
  rankOf(b.severity) - rankOf(a.severity);

const rankOf = (severity: Severity | undefined) => (severity ? SEVERITIES.indexOf(severity) : -1);

/** Which rules a request breaks, and how badly. Few sets occur, so each is kept once and a request holds its number. */
export interface Marks {
  rules: readonly string[];
  severity?: Severity;
}

const roomOf = (rule: string, wanted: Severity | undefined) => (wanted ? `${rule} ${wanted}` : rule);

/** Counts every finding of a log, and keeps the first of each rule and severity in full, so that no warning crowds out an error. */
export class Findings {
  readonly listed: LogFinding[] = [];
  readonly counts = new Map<string, Record<Severity, number>>();
  /** Rules that were broken, whatever the configuration then made of it. */
  readonly broken = new Set<string>();
  readonly byRequest = new Map<number, LogFinding[]>();
  private readonly listedCounts = new Map<string, number>();
  private readonly roomTaken = new Map<string, number>();
  private readonly marks: Marks[] = [{ rules: [] }];
  private readonly markNumbers = new Map<string, number>();
  private marksOfRequests = new Int32Array(0);

  constructor(private readonly settle: Settle) {}

  count(
    rule: string,
    times: number,
    wanted = RULES.get(rule)?.severity ?? 'error',
    matches?: string[],
  ): Severity | undefined {
    this.broken.add(rule);
    const severity = this.settle(rule, wanted, matches);
    const counts = this.counts.get(rule) ?? { info: 0, warning: 0, error: 0 };
    if (severity) this.counts.set(rule, { ...counts, [severity]: counts[severity] + times });
    return severity;
  }

  /** `wanted` is a severity that the finding has in place of its rule's. */
  hasRoomFor(rule: string, wanted?: Severity): boolean {
    return (this.roomTaken.get(roomOf(rule, wanted)) ?? 0) < LIMITS.logFindings;
  }

  add(rule: string, request: number, report: FiledReport): void {
    const severity = this.count(rule, 1, report.severity, report.matches);
    if (!severity) return;
    this.mark(request, rule, severity);
    if (!this.hasRoomFor(rule, report.severity)) return;
    countIn(this.roomTaken, roomOf(rule, report.severity));
    countIn(this.listedCounts, rule);
    const finding = { ...report, rule, severity, request };
    this.listed.push(finding);
    addTo(this.byRequest, request, finding);
  }

  marksOf(request: number): Marks {
    return this.marks[this.marksOfRequests[request] ?? 0] ?? { rules: [] };
  }

  private mark(request: number, rule: string, severity: Severity): void {
    if (request >= this.marksOfRequests.length) {
      const longer = new Int32Array(request * 2 + 16);
      longer.set(this.marksOfRequests);
      this.marksOfRequests = longer;
    }
    const marks = combineMarks(this.marksOf(request), { rules: [rule], severity });
    const key = `${marks.severity ?? ''} ${marks.rules.join()}`;
    let number = this.markNumbers.get(key);
    if (number === undefined) this.markNumbers.set(key, (number = this.marks.push(marks) - 1));
    this.marksOfRequests[request] = number;
  }

  /** How many findings of each rule were counted and not kept. */
  unlisted(): [rule: string, count: number][] {
    return [...this.counts]
      .map(([rule, { info, warning, error }]): [string, number] => [
        rule,
        info + warning + error - (this.listedCounts.get(rule) ?? 0),
      ])
      .filter(([, count]) => count > 0);
  }
}

export function combineMarks(a: Marks, b: Marks): Marks {
  if (!a.severity || !b.severity) return a.severity ? a : b;
  return {
    rules: unique([...a.rules, ...b.rules]),
    severity: SEVERITIES.indexOf(a.severity) > SEVERITIES.indexOf(b.severity) ? a.severity : b.severity,
  };
}
