import { createHash } from 'node:crypto';
import { asked, executed, gated, returned } from '../../server/src/rules/logs/examples';
import { project } from './memory.mjs';

export const LOG = 'desk.audit.jsonl';
export const brief = (findings) => findings.map((finding) => `${finding.rule}@${finding.range.start.line + 1}`);
export const auditOf = async (files, name = LOG) => brief(await project(files).audit(name));
export const sha256 = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
export const of = (id, ...events) =>
  events.map((event) => ({ ...event, request_id: id, ...(event.grant_id && { grant_id: id }) }));
export const ran = (id, call, who) => of(id, asked(who), gated('allow', call), executed(call), returned());
export const rowsOf = async (replay, filter = '') => (await replay.page(filter, 0, 100)).rows;
