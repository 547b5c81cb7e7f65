import { isMap, mapValues } from "../data/values.js";

const SECRET_NAME =
  /token(?!s|iz)|secret|passw|api[-_]?key|access[-_]?key|private[-_]?key|authorization|credential|cookie|(?:^|[-_])(?:key|pat|pass|pwd|auth)$/i;
const KNOWN_SECRET =
  /\b(?:gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{15}|sk-[\w-]{16}|[sr]k_live_\w{10}|xox[abprs]-[\w-]{10}|AKIA[A-Z0-9]{16}|AIza[\w-]{30}|eyJ[\w-]{15,}\.)|-----BEGIN [A-Z ]*PRIVATE KEY|:\/\/[^/\s:@]+:[^/\s@$]+@/;
const REFERENCE = /\$\{[^}:]*(?::[^-}][^}]*)?\}|\$\{\{[^}]*\}\}|\{(?:env|file):[^}]*\}|\$\w+/g;

/** A URL's parameter is dropped rather than reported, so a wider net costs little there. */
const SECRET_PARAMETER = /token|key|sig|pass|pwd|auth|session|jwt|^code$|^x-amz-|^x-goog-/i;

export function isSecretParameter(name: string): boolean {
  return SECRET_NAME.test(name) || SECRET_PARAMETER.test(name);
}

function isLiteral(value: string): boolean {
  return !/^(?:(?:bearer|basic|token)\s*|true|false|\d{1,6})?$/i.test(value.replace(REFERENCE, "").trim());
}

/** `name=value` pairs inside a word: `--api-key=x`, `--token x`, `?token=x`, `Authorization: x`. */
function holdsNamedSecret(text: string): boolean {
  return [
    ...text.matchAll(
      /(?:^|[?&;\s"'])([\w-]{1,64})(?:=["']?|: |(?<=--[\w-]+) (?!-))((?:bearer |basic |token )?[^&;\s"']*)/gi,
    ),
  ].some(([, name = "", value = ""]) => SECRET_NAME.test(name) && isLiteral(value));
}

/** Where `value` holds something that looks like a secret written out, as a dotted path. Never the secret itself. */
export function findSecret(value: unknown, path: readonly string[] = [], byName = true): string | undefined {
  if (typeof value === "string") {
    const isNamed = byName && (holdsNamedSecret(value) || (SECRET_NAME.test(path.at(-1) ?? "") && isLiteral(value)));
    return isNamed || KNOWN_SECRET.test(value) ? path.join(".") : undefined;
  }
  const children: [string, unknown][] = Array.isArray(value)
    ? value.map((item, index) => [
        /^--[\w-]+$/.test(String(value[index - 1])) ? String(value[index - 1]) : String(index),
        item,
      ])
    : Object.entries(isMap(value) ? value : {});
  for (const [key, child] of children) {
    const found = findSecret(child, [...path, key], byName);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** `value` with what looks like a secret hidden, for showing. */
export function hideSecrets(value: unknown, key = ""): unknown {
  if (typeof value === "string") return findSecret(value, [key]) === undefined ? value : "(secret)";
  if (Array.isArray(value))
    return value.map((item, index) => hideSecrets(item, /^--[\w-]+$/.exec(String(value[index - 1]))?.[0]));
  return isMap(value) ? mapValues(value, hideSecrets) : value;
}
