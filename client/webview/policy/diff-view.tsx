import type { Change } from '../../../server/src/authoring/diff';
import { counted } from '../../../server/src/base/words';
import type { Editor } from '../editor';
import { useAnswer, useChanges } from '../hooks';
import { Link, Problem, Text, Verdict } from '../parts';

const MOST_SHOWN = 500;

export function DiffView({ editor, name }: { editor: Editor; name: string }) {
  const { value: changes, error } = useAnswer(
    () => editor.ask<Change[]>({ about: 'diff', params: {} }),
    [],
    useChanges(editor),
  );
  const wider = changes?.filter(({ direction }) => direction === 'wider') ?? [];
  const ordered = [...wider, ...(changes?.filter(({ direction }) => direction === 'narrower') ?? [])];
  return (
    <main class="page">
      <h1>
        What access changed in <Text>{name}</Text> since HEAD
      </h1>
      <Problem>{error}</Problem>
      {changes && (
        <p role="status">
          {changes.length === 0
            ? 'Access is unchanged.'
            : `${counted(changes.length, 'change')}: ${wider.length} wider, ${changes.length - wider.length} narrower.`}
          {changes.length > MOST_SHOWN && ` The first ${MOST_SHOWN} are shown.`}
        </p>
      )}
      <table>
        <tbody>
          {ordered.slice(0, MOST_SHOWN).map(({ direction, before, after, witness, actor }, index) => (
            <tr key={index}>
              <td class={direction === 'wider' ? 'error' : 'allow'}>
                {direction === 'wider' ? '▲ wider' : '▽ narrower'}
              </td>
              <th scope="row">
                <Text>{witness.action}</Text>
                <div class="muted">
                  for <Text>{actor}</Text>
                </div>
              </th>
              <td>
                {witness.incomplete ? (
                  'A condition changed and cannot be compared.'
                ) : (
                  <>
                    <Verdict verdict={before} /> → <Verdict verdict={after} />
                  </>
                )}
              </td>
              <td>
                <Link onClick={() => editor.send({ type: 'try', request: witness })}>Try the witness</Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}
