import type { Dirent } from "node:fs";
import { remembered } from "../data/values.js";
import { listFolder } from "../files/probe.js";
import { orNothing } from "../findings/errors.js";
import { spawnGit } from "./spawn-git.js";
import type { Snapshot } from "./types.js";

// An `import` of node:fs makes Node load its stream and promise halves too, which a start-up hook would pay for.
const fs = process.getBuiltinModule("node:fs");
const OR_NOTHING = { throwIfNoEntry: false } as const;

/** The disk as it is at each moment, for code that writes. It keeps nothing. */
export const LIVE: Snapshot = {
  status: (path) => fs.lstatSync(path, OR_NOTHING),
  statusBehindLinks: (path) => fs.statSync(path, OR_NOTHING),
  list: (folder) => fs.readdirSync(folder, { withFileTypes: true }),
  entry: (folder, name) => listFolder(folder).find((entry) => entry.name === name),
  linkText: (path) => fs.readlinkSync(path),
  git: (root, args) => spawnGit(root, args),
  willRead() {},
  recall: (_path, _topic, work) => work(),
};

/** Make one for a run that only reads, and use it no further once anything has been written. */
export function takeSnapshot(): Snapshot {
  const status = remembered(LIVE.status);
  const list = remembered(LIVE.list);
  const byName = remembered(
    (folder): ReadonlyMap<string, Dirent> =>
      // Most folders that are asked for in vain do not exist, and a failed listing costs far more than a status.
      new Map(orNothing(() => status(folder) && list(folder))?.map((entry) => [entry.name, entry])),
  );
  const git = remembered((question) => spawnGit(...(JSON.parse(question) as [string, string[]])));
  return {
    ...LIVE,
    status,
    statusBehindLinks: (path) => (status(path)?.isSymbolicLink() ? LIVE.statusBehindLinks(path) : status(path)),
    list,
    entry: (folder, name) => byName(folder).get(name),
    git: (root, args) => git(JSON.stringify([root, args])),
  };
}
