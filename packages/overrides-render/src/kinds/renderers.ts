import type { Kind } from "@ws/harnesses";
import type { Fields } from "@ws/repo";
import type { Draft } from "../render/draft.js";
import type { OutputFile, Rendered, Rendering } from "../render/rendering.js";
import { renderAgent } from "./agent/render.js";
import { renderCommand } from "./command/render.js";
import { documentFiles } from "./documents/render.js";
import { enforcingFiles, hookFiles } from "./hook/alone.js";
import { renderHook } from "./hook/render.js";
import { renderServer, serverFiles } from "./mcp/render.js";
import { renderPermission } from "./permission/render.js";
import { renderRule, ruleFiles } from "./rule/render.js";
import { renderSkill } from "./skill/render.js";

interface KindRenderer {
  /** What one target gets of one note. Findings go on the draft. */
  render: (draft: Draft, override: Fields, hasAssets: boolean) => Rendered;
  /** The files that a rendering amounts to where its target is the only one. */
  filesAlone: (rendering: Rendering) => OutputFile[];
}

export const RENDERERS: Readonly<Record<Kind, KindRenderer>> = {
  skill: { render: renderSkill, filesAlone: documentFiles },
  agent: { render: renderAgent, filesAlone: documentFiles },
  command: { render: renderCommand, filesAlone: documentFiles },
  hook: { render: renderHook, filesAlone: hookFiles },
  mcp: { render: renderServer, filesAlone: serverFiles },
  rule: { render: renderRule, filesAlone: ruleFiles },
  permission: { render: renderPermission, filesAlone: enforcingFiles },
};
