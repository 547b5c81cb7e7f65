import type { Fields } from "@ws/overrides-render";
import { CONFIG_FILE, escapeText, folderInRepository, groupBy, specOf, unique } from "@ws/repo";
import type { Diagnostic } from "../command.js";

function describe({ message, target }: Diagnostic): string {
  return target ? `[${target}] ${message}` : message;
}

/** GitHub shows no more of one level for a step. */
const ANNOTATIONS_SHOWN = 10;

function joined([first, ...others]: [Diagnostic, ...Diagnostic[]]): Diagnostic {
  const target = unique([first, ...others].flatMap((one) => one.target ?? [])).join(", ");
  const files = unique(others.flatMap(({ file }) => (file === undefined || file === first.file ? [] : file)));
  return { ...first, target, message: first.message + (files.length > 0 ? ` The same in ${files.join(", ")}.` : "") };
}

/** One for all harnesses, and where GitHub would not show them all, one for all files. The worst come first. */
function grouped(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return ["error", "warning", "info"].flatMap((level) => {
    const all = diagnostics.filter(({ severity }) => severity === level);
    const byPlace = groupBy(all, ({ code, message, file, line }) => `${code} ${message} ${file} ${line}`);
    const isCrowded = Math.max(byPlace.size, level === "error" ? 0 : all.length) > ANNOTATIONS_SHOWN;
    return Array.from(
      (isCrowded ? groupBy(all, ({ code, message }) => `${code} ${message}`) : byPlace).values(),
      joined,
    );
  });
}

/** GitHub Actions workflow commands, which show as annotations on a pull request. */
export function formatGithub(diagnostics: readonly Diagnostic[]): string {
  const escape = (text: string, special: RegExp): string => escapeText(text.replace(special, encodeURIComponent));
  const lines = grouped(diagnostics).map((item) => {
    const properties = Object.entries({ file: item.file, line: item.line, col: item.column, title: item.code })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
    return `::${item.severity === "info" ? "notice" : item.severity} ${properties.join(",")}::${escape(describe(item), /[%\r\n]/g)}\n`;
  });
  return lines.join("");
}

function describeRule(id: string): Fields {
  const { meaning = id.replaceAll("-", " "), fix = "Do what the message says" } = specOf(id) ?? {};
  const help = `${meaning}. ${fix}. "ws check" shows the same on your machine.`;
  return { id, shortDescription: { text: meaning }, fullDescription: { text: `${meaning}.` }, help: { text: help } };
}

/** Hosting sites count paths from the repository's top, which the workspace may lie below. */
export function fromRepositoryTop(root: string, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const below = folderInRepository(root);
  return diagnostics.map((item) => (below === "" ? item : { ...item, file: `${below}/${item.file ?? CONFIG_FILE}` }));
}

/** SARIF 2.1.0, for code scanning. */
export function formatSarif(diagnostics: readonly Diagnostic[], version: string): string {
  const results = diagnostics.map((item) => ({
    ruleId: item.code,
    level: item.severity === "info" ? "note" : item.severity,
    message: { text: escapeText(describe(item)) },
    // Code scanning rejects a result without a location.
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: (item.file ?? "ws.yaml").split("/").map(encodeURIComponent).join("/") },
          region: { startLine: item.line ?? 1, startColumn: item.column },
        },
      },
    ],
  }));
  const rules = [...new Set(diagnostics.map(({ code }) => code))].map(describeRule);
  const runs = [{ tool: { driver: { name: "ws", version, rules } }, results }];
  return `${JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs }, undefined, 2)}\n`;
}
