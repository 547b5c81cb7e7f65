import { existsSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@ws/appdata";
import {
  formatJson,
  isSha256,
  isWorkspaceState,
  listFolder,
  openDisk,
  pathProblem,
  removeRecordFile,
  saysTheSame,
  withLineEndings,
  writeRecordFile,
} from "@ws/repo";
import { SentinelError } from "../error.js";
import { hashFile, isCrlfText, isText } from "./content.js";
import { readState } from "./disk.js";
import type { FileState, TemplateSource } from "./types.js";

export const RECORD_PATH = ".ws/template.json";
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
  const file = join(workspace, RECORD_PATH);
  if (!existsSync(file)) return undefined;
  const invalid = (why: string, cause?: unknown): SentinelError =>
    new SentinelError("template-record-invalid", `${RECORD_PATH} ${why}. Restore it from git.`, { cause });

  const state = readState(workspace, RECORD_PATH);
  if (!state || state.link) throw invalid("is not a regular file");
  let data: Record<string, unknown>;
  try {
    data = { ...(JSON.parse(decodeText(state.content)?.text ?? "") as object) };
  } catch (cause) {
    throw invalid("is not valid JSON", cause);
  }
  const { version, source, ref, sha, files } = data;
  if (typeof version === "number" && version > VERSION) {
    throw new SentinelError("template-record-newer", `${RECORD_PATH} was written by a newer ws. Upgrade ws.`);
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

/** The stored text with this hash. Undefined when it is missing or damaged, or was never text. */
export function readBase(workspace: string, hash: string): Buffer | undefined {
  const content = readState(workspace, `${BASE_FOLDER}/${hash}`)?.content;
  return content && hashFile(content) === hash ? content : undefined;
}

/** Stores the new base, switches the record to it, and only then drops the old base. */
export function writeRecord(workspace: string, applied: AppliedTemplate, files: Map<string, FileState>): void {
  const disk = openDisk(workspace);
  const used = new Set<string>();
  const entries = [...files].map(([path, file]) => {
    const base = describeFile(file);
    // Only text is ever merged, so the hash is enough for the rest.
    if (isText(file.content) && !used.has(base.hash) && !readBase(workspace, base.hash)) {
      removeRecordFile(disk, `${BASE_FOLDER}/${base.hash}`);
      writeRecordFile(disk, `${BASE_FOLDER}/${base.hash}`, withLineEndings(file.content, false), { sync: false });
    }
    used.add(base.hash);
    return [path, base] as const;
  });

  const { source, ref, sha } = applied;
  const text = formatJson({ version: VERSION, source, ref, sha, files: Object.fromEntries(entries) });
  if (!saysTheSame(readState(workspace, RECORD_PATH)?.content.toString(), text))
    writeRecordFile(disk, RECORD_PATH, text);
  for (const { name } of listFolder(join(workspace, BASE_FOLDER)))
    if (isSha256(name) && !used.has(name)) removeRecordFile(disk, `${BASE_FOLDER}/${name}`);
}
