import { expect, test } from 'vitest';
import { project, sampleFiles } from '../support/memory.mjs';

const FLOW = ['runtimes/urirun', 'disk-report.flow.yaml'];
const TESTS = ['help-desk', 'support.tests.yaml'];
const LOG = ['help-desk', 'incident.audit.jsonl'];

async function messagesFor([sample, name], save) {
  const files = sampleFiles(sample);
  const findings = await project({ ...files, [name]: save(files[name]) }).checkAll();
  return findings.filter(({ file }) => file.endsWith(name)).map(({ message }) => message);
}

test.each([FLOW, TESTS, LOG])('%s %s reads the same with CRLF and no last line end', async (...file) => {
  expect(await messagesFor(file, (text) => text.trimEnd().replaceAll('\n', '\r\n'))).toEqual(
    await messagesFor(file, (text) => text),
  );
});

test.each([
  ['carriage return', FLOW, (text) => text.replaceAll('\n', '\r')],
  ['carriage return', LOG, (text) => text.replaceAll('\n', '\r')],
  ['no-break space', TESTS, (text) => text.replace(': ', ':\u00a0')],
  ['Tabs', FLOW, (text) => text.replace(/^(?: {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
])('a slip that cannot be seen is named: %s in %j', async (cause, file, save) => {
  expect(await messagesFor(file, save)).toContainEqual(expect.stringContaining(cause));
});
