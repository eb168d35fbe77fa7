import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { applyPlan } from "../../src/apply/index.js";
import { checkPlan } from "../../src/tools/plans/check.js";
import { renamePlan } from "../../src/tools/refactorings/rename-plan.js";
import { openWorkspace, readTree, TS_PROJECT } from "../support/workspace.js";

const BIOME = fileURLToPath(new URL("../../node_modules/@biomejs/biome/bin/biome", import.meta.url));
const FORMAT = `"${process.execPath}" "${BIOME}" format --stdin-file-path={path}`;
const LONG = "addsUpBothOfItsArgumentsAndThenReturnsWhatThatComesTo";
const USE = 'import { add } from "./add.js";\n\nexport const three = add(1000000, 2000000);\n';

function open(formatter, files = {}) {
  return openWorkspace({
    ...TS_PROJECT,
    "mortise.config.json": JSON.stringify({ formatter }),
    "add.ts": "export const add = (a: number, b: number) => a + b;\n",
    ...files,
  });
}

test("files that were formatted stay so, and the others are left alone", async () => {
  const odd = "a $(b); 'c'.ts";
  const { root, call, context } = open(FORMAT, { [odd]: USE, "messy.ts": USE.replace("three =", "three   =") });
  const plan = await call(renamePlan, { symbol: "add", new_name: LONG });
  expect(plan).toMatchObject({ verification: { status: "passed" }, edits: [{}, {}] });
  expect(JSON.stringify(plan)).not.toContain("biome");
  expect((await checkPlan(context(), plan)).replanned.plan_id).toBe(plan.plan_id);

  await applyPlan(context(), plan);
  expect(readTree(root)[odd]).toContain(`three = ${LONG}(\n\t1000000,\n\t2000000,\n);\n`);
  expect(readTree(root)["messy.ts"]).toContain(`three   = ${LONG}(1000000, 2000000);\n`);
});

test("an error that was already there does not become new by being reformatted", async () => {
  const { call } = open(FORMAT, { "use.ts": USE.replace("2000000", '"two million"') });
  const plan = await call(renamePlan, { symbol: "add", new_name: LONG });
  expect(plan).toMatchObject({ verification: { status: "passed" }, edits: [{}, {}] });
});

test("what the formatter writes is verified", async () => {
  const { call } = open("sed 's/sum = (a: number/sum = (a: missing/'");
  const plan = await call(renamePlan, { symbol: "add", new_name: "sum" });
  expect(plan.verification).toMatchObject({ status: "failed", new_errors: [{ path: "add.ts" }] });
});

test.each([
  ["exit 3", "exited with status 3"],
  ["true", "printed nothing"],
  [{ command: "sleep 600", timeout_seconds: 0.2 }, "timed out"],
])("a formatter that fails (%j) leaves a warning, and the edits as they were", async (formatter, reason) => {
  const plan = await open(formatter).call(renamePlan, { symbol: "add", new_name: "sum" });
  expect(plan).toMatchObject({
    edits: [{}],
    warnings: [{ code: "formatter_failed", path: "add.ts", message: expect.stringContaining(reason) }],
  });
});

test("only the listed extensions are formatted", async () => {
  const { root, call } = open({ command: "echo > ran", extensions: [".js"] });
  await call(renamePlan, { symbol: "add", new_name: "sum" });
  expect(fs.existsSync(path.join(root, "ran"))).toBe(false);
});
