// Verified Python plans, beside rope's unverified ones. BENCH_PYTHON names an interpreter that has rope, and the
// packages whose sources are the corpora. BENCH_DJANGO, BENCH_CELERY and BENCH_ANSIBLE may name other folders to work
// in, each of which holds its package.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BENCH, CLI, median, ROUNDS, row, runWorker, scratchFolder, timeNode } from "./harness.mjs";

const PYTHON = process.env.BENCH_PYTHON ?? "python3";
const HOW_TO_INSTALL =
  "Run `apt-get install python3-rope python3-django python3-celery ansible-core`, or " +
  "`micromamba create -p DIR -c conda-forge rope django celery ansible-core`, and set BENCH_PYTHON to that Python.";

const rename = (file, symbol) => ["rename_plan", { path: file, symbol, new_name: `${symbol}_renamed` }];
const DJANGO = [rename("django/core/files/move.py", "file_move_safe"), rename("django/utils/text.py", "capfirst")];
const CELERY = ["move_plan", { path: "celery/app/autoretry.py", destination: "celery/app/retrying.py" }];
const ANSIBLE = [rename("ansible/utils/path.py", "unfrackpath"), rename("ansible/utils/vars.py", "combine_vars")];

export default function benchPython() {
  const hasRope = folderOf("rope") !== undefined;
  for (const [name, bench, needsRope] of [
    ["django", benchDjango, true],
    ["celery", benchCelery, true],
    ["ansible", benchAnsible, false],
  ]) {
    const isReady = hasRope || !needsRope;
    const root = isReady ? corpusOf(name) : undefined;
    if (root) bench(root);
    else console.error(`Skipped the rows of ${name}: ${PYTHON} lacks ${isReady ? name : "rope"}. ${HOW_TO_INSTALL}`);
  }
}

/** The warm rename is the second of a session, and of another function than the first. */
function benchDjango(root) {
  const runs = inTurns({
    cold: () => planCold(root, DJANGO[0]),
    warm: () => runWorker("plans", { root, requests: DJANGO }).plans,
    rope: () => planWithRope(root, DJANGO),
  });
  const ours = [runs.map(({ cold }) => cold), runs.map(({ warm }) => warm[1])];
  for (const [index, state] of ["cold", "warm"].entries()) {
    const theirs = runs.map(({ rope }) => rope[index]);
    const note = `${describe(runs[0].warm[index])}; ${theirs[0].files} files for the peer`;
    const measure = `rename of ${DJANGO[index][1].symbol} in Django, ${state}`;
    row({ measure, ours: medianMs(ours[index]), theirs: medianMs(theirs), peer: "rope", goal: 0.33, note });
  }
}

function benchCelery(root) {
  const runs = inTurns({ cold: () => planCold(root, CELERY), rope: () => planWithRope(root, [CELERY])[0] });
  const [ours, theirs] = ["cold", "rope"].map((name) => medianMs(runs.map((run) => run[name])));
  const [plan] = runWorker("plans", { root, requests: [CELERY] }).plans;
  const note = `${describe(plan)}; ${runs[0].rope.files} files for the peer`;
  row({ measure: "rename of a module in Celery, cold", ours, theirs, peer: "rope", goal: 2.5, note });
}

/** The steps share one session, as those of the chain do, so that its start counts once on each side. */
function benchAnsible(root) {
  const recipe = ["recipe_plan", { steps: ANSIBLE.map(([tool, args]) => ({ tool, args })) }];
  const runs = inTurns({
    chain: () => runWorker("plans", { root, requests: [recipe] }).plans[0],
    steps: () => runWorker("plans", { root, requests: ANSIBLE }).plans,
  });
  row({
    measure: "chain of two renames in Ansible",
    ours: medianMs(runs.map(({ chain }) => chain)),
    theirs: median(runs.map(({ steps }) => steps[0].ms + steps[1].ms)),
    peer: "its steps, one by one",
    goal: 1.2,
    note: describe(runs[0].chain),
  });
}

/** The results of each round. The contenders take turns, so that a slow spell of the machine hits all alike. */
function inTurns(contenders) {
  const round = () => Object.fromEntries(Object.entries(contenders).map(([name, run]) => [name, run()]));
  return Array.from({ length: ROUNDS }, round);
}

function medianMs(runs) {
  return median(runs.map(({ ms }) => ms));
}

function describe({ files, verification: { status, files_checked, files_proven = 0 } }) {
  return `${status}, ${files} files; ${files_checked} checked, ${files_proven} of them by proof`;
}

function planCold(root, [tool, args]) {
  return timeNode([CLI, "tool", tool, JSON.stringify(args), "--root", root]);
}

/** The start of the process counts towards the first request. */
function planWithRope(root, requests) {
  const jobs = requests.map(([, { path: file, symbol, new_name, destination }]) => ({
    path: file,
    symbol,
    name: new_name ?? path.basename(destination, ".py"),
  }));
  const start = performance.now();
  const script = path.join(BENCH, "workers/rope_plan.py");
  const run = spawnSync(PYTHON, [script, JSON.stringify({ root, requests: jobs })], { encoding: "utf8" });
  const total = performance.now() - start;
  if (run.status !== 0) throw new Error(`rope failed:\n${run.stderr.slice(-2000)}`);
  const [first, ...later] = JSON.parse(run.stdout);
  return [{ ...first, ms: later.reduce((rest, { ms }) => rest - ms, total) }, ...later];
}

/** A copy, so that the plans that are stored do not land among the sources. */
function corpusOf(name) {
  const given = process.env[`BENCH_${name.toUpperCase()}`];
  if (given && !fs.existsSync(path.join(given, name))) throw new Error(`${given} has no folder ${name}.`);
  const source = given ?? folderOf(name);
  if (!source) return undefined;
  const root = scratchFolder();
  // Debian links scripts of other packages into Django's.
  const filter = (file) => !/^(\.git|__pycache__)$/.test(path.basename(file)) && !fs.lstatSync(file).isSymbolicLink();
  fs.cpSync(fs.realpathSync(source), given ? root : path.join(root, name), { recursive: true, filter });
  return root;
}

function folderOf(name) {
  const script = `import importlib.util as u; print(u.find_spec("${name}").submodule_search_locations[0])`;
  const { status, stdout } = spawnSync(PYTHON, ["-c", script], { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
