import { parseToml } from "@ws/outputs";
import { readYaml } from "@ws/overrides-render/internal";
import {
  decodeLeniently,
  finding,
  getAt,
  groupBy,
  isMap,
  listOf,
  pick,
  toLf,
  unlessFaulty,
  withoutCredentials,
  type Diagnostic,
  type Fields,
  type Tree,
} from "@ws/repo";

// Skills that another program installs, and would overwrite or complain of once ws had rewritten them.

interface LockFile {
  path: string;
  /** The names of the skills' folders. */
  names: (data: Fields) => string[];
}

const keysOfSkills = ({ skills }: Fields): string[] =>
  isMap(skills) ? Object.keys(skills) : listOf(skills).map((skill) => String(getAt(skill, ["name"])));

/** An entry that points into the repository is one of the team's own skills. */
const fetchedSkills = ({ skills }: Fields): string[] =>
  keysOfSkills({
    skills: isMap(skills) ? pick(skills, (_name, skill) => isFetched(skill)) : listOf(skills).filter(isFetched),
  });

function isFetched(skill: unknown): boolean {
  return !String(getAt(skill, ["source"])).startsWith("path:");
}

const deployedSkills = ({ dependencies }: Fields): string[] =>
  listOf(dependencies)
    .flatMap((dependency) => listOf(getAt(dependency, ["deployed_files"])))
    .flatMap((path) => /(?:^|\/)skills\/([^/]+)/.exec(String(path))?.[1] ?? []);

const LOCK_FILES: readonly LockFile[] = [
  { path: "skills-lock.json", names: keysOfSkills },
  { path: "skills.lock", names: keysOfSkills },
  { path: ".agents/.skill-lock.json", names: keysOfSkills },
  { path: "agents.lock", names: keysOfSkills },
  { path: "agents.toml", names: fetchedSkills },
  { path: "apm.lock.yaml", names: deployedSkills },
  { path: "apm.lock", names: deployedSkills },
];

/** A `.lock` file may be in any of the three formats. JSON is YAML too. */
function parseLock(text: string): Fields {
  const asYaml = readYaml(toLf(text));
  // A lock file that cannot be read names nothing.
  return unlessFaulty(() => parseToml(text)) ?? (asYaml.ok ? asYaml.data : {});
}

/** By the name of a skill's folder: the lock file that names it. */
export function findInstalledSkills(tree: Tree): Map<string, string> {
  return new Map(
    LOCK_FILES.flatMap(({ path, names }) => {
      const bytes = tree.read(path);
      return bytes ? names(parseLock(decodeLeniently(bytes))).map((name) => [name, path] as const) : [];
    }),
  );
}

/** For the lock files that name each skill's origin: the `ws add` lines that would take their place. */
export function suggestAdds(tree: Tree): Diagnostic[] {
  return ["skills-lock.json", "agents.toml"].flatMap((file) => {
    const { skills } = parseLock(decodeLeniently(tree.read(file) ?? Buffer.alloc(0)));
    const entries = isMap(skills)
      ? Object.entries(skills)
      : listOf(skills).map((skill) => [getAt(skill, ["name"]), skill]);
    const wanted = entries.flatMap(([name, skill]) => {
      const [source, ref] = [getAt(skill, ["source"]), getAt(skill, ["ref"])];
      const from = `${withoutCredentials(String(source).replace(/^git:(?!\/\/)/, ""))}${typeof ref === "string" ? ` --ref ${ref}` : ""}`;
      const isPlain =
        typeof source === "string" &&
        isFetched(skill) &&
        /^[\w./:@-]+(?: --ref [\w./-]+)? [\w.*-]+$/.test(`${from} ${String(name)}`);
      return isPlain ? { from, only: `skills/${String(name)}` } : [];
    });
    return [...groupBy(wanted, ({ from }) => from)].map(([from, same]) => {
      return finding("could-add", { from, same: same.map(({ only }) => only).join(",") }, { file });
    });
  });
}
