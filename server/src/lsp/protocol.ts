// What Gatelens adds to the Language Server Protocol. Each request's method is `gatelens/` and its name here.
import type { Location, Range, WorkspaceEdit } from 'vscode-languageserver/node';
import type { Access } from '../authoring/access';
import type { Gate } from '../authoring/contract-gates';
import type { Change } from '../authoring/diff';
import type { Actor } from '../model/policy';
import type { Arguments, Request, Verdict, VerdictName } from '../model/request';
import type { ReplayQueries } from '../replay/protocol';

export interface InitializationOptions {
  /** Push diagnostics even though the client could pull them. */
  push?: boolean;
  /** The editor reports syntax errors and makes an outline for JSON itself. */
  jsonSupport?: boolean;
  /** The client has the `gatelens.*` commands. */
  commands?: boolean;
}

interface OfFile {
  uri: string;
}

export interface FileStatus {
  format: string;
  kind: string;
  policy?: { uri: string; name: string };
  /** Why rules are skipped, or why the policy allows nothing. */
  problem?: string;
}

export interface CaseReport {
  name: string;
  range: Range;
  failures: { message: string; location: Location }[];
}

export interface TestsReport {
  suites: { uri: string; cases: CaseReport[]; problem?: string }[];
  coverage: { uri: string; rules: { id: string; range: Range; cases: number }[] }[];
}

export interface AccessTable {
  actors: string[];
  total: number;
  unavailable?: string;
  rows: {
    capability: string;
    tools: string[];
    cells: { access: Access; leaks: string[]; rules: string[]; location?: Location }[];
  }[];
}

export interface Judged extends Omit<Verdict, 'at'> {
  location?: Location;
  line?: string;
}

export type ReplayQuery = {
  [Name in keyof ReplayQueries]: { name: Name; inputs: Parameters<ReplayQueries[Name]> };
}[keyof ReplayQueries];

export interface Requests {
  status(params: OfFile): FileStatus | null;
  policies(params: object): { uri: string; name: string; format: string }[];
  catalogs(params: object): string[];
  explain(params: { rule?: string }): string;
  /** With `listOnly`, no case runs. */
  tests(params: { uris?: string[]; listOnly?: boolean }): TestsReport;
  accept(params: OfFile & { rule: string; match?: string; reason: string }): WorkspaceEdit;
  /** Writes the files, and gives their URIs. */
  init(params: OfFile): string[];
  saveTest(params: OfFile & { name: string; request: Request; verdict: VerdictName }): WorkspaceEdit;
  draftMapping(params: OfFile): WorkspaceEdit;

  choices(params: OfFile): { actors: Pick<Actor, 'label' | 'principal'>[]; tools: string[] };
  sample(params: OfFile & { action: string }): Arguments;
  judge(params: OfFile & { request: unknown }): Judged;
  access(params: OfFile & { search: string; most: number }): AccessTable;
  diff(params: OfFile): Change[];
  gates(params: OfFile & { tool: string }): Gate[];

  openReplay(params: OfFile & { id: number }): void;
  closeReplay(params: { id: number }): void;
  queryReplay(params: { id: number; query: ReplayQuery }): unknown;
  setWhatIf(params: { id: number; policy: string | null }): void;
  /** A row's request, and the policy that it would be a test of. */
  replayRequest(params: { id: number; key: number }): { request?: Request; policy?: string };
  uriOf(params: { file: string }): string;
}

export type Params<Name extends keyof Requests> = Parameters<Requests[Name]>[0];
export type Result<Name extends keyof Requests> = ReturnType<Requests[Name]>;

/** Some file's meaning has changed, so what was worked out from files may be stale. */
export const CHANGED = 'gatelens/changed';

/** A replay has more to show. Its parameter is `{ id }`. */
export const REPLAY_CHANGED = 'gatelens/replayChanged';
