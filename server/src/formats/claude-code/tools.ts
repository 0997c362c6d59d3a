import { once } from '../../base/memo';
import { bareTool, type Tool } from '../../model/tool';
import { builtInTool } from '../foreign';

const words = (text: string) => text.split(' ');

export const READERS = words('Read Grep Glob LS');
export const EDITORS = words('Edit Write MultiEdit NotebookEdit');

/** They need no permission. */
export const UNPROMPTED = words(
  'Agent Task TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell AskUserQuestion EnterPlanMode ToolSearch LSP NotebookRead',
);

export const TOOL_NAMES = [
  ...words(
    'Bash PowerShell WebFetch WebSearch Skill SlashCommand ExitPlanMode Monitor EnterWorktree ExitWorktree CronCreate CronDelete CronList SendMessage ListMcpResourcesTool ReadMcpResourceTool',
  ),
  ...READERS,
  ...EDITORS,
  ...UNPROMPTED,
];

export const builtInTools = once((): Tool[] => [
  builtInTool('Bash', 'command'),
  builtInTool('PowerShell', 'command'),
  builtInTool('Read', 'file_path', { readOnly: true }),
  builtInTool('Edit', 'file_path'),
  builtInTool('Write', 'file_path content'),
  builtInTool('NotebookEdit', 'notebook_path', { opaque: true }),
  builtInTool('WebFetch', 'url', { readOnly: true }),
  ...words('Grep Glob WebSearch').map((name) => ({ ...bareTool(name), opaque: true, readOnly: true })),
]);

/** What a rule for a whole server lets through, where the server's name says that it is the usual one for files. */
export const serverTools = (server: string): string[] =>
  /(?:^|[_-])(?:fs|files?(?:ystem)?)(?:$|[_-])/i.test(server)
    ? words('read_text_file write_file').map((name) => `mcp__${server}__${name}`)
    : [];

/** They run with no allow rule. */
export const READ_ONLY_PROGRAMS = words('ls cat echo pwd head tail grep find wc which diff stat du cd');
export const READ_ONLY_GIT = words('status diff log show blame rev-parse ls-files');

/** Programs whose file arguments are held against Read and Edit rules. */
export const READING_PROGRAMS = words('cat head tail sed grep diff wc');

/** Looked past before a command is matched. */
export const WRAPPERS = words('timeout time nice nohup stdbuf command builtin noglob xargs');

/** A prefix rule does not approve these, since they run other commands. */
export const NEVER_BY_PREFIX = words('watch setsid ionice flock');

/** What `acceptEdits` runs unasked. */
export const FILE_PROGRAMS = words('mkdir touch rm rmdir mv cp sed');

export const SAFE_VARIABLES =
  /^(?:NODE_ENV|LANG|LC_\w+|TZ|TERM|NO_COLOR|FORCE_COLOR|RUST_(?:LOG|BACKTRACE)|PYTHONUNBUFFERED|GOOS|GOARCH)$/;
