import { basename, join } from "node:path";
import { forgetAnswers } from "@ws/answers";
import { stateDir } from "@ws/appdata";
import { eject as leave, planEject } from "@ws/migrate";
import { forgetSeal } from "@ws/prompt-roots";
import { changeFiles, contentAt, escapeText, openDisk, type Diagnostic } from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { isStatusHookCommand } from "@ws/status-checks";
import type { Context, Outcome } from "../command.js";
import { chosenWorkspace } from "../project.js";
import { PATHS_SHOWN, formatPaths } from "../publish/summary.js";
import { acceptedVersions } from "../roots/review.js";
import { uninstall } from "./status-install.js";

export function eject(
  context: Context,
  _args: [],
  { removeOutputs, dryRun = false }: { removeOutputs?: boolean; dryRun?: boolean },
): Outcome {
  const workspace = chosenWorkspace(context);
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  const keepIn = join(
    stateDir("ws", context),
    "ejected",
    `${context.user ? "user" : basename(workspace.root)}-${stamp}`,
  );
  const ofHooks: Diagnostic[] = [];
  const hookFiles: string[] = [];
  function beforeLeaving(): void {
    if (context.user) {
      const { diagnostics: found, data } = uninstall(context, [], {});
      ofHooks.push(...found);
      hookFiles.push(...data.hooks.filter(({ change }) => change === "removed").map(({ file }) => file));
    } else {
      const disk = openDisk(workspace);
      const real = disk.resolveFolderOf(SENTINEL_PATH);
      const before = contentAt(disk, real);
      if (before) changeFiles(disk, [{ real, before, after: undefined }]);
    }
    forgetSeal(workspace.root, { ...context, mounts: workspace.mounts });
    forgetAnswers({ ...context, root: workspace.root });
  }
  const { ok, root, diagnostics, changes } = (dryRun ? planEject : leave)(workspace, {
    removeOutputs,
    isOwnHook: (command) => isStatusHookCommand(command) && /='?project\b/.test(command),
    acceptedVersion: acceptedVersions(context, workspace),
    keepIn,
    beforeLeaving,
  });
  const listed = formatPaths(
    context.verbose || changes.length <= PATHS_SHOWN ? changes : changes.slice(0, PATHS_SHOWN),
    context,
  );
  const more =
    listed.split("\n").length <= changes.length
      ? `and ${changes.length - PATHS_SHOWN} more (--verbose lists all)\n`
      : "";
  const done = dryRun
    ? `Would remove ws.yaml and .ws/${context.user ? ', and every hook from "ws status install"' : ""}.`
    : `Removed ws.yaml and .ws/. Your settings and backups are in ${escapeText(keepIn)}.`;
  const hooks = hookFiles.map((file) => `Removed the status hook from ${escapeText(file)}.\n`).join("");
  return {
    root,
    diagnostics: [...diagnostics, ...ofHooks],
    text: ok ? `${listed}${more}${hooks}${done}\n` : undefined,
    data: {
      dryRun,
      changes: changes.map(({ action, path }) => ({ action, path })),
      keptIn: ok && !dryRun ? keepIn : undefined,
    },
  };
}
