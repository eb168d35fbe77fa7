import { describe, expect, test } from "vitest";
import { openSession } from "../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT, writeTree } from "../support/workspace.js";

const FILES = {
  ...TS_PROJECT,
  "lib/a.ts": "export function old() { return 1; }\n",
  "main.ts": 'import { old } from "./lib/a.js";\nold();\n',
};
const edit = (...edits) => ["text_edit_plan", { edits }];
const UNUSE = edit({ path: "main.ts", old_text: FILES["main.ts"], new_text: "export {};\n" });

function openChain(files = FILES) {
  const session = openSession(files);
  async function chain(...steps) {
    let plan;
    for (const [tool, args] of steps) plan = await session.call(tool, { ...args, base_plan_id: plan?.plan_id });
    return plan;
  }
  const apply = ({ plan_id }) => session.call("workspace_apply_edit", { plan_id });
  return { ...session, chain, apply };
}

describe("a chain", () => {
  test.each([
    [
      "deletes what an earlier step stopped using",
      [UNUSE, ["delete_plan", { kind: "directory", path: "lib" }]],
      { "main.ts": "export {};\n" },
    ],
    [
      "creates a file where it deleted one",
      [UNUSE, ["delete_plan", { kind: "file", path: "lib/a.ts" }], edit({ path: "lib/a.ts", new_text: "1;\n" })],
      { "main.ts": "export {};\n", "lib/a.ts": "1;\n" },
    ],
    [
      "creates a file where it deleted a folder",
      [UNUSE, ["delete_plan", { kind: "directory", path: "lib" }], edit({ path: "lib", new_text: "text" })],
      { "main.ts": "export {};\n", lib: "text" },
    ],
    [
      "moves a file onto one that it deleted",
      [
        UNUSE,
        ["delete_plan", { kind: "file", path: "main.ts" }],
        ["move_plan", { kind: "file", path: "lib/a.ts", destination: "main.ts" }],
      ],
      { "main.ts": FILES["lib/a.ts"] },
    ],
    [
      "edits, and deletes from, a folder that it moved",
      [
        edit({ path: "lib/b.ts", new_text: "export function b() {}\n" }, { path: "lib/c.ts", new_text: "" }),
        ["move_plan", { kind: "directory", path: "lib", destination: "src" }],
        ["replace_method_plan", { path: "src/b.ts", symbol: "b", replacement: "function b() { 1; }" }],
        ["delete_plan", { kind: "file", path: "src/c.ts" }],
      ],
      {
        "main.ts": FILES["main.ts"].replace("lib", "src"),
        "src/a.ts": FILES["lib/a.ts"],
        "src/b.ts": "export function b() { 1; }\n",
      },
    ],
    [
      "cleans up after itself",
      [
        edit({ path: "main.ts", old_text: "old();", new_text: "1;" }),
        ["delete_plan", { kind: "dead_code", scope: "workspace" }],
      ],
      { "main.ts": "1;\n" },
    ],
  ])("%s", async (_title, steps, after) => {
    const { root, call, chain, apply } = openChain();
    const plan = await chain(...steps);
    expect(plan).toMatchObject({ plan_type: "CompositePlan", verification: { status: "passed" } });
    expect((await call("plan_show", { plan_id: plan.plan_id, replan: true, format: "json" })).plan_id).toBe(
      plan.plan_id,
    );
    await apply(plan);
    expect(readTree(root)).toEqual({ ...TS_PROJECT, ...after });
    await call("workspace_undo");
    expect(readTree(root)).toEqual(FILES);
  });

  test("whose steps cancel out changes nothing", async () => {
    const { root, chain, apply } = openChain();
    const plan = await chain(edit({ path: "b.ts", new_text: "1;" }), ["delete_plan", { kind: "file", path: "b.ts" }]);
    expect(plan.summary.affected_files).toBe(0);
    await apply(plan);
    expect(readTree(root)).toEqual(FILES);
  });

  test("stays failed while a step's error is not mended", async () => {
    const plan = await openChain().chain(
      ["replace_method_plan", { symbol: "old", replacement: "function old(a: 1) {}" }],
      edit({ path: "notes.md", new_text: "" }),
    );
    expect(plan.verification).toMatchObject({ status: "failed", new_errors: [{ path: "main.ts", line: 2 }] });
  });

  test("stays failed after a forced step, even when the errors are mended", async () => {
    const { chain, apply } = openChain();
    const plan = await chain(["delete_plan", { symbol: "old", force: true }], UNUSE);
    expect(plan.verification).toMatchObject({ status: "failed", checks: { types: "passed" } });
    expect((await rejectionOf(apply(plan))).name).toBe("E_VERIFICATION_FAILED");
  });

  test("is not built on a stale plan", async () => {
    const { root, call, chain } = openChain();
    const { plan_id } = await chain(UNUSE);
    writeTree(root, { "main.ts": "2;" });
    expect((await rejectionOf(call("delete_plan", { symbol: "old", base_plan_id: plan_id }))).name).toBe(
      "E_STALE_PLAN",
    );
  });

  test.each([[{ "new.ts": 'import "./lib/a.js";' }], [{ "lib/late.txt": "" }]])(
    "keeps the guards of its earlier steps: %j",
    async (late) => {
      const { root, chain, apply } = openChain();
      const plan = await chain(
        UNUSE,
        ["delete_plan", { kind: "directory", path: "lib" }],
        edit({ path: "notes.md", new_text: "" }),
      );
      writeTree(root, late);
      expect((await rejectionOf(apply(plan))).name).toBe("E_STALE_PLAN");
    },
  );
});

