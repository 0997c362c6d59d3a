import { badAndGood } from '../examples';
import type { Rule } from '../rule';
import { flowFile } from './examples';

export const unknownStep: Rule = {
  id: 'unknown-step',
  severity: 'error',
  summary: '`depends_on`, `degrade` or a `_from` path that names no step.',
  explanation:
    'The flow does not load, or the value is never supplied. A step that is defined only further down is a warning, since some engines run in file order.',
  examples: () =>
    badAndGood(
      (id) =>
        flowFile(
          'id: usage, uri: "sys://host/disk/query/usage"',
          `id: note, uri: "log://host/run/command/write", depends_on: [${id}]`,
        ),
      '«useage»',
      'usage',
    ),
};
