/** What a note says, whatever its spelling: lists are lists, flags are booleans. Names carry no stem. */
export interface NoteFields {
  name?: string;
  description?: string;
  license?: string;
  compatibility?: string;
  metadata?: Record<string, unknown>;
  "allowed-tools"?: string | string[];
  tools?: string[];
  "deny-tools"?: string[];
  manual?: boolean;
  "allow-widening"?: string[];
  "argument-hint"?: string;
  event?: string;
  matcher?: string;
  command?: string;
  timeout?: number;
  paths?: string[];
  dir?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
  protocol?: string;
  deny?: string[];
  ask?: string[];
  allow?: string[];
  cwd?: string;
  "client-id"?: string;
  async?: boolean;
  "links-from"?: string;
  /** By target id. */
  native?: Record<string, Record<string, unknown>>;
  "allow-secret"?: boolean;
}

export type FieldName = keyof NoteFields | "kind" | "targets" | "overrides";
