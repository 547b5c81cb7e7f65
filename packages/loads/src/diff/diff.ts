import {
  instructionNames,
  isDefaultTarget,
  packageMarkers,
  SHARED_SKILLS,
  templateFolder,
  type Target,
} from "@ws/harnesses";
import { allTargets, findTargets, isProgram } from "@ws/harnesses/targets";
import {
  BASELINE_FILE,
  findSampleFolder,
  groupBy,
  isInside,
  openDisk,
  statusBehind,
  takeSnapshot,
  unique,
  type Disk,
  type Snapshot,
  type Tree,
} from "@ws/repo";
import { openProject, withoutIgnored, workspaceAt, type Project, type Workspace } from "@ws/workspace";
import { harnessesPresent, loadsWithPlugin, stopsHarness, withoutSamples, type HarnessLoads } from "../surveys.js";
import { diffRejections, diffRules, diffSettings } from "./permissions.js";
import { diffRunning } from "./running.js";
import { diffStartText, diffTexts } from "./texts.js";
import { joinWords, says, type LoadChange, type Row, type Side, type Words } from "./types.js";

export interface DiffOptions {
  /** The git revision to compare the working tree with. Default: `HEAD`. */
  ref?: string;
  /** The caller's own targets. */
  targets?: readonly Target[];
}

/** The same change to one or more harnesses. */
export interface Sentence {
  widens: boolean;
  /** ws's own words and text from the repository's files, in turn. Escape the second kind before you show it. */
  parts: string[];
}

export interface LoadDiff {
  /** What widens comes first. */
  changes: LoadChange[];
  sentences: Sentence[];
}

const ORDER: Row["kind"][] = [
  "baseline",
  "setting",
  "permission",
  "hook",
  "mcp",
  "agent",
  "skill",
  "command",
  "rule",
  "start-text",
];

/** Not a session, since a broken `ws.yaml` or record must not stand in the way of a review. */
interface State {
  project: Project;
  tree: Tree;
  disk: Disk;
}

function stateOf(root: string, snapshot: Snapshot, targets: readonly Target[]): State {
  const disk = openDisk({ root, snapshot });
  const project = openProject(disk, targets);
  return { project, disk, tree: withoutIgnored(project, project.tree) };
}

function sideOf({ project, tree, disk }: State, target: Target, start: string): Side {
  const view = project.view(start, tree);
  const [loaded] = withoutSamples([{ target, ...loadsWithPlugin(target, view) }], start) as [HarnessLoads];
  return { ...loaded, view, modeOf: (path) => statusBehind(disk, path)?.mode ?? 0 };
}

function rowsAt(states: readonly [State, State], target: Target, start: string): Row[] {
  const [before, after] = [sideOf(states[0], target, start), sideOf(states[1], target, start)];
  const rows = [
    ...diffRules(before, after),
    ...diffSettings(before, after),
    ...diffRunning(before, after),
    ...diffTexts(before, after),
  ];
  const rejected = diffRejections(before, after, (path) => rows.some((row) => row.path === path && row.widens));
  const isStopped = stopsHarness(target, after.view) && !stopsHarness(target, before.view);
  if (isStopped) return rejected;
  const all = [...rejected, ...rows];
  return start === "." ? [...all, ...diffStartText(before, after)] : all.filter(({ path }) => isInside(path, start));
}

/** The subfolders in which a harness that starts there finds more than instructions. */
function startFoldersOf(states: readonly State[], target: Target, names: readonly string[]): string[] {
  const markers = [...packageMarkers([target]), templateFolder(SHARED_SKILLS)].filter((name) => !names.includes(name));
  const folders = states.flatMap(({ project, tree }) =>
    project.packages().filter((folder) => markers.some((name) => tree.kindOf(`${folder}/${name}`))),
  );
  return unique(folders).filter((folder) => !findSampleFolder(folder));
}

function sentenceOf(labels: readonly string[], words: Words): string[] {
  const verbs: Record<string, string> = labels.length === 1 ? { s: "s", has: "has" } : { s: "", has: "have" };
  const parts = joinWords([[`${new Intl.ListFormat("en-GB").format(labels)} `], words, ["."]]);
  return parts.map((part, index) =>
    index % 2 === 0 ? part.replace(/\{(s|has)\}/g, (_, name: string) => verbs[name] ?? "") : part,
  );
}

/** What the working tree lets each harness load and do, against a commit. It needs no `ws.yaml`, and writes nothing. */
export function diffLoads(workspace: Workspace, { ref = "HEAD", targets: custom }: DiffOptions = {}): LoadDiff {
  const everyTarget = allTargets(custom);
  const past = workspaceAt(workspace, ref);
  const states = [
    stateOf(workspace.root, past.snapshot, everyTarget),
    stateOf(workspace.root, takeSnapshot(), everyTarget),
  ] as const;
  const named = [past.workspace, workspace].flatMap(({ config }) => findTargets(config.targets, custom).targets);
  const present = states.flatMap(({ tree }) => harnessesPresent({ project: { tree }, everyTarget }));
  const targets = everyTarget.filter(
    (target) =>
      isProgram(target) && (isDefaultTarget(target) || [...named, ...present].some(({ id }) => id === target.id)),
  );
  const found = targets.flatMap((target) => {
    const rows = [".", ...startFoldersOf(states, target, instructionNames(everyTarget))].flatMap((start) =>
      rowsAt(states, target, start),
    );
    return Array.from(
      groupBy(rows, ({ kind, path, words }) => `${kind} ${path} ${words.join()}`).values(),
      ([row]) => ({ ...row, target: target.id, label: target.label }),
    );
  });
  if (states[0].tree.kindOf(BASELINE_FILE) && !states[1].tree.kindOf(BASELINE_FILE))
    found.push({
      target: "ws",
      label: "ws",
      kind: "baseline",
      name: BASELINE_FILE,
      path: BASELINE_FILE,
      change: "lost",
      widens: true,
      words: says`no longer {has} the team's baseline, ${BASELINE_FILE}, to hold changes against`,
    });
  const sorted = found.sort(
    (a, b) => Number(b.widens) - Number(a.widens) || ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  );
  return {
    changes: sorted.map(({ target, kind, name, path, change, widens, label, words }) => ({
      target,
      kind,
      name,
      path,
      change,
      widens,
      message: sentenceOf([label], words).join(""),
    })),
    sentences: Array.from(groupBy(sorted, ({ words }) => words.join("\0")).values(), (same) => ({
      widens: same[0].widens,
      parts: sentenceOf(unique(same.map(({ label }) => label)), same[0].words),
    })),
  };
}
