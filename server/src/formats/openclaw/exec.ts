import { withDeadline } from '../../base/deadline';
import { pathGlob } from '../../base/glob';
import { nameOf } from '../../base/paths';
import { parseCommandLine, type SimpleCommand } from '../../base/shell';
import { asList, asObject, asString, asStrings, isString, valueAt } from '../../base/values';
import { INTERPRETERS } from '../../equivalence/knowledge/programs';
import type { Place } from '../../model/place';
import type { Document } from '../../syntax/document';
import type { Agent } from './agents';

const SECURITIES = ['deny', 'allowlist', 'full'];
const ASKS = ['always', 'on-miss', 'off'];
const MODES: Record<string, [security: string, ask: string]> = {
  deny: ['deny', 'off'],
  allowlist: ['allowlist', 'off'],
  ask: ['allowlist', 'on-miss'],
  auto: ['allowlist', 'on-miss'],
  full: ['full', 'off'],
};

const DEFAULT_SAFE_BINS = ['cut', 'uniq', 'head', 'tail', 'tr', 'wc'];
export const PROFILED_BINS = [...DEFAULT_SAFE_BINS, 'grep', 'sort'];
export const REFUSED_BINS = ['awk', 'sed', 'jq'];

export interface Allowed {
  pattern: string;
  argPattern?: string;
  at: Place;
}

export interface ExecPolicy {
  /** `none` is a sandbox that was asked for and does not exist. */
  host: 'sandbox' | 'host' | 'none';
  security: string;
  ask: string;
  /** The line that sets the security. */
  at?: Place;
  allowlist: Allowed[];
  safeBins: string[];
  strictInlineEval: boolean;
  hasApprovals: boolean;
}

export function execPolicyOf(agent: Agent, approvals: Document | undefined): ExecPolicy {
  const setting = (key: string) => agent.toolSetting('exec', key);
  const isOwn = (path: readonly unknown[] | undefined) => Number(path?.[0] === 'agents');
  const mode = setting('mode');
  const [security, ask] = (['security', 'ask'] as const).map((key, index) => {
    const direct = setting(key);
    const configured =
      mode && isOwn(mode.path) >= isOwn(direct?.path)
        ? { value: MODES[String(mode.value)]?.[index], at: mode.at }
        : direct;
    const path = [
      ['agents', agent.id, key],
      ['agents', '*', key],
      ['defaults', key],
    ].find((each) => valueAt(approvals?.value, each) !== undefined);
    const approved = path && { value: valueAt(approvals?.value, path), at: approvals?.place(...path) };
    const order = key === 'security' ? SECURITIES : ASKS;
    const rank = (each: { value: unknown } | undefined) =>
      order.includes(String(each?.value)) ? order.indexOf(String(each?.value)) : 2;
    const stricter = rank(approved) < rank(configured) ? approved : configured;
    return { value: order[rank(stricter)] ?? '', at: stricter?.at };
  });
  const allowlist = ['*', agent.id].flatMap((id) =>
    asList(valueAt(approvals?.value, ['agents', id, 'allowlist'])).flatMap((entry, index): Allowed[] => {
      const pattern = isString(entry) ? entry : asString(asObject(entry).pattern);
      return pattern === undefined || !approvals
        ? []
        : [
            {
              pattern,
              argPattern: asString(asObject(entry).argPattern),
              at: approvals.place('agents', id, 'allowlist', index),
            },
          ];
    }),
  );
  const host = asString(setting('host')?.value) ?? 'auto';
  const profiled = [...PROFILED_BINS, ...Object.keys(asObject(setting('safeBinProfiles')?.value))];
  const safeBins = setting('safeBins');
  return {
    host:
      host === 'auto' || host === 'sandbox'
        ? agent.sandboxed
          ? 'sandbox'
          : host === 'auto'
            ? 'host'
            : 'none'
        : 'host',
    security: security?.value ?? 'full',
    ask: ask?.value ?? 'off',
    at: security?.at ?? ask?.at,
    allowlist,
    safeBins: (safeBins ? asStrings(safeBins.value) : DEFAULT_SAFE_BINS).filter(
      (bin) => profiled.includes(bin) && !REFUSED_BINS.includes(bin),
    ),
    strictInlineEval: setting('strictInlineEval')?.value === true,
    hasApprovals: approvals !== undefined,
  };
}

/** A bare name is taken to resolve to the allowlisted path of that name, but not into a folder that a wildcard covers. */
function isAllowlisted({ pattern, argPattern }: Allowed, [program = '', ...rest]: string[]): boolean {
  const candidates = program.includes('/')
    ? [program]
    : /^\*+$/.test(nameOf(pattern)) && pattern.includes('/')
      ? [`/usr/bin/${program}`, `/bin/${program}`]
      : [program];
  if (!candidates.some((each) => pathGlob(each.includes('/') ? pattern : nameOf(pattern))(each) || pattern === '*'))
    return false;
  try {
    return argPattern === undefined || withDeadline(() => new RegExp(argPattern).test(rest.join(' ')));
  } catch {
    return false;
  }
}

/** A safe bin reads standard input only, so nothing that looks like a file may follow it. */
const isSafeFilter = ({ safeBins }: ExecPolicy, [program = '', ...rest]: string[]) =>
  safeBins.includes(program) &&
  rest.every((word) => /^-[\w=,:-]*$|^[\d,-]+$/.test(word) || (program === 'tr' && !/[./~]/.test(word)));

const evaluatesInline = ([program = '', ...rest]: string[]) =>
  rest.includes(INTERPRETERS.get(nameOf(program).replace(/\.\d+$/, ''))?.[0] ?? '\0');

export interface ExecVerdict {
  verdict: 'allow' | 'ask' | 'deny';
  reason: string;
  at?: Place;
}

/** Without a command, only what holds for every command is judged. */
export function judgeCommand(policy: ExecPolicy, command: string | undefined): ExecVerdict | undefined {
  const { host, security, ask, at } = policy;
  if (security === 'deny') return { verdict: 'deny', reason: 'The security of exec is deny.', at };
  if (host === 'none') return { verdict: 'deny', reason: 'exec is set to run in a sandbox, and there is none.', at };
  if (host === 'sandbox' || command === undefined) return undefined;
  if (ask === 'always') return { verdict: 'ask', reason: 'exec asks before every command.', at };
  const { commands, redirects, hasSubstitution, unreadable } = parseCommandLine(command);
  if (policy.strictInlineEval && commands.some(({ words }) => evaluatesInline(words)))
    return { verdict: 'ask', reason: 'strictInlineEval asks before inline code.', at };
  if (security === 'full') return undefined;
  const entryFor = ({ words }: SimpleCommand) => policy.allowlist.find((entry) => isAllowlisted(entry, words));
  const passes =
    redirects.length === 0 &&
    !hasSubstitution &&
    !unreadable &&
    commands.every((each) => entryFor(each) ?? isSafeFilter(policy, each.words));
  if (passes)
    return {
      verdict: 'allow',
      reason: 'Every program in the command is allowlisted.',
      at: commands.map(entryFor).find(Boolean)?.at ?? at,
    };
  return { verdict: ask === 'on-miss' ? 'ask' : 'deny', reason: 'The command misses the exec allowlist.', at };
}
