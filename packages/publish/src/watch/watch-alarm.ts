import { dirname, resolve } from "node:path";

const POLL_MS = 1000;

/** Rings when anything happens directly inside one of some folders. */
export interface Alarm {
  folders: Map<string, string>;
  /** Ends once it has rung since the last `reset`, or the signal has aborted. */
  wait(): Promise<void>;
  reset(): void;
  close(): Promise<void>;
}

/** Only folders are watched, since a watcher on a file is lost when an editor saves by renaming. */
export async function openAlarm(folders: Map<string, string>, signal: AbortSignal): Promise<Alarm> {
  let hasRung = false;
  let wake: (() => void) | undefined;
  let timer: NodeJS.Timeout | undefined;
  function ring(): void {
    hasRung = true;
    wake?.();
  }
  function poll(): void {
    timer ??= setInterval(ring, POLL_MS);
  }

  // Given the top of the file system, chokidar drops its other watchers at the first change there.
  const watchable = [...folders.keys()].filter((folder) => dirname(folder) !== folder);
  const { watch } = await import("chokidar");
  const watcher = watch(watchable, {
    depth: 0,
    ignoreInitial: true,
    followSymlinks: false,
    // A path that is given has no stats at first. Its entries all have them.
    ignored: (path, stats) => stats !== undefined && !folders.has(resolve(path)),
  });
  // An error is most often the system's limit on watchers.
  watcher.on("raw", ring).on("error", poll);
  signal.addEventListener("abort", ring);
  if (watchable.length === 0 || watchable.length < folders.size) poll();
  if (watchable.length > 0) await new Promise<void>((ready) => watcher.once("ready", ready));

  return {
    folders,
    wait: () => (hasRung || signal.aborted ? Promise.resolve() : new Promise((done) => (wake = done))),
    reset() {
      hasRung = false;
    },
    close() {
      signal.removeEventListener("abort", ring);
      clearInterval(timer);
      return watcher.close();
    },
  };
}
