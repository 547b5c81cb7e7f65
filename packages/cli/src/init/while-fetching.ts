import type { Context } from "../command.js";

/** Progress is drawn only when asked for, and a fetch has no steps at which to ask. */
export function whileFetching<T>(context: Context, work: Promise<T>, what = "the template"): Promise<T> {
  const ticker = setInterval(() => context.progress(`Fetching ${what}`), 100);
  return work.finally(() => clearInterval(ticker));
}
