import { jsonLine, shownPath } from '../terminal';
import type { Reporter } from './report';

export const jsonReport: Reporter = ({ files, findings }) =>
  jsonLine({
    files: files.length,
    findings: findings.map(({ rule, severity, file, range: { start, end }, message, witness }) => ({
      rule,
      severity,
      file: shownPath(file),
      line: start.line + 1,
      column: start.character + 1,
      end_line: end.line + 1,
      end_column: end.character + 1,
      message,
      witness,
    })),
  });
