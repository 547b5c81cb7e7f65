import { foldersDownTo, SHARED_INSTRUCTIONS } from "@ws/harnesses";
import { withOutputs } from "@ws/outputs";
import { folderOfRule } from "@ws/overrides-render/internal";
import {
  absoluteOf,
  groupBy,
  hasErrors,
  isInside,
  nameOf,
  once,
  uniqueBy,
  withTilde,
  type Diagnostic,
  type Tree,
} from "@ws/repo";
import { narrowedTo, type RouteContext } from "@ws/workspace";
import { hookPlaceOf, joinRouted, type RenderedNote, type Routed } from "../routing.js";
import { keepWhole } from "./budget.js";
import type { RuleFolder } from "./channels.js";
import { joinPrintingHooks } from "./deliver.js";
import { leadingInstructions, routeFolder, type RoutedFolder } from "./folder.js";
import { keepLoading } from "./keep-loading.js";
import { withoutPersonalFiles } from "./reach.js";
import { isInstructionFile } from "./requests.js";
import { reviewRule } from "./review.js";
import { forEveryProject, listImported } from "./user.js";

function joinFolders(ruleFolders: readonly RoutedFolder[]): Routed {
  const all = joinRouted(ruleFolders);
  return { ...all, parts: joinPrintingHooks(all.parts) };
}

function isAbove(outer: string, folder: string): boolean {
  return outer !== folder && (outer === "." || isInside(folder, outer));
}

/** No harness reads an AGENTS.md at the top of a home folder, and one person's rule stays out of what git would show. */
function isOpen({ home, isPersonal, ignoringRule }: RouteContext, path: string): boolean {
  if (home !== undefined) return path !== SHARED_INSTRUCTIONS;
  return !isPersonal || ignoringRule(path) !== undefined;
}

/** Each folder in turn, from the top down, since what a harness finds above decides what it reads below. */
function routeFolders(notes: readonly RenderedNote[], context: RouteContext): RoutedFolder[] {
  const { project, mirror, disk, home, isPersonal } = context;
  const targets = context.targets.filter(({ kinds }) => kinds.rule);
  const team = withoutPersonalFiles(project, context.team(), targets);
  const depthOf = (folder: string): number => foldersDownTo(folder).length;
  const byFolder = [...groupBy(notes, ({ note }) => folderOfRule(note))].sort(([a], [b]) => depthOf(a) - depthOf(b));
  const originals = new Set(notes.flatMap((note) => note.originals.map(({ path }) => path)));
  const isOriginal = (path: string): boolean => originals.has(team.real(path) ?? path);
  const leads = byFolder.flatMap(([, here]) => leadingInstructions(here)?.originals[0]?.path ?? []);
  const allMirrored = { paths: new Set(leads), names: new Set(leads.map(nameOf)) };
  const withRules = byFolder.flatMap(([folder, here]) => (here.every(isInstructionFile) ? [] : folder));
  const ruleFolders: RoutedFolder[] = [];
  const hookPlace = hookPlaceOf(context);
  for (const [folder, here] of byFolder) {
    const ruleFolder: RuleFolder = {
      folder,
      project: narrowedTo(project, folder),
      tree: withOutputs(team, joinFolders(ruleFolders.filter((other) => isAbove(other.folder, folder)))),
      targets,
      isMirroring: mirror !== undefined || isPersonal === true,
      mayWrite: (real) =>
        isOpen(context, real) && !isOriginal(real) && !(mirror?.has(real) && team.kindOf(real) === "file"),
      spell: home === undefined ? undefined : (path) => withTilde(absoluteOf(disk, path), home),
      hookPlace,
      hasRulesBelow: withRules.some((other) => isAbove(folder, other)),
    };
    ruleFolders.push(routeFolder(context, ruleFolder, here, allMirrored));
  }
  return ruleFolders;
}

function reviewFolder(
  { project }: RouteContext,
  planned: Tree,
  { folder, launches, rules }: RoutedFolder,
): Diagnostic[] {
  const { instructionsAt } = narrowedTo(project, folder);
  const isRouted = rules.some(({ request }) => request.wanted.length > 0);
  const arrivals = (isRouted ? launches : []).map((launch) => ({
    ...launch,
    ...instructionsAt(launch.target, launch.start, planned),
  }));
  return rules.flatMap((rule) => reviewRule(planned, rule, arrivals));
}

/** Rules: each reaches each harness that it is meant for once, wherever that starts. */
export function routeRules(notes: readonly RenderedNote[], context: RouteContext): Routed {
  if (context.home === undefined) return routeInFolders(notes, context);
  const { rules, diagnostics } = forEveryProject(notes);
  return joinRouted([
    routeInFolders(rules, context),
    { diagnostics, parts: rules.flatMap((rule) => listImported(context, rule)) },
  ]);
}

function routeInFolders(notes: readonly RenderedNote[], context: RouteContext): Routed {
  const ruleFolders = routeFolders(notes, context);
  const delivered = joinFolders(ruleFolders);
  if (hasErrors(delivered.diagnostics) || !notes[0]) return delivered;
  const launches = uniqueBy(
    ruleFolders.flatMap((ruleFolder) => ruleFolder.launches),
    ({ target, start }) => `${target.id} ${start}`,
  );
  // A redirect is chosen so that it hides nothing.
  const mayHide =
    context.home === undefined &&
    delivered.parts.some(({ type, file }) => type === "region" && nameOf(file) === SHARED_INSTRUCTIONS);
  const kept = joinRouted(
    mayHide ? keepLoading(context, launches, withOutputs(context.team(), delivered), notes[0].note) : [],
  );
  const inClone = once(() => withOutputs(context.team(), joinRouted([delivered, kept])));
  const budgeted = context.targets.filter(({ kinds }) => kinds.rule?.budgetBytes);
  const all = joinRouted([
    delivered,
    kept,
    ...budgeted.map((target) => keepWhole(context, inClone(), ruleFolders, target)),
  ]);
  // What is reported is what holds here, with this person's own files in place.
  const planned = withOutputs(context.base(), all);
  return joinRouted([
    all,
    { diagnostics: ruleFolders.flatMap((ruleFolder) => reviewFolder(context, planned, ruleFolder)) },
  ]);
}
