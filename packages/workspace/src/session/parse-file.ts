import { type ParsedFile, type View } from "@ws/harnesses";
import { formatOf, parseSettings } from "@ws/outputs";
import { findFrontmatter, readMarkdown, readYaml, withQuotedGlobs } from "@ws/overrides-render/internal";
import { decodeLeniently, isUtf16, nameOf, once, remembered, toLf, unlessFaulty } from "@ws/repo";
import { SKILL_FILE } from "../vault/files.js";

function parseText(path: string, text: string): ParsedFile {
  // That a file does not parse is the very answer.
  if (formatOf(path) !== "markdown") return { fields: unlessFaulty(() => parseSettings(path, text)), body: "" };
  // One harness keeps frontmatter and a body under this ending.
  const parsed =
    /\.ya?ml$/.test(path) && !findFrontmatter(text)
      ? readYaml(toLf(text))
      : readMarkdown(path.endsWith(".mdc") ? withQuotedGlobs(toLf(text)) : text);
  if (!parsed.ok) return { fields: undefined, body: text };
  // ws takes a skill's `argument-hint: [a]` for text. To a strict reader it is a list, and so a fault.
  const hintIsList = SKILL_FILE.test(path) && "yaml" in parsed && /^argument-hint: +\[/m.test(String(parsed.yaml));
  const isLoose = hintIsList || parsed.diagnostics.some(({ code }) => code === "loose-yaml");
  return { fields: parsed.data, isLoose, body: "body" in parsed ? String(parsed.body) : "" };
}

const FRONTMATTER_END = Buffer.from("\n---\n");

/** Parses each file once. Most callers want its keys alone, so a Markdown file's body is decoded on first use. */
export function fileParser(): View["parse"] {
  const known = new WeakMap<Buffer, ParsedFile>();
  // Several harnesses often have a file of one name with the very same keys.
  const parseHead = remembered((name) => remembered((head) => parseText(`/${name}`, head)));

  function parse(path: string, bytes: Buffer): ParsedFile {
    const whole = once(() => parseText(path, decodeLeniently(bytes)));
    const end = path.endsWith(".md") && !isUtf16(bytes) ? bytes.indexOf(FRONTMATTER_END) : -1;
    if (end === -1) return whole();
    const { fields, isLoose } = parseHead(nameOf(path))(bytes.toString("utf8", 0, end + FRONTMATTER_END.length));
    return {
      fields,
      isLoose,
      get body() {
        return whole().body;
      },
    };
  }

  return (path, bytes) => {
    const file = known.get(bytes) ?? parse(path, bytes);
    known.set(bytes, file);
    return file;
  };
}
