import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { cliTool } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { fixture } from "../support/shop.js";
import { makeTree } from "../support/workspace.js";

const hasDebugpy = ["python3", "/usr/bin/python3"].some(
  (python) => spawnSync(python, ["-c", "import debugpy"]).status === 0,
);
const lacksDebugpy = !hasDebugpy && process.env.CI !== "true";

// In each, line 4 is blank and line 5 adds a price.
const JS_TOTAL = `function total(prices, label) {
  let sum = 0;
  for (const price of prices) {

    sum += price;
  }
  return sum;
}
`;
const JS_MAIN = `const prices = [1, 2, 3];
debugger;
console.log(total(prices, "cart"), process.argv[2]);
console.error("done");
process.exitCode = 3;
`;
const PY_TOTAL = `def total(prices, label):
    sum = 0
    for price in prices:

        sum += price
    return sum
`;
const PY_MAIN = `import sys
from cart import total
prices = [1, 2, 3]
print(total(prices, "cart"), sys.argv[1])
print("done", file=sys.stderr)
sys.exit(3)
`;
const JS = {
  blankBindsTo: 5,
  prices: "[ 1, 2, 3 ]",
  endless: 'console.log("start");\nlet n = 0;\nfor (;;) {\n  n++;\n}\n',
};
const PROGRAMS = [
  { ...JS, type: "mjs", cart: `export ${JS_TOTAL}`, main: `import { total } from "./cart.mjs";\n${JS_MAIN}` },
  {
    ...JS,
    type: "cjs",
    cart: `${JS_TOTAL}exports.total = total;\n`,
    main: `const { total } = require("./cart.cjs");\n${JS_MAIN}`,
  },
  {
    type: "py",
    cart: PY_TOTAL,
    main: PY_MAIN,
    blankBindsTo: 3,
    prices: "[1, 2, 3]",
    endless: 'print("start")\nn = 0\nwhile True:\n    n += 1\n',
  },
];

async function open(files) {
  const root = makeTree(files);
  const { call } = await connect(root, ["--toolsets", "debug"]);
  return { root, call: (name, args) => call(name, args, { timeout: 170_000 }) };
}

for (const { type, cart, main, blankBindsTo, prices, endless } of PROGRAMS) {
  describe.skipIf(type === "py" && lacksDebugpy)(`.${type} (Python needs debugpy)`, () => {
    const [CART, MAIN] = ["cart", "main"].map((name) => `my [café] ~1/${name}.${type}`);
    const files = { [CART]: `\ufeff${cart.replaceAll("\n", "\r\n")}`, [MAIN]: main };

    test("a run gives each hit, the output and the exit code", async () => {
      const { call } = await open(files);
      await call("breakpoint_set", { path: CART, line: 5, condition: "price > 1" });
      await call("breakpoint_set", { path: MAIN, line: 4 });
      const result = await call("debug_run", { path: MAIN, args: ["a 'b' $c"] });
      expect(result).toMatchObject({ exit_code: 3, timed_out: false, has_more: false, warnings: [] });
      expect(result.output.trim().split("\n").sort()).toEqual(["6 a 'b' $c", "done"]);
      expect(result.hits.map((hit) => [hit.path, hit.line])).toEqual([
        [MAIN, 4],
        [CART, 5],
        [CART, 5],
      ]);
      expect(result.hits[0].locals.prices).toBe(prices);
      expect(result.hits[2].locals).toEqual({ label: "'cart'", price: "3", prices, sum: "3" });
      expect(result.hits[2].stack).toMatchObject([
        { name: "total", path: CART, line: 5 },
        { path: MAIN, line: 4 },
      ]);
    });

    test("the line really bound is reported, and hits are bounded", async () => {
      const { call } = await open(files);
      await call("breakpoint_set", { path: CART, line: 4 });
      const result = await call("debug_run", { path: MAIN, args: ["x"], max_hits: 1 });
      expect(result).toMatchObject({
        breakpoints: [{ path: CART, requested_line: 4, line: blankBindsTo }],
        hits: [{ line: blankBindsTo }],
        has_more: true,
        exit_code: 3,
      });
    });

    test("a program that never ends is stopped", async () => {
      const { call } = await open({ [MAIN]: endless });
      await call("breakpoint_set", { path: MAIN, line: 4 });
      const result = await call("debug_run", { path: MAIN, timeout_seconds: 2, max_hits: 2 });
      expect(result).toMatchObject({ timed_out: true, exit_code: null });
      expect(result.hits.length).toBeLessThanOrEqual(2);
    });
  });
}

test("breakpoints take any spelling of a path, replace each other, and are cleared", async () => {
  const { root, call } = await open({ "src/cart.js": JS_TOTAL, "notes.txt": "a\n" });
  await call("breakpoint_set", { path: path.join(root, "src/cart.js"), line: 2, condition: "false" });
  await call("breakpoint_set", { file_path: ".\\src\\cart.js", line: 2 });
  expect(cliTool(root, "breakpoint_set", { path: "src/cart.js", line: 5 }).breakpoints).toEqual([
    { path: "src/cart.js", line: 2 },
    { path: "src/cart.js", line: 5 },
  ]);
  for (const [file, line, name] of [
    ["gone.js", 1, "E_FILE_NOT_FOUND"],
    ["../a.js", 1, "E_OUTSIDE_WORKSPACE"],
    ["notes.txt", 1, "E_NOT_SUPPORTED"],
    ["src/cart.js", 9, "E_INVALID_ARGUMENT"],
  ]) {
    expect((await call("breakpoint_set", { path: file, line })).error.name).toBe(name);
  }
  expect(await call("breakpoint_clear", { path: "src/cart.js", line: 2 })).toMatchObject({ cleared: 1 });
  expect(await call("breakpoint_clear", {})).toMatchObject({ cleared: 1, breakpoints: [] });
});

test("the frozen breakpoints open; a crash, an unloaded file and a bad condition are reported", async () => {
  const { call } = await open({
    ".mortise/breakpoints.json": fs.readFileSync(fixture("formats/breakpoints-1.json")),
    "cart.js": `${JS_TOTAL}total([2, 3]);\nthrow new Error("boom");\n`,
    "unused.js": "1;\n",
  });
  await call("breakpoint_set", { path: "unused.js", line: 1 });
  expect(await call("debug_run", { path: "cart.js" })).toMatchObject({
    exit_code: 1,
    output: expect.stringContaining("boom"),
    hits: [{ locals: { price: "3" } }],
    breakpoints: [{ line: 5 }, { line: null }],
    warnings: [expect.stringContaining("unused.js:1 was not bound")],
  });
  await call("breakpoint_set", { path: "cart.js", line: 5, condition: "price >" });
  expect((await call("debug_run", { path: "cart.js" })).error.message).toMatch(/not JavaScript/);
});

test.skipIf(lacksDebugpy)("a Python condition that fails is reported (needs debugpy)", async () => {
  const { call } = await open({ "cart.py": `${PY_TOTAL}total([1, 2], "")\n` });
  await call("breakpoint_set", { path: "cart.py", line: 5, condition: "price >" });
  const result = await call("debug_run", { path: "cart.py" });
  expect(result).toMatchObject({ hits: [], warnings: [expect.stringContaining("SyntaxError")] });
});
