// A script is of little use without the files that it loads.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { folderOf, SCRIPT_NAME, unique } from "@ws/repo";
import type { CarriedFile, Packable } from "./packable.js";
import { findPaths } from "./paths.js";

const WORD = /[\p{L}\p{N}_.@+/-]{1,200}/gu;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]+\(?([\w, ]+)|import[ \t]+([\w., ]+))/gm;
const MODULE_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".json", ".rb", "/index.js", "/index.ts"];

const codeOf = (bytes: Buffer): string => bytes.toString().replace(/^[ \t]*(?:#|\/\/).*$/gm, "");

export function isScript({ source, bytes }: Pick<CarriedFile, "source" | "bytes">): boolean {
  return SCRIPT_NAME.test(source) || bytes.subarray(0, 2).toString() === "#!";
}

function pythonModules(text: string): string[] {
  const names = (list = ""): string[] => list.split(",").map((item) => item.trim().split(" ")[0] ?? "");
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, dots = "", from, members, plain]) => {
    const modules = from === undefined ? names(plain) : [from, ...names(members).map((name) => `${from}.${name}`)];
    const up = "../".repeat(Math.max(0, dots.length - 1));
    return modules.flatMap((name) => {
      const steps = name.split(".").filter(Boolean);
      return [
        `${steps.join("/")}.py`,
        ...steps.map((_, end) => `${steps.slice(0, end + 1).join("/")}/__init__.py`),
      ].map((path) => up + path);
    });
  });
}

/** The paths that a script may mean, from its own folder. One that starts with a slash follows a variable. */
function pathsIn({ source, bytes }: CarriedFile): string[] {
  const text = codeOf(bytes);
  const words = unique(text.match(WORD) ?? []).filter((word) => /[./]/.test(word));
  return [
    ...words.flatMap((word) => [
      word.replace(/^\/+/, ""),
      ...(/^\.\.?\//.test(word) ? MODULE_ENDINGS.map((end) => word + end) : []),
    ]),
    // A script that changes its search path most often adds the folder above.
    ...(source.endsWith(".py")
      ? pythonModules(text).flatMap((path) => (text.includes("sys.path") ? [path, `../${path}`] : path))
      : []),
  ];
}

/** The files that a script names beside itself, and those that they name in turn. */
export function neighboursOf(packable: Packable, script: CarriedFile): CarriedFile[] {
  const found = new Set([script]);
  for (const file of found) {
    if (!isScript(file) || !isUtf8(file.bytes)) continue;
    const folder = folderOf(file.source);
    for (const path of pathsIn(file)) {
      const neighbour = packable.file(posix.join(folder, path));
      // Beside a script at the top, a name such as package.json means the file of the project that it runs in.
      if (neighbour && (folderOf(neighbour.source) !== "." || isScript(neighbour) || path.startsWith("./")))
        found.add(neighbour);
    }
  }
  return [...found].slice(1);
}

/** The workspace's scripts that a script reaches by way of the project's folder. In a plugin, that is someone else's. */
export function scriptsThroughProject(packable: Packable, script: CarriedFile): string[] {
  if (!isScript(script) || !isUtf8(script.bytes)) return [];
  return findPaths(codeOf(script.bytes)).flatMap(({ path, anchor }) => {
    const file = anchor === "project" ? packable.file(path) : undefined;
    return file && isScript(file) ? path : [];
  });
}
