import { escapeText } from "@ws/repo";
import type { TemplateChange } from "@ws/sources/template";
import type { Context } from "../command.js";
import { andMore } from "../output/and-more.js";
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
  const more = routine > LINES_SHOWN ? `  ${andMore(routine - LINES_SHOWN)}\n` : "";
  return formatTable(rows) + more;
}
