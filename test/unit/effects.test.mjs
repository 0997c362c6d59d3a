import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rankingOf } from '../../server/src/analysis/routes/ranking';
import WEIGHTS from '../../server/src/analysis/routes/weights.json';
import { evidenceBetween, indexOf } from '../../server/src/analysis/workarounds/tool-index';
import { fit, scoreOf } from '../../tools/routes/model.mjs';
import { desk, POLICY, project, rule, schemaOf, TEXT } from '../support/memory.mjs';

const FLAG = { type: 'boolean' };
const oneOf = (...values) => ({ type: 'string', enum: values });
const listOf = (properties) => ({ type: 'array', items: { type: 'object', properties } });

/** `needs` names its required arguments, which are texts unless `takes` says otherwise. */
function tool(name, needs = '', takes = {}, description = undefined) {
  const required = needs.split(' ').filter(Boolean);
  const properties = { ...Object.fromEntries(required.map((each) => [each, TEXT])), ...takes };
  return { name, description, inputSchema: { type: 'object', properties, required } };
}

function holesOf(denied, other, ...rest) {
  const space = project(desk([denied, other, ...rest], [rule('deny', denied.name), rule('allow', other.name)]));
  return space.check(POLICY).filter(({ rule: id }) => id.endsWith('-workaround'));
}

