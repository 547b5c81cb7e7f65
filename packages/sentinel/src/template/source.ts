import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isRemote, withArchive } from "@ws/fetch";
import { withoutCredentials } from "@ws/repo";
import { SentinelError } from "../error.js";
import { inTemplateTerms } from "./fetch-errors.js";
import { DELIVERED_FOLDER, selectTemplate } from "./select.js";
import type { FetchOptions, Template, TemplateSource } from "./types.js";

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

/** Fetches and checks a resolved source. The whole template is then in memory. */
export async function loadTemplate(from: TemplateSource, { env, timeoutMs }: FetchOptions): Promise<Template> {
  const layout = { preferredFolder: DELIVERED_FOLDER, contentFolders: [DELIVERED_FOLDER, "vault"] };
  try {
    return await withArchive(from, { env, timeoutMs, ...layout }, selectTemplate);
  } catch (error) {
    throw inTemplateTerms(error);
  }
}
