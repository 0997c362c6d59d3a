import { answer } from '../examples';
import type { Rule } from '../rule';

export const fencedJson: Rule = {
  id: 'fenced-json',
  severity: 'error',
  autofix: true,
  summary: 'A decision wrapped in a Markdown fence.',
  explanation: 'A caller that asked for JSON cannot parse a fenced answer. The inside is still checked.',
  examples() {
    const json = JSON.stringify(answer(), null, 2);
    return { bad: { 'reply.decision.json': `«\`\`\`json»\n${json}\n\`\`\`\n` }, good: { 'reply.decision.json': json } };
  },
  file(report, { document: { fence, file, text } }) {
    if (!fence) return;
    const { opening, inside } = fence;
    const hasProse = text.slice(0, opening.start).trim() !== '' || text.slice(inside.end + 3).trim() !== '';
    const whole = { file, path: [], span: { start: 0, end: text.length } };
    report({
      at: { file, path: [], span: opening },
      message: 'This is wrapped in a Markdown fence, so a JSON parser rejects it. Give the raw JSON.',
      fixes: () => [
        {
          title: hasProse ? 'Remove the fence and the text around it' : 'Remove the fence',
          safe: !hasProse,
          edits: [{ op: 'text', at: whole, text: text.slice(inside.start, inside.end).replace(/^[ \t]*\r?\n/, '') }],
        },
      ],
    });
  },
};
