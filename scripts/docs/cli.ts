import { COMMANDS, GLOBAL_FLAGS, type Flag } from "../../packages/cli/src/flags.js";
import { code, page, table } from "./markdown.js";

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function describeFlag({ flags, help, choices, repeatable }: Flag): string {
  return `${code(flags)}: ${help}${choices ? ` (${choices.join(", ")})` : ""}${repeatable ? "; repeatable" : ""}`;
}

export function cliPage(): string {
  return page(
    "# The ws command",
    "Every command finds the workspace from any subfolder: the nearest folder with `ws.yaml`, else the root of the git checkout.",
    table(
      ["Command", "Does", "Flags"],
      COMMANDS.map(({ name, args, help, flags = [] }) => [
        code(["ws", name, args].filter(Boolean).join(" ")),
        sentence(help),
        flags.map(describeFlag).join("<br>"),
      ]),
    ),
    "A `<note>` is a path, or a name where that is unique: `reviewer`, `agents/reviewer`.",
    "## Flags for every command",
    GLOBAL_FLAGS.map((flag) => `- ${describeFlag(flag)}`).join("\n"),
    "## Exit codes and output",
    table(
      ["Code", "Meaning"],
      [
        ["0", "Fine, warnings included"],
        ["1", "A refusal or a failed check"],
        ["2", "Wrong usage"],
      ],
    ),
    "Results go to stdout and [diagnostics](diagnostics.md) to stderr, with repeats grouped. Colour and progress appear only on a terminal, and colour never under `NO_COLOR`. `publish --watch --json` prints one object per publish, a line each.",
  );
}
