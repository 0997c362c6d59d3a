import { folderOf, parseLines } from '../support/folders.mjs';
import { desk, POLICY, rule, tool } from '../support/memory.mjs';

export const LOG = 'gate.audit.jsonl';
export const QUEUE = { queue: 'billing' };
export const ACTIONS = ['read', 'refund', 'purge'];

const RULES = [rule('allow', ['read', 'refund']), rule('ask', 'refund')];

/** A policy that allows `read`, asks before `refund` and does not allow `purge`. */
export function deskFolder(settings) {
  const filesWith = (rules, more) =>
    desk(
      ACTIONS.map((name) => tool(name)),
      [...RULES, ...rules],
      { ...settings, ...more },
    );
  const folder = folderOf(filesWith([]));
  return {
    ...folder,
    paths: { policy: folder.at(POLICY), log: folder.at(LOG) },
    publish: (version, ...rules) => folder.write(POLICY, filesWith(rules, { policy_version: version })[POLICY]),
    events: () => parseLines(folder.read(LOG)),
    errors: () =>
      folder
        .json('check', LOG)
        .findings.filter(({ severity }) => severity === 'error')
        .map((finding) => finding.rule),
  };
}
