import { expect, test } from 'vitest';
import { project, sampleFiles } from '../../support/memory.mjs';

/** Each row is an action, its arguments and the verdict. */

test.each([
  ['det-acp', ['ineffective-rule', 'capability-workaround', 'pattern-gap']],
  [
    'openclaw',
    ['capability-workaround', 'capability-workaround', 'capability-workaround', 'ineffective-rule', 'shadowed-rule'],
  ],
  ['hq', ['tier-conflict', 'capability-workaround', 'unknown-role']],
  ['urirun', ['contract-violation', 'unroutable-step']],
  ['claude-code', ['capability-workaround', 'pattern-gap', 'ineffective-rule', 'ineffective-rule']],
])('the %s sample has its faults, each witness passes, and each fix of a hole closes it', (name, expected) => {
  const space = project(sampleFiles(`runtimes/${name}`));
  expect(space.rules()).toEqual(expected);
  for (const finding of space.check().filter(({ witness }) => witness)) {
    expect(space.workspace.policy(finding.file).decide(finding.witness).verdict).toBe('allow');
    for (const { edits } of finding.fixes())
      expect(
        space
          .after(edits)
          .check()
          .map(({ message }) => message),
      ).not.toContain(finding.message);
  }
});
