import { ARGUMENTS_IN_WORDS, sameNames, unmatched } from "../model/shorthand.js";
import type { Target } from "../model/target.js";
import type { Schemas } from "../targets/schemas.js";

export function gooseFormats(schemas: Schemas): Target["kinds"] {
  const { anyMap, count, list, mapList, mapOf, number, oneOf, text } = schemas;

  return {
    skill: {
      path: ".goose/skills/{name}/SKILL.md",
      format: "markdown",
      alsoReads: ["claude", "portable"],
      required: ["name"],
      keys: { name: text, description: text, metadata: anyMap },
      omitFields: ["license", "compatibility", "allowed-tools", "argument-hint"],
      syntax: { arguments: ARGUMENTS_IN_WORDS },
    },
    command: {
      path: ".goose/recipes/{name}.yaml",
      format: "yaml",
      bodyKey: "prompt",
      required: ["title", "description"],
      fields: { name: "title" },
      keys: {
        title: text,
        description: text,
        version: text,
        instructions: text,
        parameters: mapList,
        extensions: mapList,
        settings: mapOf({ goose_provider: text, goose_model: text, temperature: number, max_turns: count }),
        activities: list,
        author: mapOf({ contact: text, metadata: text }),
        response: mapOf({ json_schema: anyMap }),
        sub_recipes: mapList,
        retry: anyMap,
      },
      omitFields: ["license", "compatibility", "metadata", "allowed-tools", "argument-hint"],
      syntax: {
        arguments: "{{ args }}",
        argumentKeys: {
          parameters: [
            { key: "args", input_type: "string", requirement: "optional", default: "", description: "Arguments" },
          ],
        },
      },
      hazards: [{ pattern: /\{[{%#]/, effect: "be taken for Jinja template syntax" }],
      hazardsInKeys: true,
      isOpenToModel: true,
    },
    agent: {
      path: ".goose/agents/{name}.md",
      format: "markdown",
      alsoReads: ["claude"],
      required: ["name"],
      keys: { name: text, description: text, model: text, provider: text, avatar: text },
      omitFields: ["license", "compatibility", "metadata"],
    },
    hook: {
      path: ".agents/plugins/ws/hooks/hooks.json",
      companions: {
        ".agents/plugins/ws/plugin.json": { name: "ws", version: "1.0.0", description: "Hooks published by ws" },
      },
      format: "json",
      groupKeys: ["matcher"],
      defaults: { type: "command" },
      keys: { matcher: text, type: oneOf("command"), command: text, timeout: count, on_failure: text },
      events: sameNames("SessionStart SessionEnd Stop UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure"),
      otherEvents: unmatched("PreToolUseResult BeforeReadFile AfterFileEdit BeforeShellExecution AfterShellExecution"),
      timeoutUnit: "seconds",
      matcherTools: {
        // Older versions put the extension's name in front.
        Bash: ["^(developer__)?shell$"],
        Write: ["^(developer__)?write$"],
        Edit: ["^(developer__)?edit$"],
      },
      matcherMcp: "{server}__{tool}",
      otherMatchers: "ignored",
      projectDir: "$(git rev-parse --show-toplevel)",
    },
    rule: { reads: ["AGENTS.md", ".goosehints"], ownFile: ".goosehints", expandsImports: true },
  };
}
