import { expect } from 'vitest';
import { project } from './memory.mjs';

export function expectVerdicts(files, rows, principal) {
  const [name] = Object.keys(files);
  const space = project(files);
  expect(
    rows.map(([action, values]) => [action, values, space.verdict(name, { principal, action, arguments: values })]),
  ).toEqual(rows);
}

export const rulesOf = (files) => project(files).rules();
export const commands = (tool, verdicts) =>
  Object.entries(verdicts).map(([command, verdict]) => [tool, { command }, verdict]);
