import { hooksByEvent, type Target } from "@ws/harnesses";
import { commandOf, openEditor, parseSettings, recordPart, type Records } from "@ws/outputs";
import { readHookPlugin } from "@ws/overrides-render/internal";
import { CONFIG_FILE, decodeLeniently, hashContent, nameOf, toLf, unlessFaulty, type Disk } from "@ws/repo";
import { findHooks } from "./hook-entries.js";

const NOTE = CONFIG_FILE;

function recordsIn(
  disk: Disk,
  { id, kinds: { hook } }: Target,
  isOwn: (command: string) => boolean,
): Pick<Records, "files" | "parts"> {
  // A file that cannot be read is reported by the comparison.
  const file = hook && unlessFaulty(() => disk.read(hook.path));
  const text = file ? toLf(decodeLeniently(file.bytes)) : "";
  const from = { note: NOTE, targets: [id] };
  if (!hook || !file) return { files: new Map(), parts: [] };
  if (hook.format === "plugin") {
    const hooks = readHookPlugin(text) ?? [];
    const isWhole = hooks.length > 0 && hooks.every(({ entry }) => isOwn(String(entry.command)));
    return { files: new Map(isWhole ? [[hook.path, [{ hash: hashContent(file.bytes), ...from }]]] : []), parts: [] };
  }
  const found = unlessFaulty(() => {
    const editor = openEditor(hook.path, text, {});
    return Object.keys(hooksByEvent(hook, parseSettings(hook.path, text))).flatMap((event) =>
      findHooks(hook, editor, event),
    );
  });
  const parts = (found ?? []).filter((part) => isOwn(commandOf(part) ?? ""));
  return { files: new Map(), parts: parts.map((part) => recordPart({ ...part, file: hook.path, ...from })) };
}

/** The records, with the hooks that `isOwn` tells by their command. */
export function withTakenOver(
  disk: Disk,
  targets: readonly Target[],
  records: Records,
  isOwn: ((command: string) => boolean) | undefined,
): Records {
  if (!isOwn) return records;
  const found = targets.map((target) => recordsIn(disk, target, isOwn));
  const parts = found.flatMap((one) => one.parts);
  // With no record of which lists were there before, one that is emptied goes too, and so does a file with ws's name.
  const scaffolds = parts.map(({ file, at }) => {
    const containers = { "/hooks": null, [`/${at.join("/")}`]: null };
    return [disk.resolve(file), { containers, created: nameOf(file).startsWith("ws-") || undefined }] as const;
  });
  return {
    ...records,
    files: new Map([...records.files, ...found.flatMap(({ files }) => [...files])]),
    parts: [...records.parts, ...parts],
    scaffolds: new Map([...scaffolds, ...records.scaffolds]),
  };
}
