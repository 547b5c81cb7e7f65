import { setTimeout as sleep } from "node:timers/promises";
import { sameData } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { openAlarm, type Alarm } from "./watch-alarm.js";
import { findWatched, type Watched } from "./watched.js";

/** How long files must stay as they are before a publish, since an editor or git changes them in several steps. */
const REST_MS = 100;

function look(load: () => Workspace): Watched {
  try {
    return findWatched(load());
  } catch (error) {
    // The publish that this change sets off reports the cause.
    return { files: new Map([["", String(error)]]), folders: new Map() };
  }
}

const isSame = (a: Map<string, string>, b: Map<string, string>): boolean => sameData([...a], [...b]);

/** Calls `run` now, and again whenever the vault, a mirrored file or `ws.yaml` has changed and come to rest, until `signal` aborts. */
export async function watchWorkspace(load: () => Workspace, run: () => void, signal: AbortSignal): Promise<void> {
  // An alarm only says when to look. The files decide, so a write to any other file sets off no publish.
  let previous = look(load);
  let published = previous.files;
  let alarm: Alarm | undefined;
  run();
  try {
    while (!signal.aborted) {
      if (!alarm || !isSame(alarm.folders, previous.folders)) {
        await alarm?.close();
        // No wait follows, because what has changed meanwhile rings no alarm.
        alarm = await openAlarm(previous.folders, signal);
      } else if (isSame(previous.files, published)) await alarm.wait();
      await sleep(REST_MS);
      alarm.reset();
      const current = look(load);
      if (!signal.aborted && !isSame(current.files, published) && isSame(current.files, previous.files)) {
        published = current.files;
        run();
      }
      previous = current;
    }
  } finally {
    await alarm?.close();
  }
}
