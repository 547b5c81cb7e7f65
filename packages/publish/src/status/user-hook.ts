import { basename, join } from "node:path";
import { isStatusHookCommand, type Target } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { childPath, folderOf } from "@ws/repo";
import { defaultConfig, userDestination, type Workspace } from "@ws/workspace";
import { planPublish } from "../plan/plan.js";
import type { Plan } from "../plan/types.js";
import type { HomeOptions } from "../roots/review.js";

interface UserHookOptions extends HomeOptions {
  target: string;
  /** The harness's file for it, as an absolute path. */
  file: string;
  /** The hook that is to be there. Without one, it is taken out. */
  note?: Note;
}

/**
 * Plans the status hook in one harness's user-level settings, as a publish of that one note. It has a record of its
 * own, so that it needs no personal `ws.yaml`, and so that a publish of the person's notes leaves it alone. An entry
 * from an earlier release, which has no record, is taken over.
 */
export function planUserHook(user: Workspace, { target: id, file, note, env, home }: UserHookOptions): Plan {
  const mounts = (user.mounts ?? []).map((mount) =>
    mount.path === ".ws" ? { ...mount, at: join(mount.at, "status-hook", id) } : mount,
  );
  const workspace = {
    ...user,
    mounts,
    configured: true,
    config: { ...defaultConfig(), targets: [id] },
    diagnostics: [],
  };
  const usual = userDestination(workspace);
  const place = (target: Target): Target => {
    const placed = usual.place(target);
    const { hook } = placed.kinds;
    if (target.id !== id || !hook) return placed;
    return {
      ...placed,
      kinds: { ...placed.kinds, hook: { ...hook, path: childPath(folderOf(hook.path), basename(file)) } },
    };
  };
  return planPublish(workspace, {
    env,
    home,
    sources: [],
    extraNotes: note ? [note] : [],
    destination: { ...usual, place, takesOver: isStatusHookCommand, includesAway: !note },
  });
}
