// Tries every refactoring at seeded random sites of a real project, and asks the project's compiler who was right.
import fs from "node:fs";
import { Command } from "commander";
import { Mortise } from "../../dist/index.js";
import { createWorkspace } from "../../dist/languages/registry.js";
import { Batch } from "./batch.mjs";
import { Checkpoints } from "./checkpoints.mjs";
import { runControls } from "./controls.mjs";
import { OPERATIONS } from "./operations.mjs";
import { Oracle } from "./oracle.mjs";
import { SitePicker } from "./sites.mjs";
import { Tally } from "./tally.mjs";

const CRASHES = ["E_INTERNAL", "E_INVALID_PLAN", "E_APPLY_FAILED", "E_STALE_PLAN", "E_ROLLBACK_CONFLICT"];
const EVERYDAY = ["rename", "move_file", "rename", "move_symbol", "rename", "move_file"];
const list = (value) => value.split(",");

const command = new Command("npm run sweep --")
  .description("Plans, applies, builds and undoes refactorings in DIR. It works in place, so give it a copy.")
  .argument("<dir>")
  .option("--seed <n>", "the same seed picks the same sites", Number, 1)
  .option("--count <n>", "operations to try", Number, 100)
  .option("--minutes <n>", "try no more operations after this time", Number, Infinity)
  .option("--batch <n>", "passed plans per build; a broken build is traced by bisection", Number, 1)
  .option(
    "--judge-partial <n>",
    "partial plans to judge, each alone; the rest count as needless doubt",
    Number,
    Infinity,
  )
  .option("--controls <n>", "first make this many wrong edits, to show that the judge can fail", Number, 0)
  .option("--only <names>", `of ${Object.keys(OPERATIONS).join(", ")}`, list, Object.keys(OPERATIONS))
  .option("--everyday", "make every second operation a rename or a move")
  .option("--within <folder>", "pick sites only there", "")
  .option("--filter <glob>", "pick sites only in files that match; ! takes files out")
  .option("--coverage <lcov>", "favour the files that the tests execute, by this report")
  .option("--plausible", "leave out the sites that no developer would ask for, such as an option of a library")
  .option("--build <command>", "default: by the manifest in DIR; $TSC is the bundled compiler")
  .option("--test <command>", "also run after each build")
  .option("--verbose", "print each refusal, and the gaps of each partial plan")
  .parse();
const options = command.opts();
const unknown = options.only.find((name) => !(name in OPERATIONS));
if (unknown) command.error(`There is no operation ${unknown}.`, { exitCode: 2 });
if (!fs.statSync(command.args[0], { throwIfNoEntry: false })?.isDirectory())
  command.error(`${command.args[0]} is not a folder.`, { exitCode: 2 });

const mortise = new Mortise({ root: command.args[0] });
const { root } = mortise;
const workspace = createWorkspace(root);
const oracle = new Oracle(root, options);
const checkpoints = new Checkpoints(root);
const tally = new Tally(options);
const picker = new SitePicker(workspace, options);
const sweep = { mortise, oracle, checkpoints, tally, partialsToJudge: options.judgePartial };
const schedule = options.everyday
  ? options.only.flatMap((operation, index) => [operation, EVERYDAY[index % EVERYDAY.length]])
  : options.only;

/** Plans one operation for the batch. What gives it no plan is counted here. */
async function attempt(operation, batch) {
  const picked = await picker.pick(operation);
  if (!picked) return;
  const site = { operation, ...picked };
  try {
    const plan = await mortise.call(...site.request);
    const { status, new_errors } = plan.verification;
    const errors = new_errors.slice(0, 2).map(({ path, line, message }) => `${path}:${line} ${message}`);
    if (status === "failed") tally.add(site, "failed", errors.join("\n"));
    else if (plan.summary.affected_files === 0) tally.add(site, "empty");
    else await batch.add({ ...site, plan });
  } catch (error) {
    if (CRASHES.includes(error.name))
      tally.add(site, "wrong", `${error.name}: ${error.message}\n${error.cause?.stack ?? ""}`);
    else tally.refuse(site, error);
  }
}

const pristine = checkpoints.save();
try {
  // With a picker of their own, the controls do not change which sites a seed picks.
  await runControls(options.controls, { root, oracle, checkpoints, picker: new SitePicker(workspace, options) });
  const deadline = Date.now() + options.minutes * 60_000;
  let batch = new Batch(sweep);
  for (let index = 0; index < options.count && Date.now() < deadline; index++) {
    await attempt(schedule[index % schedule.length], batch);
    if (batch.size < options.batch) continue;
    await batch.judge();
    batch = new Batch(sweep);
  }
  await batch.judge();
} finally {
  await Promise.all([mortise.close(), workspace.close()]);
  checkpoints.restore(pristine);
  checkpoints.close();
  tally.print();
}
process.exitCode = tally.total("wrong") > 0 ? 1 : 0;
