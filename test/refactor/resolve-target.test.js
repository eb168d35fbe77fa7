import path from "node:path";
import { expect, test } from "vitest";
import { resolveTarget } from "../../src/refactor/resolve-target.js";
import { openWorkspace, rejectionOf, TS_PROJECT } from "../support/workspace.js";

const FILES = {
  ...TS_PROJECT,
  "src/user.ts": [
    "export class Users {",
    "  find(id: number) { const rate = id; return rate; }",
    "  static find() {}",
    "  save() {}",
    "}",
    "",
    "export function total(rate: number) { return rate; }",
  ].join("\n"),
  "src/main.ts": 'import { total } from "./user.js";\ntotal(1);\nconst save = 1;\n',
};

const resolve = (args, { context } = openWorkspace(FILES)) => resolveTarget(context(), args);
const user = "src/user.ts";

test.each([
  [{ nodeId: "method:src/user.ts:Users.save" }, "method:src/user.ts:Users.save"],
  [{ nodeId: "anything:./src\\user.ts:save" }, "method:src/user.ts:Users.save"],
  [{ nodeId: "method:src/user.ts:Users.find#2", symbol: "total" }, "method:src/user.ts:Users.find#2"],
  [{ path: "src/main.ts", line: 2, character: 2 }, "function:src/user.ts:total"],
  [{ path: "src/main.ts", line: 2, character: 5, symbol: "total" }, "function:src/user.ts:total"],
  [{ path: "src/main.ts", symbol: "total" }, "function:src/user.ts:total"],
  [{ path: user, symbol: "total.rate" }, "variable:src/user.ts:total.rate"],
  [{ path: user, symbol: "find.rate" }, "constant:src/user.ts:Users.find.rate"],
  [{ path: user, symbol: "Users.find", line: 3 }, "method:src/user.ts:Users.find#2"],
  [{ symbol: "total" }, "function:src/user.ts:total"],
  [{ symbol: "Users.save" }, "method:src/user.ts:Users.save"],
  [{ path: user, line: 7, character: 0 }, "function:src/user.ts:total"],
  [{ path: user, line: 3, character: 2 }, "method:src/user.ts:Users.find#2"],
  [{ path: user, line: 7 }, "function:src/user.ts:total"],
])("%j names %s", async (args, nodeId) => {
  expect((await resolve(args)).symbol.nodeId).toBe(nodeId);
});

const SHADOWED = {
  ...FILES,
  "a.ts": [
    'import { Users } from "./src/user.js";',
    "const rate = 1;",
    "export function price(rate: number) {",
    "  new Users().save();",
    "  return rate;",
    "}",
    "price(rate);",
  ].join("\n"),
};

test.each([
  ["rate", 5, "variable:a.ts:price.rate"],
  ["rate", 4, "variable:a.ts:price.rate"],
  ["rate", 7, "constant:a.ts:rate"],
  ["save", 4, "method:src/user.ts:Users.save"],
])("%s with line %i, which does not declare it, is what it means there", async (symbol, line, nodeId) => {
  expect((await resolve({ path: "a.ts", symbol, line }, openWorkspace(SHADOWED))).symbol.nodeId).toBe(nodeId);
});

test("a node ID may hold an absolute path", async () => {
  const opened = openWorkspace(FILES);
  expect((await resolve({ nodeId: `function:${path.join(opened.root, user)}:total` }, opened)).name).toBe("total");
});

test.each([
  [{ path: user, symbol: "Users.find" }, "E_AMBIGUOUS_SYMBOL", "method:src/user.ts:Users.find#2 (line 3)"],
  [{ path: user, symbol: "rate" }, "E_AMBIGUOUS_SYMBOL", "total.rate (line 7)"],
  [{ path: user, symbol: "totl" }, "E_SYMBOL_NOT_FOUND", "nearest names are total"],
  [{ symbol: "Total" }, "E_SYMBOL_NOT_FOUND", "nearest names are total"],
  [{ path: user, line: 6 }, "E_SYMBOL_NOT_FOUND", "No declaration starts at"],
  [{ path: user, line: 3, character: 0 }, "E_SYMBOL_NOT_FOUND", "no symbol"],
  [{ path: user, line: 7, character: 38 }, "E_SYMBOL_NOT_FOUND", "no symbol"],
  [{ path: user, line: 6, character: 0 }, "E_SYMBOL_NOT_FOUND", "no symbol"],
  [{ path: user, line: 7, character: 17, symbol: "save" }, "E_SYMBOL_NOT_FOUND", "is total, not save"],
  [{ path: user, line: 70, character: 0 }, "E_INVALID_ARGUMENT", "has 7 lines"],
  [{ nodeId: "total" }, "E_INVALID_NODE_ID", "kind:path:name"],
  [{ nodeId: "function:src/gone.ts:total" }, "E_FILE_NOT_FOUND", "src/gone.ts"],
  [{ path: user }, "E_INVALID_ARGUMENT", "No symbol was named"],
])("%j is %s", async (args, name, text) => {
  expect(await rejectionOf(resolve(args))).toMatchObject({ name, message: expect.stringContaining(text) });
});

test("a name that is only imported is not offered as a near one", async () => {
  const opened = openWorkspace({ ...FILES, "src/user.ts": "" });
  expect((await rejectionOf(resolve({ symbol: "total" }, opened))).details.nearest).not.toContain("total");
});
