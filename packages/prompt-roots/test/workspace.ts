import { rmSync } from "node:fs";
import { join } from "node:path";
import { homeEnv, scratch, writeFiles, type Files } from "../../../test-support/scratch.js";
import { acceptChanges, describeFinding, listRoots, reviewWorkspace, type ReviewOptions } from "../src/index.js";

export const fence = (id: string, body: string, family = "WS") =>
  `<!-- ${family}:BEGIN ${id} v=1 -->\n${body}\n<!-- ${family}:END ${id} -->\n`;

/** A project and a user of its own. */
export function workspace(files: Files, extra: ReviewOptions = {}) {
  return user(scratch(files), extra);
}

/** Someone with no seal yet. */
export function user(root: string, extra: ReviewOptions = {}) {
  const home = scratch();
  const options: ReviewOptions = { home, env: { PATH: process.env.PATH, ...homeEnv(home) }, ...extra };
  const review = () => reviewWorkspace(root, options);
  return {
    root,
    home,
    options,
    review,
    accept: (...paths: string[]) => acceptChanges(root, { ...options, paths, team: true }),
    changes: () => review().findings.map(describeFinding),
    paths: () => listRoots(review()).map(({ path }) => path),
    write: (more: Files) => writeFiles(root, more),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
  };
}

export function accepted(files: Files, extra: ReviewOptions = {}) {
  const project = workspace(files, extra);
  project.accept();
  return project;
}
