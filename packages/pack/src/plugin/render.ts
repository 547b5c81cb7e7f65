// Each note as this harness's plugin gets it, or the reason why it does not.
import { KIND_FOLDERS, holdsBack, keyedSpec } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { keyOf } from "@ws/overrides-render/internal";
import { finding, foldCase, groupBy, pick, restate, type Diagnostic, type Fields } from "@ws/repo";
import type { PortableNote } from "../notes/portable.js";
import type { Alone } from "../notes/render-alone.js";
import type { Names } from "./names.js";
import type { Build, Rendered } from "./outputs.js";

export interface Renderings {
  rendered: Rendered[];
  diagnostics: Diagnostic[];
}

const leftOut = (found: Diagnostic): Renderings => ({ rendered: [], diagnostics: [found] });

function join(all: readonly Renderings[]): Renderings {
  return {
    rendered: all.flatMap(({ rendered }) => rendered),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics),
  };
}

function withholdUnlessAllowed({ target }: Build, note: Note, reason: string): Renderings | undefined {
  return note.fields["allow-widening"]?.includes(target.id)
    ? undefined
    : leftOut(
        finding(
          "withheld.plugin-limit",
          { reason, allowKey: keyOf("allow-widening", note.stem) },
          { file: note.path, target: target.id },
        ),
      );
}

/** Some harnesses name a plugin's agent after its file. */
function withFileOfItsName(note: Note): Note {
  return note.kind === "agent" && /^\w[\w.-]*$/.test(note.name) ? { ...note, id: note.name } : note;
}

/** Takes out the keys that the harness ignores in a plugin. If one of them holds the note back, the note stays out. */
function withoutIgnoredKeys(build: Build, portable: PortableNote, alone: Alone): Renderings {
  const { target, packing } = build;
  const { note, document, server } = alone;
  const keys: Fields = document?.fields ?? server ?? {};
  const ignored = (packing.ignoredKeys?.[note.kind] ?? []).filter((key) => keys[key] !== undefined);
  const spec = keyedSpec(target, note.kind);
  const limit = ignored.find((key) => key === "hooks" || holdsBack(spec, key, keys[key]));
  const refusal =
    limit &&
    withholdUnlessAllowed(
      build,
      note,
      `in a plugin ${target.label} ignores "${limit}", which holds this ${note.kind} back`,
    );
  if (refusal) return refusal;
  const kept = pick(keys, (key) => !ignored.includes(key));
  const dropped = ignored.map((key) =>
    finding("dropped-field.plugin-key", { key, harness: target.label }, { file: note.path, target: target.id }),
  );
  return {
    rendered: [
      { portable, alone: { ...alone, document: document && { ...document, fields: kept }, server: server && kept } },
    ],
    diagnostics: [...alone.diagnostics, ...dropped],
  };
}

function renderOne(build: Build, names: Names, portable: PortableNote): Renderings {
  const { target, usual, workspaceNotes } = build;
  const { note, loaded } = portable;
  if (usual.kinds[note.kind] && !target.kinds[note.kind])
    return leftOut(
      finding(
        "not-packed.kind",
        { harness: target.label, kindFolder: KIND_FOLDERS[note.kind] },
        { file: note.path, target: target.id },
      ),
    );
  const isSwitchedOff = note.kind === "mcp" && build.disabledServers.includes(note.name);
  const refusal =
    isSwitchedOff &&
    withholdUnlessAllowed(
      build,
      note,
      `${usual.kinds.mcp?.disabledIn?.path} switches it off, which a plugin cannot do`,
    );
  if (refusal) return refusal;
  const alone = workspaceNotes.render(loaded, target, withFileOfItsName(names.inNote(note)));
  if (alone.isDelivered) return withoutIgnoredKeys(build, portable, alone);
  return { rendered: [], diagnostics: alone.diagnostics.map((found) => restate(found, { isPacked: true })) };
}

/** A command that goes out as a skill, or the reverse, gives way to a note that is of that kind by itself. */
function findRivals({ target }: Build, rendered: readonly Rendered[]): Map<Rendered, Note> {
  const isConverted = ({ alone }: Rendered): boolean =>
    ["skill", "command"].includes(alone.note.kind) && alone.document?.spec !== target.kinds[alone.note.kind];
  const sharing = groupBy(
    rendered.filter(({ alone }) => alone.document),
    ({ alone }) => foldCase(alone.document?.path ?? ""),
  );
  return new Map(
    [...sharing.values()].flatMap((same) => {
      const native = same.find((one) => !isConverted(one));
      return native ? same.filter(isConverted).map((one) => [one, native.alone.note] as const) : [];
    }),
  );
}

export function renderNotes(build: Build, names: Names): Renderings {
  const { target, info, notes } = build;
  const all = notes.map((portable) => renderOne(build, names, portable));
  const { rendered } = join(all);
  const rivals = findRivals(build, rendered);
  const absentAgents = notes.flatMap(({ note }, index) =>
    note.kind === "agent" && all[index]?.rendered.length === 0 ? note.name : [],
  );

  function review(one: Renderings): Renderings {
    const [first] = one.rendered;
    if (!first) return one;
    const { note, document } = first.alone;
    const rival = rivals.get(first);
    if (rival)
      return leftOut(
        finding("withheld.plugin-name", { kind: rival.kind, path: rival.path }, { file: note.path, target: target.id }),
      );
    // It would run with all the tools of the main conversation.
    const agent = absentAgents.find((name) =>
      [name, `${info.name}:${name}`].includes(document?.fields.agent as string),
    );
    return (
      (agent && withholdUnlessAllowed(build, note, `it runs as the agent "${agent}", which this plugin lacks`)) || one
    );
  }

  return join(all.map(review));
}
