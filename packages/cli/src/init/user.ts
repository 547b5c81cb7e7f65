import { CONFIG_FILE, absoluteOf, escapeText, makeFolder, openDisk, rewriteFile, withTilde } from "@ws/repo";
import { configSchemaComment, loadUserWorkspace, targetsInUse, writeConfigSchema } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";

/** Writes a person's own `ws.yaml`, for the harnesses that they use, and makes the vault. */
export function initUser(context: Context): Outcome {
  const workspace = loadUserWorkspace(context);
  const { root, config, configured } = workspace;
  const where = escapeText(withTilde(root, workspace.home ?? context.home));
  if (configured) {
    const data = { root, state: "already-initialised", override: false, changes: [] };
    return { root, diagnostics: workspace.diagnostics, text: `${where} is already initialised.\n`, data };
  }
  const targets = targetsInUse(workspace);
  const disk = openDisk(workspace);
  rewriteFile(
    disk,
    CONFIG_FILE,
    `${configSchemaComment(workspace)}# The harnesses that your own notes are published to. \`ws matrix\` lists them all.\ntargets: [${targets.join(", ")}]\n`,
  );
  writeConfigSchema(workspace);
  makeFolder(absoluteOf(disk, disk.resolve(config.vault)));
  const first =
    targets.length > 0
      ? `Initialised ${where} for ${targets.join(", ")}.`
      : `Initialised ${where}. No harness has a folder in your home yet, so list yours under "targets" in ${CONFIG_FILE} there.`;
  const next = `Write notes in ${where}/${config.vault}, or share what one harness has with \`ws mirror\`. Then run \`ws publish\`.`;
  const changes = [{ path: CONFIG_FILE, action: "added" }];
  return {
    root,
    diagnostics: [],
    text: `${first}\n${next}\n`,
    data: { root, state: "initialised", override: false, targets, changes },
  };
}
