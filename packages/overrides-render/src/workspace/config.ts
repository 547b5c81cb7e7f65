import { posix } from "node:path";
import {
  CONFIG_FILE,
  diagnostic,
  didYouMean,
  isMap,
  isSafePath,
  mapValues,
  positionAt,
  readFlag,
  show,
  splitList,
  toLf,
  type Diagnostic,
  type Fields,
  type Place,
  type Severity,
} from "@ws/repo";
import { findKeyOffset } from "../yaml/document.js";
import { readYaml } from "../yaml/read.js";

/** `ws.yaml`, with defaults filled in. */
export interface Config {
  /** As written. Planning folds and checks the names, so that reading the file does not load the matrix. */
  targets: string[];
  vault: string;
  stem: string;
  /** Target, then kind, then key names to accept besides those in the matrix. */
  extraKeys: Record<string, Record<string, string[]>>;
  roots: { include: string[]; exclude: string[]; unfenced: "report" | "ignore" };
  /** `checks` is passed on unread, for `@ws/status-checks`. */
  status: { hook: boolean; disable: string[]; checks: unknown[] };
}

export function defaultConfig(): Config {
  return {
    targets: [],
    vault: "vault",
    stem: "ap",
    extraKeys: {},
    roots: { include: [], exclude: [], unfenced: "report" },
    status: { hook: false, disable: [], checks: [] },
  };
}

export function placeInConfig(text: string, path: readonly string[]): Place {
  return { file: CONFIG_FILE, ...positionAt(text, findKeyOffset(text, path) ?? 0) };
}

/** Checked by hand rather than with zod, because the start-up hook reads this file. A bad value takes its default. */
export function parseConfig(text: string): { config: Config; diagnostics: Diagnostic[] } {
  const defaults = defaultConfig();
  const parsed = readYaml(toLf(text), { file: CONFIG_FILE });
  const { diagnostics } = parsed;
  if (!parsed.ok) return { config: defaults, diagnostics };

  const report = (severity: Severity, code: string, message: string, path: string[]): void =>
    void diagnostics.push(diagnostic(severity, code, message, placeInConfig(text, path)));

  function check<T>(
    value: unknown,
    path: string[],
    expected: string,
    read: (value: unknown) => T | undefined,
  ): T | undefined {
    if (value === undefined || value === null) return undefined;
    const result = read(value);
    if (result === undefined)
      report("error", "wrong-shape", `"${path.join(".")}" must be ${expected}, not ${show(value)}.`, path);
    return result;
  }

  const map = (value: unknown, path: string[]): Fields =>
    check(value, path, "a map", (it) => (isMap(it) ? it : undefined)) ?? {};

  const list = (value: unknown, path: string[]): string[] =>
    check(value, path, "a list of names", (it) => {
      if (typeof it === "string") return splitList(it);
      return Array.isArray(it) && it.every((item) => typeof item === "string") ? it : undefined;
    }) ?? [];

  function section(value: unknown, path: string[], shape: object): Fields {
    const known = Object.keys(shape);
    const fields: Fields = {};
    for (const [key, item] of Object.entries(map(value, path))) {
      const name = known.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
      if (name && name in fields) report("error", "wrong-shape", `"${name}" is given twice. Keep one.`, [...path, key]);
      else if (name) fields[name] = item;
      else
        report("warning", "unknown-key", `ws does not know the setting "${key}".${didYouMean(key, known)}`, [
          ...path,
          key,
        ]);
    }
    return fields;
  }

  const top = section(parsed.data, [], defaults);
  const roots = section(top.roots, ["roots"], defaults.roots);
  const status = section(top.status, ["status"], defaults.status);
  if (top.targets === undefined || top.targets === null) {
    report("error", "missing-field", '"targets" is required, for example "targets: [claude, codex]".', []);
  }
  const config: Config = {
    targets: list(top.targets, ["targets"]),
    vault: check(top.vault, ["vault"], "a folder inside the repository", readFolder) ?? defaults.vault,
    stem:
      check(
        top.stem,
        ["stem"],
        "a short word",
        (it) => /^[a-z][a-z0-9_]*(?=-?$)/i.exec(typeof it === "string" ? it : "")?.[0],
      ) ?? defaults.stem,
    extraKeys: mapValues(map(top.extraKeys, ["extraKeys"]), (kinds, target) =>
      mapValues(map(kinds, ["extraKeys", target]), (keys, kind) => list(keys, ["extraKeys", target, kind])),
    ),
    roots: {
      include: list(roots.include, ["roots", "include"]),
      exclude: list(roots.exclude, ["roots", "exclude"]),
      unfenced:
        check(roots.unfenced, ["roots", "unfenced"], '"report" or "ignore"', (it) =>
          (["report", "ignore"] as const).find((choice) => choice === String(it).toLowerCase()),
        ) ?? "report",
    },
    status: {
      hook: check(status.hook, ["status", "hook"], "true or false", readFlag) ?? false,
      disable: list(status.disable, ["status", "disable"]),
      checks: check(status.checks, ["status", "checks"], "a list", (it) => (Array.isArray(it) ? it : undefined)) ?? [],
    },
  };
  return { config, diagnostics };
}

function readFolder(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const folder = posix.normalize(value.replaceAll("\\", "/")).replace(/\/$/, "");
  return isSafePath(folder) ? folder : undefined;
}
