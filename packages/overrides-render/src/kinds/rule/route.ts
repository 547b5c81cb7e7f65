import { posix } from "node:path";
import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, templateFolder, type Target } from "@ws/harnesses";
import { unfencedText } from "@ws/outputs";
import {
  FENCE_MARKER,
  diagnostic,
  fence,
  hasErrors,
  importsIn,
  isEmpty,
  isSafePath,
  own,
  readText,
  sha256,
  show,
  trimLines,
  unlessFaulty,
} from "@ws/repo";
import { placeInBody } from "../../note/locate.js";
import type { Note } from "../../note/types.js";
import { reportDropped } from "../../render/draft.js";
import { amended, isDelivered, type Rendering } from "../../render/rendering.js";
import { crossRead, findingsOfAll, leak } from "../../route/findings.js";
import {
  addFile,
  chooseFile,
  origin,
  startRouting,
  type RenderedNote,
  type RouteContext,
  type Routed,
  type Routing,
} from "../../route/routing.js";
import { fillPath } from "../documents/render.js";
import { listChannels, routeRule, type Channel, type RuleRoute } from "./channels.js";

// A file that ws cannot read counts as absent here. If an output goes there, the comparison reports the fault.

const CODE_OR_MENTION = /(`{1,16})[^]*?\1|(?<=^|\s)@(?<path>[A-Za-z./]\S*)/g;

/** Fence ids allow fewer characters than file names do, so a name that loses some gets a hash to stay unique. */
function regionId({ id }: Note): string {
  const plain = id.toLowerCase().replace(/[^a-z0-9]/g, "_");
  return /^[a-z0-9-]+$/.test(id) ? `rule_${plain}` : `rule_${plain}_${sha256(id).slice(0, 8)}`;
}

function addRegion(routing: Routing, file: string, note: Note, text: string, targets: readonly Target[]): void {
  const marker = FENCE_MARKER.exec(text);
  if (marker) {
    const message = `A rule cannot hold a fence marker: it would break the region in ${file}. Reword this line.`;
    routing.diagnostics.push(
      diagnostic("error", "broken-fence", message, placeInBody(note, Math.max(0, note.body.search(FENCE_MARKER)))),
    );
    return;
  }
  const id = regionId(note);
  routing.parts.push({ file, type: "region", at: [id], value: fence(id, text), ...origin(note, targets) });
}

function addRuleText(routing: Routing, note: Note, targets: readonly Target[]): string {
  const path = fillPath(RULE_TEXT_PATH, note.id);
  addFile(routing, path, note.body, origin(note, targets));
  return path;
}

function deliver(
  routing: Routing,
  { note, renderings }: RenderedNote,
  { via, path, owner, readers }: Channel,
  wanted: readonly Target[],
): void {
  const served = readers.filter((reader) => wanted.includes(reader));
  const document = renderings.find(({ target }) => target === owner)?.document;
  const listedIn = owner?.kinds.rule?.listedIn;
  if (via === "file" && document) addFile(routing, document.path, document.text, origin(note, served));
  else if (via === "listed" && listedIn) {
    const value = addRuleText(routing, note, served);
    routing.parts.push({
      file: chooseFile(routing.disk, listedIn.paths),
      type: "item",
      at: listedIn.at,
      value,
      ...origin(note, served),
    });
  } else addRegion(routing, path, note, trimLines(note.body), served);
}

/** Whether one of the harness's own files is AGENTS.md through a link, or imports it in a line that a person wrote. */
function alreadyReadsShared({ disk, vacated }: Routing, { kinds }: Target): boolean {
  const isShared = (path: string): boolean =>
    unlessFaulty(() => disk.resolve(path) === disk.resolve(SHARED_INSTRUCTIONS)) === true;
  return (kinds.rule?.reads ?? []).some((file) => {
    if (isShared(file)) return true;
    const text = vacated.has(file) ? "" : unlessFaulty(() => unfencedText(readText(disk, file) ?? ""));
    return importsIn(text ?? "").some((path) => isShared(posix.join(posix.dirname(file), path)));
  });
}

function checkShadowing(routing: Routing, target: Target): void {
  const { reads = [], firstFileOnly } = target.kinds.rule ?? {};
  const { disk, vacated } = routing;
  const isDistinct = (file: string): boolean =>
    disk.exists(file) &&
    !vacated.has(file) &&
    unlessFaulty(() => disk.resolve(file) !== disk.resolve(SHARED_INSTRUCTIONS)) === true;
  for (const file of firstFileOnly ? reads.filter(isDistinct) : []) {
    const hidesShared = reads.indexOf(file) < reads.indexOf(SHARED_INSTRUCTIONS);
    if (!hidesShared && disk.exists(SHARED_INSTRUCTIONS)) continue;
    const message = hidesShared
      ? `${target.label} reads this file in place of ${SHARED_INSTRUCTIONS}, so it gets no rules. Remove it, or run "ws import".`
      : `${target.label} stops reading this file once ${SHARED_INSTRUCTIONS} exists. "ws import" turns it into a rule for every harness.`;
    routing.diagnostics.push(diagnostic("warning", "shadowed-file", message, { file, target: target.id }));
  }
}

/** Gives AGENTS.md to the harnesses that do not read it by themselves. */
function addImportLines(routing: Routing, users: ReadonlyMap<Target, Note>): void {
  for (const [target, note] of users) {
    checkShadowing(routing, target);
    const { ownFile, importLine } = target.kinds.rule ?? {};
    if (!ownFile || !importLine || alreadyReadsShared(routing, target)) continue;
    const id = `import_${target.id.replaceAll("-", "_")}`;
    routing.parts.push({
      file: ownFile,
      type: "region",
      at: [id],
      value: fence(id, importLine),
      ...origin(note, [target]),
    });
  }
}

/** Warns where a harness would put an error in the place of words such as `@Override`. */
function checkMentions(routing: Routing, note: Note, route: RuleRoute, wanted: readonly Target[]): void {
  const reader = route.channels
    .flatMap(({ readers }) => readers)
    .find((target) => target.kinds.rule?.replacesFailedImports && wanted.includes(target));
  if (!reader) return;
  const isFile = (path: string): boolean => isSafePath(path) && unlessFaulty(() => routing.disk.exists(path)) === true;
  for (const { 0: found, index, groups } of note.body.matchAll(CODE_OR_MENTION)) {
    if (groups?.path === undefined || isFile(posix.normalize(groups.path))) continue;
    const message = `${reader.label} takes ${show(found)} for an import, and gives its model an error in its place. Put such words in backticks.`;
    const place = { ...placeInBody(note, index), target: reader.id };
    return void routing.diagnostics.push(diagnostic("warning", "dropped-field", message, place));
  }
}

function reportReach(
  routing: Routing,
  rendered: RenderedNote,
  route: RuleRoute,
  wanted: readonly Target[],
  readsShared: (target: Target) => boolean,
): void {
  const { note, renderings } = rendered;
  for (const reader of routing.targets) {
    const paths = route.channels
      .filter(({ via, readers }) => readers.includes(reader) && (via !== "shared" || readsShared(reader)))
      .map(({ path }) => templateFolder(path));
    if (paths.length > 0 && !wanted.includes(reader))
      routing.diagnostics.push(leak(note, reader, paths.join(" and "), undefined));
    else if (paths.length > 1)
      routing.diagnostics.push(
        crossRead(
          note,
          reader,
          `${reader.label} reads both ${paths.join(" and ")}, so it gets this rule twice. Without the override it would get one copy.`,
        ),
      );
  }
  // What was found about a rule file's keys does not matter where no such file is written.
  const asDelivered = (rendering: Rendering): Rendering => {
    const hasOwnFile = route.channels.some(({ via, owner }) => via === "file" && owner === rendering.target);
    if (hasOwnFile || hasErrors(rendering.diagnostics)) return rendering;
    return amended({ ...rendering, diagnostics: [] }, (draft) => {
      if (note.fields.description && !route.pointed.includes(draft.target)) reportDropped(draft, "description");
    });
  };
  routing.diagnostics.push(...findingsOfAll(renderings.map(asDelivered)));
}

/** Rules: each reaches each harness that it is meant for once. */
export function routeRules(notes: readonly RenderedNote[], context: RouteContext): Routed {
  const routing = startRouting(context);
  const channels = listChannels(routing.targets, (path) => unlessFaulty(() => routing.disk.resolve(path)) ?? path);
  const routes = new Map<string, RuleRoute>();
  const users = new Map<Target, Note>();
  const routed = notes.map((rendered) => {
    const { note, renderings } = rendered;
    const { paths, description } = note.fields;
    const wanted = renderings.filter(isDelivered).map(({ target }) => target);
    const overridden = wanted.filter(({ id }) => !isEmpty(own(note.overrides, id) ?? {}));
    const key = JSON.stringify([wanted.map(({ id }) => id), overridden.map(({ id }) => id), paths !== undefined]);
    const route = routes.get(key) ?? routeRule(channels, wanted, paths !== undefined, overridden);
    routes.set(key, route);
    for (const channel of route.channels) deliver(routing, rendered, channel, wanted);
    checkMentions(routing, note, route, wanted);
    if (paths && route.pointed.length > 0) {
      const globs = paths.map((glob) => `\`${glob}\``).join(", ");
      const about =
        description && description.length <= 80 && !/[\n@`]/.test(description)
          ? ` (${description.replace(/\.$/, "")})`
          : "";
      const line = `Before you work on files matching ${globs}, read \`${addRuleText(routing, note, route.pointed)}\`${about}.`;
      addRegion(routing, SHARED_INSTRUCTIONS, note, line, route.pointed);
    }
    const viaShared =
      route.channels.find(({ via }) => via === "shared")?.readers.filter((reader) => wanted.includes(reader)) ?? [];
    for (const target of [...viaShared, ...route.pointed]) if (!users.has(target)) users.set(target, note);
    return { rendered, route, wanted };
  });
  addImportLines(routing, users);
  const readsShared = (target: Target): boolean =>
    !target.kinds.rule?.importLine ||
    target.kinds.rule.fallsBackToShared === true ||
    users.has(target) ||
    alreadyReadsShared(routing, target);
  for (const { rendered, route, wanted } of routed) reportReach(routing, rendered, route, wanted, readsShared);
  return routing;
}
