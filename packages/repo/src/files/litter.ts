const EDITOR_LITTER = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\..*\.sw[op]|.*~|#.*#)$/;

/** Left by editors and file managers under a name that no harness loads. */
export function isInertLitter(name: string): boolean {
  return EDITOR_LITTER.test(name);
}

/** Never part of a note or a skill. `._x.md` and `.#x.md` keep their file's ending, so a harness may still load one. */
export function isLitter(name: string): boolean {
  return isInertLitter(name) || name.startsWith("._") || name.startsWith(".#");
}

/** Other people's code, which searches of a repository pass over. */
export const DEPENDENCY_FOLDERS: readonly string[] = [
  ".git",
  "node_modules",
  "bower_components",
  ".pnpm-store",
  ".yarn",
  "vendor",
  ".venv",
  "venv",
  "site-packages",
  ".tox",
  "__pycache__",
  "Pods",
];

/** The ones that tools create inside a skill or a plugin. There, a `vendor` folder is part of the skill. */
export const INSTALLED_FOLDERS: readonly string[] = [".git", "node_modules", ".venv", "__pycache__"];

const SAMPLE_FOLDERS = [
  { holds: "test fixtures", name: /^(?:_*fixtures?_*|test[-_]?data|test[-_]fixtures)$/i },
  { holds: "templates", name: /^_?(?:templates?|boilerplates?|scaffolds?)$/i },
  { holds: "vendored code", name: /^_?(?:vendor(?:ed)?|third[-_]?party)$/i },
];

/** The outermost step of `folder` whose agent files are not meant for those who work on this repository. */
export function findSampleFolder(folder: string): { folder: string; holds: string } | undefined {
  const steps = folder.split("/");
  return steps.flatMap((step, index) =>
    SAMPLE_FOLDERS.filter(({ name }) => name.test(step)).map(({ holds }) => ({
      folder: steps.slice(0, index + 1).join("/"),
      holds,
    })),
  )[0];
}
