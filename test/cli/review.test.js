import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { mortise } from "../support/cli.js";
import { makeShop } from "../support/shop.js";
import { makeTree, readTree, writeTree } from "../support/workspace.js";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd, stdio: "pipe" });
const commit = (root) => {
  git(root, "add", "-A");
  git(root, "commit", "-qm", "work");
};
const edit = (root, file, from, to) => writeTree(root, { [file]: readTree(root)[file].replace(from, to) });
const statusesOf = ({ files }) => Object.fromEntries(files.map(({ path: file, status }) => [file, status]));

const RECIPE = `steps:
  - { tool: rename_plan, args: { path: src/cart.ts, symbol: total, new_name: sum } }
  - { tool: move_plan, args: { path: src/test.ts, destination: src/check.ts } }
  - { tool: text_edit_plan, args: { edits: [{ path: src/note.ts, new_text: "export const note = '<b>';\\n" }] } }
`;

test("it shows only what the refactorings do not explain, from the history or from a recipe", () => {
  const root = makeShop();
  git(root, "init", "-qb", "main");
  commit(root);
  git(root, "switch", "-qc", "work");
  expect(mortise(root, ["rename", "src/cart.ts", "total", "sum", "--apply"]).status).toBe(0);
  const clean = mortise(root, ["review", "--json", "--fail-on-changes"]);
  expect(clean).toMatchObject({ status: 0, json: { residual: "" } });
  expect(statusesOf(clean.json)).toEqual({ "src/cart.ts": "planned", "src/receipt.ts": "planned" });

  mortise(root, ["undo"]);
  writeTree(root, { "refactor.yaml": RECIPE });
  expect(mortise(root, ["run", "refactor.yaml", "--apply"]).status).toBe(0);
  edit(root, "src/cart.ts", "export function sum", "// Changed by hand.\nexport function sum");
  fs.chmodSync(path.join(root, "tsconfig.json"), 0o755);
  commit(root);
  git(root, "switch", "-q", "main");
  writeTree(root, { "later.txt": "The base moves on.\n" });
  commit(root);
  git(root, "switch", "-q", "work");
  fs.rmSync(path.join(root, ".mortise"), { recursive: true });

  const review = ["review", "refactor.yaml", "--base", "main"];
  const { status, json } = mortise(root, [...review, "--json", "--fail-on-changes"]);
  expect(status).toBe(3);
  expect(statusesOf(json)).toEqual({
    "package.json": "planned",
    "src/cart.ts": "mixed",
    "src/check.ts": "planned",
    "src/note.ts": "manual",
    "src/receipt.ts": "planned",
    "src/test.ts": "planned",
    "tsconfig.json": "manual",
  });
  expect(json.residual.match(/^[+-](?![+-]).*/gm)).toEqual(["+// Changed by hand.", "+export const note = '<b>';"]);

  const summary = path.join(makeTree(), "summary.md");
  const { stdout } = mortise(root, [...review, "--format", "github"], { env: { GITHUB_STEP_SUMMARY: summary } });
  expect(stdout).toContain("::notice file=src/cart.ts,line=9");
  expect(fs.readFileSync(summary, "utf8")).toMatch(/^### Refactorings explain 3 of 6 .*\+\/\/ Changed by hand/s);
  expect(mortise(root, [...review, "--format", "html"]).stdout).toContain("&#39;&lt;b&gt;&#39;");
});

test("it copes with a formatter, with applies that the base holds, and with a use that the base has gained", () => {
  const root = makeTree({
    "mortise.config.json": JSON.stringify({ formatter: { command: "tr -s ' '", extensions: [".js"] } }),
    "cart.js": "export const total = 1;\nexport const limit  =  2;\n",
    "loose.js": "export const loose  =  3;\n",
    "notes.txt": "one\ntwo\nthree\nfour\n",
  });
  git(root, "init", "-qb", "main");
  mortise(root, ["rename", "cart.js", "limit", "most", "--apply"]);
  commit(root);
  git(root, "switch", "-qc", "work");
  mortise(root, ["rename", "cart.js", "total", "sum", "--apply"]);
  writeTree(root, {
    "cart.js": "export const sum = 9;\nexport const most = 2;\n",
    "loose.js": "export const loose = 3;\n",
  });
  git(root, "mv", "notes.txt", "moved.txt");
  commit(root);
  git(root, "switch", "-q", "main");
  writeTree(root, { "late.js": 'import { total } from "./cart.js";\nconsole.log(total);\n' });
  commit(root);
  git(root, "switch", "-q", "work");
  git(root, "merge", "-q", "main", "-m", "merge");

  const { json } = mortise(root, ["review", "--base", "main", "--json"]);
  expect(json).toMatchObject({ skipped: [], missed: ["late.js"] });
  expect(statusesOf(json)).toMatchObject({ "cart.js": "mixed", "late.js": "mixed", "loose.js": "planned" });
  expect(json.residual.match(/^[+-]export.*/gm)).toEqual(["-export const sum = 1;", "+export const sum = 9;"]);
  expect(mortise(root, ["review", "--base", "main"]).stdout).toMatch(
    /^Refactorings explain 1 of 3 .* also change 1 file that .*manual {2}notes.txt → moved.txt\n {2}missed {2}late.js/s,
  );
});

test("a patch applies where the root is a folder of the repository", () => {
  const top = makeTree({ "app/a.js": "export const a = 1;\n" });
  const root = path.join(top, "app");
  git(top, "init", "-q");
  const { plan_id } = mortise(root, ["rename", "a.js", "a", "b", "--root", root, "--json"]).json;
  mortise(root, ["show", plan_id, "--root", root, "--format", "patch", "--out", path.join(top, "change.patch")]);
  git(root, "apply", "../change.patch");
  expect(readTree(root)["a.js"]).toBe("export const b = 1;\n");
});
