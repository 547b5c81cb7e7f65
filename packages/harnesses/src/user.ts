import { isAbsolute, join } from "node:path";
import { RUNNER_FOLDER } from "@ws/hook-runner";
import { groupBy, isInside, realPathSoFar, uniqueBy, type Mount } from "@ws/repo";
import { RULE_TEXT_PATH, templateFolder } from "./model/locations.js";
import type { Target } from "./model/target.js";
import { withKindChanges, type UserFacts } from "./model/user.js";
import { HARNESSES } from "./registry.js";

// The harnesses' own folders in a person's home, taken together.

type Env = Readonly<Record<string, string | undefined>>;

/** A relative value would put files wherever ws was started, so it is ignored. */
function movedFolder({ movedBy }: UserFacts, env: Env): string | undefined {
  const value = movedBy && env[movedBy.variable];
  return value && isAbsolute(value) ? join(value, movedBy.below ?? "") : undefined;
}

/** Where a harness's folder is, without following links. */
function userFolderOf(user: UserFacts, env: Env, home: string): string {
  return movedFolder(user, env) ?? join(home, user.folder);
}

/** Each harness's folder and files under their usual names, wherever they are now. */
export function harnessMounts(env: Env, home: string): Mount[] {
  const mounts = HARNESSES.flatMap(({ user }): Mount[] => {
    if (!user) return [];
    const [at, usual] = [userFolderOf(user, env, home), join(home, user.folder)].map(realPathSoFar) as [string, string];
    const moved = movedFolder(user, env) === undefined ? undefined : at;
    const beside = (user.filesBeside ?? []).map((path) => ({
      path,
      at: join(moved ?? realPathSoFar(home), path),
      isMoved: moved !== undefined,
    }));
    const others = (user.otherFolders ?? []).map((path) => ({ path, at: realPathSoFar(join(home, path)) }));
    return [{ path: user.folder, at, isMoved: at !== usual }, ...beside, ...others];
  });
  return uniqueBy(mounts, ({ path }) => path);
}

/** A target as it is laid out in the home folder. One of which that is not known takes nothing there. */
export function placeForUser(target: Target, mounts: readonly Mount[]): Target {
  const factsOf = (id: string): UserFacts | undefined => HARNESSES.find((harness) => harness.id === id)?.user;
  const user = factsOf(target.id);
  if (target.scope) return target;
  if (!user) return { ...target, scope: "user", markers: [], kinds: {} };
  const isMoved = (id: string): boolean =>
    mounts.some(({ path, isMoved: moved }) => moved && path === factsOf(id)?.folder);
  return {
    ...withKindChanges({ ...target, kinds: { ...target.kinds, ...target.userOnlyKinds } }, user.kinds(isMoved)),
    scope: "user",
    markers: [user.folder],
  };
}

/** Each user-level file or folder that a harness obeys, with the ids of those that do. */
export function userRoots(): { path: string; readers: string[] }[] {
  const all = HARNESSES.flatMap(({ id, user }) =>
    (user?.roots ?? []).map((path) => ({ id, path: path.replace(/\/$/, "") })),
  );
  const own = [RUNNER_FOLDER, templateFolder(RULE_TEXT_PATH)].map((path) => ({ path, readers: [] }));
  return [
    ...own,
    ...Array.from(
      groupBy(all, ({ path }) => path),
      ([path, same]) => ({ path, readers: same.map(({ id }) => id) }),
    ),
  ];
}

/** A target with its files for one person in place of those that a team shares. */
export function placeLocally(target: Target): Target {
  return withKindChanges(target, HARNESSES.find(({ id }) => id === target.id)?.localFiles ?? {});
}

/** The settings files among those. */
export function localPathsOf({ id }: Target): string[] {
  const { hook, permission } = HARNESSES.find((harness) => harness.id === id)?.localFiles ?? {};
  return [hook?.path ?? [], permission?.settings ?? []].flat();
}

export function isHarnessOwnFolder(path: string): boolean {
  return HARNESSES.some(({ user }) => user?.ownFolders?.some((folder) => isInside(path, folder)));
}
