import { badAndGood } from '../examples';
import type { Rule } from '../rule';
import { flowFile } from './examples';

export const unsafeStep: Rule = {
  id: 'unsafe-step',
  severity: 'error',
  summary: 'A step that the safety layer or the execution policy stops, or that slips past by its spelling.',
  explanation:
    'The safety layer searches the raw URI for a few fragments, so `%65xec` passes it and still runs as `exec`. A fallback is never looked at.',
  examples: () =>
    badAndGood(
      (uri) => flowFile(`id: tools, uri: "${uri}"`),
      '«pkg://host/apt/command/install»',
      'pkg://host/apt/query/list',
    ),
};
