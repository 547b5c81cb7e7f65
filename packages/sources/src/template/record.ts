import { existsSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@ws/appdata";
import {
  RenderError,
  TEMPLATE_FILE,
  finding,
  formatJson,
  isSha256,
  isWorkspaceState,
  listFolder,
  openDisk,
  pathProblem,
  saysTheSame,
  writeRecordFile,
} from "@ws/repo";
import { dropBases, keepBases } from "../engine/bases.js";
import { hashFile, isCrlfText } from "../engine/content.js";
import { readState } from "./disk.js";
import type { FileState, TemplateSource } from "./types.js";

export const BASE_FOLDER = ".ws/template-base";

const VERSION = 1;

/** A file as it was last applied. */
export interface BaseFile {
  hash: string;
  executable?: true;
  crlf?: true;
}

/** The template that a workspace was last brought up to. A local `source` is relative to the workspace. */
export interface AppliedTemplate extends TemplateSource {
  sha: string;
}

export interface TemplateRecord extends AppliedTemplate {
  files: Map<string, BaseFile>;
}

export function describeFile({ content, executable }: FileState): BaseFile {
  return { hash: hashFile(content), ...(executable && { executable }), ...(isCrlfText(content) && { crlf: true }) };
}

export function readRecord(workspace: string): TemplateRecord | undefined {
  const file = join(workspace, TEMPLATE_FILE);
  if (!existsSync(file)) return undefined;
  const invalid = (why: string, cause?: unknown): RenderError =>
    new RenderError(finding("template-record-invalid", { why }, {}), { cause });

  const state = readState(workspace, TEMPLATE_FILE);
  if (!state || state.link) throw invalid("is not a regular file");
  let data: Record<string, unknown>;
  try {
    data = { ...(JSON.parse(decodeText(state.content)?.text ?? "") as object) };
  } catch (cause) {
    throw invalid("is not valid JSON", cause);
  }
  const { version, source, ref, sha, files } = data;
  if (typeof version === "number" && version > VERSION) {
    throw new RenderError(finding("template-record-newer"));
  }
  if (version !== VERSION || typeof source !== "string" || typeof sha !== "string") {
    throw invalid("lacks its version, source or sha");
  }
  if (ref !== undefined && typeof ref !== "string") throw invalid("has a ref that is not text");
  if (typeof files !== "object" || !files) throw invalid("lacks its list of files");
  const entries = Object.entries(files as Record<string, BaseFile>);
  // These paths are deleted when the template drops them.
  const bad = entries.find(([path, base]) => pathProblem(path) || isWorkspaceState(path) || !isSha256(base?.hash));
  if (bad) throw invalid(`has a bad entry for ${JSON.stringify(bad[0])}`);
  return { source, ...(ref && { ref }), sha, files: new Map(entries) };
}

/** Stores the new base, switches the record to it, and only then drops the old base. */
export function writeRecord(workspace: string, applied: AppliedTemplate, files: Map<string, FileState>): void {
  const disk = openDisk(workspace);
  keepBases(
    disk,
    BASE_FOLDER,
    Array.from(files.values(), ({ content }) => content),
  );
  const entries = Array.from(files, ([path, file]) => [path, describeFile(file)] as const);
  const { source, ref, sha } = applied;
  const text = formatJson({ version: VERSION, source, ref, sha, files: Object.fromEntries(entries) });
  if (!saysTheSame(readState(workspace, TEMPLATE_FILE)?.content.toString(), text))
    writeRecordFile(disk, TEMPLATE_FILE, text);
  const stored = listFolder(join(workspace, BASE_FOLDER)).map(({ name }) => name);
  dropBases(
    disk,
    BASE_FOLDER,
    stored,
    entries.map(([, { hash }]) => hash),
  );
}
