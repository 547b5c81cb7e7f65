import { refuseUnsafe } from "@ws/fetch";
import {
  MANIFEST_FILE,
  RenderError,
  TEMPLATE_FILE,
  finding,
  foldPath,
  isWorkspaceState,
  pathProblem,
  resolveInside,
  type ReadLink,
} from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { inOwnTerms } from "../engine/fetch.js";
import { linkAt } from "./disk.js";
import { TEMPLATE_FAULTS } from "./fetch-errors.js";
import { BASE_FOLDER } from "./record.js";
import type { Template } from "./types.js";

const OWN_PATHS = [".ws", ".ws/.gitignore", ".ws/backups", ".ws/backups/conflicts", BASE_FOLDER, TEMPLATE_FILE];

/** Refuses a template that would reach outside the workspace through its own links, the workspace's, or both. */
export function checkLinks(workspace: string, template: Template, alsoTouched: Iterable<string>): void {
  const linked = OWN_PATHS.find((path) => linkAt(workspace, path) !== undefined);
  if (linked) throw new RenderError(finding("unsafe-path.template", { linked }));

  const links = [...template.files].filter(([, file]) => file.link);
  const targets = new Map(links.map(([path, file]) => [foldPath(path), file.content.toString()]));
  const shipped: ReadLink = (path) => targets.get(foldPath(path));
  const known = new Map<string, string | undefined>();
  const existing: ReadLink = (path) => {
    if (!known.has(path)) known.set(path, linkAt(workspace, path));
    return known.get(path);
  };
  refuse(links.filter(([path]) => /^$|\0/.test(shipped(path) ?? "")).map(([path]) => [path, "is a broken link"]));

  // Where both have a link, either may be the one that stays.
  const views: ReadLink[] = [(path) => shipped(path) ?? existing(path), (path) => existing(path) ?? shipped(path)];
  const paths = new Set([...template.files.keys(), ...alsoTouched]);
  refuse(views.flatMap((view) => [...linkProblems(paths, shipped, view)]));
}

function* linkProblems(paths: Set<string>, shipped: ReadLink, view: ReadLink): Generator<[string, string]> {
  const sentinel = locate(SENTINEL_PATH, view);
  if (!isAllowed(sentinel)) yield [".claude", "is a link that leaves the workspace's own files"];
  for (const path of paths) {
    const place = locate(path, view);
    if (place === MANIFEST_FILE && path === MANIFEST_FILE) continue;
    if (!isAllowed(place)) yield [path, "is behind a link that leaves the workspace's own files"];
    else if (sentinel && foldPath(place) === foldPath(sentinel)) yield [path, `would become ${SENTINEL_PATH}`];
    const target = shipped(path);
    if (target === undefined || place === undefined) continue;
    const end = resolveInside(place, (step) => (step === place ? target : view(step)));
    if (!isAllowed(end)) yield [path, `is a link to ${JSON.stringify(target)}, which leaves the workspace's own files`];
  }
}

/** Where a write to `path` lands. A link at the path itself is replaced, not followed. */
function locate(path: string, view: ReadLink): string | undefined {
  const slash = path.lastIndexOf("/");
  const folder = resolveInside(path.slice(0, slash + 1), view);
  return folder === undefined ? undefined : `${folder && `${folder}/`}${path.slice(slash + 1)}`;
}

function isAllowed(place: string | undefined): place is string {
  return place === "" || (place !== undefined && !pathProblem(place) && !isWorkspaceState(place));
}

function refuse(problems: [path: string, problem: string][]): void {
  try {
    refuseUnsafe(problems);
  } catch (error) {
    throw inOwnTerms(error, TEMPLATE_FAULTS);
  }
}
