export { hooksFile } from "../kinds/hook/render.js";
export { meansTheSameFile } from "../meaning/meaning.js";
export { placeInBody, placeOfField } from "../note/locate.js";
export { globTest } from "../paths/globs.js";
export type { HookEntry } from "../render/rendering.js";
export { findSecretInNote } from "../sources/secrets.js";
export { emitMarkdown } from "../yaml/emit.js";
export { openNotes, type Link, type WorkspaceNotes } from "./notes.js";
export type { Alone, AloneDocument, AloneHooks } from "./render.js";
