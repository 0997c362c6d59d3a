import { LIMITS } from '../base/limits';
import { folderOf, foldersUpTo, inFolder, nameOf } from '../base/paths';
import { isString } from '../base/values';
import { firstError } from '../formats/defects';
import type { FileKind, Files, Format, Machine, Source } from '../formats/format';
import { CONFIGURATION_NAME } from '../runtimes/gatelens/configuration';
import { policiesOfProject } from '../runtimes/projects';
import { isCandidate, isLocalLayer, readRecognised, recognise, type Recognised } from '../runtimes/recognise';
import type { ConfigurationFile } from '../generated/configuration';
import type { Defect } from '../model/finding';
import type { Policy } from '../policy/policy';
import { unavailablePolicy } from '../policy/define';
import { Document } from '../syntax/document';
import { type Syntax, syntaxOfOwnFile, syntaxOfText } from '../syntax/syntaxes';
import { Cache, type Slot } from './cache';
import { Configuration } from './configuration';
import type { Content, Host } from './host';
import { candidatesIn, type Listing, type Tree, walk } from './walk';

const NO_CONFIGURATION = new Configuration();
/** Stands for the host's `machine` among the files that an answer depends on. */
export const MACHINE = '/\0machine';
const BATCH_FILES = 256;
const BATCH_CHARACTERS = 1 << 20;

/** The files of a workspace: what each is, what it reads as, and which belong together. */
export class Library implements Files {
  readonly cache = new Cache();
  private readonly known = {
    text: this.cache.answers(() => true),
    exists: this.cache.answers((file) => this.host.exists(file)),
    list: this.cache.answers((folder) => this.host.list(folder)),
    recognised: this.cache.answers((file) => this.recognise(file)),
    format: this.cache.answers((file) => this.currentFormat(file)),
    documentAs: this.cache.answersBy((syntax: Syntax | undefined, file) => this.parse(file, syntax)),
    source: this.cache.answers((file) => this.readSource(file)),
    nearest: this.cache.answersBy((wanted: FileKind | Format, folder) => this.findNearest(folder, wanted)),
    named: this.cache.answersBy(
      (name: string, root) => walk(this.tree, root, root, (each) => nameOf(each) === name).files,
    ),
    configuration: this.cache.answers((folder) => this.findConfiguration(folder)),
  };
  /** The last version of each recognised file, from which the next is parsed. */
  private readonly previous = new Map<string, Document>();
  /** A file that another includes is later located and edited in the syntax that it was read in. */
  private readonly syntaxes = new Map<string, Syntax>();
  private readAhead = new Map<string, Content | string>();
  private readonly tree: Tree = {
    list: (folder) => this.known.list.get(folder),
    text: (file) => {
      const content = this.content(file);
      return isString(content) ? undefined : content.text;
    },
  };

  constructor(readonly host: Host) {}

  /** Text is not kept, only the fact that it was asked for: most files of a workspace are none of ours. */
  content(file: string): Content | string {
    this.known.text.get(file);
    return this.host.read(file);
  }

  /** Nothing for a file of no known format; a string says why the file cannot be read. */
  recognised(file: string): Recognised | string | undefined {
    return this.known.recognised.get(file);
  }

  private recognise(file: string): Recognised | string | undefined {
    const content = this.readAhead.get(file) ?? this.host.read(file);
    if (isString(content)) return content;
    const found = recognise(file, content.text, content.syntax, this.previous.get(file));
    if (found && content.cut) found.document.refuse(`The file is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`);
    if (content.hasMark) found?.document.noteMark();
    if (found?.format.unreadableIn) found.document.addErrors(found.format.unreadableIn(found.document));
    if (!found) this.previous.delete(file);
    else if (!this.cache.isFrozen) this.previous.set(file, found.document);
    return found;
  }

  /** Gives files a batch at a time, all read and then all parsed. File by file, a check of thousands takes a fifth longer. */
  *readInBatches(files: readonly string[]): Generator<string[]> {
    for (let next = 0; next < files.length;) {
      const batch = this.readBatch(files.slice(next, next + BATCH_FILES));
      for (const file of batch) this.recognised(file);
      this.readAhead = new Map();
      next += batch.length;
      yield batch;
    }
  }

  /** Reads files until a batch's worth of text is held, and gives those that it reached. */
  private readBatch(files: string[]): string[] {
    let count = 0;
    let characters = 0;
    for (const file of files) {
      if (characters > BATCH_CHARACTERS) break;
      count++;
      if (this.known.recognised.peek(file)) continue;
      const content = this.host.read(file);
      this.readAhead.set(file, content);
      if (!isString(content)) characters += content.text.length;
    }
    return files.slice(0, count);
  }

  private currentFormat(file: string): Format | undefined {
    const found = this.cache.as(undefined, (key) => this.recognised(key), file);
    return isString(found) ? undefined : found?.format;
  }

  /** Those who ask only what a file is are not disturbed by edits that leave that as it was. */
  formatOf(file: string): Format | undefined {
    return this.known.format.get(file);
  }

  slipIn(file: string): Defect | undefined {
    const found = this.recognised(file);
    return isString(found) ? undefined : found?.slip;
  }

