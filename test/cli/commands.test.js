import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.js";
import { CLI, cleanEnv, mortise } from "../support/cli.js";
import { commitAll, makeShop, TOTAL_TO_SUM } from "../support/shop.js";
import { makeTree, readTree } from "../support/workspace.js";

const RENAME = ["rename", "src/cart.ts", "total", "sum"];
const shell = (cwd, script, input) =>
  spawnSync("sh", ["-c", script], { cwd, input, env: cleanEnv({ NODE: process.execPath, CLI }), encoding: "utf8" });

test("plan, list, apply, history and undo", () => {
  const root = makeShop();
  const before = readTree(root);
  const planned = mortise(root, RENAME);
  expect(planned.stdout).toMatch(
    /^Renames function total to sum across 2 files\n[\s\S]*Verification passed[\s\S]*\+export function sum/,
  );
  expect(planned.stdout).not.toContain("\x1b");
  const [, id] = /mortise apply (\w+)/.exec(planned.stdout);
  expect(mortise(root, ["plans"]).stdout).toContain(id);
  expect(mortise(root, ["show", id], { env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[7msum");
  expect(mortise(root, ["apply", id, "--dry-run"]).stdout).toContain("Nothing was written.");
  const failed = mortise(root, ["apply", id, "--validate", "echo broken; exit 1"]);
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/E_VALIDATION_FAILED[\s\S]*\nbroken\n$/) });
  expect(readTree(root)).toEqual(before);

  const applied = mortise(root, ["apply", id, "--validate", "exit 0"]);
  expect(applied.stdout).toMatch(new RegExp(`edited +src/cart.ts.*Validation passed.*mortise undo ${id}`, "s"));
  expect(mortise(root, ["history", "--json"]).json.total).toBe(1);
  expect(mortise(root, ["undo", id]).status).toBe(0);
  expect(readTree(root)).toEqual(before);
  expect(mortise(root, ["recover"]).stdout).toBe("No apply was interrupted.\n");
});

test.each([
  ["a path from the working directory", ["cart.ts", "total", "sum"]],
  ["a unique symbol", ["total", "sum"]],
  ["a position", ["cart.ts:9:17", "sum"]],
  ["a node ID", ["function:src/cart.ts:total", "sum"]],
  ["flags", ["--path", "cart.ts", "--line", "9", "--new-name", "sum"]],
])("the subject can be %s", (_name, words) => {
  const root = makeShop({ "mortise.config.json": "{}" });
  const { json } = mortise(path.join(root, "src"), ["rename", ...words, "--json"]);
  expect(json.description).toBe("Renames function total to sum across 2 files");
});

test.each([
  [["rename", "cart.ts", "basket.ts"], { kind: "file", path: "src/cart.ts", new_name: "basket.ts" }],
  [["rename", "../src", "../lib"], { kind: "directory", path: "src" }],
  [["move", "cart.ts", "shop/"], { kind: "file", destination: "src/shop/" }],
  [["delete", "spare.ts"], { kind: "file", path: "src/spare.ts" }],
  [["delete", "unused-imports"], { kind: "unused_imports", scope: "workspace" }],
  [["replace-method", "total", "-", "--mode", "replace-body"], { symbol: "total", replacement: "return 0;" }],
])("%j becomes its tool's arguments", (words, args) => {
  const root = makeShop({ "mortise.config.json": "{}", "src/spare.ts": "export const spare = 1;\n" });
  const { json } = mortise(path.join(root, "src"), [...words, "--json", "--no-verify"], { input: "return 0;" });
  expect(json).toMatchObject({ steps: [{ args }] });
});

test("show gives every format, on stdout or in a file", () => {
  const root = makeShop();
  const { json: plan } = mortise(root, [...RENAME, "--json"]);
  const show = (...flags) => mortise(root, ["show", plan.plan_id, "--format", ...flags]).stdout;
  expect(JSON.parse(show("json"))).toEqual(plan);
  expect(show("patch")).toMatch(/^diff --git a\/src\/cart.ts/);
  expect(show("markdown")).toMatch(/^### Renames function total/);
  expect(show("html", "--out", "review/plan.html")).toBe("");
  expect(readTree(root)["review/plan.html"]).toMatch(/^<!doctype html>.*<mark>sum<\/mark>/s);
});

test("exit statuses", () => {
  const root = makeShop();
  const capture = ["rename", "checkout.discount", "shipping"];
  const cases = [
    [[...RENAME, "--fail-on-changes"], 3],
    [["delete", "unused-imports", "--fail-on-changes"], 0],
    [capture, 1],
    [[...capture, "--force"], 1],
    [["apply", "0123"], 1],
    [["rename", "total"], 2],
    [["rename", "src/cart.ts:9:0", "sum"], 2],
    [["rename", "src/cart.ts", "total", "--apply"], 2],
    [[...RENAME, "--line", "x"], 2],
    [[...RENAME, "--validate", "exit 0"], 2],
    [["apply", "0123", "--validate", ""], 2],
    [["mcp", "--toolsets", "fils"], 2],
    [["renam"], 2],
    [[], 2],
  ];
  const outcomes = cases.map(([args]) => mortise(root, args));
  expect(outcomes.map(({ status }, index) => [cases[index][0], status])).toEqual(cases);
  for (const { stderr } of outcomes) expect(stderr).not.toMatch(/^\s+at /m);
});

test("a bad selection is answered with a range that can be typed back", () => {
  const root = makeShop();
  const { stderr } = mortise(root, ["extract", "src/cart.ts:14:5-14:20", "discountFor"]);
  const [, range] = /range in src\/cart.ts is (\d+:\d+-\d+:\d+)/.exec(stderr);
  expect(mortise(root, ["extract", `src/cart.ts:${range}`, "discountFor"]).status).toBe(0);
});

test("mortise tool prints results and errors as JSON, and its paths start at the root", () => {
  const root = makeShop();
  commitAll(root);
  const tool = (args, options) => mortise(path.join(root, "src"), ["tool", ...args], options);
  const input = Buffer.from(`\ufeff${JSON.stringify(TOTAL_TO_SUM)}\r\n`, "utf16le");
  expect(tool(["rename_plan", "-"], { input })).toMatchObject({ status: 0, json: { plan_type: "RenamePlan" } });
  expect(tool(["rename_plan", "{"])).toMatchObject({ status: 2, json: { error: { name: "E_INVALID_ARGUMENT" } } });
  expect(tool([])).toMatchObject({ status: 2, json: { error: { name: "E_INVALID_ARGUMENT" } } });
  const missing = ["rename_plan", JSON.stringify({ ...TOTAL_TO_SUM, path: "cart.ts" })];
  expect(tool(missing).json.error).toMatchObject({ name: "E_FILE_NOT_FOUND" });
  expect(tool(missing).json.error.details).not.toHaveProperty("stack");
  expect(tool(missing, { env: { MORTISE_DEBUG: "1" } }).json.error.details.stack).toMatch(/\n\s+at /);
});

test("a large result reaches a slow reader whole, and a reader that leaves is no error", () => {
  const uses = "total([]);\n".repeat(1500);
  const root = makeShop({ "src/many.ts": `import { total } from "./cart.js";\n${uses}` });
  const slow = shell(root, '"$NODE" "$CLI" rename total sum --no-verify --json | (sleep 1; cat)');
  const plan = JSON.parse(slow.stdout);
  expect(plan.summary.total_edits).toBe(1505);
  const early = shell(root, `("$NODE" "$CLI" show ${plan.plan_id} --json; echo $? >&2) | head -c 1`);
  expect(early).toMatchObject({ stdout: "{", stderr: "0\n" });
});

describe.skipIf(process.platform !== "linux")("on a terminal (needs script from util-linux)", () => {
  const onTerminal = (root, args, input) => shell(root, `script -qec '"$NODE" "$CLI" ${args}' /dev/null`, input);

  test("apply shows the summary and asks, unless --yes", () => {
    const root = makeShop();
    const before = readTree(root);
    const id = mortise(root, [...RENAME, "--json"]).json.plan_id;
    const declined = onTerminal(root, `apply ${id}`, "n\n");
    expect(declined).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Verification[\s\S]*Apply this plan\?/),
    });
    expect(readTree(root)).toEqual(before);
    expect(onTerminal(root, `apply ${id}`, "y\n").stdout).toContain("Applied:");
    mortise(root, ["undo"]);
    expect(onTerminal(root, `apply ${id} --yes`, "")).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining("?"),
    });
  });
});

