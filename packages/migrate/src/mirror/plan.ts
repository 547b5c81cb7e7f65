import { SHARED_INSTRUCTIONS, type Target, type TargetName } from "@ws/harnesses";
import { findTargets, isProgram } from "@ws/harnesses/targets";
import { recordedNotes } from "@ws/outputs";
import { startPlan } from "@ws/publish/internal";
import {
  CONFIG_FILE,
  decode,
  finding,
  hasErrors,
  holdsFiles,
  listTracked,
  rewriteFile,
  type Diagnostic,
} from "@ws/repo";
import {
  configSchemaComment,
  editConfig,
  openSession,
  parseConfig,
  targetsInUse,
  writeConfigSchema,
  type ConfigEdit,
  type Session,
  type Workspace,
} from "@ws/workspace";
import { findGains, type Gain } from "./gains.js";
import { surveyMirror, type MirrorSurvey } from "./survey.js";

export interface MirrorOptions {
  /** The names of the harnesses to serve. Default: those that the repository shows signs of. */
  to?: readonly TargetName[];
  /** Turn on `links`. Default: on for a new `ws.yaml` in a repository that commits links already. */
  links?: boolean;
  /** The caller's own targets. */
  targets?: readonly Target[];
}

/** What `ws mirror` would do. Making one writes nothing. */
export interface MirrorPlan {
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  action: "create" | "update" | "none";
  /** `ws.yaml` as it will be. */
  text: string;
  /** The ids of the workspace's targets, and of those among them that are new. */
  targets: string[];
  newTargets: string[];
  /** What is added to `mirror`. */
  added: string[];
  /** What the next publish gives each harness. */
  gains: Gain[];
}

const HEADING =
  "# ws gives the files under `mirror` to the targets that lack them, and never changes what you wrote there.\n";

/** The harnesses with files of their own here. AGENTS.md and the shared skills speak for one only where nothing else does. */
function findSigns({ team, everyTarget, workspace }: Session, { found }: MirrorSurvey): Target[] {
  const programs = everyTarget.filter(isProgram);
  const isOwn = (target: Target, path: string): boolean =>
    target.markers.some((marker) => `/${path}/`.includes(`/${marker}/`));
  const withNewFiles = programs.filter((target) => found.some(({ path }) => isOwn(target, path)));
  if (workspace.configured) return withNewFiles;
  if (workspace.isUser) return programs.filter(({ id }) => targetsInUse(workspace, everyTarget).includes(id));
  const signed = programs.filter(
    (target) => withNewFiles.includes(target) || target.markers.some((path) => holdsFiles(team(), path)),
  );
  if (signed.length > 0 || found.length === 0) return signed;
  return programs.filter(({ kinds }) => kinds.rule?.reads.includes(SHARED_INSTRUCTIONS)).slice(0, 1);
}

function editsFor(
  { workspace, records }: Session,
  survey: MirrorSurvey,
  newTargets: string[],
  links: boolean | undefined,
): ConfigEdit[] {
  const { config, configured, root, isUser } = workspace;
  const commitsLinks = (): boolean => [...listTracked(root).values()].some(({ isLink }) => isLink);
  // The layout of a workspace that has outputs is its team's to change.
  const isUnused = !isUser && config.layout === undefined && !config.mirror && recordedNotes(records).size === 0;
  return [
    configured ? { list: "targets", add: newTargets } : { path: ["targets"], value: newTargets },
    ...(isUnused ? [{ path: ["layout"], value: "shared" }] : []),
    ...((links ?? (!configured && !isUser && commitsLinks())) && !config.links
      ? [{ path: ["links"], value: true }]
      : []),
    { list: "mirror", add: survey.entries },
  ];
}

function prepare(workspace: Workspace, options: MirrorOptions): { plan: MirrorPlan; write?: () => void } {
  const { root, configured } = workspace;
  const refused = (diagnostics: Diagnostic[]): { plan: MirrorPlan } => ({
    plan: { ok: false, root, diagnostics, action: "none", text: "", targets: [], newTargets: [], added: [], gains: [] },
  });
  const named = findTargets(options.to ?? [], options.targets);
  const { session, diagnostics } = openSession(workspace, options);
  if (!session || hasErrors([...diagnostics, ...named.diagnostics]))
    return refused([...diagnostics, ...named.diagnostics]);

  const survey = surveyMirror(session);
  const had = session.targets.map(({ id }) => id);
  const newTargets = (options.to ? named.targets : findSigns(session, survey))
    .map(({ id }) => id)
    .filter((id) => !had.includes(id));
  if (!configured && survey.found.length === 0) {
    const { isUser = false } = workspace;
    const hasOthers = survey.diagnostics.some(({ code }) => code === "left-alone");
    return refused([...survey.diagnostics, finding("nothing-to-mirror", { hasOthers, isUser })]);
  }
  const edited = editConfig(session.workspaceDisk, editsFor(session, survey, newTargets, options.links));
  const bytes = configured ? edited : Buffer.concat([Buffer.from(configSchemaComment(workspace) + HEADING), edited]);
  const { text } = decode(bytes);
  const next: Workspace = { ...workspace, configured: true, ...parseConfig(text) };
  const publish = startPlan(next, { targets: options.targets });
  const obstacles = publish.plan.diagnostics.flatMap((found) =>
    found.severity === "error" ? { ...found, severity: "warning" as const } : [],
  );
  const changed = session.workspaceDisk.seen(CONFIG_FILE)?.equals(bytes) ? "none" : "update";
  const gains = findGains(openSession(next, options).session ?? session, publish);
  const summary = { text, targets: [...had, ...newTargets], newTargets, added: survey.entries, gains };
  return {
    write: () => rewriteFile(session.workspaceDisk, CONFIG_FILE, bytes),
    plan: {
      ok: true,
      root,
      diagnostics: [...diagnostics, ...survey.diagnostics, ...obstacles],
      action: configured ? changed : "create",
      ...summary,
    },
  };
}

/** Works out the `ws.yaml` that mirrors a repository's agent files, or what is new since that was written. */
export function planMirror(workspace: Workspace, options: MirrorOptions = {}): MirrorPlan {
  return prepare(workspace, options).plan;
}

/** Plans, and writes `ws.yaml` and its schema for editors. It changes no other file, so it takes no lock. */
export function mirrorWorkspace(workspace: Workspace, options: MirrorOptions = {}): MirrorPlan {
  const { plan, write } = prepare(workspace, options);
  if (plan.action !== "none") write?.();
  if (plan.ok) writeConfigSchema(workspace);
  return plan;
}
