import { HARNESSES, isDefaultTarget, keyedSpec, parseRule, placeForUser, type Decision } from "@ws/harnesses";
import { KINDS, TARGETS, describeKind, type Target } from "@ws/overrides-render";
import { ruleDestinations } from "@ws/publish/internal";
import { enforcementOf, renderOneRule } from "../../packages/overrides-render/src/kinds/permission/render.js";
import { code, page, table } from "./markdown.js";

const targets = (...ids: string[]): Target[] => TARGETS.filter(({ id }) => ids.includes(id));
const DEFAULTS = TARGETS.filter(isDefaultTarget);

function cellRows(target: Target): string[][] {
  return KINDS.map((kind) => {
    const cell = describeKind(target, kind);
    if (target.userOnlyKinds?.[kind])
      return [kind, "In [your home folder](#in-your-home-folder) alone", `verified in ${target.version}`];
    if (!cell) return [kind, "Not supported; the note is reported and left out", ""];
    const where =
      cell.path.split(", ").map(code).join(", ") + (cell.publishedAs ? `, as a manual ${cell.publishedAs}` : "");
    return [kind, where, cell.evidence === "verified" ? `verified in ${target.version}` : "from documentation"];
  });
}

function toolTable(): string {
  const columns = TARGETS.filter(({ tools }) => tools);
  const tools = [...new Set(columns.flatMap((target) => Object.values(target.tools?.grants ?? {}).flat()))];
  const namesFor = (target: Target, tool: string): string => {
    const grants = Object.entries(target.tools?.grants ?? {}).filter(([, granted]) => granted.includes(tool));
    const [name, granted = []] = grants.sort(([, a], [, b]) => a.length - b.length)[0] ?? [];
    return name
      ? code(name) + (granted.length > 1 ? ` (with ${granted.filter((other) => other !== tool).join(", ")})` : "")
      : "";
  };
  return table(
    ["Claude Code", ...columns.map(({ id }) => id)],
    [
      ...tools.map((tool) => [code(tool), ...columns.map((target) => namesFor(target, tool))]),
      [code("mcp__{server}__{tool}"), ...columns.map((target) => code(target.tools?.mcp ?? "").replace(/^`+$/, ""))],
    ],
  );
}

function eventTable(): string {
  const [claude, ...others] = TARGETS.filter(({ kinds }) => kinds.hook);
  const events = Object.keys(claude?.kinds.hook?.events ?? {}).filter((event) =>
    others.some(({ kinds }) => kinds.hook?.events[event]),
  );
  const rows = events.map((event) =>
    [event, ...others.map(({ kinds }) => kinds.hook?.events[event] ?? "")].map((name) => name && code(name)),
  );
  return table(["Claude Code", ...others.map(({ id }) => id)], rows);
}

const SAMPLE_RULES: [Decision, string][] = [
  ["deny", "Bash(git push *)"],
  ["deny", "Read(./.env)"],
  ["deny", "Edit(/migrations/**)"],
  ["deny", "WebFetch(domain:example.com)"],
  ["deny", "mcp__db__query"],
  ["ask", "Bash(git push *)"],
  ["allow", "Bash(npm test *)"],
];

function permissionTable(): string {
  const rules = SAMPLE_RULES.flatMap(([decision, text]) => parseRule(decision, text) ?? []);
  const rows = TARGETS.filter(({ verified, kinds }) => verified && kinds.permission).map((target) => [
    target.id,
    ...rules.map((rule) => {
      const { native, isGuarded } = renderOneRule(target, rule);
      if (target.kinds.permission?.lacks?.includes(rule.tool)) return "no such tool";
      return !native && rule.decision === "allow" ? "left out" : enforcementOf(native !== undefined, isGuarded);
    }),
  ]);
  return table(["Target", ...rules.map(({ decision, text }) => `${decision} ${code(text)}`)], rows);
}

function homeTable(): string {
  const rows = HARNESSES.flatMap(({ id, user }) => {
    const target = user && targets(id).map((one) => placeForUser(one, []))[0];
    if (!user || !target) return [];
    const { rule, permission } = target.kinds;
    const places = [
      ...KINDS.flatMap((kind) => keyedSpec(target, kind)?.path ?? []),
      ...[rule?.ownFile, permission?.file, permission?.settings?.[0]].flatMap((path) => path ?? []),
    ];
    const short = places.map((path) =>
      (path.startsWith(`${user.folder}/`) ? path.slice(user.folder.length + 1) : `~/${path}`).replace(/\/\{.*/, "/"),
    );
    const moved = user.movedBy ? code([`$${user.movedBy.variable}`, user.movedBy.below ?? []].flat().join("/")) : "";
    return [[id, code(`~/${user.folder}`), moved, [...new Set(short)].map(code).join(", ")]];
  });
  return table(["Target", "Folder", "Moved to", "Outputs"], rows);
}

function routeRow(enabled: Target[], wanted: Target[]): string[] {
  const name = (list: Target[]): string =>
    list === DEFAULTS ? "the default five" : list.map(({ id }) => id).join(", ");
  const describe = (scoped: boolean): string =>
    ruleDestinations(enabled, wanted, scoped)
      .map(({ path, via, readers }) => {
        const leaks = readers.filter((id) => !wanted.some((target) => target.id === id));
        const how = {
          shared: "region of ",
          region: "region of ",
          file: "",
          listed: "listed in its settings: ",
          pointer: "pointer in ",
        }[via];
        return how + code(path) + (leaks.length > 0 ? ` (also read by ${leaks.join(", ")})` : "");
      })
      .join("; ");
  return [name(enabled), enabled === wanted ? "all" : name(wanted), describe(false), describe(true)];
}

export function harnessesPage(): string {
  const all = (enabled: Target[]): string[] => routeRow(enabled, enabled);
  const withRules = TARGETS.filter(({ kinds }) => kinds.rule);
  return page(
    "# Harnesses",
    "Where each kind goes. *Verified* means that the [conformance suite](conformance.md) runs it in that version of the real program. `{name}` is the note's file name; `{path}` is the same with its subfolders.",
    ...TARGETS.flatMap((target) => [
      `## ${target.label} (${code(target.id)})`,
      `Facts from: ${target.version}. Also accepted as ${target.aliases.map(code).join(", ")}.`,
      table(["Kind", "Output", "Evidence"], cellRows(target)),
    ]),
    "## In your home folder",
    "These are the places for [your personal set-up](guides/personal.md).",
    homeTable(),
    "## Where a rule goes",
    "ws works this out from [what each harness loads](loads.md), so the files that you already have can change it. The table shows a project with none. Gemini CLI gets `AGENTS.md` through an import line in `GEMINI.md`, unless a link or your own import already does that. A pointer is one line that names the globs and `.ws/rules/{path}.md`, so scoped text is not loaded everywhere.",
    table(
      ["Workspace's targets", "Rule is for", "Without `ap-paths`", "With `ap-paths`"],
      [
        all(DEFAULTS),
        ...DEFAULTS.map((target) => routeRow(DEFAULTS, [target])),
        routeRow(DEFAULTS, targets("claude", "copilot")),
        all(targets("claude")),
        all(targets("codex", "copilot")),
        all(withRules),
        ...targets("cursor", "goose").map((target) => routeRow(withRules, [target])),
      ],
    ),
    "A rule with an override for a target always gets that target's own rule file.",
    "## Tool names",
    "These names are for `ap-tools` and `ap-deny-tools`. In a target without a column, ws cannot limit an agent's tools.",
    toolTable(),
    "## Hook events",
    "Claude Code's other events reach Claude Code alone.",
    eventTable(),
    "## Permission rules",
    "How each type of [rule](guides/guard.md) holds. The conformance suite runs each deny and the ask in each of these programs, and the allow in Gemini CLI.",
    permissionTable(),
  );
}
