// npm run bench [-- NAME ...] runs the benchmarks in this folder, or the named ones.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { BENCH, ROUNDS } from "./harness.mjs";

const available = fs
  .readdirSync(BENCH)
  .filter((name) => name.endsWith(".mjs") && !["run.mjs", "harness.mjs"].includes(name))
  .map((name) => path.basename(name, ".mjs"));
const names = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = names.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. Choose from ${available.join(", ")}.`);
  process.exit(2);
}

const { dependencies } = JSON.parse(fs.readFileSync(path.join(BENCH, "package.json"), "utf8"));
if (!Object.keys(dependencies).every((name) => fs.existsSync(path.join(BENCH, "node_modules", name)))) {
  const { status } = spawnSync("npm ci", { cwd: BENCH, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(1);
}

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, medians of ${ROUNDS}\n`,
);
console.log("| Measure | Mortise | Peer | Peer is | Ratio | Goal | Note |\n|---|---|---|---|---|---|---|");
for (const name of names) await (await import(`./${name}.mjs`)).default();
