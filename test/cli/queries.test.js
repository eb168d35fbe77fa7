import path from "node:path";
import { expect, test } from "vitest";
import { mortise } from "../support/cli.js";
import { makeTree, TS_PROJECT } from "../support/workspace.js";

const FILES = {
  ...TS_PROJECT,
  "mortise.config.json": "{}",
  "src/cart.ts": "export function total(): number {\n  return 1;\n}\n",
  "app/main.ts": 'import { total } from "../src/cart.js";\nexport const sum: string = total(); // \x1b[2J\n',
};

test("places are file:line:column from the working directory, with columns from 1", () => {
  const { stdout, status } = mortise(path.join(makeTree(FILES), "src"), ["refs", "cart.ts", "total"]);
  expect([status, stdout.split("\n")]).toEqual([
    0,
    [
      '../app/main.ts:1:10: import { total } from "../src/cart.js";',
      "../app/main.ts:2:28: export const sum: string = total(); // \\x1b[2J",
      "cart.ts:1:17: export function total(): number {",
      "",
    ],
  ]);
});

test.each([
  [["overview", "src"], "total [function]: (): number"],
  [["symbols", "tot"], "src/cart.ts:1:17: total [function]"],
  [["symbols", "app/main.ts"], "app/main.ts:2:14: sum [constant]: string"],
  [["refs", "app/main.ts:2:28", "--action", "definition"], "src/cart.ts:1:17: export function"],
  [["calls", "src/cart.ts:1:22:"], "app/main.ts:2:28: from sum: "],
  [["calls", "total"], "app/main.ts:2:28: from sum: "],
  [["diagnostics"], "app/main.ts:2:14: error: Type 'number' is not assignable to type 'string'. [ts 2322]"],
])("%j", (args, expected) => {
  expect(mortise(makeTree(FILES), args)).toMatchObject({ status: 0, stdout: expect.stringContaining(expected) });
});

test.each([
  [["diagnostics", "--fail-on", "error"], 3],
  [["diagnostics", "src", "--fail-on", "error"], 0],
  [["refs", "nothing"], 1],
  [["refs"], 2],
  [["overview", "--depth", "9"], 2],
])("%j exits with %i", (args, status) => {
  expect(mortise(makeTree(FILES), args).status).toBe(status);
});
