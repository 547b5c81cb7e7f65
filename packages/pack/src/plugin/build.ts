// One harness's plugin.
import type { PluginFacts } from "@ws/harnesses";
import { textFile, type FileOutput } from "@ws/outputs";
import { hooksFile } from "@ws/overrides-render/internal";
import {
  childPath,
  CONFIG_FILE,
  finding,
  folderOf,
  formatJson,
  nameOf,
  unique,
  type Diagnostic,
  type Fields,
} from "@ws/repo";
import { isScript } from "../notes/neighbours.js";
import type { CarriedFile } from "../notes/packable.js";
import type { PortableNote } from "../notes/portable.js";
import { fromRoot, spellReferences } from "../notes/references.js";
import { packDocument } from "./documents.js";
import { packHooks } from "./hooks.js";
import { openNames } from "./names.js";
import { carried, originOf, type Build, type Rendered } from "./outputs.js";
import { renderNotes } from "./render.js";
import { packRules } from "./rules.js";

export interface BuiltPlugin {
  /** Their paths count from the packed folder. */
  files: FileOutput[];
  notes: PortableNote[];
  hasHooks: boolean;
  diagnostics: Diagnostic[];
}

function packServers(
  { target, roots, packing }: Build,
  rendered: readonly Rendered[],
): { servers: Record<string, Fields>; files: FileOutput[]; diagnostics: Diagnostic[] } {
  const spelt = rendered.map(({ portable: { note, references }, alone }) => {
    const server = spellReferences(alone.server ?? {}, references, (reference) => fromRoot(roots.mcp, reference));
    return { note, server, caveat: packing.serverCaveat?.(server), files: references.flatMap(({ files }) => files) };
  });
  return {
    servers: Object.fromEntries(spelt.map(({ note, server }) => [note.name, server])),
    files: spelt.flatMap(({ note, files }) => files.map((file) => carried(".", file, originOf(note, target)))),
    diagnostics: spelt.flatMap(({ note, caveat }) =>
      caveat ? finding("dropped-field.caveat", { caveat }, { file: note.path, target: target.id }) : [],
    ),
  };
}

const programFoldersIn = (included: readonly CarriedFile[]): string[] =>
  unique(included.map(({ path }) => folderOf(path))).filter((folder) => nameOf(folder) === "bin");

export function buildPlugin(
  build: Build,
  { marketplaces: [marketplace] = [] }: PluginFacts,
  included: readonly CarriedFile[],
): BuiltPlugin {
  const { info, packing, target } = build;
  const names = openNames(build);
  const { rendered, diagnostics } = renderNotes(build, names);
  const ofKind = (...kinds: string[]): Rendered[] => rendered.filter(({ alone }) => kinds.includes(alone.note.kind));
  const isNative = packing.rules.via === "native";

  const { servers, ...ofServers } = packServers(build, ofKind("mcp"));
  const relocate = (path: string): string => packing.relocate?.(path, servers) ?? path;
  const paths = new Set(rendered.map(({ alone }) => alone.document?.path));
  const documents = ofKind("skill", "agent", "command", ...(isNative ? ["rule"] : [])).flatMap((one) =>
    one.alone.document
      ? packDocument(build, names, one, one.alone.document, { relocate, hasSkill: (path) => paths.has(path) })
      : [],
  );
  const rules = packRules(build, names, isNative ? [] : ofKind("rule"), relocate);
  const hooks = packHooks({ ...build, programFolders: programFoldersIn(included) }, ofKind("hook", "permission"));

  const entries = [...rules.hooks, ...hooks.hooks];
  const manifests = packing.manifests({
    info,
    servers,
    documents: [...documents, rules].flatMap((part) => part.documents),
    hooks: target.kinds.hook && entries.length > 0 ? hooksFile(target.kinds.hook, entries).text : undefined,
  });
  const from = { note: CONFIG_FILE, targets: [target.id] };
  const parts = [ofServers, ...documents, rules, hooks];
  const inPlugin = [
    ...Object.entries(manifests).map(([path, data]) =>
      textFile(path, typeof data === "string" ? data : formatJson(data), from),
    ),
    ...parts.flatMap(({ files }) => files),
    ...included.map((file) => carried(".", file, from)),
  ];
  // A shell cannot run a script that git has given CRLF line ends. The plugin's top may be a repository's, with a file of its own.
  const withScripts = unique(
    inPlugin.flatMap((file) =>
      isScript({ source: file.path, bytes: file.bytes }) && file.path.includes("/") ? file.path.split("/", 1) : [],
    ),
  );
  inPlugin.push(...withScripts.map((folder) => textFile(`${folder}/.gitattributes`, "* -text\n", from)));
  const listing = packing.marketplace?.(info, `./${packing.folder}`);
  return {
    files: [
      ...inPlugin.map((file) => ({ ...file, path: childPath(packing.folder, file.path) })),
      ...(listing && marketplace ? [textFile(marketplace, formatJson(listing), from)] : []),
    ],
    notes: rendered.filter((one) => !rules.leftOut.includes(one)).map(({ portable }) => portable),
    hasHooks: entries.length > 0,
    diagnostics: [...diagnostics, ...parts.flatMap((part) => part.diagnostics)],
  };
}
