import {
  describeFault,
  findHarness,
  findRejections,
  hookEntries,
  hooksByEvent,
  KIND_NOUNS,
  parseAt,
  placesOf,
  type Rejection,
  type Target,
  type View,
} from "@ws/harnesses";
import { lineOfSetting } from "@ws/outputs";
import {
  finding,
  findSampleFolder,
  getAt,
  hideSecretsInLine,
  isMap,
  plural,
  unique,
  type Diagnostic,
  type Fields,
} from "@ws/repo";
import { ownerOfSettings, textAt, type HarnessLoads } from "../surveys.js";

const entriesIn = (value: unknown): number => (isMap(value) ? Object.keys(value).length : 0);

/** How many limits, hooks and servers a file states, whether or not they arrive. */
function countStated(
  { kinds: { hook, mcp, permission } }: Target,
  path: string,
  fields: Fields,
): Record<string, number> {
  const stated = permission?.read?.rules("", fields).map(({ rule }) => rule.decision) ?? [];
  return {
    "deny rule": stated.filter((decision) => decision === "deny").length,
    "ask rule": stated.filter((decision) => decision === "ask").length,
    hook: hook ? hookEntries(hooksByEvent(hook, fields)).length : 0,
    server: mcp && placesOf(mcp).some((place) => path.endsWith(place)) ? entriesIn(getAt(fields, mcp.at)) : 0,
  };
}

/** `value` with nothing in it but what lies at `at`. */
function only(value: unknown, [key, ...rest]: readonly (string | number)[]): unknown {
  if (key === undefined) return value;
  const inner = only(getAt(value, [key]), rest);
  return typeof key === "number" ? [inner] : { [key]: inner };
}

function describe(view: View, target: Target, fault: Rejection): Diagnostic {
  const { path, cost, at, entry = [] } = fault;
  const fields = only(parseAt(view, path)?.fields ?? {}, entry) as Fields;
  const lost = Object.entries(countStated(target, path, fields)).flatMap(([noun, count]) =>
    count > 0 ? plural(count, noun) : [],
  );
  const severity = (ownerOfSettings(path) ?? target.id) === target.id ? "error" : "warning";
  return finding(
    `rejected-config.${cost}`,
    { harness: target.label, fault: hideSecretsInLine(describeFault(fault)), lost },
    { file: path, line: fault.line ?? lineOfSetting(path, textAt(view, path), at), target: target.id, severity },
  );
}

/** The settings that a harness drops, at the top and in each package. */
export function findRejected(view: View, targets: readonly Target[]): Diagnostic[] {
  const folders = unique([".", view.start, ...view.packages.filter((folder) => !findSampleFolder(folder))]);
  return targets.flatMap((target) =>
    folders.flatMap((folder) => findRejections(target, view, folder)).map((fault) => describe(view, target, fault)),
  );
}

/** The skills, agents and commands that a harness skips, and the instructions that it cuts off. */
export function findSkipped({ target: { label: harness, id }, loads, misses }: HarnessLoads): Diagnostic[] {
  return misses.flatMap(({ cause, kind, name, path, reason }) => {
    const place = { file: path, target: id };
    if (cause === "cut") return finding("instruction-budget.cut", { harness, reason }, place);
    const isLost = cause === "rejected" && !loads.some((load) => load.kind === kind && load.name === name);
    const isToldAsSetting = (kind === "hook" || kind === "mcp") && findHarness(id)?.settingsFiles !== undefined;
    return isLost && !isToldAsSetting
      ? finding("not-loaded.rejected", { harness, noun: KIND_NOUNS[kind], reason }, place)
      : [];
  });
}
