// Permission rules, and the other settings.
import {
  describeFault,
  filesByTemplate,
  findHarness,
  findRejections,
  GUARD_NAME,
  loadOwnRules,
  settingsAt,
  type Decision,
  type OwnRule,
  type Rejection,
  type View,
} from "@ws/harnesses";
import { fitsPattern } from "@ws/hook-runner";
import { rulesOf } from "@ws/overrides-render/internal";
import { groupBy, hideSecretsInLine, isMap } from "@ws/repo";
import { guardedNotes } from "../permissions.js";
import { ownerOfSettings, type HarnessLoads } from "../surveys.js";
import { pairUp, says, type Row, type Side, type Words } from "./types.js";

const STRICTNESS: Record<Decision, number> = { allow: 0, ask: 1, deny: 2 };

/** Whether `outer` is about all that `inner` is. */
function spans(outer: OwnRule, inner: OwnRule): boolean {
  if (outer.written === inner.written) return true;
  const isOfTool = fitsPattern(outer.tool, inner.tool) || inner.tool.startsWith(`${outer.tool}__`);
  const plain = (pattern = "*"): string => pattern.replace(/^\.\//, "");
  return isOfTool && !outer.isNarrower && fitsPattern(plain(outer.pattern), plain(inner.pattern));
}

/** The rules that ws's guard enforces for a harness that runs it. */
export function guardedRules({ target, loads }: HarnessLoads, view: View): OwnRule[] {
  const notes = loads.some(({ name }) => name === GUARD_NAME) ? guardedNotes(view) : [];
  return notes
    .filter(({ targets }) => targets.includes(target.id))
    .flatMap((note) =>
      rulesOf(note).map(({ decision, text, tool, pattern }) => ({
        decision,
        written: text,
        tool,
        pattern: pattern?.replace(/:\*$/, " *"),
        path: note.path,
      })),
    );
}

/** Less those that another always overrules. */
function rulesInForce(side: Side): OwnRule[] {
  const all = loadOwnRules(side.target, side.view);
  const winner = findHarness(side.target.id)?.policy?.winner;
  const isBeaten = (rule: OwnRule, index: number): boolean =>
    all.some((other, at) => {
      const beats = {
        last: at > index,
        priority: (other.priority ?? 0) > (rule.priority ?? 0),
        none: STRICTNESS[other.decision] > STRICTNESS[rule.decision],
      };
      return other.decision !== rule.decision && beats[winner ?? "none"] && spans(other, rule);
    });
  return [...all.filter((rule, index) => !isBeaten(rule, index)), ...guardedRules(side, side.view)];
}

function whatItAllows({ tool, pattern, written }: OwnRule): Words {
  const [, program] = /^([\w.-]+) \*$/.exec(pattern ?? "") ?? [];
  const rule = hideSecretsInLine(written);
  if (tool !== "Bash") return says`use ${rule} unasked`;
  if (pattern === undefined || pattern === "*") return says`run any command unasked (${rule})`;
  return program ? says`run any ${program} command unasked (${rule})` : says`run ${hideSecretsInLine(pattern)} unasked`;
}

export function diffRules(before: Side, after: Side): Row[] {
  const [old, next] = [rulesInForce(before), rulesInForce(after)];
  const { lost, gained } = pairUp(
    old,
    next,
    ({ decision, tool, pattern, isNarrower, written }) => `${decision} ${isNarrower ? written : `${tool} ${pattern}`}`,
  );
  const row = ({ written, path }: OwnRule, change: Row["change"], widens: boolean, words: Words): Row => ({
    kind: "permission",
    name: hideSecretsInLine(written),
    path,
    change,
    widens,
    words,
  });
  const isMatchedBy = (rules: readonly OwnRule[], rule: OwnRule, fits: (other: Decision) => boolean): boolean =>
    rules.some((other) => fits(other.decision) && spans(other, rule));
  return [
    ...gained.map((rule) => {
      const name = hideSecretsInLine(rule.written);
      if (rule.decision === "allow")
        return isMatchedBy(old, rule, (other) => other === "allow") &&
          !isMatchedBy(old, rule, (other) => other !== "allow")
          ? row(rule, "gained", false, says`now {has} the rule ${name}, which an earlier one allowed already`)
          : row(rule, "gained", true, says`may now ${whatItAllows(rule)}`);
      const softens =
        rule.decision === "ask" &&
        isMatchedBy(old, rule, (other) => other === "deny") &&
        findHarness(after.target.id)?.policy?.winner !== undefined;
      return row(
        rule,
        "gained",
        softens,
        rule.decision === "deny" ? says`now block{s} ${name}` : says`now ask{s} before ${name}`,
      );
    }),
    ...lost.map((rule) => {
      const name = hideSecretsInLine(rule.written);
      const isStillHeld = isMatchedBy(next, rule, (other) =>
        rule.decision === "allow" ? other === "allow" : STRICTNESS[other] >= STRICTNESS[rule.decision],
      );
      if (isStillHeld)
        return row(rule, "lost", false, says`no longer {has} the rule ${name}, which another one covers`);
      if (rule.decision === "allow") return row(rule, "lost", false, says`may no longer ${whatItAllows(rule)}`);
      return row(
        rule,
        "lost",
        true,
        rule.decision === "deny" ? says`no longer block{s} ${name}` : says`no longer ask{s} before ${name}`,
      );
    }),
  ];
}

/** As `a.b=value`, with a line for each item of a list, so that order makes no difference. */
function linesOf(value: unknown, at: string): { key: string; value: string }[] {
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(item, at));
  if (isMap(value)) return Object.entries(value).flatMap(([key, inner]) => linesOf(inner, at ? `${at}.${key}` : key));
  return [{ key: at, value: String(value) }];
}

