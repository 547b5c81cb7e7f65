// An `import` of node:fs makes Node load its stream and promise halves too, which a start-up hook would pay for.
export const fs = process.getBuiltinModule("node:fs");

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** For probes and tidying, where a failure only means "no". */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
