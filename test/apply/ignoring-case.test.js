import { describe, expect, test } from "vitest";
import { applyPlan, undoPlan } from "../../src/apply/index.js";
import { createWorkspace } from "../../src/languages/registry.js";
import { Task } from "../../src/workspace/task.js";
import { ignoringCase, memoryDisk, ROOT } from "./faulty-disk.js";
import { describeTree, planOf, step } from "./support.js";

describe.each([
  ["there", ignoringCase],
  ["on a disk that tells case apart", (fs) => fs],
])("on a disk that ignores case, a plan made %s", (_name, planningDisk) => {
  test.each([
    ["a file", [step.move("x/name", "x/Name")], ["x", "x/Name"]],
    ["an edited file", [step.replace("x/name", "A", "B"), step.move("x/name", "x/Name")], ["x", "x/Name"]],
    ["a folder", [step.move("x", "X")], ["X", "X/name"]],
  ])("respells %s, and undo spells it back", async (_what, steps, entries) => {
    const fs = memoryDisk((disk) => {
      disk.mkdirSync(`${ROOT}/x`);
      disk.writeFileSync(`${ROOT}/x/name`, "A");
    });
    const before = describeTree(ROOT, fs);
    const plan = await planOf(createWorkspace(ROOT, { fs: planningDisk(fs) }), ...steps);
    const context = { workspace: createWorkspace(ROOT, { fs: ignoringCase(fs) }), task: new Task() };
    await applyPlan(context, plan);
    expect(Object.keys(describeTree(ROOT, fs))).toEqual(entries);
    await undoPlan(context);
    expect(describeTree(ROOT, fs)).toEqual(before);
  });
});
