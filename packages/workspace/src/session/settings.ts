import { KINDS, defineTarget, readKind, type ExtraKeys, type Target } from "@ws/harnesses";
import { findTarget, unknownTarget } from "@ws/harnesses/targets";
import type { RenderOptions } from "@ws/overrides-render";
import { CONFIG_FILE, finding, readText, unique, type Diagnostic, type Disk, type Place } from "@ws/repo";
import { placeInConfig, type Config } from "../config/parse.js";
import type { Workspace } from "../load.js";

export interface Settings {
  targets: Target[];
  render: RenderOptions;
  diagnostics: Diagnostic[];
}

/** Holds the names in `ws.yaml` against the matrix. */
export function readSettings({ config }: Workspace, disk: Disk, custom: readonly Target[] | undefined): Settings {
  const diagnostics: Diagnostic[] = [];
  const place = (path: string[]): Place => placeInConfig(readText(disk, CONFIG_FILE) ?? "", path);
  const find = (name: string, path: string[]): Target[] => {
    const target = findTarget(name, custom);
    if (!target) diagnostics.push(unknownTarget(name, place(path), custom));
    return target ? [target] : [];
  };
  const extraKeys: ExtraKeys = {};
  for (const [name, kinds] of Object.entries(config.extraKeys)) {
    const [target] = find(name, ["extraKeys", name]);
    for (const [word, keys] of Object.entries(kinds)) {
      const kind = readKind(word);
      if (!kind)
        diagnostics.push(finding("unknown-kind.setting", { word, kinds: KINDS }, place(["extraKeys", name, word])));
      else if (target)
        extraKeys[target.id] = { ...extraKeys[target.id], [kind]: [...(extraKeys[target.id]?.[kind] ?? []), ...keys] };
    }
  }
  const targets = unique(config.targets.flatMap((name) => find(name, ["targets"])));
  return { targets, render: { vault: config.vault, stem: config.stem, extraKeys, targets: custom }, diagnostics };
}

/** The caller's own targets, and a stand-in that takes nothing for each that another publisher serves. */
export function withOtherTargets(
  { otherTargets }: Config,
  custom: readonly Target[] | undefined,
): readonly Target[] | undefined {
  const others = (otherTargets ?? []).filter((id) => !findTarget(id, custom));
  return others.length > 0 ? [...(custom ?? []), ...others.map((id) => defineTarget({ id, kinds: {} }))] : custom;
}
