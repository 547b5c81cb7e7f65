import { filesByTemplate, HARNESSES, parseAt, searchPathsOf, templateFolder } from "@ws/harnesses";
import { lineOfSetting } from "@ws/outputs";
import { filesInTree, finding, getAt, groupBy, isEmpty, nameOf, once, uniqueBy, type Diagnostic } from "@ws/repo";
import { textAt, type HarnessLoads } from "../surveys.js";
import type { Inspection } from "./inspection.js";

/** Files that explain a folder to people. */
const ABOUT_A_FOLDER = /^(?!SKILL\.md)[A-Z_-]+\.md$/;

function findMisplacedFiles({ view, surveys }: Inspection, isNamed: (path: string) => boolean): Diagnostic[] {
  const loaded = once(() => new Set(surveys.flatMap(({ loads }) => loads.map(({ path }) => path))));
  return HARNESSES.flatMap(({ id, target, misplaced = [] }) =>
    misplaced.flatMap(({ path: template, at, except, reads }) =>
      filesByTemplate(view, ".", template).flatMap((file) => {
        const fields = at && parseAt(view, file)?.fields;
        const real = view.tree.real(file) ?? file;
        const isMisplaced = at
          ? !isEmpty(Object(getAt(fields, at)) as object)
          : !except?.test(file) && !loaded().has(real) && !isNamed(file);
        const line = at && isMisplaced ? lineOfSetting(file, textAt(view, file), at) : undefined;
        return isMisplaced
          ? finding(
              "misplaced-file",
              { harness: target?.label ?? id, key: at?.join("."), reads },
              { file, line, target: id },
            )
          : [];
      }),
    ),
  );
}

/** The folders in which harnesses look for skills, each real one once, with a harness that speaks for it. */
export function skillFolders({ view, surveys }: Inspection): { folder: string; reader: HarnessLoads }[] {
  const all = surveys.flatMap((reader) =>
    searchPathsOf(reader.target, "skill", view.targets).map(({ template, owner }) => ({
      folder: templateFolder(template),
      reader,
      isOwn: owner === reader.target,
    })),
  );
  const present = all
    .filter(({ folder }) => view.tree.kindOf(folder) === "folder")
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
  return Array.from(groupBy(present, ({ folder }) => folder).values(), ([first]) => first);
}

/** What in a folder of skills, at `path`, was meant as a skill and is none. */
function strayFiles({ view: { tree } }: Inspection, path: string, isNamed: (path: string) => boolean): string[] {
  const name = nameOf(path);
  if (/^[._]/.test(name) || tree.list(path).includes("SKILL.md")) return [];
  if (tree.kindOf(path) === "file")
    return name.endsWith(".md") && !ABOUT_A_FOLDER.test(name) && !isNamed(path) ? [path] : [];
  const files = filesInTree(tree, path, 2).filter((file) => !nameOf(file).startsWith("."));
  const skills = files.filter((file) => /\/skills?\.md$/i.test(file));
  if (skills.length > 0) return tree.list(path).some((inner) => inner.endsWith("-plugin")) ? [] : skills;
  return files.length > 0 && !isNamed(`${path}/`) ? [path] : [];
}

function findMisplacedSkills(inspection: Inspection, isNamed: (path: string) => boolean): Diagnostic[] {
  const { tree } = inspection.view;
  const found = skillFolders(inspection).flatMap(({ folder, reader: { target, loads, misses } }) => {
    const isRead = (file: string): boolean => [...loads, ...misses].some(({ path }) => path === tree.real(file));
    const reads = `a skill only from ${folder}/NAME/SKILL.md, in exactly this spelling`;
    return tree
      .list(folder)
      .flatMap((name) => strayFiles(inspection, `${folder}/${name}`, isNamed))
      .filter((file) => !isRead(file) && !inspection.mayComeLater(file))
      .map((file) =>
        finding(
          "misplaced-file",
          { harness: target.label, reads },
          { file: tree.real(file) ?? file, target: target.id },
        ),
      );
  });
  return uniqueBy(found.toReversed(), ({ file = "" }) => file).reverse();
}

export function findMisplaced(inspection: Inspection): Diagnostic[] {
  const { view, documents, surveys } = inspection;
  const hooks = surveys.flatMap(({ loads }) => loads.filter(({ kind }) => kind === "hook"));
  const readers = (): string[] => [
    ...documents.map(({ path }) => path),
    ...filesInTree(view.tree, ".github/workflows"),
  ];
  const texts = once(() => [...readers().map((path) => textAt(view, path)), ...hooks.map(({ name }) => name)]);
  // A loaded file, a hook or a workflow that names it sends the model there.
  const isNamed = (path: string): boolean => {
    const steps = path.split("/").filter(Boolean);
    const spellings = [
      steps.slice(-2).join("/"),
      `../${steps.at(-1)}`,
      ...(path.endsWith("/") ? [] : [`./${steps.at(-1)}`, `@${steps.at(-1)}`]),
    ];
    return texts().some((text) => spellings.some((spelling) => text.includes(spelling)));
  };
  return [...findMisplacedFiles(inspection, isNamed), ...findMisplacedSkills(inspection, isNamed)];
}
