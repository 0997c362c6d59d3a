import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import JSON5 from 'json5';
import { stringify } from 'yaml';
import { folderOf, PROJECT } from '../../test/support/folders.mjs';
import { decision, workspace } from './inputs.mjs';
import { measure, peerCommand } from './measure.mjs';

export async function command() {
  const decisions = folderOf(
    Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`${index}.decision.json`, decision(`d${index}`)])),
  );
  const ajv = (glob) => () => {
    const words = [
      peerCommand('ajv'),
      '--strict=false',
      '-s',
      join(PROJECT, 'schemas/decision.schema.json'),
      '-d',
      decisions.at(glob),
    ];
    assert.equal(spawnSync(process.execPath, words).status, 0);
  };
  const runs =
    (folder, status, ...words) =>
    () =>
      assert.equal(folder.run(words).status, status);
  await measure('check one decision', 7, runs(decisions, 0, 'check', '1.decision.json'), ajv('1.decision.json'));
  await measure('check 2000 decisions', 5, runs(decisions, 0, 'check'), ajv('*.json'));

  for (const size of [100, 2000, 20_000]) {
    const { catalog, policy, tests } = workspace(size);
    const wider = {
      ...policy,
      rules: policy.rules.map((rule, index) => (index === 2 ? { ...rule, effect: 'allow' } : rule)),
    };
    const folder = folderOf({
      'a.catalog.json': catalog,
      'a.policy.json': policy,
      'b.policy.json': wider,
      'c.policy.yaml': stringify(policy),
      'd.policy.json5': JSON5.stringify(policy, null, 2),
      'a.tests.json': tests,
    });
    await measure(`check a policy, ${size} tools`, 3, runs(folder, 0, 'check', 'a.policy.json'));
    await measure(`check it in YAML, ${size} tools`, 3, runs(folder, 0, 'check', 'c.policy.yaml'));
    await measure(`check it in JSON5, ${size} tools`, 3, runs(folder, 0, 'check', 'd.policy.json5'));
    await measure(`test, ${size} tools, ${tests.cases.length} cases`, 3, runs(folder, 0, 'test', 'a.tests.json'));
    await measure(`diff, ${size} tools`, 3, runs(folder, 1, 'diff', 'a.policy.json', 'b.policy.json'));
  }
}
