import { CONFIG_FILE, openDisk, rewriteFile } from "@ws/repo";
import type { Workspace } from "../load.js";
import { editConfig } from "./edit.js";
import { configSchemaComment, writeConfigSchema } from "./schema-file.js";

/** Sets one value in `ws.yaml`, or removes it with `undefined`. Every other byte stays. Hold the workspace's lock. */
export function setInConfig(workspace: Workspace, path: readonly string[], value: unknown): void {
  const disk = openDisk(workspace);
  const heading = disk.exists(CONFIG_FILE) ? "" : configSchemaComment(workspace);
  rewriteFile(disk, CONFIG_FILE, Buffer.concat([Buffer.from(heading), editConfig(disk, [{ path, value }])]));
  if (heading) writeConfigSchema(workspace);
}
