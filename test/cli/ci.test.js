import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { withPlanId } from "../../src/plan/identity.js";
import { mortise } from "../support/cli.js";
import { commitAll, fixture, git, makeShop } from "../support/shop.js";
import { makeTree, readTree, writeTree } from "../support/workspace.js";

function cloneOf(origin) {
  const root = path.join(makeTree(), "another name");
  git(origin, "clone", "-q", origin, root);
  return root;
}

/** Runs a command on a plan that was changed and then given the id that fits its new content. */
function withForged(root, { plan_id: _, ...content }, ...args) {
  return mortise(root, [...args, "-", "--json"], { input: JSON.stringify(withPlanId(content)) });
}

test("a plan made in one clone is checked and applied in a second, and is stale in a third", () => {
  const first = makeShop();
  commitAll(first);
  const [second, third] = [cloneOf(first), cloneOf(first)];
  const file = path.join(makeTree(), "plan.json");
  expect(mortise(first, ["run", fixture("formats/recipe-1.yaml"), "--out", file]).status).toBe(0);
  const { plan_id, plan_type } = JSON.parse(fs.readFileSync(file, "utf8"));
  expect([plan_type, git(first, "status", "--porcelain")]).toEqual(["CompositePlan", ""]);

  const checked = mortise(second, ["check", file, "--validate", "git grep -q amountDue", "--json"]);
  expect(checked).toMatchObject({
    status: 0,
    json: { verification: { status: "passed" }, validation: { passed: true } },
  });
  expect(mortise(second, ["check", file, "--validate", "exit 1"]).status).toBe(1);
  expect(mortise(second, ["check", file, "--applied"]).status).toBe(1);
  expect(mortise(second, ["apply", file, "--expect-id", "0".repeat(32)]).status).toBe(1);
  expect(git(second, "status", "--porcelain")).toBe("");
  expect(mortise(second, ["apply", file, "--expect-id", plan_id, "--require-verified"]).status).toBe(0);
  expect(mortise(second, ["check", file])).toMatchObject({ status: 1, stderr: expect.stringContaining("--applied") });
  expect(mortise(second, ["check", file, "--applied", "--validate", "git grep -q amountDue"]).status).toBe(0);
  expect(readTree(second)["src/receipt.ts"]).toContain("goods ${sum(items)}, to pay ${amountDue(items)}");

  fs.appendFileSync(path.join(third, "src/cart.ts"), "export const free = 0;\n");
  writeTree(third, { "src/new.ts": 'import { total } from "./cart.js";\nexport const none = total([]);\n' });
  const movedOn = readTree(third);
  for (const command of ["check", "apply"]) {
    const { status, stderr } = mortise(third, [command, file]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/E_STALE_PLAN.*src\/cart\.ts.*src\/new\.ts/)]);
  }
  expect(readTree(third)).toEqual(movedOn);
  const replanned = mortise(third, ["replan", file, "--apply"]);
  expect(replanned).toMatchObject({ status: 0, stdout: expect.stringContaining("now also touches: src/new.ts") });
  expect(readTree(third)["src/new.ts"]).toContain("sum([])");
});

describe("check believes nothing that a plan says", () => {
  const plan = (root, ...args) => mortise(root, ["rename", ...args, "--json"]).json;

  test("not its edits or its steps", () => {
    const root = makeShop();
    const before = readTree(root);
    const honest = plan(root, "total", "sum");
    const altered = JSON.stringify(honest).replace('"newText":"sum"', '"newText":"other"');
    expect(mortise(root, ["check", "-", "--json"], { input: altered }).json.error.message).toContain("altered after");
    expect(withForged(root, JSON.parse(altered), "check").json.error).toMatchObject({
      name: "E_INVALID_PLAN",
      details: { changed_files: ["src/cart.ts"] },
    });
    const steps = [{ tool: "workspace_apply_edit", args: { plan_id: honest.plan_id } }];
    for (const command of ["check", "replan"]) {
      expect(withForged(root, { ...honest, steps }, command).json.error.message).toContain("cannot be a step");
    }
    expect(readTree(root)).toEqual(before);
  });

  test("not its verification", () => {
    const root = makeShop();
    const { verification } = plan(root, "total", "sum");
    const forged = { ...plan(root, "checkout.discount", "shipping", "--force"), verification };
    expect(withForged(root, forged, "check").json.error.name).toBe("E_VERIFICATION_FAILED");
  });
});

test("--format github gives annotations from the checkout's top, and a job summary", () => {
  const root = makeShop();
  const summary = path.join(makeTree(), "summary.md");
  const env = { GITHUB_STEP_SUMMARY: summary, GITHUB_WORKSPACE: path.dirname(root) };
  const { plan_id } = mortise(root, ["rename", "total", "sum", "--json"]).json;
  const check = () => mortise(root, ["check", plan_id, "--format", "github"], { env });
  const file = `file=${path.basename(root)}/src/receipt.ts`;
  expect(check().stdout).toContain(`::warning ${file},line=4,title=leftover_mention::`);
  fs.appendFileSync(path.join(root, "src/receipt.ts"), "\n");
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining(`::error ${file},title=E_STALE_PLAN::`) });
  expect(fs.readFileSync(summary, "utf8")).toMatch(/check passed[\s\S]*```diff[\s\S]*check failed: `E_STALE_PLAN`/);
});

test.each([
  ["tool: rename_plan\n    args: {symbol: total, new_name: other}", "E_SYMBOL_NOT_FOUND"],
  ["tool: rename_plan\n    args: {symbol: sum, new_nam: other}", "E_INVALID_ARGUMENT"],
  ["tool: rename_plan\n    args: {symbol: sum, new_name: other, root: ..}", "E_INVALID_ARGUMENT"],
  ["tool: symbol_rename\n    args: {symbol: sum, newName: other}", "E_INVALID_ARGUMENT"],
])("a recipe's error names the step and its line: %j", (step, name) => {
  const root = makeShop();
  const before = readTree(root);
  const input = `steps:\n  - tool: rename_plan\n    args: {symbol: total, new_name: sum}\n  - ${step}\n`;
  const { status, json } = mortise(root, ["run", "-", "--apply", "--json"], { input });
  expect([status, json.error.name]).toEqual([1, name]);
  expect(json.error.message).toMatch(/^Step 2 \(\w+, line 4\): /);
  expect(readTree(root)).toEqual(before);
});

test("a recipe, its saved plan and its reviews in the workspace do not change the plan", () => {
  const root = makeShop({ "migration.yaml": fs.readFileSync(fixture("formats/recipe-1.yaml")) });
  const plan = () => mortise(root, ["run", "migration.yaml", "--out", "plan.json", "--json"]).json;
  const first = plan();
  expect(first.warnings.map((warning) => warning.path)).toEqual(["src/receipt.ts"]);
  mortise(root, ["show", "plan.json", "--format", "html", "--out", "plan.html"]);
  mortise(root, ["show", "plan.json", "--format", "markdown", "--out", "plan.md"]);
  expect(plan()).toEqual(first);
});
