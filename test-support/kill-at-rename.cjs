// Preloaded into ws, which it kills before the step that KILL_AT counts. Locks and drafts are no steps.
const fs = process.getBuiltinModule("node:fs");
let left = Number(process.env.KILL_AT);
for (const name of ["renameSync", "rmSync"]) {
  const original = fs[name];
  fs[name] = (...args) => {
    const place = String(name === "renameSync" ? args[1] : args[0]);
    if (!/\.lock\/|\.lock-staging|\.writing\/|ws-(?:source|fetch)-/.test(place) && left-- === 0)
      process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}
