// What the words of tool names mean. No product's own names belong here.

import { stemmer } from 'stemmer';

/** `assignee`, `assigned` and `assignment` have one stem, and so have `watcher` and `watch`. */
export const stemOf = (word: string): string => stemmer(word.replace(/(?<=[a-z]{4})(?:ee|er)$/, ''));

const rootSet = (words: string): ReadonlySet<string> => new Set(words.split(' ').map(stemOf));

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Verbs that every kind of object has. The first word of each line names the class. */
const CORE_VERBS = [
  'get read fetch retrieve view show describe load lookup inspect cat peek display',
  'list ls enumerate browse discover',
  'search find query grep filter',
  'create add new insert make mk register provision append',
  'update edit modify change patch set replace alter amend overwrite configure',
  'write save upsert put store',
  'delete remove destroy erase purge rm del unlink trash drop',
  'manage',
];

const OTHER_VERBS = [
  'export download dump extract',
  'import ingest',
  'upload',
  'clear wipe truncate empty drain',
  'send post dispatch deliver',
  'reply respond',
  'publish',
  'push',
  'run execute exec invoke trigger evaluate eval call',
  'start launch begin spawn',
  'stop kill terminate halt',
  'cancel abort void',
  'restart reboot',
  'disable deactivate suspend',
  'enable activate reactivate',
  'move mv relocate',
  'copy cp duplicate',
  'approve accept',
  'reject decline',
  'refund reimburse',
  'transfer pay wire',
  'navigate goto visit',
  'type fill',
  'click tap',
  'rollback revert',
  'deploy',
  'redeploy',
  ...'scan wait aggregate count diff pause resume finalize complete forward rerun resend reassign reorder retry open close reopen merge rename archive restore assign grant revoke share invite ban block lock mark submit resolve dismiss'.split(
    ' ',
  ),
  ...'star fork clone commit checkout reset apply install scale hover drag select press verify subscribe link transition comment charge watch follow attach detach schedule pin mute vote react rebase upgrade'.split(
    ' ',
  ),
];

const classesOf = (lines: string[]) =>
  lines.flatMap((line) => line.split(' ').map((word, _, all): [string, string] => [word, all[0] ?? word]));

export const VERB_CLASS: ReadonlyMap<string, string> = new Map(classesOf([...CORE_VERBS, ...OTHER_VERBS]));
export const CORE_VERB_WORDS: ReadonlySet<string> = new Set(classesOf(CORE_VERBS).map(([word]) => word));

export const EXAMINING_VERBS = wordSet(
  'explain analyze analyse validate estimate format parse repair optimize optimise',
);
export const READING_VERBS = wordSet('get list search export count diff aggregate wait scan');

/** Verbs that are as often the thing acted on, as in `merge_request_get`. */
export const NOUN_LIKE_VERBS = wordSet(
  'scan filter schedule count diff merge run search query export import post reply refund transfer deploy comment commit block link charge call trigger view store type star fork lock invite share download upload archive transition checkout set',
);

/** Verbs that say nothing before another: `create_refund` refunds. */
export const LIGHT_VERBS = wordSet('create add make run execute start trigger send submit');
export const LIGHT_WORDS = wordSet('do perform process initiate confirm force');

export const BATCH_WORDS = wordSet(
  'batch batched batches bulk many multiple multi mass chunk chunks chunked paged paginated paginate pagination paging stream streamed streaming parallel',
);
export const ALL_WORDS = wordSet('all every everything entire');

