import { isMap, type Fields } from "../data/values.js";
import { decodeLeniently, isUtf16 } from "../files/decode.js";
import { nameOf } from "../files/paths.js";
import { positionAt } from "../findings/diagnostics.js";
import { findSecret } from "./find.js";
import { findSecretInProse } from "./shapes.js";

const SECRET_FILE = /^(?:\.env(?!.*\.(?:example|sample|template)$)(?:\..+)?|\.netrc|id_(?:rsa|ed25519|ecdsa))$/;
/** Below these keys lie a server's or a hook's settings, also in an agent. */
const SETTINGS_KEY = /(?:^|-)(?:env|environment|headers|hooks|mcp[-_]?servers|extensions)$/i;

/** Why a file must not be copied, as a clause. It never quotes the secret. */
export function secretInFile(path: string, bytes: Buffer): string | undefined {
  if (SECRET_FILE.test(nameOf(path))) return `${path} is a file for secrets`;
  const text = bytes.includes(0) && !isUtf16(bytes) ? "" : decodeLeniently(bytes);
  const at = findSecretInProse(text);
  return at === undefined ? undefined : `line ${positionAt(text, at).line} of ${path} looks like a secret`;
}

/** The dotted path of a secret among a note's or a harness's keys. In what `runs`, a name is enough to go by. */
export function findSecretKey(keys: Fields, runs: boolean, path: readonly string[] = []): string | undefined {
  for (const [key, value] of Object.entries(keys)) {
    const byName = (runs || SETTINGS_KEY.test(key)) && !/description$/i.test(key);
    const found =
      isMap(value) && !byName ? findSecretKey(value, false, [...path, key]) : findSecret(value, [...path, key], byName);
    if (found !== undefined) return found;
  }
  return undefined;
}
