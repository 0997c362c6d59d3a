import { nearest, quote, suggestion } from '../../base/words';
import { rulePage } from '../../rules/page';
import { RULE_GROUPS, RULES } from '../../rules/registry';
import { colors, print, SEVERITY_COLORS, UsageError } from '../terminal';

export async function explain(id: string | undefined): Promise<number> {
  if (id === undefined) {
    const groups = Object.entries(RULE_GROUPS).map(([title, rules]) =>
      [
        colors.bold(title),
        ...rules.map(
          ({ id: name, severity, summary }) =>
            `  ${name.padEnd(25)}${SEVERITY_COLORS[severity](severity.padEnd(9))}${summary}`,
        ),
      ].join('\n'),
    );
    await print(`${groups.join('\n\n')}\n`);
    return 0;
  }
  const rule = RULES.get(id);
  if (!rule)
    throw new UsageError(
      `There is no rule ${quote(id)}.${suggestion(nearest(id, RULES.keys())) || ' `gatelens explain` lists them.'}`,
    );
  await print(rulePage(rule));
  return 0;
}
