import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { addSource, updateSources } from "../packages/sources/src/index.js";
import { loadWorkspace } from "../packages/workspace/src/index.js";
import { commitAll, gitRepo } from "./git.js";
import { writeFiles } from "./scratch.js";
import { FIVE, repo } from "./workspace.js";

export function upstream(files) {
  const root = gitRepo(files);
  commitAll(root);
  const change = (more) => {
    for (const [path, text] of Object.entries(more))
      if (text === undefined) rmSync(join(root, path));
      else writeFiles(root, { [path]: text });
    commitAll(root);
  };
  return { root, url: pathToFileURL(root).href, change };
}

export async function added(files, options = {}, own = {}) {
  const [source, root] = [upstream(files), repo(FIVE, own)];
  const result = await addSource(loadWorkspace(root), source.url, { name: "kit", ...options });
  return { source, root, result, update: (more) => updateSources(loadWorkspace(root), [], more) };
}
