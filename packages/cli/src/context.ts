import { homedir } from "node:os";
import { resolve } from "node:path";
import { IN_PROJECT } from "@ws/repo";
import { version } from "../package.json";
import type { Context } from "./command.js";
import { createPaint, createProgress } from "./output/terminal.js";

export interface GlobalFlags {
  cwd?: string;
  json?: boolean;
  user?: boolean;
  verbose?: boolean;
}

export function createContext(flags: GlobalFlags): Context {
  const { env, stdout, stderr } = process;
  return {
    cwd: resolve(flags.cwd ?? "."),
    env,
    home: homedir(),
    version,
    json: flags.json === true,
    user: flags.user === true,
    address: IN_PROJECT,
    verbose: flags.verbose === true,
    stdout,
    stderr,
    paint: { stdout: createPaint(stdout, env), stderr: createPaint(stderr, env) },
    progress: createProgress(stderr, env),
  };
}