describe("text_edit_plan", () => {
  test("follows the file's line ends, and picks a repeat by line", async () => {
    const { refactor } = openSession({ "a.txt": "\ufeffa\r\nb\r\na\r\nb", "empty.txt": "" });
    const edits = [
      { path: "a.txt", old_text: "a\nb", new_text: "$&\nc", line: 3 },
      { path: "empty.txt", new_text: "e" },
    ];
    expect(await refactor("text_edit_plan", { edits })).toEqual({
      "a.txt": "\ufeffa\r\nb\r\n$&\r\nc",
      "empty.txt": "e",
    });
  });

  test("records no absolute path", async () => {
    const { root, chain } = openChain();
    const plan = await chain(edit({ path: `${root}/b.ts`, new_text: "" }));
    expect(plan).toEqual(await chain(edit({ path: "./b.ts", new_text: "" })));
  });

  test.each([
    [[{ path: "main.ts", old_text: "old", new_text: "" }], "E_INVALID_ARGUMENT"],
    [[{ path: "main.ts", old_text: "older", new_text: "" }], "E_NOT_FOUND"],
    [[{ path: "main.ts", new_text: "" }], "E_ALREADY_EXISTS"],
    [
      [
        { path: "b.ts", new_text: "1" },
        { path: "b.ts", new_text: "2" },
      ],
      "E_ALREADY_EXISTS",
    ],
    [
      [
        { path: "main.ts", old_text: "old()", new_text: "" },
        { path: "main.ts", old_text: "();", new_text: "" },
      ],
      "E_INVALID_ARGUMENT",
    ],
    [[{ path: "../b.ts", new_text: "" }], "E_OUTSIDE_WORKSPACE"],
    [[{ path: "node_modules/b.ts", new_text: "" }], "E_PERMISSION_DENIED"],
  ])("refuses %j", async (edits, name) => {
    expect((await rejectionOf(openChain().chain(edit(...edits)))).name).toBe(name);
  });
});

test("a rename that cannot build alone says why, and a further step mends it", async () => {
  const { call } = openSession({
    ...TS_PROJECT,
    "src/days.ts": 'const days = { MO: 1, TU: 2 };\nexport const numberOf = (day: "MO" | "TU") => days[day];\n',
  });
  const first = await call("rename_plan", { symbol: "days.MO", new_name: "MON" });
  expect(first.verification.new_errors[0].message).toMatch(/MO is also spelled out in src\/days.ts.* base_plan_id/);
  const edits = [{ path: "src/days.ts", old_text: '"MO"', new_text: '"MON"' }];
  const mended = await call("text_edit_plan", { edits, base_plan_id: first.plan_id });
  expect(mended.verification.new_errors).toEqual([]);
});
