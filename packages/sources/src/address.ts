import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isRemote, listRefs } from "@ws/fetch";
import { readKind } from "@ws/harnesses";
import { finding, folderOf, relativePath, RenderError, slugify, withoutCredentials } from "@ws/repo";
import type { SourceSpec } from "@ws/workspace";
import type { FetchOptions } from "./types.js";

const SHORTHAND = /^(\w[\w-]*\/[\w.-]+?)(?:\.git)?(?:\/([^@]+?))?\/?(?:@(.+))?$/;
const TREE_URL = /^(https?:\/\/[^/]+\/[^/]+\/.+?)(?:\/-)?\/(tree|blob|src\/(?:branch|tag|commit))\/([^?#]+)/;

/** The ref and the path in a pasted URL. A ref with a slash in it cannot be told from a path, unless it is given. */
function splitTreePath(rest: string, ref: string | undefined): Pick<SourceSpec, "ref" | "path"> {
  const text = decodeURI(rest).replace(/\/$/, "");
  const inUrl = ref !== undefined && `${text}/`.startsWith(`${ref}/`) ? ref : (text.split("/")[0] ?? "");
  return { ref: ref ?? inUrl, path: text.slice(inUrl.length + 1) || undefined };
}

/** What a person typed, as a spec. `from` may still hold credentials. */
export function readAddress(typed: string, ref: string | undefined, cwd: string, root: string): SourceSpec {
  const local = resolve(cwd, typed);
  if (existsSync(local) || /^[./]/.test(typed))
    return { from: relativePath(root, local).replace(/^(?!\.{1,2}(?:\/|$))/, "./"), ref };
  const [, repository, view, rest] = TREE_URL.exec(typed) ?? [];
  if (repository && rest) {
    const place = splitTreePath(rest, ref);
    const path = view === "blob" && place.path ? folderOf(place.path) : place.path;
    return { from: `${repository.replace(/\.git$/, "")}.git`, ref: place.ref, path: path === "." ? undefined : path };
  }
  if (isRemote(typed)) return { from: typed, ref };
  const [, name, path, pinned] = SHORTHAND.exec(typed) ?? [];
  if (name) return { from: `https://github.com/${name}.git`, ref: ref ?? pinned, path };
  throw new RenderError(finding("source-invalid.address", { typed: JSON.stringify(withoutCredentials(typed)) }));
}

/** In a pasted URL, a branch such as `feat/new` looks like a branch and a folder. The repository knows which it is. */
export async function withWholeRef(typed: string, spec: SourceSpec, options: FetchOptions): Promise<SourceSpec> {
  if (!TREE_URL.test(typed) || spec.path === undefined) return spec;
  const place = `${spec.ref}/${spec.path}/`;
  const refs = await listRefs(spec.from, ["heads", "tags"], options);
  const ref = refs.includes(spec.ref ?? "") ? undefined : refs.find((name) => place.startsWith(`${name}/`));
  return ref === undefined ? spec : { ...spec, ref, path: place.slice(ref.length + 1, -1) || undefined };
}

/** The last step of the address. Where that is a word such as `skills`, the owner's name goes before it. */
export function defaultName({ from, path }: SourceSpec, root: string): string {
  const address = isRemote(from) ? withoutCredentials(from).replace(/[?#].*/, "") : resolve(root, from);
  const steps = [...address.replace(/\.(?:git|zip)\/?$/i, "").split(/[/\\:]/), ...(path?.split("/") ?? [])].filter(
    Boolean,
  );
  const telling = steps.findLastIndex((step) => !readKind(step) && !step.startsWith("."));
  return slugify(steps.slice(telling).join("-")) || "source";
}
