import { LIMITS } from '../base/limits';
import { folderOf, foldersUpTo, inFolder, nameOf } from '../base/paths';
import { isString } from '../base/values';
import { firstError } from '../formats/defects';
import type { FileKind, Files, Format, Source } from '../formats/format';
import { CONFIGURATION_NAME } from '../formats/native/configuration';
import { recognise, type Recognised } from '../formats/recognise';
import type { ConfigurationFile } from '../generated/configuration';
import type { Policy } from '../model/policy';
import { unavailablePolicy } from '../model/verdict';
import { Document } from '../syntax/document';
import { type Syntax, syntaxOfName, syntaxOfText } from '../syntax/syntaxes';
import { Answers, Cache, type Slot } from './cache';
import { Configuration } from './configuration';
import type { Content, Entry, Host } from './host';
import { type Listing, type Tree, walk } from './walk';

const NO_CONFIGURATION = new Configuration();
const NAMED_KIND = /\.(decision|catalog|tests|audit)\.\w+$|\.(?:jsonl|ndjson)$/;

export const isCandidate = (name: string): boolean => syntaxOfName(name) !== undefined;

/** The files of a workspace: what each is, what it reads as, and which belong together. */
export class Library implements Files {
  readonly cache = new Cache();
  private readonly known = {
    text: new Answers<boolean>(this.cache),
    exists: new Answers<boolean>(this.cache),
    list: new Answers<readonly Entry[] | string>(this.cache),
    recognised: new Answers<Recognised | string | undefined>(this.cache),
    format: new Answers<Format | undefined>(this.cache),
    document: new Answers<Document | string>(this.cache),
    source: new Answers<Source | undefined>(this.cache),
    nearest: new Answers<string[]>(this.cache),
    named: new Answers<string[]>(this.cache),
    configuration: new Answers<Configuration>(this.cache),
  };
  /** The last version of each recognised file, from which the next is parsed. */
  private readonly previous = new Map<string, Document>();
  /** A file that another includes is later located and edited in the syntax that it was read in. */
  private readonly syntaxes = new Map<string, Syntax>();
  private readonly tree: Tree = {
    list: (folder) => this.list(folder),
    text: (file) => {
      const content = this.content(file);
      return isString(content) ? undefined : content.text;
    },
  };

  constructor(readonly host: Host) {}

  /** Text is not kept, only the fact that it was asked for: most files of a workspace are none of ours. */
  content(file: string): Content | string {
    this.known.text.get(file, () => true);
    return this.host.read(file);
  }

  private list(folder: string): readonly Entry[] | string {
    return this.known.list.get(folder, () => this.host.list(folder));
  }

  /** Nothing for a file of no known format; a string says why the file cannot be read. */
  recognised(file: string): Recognised | string | undefined {
    return this.known.recognised.get(file, () => {
      const content = this.content(file);
      if (isString(content)) return content;
      const found = recognise(file, content.text, content.syntax, this.previous.get(file));
      if (found && content.cut) found.document.refuse(`The file is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`);
      if (found) this.previous.set(file, found.document);
      else this.previous.delete(file);
      return found;
    });
  }

  private currentFormat(file: string): Format | undefined {
    const found = this.cache.as(undefined, () => this.recognised(file));
    return isString(found) ? undefined : found?.format;
  }

  /** Those who ask only what a file is are not disturbed by edits that leave that as it was. */
  formatOf(file: string): Format | undefined {
    return this.known.format.get(file, () => this.currentFormat(file));
  }

  document(file: string, asked?: Syntax): Document | string {
    const found = this.recognised(file);
    if (isString(found)) return found;
    if (asked) this.syntaxes.set(file, asked);
    const syntax = this.syntaxes.get(file);
    if (found && (!asked || found.document.syntax === asked)) return found.document;
    return this.known.document.get(`${syntax ?? ''} ${file}`, () => {
      const content = this.content(file);
      if (isString(content)) return content;
      return content.cut
        ? 'it is too large'
        : new Document(file, content.text, syntax ?? syntaxOfName(file) ?? syntaxOfText(content.text));
    });
  }

  source(file: string): Source | undefined {
    return this.known.source.get(file, () => {
      const found = this.recognised(file);
      if (!found || isString(found)) return undefined;
      return {
        document: found.document,
        format: found.format,
        reading: found.document.tooLarge ? {} : found.format.read(found.document, this),
      };
    });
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
    return this.known.exists.get(file, () => this.host.exists(file));
  }

  nearest(file: string, format: Format): string[] {
    return this.nearestOfKind(file, format.kind, format);
  }

  nearestOfKind(file: string, kind: FileKind, only?: Format): string[] {
    return this.known.nearest.get(`${kind} ${only?.title ?? ''} ${folderOf(file)}`, () => {
      for (const folder of foldersUpTo(folderOf(file), this.host.rootOf(file))) {
        const found = this.candidatesIn(folder, kind).filter((path) => {
          const format = this.formatOf(path);
          return (only ? format === only : format?.kind === kind) && !this.configuration(path).excludes(path);
        });
        if (found.length > 0) return found;
      }
      return [];
    });
  }

  /** A name that says another kind spares reading the file: a folder may hold thousands of decisions. */
  private candidatesIn(folder: string, kind: FileKind): string[] {
    const entries = this.list(folder);
    return (isString(entries) ? [] : entries).flatMap(({ name, kind: entryKind }) => {
      const path = inFolder(folder, name);
      if (entryKind === 'folder') return name === '.urirun' ? this.candidatesIn(path, kind) : [];
      const named = NAMED_KIND.exec(name);
      return (named ? named[1] === kind : isCandidate(name)) ? [path] : [];
    });
  }

  named(file: string, name: string): string[] {
    const root = this.host.rootOf(file);
    return this.known.named.get(
      `${name} ${root}`,
      () => walk(this.tree, root, root, (candidate) => candidate === name).files,
    );
  }

  /** The files under a folder that may be ours, less what the configuration excludes and, unless `ignored`, what git ignores. */
  discover(folder: string, { ignored = false } = {}): Listing {
    return walk(
      ignored ? { ...this.tree, text: () => undefined } : this.tree,
      folder,
      this.host.rootOf(inFolder(folder, CONFIGURATION_NAME)),
      isCandidate,
      (path) => this.configuration(path).excludes(path),
    );
  }

  configuration(file: string): Configuration {
    const folder = folderOf(file);
    return this.known.configuration.get(folder, () => {
      const path = inFolder(folder, CONFIGURATION_NAME);
      const source = this.exists(path) ? this.source(path) : undefined;
      return source ? new Configuration(source) : folder === '/' ? NO_CONFIGURATION : this.configuration(folder);
    });
  }

  settings(file: string): ConfigurationFile {
    return this.configuration(file).settings;
  }

  /** Whether any remembered answer rests on this file. */
  wasAskedAbout(file: string): boolean {
    return (this.known.text.peek(file) ?? this.known.exists.peek(file)) !== undefined;
  }

  /** Whether it was one of ours when it was last read. */
  isRecognisedAlready(file: string): boolean {
    return this.previous.has(file);
  }

  /** Forgets what depended on a file, and gives the answers that were dropped. `moved` means created or deleted. */
  changed(file: string, moved: boolean): Set<Slot> {
    const dropped = new Set<Slot>();
    this.known.text.drop(file, dropped);
    if (moved) {
      this.known.exists.drop(file, dropped);
      for (const folder of foldersUpTo(file)) this.known.list.drop(folder, dropped);
    }
    const format = this.known.format.peek(file);
    if (format && format.value !== this.currentFormat(file)) this.known.format.drop(file, dropped);
    return dropped;
  }
}
