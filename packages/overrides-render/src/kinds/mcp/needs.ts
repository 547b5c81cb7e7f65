import { keySpec, type FieldName, type McpSpec } from "@ws/harnesses";
import { isAbsoluteAnywhere, isMap, nest, own, pick, sameData, type Fields } from "@ws/repo";
import { placeOfField } from "../../note/locate.js";
import { withholdUnlessAllowed, type Draft } from "../../render/draft.js";

// What a server needs in order to work, or to stay held back.

/** ws cannot tell what a key that it does not know is for, but one of these names is unlikely to be mere description. */
const TELLING_NAME =
  /auth|token|cred|cert|env|cwd|dir|disabl|enabl|active|deny|block|exclude|include|tools|proxy|transport/i;

/** One of `keys` without which the server would fail in another harness, or do more there. */
export function findNeededKey(spec: McpSpec, keys: Fields): string | undefined {
  return Object.keys(keys).find((key) => {
    const known = keySpec(spec, key);
    if (known) return known.isNeeded;
    const saysNothing =
      (/^disabled?$/i.test(key) && keys[key] === false) || (/^enabled?$/i.test(key) && keys[key] === true);
    return TELLING_NAME.test(key) && !saysNothing;
  });
}

export function clientIdPath(spec: McpSpec): string[] | undefined {
  return spec.fields?.["client-id"]?.split(".");
}

/** The entry without its client id, and without a map that held nothing else. */
export function withoutClientId(spec: McpSpec, entry: Fields): Fields {
  const [key = "", inner] = clientIdPath(spec) ?? [];
  const holder = own(entry, key);
  const isAlone = inner === undefined || (isMap(holder) && sameData(Object.keys(holder), [inner]));
  return isAlone ? pick(entry, (name) => name !== key) : entry;
}

/** The keys for the note's working folder and sign-in. Where the harness has none, the note is withheld. */
export function renderNeeds(draft: Draft, spec: McpSpec, spell: (field: FieldName, text: string) => string): Fields {
  const { note } = draft;
  const { cwd, "client-id": clientId } = note.fields;
  const [hasCwd, idPath] = [keySpec(spec, "cwd") !== undefined, clientIdPath(spec)];
  if (cwd !== undefined && !hasCwd)
    withholdUnlessAllowed(draft, "this harness cannot start a server in another folder", placeOfField(note, "cwd"));
  if (clientId !== undefined && !idPath)
    withholdUnlessAllowed(draft, "this harness cannot be given a client id", placeOfField(note, "client-id"));
  const prefix = cwd === undefined || /^[$~]/.test(cwd) || isAbsoluteAnywhere(cwd) ? "" : (spec.cwdPrefix ?? "");
  return {
    ...(cwd !== undefined && hasCwd && { cwd: (prefix + spell("cwd", cwd)).replace(/(?<=\})\/\.$/, "") }),
    ...(clientId !== undefined && idPath && (nest(idPath, spell("client-id", clientId)) as Fields)),
  };
}
