import { posix } from "node:path";
import { orNothing, withoutCodeBlocks } from "@ws/repo";

/** A relative path in a body. */
export interface Mention {
  /** `link`: a Markdown link or image. `import`: `@path`. */
  type: "link" | "import";
  /** The path as written, without what follows a `#` or a `?`. */
  written: string;
  offset: number;
}

const LINK =
  /\]\(\s*(?:<([^<>#?\n]{1,1024})|([^\s()<>#?]{1,1024}))|^ {0,3}\[[^\]^\n]{1,200}\]:[ \t]+<?([^\s<>#?]{1,1024})/dgm;
const IMPORT = /@(?<!\S@)([\w.][^\s#]{0,1024})/dg;
/** Far cheaper than finding the code in a body. */
const MAY_MENTION = /\]\((?![a-z]+:|#)|^ {0,3}\[.+\]:|@(?<!\S@)[\w.]/m;
const NOT_RELATIVE = /^(?:[a-z][\w+.-]*:|[/~\\])|[${}*`]/i;

function proseOf(body: string): string {
  return withoutCodeBlocks(body).replace(/(`{1,8})[^`\n]+\1/g, (span) => " ".repeat(span.length));
}

/** The relative links and imports of a body, in order. Code holds none. */
export function findMentions(body: string): Mention[] {
  if (!MAY_MENTION.test(body)) return [];
  const prose = proseOf(body);
  const inProse = (type: Mention["type"], pattern: RegExp): Mention[] =>
    Array.from(prose.matchAll(pattern), ({ indices }) => {
      const [offset = 0, end] = indices?.slice(1).find(Boolean) ?? [];
      const text = prose.slice(offset, end);
      return { type, written: type === "import" ? text.replace(/[.,;:!?)]+$/, "") : text, offset };
    });
  return [...inProse("link", LINK), ...inProse("import", IMPORT)]
    .filter(({ written }) => written !== "" && !NOT_RELATIVE.test(written))
    .sort((a, b) => a.offset - b.offset);
}

/** The path from the workspace's root that a mention leads to from `folder`. It may start with `..`. */
export function pathFrom(folder: string, { type, written }: Mention): string {
  const decoded = type === "link" ? (orNothing(() => decodeURIComponent(written)) ?? written) : written;
  return posix.join(folder, decoded).replace(/\/$/, "");
}

/** A mention of `path` from `folder`, in the manner of the given one. */
export function spellMention(folder: string, path: string, { type, written }: Mention): string {
  const way = (posix.relative(`/${folder}`, `/${path}`) || ".") + (written.endsWith("/") ? "/" : "");
  return type === "link"
    ? way.replace(/[ %()<>#?]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`)
    : way;
}

/** The body with some of its mentions respelt. */
export function respellMentions(body: string, spell: (mention: Mention) => string | undefined): string {
  let [text, from] = ["", 0];
  for (const mention of findMentions(body)) {
    const spelt = mention.offset < from ? undefined : spell(mention);
    if (spelt !== undefined)
      [text, from] = [text + body.slice(from, mention.offset) + spelt, mention.offset + mention.written.length];
  }
  return text + body.slice(from);
}
