import type { NoteFields } from "@ws/harnesses";
import { finding } from "@ws/repo";
import { defineField, keyOf, type FieldCheck } from "../../note/fields.js";
import { ALLOW_WIDENING, COMMAND, NOTE_FIELDS } from "../common-fields.js";

export const SERVER_FIELDS = [
  ...NOTE_FIELDS,
  ALLOW_WIDENING,
  COMMAND,
  defineField("args", "words", "The program's arguments."),
  defineField("env", "text-map", "The program's environment. `${VAR}` stays a reference, in each harness's syntax."),
  defineField("url", "text", "The address of a remote server, in place of a command."),
  defineField("headers", "text-map", "HTTP headers for a remote server. `${VAR}` stays a reference."),
  defineField("cwd", "text", "The program's working folder, from the workspace's root."),
  defineField("client-id", "text", "The OAuth client id with which a remote server is signed in to."),
];

export function checkServer({ fields, stem, report }: FieldCheck): NoteFields {
  const [command, url] = [keyOf("command", stem), keyOf("url", stem)];
  const isRemote = fields.url !== undefined;
  if (!isRemote && fields.command === undefined) {
    report(finding("missing-field.server", { command, url }), []);
    return fields;
  }
  const strays = isRemote ? (["command", "args", "env", "cwd"] as const) : (["headers", "client-id"] as const);
  for (const key of strays.filter((name) => fields[name] !== undefined).map((name) => keyOf(name, stem)))
    report(finding("wrong-shape.server", { key, otherKey: isRemote ? url : command }), [key]);
  return fields;
}
