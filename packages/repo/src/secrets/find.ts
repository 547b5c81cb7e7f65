// The one detector of secrets that are written out. In settings, a value's name can give one away too.
import { isMap, mapValues } from "../data/values.js";
import { holdsKnownSecret, isPlaceholder, looksRandom } from "./shapes.js";

const SECRET_NAME =
  /token(?!s|iz)|secret|passw|api[-_]?key|access[-_]?key|private[-_]?key|authorization|credential|cookie/i;
/** These also name a sort key, a way to sign in and the like. */
const VAGUE_NAME = /(?:^|[-_])(?:key|pat|pass|pwd|auth)$/i;
/** It says where a secret is, or what kind. */
const ABOUT_A_SECRET =
  /(?:[-_]|(?<=[a-z])(?=[A-Z]))(?:[Ff]ile|FILE|[Pp]ath|PATH|[Dd]ir|DIR|[Uu]r[li]|UR[LI]|[Ee]nv|ENV|[Vv]ar|VAR|[Nn]ame|NAME|[Tt]ype|TYPE|[Mm]ode|MODE|[Hh]elper|HELPER|[Ll]imit|LIMIT)$/;
const REFERENCE = /\$\{\{[^}]*\}\}|\$\{[^}:]*(?::[^-}][^}]*|:-)?\}|\{(?:env|file):[^}]*\}|\$\w+|%\w+%/g;
const FALLBACK = /\$\{\w+:-([^}]*)\}/g;
/** A switch, a path, a command that fetches the value, or a pattern that searches for one. */
const NO_VALUE =
  /^(?:(?:bearer|basic|token)\s*|true|false|none|null|[\d.]{1,6})?$|^(?:~|\.\.?)?\/[\w./-]*$|^op:\/\/|\$\(|^[`[(\\|]|^\.[*+]/i;
/** `--api-key=x`, `--token x`, `?token=x`, `Authorization: x` and `"token": "x"`, however it is quoted. */
const NAMED_VALUE =
  /(?<![\w-])([\w-]{1,64})(?:=\\?["']?|\\?["']\s*:\s*\\?["']|(?<=-\w+|authorization|cookie): |(?<=(?:^|\s)--[\w-]+) (?!-)\\?["']?)((?:bearer |basic |token )?(?:\$\{[^}]*\}+|[^&;\s"'])*)/gi;
const URL_PATH = /\bhttps?:\/\/[^/\s]+(\/[^\s"'?#]*)/g;
/** A URL's parameter is dropped rather than reported, so a wider net costs little there. */
const SECRET_PARAMETER = /token|key|sig|pass|pwd|auth|session|jwt|^code$|^x-amz-|^x-goog-/i;

export function isSecretParameter(name: string): boolean {
  return SECRET_NAME.test(name) || VAGUE_NAME.test(name) || SECRET_PARAMETER.test(name);
}

function isSecretUnder(name: string, written: string): boolean {
  const isVague = !SECRET_NAME.test(name);
  if ((isVague && !VAGUE_NAME.test(name)) || ABOUT_A_SECRET.test(name)) return false;
  const value = written.replace(REFERENCE, "").replace(FALLBACK, "$1").replace(/\\$/, "").trim();
  const isVariableName =
    /^(?:bearer )?[A-Z]+(?:_[A-Z]+)+$/i.test(value) && SECRET_NAME.test(value) && /[A-Z]_/.test(value);
  if (NO_VALUE.test(value) || isPlaceholder(value) || isVariableName) return false;
  return !isVague || value.length >= 12 || (value.length >= 6 && /\d/.test(value));
}

/** Some services have no other key than a random step in their address. A commit's id is none. */
function hasKeyInAddress(text: string): boolean {
  return [...text.matchAll(URL_PATH)].some(([address, path = ""]) => {
    const steps = path.replace(REFERENCE, "").split("/");
    const isKey = (step: string): boolean =>
      (looksRandom(step) || /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(step)) && !isPlaceholder(step);
    return !/\/\/(?:[\w.]*github|gitlab|login\.microsoft)/.test(address) && steps.some(isKey);
  });
}

function holdsNamedSecret(text: string): boolean {
  const values = new RegExp(NAMED_VALUE);
  for (let found = values.exec(text); found; found = values.exec(text)) {
    const [, name = "", value = ""] = found;
    if (isSecretUnder(name, value)) return true;
    // The value may hold further pairs, as in `--env=TOKEN=x`.
    values.lastIndex = found.index + name.length + 1;
  }
  return false;
}

/** Where `value` holds something that looks like a secret written out, as a dotted path. Never the secret itself. */
export function findSecret(value: unknown, path: readonly string[] = [], byName = true): string | undefined {
  if (typeof value === "string") {
    const isNamed =
      byName && (isSecretUnder(path.at(-1) ?? "", value) || holdsNamedSecret(value) || hasKeyInAddress(value));
    return isNamed || holdsKnownSecret(value, !byName) ? path.join(".") : undefined;
  }
  const children: [string, unknown][] = Array.isArray(value)
    ? value.map((item, index) => [
        /^--[\w-]+$/.test(String(value[index - 1])) && !/^-/.test(String(item))
          ? String(value[index - 1])
          : String(index),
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
