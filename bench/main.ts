// `npm run bench [-- CASE...]` prints the table of docs/performance.md.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir, totalmem, type } from "node:os";
import { join, resolve } from "node:path";
import { CASES } from "./cases.js";
import { generateCorpus, readCorpus } from "./corpus.js";
import { RULESYNC_VERSION } from "./projects.js";
import { formatTable } from "./table.js";

const wanted = process.argv.slice(2);
if (!wanted.every((name) => Object.hasOwn(CASES, name))) {
  process.stderr.write(`Usage: npm run bench -- [${Object.keys(CASES).join("] [")}]\n`);
  process.exit(2);
}

const source = process.env.WS_CORPUS;
const corpus = source ? readCorpus(resolve(source, "claude")) : generateCorpus();
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ws-bench-")));
try {
  const chosen = Object.entries(CASES).filter(([name]) => wanted.length === 0 || wanted.includes(name));
  const rows = chosen.flatMap(([name, measureCase]) => {
    process.stderr.write(`Measuring ${name}\n`);
    return measureCase({ scratch, corpus });
  });
  const megabytes = [...corpus.values()].reduce((sum, bytes) => sum + bytes.length, 0) / 1e6;
  process.stdout.write(
    `${formatTable(rows)}\n` +
      `Machine: ${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}. ` +
      `Node ${process.versions.node}, rulesync ${RULESYNC_VERSION}.\n` +
      `Corpus: ${source ? "`WS_CORPUS`" : "generated"}, ${corpus.size} files, ${megabytes.toFixed(1)} MB.\n`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
