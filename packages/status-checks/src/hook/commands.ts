import { isAbsolute, join } from "node:path";
import { SCOPE_VARIABLE, isStatusHookCommand, nodeLine } from "@ws/harnesses";
import type { CheckContext } from "../context.js";
import { protocolOf, type HookHarness } from "./protocols.js";

/**
 * Finds ws and runs it. Another program may be called ws, so each candidate is recognised by its text and never run to
 * find out: ws's own bin is loaded, and a package manager's shim for it is started.
 */
const FIND_WS = [
  `process.env.${SCOPE_VARIABLE}='project';`,
  "const args=process.argv.slice(1,4),dirs=process.env.PATH.split(path.delimiter).filter(path.isAbsolute);",
  "for(let d=process.cwd(),last;d!=last;last=d,d=fs.existsSync(d+'/.git')?d:path.dirname(d))dirs.push(d+'/node_modules/.bin');",
  "for(const d of dirs){const ws=path.join(d,'ws');let text='';",
  "try{if(fs.statSync(ws).isFile())text=fs.readFileSync(ws,'latin1')}catch{}",
  "if(text.includes('./hook.js')){process.argv=['node',ws,...args];require(ws);break}",
  "if(/cli.dist.bin[.]js/.test(text)){const [run,...rest]=path.sep=='/'?[ws]:[process.env.ComSpec,'/d','/c','call',ws];",
  "child_process.spawnSync(run,[...rest,...args],{stdio:[0,1,'ignore']});break}}",
].join("");

/**
 * The line for a project's hook, which a POSIX shell, PowerShell and cmd all run. It runs ws from PATH, else from a
 * `node_modules/.bin` between the working folder and the git root. Without ws it prints nothing, and exits 0.
 */
export function hookCommand(target: HookHarness): string {
  protocolOf(target);
  // The end is for a teammate without Node. To cmd it is three more arguments.
  return `${nodeLine(FIND_WS)} status --hook ${target} ; exit 0`;
}

/** Quotes inside a path are the one spelling that cmd, PowerShell and Git Bash all take for a program. */
function windowsWord(path: string): string {
  if (/["$`%]/.test(path)) throw new TypeError(`No line that every shell on Windows runs can name ${path}.`);
  return path.replaceAll("\\", "/").replace(/[^/]+/g, (step) => (/^[\w.:-]+$/.test(step) ? step : `"${step}"`));
}

/** The shell line for a user-level hook. `program` is Node and ws's bin, as absolute paths outside any repository. */
export function userHookCommand(target: HookHarness, program: readonly string[]): string {
  protocolOf(target);
  if (program.length === 0 || !program.every((path) => isAbsolute(path))) {
    throw new TypeError(`Expected absolute paths, got ${JSON.stringify(program)}.`);
  }
  if (process.platform === "win32")
    return `${program.map(windowsWord).join(" ")} status --hook ${target} ${SCOPE_VARIABLE}=user`;
  const quoted = program.map((path) => `'${path.replaceAll("'", "'\\''")}'`).join(" ");
  // A project's settings can set NODE_OPTIONS, and with it load their own code into this process.
  return `NODE_OPTIONS= ${SCOPE_VARIABLE}=user ${quoted} status --hook ${target}`;
}

/** The paths given to `userHookCommand`; empty for any other line. */
export function programOf(command: string): string[] {
  if (!isStatusHookCommand(command)) return [];
  if (command.endsWith(` ${SCOPE_VARIABLE}=user`)) {
    const words = command.slice(0, command.lastIndexOf(" status --hook ")).match(/(?:"[^"]*"|\S)+/g) ?? [];
    return words.map((word) => word.replaceAll('"', ""));
  }
  if (!command.includes(`${SCOPE_VARIABLE}=user `)) return [];
  return [...command.matchAll(/'((?:'\\''|[^'])*)'/g)].map(([, path = ""]) => path.replaceAll("'\\''", "'"));
}

/** The file that holds a target's user-level hook. */
export function userHookFile(target: HookHarness, { env, home }: Pick<CheckContext, "env" | "home">): string {
  const { folder, file, variable } = protocolOf(target).userHooks;
  const moved = variable && env[variable];
  return join(moved && isAbsolute(moved) ? moved : join(home, folder), file);
}
