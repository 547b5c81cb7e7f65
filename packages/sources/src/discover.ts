// What a source holds, each part laid out as a project that the importer can read.
import { posix } from "node:path";
import {
  HARNESSES,
  isTableRoot,
  PACKED_NOTES,
  PLUGIN_ONLY_PARTS,
  readKind,
  SOURCES_FOLDER,
  type PluginFacts,
} from "@ws/harnesses";
import { nodeValue, parseJsonTree } from "@ws/outputs";
import {
  childPath,
  decodeLeniently,
  finding,
  findSampleFolder,
  folderOf,
  getAt,
  isInside,
  isMap,
  listOf,
  merge,
  nameOf,
  orNothing,
  RenderError,
  slugify,
  type Fields,
} from "@ws/repo";
import type { Files, SourceFile } from "@ws/workspace";
import type { SourceItem } from "./types.js";

/** A plugin, a vault, or the loose skills and harness folders of a repository. */
export interface Bundle {
  plugin?: string;
  /** Its folder in the source. */
  folder: string;
  /** It is the copy of its notes that `ws pack` keeps, in which one word stands for `folder`. */
  isPacked?: boolean;
  /** The variables in which a plugin's own harness tells a program that folder. */
  variables?: string[];
  /** A plugin's parts that no project can hold. */
  unread?: string[];
  /** The same files where a project would have them, each with its path in the source. */
  project: Map<string, SourceFile & { from: string }>;
}

const PLUGIN_FACTS = HARNESSES.flatMap(({ plugin }) => plugin ?? []);
const SKILL_FILE = /(?:^|\/)SKILL\.md$/i;
const SHARED_SKILLS = ".claude/skills";

const inside = (folder: string, path: string): string => posix.join(folder, path).replace(/\/$/, "");
const under = (files: Files, folder: string): string[] =>
  [...files.keys()].filter((path) => folder === "." || isInside(path, folder));

function dataIn(files: Files, path: string): Fields | undefined {
  const file = files.get(path);
  const data = file && orNothing((): unknown => nodeValue(parseJsonTree(decodeLeniently(file.bytes))));
  return isMap(data) ? data : undefined;
}

function copy(files: Files, { project }: Bundle, from: string, to: string): void {
  for (const path of under(files, from))
    project.set(childPath(to, from === "." ? path : path.slice(from.length + 1)).replace(/\/$/, ""), {
      ...(files.get(path) as SourceFile),
      from: path,
    });
}

/** The folders at or below `folder` that are skills, without those inside another, and without samples. */
function skillsIn(files: Files, folder: string): string[] {
  const all = under(files, folder).flatMap((path) => (SKILL_FILE.test(path) ? folderOf(path) : []));
  const isSample = (path: string): boolean =>
    findSampleFolder(folderOf(posix.relative(`/${folder}`, `/${path}`))) !== undefined;
  return all.filter(
    (path) => !isSample(path) && !all.some((other) => other !== path && (other === "." || isInside(path, other))),
  );
}

function addData({ project }: Bundle, to: string, from: string, data: Fields): void {
  const earlier = JSON.parse(project.get(to)?.bytes.toString() ?? "{}") as Fields;
  project.set(to, { bytes: Buffer.from(JSON.stringify(merge(earlier, data))), executable: false, from });
}

function addPart(files: Files, bundle: Bundle, key: string, to: string, from: string): void {
  const data = to.endsWith(".json") ? dataIn(files, from) : undefined;
  if (data) addData(bundle, to, from, { [key]: data[key] ?? data });
  else if (key === "skills")
    for (const skill of skillsIn(files, from))
      copy(files, bundle, skill, `${to}/${skill === "." ? bundle.plugin : nameOf(skill)}`);
  else if (!to.endsWith(".json"))
    copy(files, bundle, from, files.has(from) && !to.endsWith(".md") ? `${to}/${nameOf(from)}` : to);
}

