import { printable } from '../../base/words';
import { shownPath } from '../terminal';
import type { Reporter } from './report';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const data = (text: string) => printable(text).replaceAll('%', '%25');
const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** Workflow commands, which GitHub Actions shows as annotations. */
export const githubReport: Reporter = ({ findings }) =>
  findings
    .map(({ severity, rule, file, range: { start, end }, message }) => {
      const where = `file=${property(shownPath(file))},line=${start.line + 1},endLine=${end.line + 1},col=${start.character + 1},endColumn=${end.character + 1}`;
      return `::${COMMANDS[severity]} ${where},title=${rule}::${data(message)}\n`;
    })
    .join('');
