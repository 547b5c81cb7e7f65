import { escapeText } from "@ws/repo";
import { withoutCredentials, type TemplateChange, type TemplateSource } from "@ws/sentinel/template";
import type { Context, Diagnostic } from "../command.js";
import { formatTable } from "../output/terminal.js";

const LINES_SHOWN = 20;

/** One line for each path. Additions and replacements are cut short; what needs a person's eye never is. */
export function formatChanges(changes: readonly TemplateChange[], { verbose }: Context): string {
  let routine = 0;
  const rows = changes
    .filter(({ action, backup }) => verbose || backup || !/^(added|replaced)$/.test(action) || ++routine <= LINES_SHOWN)
    .map(({ action, path, backup, reason }) => {
      const why = action === "skipped" ? reason : undefined;
      const note = backup ? `yours is in ${backup}` : why;
      return [`  ${action}`, escapeText(note ? `${path} (${note})` : path)];
    });
  const more = routine > LINES_SHOWN ? `  and ${routine - LINES_SHOWN} more (--verbose lists all)\n` : "";
  return formatTable(rows) + more;
}

export function warnAbout(changes: readonly TemplateChange[], run: "init" | "update" | "dry-run"): Diagnostic[] {
  return changes.flatMap(({ action, path: file, reason, copy }): Diagnostic[] => {
    if (action === "conflict") {
      const where = `The template's version ${run === "dry-run" ? "would go to" : "is in"} ${copy}`;
      const message = `Left as it is: ${reason}. ${where}; copy over what you want.`;
      return [{ severity: "warning", code: "template-conflict", message, file }];
    }
    if (action !== "kept") return [];
    const fix = run === "init" ? " With --force, a file that differs is replaced after a backup." : "";
    return [{ severity: "warning", code: "template-file-kept", message: `Left as it is: ${reason}.${fix}`, file }];
  });
}

export function warnAboutCredentials(source: string | undefined): Diagnostic[] {
  if (source === undefined || withoutCredentials(source) === source) return [];
  const message =
    "The URL's credentials are not stored. Set up a git credential helper, or give the full URL again to " +
    "`ws init --template` and `ws template update --template`.";
  return [{ severity: "info", code: "credentials-not-stored", message }];
}

export function describeTemplate({ source, ref, sha }: TemplateSource & { sha?: string }): string {
  const version = [ref, sha?.replace(/^sha256:/, "").slice(0, 12)].filter(Boolean).join(", ");
  return escapeText(version ? `${source} (${version})` : source);
}
