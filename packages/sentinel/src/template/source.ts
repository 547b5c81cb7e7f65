import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SentinelError } from "../error.js";
import { withoutCredentials } from "./credentials.js";
import { downloadZip } from "./download.js";
import { openFolder } from "./folder.js";
import { openGit } from "./git.js";
import { checkLimits } from "./limits.js";
import { selectTemplate } from "./select.js";
import type { FetchOptions, Template, TemplateSource } from "./types.js";
import { openZip } from "./zip.js";

/** A URL, or git's `host:path`. One letter before the colon is a Windows drive. */
export function isRemote(source: string): boolean {
  return /^[^/\\:]{2,}:/.test(source);
}

/** `from`, checked, with a local path made absolute. */
export function resolveSource({ source, ref }: TemplateSource, cwd = process.cwd()): TemplateSource {
  for (const value of ref === undefined ? [source] : [source, ref]) {
    if (/^(-|$)|[\x00-\x1f\x85\u2028\u2029]/.test(value)) {
      const shown = JSON.stringify(withoutCredentials(value));
      throw new SentinelError("template-invalid", `${shown} is not a template source or ref.`);
    }
  }
  if (/^https?:/i.test(source) && !URL.canParse(source)) {
    // Not shown: in a broken URL, a password cannot be told from the rest.
    throw new SentinelError("template-invalid", "The URL is not valid. Percent-encode / ? # and @ in a password.");
  }
  const path = resolve(cwd, source);
  return { source: isRemote(source) && !existsSync(path) ? source : path, ...(ref && { ref }) };
}

export function shareable(from: TemplateSource): TemplateSource {
  return { ...from, source: withoutCredentials(from.source) };
}

/** Whether a resolved source is a path on this machine. */
export function isLocal(source: string): boolean {
  return isAbsolute(source);
}

/** Fetches and checks a resolved source. The whole template is then in memory. */
export async function loadTemplate(from: TemplateSource, options: FetchOptions): Promise<Template> {
  const { source, ref } = from;
  if (isLocal(source)) return loadLocal(from, options);
  const isZipName = /\.zip([?#]|$)/i.test(source);
  if (isZipName && /^file:/i.test(source)) return loadLocal({ source: fileURLToPath(source), ref }, options);
  if (!/^https?:/i.test(source) || /\.git\/?([?#]|$)/i.test(source)) return loadGit(from, options);
  if (ref) return isZipName ? refuseRef() : loadGit(from, options);

  const name = withoutCredentials(source);
  const zip = await downloadZip(source, options);
  if (Buffer.isBuffer(zip)) return selectTemplate(await openZip(zip, name));
  const message = `Cannot download ${name}: the server sent ${zip.instead}.`;
  if (isZipName) throw new SentinelError("template-fetch-failed", message);
  // A repository's home page is also its clone URL.
  return loadGit(from, options).catch((error: SentinelError) => {
    if (error.code !== "template-fetch-failed") throw error;
    throw new SentinelError(error.code, `${message} It is no git repository either. ${error.message}`);
  });
}

async function loadLocal(from: TemplateSource, options: FetchOptions): Promise<Template> {
  const { source, ref } = from;
  const stats = existsSync(source) ? statSync(source) : undefined;
  if (stats?.isDirectory()) {
    const bare = ["HEAD", "objects", "refs"].every((name) => existsSync(join(source, name)));
    return ref || bare ? loadGit(from, options) : selectTemplate(await openFolder(source, options));
  }
  if (!stats?.isFile()) {
    const kinds = "A template is a folder, a git URL, a zip or a saved name.";
    throw new SentinelError("template-not-found", `There is no template at ${source}. ${kinds}`);
  }
  if (ref) refuseRef();
  checkLimits(0, stats.size);
  return selectTemplate(await openZip(readFileSync(source), source));
}

async function loadGit(from: TemplateSource, options: FetchOptions): Promise<Template> {
  const folder = mkdtempSync(join(tmpdir(), "ws-template-"));
  try {
    return await selectTemplate(await openGit(from, join(folder, "clone"), options));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function refuseRef(): never {
  throw new SentinelError("template-invalid", "A zip has no branches or tags. Give a ref only with a git repository.");
}
