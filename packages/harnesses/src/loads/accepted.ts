// What a harness takes from its settings files, once it has checked them.
import { posix } from "node:path";
import { childPath, folderOf, isPlainPath, merge, remembered, type Fields } from "@ws/repo";
import { templatePattern } from "../model/locations.js";
import type { Target } from "../model/target.js";
import {
  judgeFields,
  judgeJson,
  refusedWhole,
  type SettingsFault,
  type SettingsFile,
  type Verdict,
} from "../settings/judge.js";
import { refused } from "../settings/shape.js";
import type { View } from "./types.js";
import { filesByTemplate, parseAt } from "./view.js";

/** One fault, with the file that it is in. */
export interface Rejection extends SettingsFault {
  path: string;
}

function filesKnownTo({ id, scope }: Target, view: View): { file: SettingsFile; templates: string[] }[] {
  return (view.factsOf(id)?.settingsFiles ?? []).map((file) => ({
    file,
    templates: (scope ? file.userPaths : file.paths) ?? [],
  }));
}

const patternOf = remembered((template) => new RegExp(`(?:^|/)${templatePattern(template)}$`, "s"));

/** One settings file is asked about for each item that it could switch off. */
const VERDICTS = new WeakMap<Buffer, Map<SettingsFile, Verdict>>();

function judge(file: SettingsFile, view: View, path: string, bytes: Buffer): Verdict {
  if (file.syntax !== "other") {
    const known = VERDICTS.get(bytes) ?? new Map<SettingsFile, Verdict>();
    const verdict = known.get(file) ?? judgeJson(file, bytes);
    VERDICTS.set(bytes, known.set(file, verdict));
    return verdict;
  }
  const { fields } = view.parse(path, bytes);
  // Frontmatter that does not parse is a matter of the one document.
  if (!fields) return path.endsWith(".toml") ? refusedWhole(file, "invalid TOML") : { kept: undefined, faults: [] };
  const isMissing = (written: unknown): boolean => {
    const named = posix.join(folderOf(path), String(written));
    return typeof written === "string" && !/^[~/]/.test(written) && isPlainPath(named) && !view.tree.kindOf(named);
  };
  const key = file.namesFiles?.find((name) => isMissing(fields[name]));
  return judgeFields(
    key
      ? {
          ...file,
          shape: { [key]: refused(`names a file that does not exist; its path counts from ${folderOf(path)}`) },
        }
      : file,
    fields,
  );
}

/** Undefined for a file that is absent, or that ws does not know the harness to check. */
export function verdictOn(target: Target, view: View, path: string): Verdict | undefined {
  const bytes = view.tree.read(path);
  const known =
    bytes && filesKnownTo(target, view).find(({ templates }) => templates.some((one) => patternOf(one).test(path)));
  return known && judge(known.file, view, path, bytes);
}

/** A settings file's keys, less all that the harness drops. */
export function settingsAt(target: Target, view: View, path: string): Fields | undefined {
  const verdict = verdictOn(target, view, path);
  return verdict ? verdict.kept : parseAt(view, path)?.fields;
}

/** The person's settings with the project's on top. */
export function joinedSettings(target: Target, view: View): Fields {
  const { paths = [], userPath } = view.factsOf(target.id)?.loading?.switches ?? {};
  const own = userPath && view.around?.userSettings?.(target, userPath);
  return paths.map((path) => settingsAt(target, view, childPath(view.start, path)) ?? {}).reduce(merge, own || {});
}

/** The faults in the settings of one folder. */
export function findRejections(target: Target, view: View, folder = "."): Rejection[] {
  return filesKnownTo(target, view)
    .flatMap(({ templates }) => templates)
    .flatMap((template) => filesByTemplate(view, folder, template))
    .flatMap((path) => verdictOn(target, view, path)?.faults.map((fault) => ({ ...fault, path })) ?? []);
}
