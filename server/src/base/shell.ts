import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { byText } from './memo';

export interface SimpleCommand {
  /** The program and its arguments, with quotes removed. */
  words: string[];
  /** The same words as they were written. */
  written: string[];
  /** The names of the variables set before it. */
  assigns: string[];
}

export interface CommandLine {
  /** Every command, those in subshells, substitutions and loops included. */
  commands: SimpleCommand[];
  redirects: { path: string; writes: boolean }[];
  hasSubstitution: boolean;
  /** A shell could read it otherwise than this says. */
  unreadable: boolean;
}

export const parseCommandLine = byText((text): CommandLine => {
  const line: CommandLine = { commands: [], redirects: [], hasSubstitution: false, unreadable: false };
  function visit(node: SyntaxNode): void {
    if (node.type === 'Script' && node.errors?.length) line.unreadable = true;
    if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') line.hasSubstitution = true;
    if (node.type === 'Redirect' && node.target && !/^(?:\d+|-|\/dev\/null)$/.test(node.target.value)) {
      line.redirects.push({ path: node.target.value, writes: node.operator.includes('>') });
    }
    if (node.type === 'Command' && node.name) {
      const words = [node.name, ...node.args];
      line.commands.push({
        words: words.map((word) => (word.type === 'Word' ? word.value : word.text)),
        written: words.map((word) => word.text),
        assigns: node.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.name] : [])),
      });
    }
    forEachChild(node, visit);
  }
  try {
    visit(parse(text));
  } catch {
    // Nesting deep enough to exhaust the stack.
    line.unreadable = true;
  }
  return line;
});

export const shellQuote = (text: string): string =>
  /^[\w@%+=:,./~-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
