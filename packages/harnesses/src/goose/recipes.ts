import { decodeLeniently, orNothing, parseJsonc, type Fields } from "@ws/repo";
import { keyIn, namedPaths, stringsIn, valuesOf, type Reference } from "../model/references.js";

const NEVER_A_RECIPE = /^(?:package(?:-lock)?\.json|pnpm-.*|[jt]sconfig.*|ws\.yaml)$/;

export function mayBeRecipe(name: string): boolean {
  return /\.(?:yaml|json)$/.test(name) && !NEVER_A_RECIPE.test(name);
}

/** Goose loads a recipe from the folder it starts in, under any name, so only the content tells. */
export function isRecipe(bytes: Buffer): boolean {
  if (!bytes.includes("title")) return false;
  const text = decodeLeniently(bytes);
  if (text.trimStart().startsWith("{")) {
    const recipe = orNothing(() => parseJsonc(text));
    const body = keyIn(recipe, "instructions") ?? keyIn(recipe, "prompt");
    return typeof keyIn(recipe, "title") === "string" && typeof body === "string";
  }
  return /^["']?title["']? *:/m.test(text) && /^["']?(?:instructions|prompt)["']? *:/m.test(text);
}

export function namedByRecipe(config: Fields, folder: string): Reference[] {
  const paths = stringsIn(valuesOf(config.sub_recipes).map((recipe) => keyIn(recipe, "path")));
  return namedPaths(
    "file",
    folder,
    paths.map((path) => path.replace(/\{\{ *recipe_dir *\}\}/, ".")),
  );
}
