import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { makeTree } from "../support/workspace.js";

const SWEEP = fileURLToPath(new URL("../../scripts/sweep/main.mjs", import.meta.url));

function sweep(root, ...flags) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [SWEEP, root, ...flags], { encoding: "utf8" });
  const [right, , , failed, , wrong] = /^\| all \|(.*)/m.exec(stdout)?.[1].split("|").map(Number) ?? [];
  return { status, right, failed, wrong, output: stdout + stderr };
}

test("a short seeded sweep of rxjs finds nothing wrong", () => {
  const compilerOptions = { strict: true, module: "preserve", target: "esnext", types: [] };
  const root = makeTree({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
  fs.cpSync(new URL("../../node_modules/rxjs/src/internal", import.meta.url), path.join(root, "src"), {
    recursive: true,
  });
  fs.rmSync(path.join(root, "src/umd.ts"));

  const { output, right, ...result } = sweep(root, "--count", "51", "--batch", "20");
  expect(result, output).toEqual({ status: 0, failed: 0, wrong: 0 });
  expect(right).toBeGreaterThan(20);
  expect(output).toMatch(/In typed code, \d+ of \d\d right plans were partial .* within the budget/);
});

test("the sweep blames the plan that breaks a test, and no other", () => {
  const root = makeTree({ "tsconfig.json": "{}", "a.ts": "export const first = 1, second = 2, third = 3;\n" });
  const { output, ...result } = sweep(
    root,
    "--only",
    "rename",
    "--count",
    "12",
    "--batch",
    "12",
    "--test",
    "grep -qw second a.ts",
  );
  expect(result).toMatchObject({ status: 1, wrong: 1 });
  expect(output).toMatch(/^WRONG rename_plan .*a\.ts:second"/m);
});

test("the sweep counts right plans that were partial, by gap code", () => {
  const root = makeTree({
    "a.js": "export const first = 1;\n",
    "Page.vue":
      '<script setup>\nimport { first } from "./a.js";\n</script>\n<template lang="pug">\np {{ first }}\n</template>\n',
  });
  const { output } = sweep(root, "--only", "rename", "--within", "a.js", "--count", "1", "--build", "true");
  expect(output).toContain(
    "In untyped code, 1 of 1 right plans were partial (100.0%), over the budget of 15%.\n    1 name_in_template\n",
  );
});

test("the sweep says which wrong edits its judge catches, and leaves the project as it was", () => {
  const files = {
    "tsconfig.json": "{}",
    "a.ts": "export function first() {\n  return 1;\n}\n",
    "b.ts": 'import { first } from "./a";\nfirst();\n',
  };
  const root = makeTree(files);
  const { output } = sweep(root, "--controls", "3", "--count", "0");
  expect(output.match(/^CONTROL .*/gm)).toEqual([
    "CONTROL caught: a declaration renamed without its uses, in a.ts",
    expect.stringMatching(/^CONTROL caught: a file deleted/),
    "CONTROL missed: a function that throws, in a.ts",
  ]);
  expect(fs.readFileSync(path.join(root, "a.ts"), "utf8")).toBe(files["a.ts"]);
});
