import type { OwnRule } from "../model/policy.js";
import type { Target } from "../model/target.js";
import { findHarness } from "../registry.js";
import { settingsAt } from "./accepted.js";
import { loadingOf } from "./loading.js";
import type { View } from "./types.js";
import { filesByTemplate, foldersSearched } from "./view.js";

/** The permission rules that a harness takes from its own files when it starts in the view's folder. */
export function loadOwnRules(target: Target, view: View): OwnRule[] {
  const folders = target.scope ? ["."] : foldersSearched(view, loadingOf(target).hook ?? {});
  return folders.flatMap(
    (folder) =>
      findHarness(target.id)?.policy?.rules({
        isUsers: target.scope !== undefined,
        files: (template) => filesByTemplate(view, folder, template),
        settings: (path) =>
          (path.startsWith(folder === "." ? "" : `${folder}/`) && settingsAt(target, view, path)) || {},
        text: (path) => view.textOf(view.tree.read(path)).text,
      }) ?? [],
  );
}