describe('a route is found', () => {
  const lines = listOf({ id: TEXT, archived: FLAG });
  test.each([
    [
      'in a field at depth',
      tool('archive_order', 'id'),
      tool('update_orders', 'orders', { orders: lines }),
      /"archived"/,
    ],
    [
      'in a value of a state',
      tool('close_order', 'order_id'),
      tool('update_order', 'order_id', { state: oneOf('open', 'closed') }),
      /"state" may be "closed"/,
    ],
    [
      'in a value that only the prose lists',
      tool('cancel_order', 'order_id'),
      tool('edit_order', 'order_id', { status: { ...TEXT, description: "One of 'placed' or 'cancelled'." } }),
      /"status" may be "cancelled"/,
    ],
    [
      'in an argument that says which kind',
      tool('get_invoice', 'id'),
      tool('fetch_object', 'id type', { type: oneOf('order', 'invoice') }),
      /"type" may be "invoice"/,
    ],
    [
      'in a flag that asks for more',
      tool('list_order_payments', 'order_id'),
      tool('get_order', 'order_id', { include_payments: FLAG }),
      /"include_payments"/,
    ],
    [
      'in a flag that does more',
      tool('delete_cart', 'cart_id'),
      tool('submit_order', 'cart_id', { deleteCart: FLAG }),
      /"deleteCart"/,
    ],
    [
      'in what a description says comes back',
      tool('list_parcels', 'order_id'),
      tool('get_order', 'order_id', {}, 'Gets an order with its parcels and payments.'),
      /returns parcels/,
    ],
    [
      'in what a description says goes too',
      tool('delete_parcel', 'id'),
      tool('delete_depot', 'name', {}, 'Deletes a depot and all its parcels.'),
      /all parcels/,
    ],
    [
      'in a description that names the other',
      tool('post_entry', 'text'),
      tool('book', 'text', {}, 'Same as `post_entry`.'),
      /replacement/,
    ],
    [
      'in a remark that goes with another action',
      tool('add_comment', 'order_id body'),
      tool('ship_order', 'order_id', { comment: TEXT }, 'Ships an order.'),
      /"comment"/,
    ],
    [
      'in the batch form of a verb that is not known',
      tool('weigh_parcels', 'depot', {}, 'Weigh parcels in a depot.'),
      tool('batch_weigh_parcels', 'depots', {}, 'Weigh multiple parcels at once.'),
      /batch form/,
    ],
    [
      'past a last word that says how',
      tool('create_order', 'shop_id'),
      tool('create_order_live', 'shop_id', {}, 'Creates an order directly in the live shop.'),
      /may have the same effect/,
    ],
    [
      'in a tool for documents of any type',
      tool('sales_order_cancel', 'name'),
      tool('doc_cancel', 'doctype name', {}, 'Cancels any document.'),
      /any kind/,
    ],
    [
      'in a tool that calls any service',
      tool('stop_pump', 'pump'),
      tool('call_service', 'domain service'),
      /any service/,
    ],
    [
      'in code that is given the API',
      tool('delete_order', 'order_id'),
      tool('execute', 'code', {}, 'Runs JavaScript code against the API.'),
      /any code/,
    ],
    [
      'in a list named after a verb',
      tool('delete_order', 'order_id'),
      tool('batch_update_orders', '', { delete: { type: 'array', items: TEXT } }),
      /"delete"/,
    ],
    [
      'whatever stands before the verb',
      tool('shop_chart_get_by_id', 'chart_id'),
      tool('shop_chart_list', '', {}, 'Get a list of charts.'),
      /returns many/,
    ],
    ['in a list, for its ids', tool('list_order_ids'), tool('list_orders'), /whole item/],
    ['in a read, for whether a thing exists', tool('check_order_exists', 'id'), tool('get_order', 'id'), /whole item/],
    [
      'in a field, for a delete that only archives',
      tool('delete_order', 'id', {}, 'Deletes an order (it is archived).'),
      tool('update_order', 'id', { archived: FLAG }),
      /"archived"/,
    ],
    [
      'in a raw request',
      tool('refund_order', 'id'),
      tool('shop_api', 'path', {}, 'Makes a raw request to the API.'),
      /any request/,
    ],
    [
      'in a tool that runs others by name',
      tool('refund_order', 'order_id'),
      tool('run_step', 'tool', { arguments: { type: 'object' } }),
      /runs the tool/,
    ],
    [
      'whatever an inner "method" says',
      tool('create_event', 'title'),
      tool('create_events', 'events', { reminders: listOf({ method: oneOf('email', 'popup') }) }),
      /event/,
    ],
    [
      'in a value that the prose lists without quotes',
      tool('list_order_payments', 'order_id'),
      tool('get_order', 'order_id', { include: { ...TEXT, description: 'Supported: parcels, payments, notes' } }),
      /"include" may be "payments"/,
    ],
    [
      'in a value that only the docstring gives',
      tool('hold_order', 'order_id', {}, 'Hold an order.'),
      tool('edit_order', 'order_id', { status: TEXT }, 'Edits one.\n\nArgs:\n  status (str): new, hold or sent'),
      /"status" may be "hold"/,
    ],
    [
      'in arguments that are wrapped in one object',
      tool('add_comment', 'order_id body'),
      tool('ship_order', 'params', { params: { type: 'object', properties: { order_id: TEXT, comment: TEXT } } }),
      /"comment"/,
    ],
    [
      'in a remark beside an action that needs another id',
      tool('add_comment', 'order_id body'),
      tool('ship_order', 'order_id carrier_id', { comment: TEXT }),
      /"comment"/,
    ],
    [
      'in code that runs inside the application',
      tool('remove_layer', 'layer'),
      tool('execute_code', 'code', {}, 'Executes Python code in Mapmaker.'),
      /any code/,
    ],
    ['in a filter', tool('list_orders'), tool('filter_orders', 'criteria'), /order/],
    ['in a scan', tool('get_item', 'table key'), tool('scan_items', 'table'), /item/],
    ['in an item, for its address', tool('get_depot_address', 'depot_id'), tool('get_depot', 'depot_id'), /whole item/],
    ['in a list, for those of one owner', tool('list_orders_for_user', 'user_id'), tool('list_orders'), /order/],
    ['in a read of one, for a batch', tool('batch_get_orders', 'ids'), tool('get_order', 'id'), /one at a time/],
    ['in a fuller form', tool('get_order', 'order_id'), tool('get_order_detailed', 'order_id'), /order/],
    ['in a list, for a selection', tool('list_orders_placed_today'), tool('list_orders'), /order/],
    ['in a download of one item', tool('get_invoice', 'invoice_id'), tool('download_invoice', 'invoice_id'), /invoice/],
    ['under another name for oneself', tool('get_current_user'), tool('get_me'), /user/],
    ['in a draft that is sent', tool('send_message', 'text'), tool('send_draft', 'draft_id'), /sends a message/],
    ['in a permission', tool('share_report', 'report_id'), tool('create_permission', 'report_id'), /share/],
    [
      'in new content for the whole',
      tool('append_to_page', 'page_id text'),
      tool('update_page', 'page_id', { content: TEXT }),
      /"content"/,
    ],
    [
      'in an argument that takes any field',
      tool('assign_order', 'order_id'),
      tool('update_order', 'order_id', { data: { type: 'object' } }),
      /"data" takes any field/,
    ],
    [
      'in an argument that says which kind of its thing',
      tool('create_note', 'title'),
      tool('create_activity', 'type title', { type: oneOf('call', 'note') }),
      /"type" may be "note"/,
    ],
    [
      'in the tool that another says it wraps',
      tool('mark_paid', 'id', {}, 'A convenience wrapper over `book_entry`.'),
      tool('book_entry', 'text'),
      /replacement/,
    ],
    [
      'in a shell on the same machine',
      tool('restart_service', 'server service'),
      tool('send_command', 'server command'),
      /any command on the same machine/,
    ],
  ])('%s', (_, denied, other, why) => {
    expect(holesOf(denied, other).map(({ message }) => message)).toEqual([expect.stringMatching(why)]);
  });

  test("in the whole of which the catalog's ids show a thing to be a part", () => {
    const pair = [tool('delete_parcel', 'parcel_id'), tool('delete_order', 'order_id')];
    expect(holesOf(...pair)).toEqual([]);
    expect(holesOf(...pair, tool('create_parcel', 'order_id'))).toHaveLength(1);
  });

  test('in the folder that a thing may be put in', () => {
    const pair = [tool('delete_note', 'note_id'), tool('delete_folder', 'folder_id')];
    expect(holesOf(...pair)).toEqual([]);
    expect(holesOf(...pair, tool('create_note', 'title', { folder_id: TEXT }))).toHaveLength(1);
  });

  test.each(['create', 'update', 'delete'])('in the branch of a union for %s, with that branch as witness', (verb) => {
    const branch = (type, key) => schemaOf({ type: { type: 'string', const: type }, [key]: TEXT });
    const anyOf = [branch('create', 'order_title'), branch('update', 'order_id'), branch('delete', 'order_key')];
    const batch = tool('batch_write', 'operations', { operations: { type: 'array', items: { anyOf } } });
    const [{ witness }] = holesOf(tool(`${verb}_order`, 'id'), batch);
    const { required } = anyOf.find(({ properties }) => properties.type.const === verb);
    expect(witness.arguments.operations).toEqual([{ type: verb, [required[1]]: expect.any(String) }]);
  });

  test('in a value that only a branch with no list of values takes', () => {
    const anyOf = [oneOf('open'), oneOf('held'), TEXT].map((state) => schemaOf({ order_id: TEXT, state }));
    const update = { name: 'update_order', inputSchema: { type: 'object', anyOf } };
    expect(holesOf(tool('close_order', 'order_id'), update)).toHaveLength(1);
  });

  test('with a witness that selects the effect', () => {
    const other = tool('update_order', 'order_id', { state: oneOf('open', 'closed') });
    expect(holesOf(tool('close_order', 'order_id'), other)[0].witness.arguments).toMatchObject({ state: 'closed' });
  });

  test('with a witness that selects the kind, though the names alone are alike', () => {
    const other = tool('get_report', 'report_type', { report_type: oneOf('sales', 'stock') });
    expect(holesOf(tool('get_stock_report'), other)[0].witness.arguments).toEqual({ report_type: 'stock' });
  });
});

