import type { PermissionRule, PermissionSpec, Target } from "@ws/harnesses";
import { formatOf, hashPart, parseSettings, readSettingsText, type Part } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { findFault } from "@ws/overrides-render/internal";
import { attempt, groupBy, sameData, show, stableJson, unique } from "@ws/repo";
import { findByTemplate, newItem, notImported, type Item, type Scan } from "../items/item.js";

/** The deny and ask rules of one file, as one item. An allow rule stays with its own harness, and is not read. */
function readFile(scan: Scan, target: Target, spec: NonNullable<PermissionSpec["read"]>, path: string): Item[] {
  const text = readSettingsText(scan.disk, path);
  const partOf = ({ rule, at }: { rule: PermissionRule; at?: string[] }): Part | undefined =>
    at && { type: "item", at, value: rule.text };
  const isOwned = (part: Part | undefined): boolean =>
    part !== undefined &&
    scan.records.parts.some(({ file, at, hash }) => file === path && sameData(at, part.at) && hash === hashPart(part));
  const found = spec
    .rules(text, formatOf(path) === "markdown" ? {} : parseSettings(path, text))
    .filter((one) => one.rule.decision !== "allow" && !isOwned(partOf(one)));
  for (const { rule } of found.filter((one) => findFault(one.rule.text)))
    scan.diagnostics.push(
      notImported(path, `${show(rule.text)} is no permission rule: ${findFault(rule.text)}.`, target),
    );
  const usable = found.filter(({ rule }) => !findFault(rule.text));
  if (usable.length === 0) return [];
  const fields = Object.fromEntries(
    [...groupBy(usable, ({ rule }) => rule.decision)].map(([decision, same]) => [
      decision,
      unique(same.map(({ rule }) => rule.text)),
    ]),
  );
  const [part, ...moreParts] = usable.flatMap((one) => partOf(one) ?? []);
  return [newItem({ target, kind: "permission", id: target.id, path, fields, part, moreParts, isInSettings: true })];
}

export function readPermissions(scan: Scan, target: Target): Item[] {
  const spec = target.kinds.permission?.read;
  const paths = (spec?.paths ?? [])
    .flatMap((template) => findByTemplate(scan, template).map(({ path }) => path))
    .filter((path) => !scan.records.files.has(path));
  return paths.flatMap(
    (path) => (spec && attempt(scan.diagnostics, path, () => readFile(scan, target, spec, path))) ?? [],
  );
}

/** A list of rules has no name, so it is known by what it holds. */
export function identifyRules({ fields }: Pick<Note, "fields">): string {
  return stableJson([fields.deny?.toSorted(), fields.ask?.toSorted()]);
}
