import { CONFIG_FILE, openDisk, rewriteFile } from "@ws/repo";
import type { Workspace } from "../load.js";
import { editConfig } from "./edit.js";
import { configSchemaComment, writeConfigSchema } from "./schema-file.js";

/** Sets one value in `ws.yaml`, or removes it with `undefined`. Every other byte stays. Hold the workspace's lock. */
export function setInConfig({ root, mounts }: Workspace, path: readonly string[], value: unknown): void {
  const disk = openDisk({ root, mounts });
  const heading = disk.exists(CONFIG_FILE) ? "" : configSchemaComment({ mounts });
  rewriteFile(disk, CONFIG_FILE, Buffer.concat([Buffer.from(heading), editConfig(disk, [{ path, value }])]));
  if (heading) writeConfigSchema({ root, mounts });
}
