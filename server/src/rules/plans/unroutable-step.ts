import { badAndGood } from '../examples';
import type { Rule } from '../rule';
import { flowFile } from './examples';

export const unroutableStep: Rule = {
  id: 'unroutable-step',
  severity: 'error',
  summary: 'A step or its fallback that does not parse, or that the mesh cannot place.',
  explanation:
    'The router judges the whole plan first, so one such step aborts it before anything runs. With no mesh beside or above the flow, an unknown target is not an error.',
  examples: () =>
    badAndGood(
      (uri) => ({
        ...flowFile(`id: usage, uri: "${uri}"`),
        'mesh.json': { nodes: [{ name: 'nas', url: 'http://nas.example:8765' }] },
      }),
      '«sys://backup/disk/query/usage»',
      'sys://nas/disk/query/usage',
    ),
};
