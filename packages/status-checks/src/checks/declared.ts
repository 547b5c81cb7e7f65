import { delimiter, join, resolve } from "node:path";
import type { CheckContext } from "../context.js";
import { stat } from "../files.js";
import { ok, warn, type Check } from "../result.js";

/** A check as data, so that a project can add one without any of its code being run. Every condition given must hold. */
export interface CheckDeclaration {
  id: string;
  /** A file or folder that must exist. */
  file?: string | undefined;
  /** An environment variable that must be set and not empty. Its value is never shown. */
  env?: string | undefined;
  /** A program that must be on PATH. It is looked for, not run. */
  program?: string | undefined;
  /** Replaces the default warning. */
  message?: string | undefined;
  fix?: string | undefined;
}

/** Turns a declaration into a check. `file` is relative to `root`, by default the project's root. */
export function declaredCheck(declaration: CheckDeclaration, root?: string): Check {
  const { id, file, env, program, message, fix } = declaration;
  return {
    id,
    check(context) {
      const base = root ?? context.projectRoot ?? context.cwd;
      if (!file && !env && !program) return warn("The check tests nothing.", "Give it a file, an env or a program.");
      if (file && !stat(resolve(base, file)))
        return warn(message ?? `${file} does not exist.`, fix ?? `Create ${file}.`);
      if (env && !(Object.hasOwn(context.env, env) && context.env[env])) {
        return warn(message ?? `${env} is not set.`, fix ?? `Set ${env} before starting the harness.`);
      }
      if (program && !isOnPath(program, context)) {
        return warn(message ?? `${program} is not on PATH.`, fix ?? `Install ${program}.`);
      }
      return ok();
    },
  };
}

function isOnPath(program: string, { env }: CheckContext): boolean {
  const onWindows = process.platform === "win32";
  const endings = onWindows ? ["", ...(env.PATHEXT ?? ".EXE;.CMD;.BAT;.COM").split(";")] : [""];
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => {
      const stats = stat(join(folder, program + ending));
      return stats?.isFile() && (onWindows || (stats.mode & 0o111) !== 0);
    }),
  );
}
