import { byIdentity } from '../base/memo';
import { messageOf } from '../base/values';
import type { Defect } from '../model/finding';
import type { Place } from '../model/place';
import type { Tool } from '../model/tool';
import type { Document } from '../syntax/document';
import { inputTooLarge } from './any-file/input-too-large';
import { type Hook, hooksNamed } from './hooks';
import { RULES } from './registry';
import type { Reporter, Rule, Subject } from './rule';

const hooksOf = <Name extends keyof Rule>(name: Name) => hooksNamed([...RULES.values()], name);

export const HOOKS = {
  file: hooksOf('file'),
  faults: hooksOf('faults'),
  decision: hooksOf('decision'),
  decisionUnderPolicy: hooksOf('decisionUnderPolicy'),
  policy: hooksOf('policy'),
  tool: hooksOf('tool'),
  tests: hooksOf('tests'),
};

const failure = (what: string, at: Place, error: unknown): Defect => ({
  rule: 'rule-failed',
  at,
  message: `${what} failed here, so this file is not fully checked: ${messageOf(error)}`,
});

/** One rule that throws costs that rule on that file, and says so. */
function run<Thing, Context>(
  hooks: readonly Hook<(report: Reporter, thing: Thing, context: Context) => void>[],
  things: readonly Thing[],
  context: Context,
  at: Place,
  defects: Defect[],
): void {
  let current = '';
  const report: Reporter = (found) => defects.push({ rule: current, ...found });
  // This runs for every rule on every file, mostly before it is optimised, when an iterator costs more than a rule.
  for (let index = 0, hook; (hook = hooks[index]); index++) {
    current = hook.id;
    try {
      for (let each = 0; each < things.length; each++) hook.check(report, things[each] as Thing, context);
    } catch (error) {
      defects.push(failure(`The rule ${current}`, at, error));
    }
  }
}

/** Kept for each tool, so that a keystroke in a catalog checks one tool. */
const defectsOfTool = byIdentity((tool: Tool) => {
  const defects: Defect[] = [];
  if (tool.source) run(HOOKS.tool, [tool], undefined, tool.source.entry, defects);
  return defects;
});

/** A value with a syntax error in it has that finding already. */
function isHalfTyped(document: Document, at: Place): boolean {
  if (document.errors.length === 0 || document.syntax === 'jsonl' || at.path.length === 0) return false;
  const { start, end } = document.span(at);
  return document.errors.some(({ span }) => span.start >= start && span.start < end);
}

export function runRules(subject: Subject): Defect[] {
  const { document, reading } = subject;
  const at = document.place();
  let defects: Defect[] = [];
  run(document.tooLarge ? hooksNamed([inputTooLarge], 'file') : HOOKS.file, [subject], undefined, at, defects);
  const { faults, decisions, policy, catalog, tests } = reading;
  if (faults?.length) run(HOOKS.faults, [subject], undefined, at, defects);
  if (decisions) {
    const found: Defect[] = [];
    run(HOOKS.decision, decisions, undefined, at, found);
    if (subject.policy) run(HOOKS.decisionUnderPolicy, decisions, subject.policy, at, found);
    if (found.length > 0) defects = defects.concat(found.filter((defect) => !isHalfTyped(document, defect.at)));
  }
  if (policy) run(HOOKS.policy, [policy], subject, at, defects);
  if (tests) run(HOOKS.tests, [tests], undefined, at, defects);
  if (catalog) for (const tool of catalog.tools) for (const defect of defectsOfTool(tool)) defects.push(defect);
  if (reading.defects?.length) defects = defects.concat(reading.defects);
  try {
    return reading.lint ? defects.concat(reading.lint()) : defects;
  } catch (error) {
    return [...defects, failure(`A check of the ${subject.format.title}`, at, error)];
  }
}
