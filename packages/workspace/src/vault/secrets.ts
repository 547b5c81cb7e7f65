// A note, a mirrored file and a source are all judged by this.
import type { Kind } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { keyOf } from "@ws/overrides-render/internal";
import { findSecretInProse, findSecretKey, foldCase, pick, secretInFile, type Fields } from "@ws/repo";

/** A note, or a harness's file or entry, as far as it could hold a secret. */
export interface Copied {
  kind: Kind;
  keys: Fields;
  body: string;
  assets: readonly { name: string; bytes: Buffer }[];
}

export interface FoundSecret {
  /** As a clause. It never quotes the secret. */
  reason: string;
  /** The key that holds it, or where it stands in the body, or the file beside a skill. */
  key?: string[];
  offset?: number;
  asset?: string;
}

export function findSecretIn({ kind, keys, body, assets }: Copied): FoundSecret | undefined {
  const runs = kind === "hook" || kind === "mcp";
  const key = findSecretKey(keys, runs);
  if (key !== undefined) return { reason: `"${key}" looks like a secret`, key: key.split(".") };
  // The body of a hook or a server is a comment, and goes nowhere.
  const offset = runs ? undefined : findSecretInProse(body);
  if (offset !== undefined) return { reason: "its text holds what looks like a secret", offset };
  for (const { name, bytes } of assets) {
    const reason = secretInFile(name, bytes);
    if (reason) return { reason, asset: name };
  }
  return undefined;
}

export function findSecretInNote({ note, assets }: { note: Note; assets: Copied["assets"] }): FoundSecret | undefined {
  const { kind, frontmatter, body, fields, stem } = note;
  const keys = pick(frontmatter, (key) => foldCase(key) !== keyOf("allow-secret", stem));
  return fields["allow-secret"] ? undefined : findSecretIn({ kind, keys, body, assets });
}
