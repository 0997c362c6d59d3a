import { byIdentity, once } from '../base/memo';
import { messageOf } from '../base/values';
import type { Defect } from '../model/finding';
import type { Place } from '../model/place';
import type { Tool } from '../model/tool';
import type { Document } from '../syntax/document';
import { inputTooLarge } from './any-file/input-too-large';
import { RULES } from './registry';
import type { Reporter, Rule, Subject } from './rule';

const rulesWith = (hook: 'file' | 'decision' | 'policy' | 'tool' | 'tests') =>
  once(() => [...RULES.values()].filter((rule) => rule[hook]));
export const decisionRules = rulesWith('decision');
const [fileRules, policyRules, toolRules, testsRules] = [
  rulesWith('file'),
  rulesWith('policy'),
  rulesWith('tool'),
  rulesWith('tests'),
];

const failure = (what: string, at: Place, error: unknown): Defect => ({
  rule: 'rule-failed',
  at,
  message: `${what} failed here, so this file is not fully checked: ${messageOf(error)}`,
});

/** One rule that throws costs that rule on that file, and says so. */
function run(rules: readonly Rule[], at: Place, defects: Defect[], hook: (rule: Rule, report: Reporter) => void): void {
  let current = '';
  const report: Reporter = (found) => defects.push({ rule: current, ...found });
  for (const rule of rules) {
    current = rule.id;
    try {
      hook(rule, report);
    } catch (error) {
      defects.push(failure(`The rule ${rule.id}`, at, error));
    }
  }
}

/** Kept for each tool, so that a keystroke in a catalog checks one tool. */
const defectsOfTool = byIdentity((tool: Tool) => {
  const defects: Defect[] = [];
  if (tool.source) run(toolRules(), tool.source.entry, defects, (rule, report) => rule.tool?.(report, tool));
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
  run(document.tooLarge ? [inputTooLarge] : fileRules(), at, defects, (rule, report) => rule.file?.(report, subject));
  const { decisions, policy, catalog, tests } = reading;
  if (decisions) {
    const found: Defect[] = [];
    run(decisionRules(), at, found, (rule, report) => {
      for (const placed of decisions) rule.decision?.(report, placed, subject.policy);
    });
    defects = defects.concat(found.filter((defect) => !isHalfTyped(document, defect.at)));
  }
  if (policy) run(policyRules(), at, defects, (rule, report) => rule.policy?.(report, policy, subject));
  if (tests) run(testsRules(), at, defects, (rule, report) => rule.tests?.(report, tests));
  for (const tool of catalog?.tools ?? []) for (const defect of defectsOfTool(tool)) defects.push(defect);
  if (reading.defects?.length) defects = defects.concat(reading.defects);
  try {
    return reading.lint ? defects.concat(reading.lint()) : defects;
  } catch (error) {
    return [...defects, failure(`A check of the ${subject.format.title}`, at, error)];
  }
}
