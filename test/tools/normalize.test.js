import { describe, expect, test } from "vitest";
import { z } from "zod";
import { findTool } from "../../src/tools/registry.js";
import { ALIASES } from "../../src/tools/session/aliases.js";
import { parseArguments } from "../../src/tools/session/normalize.js";
import { rootArgument } from "../../src/tools/session/session.js";

const text = z.string().optional();
const number = z.number().optional();
const tool = {
  name: "sample",
  input: z.strictObject({
    kind: z.enum(["symbol", "dead_code"]).optional(),
    path: text,
    symbol: text,
    nodeId: text,
    line: number,
    character: number,
    scope: z.enum(["file", "workspace"]).optional(),
    destination: text,
    filter: text,
    content: text,
    dry_run: z.boolean().optional(),
    order: z.array(z.string()).optional(),
    plan: z.record(z.string(), z.unknown()).optional(),
    edits: z.array(z.strictObject({ path: text, old_text: text, line: number })).optional(),
    direction: z.enum(["incoming"]).optional(),
  }),
};

function parse(given, alias) {
  const { args, extra } = parseArguments({ tool, alias }, given, { extra: rootArgument });
  return { ...args, ...extra };
}

describe("accepted spellings", () => {
  const at = { line: 3, character: 4 };
  test.each([
    [{ target: { kind: "symbol", path: "a", selector: { position: at } } }, { kind: "symbol", path: "a", ...at }],
    [
      { source: { file_path: "a" }, options: { dryRun: true } },
      { path: "a", dry_run: true },
    ],
    [
      { edits: [{ filePath: "a", oldText: "1", line: "2" }, { line: null }] },
      { edits: [{ path: "a", old_text: "1", line: 2 }, {}] },
    ],
    [{ target: '{"uri":"a"}' }, { path: "a" }],
    [{ item: { nodeId: "f:a:b", uri: "a", name: "b", data: 1 } }, { nodeId: "f:a:b" }],
    [{ item: { uri: "a", kind: 12, selectionRange: { start: at } } }, { path: "a", ...at }],
    [{ scope: { type: "file", path: "a" } }, { scope: "file", path: "a" }],
    [{ target: { scope: "file", directory: "a" } }, { scope: "file", path: "a" }],
    [
      { path: "a", destination: { file_path: "b" } },
      { path: "a", destination: "b" },
    ],
    [
      { directory_path: "a", old_name: "s", rootDir: "/r" },
      { path: "a", symbol: "s", root: "/r" },
    ],
    [
      { symbolName: "s", workspace_path: "/r", symbol_kind: "class" },
      { symbol: "s", root: "/r" },
    ],
    [
      { pattern: "*.ts", node_id: "n" },
      { filter: "*.ts", nodeId: "n" },
    ],
    [
      { line: "3", dry_run: "false", order: '["a"]' },
      { line: 3, dry_run: false, order: ["a"] },
    ],
    [{ kind: "Dead-Code" }, { kind: "dead_code" }],
    [{ path: null, target: null, nonsense: null }, {}],
    [
      { path: "a", file_path: "a", line: 3, position: { line: "3" } },
      { path: "a", line: 3 },
    ],
    [undefined, {}],
  ])("%j", (given, flat) => expect(parse(given)).toEqual(flat));

  test("data is left as it is", () => {
    const given = { plan: { file_path: "x", options: { dryRun: null } }, content: '{"a": 1}', symbol: "123" };
    expect(parse(given)).toEqual(given);
  });
});

describe("refusals", () => {
  const deep = Array.from({ length: 50 }).reduce((inner) => ({ options: inner }), {});
  test.each([
    [{ dry_rnu: true }, /no argument dry_rnu\. Did you mean dry_run\?/],
    [{ options: { dry_rnu: true } }, /no argument options\.dry_rnu/],
    [{ path: "a", target: { file_path: "b" } }, /path and target\.file_path both give path, and they disagree/],
    [{ dry_run: true, dryRun: false }, /disagree/],
    [{ dry_run: "yes" }, /dry_run: .*boolean/],
    [{ target: "a.ts" }, /target must be an object/],
    [{ destination: { line: 1 } }, /no argument destination\.line/],
    [JSON.parse('{"__proto__": {"dry_run": true}}'), /no argument __proto__/],
    [[1], /must be a JSON object/],
    [deep, /nest over/],
  ])("case %#", (given, message) => expect(() => parse(given)).toThrow(message));

  test("an argument cannot overrule its alias", () => {
    const alias = { fixed: { kind: "symbol" } };
    expect(parse({}, alias)).toEqual({ kind: "symbol" });
    expect(() => parse({ kind: "dead_code" }, alias)).toThrow(/disagree/);
  });

  test("a wrong direction has its own name", () => {
    expect(() => parse({ direction: "up" })).toThrow(expect.objectContaining({ name: "E_INVALID_DIRECTION" }));
  });
});

describe("tool names", () => {
  test("dots and dashes read as underscores", async () => {
    expect((await findTool("workspace.apply-edit")).tool.name).toBe("workspace_apply_edit");
    expect(await findTool("find.references")).toMatchObject({ alias: { fixed: { action: "references" } } });
  });

  test.each(["rename_pln", "constructor", ""])("%j is not found, and the nearest names are given", async (name) => {
    await expect(findTool(name)).rejects.toMatchObject({ name: "E_NOT_FOUND", message: /nearest names are \w+/ });
  });

  test("the call hierarchy aliases add LSP's fields", () => {
    const call = { caller: { name: "f" }, callSites: [{ range: "r" }] };
    expect(ALIASES.get_call_hierarchy_incoming_calls.extend({ calls: [call], total: 1 })).toEqual({
      calls: [{ ...call, from: { name: "f" }, fromRanges: ["r"] }],
      total: 1,
    });
  });
});
