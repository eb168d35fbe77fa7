import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const BENCH = fileURLToPath(new URL(".", import.meta.url));
export const CLI = path.join(BENCH, "../dist/cli/main.js");
export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

const EFFECT_CONFIG = {
  compilerOptions: {
    strict: true,
    target: "es2022",
    module: "nodenext",
    allowImportingTsExtensions: true,
    noEmit: true,
    types: [],
  },
  include: ["src"],
};

const CORPORA = {
  rxjs: (root) => fs.cpSync(path.join(BENCH, "../node_modules/rxjs"), root, { recursive: true }),
  effect(root) {
    for (const part of ["src", "package.json"])
      fs.cpSync(path.join(BENCH, "node_modules/effect", part), path.join(root, part), { recursive: true });
    fs.writeFileSync(path.join(root, "tsconfig.json"), JSON.stringify(EFFECT_CONFIG));
  },
};

const copies = new Map();

/** A folder that goes when the run ends. It is outside the checkout, whose node_modules must not be in reach. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-bench-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The root of a copy of a published package's sources. */
export function corpus(name) {
  if (!copies.has(name)) {
    copies.set(name, scratchFolder());
    CORPORA[name](copies.get(name));
  }
  return copies.get(name);
}

/** The checkout that an environment variable names, for a corpus that no package holds. */
export function checkout(variable, what) {
  const root = process.env[variable] && path.resolve(process.env[variable]);
  if (root && fs.existsSync(path.join(root, "node_modules"))) return fs.realpathSync(root);
  console.error(`Skipped: set ${variable} to an installed clone of ${what}.`);
  return undefined;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs Node to its end, and gives the wall time with what it printed. */
export function timeNode(args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stdout.slice(0, 2000)}${stderr.slice(0, 2000)}`);
  return { ms: performance.now() - start, stdout };
}

/** Runs a script of bench/workers/, which takes and prints JSON. */
export function runWorker(name, input) {
  const { ms, stdout } = timeNode([path.join(BENCH, "workers", `${name}.mjs`), JSON.stringify(input)]);
  return { ms, ...JSON.parse(stdout) };
}

/** The median time of each contender. They take turns, so that a slow spell of the machine hits all alike. */
export function race(contenders, rounds = ROUNDS) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, run] of contenders.entries()) times[index].push(run().ms);
  return times.map(median);
}

/** One line of the report. `goal` is the highest ratio of `ours` to `theirs` that counts as met. */
export function row({ measure, ours, theirs, peer, unit = "ms", goal, note }) {
  const ratio = ours / theirs;
  const verdict = goal === undefined ? "" : `${goal} ${ratio <= goal ? "met" : "MISSED"}`;
  const cells = [
    measure,
    `${ours.toFixed(0)} ${unit}`,
    `${theirs.toFixed(0)} ${unit}`,
    peer,
    ratio.toFixed(2),
    verdict,
    note ?? "",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
