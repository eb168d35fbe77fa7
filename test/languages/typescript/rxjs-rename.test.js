import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { TSC } from "../../support/cases.js";
import { cliTool } from "../../support/cli.js";
import { makeTree, readTree } from "../../support/workspace.js";

function compilerErrors(cwd) {
  const options =
    "--ignoreConfig --noEmit --strict --module preserve --target esnext --types  src/index.ts src/operators/index.ts";
  const { stdout } = spawnSync(process.execPath, [TSC, ...options.split(" ")], { cwd, encoding: "utf8" });
  return stdout.match(/^\S+?(?=\()|error TS\d+/gm) ?? [];
}

test("the first call of a fresh process renames operate across rxjs, and undo restores every byte", () => {
  const root = makeTree();
  fs.cpSync(new URL("../../../node_modules/rxjs/", import.meta.url), root, { recursive: true });
  const [before, errors] = [readTree(root, "latin1"), compilerErrors(root)];

  const plan = cliTool(root, "rename_plan", { symbol: "operate", new_name: "liftWith" });
  expect(plan).toMatchObject({
    description: "Renames function operate to liftWith across 70 files",
    verification: { status: "passed" },
  });
  expect(cliTool(root, "workspace_apply_edit", { plan_id: plan.plan_id }).applied_files).toHaveLength(70);
  expect(compilerErrors(root)).toEqual(errors);

  cliTool(root, "workspace_undo");
  expect(readTree(root, "latin1")).toEqual(before);
});