/** How a call is made or spelt, which changes nothing about its effect. */
export const MANNER_WORDS = wordSet(
  'a an the and or async sync legacy old new beta alt raw fast quick unsafe safe direct single one tool api mcp xy mouse now permanently hard incremental compat deprecated experimental specific simple basic locally directly immediately',
);
const FULLER_WORDS = 'detailed advanced extended full live';
/** A tool with one of these does what the plain one does, and more. */
export const FULLER_NOUNS = wordSet(FULLER_WORDS);
export const FULLER_ROOTS = rootSet(FULLER_WORDS);
export const FILE_FORMATS = wordSet('csv json jsonl xlsx excel xml pdf zip tsv file');
export const LINKING_WORDS = wordSet('to from in into on for of at');
/** What follows one of these says how, not what: `get_user_by_email`. */
export const QUALIFYING_WORDS = wordSet('with by via using as');
/** Nouns that add nothing to the one before. */
export const EMPTY_NOUNS = wordSet('detail content data info information');
/** What a tool with methods is called after its object: `ticket_admin`. */
export const UMBRELLA_ROOTS = rootSet(
  'admin manager management action operation op control crud service handler command',
);
/** What a batch calls its items. */
export const STEP_ROOTS = rootSet('step operation op action command change edit mutation instruction request call');
/** Words that pick some of what a list returns. */
export const SELECTOR_ROOTS = rootSet('latest current recent last first next my me own active open');

/** A tool with one of these in its name tends to take in what several others do. */
export const WIDE_ROOTS = rootSet(
  'overview snapshot summary context report export full tree all batch bulk info detail',
);

export const SELF_ROOTS = rootSet('me myself self whoami');

/** Parts of an item that reading the item returns too. */
export const PART_ROOTS = rootSet(
  'property attribute summary metadata exists address name title description size owner',
);
/** A tool that returns one of these returns the item. */
export const VIEW_ROOTS = rootSet('setting metadata configuration snapshot overview');
/** Things that are added to an item, often by a tool that is mainly for something else. */
export const REMARK_NOUNS = wordSet('comment note reaction');
/** What a tool calls its object when an argument says which kind. */
const ANY_KIND_WORDS = 'resource object record entity item';
export const ANY_KIND_NOUNS = wordSet(ANY_KIND_WORDS);
export const ANY_KIND_ROOTS = rootSet(ANY_KIND_WORDS);
/** These may be of several kinds too, though they are things in their own right. */
export const VAGUE_ROOTS = rootSet('element content file');
/** What is in one of these goes when it goes. */
export const HOLDER_ROOTS = rootSet(
  'directory mailbox project workspace space board channel database bucket table repository',
);
/** Places that things are kept in. A list that is told no place has those of all. */
export const SCOPE_ROOTS = rootSet('workspace namespace organization account space folder');

/** Listing these gives their names, never what they hold. */
const CONTAINER_WORDS = 'file blob attachment secret key credential artifact';
export const CONTAINERS = wordSet(CONTAINER_WORDS);
export const CONTAINER_ROOTS = rootSet(CONTAINER_WORDS);
/** To give one of these new content changes any part of it. */
export const WRITTEN_ROOTS = rootSet('document page file note article sheet spreadsheet range');
export const CONTENT_PART_ROOTS = rootSet('content text value line paragraph block range row cell');
export const CONTENT = stemOf('content');

export const NOUN_SYNONYMS: ReadonlyMap<string, string> = new Map(
  classesOf([
    'directory dir folder',
    'repository repo',
    'organization org organisation',
    'application app',
    'database db',
    'document doc',
    'message msg',
    'email mail',
    'configuration config',
    'environment env',
    'variable var',
    'image img',
  ]),
);

export const NOUN_ABBREVIATIONS: ReadonlyMap<string, string[]> = new Map([
  ['pr', ['pull', 'request']],
  ['mr', ['merge', 'request']],
]);

const table = (rows: Record<string, string>): ReadonlyMap<string, readonly string[]> =>
  new Map(Object.entries(rows).map(([key, words]) => [key, words.split(' ')]));

const HELD_BY = table({
  thread: 'comment note message',
  discussion: 'comment note',
  conversation: 'message',
  activity: 'comment',
  history: 'comment',
  file: 'image photo audio video voice',
  comment: 'note',
  note: 'comment',
  diff: 'patch change',
  patch: 'diff change',
});

/** For a thing, the others that it is made of or is another word for. */
export const HELD_BY_ROOT: ReadonlyMap<string, { root: string; why: string }[]> = new Map(
  [...HELD_BY].map(([whole, parts]) => [
    stemOf(whole),
    parts.map((part) => ({ root: stemOf(part), why: `the ${whole} that it acts on holds the same ${part}` })),
  ]),
);

