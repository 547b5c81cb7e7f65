import { nodeLine, type HookSpec, type Target } from "@ws/harnesses";
import { PERSONAL_RUNNER_PATH, RUNNER_PATH } from "@ws/hook-runner";
import { childPath, isAbsoluteAnywhere, type Fields } from "@ws/repo";

// The command lines of ws's own hooks. The runner always exits with 0, so any other end means that a call was not checked.

type Runner = NonNullable<HookSpec["runner"]>;

/** Where the files lie that such a line names. Default: in a workspace at its repository's top. */
export interface HookPlace {
  /** The workspace's folder in its repository. */
  below?: string;
  /** For a person's own set-up: where a file is, from the home folder or in full. */
  fromHome?: (path: string) => string;
  isPersonal?: boolean;
}

const NO_NODE = "This project checks tool calls with a script that needs Node.js, and that script did not run.";

/** A first line that is in both POSIX and PowerShell, each of which takes the other's part for a comment. */
const needsNode = (reason: string): string =>
  `echo \`# <#\` >/dev/null; command -v node >/dev/null || { echo "${reason}" >&2; exit 2; } #> | Out-Null; ` +
  `if (-not (Get-Command node -ErrorAction Ignore)) { [Console]::Error.WriteLine('${reason}'); exit 2 }\n`;

/** One person's hooks call a script of their own, so that the team's does not depend on them. */
export function runnerPathOf({ isPersonal }: HookPlace): string {
  return isPersonal ? PERSONAL_RUNNER_PATH : RUNNER_PATH;
}

const escape = (path: string): string => path.replace(/["$`\\]/g, "\\$&");

/** Each sets `top` to the folder that a file's path starts from. */
const FIND_TOP = {
  here: "const top='.';",
  home: "const top=os.homedir();",
  repository:
    "let top='.';for(let d=process.cwd(),last;d!=last;last=d,d=path.dirname(d))if(fs.existsSync(d+'/'+process.argv[1])){top=d;break}",
};
const LOAD =
  "try{require(path.resolve(top,process.argv[1]))}catch(error){console.error(error.message);process.exit(2)}";
const PRINT =
  "const at=path.resolve(top,process.argv[1]);for(const name of fs.readdirSync(at).sort())console.log(fs.readFileSync(at+'/'+name,'utf8'))";

interface Spelling {
  top: keyof typeof FIND_TOP;
  /** As one word of a POSIX shell. */
  word: string;
  /** The same, where it has to be searched for. */
  found?: string;
  /** A line for any shell, which runs `code` with the path as its first argument. */
  anywhere: (code: string) => string;
}

function spell({ below, fromHome }: HookPlace, { root, isRepository, searchesUp }: Runner, file: string): Spelling {
  const path = fromHome?.(file) ?? childPath((isRepository && below) || ".", file);
  const inProject = root === "." ? "here" : "repository";
  const top = fromHome ? "home" : inProject;
  // Settings that are kept among dotfiles then work on a machine where the home folder has another name.
  const start = isAbsoluteAnywhere(path) ? "" : `${fromHome ? "${HOME}" : root}/`;
  return {
    top,
    word: `"${start}${escape(path)}"`,
    found:
      searchesUp && !fromHome
        ? `"$(d=$PWD; until [ -z "$d" ] || [ -f "$d/${escape(path)}" ]; do d=\${d%/*}; done; printf %s "$d")/${escape(path)}"`
        : undefined,
    anywhere: (code) => `${nodeLine(FIND_TOP[top] + code)} "${escape(path)}"`,
  };
}

/** The entry's keys that hold a line: `command`, and the one for Windows where the harness has that. */
export function runnerLines(place: HookPlace, target: Target, event: string, name?: string): Fields {
  const runner = target.kinds.hook?.runner as Runner;
  const script = spell(place, runner, runnerPathOf(place));
  const args = `${target.id}${name === undefined ? "" : ` ${event} ${name}`}`;
  const [plain, anywhere] = [`node ${script.found ?? script.word} ${args}`, `${script.anywhere(LOAD)} ${args}`];
  const reason = script.top === "home" ? NO_NODE.replace("This project", "The user") : NO_NODE;
  const denial = { permissionDecision: "deny", permissionDecisionReason: reason };
  const refusal = `echo '${JSON.stringify({ ...denial, hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } })}'`;
  const orElse = (ending: string): string => (event === "PreToolUse" ? ending : "");
  const posix = plain + orElse(runner.needsJson ? ` || ${refusal}` : ` || { echo "${reason}" >&2; exit 2; }`);
  const { shell, key } = runner.onWindows ?? {};
  if (shell === undefined) return { command: posix };
  if (shell === "cmd")
    return { command: (script.top === "here" ? plain : anywhere) + orElse(` || (echo ${reason} 1>&2 && exit 2)`) };
  // The PowerShell that comes with Windows has no `||`.
  const windows = runner.needsJson ? plain + orElse(`; if (-not $?) { ${refusal} }`) : anywhere;
  return key === undefined
    ? { command: orElse(shell === "powershell" ? needsNode(reason) : "") + windows }
    : { command: posix, [key]: windows };
}

/** The same keys for a hook that prints the Markdown files in a folder. */
export function printingLines(place: HookPlace, target: Target, folder: string): Fields {
  const runner = target.kinds.hook?.runner as Runner;
  const { word, anywhere } = spell(place, runner, folder);
  const key = runner.onWindows?.key;
  return { command: `cat ${word}/*.md`, ...(key && { [key]: anywhere(PRINT) }) };
}
