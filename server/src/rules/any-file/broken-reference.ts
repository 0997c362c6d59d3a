import { badAndGood, catalogFile, policyFile, tool } from '../examples';
import type { Rule } from '../rule';

export const brokenReference: Rule = {
  id: 'broken-reference',
  severity: 'error',
  summary: 'A named file that is missing or of the wrong kind.',
  explanation: 'A policy whose catalog cannot be read allows nothing. Paths are relative to the file that names them.',
  examples: () =>
    badAndGood(
      (path) => ({
        ...policyFile(['id: read, effect: allow, capabilities: [read_ticket]'], `catalog: ${path}\n`),
        ...catalogFile(tool('read_ticket')),
      }),
      '«tools.catalog.json»',
      'desk.catalog.json',
    ),
};
