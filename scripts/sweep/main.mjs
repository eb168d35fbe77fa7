// Tries every refactoring at seeded random sites of a real project, and asks the project's compiler who was right.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { Mortise } from "../../dist/index.js";
import { createWorkspace } from "../../dist/languages/registry.js";
import { Oracle } from "./oracle.mjs";
import { OPERATIONS, SitePicker } from "./sites.mjs";
import { Tally } from "./tally.mjs";

const CRASHES = ["E_INTERNAL", "E_INVALID_PLAN", "E_APPLY_FAILED", "E_STALE_PLAN", "E_ROLLBACK_CONFLICT"];
const list = (value) => value.split(",");

const command = new Command("npm run sweep --")
  .description("Plans, applies, builds and undoes refactorings in DIR. It works in place, so give it a copy.")
  .argument("<dir>")
  .option("--seed <n>", "the same seed picks the same sites", Number, 1)
  .option("--count <n>", "operations to try", Number, 100)
  .option("--batch <n>", "operations per build, at most 50; a broken build is traced by bisection", Number, 1)
  .option("--only <names>", `of ${Object.keys(OPERATIONS).join(", ")}`, list, Object.keys(OPERATIONS))
  .option("--within <folder>", "pick sites only there", "")
  .option("--filter <glob>", "pick sites only in files that match; ! takes files out")
  .option("--plausible", "leave out the sites that no developer would ask for, such as an option of a library")
  .option("--build <command>", "default: by the manifest in DIR; $TSC is the bundled compiler")
  .option("--test <command>", "also run after each build")
  .option("--verbose", "print each refusal, and the gaps of each right plan")
  .parse();
const options = command.opts();
const unknown = options.only.find((name) => !(name in OPERATIONS));
if (unknown) command.error(`There is no operation ${unknown}.`, { exitCode: 2 });
if (!fs.statSync(command.args[0], { throwIfNoEntry: false })?.isDirectory())
  command.error(`${command.args[0]} is not a folder.`, { exitCode: 2 });

const mortise = new Mortise({ root: command.args[0] });
const workspace = createWorkspace(mortise.root);
const oracle = new Oracle(mortise.root, options);
const picker = new SitePicker(workspace, options);
const tally = new Tally(options);
const pristine = fingerprint();

function fingerprint() {
  const hash = createHash("sha256");
  for (const file of workspace.snapshot().files())
    hash.update(`${file}\0`).update(fs.readFileSync(path.join(mortise.root, file)));
  return hash.digest("hex");
}

/** Plans and applies one operation. Undefined where nothing was applied, which is counted here. */
async function attempt(operation) {
  const picked = await picker.pick(operation);
  if (!picked) return undefined;
  const site = { operation, ...picked };
  try {
    const plan = await mortise.call(...site.request);
    const { status, new_errors } = plan.verification;
    if (status === "failed")
      return tally.add(
        site,
        "failed",
        new_errors
          .slice(0, 2)
          .map((each) => `${each.path}:${each.line} ${each.message}`)
          .join("\n"),
      );
    if (plan.summary.affected_files === 0) return tally.add(site, "empty");
    await mortise.call("workspace_apply_edit", { plan_id: plan.plan_id });
    return { ...site, plan };
  } catch (error) {
    if (CRASHES.includes(error.name))
      return tally.add(site, "wrong", `${error.name}: ${error.message}\n${error.cause?.stack ?? ""}`);
    return tally.refuse(site, error);
  }
}

/** Bisects a broken batch, and undoes it. Those after the culprit were never seen to work, so they are not counted. */
async function judge(applied) {
  let standing = applied.length;
  async function goTo(count) {
    for (; standing > count; standing--) await mortise.call("workspace_undo", {});
    for (; standing < count; standing++) await mortise.call("workspace_apply_edit", { plan: applied[standing].plan });
  }

  let breakage = standing > 0 ? oracle.findBreakage() : undefined;
  let [sound, broken] = [breakage ? 0 : standing, standing];
  while (broken - sound > 1) {
    await goTo((sound + broken) >> 1);
    const found = oracle.findBreakage();
    if (found) [broken, breakage] = [standing, found];
    else sound = standing;
  }
  for (const site of applied.slice(0, sound)) tally.addRight(site);
  const culprit = applied[sound];
  if (culprit) tally.add(culprit, culprit.plan.verification.status === "passed" ? "wrong" : "unchecked", breakage);

  await goTo(0);
  if (fingerprint() === pristine) return;
  throw new Error(`Undo did not restore every byte after ${JSON.stringify(applied.map(({ request }) => request))}`);
}

try {
  let applied = [];
  for (let index = 0; index < options.count; index++) {
    const site = await attempt(options.only[index % options.only.length]);
    if (site) applied.push(site);
    if (applied.length < Math.min(options.batch, 50) && index < options.count - 1) continue;
    await judge(applied);
    applied = [];
  }
} finally {
  await Promise.all([mortise.close(), workspace.close()]);
  tally.print();
}
process.exitCode = tally.total("wrong") > 0 ? 1 : 0;