/** For a verb that is really a change of one field, other words for that field or its value. */
export const FIELDS_OF_VERB = table({
  delete: 'trash',
  rename: 'name title',
  move: 'parent',
  disable: 'enabled active inactive',
  enable: 'disabled active',
  reopen: 'open',
  archive: 'closed',
  complete: 'closed done',
  resolve: 'status',
  transition: 'status state',
  assign: 'owner',
  watch: 'subscribed',
  scale: 'replica',
});

/** Of those, the ones that a change of any field can be taken to reach. */
export const OPEN_FIELD_ROOTS = rootSet('status replica owner title');

/** The verbs whose effect a verb has too, by its very meaning. */
export const PLAINLY_COVERED = table({ write: 'create update', push: 'write create update' });

/** The verbs whose effect a verb usually has too. */
export const LIKELY_COVERED = table({
  list: 'get search count',
  search: 'get list count',
  export: 'get list search aggregate',
  aggregate: 'list search count',
  scan: 'get list search',
  wait: 'get',
  mark: 'create',
  manage: 'create update delete',
  apply: 'create update',
  update: 'write',
  delete: 'clear detach stop',
  clear: 'delete',
  copy: 'create',
  create: 'open',
  deploy: 'redeploy',
  upload: 'create write',
  write: 'upload',
  forward: 'send',
  schedule: 'send',
  import: 'create',
  reply: 'send',
  send: 'reply forward',
  start: 'run',
  run: 'start',
  stop: 'cancel',
  cancel: 'stop',
});

/** What setting a field may amount to. The empty verb is that of a name with none. */
export const FIELD_VERBS: ReadonlySet<string> = new Set([
  'create',
  'update',
  'write',
  'delete',
  'clear',
  'mark',
  'manage',
  '',
]);
export const CHANGING_VERBS = wordSet('update write manage');
export const ACCESS_ROOTS = rootSet('permission collaborator');
export const SENDING_VERBS = wordSet('send reply forward');
export const SENT_ROOTS = rootSet('message email draft reply');
/** Done to a thing, these are done to its parts. */
export const CASCADING_VERBS = wordSet('delete cancel');

/** The verb that a noun such as `watcher` or `refund` is made from. */
export const VERB_OF_ROOT: ReadonlyMap<string, string> = new Map(
  classesOf(OTHER_VERBS).map(([word, verb]) => [stemOf(word), verb]),
);

export const ID_NOUNS = wordSet('id iid gid number key uid uuid slug identifier');
/** Words in the name of an id that say of what form it is. */
export const ID_MANNERS = wordSet('public external internal unique or name path url');
/** What a state that lists no values can be taken to have. */
export const USUAL_STATES = ['closed', 'open', 'resolved', 'completed', 'published', 'approved', 'cancelled'];
/** To set `start_date` starts nothing. */
export const TIME_ROOTS = rootSet('date time');
export const STATE_NOUNS = wordSet('state status');
/** Words in the name of an argument that say nothing of which field it is. */
export const FIELD_FILLERS = wordSet(
  'id iid gid uid uuid new is to should include with show expand return add remove set limit only all full its',
);
/** An argument with one of these asks for more of an item. */
export const INCLUDING_WORDS = wordSet('include with expand show embed');

export const DETERMINERS = wordSet(
  'a an the any each specific existing given single specified one more your its their this it them',
);
/** A verb after one of these starts a clause. */
export const CLAUSE_STARTS = wordSet(', and or also optionally automatically permanently can will bulk batch supports');
export const CLAUSE_ENDS = wordSet(
  ', and or that which matching if when including within across between based so about only directly',
);

export const OPPOSITE_VERBS = table({
  create: 'delete',
  start: 'stop',
  enable: 'disable',
  open: 'close',
  approve: 'reject',
  import: 'export',
  upload: 'export',
});

/** Words that tell no tool from another. */
export const COMMON_WORDS = wordSet(
  'an the and or to from in into on for of at by with via using as is are be it its this that these which if when can will use used tool id ids specific specified given optional all any one more your eg',
);
