// A journaled, flushed apply of 1,000 files, beside overwriting them with no care at all.
import fs from "node:fs";
import path from "node:path";
import { Mortise } from "../dist/index.js";
import { median, ROUNDS, row } from "./harness.mjs";
import { generateMonorepo } from "./support/generated.mjs";

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export default async function benchApply() {
  const root = generateMonorepo(1000);
  const mortise = new Mortise({ root });
  const plan = await mortise.call("symbol_rename", {
    path: "packages/p0/src/index.ts",
    symbol: "shared",
    newName: "common",
    apply: false,
  });
  const files = plan.changes.map(({ file }) => [path.join(root, file), fs.readFileSync(path.join(root, file))]);
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await time(() => mortise.call("workspace_apply_edit", { plan_id: plan.plan_id })));
    await mortise.call("workspace_undo", {});
    theirs.push(
      await time(() => {
        for (const [file, bytes] of files) fs.writeFileSync(file, bytes);
      }),
    );
  }
  await mortise.close();
  row({
    measure: `apply to ${files.length} files`,
    ours: median(ours),
    theirs: median(theirs),
    peer: "writeFileSync",
    goal: 5,
  });
}
