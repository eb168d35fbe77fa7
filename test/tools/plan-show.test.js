import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Mortise, MortiseError } from "../../src/index.js";
import { makeShop, TOTAL_TO_SUM } from "../support/shop.js";
import { readTree, rejectionOf, writeTree } from "../support/workspace.js";

function open(files) {
  const mortise = new Mortise({ root: makeShop(files) });
  onTestFinished(() => mortise.close());
  return mortise;
}

test("plan_show lists, pages and filters", async () => {
  const mortise = open();
  const plan = await mortise.call("rename_plan", TOTAL_TO_SUM);
  const show = (args) => mortise.call("plan_show", { plan_id: plan.plan_id.slice(0, 6), ...args });

  expect(await mortise.call("plan_show", {})).toMatchObject({ plans: [{ plan_id: plan.plan_id }], total: 1 });
  const whole = await show();
  expect(whole).toMatchObject({ fresh: true, has_more: false });
  expect(whole.diff).toContain("-export function total(items: Item[]): number {\n+export function sum(");
  const [first, rest] = [await show({ limit: 5 }), await show({ offset: 5 })];
  expect([first.has_more, first.diff + rest.diff]).toEqual([true, whole.diff]);
  expect((await show({ path: "./src/receipt.ts" })).diff).not.toContain("a/src/cart.ts");
  expect((await show({ format: "summary" })).files[0]).toEqual({
    kind: "edited",
    path: "src/cart.ts",
    added: 2,
    removed: 2,
  });
  expect((await show({ format: "json" })).plan).toEqual(plan);
  expect(await show({ format: "json", limit: 1 })).toMatchObject({ document_changes: [{}], total: 2 });
  expect((await rejectionOf(show({ path: "src/test.ts" }))).name).toBe("E_NOT_FOUND");

  await mortise.call("workspace_apply_edit", { plan });
  expect(await show()).toMatchObject({ fresh: false, already_applied: true, diff: whole.diff });
});

test("a stale plan is still shown, and can be planned again", async () => {
  const mortise = open();
  const { plan_id } = await mortise.call("rename_plan", TOTAL_TO_SUM);
  fs.appendFileSync(path.join(mortise.root, "src/receipt.ts"), "export const none = total([]);\n");
  writeTree(mortise.root, { "src/new.ts": 'export { total as goods } from "./cart.js";\n' });

  const stale = await mortise.call("plan_show", { plan_id });
  expect(stale).toMatchObject({ fresh: false, changed_files: ["src/receipt.ts", "src/new.ts"] });
  expect(stale.diff).toContain("+export function sum(");
  expect(stale.diff).toContain("-total\n+sum\n");

  const again = await mortise.call("plan_show", { plan_id, replan: true });
  expect(again).toMatchObject({
    fresh: true,
    replanned_from: plan_id,
    difference: { same_edits: false, files_added: ["src/new.ts"], files_changed: ["src/receipt.ts"] },
  });
  expect((await mortise.call("workspace_apply_edit", { plan_id: again.plan_id })).applied_files).toHaveLength(3);
});

test("symbol_rename previews, applies and can be undone", async () => {
  const mortise = open();
  const before = readTree(mortise.root);
  const args = { symbol: "total", newName: "sum" };
  for (const preview of [{ apply: false }, { dry_run: true }]) {
    expect(await mortise.call("symbol_rename", { ...args, ...preview })).toMatchObject({
      applied: false,
      totalEdits: 4,
    });
  }
  const unverified = await rejectionOf(mortise.call("symbol_rename", { ...args, verify: false }));
  expect([unverified instanceof MortiseError, unverified.name]).toEqual([true, "E_VERIFICATION_FAILED"]);
  expect(readTree(mortise.root)).toEqual(before);

  const result = await mortise.call("rename_symbol_with_imports", { old_name: "total", new_name: "sum" });
  expect(result).toMatchObject({
    success: true,
    applied: true,
    symbol: { name: "total", kind: "Function" },
    files_modified: ["src/cart.ts", "src/receipt.ts"],
    totalFiles: 2,
  });
  expect(result.changes[0].edits[0]).toEqual({ line: 9, character: 16, oldText: "total", newText: "sum" });
  expect(readTree(mortise.root)["src/cart.ts"]).toContain("function sum(");
  await mortise.call("workspace_undo", { plan_id: result.plan_id });
  expect(readTree(mortise.root)).toEqual(before);
});
