import { realPathSoFar } from "@ws/repo";
import { readSeal, sealFolder, type SealOptions } from "./seal.js";
import { openStore } from "./store.js";

/** A file as this user last accepted it. Undefined without a seal, and for a file that was sealed with its values masked. */
export function acceptedVersion(root: string, path: string, options: SealOptions = {}): Buffer | undefined {
  const folder = sealFolder(realPathSoFar(root), options);
  const hash = readSeal(folder).seal?.state.entries.get(path)?.hash;
  const sealed = hash === undefined ? undefined : openStore(folder).get(hash);
  return sealed?.secrecy === "none" ? sealed.bytes : undefined;
}
