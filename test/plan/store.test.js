import path from "node:path";
import { expect, test } from "vitest";
import { decodePlan, listPlans, loadPlan } from "../../src/plan/store.js";
import { renamePlan } from "../../src/tools/refactorings/rename-plan.js";
import { openWorkspace, TS_PROJECT } from "../support/workspace.js";

const FILES = { ...TS_PROJECT, "src/a.ts": "export const a = 1;\n" };
const RENAME = { path: "src/a.ts", symbol: "a", new_name: "b" };

test("one request on one tree gives one plan, wherever the tree is and however the path is spelled", async () => {
  const [here, there] = [openWorkspace(FILES), openWorkspace(FILES)];
  const plan = await here.call(renamePlan, RENAME);
  expect(await there.call(renamePlan, { ...RENAME, path: path.join(there.root, "src/a.ts") })).toEqual(plan);
  expect(JSON.stringify(plan)).not.toContain(here.root);
  expect(loadPlan(here.workspace, plan.plan_id.slice(0, 6))).toEqual(plan);
});

test("a plan opens as shells save it, and not once it is altered", async () => {
  const plan = await openWorkspace(FILES).call(renamePlan, RENAME);
  const saved = (value) => Buffer.from(`\ufeff${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
  expect(decodePlan(saved(plan), "file")).toEqual(plan);
  expect(() => decodePlan(saved({ ...plan, description: "Harmless" }), "file")).toThrow(/does not match its id/);
  expect(() => decodePlan(saved({ ...plan, format: 99 }), "file")).toThrow(/format 99/);
  expect(() => decodePlan(saved(plan).subarray(0, 100), "file")).toThrow(/cut short/);
});

test("the store keeps only the newest plans", async () => {
  const { workspace, call } = openWorkspace({ ...FILES, "mortise.config.json": '{ "limits": { "stored_plans": 2 } }' });
  const plans = [];
  for (const new_name of ["b", "c", "d"]) plans.push(await call(renamePlan, { ...RENAME, new_name }));
  expect(listPlans(workspace).map(({ plan_id }) => plan_id)).toEqual([plans[2].plan_id, plans[1].plan_id]);
  expect(() => loadPlan(workspace, plans[0].plan_id)).toThrow(expect.objectContaining({ name: "E_PLAN_NOT_FOUND" }));
});
