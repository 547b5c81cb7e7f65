import { keySpec, loadingOf, placesOf, type McpSpec, type Target } from "@ws/harnesses";
import {
  editorOf,
  findings,
  forEditor,
  isDelivered,
  isMeantFor,
  readOverride,
  renderServer,
  startDraft,
  type Rendering,
} from "@ws/overrides-render/internal";
import { finding, formatJson, getAt, groupBy, joinFields, own, sameData, type Fields } from "@ws/repo";
import { chooseFile, type RouteContext } from "@ws/workspace";
import { safeParse } from "zod/v4/core";
import { findingsOfAll, leak } from "./findings.js";
import { addFile, joinRouted, origin, startRouting, type RenderedNote, type Routed, type Routing } from "./routing.js";

/** The file that each target's servers go to. A harness that reads only its first file follows whoever writes that. */
function chooseFiles(routing: Routing, notes: readonly RenderedNote[]): Map<Target, string> {
  const served = new Set(notes.flatMap(({ renderings }) => renderings.filter(isDelivered).map(({ target }) => target)));
  const files = new Map<Target, string>();
  for (const target of routing.targets) {
    const spec = target.kinds.mcp;
    if (!spec) continue;
    const isWrittenByOther = [...served].some((other) => other !== target && other.kinds.mcp?.path === spec.path);
    const file = spec.firstFileOnly && isWrittenByOther ? spec.path : chooseFile(routing.project.tree, placesOf(spec));
    files.set(target, file);
    const hidden = spec.firstFileOnly && served.size > 0 ? placesOf(spec).filter((path) => path !== file) : [];
    for (const path of hidden.filter(
      (other) => routing.disk.exists(other) && !routing.vacated.has(other) && !routing.mirror?.has(other),
    )) {
      routing.diagnostics.push(
        finding("shadowed-file.servers", { harness: target.label, file }, { file: path, target: target.id }),
      );
    }
  }
  return files;
}

/** One entry for all the targets that read one file. Each ignores the other's keys, unless it knows them too. */
function joinEntries(routing: Routing, file: string, renderings: readonly Rendering[]): Fields {
  const joined = joinFields(renderings.map(({ server }) => server ?? {}));
  for (const { note, target, server } of renderings) {
    for (const [key, value] of Object.entries(joined)) {
      const schema = keySpec(target.kinds.mcp as McpSpec, key)?.schema;
      if (!schema || sameData(own(server, key), value)) continue;

      if (own(server, key) === undefined && safeParse(schema, value).success) {
        routing.diagnostics.push(
          finding(
            "cross-read.server-override",
            { harness: target.label, file, key },
            { file: note.path, target: target.id },
          ),
        );
      } else {
        routing.diagnostics.push(
          finding(
            "output-collision.server",
            { harness: target.label, file, key },
            { file: note.path, target: target.id },
          ),
        );
      }
    }
  }
  return joined;
}

/** The entries for the editors' own files, where the project has those. */
function routeToEditors(
  { targets, project, options, records }: RouteContext,
  { note, originals }: RenderedNote,
): Partial<Routed>[] {
  return targets.flatMap((target): Partial<Routed>[] => {
    const editor = editorOf(target);
    const spec = editor?.kinds.mcp;
    if (!editor || !spec || !isMeantFor(note, target) || project.tree.kindOf(spec.path) !== "file") return [];
    const at = [...spec.at, note.name];
    const isOwn = records.parts.some((record) => record.file === spec.path && sameData(record.at, at));
    // The team may well keep the server in both files by hand.
    const isThere =
      getAt(project.parse(spec.path, project.tree.read(spec.path) ?? Buffer.alloc(0)).fields, at) !== undefined;
    if (originals.some(({ path }) => path === spec.path) || (isThere && !isOwn)) return [];
    const draft = startDraft(forEditor(note, target), editor, options);
    const { server } = renderServer(draft, readOverride(draft));
    if (!isDelivered(draft)) return [{ diagnostics: findings(draft) }];
    return [{ parts: [{ file: spec.path, type: "key", at, value: server, ...origin(note, [target]) }] }];
  });
}

/** MCP servers: one entry in each harness's configuration. */
export function routeServers(notes: readonly RenderedNote[], context: RouteContext): Routed {
  const routing = startRouting(context);
  const files = chooseFiles(routing, notes);
  for (const { note, renderings, served } of notes) {
    const leakedTo: Target[] = [];
    const fileOf = ({ target }: Rendering): string => files.get(target) ?? "";
    const delivered = renderings.filter(isDelivered);
    // A harness that has the original may read a file that is written for another in its place.
    const readingAlong = served.filter(
      (one) => isDelivered(one) && delivered.some((other) => fileOf(other) === fileOf(one)),
    );
    for (const [file, sharers] of groupBy([...delivered, ...readingAlong], fileOf)) {
      const targets = sharers.map(({ target }) => target);
      const at = [...(sharers[0].target.kinds.mcp?.at ?? []), note.name];
      const value = joinEntries(routing, file, sharers);
      routing.parts.push({ file, type: "key", at, value, ...origin(note, targets) });
      for (const [path, content] of Object.entries(sharers[0].target.kinds.mcp?.companions ?? {}))
        if (!routing.files.some((other) => other.path === path))
          addFile(routing, path, formatJson(content), origin(note, targets));
      // A harness's own entry hides the one in another's file.
      const readsAlong = (reader: Target): boolean =>
        targets.some(({ id }) => reader.kinds.mcp?.alsoReads?.includes(id)) &&
        !loadingOf(reader).mcp?.refuses?.test(JSON.stringify(value)) &&
        ![...delivered, ...served].some(({ target }) => target === reader);
      for (const [reader] of [...files].filter(
        ([target, path]) => (path === file && !targets.includes(target)) || readsAlong(target),
      )) {
        routing.diagnostics.push(
          leak(
            note,
            reader,
            file,
            renderings.find(({ target }) => target === reader),
          ),
        );
        leakedTo.push(reader);
      }
    }
    routing.diagnostics.push(...findingsOfAll(renderings, leakedTo));
  }
  return joinRouted([routing, ...notes.flatMap((note) => routeToEditors(context, note))]);
}
