import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { openGate } from 'gatelens';
import { folderOf } from '../../test/support/folders.mjs';
import { workspace } from './inputs.mjs';
import { show, timed } from './measure.mjs';

const DECISIONS = 20_000;

export async function gate() {
  for (const size of [100, 2000]) {
    const { catalog, policy } = workspace(size);
    const folder = folderOf({ 'a.catalog.json': catalog, 'a.policy.json': policy });
    // A file that was only just written is read again on each request, since its time stamp cannot yet be trusted.
    await setTimeout(2500);
    const opened = openGate({ policy: folder.at('a.policy.json'), log: folder.at('a.audit.jsonl') });
    function decide() {
      for (let count = 0; count < DECISIONS; count++) {
        const { id, effect, roles } = policy.rules[count % size];
        assert.equal(
          opened.authorize({ principal: { role: roles[0] }, action: id, arguments: { key: `k${count}` } }).verdict,
          effect,
        );
      }
    }
    const rates = [await timed(decide), await timed(decide)].map((time) => Math.round((DECISIONS * 1000) / time));
    show(`gate decisions a second, ${size} rules, logged`, `${rates[1]} (${rates[0]} from cold)`);
    opened.close();
  }
}
