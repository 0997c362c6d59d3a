import { folderOf, nameOf } from '../base/paths';
import { isString } from '../base/values';
import { DiskHost } from '../host/disk';
import { type Stamp, stampOf } from '../host/stamps';
import type { Policy } from '../model/policy';
import { unavailablePolicy } from '../model/verdict';
import type { Content } from '../workspace/host';
import { Workspace } from '../workspace/workspace';

interface Seen extends Stamp {
  text?: string;
}

const textOf = (content: Content | string) => (isString(content) ? undefined : content.text);

/** Notes every file that the policy is read from. */
class WatchedDisk extends DiskHost {
  readonly seen = new Map<string, Seen>();

  override read(file: string): Content | string {
    const stamp = stampOf(file);
    const content = super.read(file);
    this.seen.set(file, { ...stamp, text: textOf(content) });
    return content;
  }

  override exists(file: string): boolean {
    if (!this.seen.has(file)) this.read(file);
    return super.exists(file);
  }

  hasChanged(): boolean {
    for (const [file, seen] of this.seen) {
      const now = stampOf(file);
      if (now.stamp === seen.stamp && seen.unsureUntil === 0) continue;
      const settled = Date.now() > now.unsureUntil;
      if (textOf(super.read(file)) !== seen.text) return true;
      seen.stamp = now.stamp;
      seen.unsureUntil = settled ? 0 : now.unsureUntil;
    }
    return false;
  }
}

/** A policy as it is on disk at this moment. One that is unfit to enforce comes as one that answers `unavailable`. */
export class LivePolicy {
  private disk = new WatchedDisk();
  private policy: Policy;

  /** `objection` says why a front cannot use a policy that is otherwise sound. */
  constructor(
    private readonly file: string,
    private readonly objection?: (policy: Policy) => string | undefined,
  ) {
    this.policy = this.load();
  }

  private load(): Policy {
    const { file } = this;
    this.disk = new WatchedDisk([folderOf(file)]);
    const workspace = new Workspace(this.disk);
    const policy = workspace.policy(file);
    const error = workspace.check(file)?.find(({ severity }) => severity === 'error');
    const problem =
      policy.unavailable ??
      (error && `${nameOf(file)}:${error.range.start.line + 1} breaks ${error.rule}. ${error.message}`) ??
      (policy.gate
        ? this.objection?.(policy)
        : `${nameOf(file)} is for a runtime that enforces it itself. The gate takes a Gatelens policy or HQ's agents.json.`);
    return problem === undefined ? policy : unavailablePolicy(file, problem);
  }

  /** The same object for as long as no file has changed. A watcher would be late, so each call looks. */
  current(): Policy {
    if (this.disk.hasChanged()) this.policy = this.load();
    return this.policy;
  }
}
