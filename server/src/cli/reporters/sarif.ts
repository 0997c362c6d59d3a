import { version } from '../../../../package.json';
import type { Severity } from '../../model/finding';
import type { Location } from '../../model/place';
import { RULES } from '../../rules/registry';
import { jsonLine, shownPath } from '../terminal';
import type { Reporter } from './report';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

const physicalLocation = ({ file, range: { start, end } }: Location) => ({
  artifactLocation: { uri: shownPath(file).split('/').map(encodeURIComponent).join('/') },
  region: {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  },
});

/** In SARIF, brackets in a message make a link. */
const messageOf = (text: string) => ({ text: text.replace(/\[([^\]]*)\]\(/g, '\\[$1\\](') });

export const sarifReport: Reporter = ({ findings }) => {
  const ids = [...RULES.keys()];
  const rules = [...RULES.values()].map(({ id, summary, explanation, severity }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: ids.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related?.map((each, id) => ({
      id,
      physicalLocation: physicalLocation(each),
      message: messageOf(each.message),
    })),
    properties: finding.witness && { witness: finding.witness },
  }));
  return jsonLine({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Gatelens', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  });
};
