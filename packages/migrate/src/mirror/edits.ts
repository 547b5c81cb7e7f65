// What `ws mirror` changes in `ws.yaml`.
import { isDefaultTarget, stringsIn, type Target, type TargetName } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { recordedNotes } from "@ws/outputs";
import { keyOf } from "@ws/overrides-render/internal";
import { canMakeLinks, holdsFiles, sameData, unique } from "@ws/repo";
import {
  BARE_SHARE,
  SHARE_KINDS,
  targetsInUse,
  type ConfigEdit,
  type Session,
  type ShareKind,
  type Workspace,
} from "@ws/workspace";
import { surveyMirror, type MirrorSurvey } from "./survey.js";

export interface MirrorOptions {
  /** The names of the harnesses to serve. Default: the usual five, and the others that have files here. */
  to?: readonly TargetName[];
  /** Kinds to share besides those that are shared already. A new workspace has instructions, skills and permissions. */
  share?: readonly (ShareKind | "all")[];
  /** Default: on in a new workspace, where links can be made. */
  links?: boolean;
  /** The caller's own targets. */
  targets?: readonly Target[];
}

export interface MirrorEdits {
  edits: ConfigEdit[];
  survey: MirrorSurvey;
  newTargets: string[];
  /** The kinds that are shared afterwards. */
  share: ShareKind[];
  /** The targets that deny rules are kept from. */
  unguarded: string[];
}

/** Undefined for all, as where a `ws.yaml` has no such list. */
function kindsToShare({ config, isUser }: Workspace, asked: MirrorOptions["share"] = []): ShareKind[] | undefined {
  const before = config.share ?? (config.mirror || isUser ? undefined : BARE_SHARE);
  return before && SHARE_KINDS.filter((kind) => before.includes(kind) || asked.includes(kind) || asked.includes("all"));
}

/** The harnesses with files of their own here, of which ws has written none. */
function findPresent(
  { team, everyTarget, workspace }: Session,
  { found }: MirrorSurvey,
): { all: Target[]; withNewFiles: Target[] } {
  const programs = everyTarget.filter(isProgram);
  const isOwn = (target: Target, path: string): boolean =>
    target.markers.some((marker) => `/${path}/`.includes(`/${marker}/`));
  const withNewFiles = programs.filter((target) => found.some(({ path }) => isOwn(target, path)));
  const isInUse = ({ id, markers }: Target): boolean =>
    workspace.isUser
      ? targetsInUse(workspace, everyTarget).includes(id)
      : markers.some((path) => holdsFiles(team(), path));
  return {
    withNewFiles,
    all: programs.filter((target) => (withNewFiles.includes(target) && !workspace.isUser) || isInUse(target)),
  };
}

/** Deny rules bring a script with them, so they go only to the harnesses that a team shows signs of, or names. */
function guardEdits(
  { workspace: { config } }: Session,
  { found }: MirrorSurvey,
  targets: readonly string[],
  wanted: readonly string[],
  named: readonly string[],
): { edits: ConfigEdit[]; unguarded: string[] } {
  const key = keyOf("targets", config.stem);
  const listed = Object.entries(config.amend ?? {}).flatMap(([name, keys]) =>
    name.startsWith("permissions/") && keys[key] ? [[name, [...stringsIn(keys[key]), ...named]] as const] : [],
  );
  const fresh = found.flatMap(({ kind, id }) =>
    kind === "permissions" && !targets.every((one) => wanted.includes(one))
      ? [[`permissions/${id}`, wanted] as const]
      : [],
  );
  const all = [...new Map([...fresh, ...listed])].map(([name, ids]) => [name, unique(ids)] as const);
  return {
    edits: all
      .filter(([name, ids]) => !sameData(config.amend?.[name]?.[key], ids))
      .map(([name, value]) => ({ path: ["amend", name, key], value })),
    unguarded: targets.filter((id) => all.some(([, ids]) => !ids.includes(id))),
  };
}

export function workOutEdits(session: Session, options: MirrorOptions, named: readonly Target[]): MirrorEdits {
  const { workspace, records, everyTarget } = session;
  const { config, configured, root, isUser } = workspace;
  const share = kindsToShare(workspace, options.share);
  const survey = surveyMirror(session, share ?? SHARE_KINDS);
  const present = findPresent(session, survey);
  const usual = everyTarget.filter(
    (target) => isProgram(target) && ((isDefaultTarget(target) && !isUser) || present.all.includes(target)),
  );
  const had = session.targets.map(({ id }) => id);
  const idsOf = (targets: readonly Target[]): string[] => targets.map(({ id }) => id);
  const signed = configured && had.length > 0 ? present.withNewFiles : usual;
  const newTargets = idsOf(options.to ? named : signed).filter((id) => !had.includes(id));
  const targets = [...had, ...newTargets];
  // The layout of a workspace that has outputs is its team's to change.
  const isUnused = !isUser && !config.mirror && recordedNotes(records).size === 0;
  const links = options.links ?? config.links ?? (isUnused ? canMakeLinks(root) : undefined);
  // A workspace that shares every kind, or has notes of its own, has chosen its targets.
  const wanted =
    share && (config.share || !configured)
      ? targets.filter((id) => idsOf([...present.all, ...named]).includes(id))
      : targets;
  const guards = guardEdits(session, survey, targets, wanted, idsOf(named));
  const isListed = share && (config.mirror || survey.entries.length > 0) && !sameData(share, config.share);
  const edits: ConfigEdit[] = [
    configured ? { list: "targets", add: newTargets } : { path: ["targets"], value: newTargets },
    ...(isUnused && config.layout === undefined ? [{ path: ["layout"], value: "shared" }] : []),
    ...(links !== undefined && links !== (config.links ?? false) ? [{ path: ["links"], value: links }] : []),
    ...(isListed ? [{ path: ["share"], value: share }] : []),
    { list: "mirror", add: survey.entries },
    ...guards.edits,
  ];
  return { edits, survey, newTargets, share: share ?? [...SHARE_KINDS], unguarded: guards.unguarded };
}
