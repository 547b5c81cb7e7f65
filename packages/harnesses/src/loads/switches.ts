import { childPath, getAt, listOf, type Fields } from "@ws/repo";
import type { Target } from "../model/target.js";
import { settingsAt } from "./accepted.js";
import { loadingOf } from "./loading.js";
import type { Switchable, View } from "./types.js";
import { foldersSearched } from "./view.js";

function findSkillSwitch(target: Target, view: View, name: string): string | undefined {
  const { paths = [], at = [], value } = target.kinds.skill?.hideSkill ?? {};
  // ws writes its key with a closing `*`, and people write it without.
  const places = [at, at.map((key) => key.replace(/\*$/, ""))];
  const isNamed = (setting: unknown): boolean => listOf(setting).includes(name) || getAt(setting, [name]) === value;
  return foldersSearched(view, loadingOf(target).skill ?? {})
    .flatMap((folder) => paths.map((path) => childPath(folder, path)))
    .find((path) => places.some((place) => isNamed(getAt(settingsAt(target, view, path), place))));
}

/** The settings file that switches something off for a harness, if one does. */
export function findSwitch(target: Target, view: View, item: Switchable): string | undefined {
  const { paths = [], userPath, isUserOnly, turnsOff } = loadingOf(target).switches ?? {};
  const files = [...paths.map((path) => childPath(view.start, path)), ...(item.kind === "hook" ? [item.path] : [])];
  const saysSo = (settings: Fields | undefined): boolean =>
    settings !== undefined && turnsOff?.(settings, item, view) === true;
  if (userPath && saysSo(view.around?.userSettings?.(target, userPath))) return `~/${userPath}`;
  const found = isUserOnly && !target.scope ? undefined : files.find((path) => saysSo(settingsAt(target, view, path)));
  return found ?? (item.kind === "skill" ? findSkillSwitch(target, view, item.name) : undefined);
}
