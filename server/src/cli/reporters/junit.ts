import { addTo } from '../../base/values';
import { escapeMarkup, printable } from '../../base/words';
import type { Finding } from '../../model/finding';
import { shownPath } from '../terminal';
import type { Reporter } from './report';
import { shownLocation } from './text';

const xml = (text: string) => escapeMarkup(printable(text).replace(/\p{Surrogate}|[\ufffe\uffff]/gu, '\ufffd'));

/** Only an error is a failure, as with the exit status. */
function testCase(name: string, finding: Finding): string {
  const text = xml(`${shownLocation(finding)} ${finding.message}`);
  const body =
    finding.severity === 'error'
      ? `<failure type="${finding.rule}" message="${xml(finding.message)}">${text}</failure>`
      : `<system-out>${finding.severity}: ${text}</system-out>`;
  return `    <testcase classname="${name}" name="${finding.rule} at line ${finding.range.start.line + 1}">${body}</testcase>`;
}

export const junitReport: Reporter = ({ files, findings }) => {
  const byFile = new Map(files.map((file): [string, Finding[]] => [file, []]));
  for (const finding of findings) addTo(byFile, finding.file, finding);
  const failures = (some: Finding[]) => some.filter(({ severity }) => severity === 'error').length;
  const suites = [...byFile].map(([file, own]) => {
    const name = xml(shownPath(file));
    const cases =
      own.length > 0
        ? own.map((finding) => testCase(name, finding))
        : [`    <testcase classname="${name}" name="no findings"/>`];
    return `  <testsuite name="${name}" tests="${cases.length}" failures="${failures(own)}">\n${cases.join('\n')}\n  </testsuite>\n`;
  });
  const tests = [...byFile.values()].reduce((count, own) => count + Math.max(own.length, 1), 0);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="gatelens" tests="${tests}" failures="${failures(findings)}">\n${suites.join('')}</testsuites>\n`;
};
