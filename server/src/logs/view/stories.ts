import { countWhile } from '../../base/search';
import { nameOf } from '../../base/paths';
import { parseInstant } from '../../base/time';
import { EVENT_TYPES, type LogEvent } from '../../model/event';
import type { Request } from '../../model/request';
import type { EventRef } from '../../rules/logs/log-rule';
import { RULES } from '../../rules/registry';
import { isUnknown } from '../../runtimes/gatelens/raw-log';
import { type Mask, masked } from '../../secrets/mask';
import type { Audit } from '../audit/audit';
import { recordedRequest } from '../audit/recorded-request';
import { approvalOf, outcomesOf } from '../store/requests';
import { endingOf, subjectOf } from './calls';
import type { Facts, Note, NoteLink, Row, Step, Story } from './protocol';
import { maskOfRequest, MOST_STEPS } from '../audit/request-mask';

const LONGEST_TEXT = 4000;
const LONGEST_RAW = 8000;

const bit = (type: (typeof EVENT_TYPES)[number]) => 1 << EVENT_TYPES.indexOf(type);
const [STATE, NO_EVENT] = [bit('state'), bit('line') | bit('message')];

const cut = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most)}… (${text.length - most} more characters)` : text;

/** Masked, and with long texts cut, since a view needs neither a secret nor a megabyte. */
const shown = <Value>(value: Value, mask: Mask): Value =>
  JSON.parse(
    JSON.stringify(mask.value(value), (_, item: unknown) =>
      typeof item === 'string' ? cut(item, LONGEST_TEXT) : item,
    ),
  ) as Value;

/** Turns one log's numbers back into what a reader is shown. `base` is added to each request to make its key. */
export class Stories {
  private readonly maskedNames: (string | undefined)[] = [];
  private latestMask: { request: number; last: number; mask: Mask } | undefined;

  constructor(
    readonly audit: Audit,
    readonly file: string,
    readonly base: number,
    /** All the logs of the replay, into any of which a finding may point. */
    private readonly logs: readonly Stories[],
  ) {}

  private name(number = 0): string | undefined {
    const text = this.audit.names.texts[number];
    return text && (this.maskedNames[number] ??= cut(masked(text), 300));
  }

  facts(request: number): Facts {
    const { audit } = this;
    const { columns } = audit.requests;
    const { rules, severity } = audit.marksOf(request);
    const [types = 0, time] = [columns.types[request], columns.time[request]];
    return {
      key: this.base + request,
      kind: types === STATE ? 'state' : types & NO_EVENT ? 'line' : 'request',
      line: audit.events.lineOf(columns.first[request] ?? 0),
      time: Number.isNaN(time) ? undefined : time,
      action: this.name(columns.action[request]),
      principal: this.name(columns.principal[request]),
      role: this.name(columns.role[request]),
      session: this.name(columns.session[request]),
      route: this.name(columns.route[request]),
      verdict: audit.verdictOf(request),
      rule: this.name(columns.rule[request]),
      approval: approvalOf(audit.requests, request),
      executed: columns.execution[request] !== 0,
      status: this.name(columns.status[request]),
      outcomes: outcomesOf(audit.requests, request),
      findings: rules,
      severity,
      whatIf: undefined,
      decidedBy: undefined,
    };
  }

  /** A request's row, story and call are mostly asked for one after another. */
  maskOf(request: number): Mask {
    const last = this.audit.requests.columns.last[request] ?? 0;
    if (this.latestMask?.request !== request || this.latestMask.last !== last)
      this.latestMask = { request, last, mask: maskOfRequest(this.audit, request) };
    return this.latestMask.mask;
  }

  /** The call that a request made, masked. */
  call(request: number): Request | undefined {
    const call = recordedRequest(this.audit, request);
    return call && this.maskOf(request).value(call);
  }

  private eventsOf(request: number): Generator<EventRef> {
    return this.audit.events.from(this.audit.requests.columns.first[request] ?? 0);
  }

  text(request: number): string {
    const { events, requests } = this.audit;
    const message = requests.columns.message[request];
    return [...(message ? [message] : []), ...this.eventsOf(request)]
      .map((event) => events.bytesOf(event).toString())
      .join('\n')
      .toLowerCase();
  }

  private raw(event: EventRef, mask: Mask): string {
    const { events } = this.audit;
    const text = events.bytesOf(event).toString('utf8', 0, LONGEST_RAW * 4);
    const value = events.typeOf(event) === 'line' && !isUnknown(this.audit.format) ? undefined : events.valueOf(event);
    return cut(value ? JSON.stringify(mask.value(value)) : mask.text(text), LONGEST_RAW);
  }

  row(request: number, facts: Facts): Row {
    const { events, requests, constraints, format } = this.audit;
    const first = requests.columns.first[request] ?? 0;
    const event = events.load(first);
    const id =
      event.request_id === undefined || String(event.request_id).startsWith('@')
        ? `line ${facts.line}`
        : String(event.request_id);
    const label =
      facts.kind === 'state'
        ? constraints.labels.get(first)
        : facts.kind === 'line'
          ? this.raw(first, this.maskOf(request))
          : (event.objective ?? event.decision?.reason);
    const call = this.call(request);
    const all = [...this.eventsOf(request)].slice(-MOST_STEPS).map((each) => events.load(each));
    return {
      ...facts,
      decidedBy: facts.decidedBy?.map((rule) => masked(rule)),
      subject: call && subjectOf(call)?.slice(0, 300),
      ending: facts.kind === 'request' ? endingOf(facts, all, format.records) : undefined,
      id: cut(masked(id), 300),
      log: nameOf(this.file),
      label: label === undefined || facts.action ? undefined : this.maskOf(request).text(label).slice(0, 300),
    };
  }

  /** Requests start in the order of their first events, and a finding's other event is seldom far from its own start. */
  private requestOf(event: EventRef): number {
    const { first, last } = this.audit.requests.columns;
    let request = countWhile(this.audit.requests.size, (each) => (first[each] ?? 0) <= event) - 1;
    while (request > 1 && ((last[request] ?? 0) < event || ![...this.eventsOf(request)].includes(event))) request--;
    return request;
  }

  private notes(request: number, { findings, severity }: Facts, mask: Mask): Note[] {
    const link = (event: EventRef, label: string, events = this.audit.events): NoteLink => {
      const log = this.logs.find(({ audit }) => audit.events === events) ?? this;
      const name = log === this ? undefined : nameOf(log.file);
      return { line: events.lineOf(event), key: log.base + log.requestOf(event), label, log: name };
    };
    const listed = this.audit
      .findingsOf(request)
      .slice(0, MOST_STEPS)
      .map(({ rule, severity: own, message, at, related = [] }): Note => ({
        rule,
        severity: own,
        message: mask.text(message),
        links: [
          link(at, 'Here'),
          ...related.map((each) => link(each.at, mask.text(each.message), each.log?.audit.events)),
        ],
      }));
    const unlisted = findings.filter((rule) => !listed.some((note) => note.rule === rule));
    return [
      ...listed,
      ...unlisted.map((rule): Note => ({
        rule,
        severity: RULES.get(rule)?.severity ?? severity ?? 'error',
        message: RULES.get(rule)?.summary ?? '',
        links: [],
      })),
    ];
  }

  story(request: number, facts: Facts): Story {
    const { events, requests, format } = this.audit;
    const all = [...this.eventsOf(request)];
    const mask = this.maskOf(request);
    const steps = all.slice(0, MOST_STEPS).map((each): Step => {
      const event: LogEvent = events.load(each);
      return {
        event: shown(event, mask),
        line: events.lineOf(each),
        time: parseInstant(event.ts),
        raw: this.raw(each, mask),
      };
    });
    const message = requests.columns.message[request];
    const objective =
      steps.find(({ event }) => event.objective)?.event.objective ??
      (message ? shown(events.load(message), mask).objective : undefined);
    return Object.assign(this.row(request, facts), {
      file: this.file,
      objective,
      records: format.records,
      steps,
      omittedSteps: all.length - steps.length,
      notes: this.notes(request, facts, mask),
    });
  }
}