/** A plugin whose folder is a skill. The plugin's other parts are no files of that skill. */
function addOwnSkill(files: Files, bundle: Bundle, { parts }: PluginFacts): void {
  const to = `${parts.skills?.inProject}/${declaredName(files, bundle.folder) ?? bundle.plugin}`;
  const isOfPlugin = (path: string): boolean =>
    PLUGIN_FACTS.some(({ manifests, marketplaces = [], parts: all }) =>
      [...manifests, ...marketplaces, ...Object.values(all).flatMap(({ at }) => at)].some((place) =>
        isInside(path, place.split("/")[0] ?? ""),
      ),
    );
  copy(files, bundle, bundle.folder, to);
  for (const path of under(bundle.project, to)) if (isOfPlugin(path.slice(to.length + 1))) bundle.project.delete(path);
}

function declaredName(files: Files, folder: string): string | undefined {
  return /^name: *["']?(\w[\w.-]*)/m.exec(files.get(inside(folder, "SKILL.md"))?.bytes.toString() ?? "")?.[1];
}

/** `entry` is what a marketplace says of the plugin, which may list its parts. */
function readPlugin(files: Files, folder: string, facts: PluginFacts, entry: Fields = {}): Bundle {
  const path = facts.manifests.map((name) => inside(folder, name)).find((name) => files.has(name)) ?? folder;
  const manifest = { ...dataIn(files, path), ...entry };
  const bundle: Bundle = {
    plugin: slugify(String(manifest.name ?? nameOf(folder))) || "plugin",
    folder,
    project: new Map(),
    variables: facts.rootVariables.filter((name) => name === name.toUpperCase()),
    unread: Object.entries(PLUGIN_ONLY_PARTS).flatMap(([key, place]) =>
      key in manifest || under(files, inside(folder, place)).length > 0 ? key : [],
    ),
  };
  for (const [key, { at, inProject }] of Object.entries(facts.parts)) {
    const given = manifest[key];
    const named = [given].flat().filter((item) => typeof item === "string");
    // A marketplace that lists a plugin's parts may keep several plugins in one folder.
    const isAllListed =
      entry.strict === false ||
      key in entry ||
      (key !== "skills" && !inProject.endsWith(".json") && given !== undefined);
    for (const name of isAllListed ? named : [...at, ...named])
      addPart(files, bundle, key, inProject, inside(folder, name));
    if (isMap(given)) addData(bundle, inProject, path, { [key]: given[key] ?? given });
  }
  const ownSkill = inside(folder, "SKILL.md");
  if (files.has(ownSkill) && ![...bundle.project.values()].some(({ from }) => from === ownSkill))
    addOwnSkill(files, bundle, facts);
  return bundle;
}

function factsAt(files: Files, folder: string): PluginFacts | undefined {
  return PLUGIN_FACTS.find(({ manifests }) =>
    manifests.some((name) => typeof dataIn(files, inside(folder, name))?.name === "string"),
  );
}

function readMarketplace(
  files: Files,
  facts: PluginFacts,
  { plugins, metadata }: Fields,
): { bundles: Bundle[]; remote: SourceItem[] } {
  const base = String(getAt(metadata, ["pluginRoot"]) ?? ".");
  const entries = listOf(plugins)
    .filter(isMap)
    .map((entry) => {
      const { source } = entry;
      const path = getAt(source, ["source"]) === "local" ? getAt(source, ["path"]) : source;
      const named = typeof path === "string" && !/^\w+:/.test(path) ? [inside(base, path), inside(".", path)] : [];
      // A plugin's own marketplace may name it by its repository's address.
      const isThisOne = PLUGIN_FACTS.some(({ manifests }) =>
        manifests.some((name) => dataIn(files, name)?.name === String(entry.name)),
      );
      const folder = named.find((one) => under(files, one).length > 0) ?? (isThisOne ? "." : undefined);
      const place = ["repo", "url", "package", "path"]
        .map((key) => getAt(source, [key]))
        .filter((text) => typeof text === "string");
      return { entry, folder, remote: isMap(source) ? place.join("/") : String(source) };
    });
  return {
    bundles: entries.flatMap(({ entry, folder }) =>
      folder === undefined ? [] : readPlugin(files, folder, factsAt(files, folder) ?? facts, entry),
    ),
    remote: entries.flatMap(({ entry, folder, remote }) =>
      folder === undefined ? { name: String(entry.name), plugin: String(entry.name), remote } : [],
    ),
  };
}

/** Its own sources are left behind: nothing is fetched at second hand. */
function readVault(files: Files, vault: string): Bundle {
  const bundle: Bundle = { folder: ".", project: new Map() };
  copy(files, bundle, vault, "vault");
  for (const path of under(bundle.project, `vault/${SOURCES_FOLDER}`)) bundle.project.delete(path);
  return bundle;
}

/** The harnesses' plugins in a packed folder each lack something, so its notes are taken instead. */
function readPacked(files: Files, { format, name }: Fields): Bundle {
  if (Number(format) > PACKED_NOTES.version) throw new RenderError(finding("newer-version.source"));
  const plugin = slugify(String(name)) || "plugin";
  return { ...readVault(files, PACKED_NOTES.vault), plugin, folder: PACKED_NOTES.folder, isPacked: true };
}

/** A repository's own instruction files are about that repository, and are not taken. */
function readLoose(files: Files, name: string): Bundle[] {
  const first: Bundle = { folder: ".", project: new Map() };
  const bundles = [first];
  const skills = skillsIn(files, ".");
  const isOwn = (path: string): boolean =>
    /^(?:\.[\w-]+\/|\.mcp\.json$)/.test(path) &&
    isTableRoot(path) &&
    !/(?:CLAUDE|instructions)\.md$|\.local\./.test(nameOf(path).replace(/.+\.instructions\.md$/, ""));
  if (!skills.includes("."))
    for (const path of [...files.keys()].filter((one) => isOwn(one) && !skills.some((skill) => isInside(one, skill))))
      copy(files, first, path, path);
  for (const skill of skills) {
    const isRead = /^\.[\w-]+\/skills\/[^/]+$/.test(skill) && isTableRoot(`${skill}/SKILL.md`);
    const to = isRead
      ? skill
      : `${SHARED_SKILLS}/${skill === "." ? (declaredName(files, ".") ?? name) : nameOf(skill)}`;
    // A second skill of one name needs a project of its own, so that the clash is seen.
    const bundle = first.project.has(`${to}/SKILL.md`) ? { folder: ".", project: new Map() } : first;
    if (bundle !== first) bundles.push(bundle);
    copy(files, bundle, skill, to);
  }
  return bundles;
}

/** `vault` is the folder that the source's own `ws.yaml` names, if it has one. */
export function discover(files: Files, name: string, vault = "vault"): { bundles: Bundle[]; remote: SourceItem[] } {
  const hasNotes = under(files, vault).some((path) => readKind(path.slice(vault.length + 1).split("/")[0] ?? ""));
  if (hasNotes) return { bundles: [readVault(files, vault)], remote: [] };
  const packed = dataIn(files, PACKED_NOTES.manifest);
  if (packed) return { bundles: [readPacked(files, packed)], remote: [] };
  for (const facts of PLUGIN_FACTS) {
    const listed = facts.marketplaces?.map((path) => dataIn(files, path)).find((data) => Array.isArray(data?.plugins));
    if (listed) return readMarketplace(files, facts, listed);
  }
  const facts = factsAt(files, ".");
  const plugin = facts && readPlugin(files, ".", facts);
  return { bundles: plugin?.project.size ? [plugin] : readLoose(files, name), remote: [] };
}

/** The skills of a source that are in none of its bundles, but for copies of those that are. */
export function findUnlistedSkills(files: Files, bundles: readonly Bundle[]): string[] {
  const taken = bundles.flatMap(({ project }) =>
    [...project.values()].flatMap(({ from }) => (SKILL_FILE.test(from) ? folderOf(from) : [])),
  );
  return bundles.some(({ isPacked }) => isPacked)
    ? []
    : skillsIn(files, ".").filter((path) => !taken.some((other) => nameOf(other) === nameOf(path)));
}
