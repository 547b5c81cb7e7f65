import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isRemote } from "@ws/fetch";
import { withoutCredentials } from "@ws/repo";
import { checkLocation, fetchFiles } from "../engine/fetch.js";
import { TEMPLATE_FAULTS } from "./fetch-errors.js";
import { DELIVERED_FOLDER, selectTemplate } from "./select.js";
import type { FetchOptions, Template, TemplateSource } from "./types.js";

/** `from`, checked, with a local path made absolute. */
export function resolveSource({ source, ref }: TemplateSource, cwd = process.cwd()): TemplateSource {
  checkLocation({ source, ref }, TEMPLATE_FAULTS);
  const path = resolve(cwd, source);
  return { source: isRemote(source) && !existsSync(path) ? source : path, ...(ref && { ref }) };
}

export function shareable(from: TemplateSource): TemplateSource {
  return { ...from, source: withoutCredentials(from.source) };
}

/** Fetches and checks a resolved source. The whole template is then in memory. */
export function loadTemplate(from: TemplateSource, { env, timeoutMs }: FetchOptions): Promise<Template> {
  const layout = { preferredFolder: DELIVERED_FOLDER, contentFolders: [DELIVERED_FOLDER, "vault"] };
  return fetchFiles(from, { env, timeoutMs, ...layout }, TEMPLATE_FAULTS, selectTemplate);
}