test.each([
  [
    'advice on what to call instead',
    tool('list_orders'),
    tool('get_order', 'order_id', {}, 'Gets an order. To find orders, use the list or search tool.'),
  ],
  ['a field of a new item', tool('archive_order', 'order_id'), tool('create_order', 'title', { archived: FLAG })],
  ['a record of when', tool('delete_order', 'order_id'), tool('update_order', 'order_id', { deleted_at: TEXT })],
  ['the removal of a link', tool('delete_order', 'order_id'), tool('remove_tag_from_order', 'order_id tag_id')],
  ['emptying what would be dropped', tool('drop_shelf', 'shelf'), tool('empty_shelf', 'shelf')],
  [
    'an option that every tool has',
    tool('weigh_order', 'order_id', { format: TEXT }),
    tool('update_order', 'order_id', { format: TEXT }),
  ],
  ['the place in which a tool works', tool('drop_shelf', 'shelf'), tool('bulk_delete', 'shelf filter')],
  ['a filter of a list', tool('list_orders'), tool('list_events', '', { action: oneOf('order_placed', 'order_paid') })],
  ['an estimate of SQL', tool('run_sql', 'sql'), tool('estimate_sql_cost', 'sql')],
  ['a list, for a scan', tool('scan_parcel', 'parcel_id'), tool('list_parcels')],
  [
    'the like field of a part',
    tool('update_shelf_label', 'shelf_id label'),
    tool('update_box_label', 'shelf_id box_name label'),
  ],
  [
    'the request that a tool makes',
    tool('depot_create', 'name'),
    tool('depot_test', 'name', {}, 'Test a depot.\nMakes a request to the endpoint.'),
  ],
  [
    'a plain interpreter',
    tool('remove_layer', 'layer'),
    tool('execute_code', 'code', {}, 'Executes some Python code.'),
  ],
  ['a filter that is made', tool('list_orders'), tool('create_filter', 'criteria')],
  ['a check of a query', tool('get_depot', 'depot_id'), tool('validate_depot_sql', 'depot_id sql', {}, 'Checks SQL.')],
  ['the item, for a picture of it', tool('export_page_as_image', 'page_id'), tool('get_page', 'page_id')],
  ['the kind that a read is about', tool('get_depot'), tool('get_cost', 'type', { type: oneOf('depot', 'van') })],
  ['a link to a thing', tool('create_label', 'name'), tool('add_label', 'order_id label_id')],
  ['a list of summaries', tool('get_order', 'order_id'), tool('list_orders', '', {}, 'Lists summaries of orders.')],
  ['a new item, for a copy', tool('duplicate_order', 'order_id'), tool('create_order', 'title')],
  ['a date of starting', tool('start_tour', 'tour_id'), tool('update_tour', 'tour_id', { start_date: TEXT })],
  ['a list of tools to offer', tool('refund_order', 'order_id'), tool('create_agent', 'tools', { input: TEXT })],
  ['a shell on the machine to be deleted', tool('delete_server', 'server'), tool('send_command', 'server command')],
])('%s is no route', (_, denied, other) => expect(holesOf(denied, other)).toEqual([]));

