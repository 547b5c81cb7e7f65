import { eject as leave, planEject, type Ejected } from "@ws/migrate";
import { escapeText } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { andMore } from "../output/and-more.js";
import { chosenWorkspace } from "../project.js";
import { PATHS_SHOWN, formatPaths } from "../publish/summary.js";

export function eject(
  context: Context,
  _args: [],
  { removeOutputs, dryRun = false }: { removeOutputs?: boolean; dryRun?: boolean },
): Outcome {
  const workspace = chosenWorkspace(context);
  const options = { removeOutputs, env: context.env, home: context.home };
  const { ok, root, diagnostics, changes, keptIn, hookFiles }: Ejected = dryRun
    ? { ...planEject(workspace, options), hookFiles: [] }
    : leave(workspace, options);
  const listed = context.verbose ? changes : changes.slice(0, PATHS_SHOWN);
  const more = listed.length < changes.length ? `${andMore(changes.length - listed.length)}\n` : "";
  const hooks = hookFiles.map((file) => `Removed the status hook from ${escapeText(file)}.\n`).join("");
  const done =
    keptIn === undefined
      ? `Would remove ws.yaml and .ws/${context.user ? ', and every hook from "ws status install"' : ""}.`
      : `Removed ws.yaml and .ws/. Your settings and backups are in ${escapeText(keptIn)}.`;
  return {
    root,
    diagnostics,
    text: ok ? `${formatPaths(listed, context)}${more}${hooks}${done}\n` : undefined,
    data: { dryRun, changes: changes.map(({ action, path }) => ({ action, path })), keptIn },
  };
}
