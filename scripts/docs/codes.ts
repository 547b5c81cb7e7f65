import { CODE_GROUPS } from "@ws/repo";
import type { Codes } from "../../packages/repo/src/findings/spec.js";
import { code, page, table } from "./markdown.js";

const INTRODUCTION = `Each finding that ws prints has a severity and a code, as in \`warning withheld\`. An \`error\` makes the exit code 1. A
\`warning\` does not, and you can [acknowledge](ws-yaml.md#acknowledge) it. Repeats are grouped, and \`--verbose\` lists them all.
Where a code has several severities, the first is the usual one. Each message says what to do in its own case.

With \`--json\`, every command prints one object, \`{ ok, diagnostics, … }\`. A diagnostic is
\`{ severity, code, message, file?, line?, column?, target?, diff? }\`. Codes are stable, but messages may change.`;

const OTHERS = `The errors of [locks and stored settings](../packages/appdata/README.md#errors) and of
[the sentinel](../packages/sentinel/README.md#errors) keep the codes of their libraries.`;

export function diagnosticsPage(): string {
  const sections = Object.entries<Codes>(CODE_GROUPS).flatMap(([title, codes]) => [
    `## ${title}`,
    table(
      ["Code", "Severity", "Meaning", "Fix"],
      Object.entries(codes).map(([name, { severities, meaning, fix }]) => [
        code(name),
        severities.join(", "),
        meaning,
        fix,
      ]),
    ),
  ]);
  return page("# Diagnostics", INTRODUCTION, ...sections, OTHERS);
}
