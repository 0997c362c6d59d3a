import { useState } from 'preact/hooks';
import { counted } from '../../../server/src/base/words';
import type { AccessTable } from '../../../server/src/lsp/protocol';
import type { Editor } from '../editor';
import { useAnswer, useChanges, useSettled } from '../hooks';
import { Link, Problem, Text, Verdict } from '../parts';

const PAGE = 100;

function Cell({
  cell: { access, leaks, rules, location },
  editor,
}: {
  cell: AccessTable['rows'][number]['cells'][number];
  editor: Editor;
}) {
  return (
    <td class={leaks.length > 0 ? 'leak' : undefined}>
      <Link onClick={location && (() => editor.send({ type: 'openLocation', location }))} title={rules.join(', ')}>
        <Verdict verdict={access} />
      </Link>
      {leaks.length > 0 && (
        <div class="error">
          ▲ leaks through <Text>{leaks.join(', ')}</Text>
        </div>
      )}
    </td>
  );
}

export function AccessView({ editor, name }: { editor: Editor; name: string }) {
  const [typed, setTyped] = useState('');
  const [most, setMost] = useState(PAGE);
  const search = useSettled(typed, 150);
  const { value: table, error } = useAnswer(
    () => editor.ask<AccessTable>({ about: 'access', params: { search, most } }),
    [search, most],
    useChanges(editor),
  );
  return (
    <main class="page">
      <h1>
        Who may do what in <Text>{name}</Text>
      </h1>
      <input
        type="search"
        aria-label="Filter"
        placeholder="Filter by capability or tool"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Problem>
        {error ??
          (table?.unavailable &&
            `This policy allows nothing until it is mended. The table shows what can be read of it. ${table.unavailable}`)}
      </Problem>
      <table>
        <thead>
          <tr>
            <th scope="col">Capability</th>
            {table?.actors.map((actor) => (
              <th key={actor} scope="col">
                <Text>{actor}</Text>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table?.rows.map(({ capability, tools, cells }) => (
            <tr key={capability}>
              <th scope="row">
                <Text>{capability}</Text>
                {tools.join() !== capability && (
                  <div class="muted">
                    <Text>{tools.length > 4 ? counted(tools.length, 'tool') : tools.join(', ')}</Text>
                  </div>
                )}
              </th>
              {cells.map((cell, index) => (
                <Cell key={index} cell={cell} editor={editor} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {table && table.total > most && (
        <Link onClick={() => setMost(most + PAGE)}>
          Show more of the {counted(table.total, 'capability', 'capabilities')}
        </Link>
      )}
      <p class="muted">
        Conditional means that the resource or the arguments decide. Click a cell to go to its rule; a plain deny has
        none.
      </p>
    </main>
  );
}
