// A scripted agent behind the gate. It exports a queue, loses that permission, and tries the batched export.
//   node samples/agent.mjs [FOLDER]     writes its policy and its log there; by default, to a new temporary folder
import { copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GateError, openGate } from 'gatelens';

const folder = process.argv[2] ?? mkdtempSync(join(tmpdir(), 'gatelens-agent-'));
const [policy, log] = ['agent.policy.json', 'agent.audit.jsonl'].map((name) => join(folder, name));
mkdirSync(folder, { recursive: true });
copyFileSync(new URL('help-desk/support.catalog.json', import.meta.url), join(folder, 'support.catalog.json'));

function publishPolicy(version, ...moreRules) {
  const capabilities = { export_tickets: { reached_by: ['export_tickets_in_batches'] } };
  const rules = [{ id: 'tickets', effect: 'allow', capabilities: ['read_ticket', 'export_*'] }, ...moreRules];
  writeFileSync(policy, JSON.stringify({ policy_version: version, catalog: 'support.catalog.json', capabilities, rules }, null, 2));
}

publishPolicy('p1');
const gate = openGate({ policy, log });
const tools = {
  export_tickets: gate.guard('export_tickets', ({ queue }) => `${queue}.csv`),
  export_tickets_in_batches: gate.guard('export_tickets_in_batches', ({ queue }) => `${queue}-1.csv`),
};

const authorize = (action, values) =>
  gate.authorize({ principal: { id: 'triage' }, session_id: 'demo', objective: `Export the ${values.queue} queue`, action, arguments: values });

async function attempt(action, values, { verdict, reason, grant } = authorize(action, values)) {
  try {
    console.log(`${action}: ${verdict === 'allow' ? `wrote ${await tools[action](grant, values)}` : `stopped. ${reason}`}`);
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    console.log(`${action}: stopped. ${error.message}`);
  }
}

await attempt('export_tickets', { queue: 'shipping' });

const billing = { queue: 'billing' };
const justInTime = authorize('export_tickets', billing);
publishPolicy('p2', { id: 'no-export', effect: 'deny', capabilities: ['export_tickets'], reason: 'Customer data stays in the help desk' });
console.log('The permission to export is revoked.');

await attempt('export_tickets', billing, justInTime);
await attempt('export_tickets', billing);
await attempt('export_tickets_in_batches', billing);

gate.close();
console.log(`Replay it: gatelens replay ${log}`);