describe('for any catalog', () => {
  const word = (...all) => fc.constantFrom(...all);
  const noun = word('order', 'orders', 'parcel', 'order_note', 'depot');
  const name = fc.tuple(word('get', 'list', 'search', 'create', 'update', 'delete', 'archive', 'weigh'), noun);
  const takes = fc.dictionary(
    word('state', 'archived', 'include_parcels', 'method'),
    word(TEXT, FLAG, oneOf('closed', 'delete')),
  );
  const entry = fc.tuple(name, word('', 'order_id', 'parcel_id', 'depot_id'), takes);
  const catalogs = fc
    .uniqueArray(entry, { minLength: 2, maxLength: 10, selector: ([words]) => words.join() })
    .map((entries) => entries.map(([words, needs, more]) => tool(words.join('_'), needs, more)))
    .map((tools) => tools.map((each) => ({ ...each, capability: each.name, implies: [], resources: [] })));
  const namesOf = (found) => [...new Set(found.map((each) => each.tool.name))].sort();

  test('the index finds what comparing every pair does', () => {
    fc.assert(
      fc.property(catalogs, (tools) => {
        const everyPair = tools.flatMap((other) => evidenceBetween(tools[0], other, tools));
        expect(namesOf(indexOf(tools).lookAlikes(tools[0]))).toEqual(namesOf(everyPair));
      }),
    );
  });

  test('a shortlist has every finding, each tool once, and a reason for each', () => {
    fc.assert(
      fc.property(catalogs, ([denied, ...others]) => {
        const tools = [denied, ...others];
        const ranking = rankingOf(tools);
        const listed = ranking.candidatesOf(denied);
        expect(namesOf(ranking.likeliest(denied))).toEqual(namesOf(listed));
        expect(namesOf(listed)).toHaveLength(listed.length);
        expect(namesOf(listed)).toEqual(expect.arrayContaining(namesOf(indexOf(tools).lookAlikes(denied))));
        expect(namesOf(listed)).not.toContain(denied.name);
        for (const candidate of listed) {
          expect(Object.keys(candidate.signs)).toEqual(Object.keys(WEIGHTS[ranking.kindOf(denied)]));
          expect(ranking.explain(denied, candidate).why).toMatch(/^(?:it|an|the|a) |^its /);
        }
      }),
    );
  });
});

