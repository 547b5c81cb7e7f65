// Preloaded into a measured process. On Linux, maxRSS would also count the process that started this one.
process.on("exit", () => {
  const fs = process.getBuiltinModule("node:fs");
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : "";
  const kib = /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS;
  fs.writeFileSync(`${process.env.HOME}/peak-kib`, String(kib));
});