  document(file: string, asked?: Syntax): Document | string {
    const found = this.recognised(file);
    if (isString(found)) return found;
    if (asked) this.syntaxes.set(file, asked);
    if (found && (!asked || found.document.syntax === asked)) return found.document;
    return this.known.documentAs(this.syntaxes.get(file)).get(file);
  }

  private parse(file: string, syntax: Syntax | undefined): Document | string {
    const content = this.content(file);
    if (isString(content)) return content;
    return content.cut
      ? 'it is too large'
      : new Document(file, content.text, syntax ?? syntaxOfOwnFile(file) ?? syntaxOfText(content.text));
  }

  source(file: string): Source | undefined {
    return this.known.source.get(file);
  }

  private readSource(file: string): Source | undefined {
    const found = this.recognised(file);
    if (!found || isString(found)) return undefined;
    return { document: found.document, format: found.format, reading: readRecognised(found, this) };
  }

  /** Always a policy: one that cannot be read answers `unavailable`. */
  policy(file: string): Policy {
    const found = this.recognised(file);
    if (isString(found)) return unavailablePolicy(file, `${nameOf(file)} cannot be read: ${found}.`);
    const source = found?.format.kind === 'policy' ? this.source(file) : undefined;
    return (
      source?.reading.policy ??
      unavailablePolicy(file, (source && firstError(source)) ?? `${nameOf(file)} is no policy that Gatelens knows.`)
    );
  }

  exists(file: string): boolean {
    return this.known.exists.get(file);
  }

  inside(folder: string, isDeep = false): string[] {
    const entries = this.known.list.get(folder);
    return (isString(entries) ? [] : entries).flatMap(({ name, kind, problem }) => {
      if (kind === 'file') return inFolder(folder, name);
      return isDeep && kind === 'folder' && !problem ? this.inside(inFolder(folder, name), true) : [];
    });
  }

  policiesIn(folder: string): string[] {
    return policiesOfProject(folder, this);
  }

  get machine(): Machine {
    this.known.text.get(MACHINE);
    return this.host.machine ?? {};
  }

  nearest(file: string, wanted: FileKind | Format): string[] {
    return this.known.nearest(wanted).get(folderOf(file));
  }

  private findNearest(start: string, wanted: FileKind | Format): string[] {
    for (const folder of foldersUpTo(start, this.host.rootOf(inFolder(start, CONFIGURATION_NAME)))) {
      const found = candidatesIn(this.tree, folder, isString(wanted) ? wanted : wanted.kind).filter((path) => {
        const format = this.formatOf(path);
        return (format === wanted || format?.kind === wanted) && !this.configuration(path).excludes(path);
      });
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The policy nearest above a file that includes its text. */
  includerOf(file: string): string | undefined {
    return [...foldersUpTo(folderOf(file), this.host.rootOf(file))]
      .flatMap((folder) => this.known.nearest('policy').get(folder))
      .find((policy) => this.source(policy)?.reading.includes?.includes(file));
  }

  named(file: string, name: string): string[] {
    return this.known.named(name).get(this.host.rootOf(file));
  }

  /** The files under a folder that may be ours, less what the configuration excludes and, unless `ignored`, what git ignores and is no local layer. */
  discover(folder: string, { ignored = false } = {}): Listing {
    return walk(
      ignored ? { ...this.tree, text: () => undefined } : this.tree,
      folder,
      this.host.rootOf(inFolder(folder, CONFIGURATION_NAME)),
      isCandidate,
      { skipped: (path, holder) => this.configurationIn(holder).excludes(path), kept: isLocalLayer },
    );
  }

  configuration(file: string): Configuration {
    return this.configurationIn(folderOf(file));
  }

  configurationIn(folder: string): Configuration {
    return this.known.configuration.get(folder);
  }

  private findConfiguration(folder: string): Configuration {
    const path = inFolder(folder, CONFIGURATION_NAME);
    const source = this.exists(path) ? this.source(path) : undefined;
    return source ? new Configuration(source) : folder === '/' ? NO_CONFIGURATION : this.configuration(folder);
  }

  settings(file: string): ConfigurationFile {
    return this.configuration(file).settings;
  }

  release(file: string): void {
    this.known.recognised.release(file);
    this.known.source.release(file);
  }

  /** Whether any remembered answer rests on this file. */
  wasAskedAbout(file: string): boolean {
    const { recognised, text, exists } = this.known;
    return [recognised, text, exists].some((answers) => answers.peek(file));
  }

  /** Whether it was one of ours when it was last read. */
  isRecognisedAlready(file: string): boolean {
    return this.previous.has(file);
  }

  /** Forgets what depended on a file, and gives the answers that were dropped. `moved` means created or deleted. */
  changed(file: string, moved: boolean): Set<Slot> {
    const dropped = new Set<Slot>();
    this.known.text.drop(file, dropped);
    this.known.recognised.drop(file, dropped);
    if (moved) {
      this.known.exists.drop(file, dropped);
      for (const folder of foldersUpTo(file)) this.known.list.drop(folder, dropped);
    }
    const format = this.known.format.peek(file);
    if (format && format.value !== this.currentFormat(file)) this.known.format.drop(file, dropped);
    return dropped;
  }
}