function otherSettings({ target, view }: Side): { key: string; value: string; path: string }[] {
  const { settingsFiles = [], policy } = findHarness(target.id) ?? {};
  const isShownElsewhere = (key: string): boolean =>
    policy?.ruleKeys?.test(key) === true ||
    ["$schema", "hooks", "version", "description", "developer_instructions", ...(target.kinds.mcp?.at ?? [])].includes(
      key.split(".")[0] ?? "",
    );
  return settingsFiles
    .flatMap(({ paths }) => paths.filter((path) => !path.includes("{") && ownerOfSettings(path) === target.id))
    .flatMap((name) => filesByTemplate(view, view.start, name))
    .flatMap((path) =>
      linesOf(settingsAt(target, view, path) ?? {}, "").flatMap((line) =>
        isShownElsewhere(line.key) ? [] : { ...line, path },
      ),
    );
}

export function diffSettings(before: Side, after: Side): Row[] {
  const { loosening, tightening } = findHarness(after.target.id)?.policy ?? {};
  const lineOf = ({ key, value }: { key: string; value: string }): string => `${key}=${value}`;
  const { lost, gained } = pairUp(otherSettings(before), otherSettings(after), lineOf);
  return [...groupBy([...gained, ...lost], ({ key }) => key)].map(([key, [{ path }]]) => {
    const [added, removed] = [gained, lost].map((lines) => lines.filter((line) => line.key === key)) as [
      typeof lost,
      typeof lost,
    ];
    const isTightened =
      added.length > 0 &&
      added.every((line) => tightening?.test(lineOf(line)) && !/\b(?:deny|denied|exclude|disabled)/i.test(key));
    const widens =
      added.some((line) => loosening?.test(lineOf(line))) ||
      (!isTightened && removed.some((line) => tightening?.test(lineOf(line))));
    // Only a plain word is shown, and none of the environment.
    const values = added
      .map(({ value }) => value)
      .filter(
        (value) =>
          /^[a-z][a-z-]{0,23}[A-Za-z]{0,12}$/.test(value) && !/env|header|key|token|secret|password|\.set\./i.test(key),
      );
    const name = hideSecretsInLine(key);
    const nowSet =
      values.length > 0 ? says`now {has} ${name} set to ${values.join(", ")}` : says`{has} a new value for ${name}`;
    const words =
      added.length > 0 ? nowSet : says`no longer {has} ${removed.length > 1 ? ["some of "] : [""]}the setting ${name}`;
    const kept = added.length === 0 ? "lost" : "changed";
    return {
      kind: "setting",
      name,
      path,
      change: removed.length === 0 ? "gained" : kept,
      widens,
      words,
    };
  });
}

/** The files and entries that the harness has begun to drop. What is lost with them has rows of its own. */
export function diffRejections(before: Side, after: Side, widens: (path: string) => boolean): Row[] {
  const [old, next] = [before, after].map(({ target, view }) => findRejections(target, view, view.start)) as [
    Rejection[],
    Rejection[],
  ];
  const { gained } = pairUp(
    old,
    next,
    ({ path, cost, entry }) => `${path} ${cost} ${entry?.filter((key) => typeof key === "string").join()}`,
  );
  return gained.map((fault) => {
    const { path, cost } = fault;
    const effect = {
      start: says`no longer start{s}, because of ${path}`,
      file: says`now ignore{s} all of ${path}`,
      entry: says`now skip{s} an entry of ${path}`,
      value: says`now complain{s} of ${path}`,
    };
    return {
      kind: "setting",
      name: path,
      path,
      change: "rejected",
      widens: cost !== "start" && widens(path),
      words: says`${effect[cost]}: ${hideSecretsInLine(describeFault(fault))}`,
    };
  });
}
