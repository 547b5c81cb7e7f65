import assert from "node:assert/strict";

export default async function use(load) {
  const { RenderError, renderFrontmatter, writeNote } = await load("@ws/overrides-render");
  const note = "---\ndescription: Reviews.\nap-overrides:\n  claude: { model: opus }\n---\nReview.\n";
  assert.equal(renderFrontmatter(note, "claude", { path: "agents/reviewer.md" }).fields.model, "opus");
  assert.throws(() => writeNote("---\na: [\n---\n", { a: 1 }), RenderError);
}