test("help names every command, and neither it nor apply loads the compiler or the SDK", () => {
  const root = makeShop();
  const id = mortise(root, [...RENAME, "--json"]).json.plan_id;
  const spy = makeTree({
    "spy.cjs": `const fs = require("node:fs");
      const { readFileSync } = fs;
      fs.readFileSync = (file, ...rest) => {
        if (/\\.[cm]?js$/.test(file)) fs.appendFileSync(__dirname + "/loaded", file + "\\n");
        return readFileSync(file, ...rest);
      };`,
  });
  const env = { NODE_OPTIONS: `--require=${path.join(spy, "spy.cjs")}` };
  const help = mortise(root, ["--help"], { env }).stdout;
  for (const { name } of Object.values(COMMANDS).flat()) expect(help).toContain(`\n  ${name} `);
  expect(mortise(root, ["rename", "--help"], { env }).stdout).toContain("--keep-exported-name");
  expect(mortise(root, ["apply", id], { env }).status).toBe(0);

  // The CLI is bundled, so the compiler's client is known by its code and not by its path.
  const loaded = (pattern) =>
    fs
      .readFileSync(path.join(spy, "loaded"), "utf8")
      .match(/^\/.*/gm)
      .filter((file) => pattern.test(file + fs.readFileSync(file, "utf8")));
  expect(loaded(/getExePath|node_modules\/(@modelcontextprotocol|@ast-grep)/)).toEqual([]);
  mortise(root, ["rename", "sum", "total"], { env });
  expect(loaded(/getExePath/)).not.toEqual([]);
});
