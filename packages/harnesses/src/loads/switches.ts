import { childPath, getAt, listOf } from "@ws/repo";
import type { Target } from "../model/target.js";
import { loadingOf } from "./loading.js";
import type { Switchable, View } from "./types.js";
import { foldersSearched, parseAt } from "./view.js";

function findSkillSwitch(target: Target, view: View, name: string): string | undefined {
  const { paths = [], at = [], value } = target.kinds.skill?.hideSkill ?? {};
  // ws writes its key with a closing `*`, and people write it without.
  const places = [at, at.map((key) => key.replace(/\*$/, ""))];
  const isNamed = (setting: unknown): boolean => listOf(setting).includes(name) || getAt(setting, [name]) === value;
  return foldersSearched(view, loadingOf(target).skill ?? {})
    .flatMap((folder) => paths.map((path) => childPath(folder, path)))
    .find((path) => places.some((place) => isNamed(getAt(parseAt(view, path)?.fields, place))));
}

/** The settings file that switches something off for a harness, if one does. */
export function findSwitch(target: Target, view: View, item: Switchable): string | undefined {
  const { paths = [], turnsOff } = loadingOf(target).switches ?? {};
  const files = [...paths.map((path) => childPath(view.start, path)), ...(item.kind === "hook" ? [item.path] : [])];
  const found = files.find((path) => {
    const settings = turnsOff && parseAt(view, path)?.fields;
    return settings && turnsOff(settings, item, view);
  });
  return found ?? (item.kind === "skill" ? findSkillSwitch(target, view, item.name) : undefined);
}
