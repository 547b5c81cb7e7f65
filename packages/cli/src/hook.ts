/** Entry for `ws status --hook TARGET`; `args` is everything after `status`. */
export async function runHook(args: string[]): Promise<void> {
  const { main } = await import("./main.js");
  await main(["status", ...args]);
}
