import type { Context, Outcome } from "../command.js";

export function matrix(_context: Context, [target]: [string?]): Outcome {
  return { diagnostics: [], text: `${target}\n`, data: { target } };
}