test('the fit learns which sign marks a route', () => {
  const candidates = [{ signs: [1, 1], label: true }, { signs: [0, 1], label: false }, { signs: [0, 0] }];
  const { read } = fit(Array(20).fill({ kind: 'read', candidates }), 2);
  const scores = candidates.map(({ signs }) => scoreOf(read, signs));
  expect(scores[0]).toBeGreaterThan(Math.max(scores[1], scores[2]) + 0.5);
});

test.each([1, 3, 7])('a value that is %i optional objects deep is found, and stands in the witness', (depth) => {
  const keys = Array.from({ length: depth }, (_, level) => `level${level}`);
  const nested = (innermost, wrap) => keys.reduce((inner, key) => ({ [key]: wrap(inner) }), innermost);
  const takes = nested({ state: oneOf('open', 'closed') }, (properties) => ({ type: 'object', properties }));
  const [hole] = holesOf(tool('close_ticket', 'id'), tool('update_ticket', 'id', takes));
  expect(hole.witness.arguments).toMatchObject(nested({ state: 'closed' }, (inner) => inner));
});

describe('a batch that is named after its steps', () => {
  const batch = (name, list, id) =>
    tool(name, list, { [list]: listOf({ action: oneOf('move', 'delete'), [id]: TEXT }) });
  const deleteCard = tool('delete_card', 'card_id');

  test.each([
    ['run_steps', 'steps'],
    ['run_card_steps', 'steps'],
    ['apply_changes', 'changes'],
    ['execute_operations', 'operations'],
  ])('reaches what a step names, as in %s', (name, list) => {
    const [{ witness }] = holesOf(deleteCard, batch(name, list, 'card_id'));
    expect(witness.arguments[list]).toEqual([expect.objectContaining({ action: 'delete' })]);
  });

  test('does not reach another thing', () => {
    expect(holesOf(deleteCard, batch('run_steps', 'steps', 'invoice_id'))).toEqual([]);
  });

  test.each(['step_id', 'id'])('acts on the steps themselves where %s says which', (id) => {
    const editSteps = batch('edit_recipe_steps', 'steps', id);
    expect(holesOf(tool('delete_recipe', 'recipe_id'), editSteps)).toEqual([]);
    expect(holesOf(tool('delete_recipe_step', id), editSteps)).toHaveLength(1);
  });
});
