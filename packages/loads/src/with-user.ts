import {
  findHarness,
  joinedSettings,
  joinLoaded,
  KIND_NOUNS,
  loadingOf,
  loadPlugin,
  parseAt,
  whatLoads,
  type Kind,
  type Load,
  type Loaded,
  type Miss,
  type Precedence,
  type Target,
  type View,
} from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import { readSettingsFile } from "@ws/outputs";
import { overruledRules } from "@ws/readers";
import { finding, unlessFaulty, type Diagnostic, type Fields } from "@ws/repo";
import { asPlaced, showPath, type Session } from "@ws/workspace";
import { findRejected } from "./faults/rejections.js";

// A harness loads a person's own files in every project, beside the project's.

/** Two items with one name, one in the project and one in the home folder. */
export interface NameClash {
  target: string;
  kind: Kind;
  name: string;
  /** The file of each. */
  project: string;
  user: string;
  /** `unknown`: ws has not seen what this harness does. */
  wins: Precedence | "unknown";
}

const OUTCOMES: Record<NameClash["wins"], string> = {
  user: "takes yours, and not the project's",
  project: "takes the project's, and not yours",
  both: "lists both",
  neither: "offers neither under that name",
  either: "takes one of the two, and which cannot be predicted",
  merged: "joins their keys, so that your values, such as those of its environment, reach the project's",
  unknown: "may take either",
};

/** Instructions, hooks and permission rules add up. */
const NAMED_KINDS: readonly Kind[] = ["skill", "agent", "command", "mcp"];

function findClashes(project: readonly Load[], own: readonly Load[]): NameClash[] {
  return own
    .filter(({ kind }) => NAMED_KINDS.includes(kind))
    .flatMap(({ target, kind, name, path }) => {
      const other = project.find((load) => load.target === target && load.kind === kind && load.name === name);
      const wins = findHarness(target)?.user?.wins?.[kind] ?? "unknown";
      return other ? [{ target, kind, name, project: other.path, user: path, wins }] : [];
    });
}

function describeClash({ target, kind, name, project, user, wins }: NameClash): Diagnostic {
  const severity = wins === "project" || wins === "user" ? "info" : "warning";
  return finding(
    "same-name",
    { noun: KIND_NOUNS[kind], name, user, harness: findTarget(target)?.label, outcome: OUTCOMES[wins] },
    { file: project, target, severity },
  );
}

/** Where an agent's own rules come last, its `allow` takes the place of a person's `deny` or `ask`. */
function findOverruled(own: Session, agents: readonly { load: Load; fields: Fields | undefined }[]): Diagnostic[] {
  return agents.flatMap(({ load, fields }) => {
    const { grantsPlugin, inSettings, toolLimit } =
      own.everyTarget.find(({ id }) => id === load.target)?.kinds.agent ?? {};
    const key = toolLimit?.key ?? "";
    return ((grantsPlugin && inSettings?.paths) ?? []).flatMap((path) => {
      // Settings that do not parse are reported with what they hold.
      const lost = overruledRules(unlessFaulty(() => readSettingsFile(own.disk, path))?.[key], fields?.[key]);
      return lost.length > 0
        ? finding(
            "weak-rule.agent-allows",
            { file: showPath(own.workspace, path), lost },
            { file: load.path, target: load.target },
          )
        : [];
    });
  });
}

/** What the person's plugins bring, where their own settings or the project's switch them on. */
function loadInstalled(target: Target, inProject: View, home: View): Loaded[] {
  const plugins =
    loadingOf(target).installedPlugins?.(home, joinedSettings({ ...target, scope: undefined }, inProject)) ?? [];
  return plugins.map(({ name, folder }) => {
    const { loads, misses } = loadPlugin(target, home, folder);
    return { loads: loads.map((load) => ({ ...load, reason: `comes with the plugin ${name}` })), misses };
  });
}

/** The project's loads with the person's own, less those that lose to one of their name. */
export function withUserLoads(
  view: View,
  own: Session,
  targets: readonly Target[],
  inProject: Loaded,
): Loaded & { clashes: NameClash[]; diagnostics: Diagnostic[] } {
  const [placed, home] = [asPlaced(own, targets), own.project.view(".")];
  const found = joinLoaded(placed.flatMap((target) => [whatLoads(target, home), ...loadInstalled(target, view, home)]));
  const shown = <T extends Load | Miss>(item: T): T => ({ ...item, path: showPath(own.workspace, item.path) });
  const loads = found.loads.map((load): Load => ({ ...shown(load), scope: "user" }));
  const clashes = findClashes(inProject.loads, loads);
  const lostTo = ({ target, kind, name, scope }: Load): string | undefined => {
    const clash = clashes.find((one) => one.target === target && one.kind === kind && one.name === name);
    const [winner, other] = scope ? ["project", clash?.project] : ["user", clash?.user];
    return clash?.wins === winner || clash?.wins === "neither" ? other : undefined;
  };
  const all = [...inProject.loads, ...loads];
  const hidden = all.flatMap((load): Miss[] => {
    const by = lostTo(load);
    const { target, kind, name, path } = load;
    return by === undefined
      ? []
      : [{ target, kind, name, path, cause: "hidden", reason: `${by} has the same name`, by }];
  });
  const agentsOf = (
    where: View,
    some: readonly Load[],
    show: (load: Load) => Load,
  ): Parameters<typeof findOverruled>[1] =>
    some
      .filter(({ kind }) => kind === "agent")
      .map((load) => ({
        load: show(load),
        fields: parseAt(where, load.path)?.fields,
      }));
  return {
    loads: all.filter((load) => lostTo(load) === undefined),
    misses: [...inProject.misses, ...found.misses.map(shown), ...hidden],
    clashes,
    diagnostics: [
      ...findRejected(home, placed).map((one) => ({ ...one, file: showPath(own.workspace, one.file ?? "") })),
      ...clashes.map(describeClash),
      ...findOverruled(own, [
        ...agentsOf(view, inProject.loads, (load) => load),
        ...agentsOf(home, found.loads, shown),
      ]),
    ],
  };
}
