import { parseRegions, sha256 } from "@ws/repo";
import { shortHash, type Parts } from "./scan/fingerprint.js";

/**
 * The accepted text of a file in which a publish has since rewritten regions: `sealed` with each region as `parts` has
 * it. One that is in neither copy is left out, so that the next publish writes it again instead of refusing.
 */
export function withAcceptedRegions(sealed: Buffer, current: Buffer | undefined, parts: Parts): Buffer {
  const [old, now] = [sealed.toString("latin1"), current?.toString("latin1") ?? ""];
  const regionsOf = (text: string): { id: string; start: number; end: number }[] => {
    const parsed = parseRegions(text);
    return parsed.ok ? parsed.regions : [];
  };
  const accepted = new Map<string, string>();
  for (const text of [now, old]) {
    for (const { id, start, end } of regionsOf(text)) {
      const region = text.slice(start, end).replaceAll("\r\n", "\n");
      if (shortHash(sha256(Buffer.from(region, "latin1"))) !== parts[`#${id}`]) continue;
      accepted.set(id, old.includes("\r\n") ? region.replaceAll("\n", "\r\n") : region);
    }
  }
  let [text, offset] = ["", 0];
  for (const { id, start, end } of regionsOf(old)) {
    text += old.slice(offset, start) + (accepted.get(id) ?? "");
    accepted.delete(id);
    offset = end;
  }
  // New regions follow the last old one with no blank line, which would be a change to the text outside fences.
  return Buffer.from(text + [...accepted.values()].join("") + old.slice(offset), "latin1");
}
