import { findKeyOffset, readYaml } from "@ws/overrides-render/internal";
import {
  CONFIG_FILE,
  conflictError,
  diagnostic,
  findConflict,
  positionAt,
  toDiagnostic,
  toLf,
  type Diagnostic,
  type Place,
} from "@ws/repo";
import type { Config } from "./config-type.js";
import { CONFIG } from "./definition.js";

export type { Config };

export function defaultConfig(): Config {
  return CONFIG.fallback();
}

export function placeInConfig(text: string, path: readonly (string | number)[]): Place {
  return { file: CONFIG_FILE, ...positionAt(text, findKeyOffset(text, path) ?? 0) };
}

/** A bad value takes its default. The names of targets stay as written; planning checks them. */
export function parseConfig(text: string): { config: Config; diagnostics: Diagnostic[] } {
  const conflict = findConflict(text);
  if (conflict !== undefined)
    return { config: defaultConfig(), diagnostics: [toDiagnostic(conflictError(text, conflict), CONFIG_FILE)] };
  const parsed = readYaml(toLf(text), { file: CONFIG_FILE });
  const { diagnostics } = parsed;
  if (!parsed.ok) return { config: defaultConfig(), diagnostics };
  const config = CONFIG.read(parsed.data, {
    path: [],
    report(severity, code, message, path) {
      diagnostics.push(diagnostic(severity, code, message, placeInConfig(text, path)));
    },
  });
  return { config: config ?? defaultConfig(), diagnostics };
}
