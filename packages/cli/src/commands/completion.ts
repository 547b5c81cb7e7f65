import { own } from "@ws/repo";
import { UsageError, type CommandTable, type Context, type Outcome } from "../command.js";
import { bashScript } from "../completion/bash.js";
import { fishScript } from "../completion/fish.js";
import { listOffers, type Offer } from "../completion/offers.js";
import { zshScript } from "../completion/zsh.js";

const SCRIPTS: Record<string, (offers: Offer[]) => string> = { bash: bashScript, zsh: zshScript, fish: fishScript };

function completion(table: CommandTable, shell: string): Outcome {
  const shells = Object.keys(SCRIPTS);
  const write = own(SCRIPTS, shell);
  if (!write) throw new UsageError(`ws has no completion for "${shell}". Name one of: ${shells.join(", ")}.`);
  const script = write(listOffers(table, shells));
  return { diagnostics: [], text: script, data: { shell, script } };
}

export function completionFor(table: CommandTable): (context: Context, args: [string]) => Outcome {
  return (_context, [shell]) => completion(table, shell);
}
