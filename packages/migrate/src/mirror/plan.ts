import { findSampleAbove, ownManifest } from "@ws/harnesses";
import { findTargets } from "@ws/harnesses/targets";
import { readInPlaceItems, shareKindOf } from "@ws/readers";
import { CONFIG_FILE, decode, finding, hasErrors, rewriteFile, takeSnapshot, type Diagnostic } from "@ws/repo";
import {
  openSession,
  SHARE_KINDS,
  writeConfigSchema,
  type Session,
  type ShareKind,
  type Workspace,
} from "@ws/workspace";
import type { MirrorOptions } from "./edits.js";
import { findGains, type Gain } from "./gains.js";
import { surveyMirror } from "./survey.js";
import { pricesAgainst, tryMirror, type Price, type Trial } from "./trial.js";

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
  /** The kinds that are shared. */
  share: ShareKind[];
  /** What the next publish gives each harness. */
  gains: Gain[];
  /** The kinds that could be shared too, and what each would add. */
  offers: (Price & { kind: ShareKind })[];
  /** The targets that deny rules are kept from, and what serving them would add. */
  unguarded?: Price & { targets: string[] };
  /** Without links: what the copies add, beyond what links would. */
  copies?: Price;
  /** In a repository that is a plugin: the manifest from which `ws pack` keeps the other harnesses' current. */
  manifest?: string;
}

function findOffers(
  session: Session,
  options: MirrorOptions,
  trial: Trial,
): Pick<MirrorPlan, "offers" | "unguarded" | "copies"> {
  const priceOf = pricesAgainst(trial);
  const having = (more: MirrorOptions): Trial => tryMirror(session, { ...options, ...more });
  const others = SHARE_KINDS.filter((kind) => !trial.share.includes(kind));
  const found = new Set(readInPlaceItems(session, (path) => !findSampleAbove(path), others).items.map(shareKindOf));
  const offers = others
    .filter((kind) => found.has(kind))
    .map((kind) => ({ kind, ...priceOf(having({ share: [...(options.share ?? []), kind] })) }))
    .filter(({ lines }) => lines > 0);
  const { workspace, targets } = trial.session;
  const isCopying =
    !workspace.config.links && !workspace.isUser && (options.links === false || !session.workspace.configured);
  return {
    offers,
    ...(trial.unguarded.length > 0 && {
      unguarded: { targets: trial.unguarded, ...priceOf(having({ to: targets.map(({ id }) => id) })) },
    }),
    ...(isCopying && { copies: pricesAgainst(having({ links: true }))(trial) }),
  };
}

function prepare(workspace: Workspace, options: MirrorOptions): { plan: MirrorPlan; write?: () => void } {
  const { root, configured, isUser = false } = workspace;
  const refused = (diagnostics: Diagnostic[]): { plan: MirrorPlan } => ({
    plan: {
      ok: false,
      root,
      diagnostics,
      action: "none",
      text: "",
      targets: [],
      newTargets: [],
      added: [],
      share: [],
      gains: [],
      offers: [],
    },
  });
  const named = findTargets(options.to ?? [], options.targets);
  const { session, diagnostics } = openSession(workspace, { targets: options.targets, snapshot: takeSnapshot() });
  if (!session || hasErrors([...diagnostics, ...named.diagnostics]))
    return refused([...diagnostics, ...named.diagnostics]);

  const trial = tryMirror(session, options);
  const { survey, bytes, planning, newTargets, share } = trial;
  const prices = findOffers(session, options, trial);
  const manifest = isUser || workspace.config.plugin ? undefined : ownManifest(session.workspaceDisk.exists);
  const all = configured || manifest || survey.found.length > 0 ? undefined : surveyMirror(session, SHARE_KINDS);
  if (all?.found.length === 0) {
    const hasOthers = all.diagnostics.some(({ code }) => code === "left-alone");
    return refused([...all.diagnostics, finding("nothing-to-mirror", { hasOthers, isUser })]);
  }
  // What would stop the publish, or keep a harness's gain out of the commit.
  const obstacles = planning.plan.diagnostics.flatMap((found) =>
    found.severity === "error" || found.code === "ignored-output" ? { ...found, severity: "warning" as const } : [],
  );
  const changed = session.workspaceDisk.seen(CONFIG_FILE)?.equals(bytes) ? "none" : "update";
  return {
    write: () => rewriteFile(session.workspaceDisk, CONFIG_FILE, bytes),
    plan: {
      ok: true,
      root,
      diagnostics: [...diagnostics, ...survey.diagnostics, ...obstacles],
      action: configured ? changed : "create",
      text: decode(bytes).text,
      targets: [...session.targets.map(({ id }) => id), ...newTargets],
      newTargets,
      added: survey.entries,
      share,
      gains: findGains(trial.session, planning),
      ...prices,
      ...(manifest !== undefined && { manifest }),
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
