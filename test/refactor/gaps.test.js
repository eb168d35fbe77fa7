import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ChangeSet } from "../../src/plan/change-set.js";
import { carryMark, markAt } from "../../src/plan/marks.js";
import { replay } from "../../src/plan/replay.js";
import { openSession } from "../support/cases.js";
import { openWorkspace, rejectionOf, TS_PROJECT } from "../support/workspace.js";

const SHOP = {
  ...TS_PROJECT,
  "src/cart.ts": "export class Cart {\n  total() {\n    return 1;\n  }\n}\nexport const fee = 2;\n",
  "src/main.ts": 'import { Cart, fee } from "./cart.js";\nconsole.log(new Cart(), fee);\n',
  "views/cart.hbs": "<h1>Your cart</h1>\n<p>{{cart.total}}</p>\n",
};
const RENAME = { path: "src/cart.ts", symbol: "Cart.total", new_name: "sum" };
const placesOf = ({ verification }) => verification.gaps.map(({ code, path, line }) => `${code} ${path}:${line}`);
const edit = (base, old_text, new_text, path = "views/cart.hbs") => ({
  base_plan_id: base.plan_id,
  edits: [{ path, old_text, new_text }],
});

describe("a gap stands on the final tree", () => {
  test("it follows later steps, until one mends it", async () => {
    const { call } = openSession(SHOP);
    const renamed = await call("rename_plan", RENAME);
    expect(renamed.verification).toMatchObject({
      status: "partial",
      gaps: [{ message: expect.stringContaining("total"), remedy: expect.stringContaining("text_edit_plan") }],
      unchecked: [expect.stringContaining("views/cart.hbs:2")],
    });

    const pushed = await call("text_edit_plan", edit(renamed, "<h1>", "<nav></nav>\n<h1>"));
    expect(placesOf(pushed)).toEqual(["name_in_template views/cart.hbs:3"]);
    const rewritten = await call("text_edit_plan", edit(pushed, "<p>{{cart.total}}</p>", "<b>\n{{cart.total}}</b>"));
    expect(placesOf(rewritten)).toEqual(["name_in_template views/cart.hbs:4"]);
    const move = { kind: "file", path: "views/cart.hbs", destination: "pages/", base_plan_id: rewritten.plan_id };
    const moved = await call("move_plan", move);
    expect(placesOf(moved)).toContain("name_in_template pages/cart.hbs:4");

    const mended = await call("text_edit_plan", edit(rewritten, "cart.total", "cart.sum"));
    expect(mended.verification).toMatchObject({ status: "passed", gaps: [] });
    expect(mended.verification.unchecked).toBeUndefined();
    expect(mended.warnings).toEqual([]);
  });

  test("a line that is moved to another file by hand takes its gap along", async () => {
    const { call } = openSession(SHOP);
    const { plan_id } = await call("rename_plan", RENAME);
    const edits = [
      { path: "views/cart.hbs", old_text: "<p>{{cart.total}}</p>", new_text: "{{> foot}}" },
      { path: "views/foot.hbs", new_text: "<hr>\n<p>{{cart.total}}</p>\n" },
    ];
    expect(placesOf(await call("text_edit_plan", { base_plan_id: plan_id, edits }))).toEqual([
      "name_in_template views/foot.hbs:2",
    ]);
  });

  test("a later step that writes the old name or path opens a gap", async () => {
    const { call } = openSession({ ...SHOP, "views/cart.hbs": "<h1>Your cart</h1>\n", "src/job.ts": "export {};\n" });
    const move = { tool: "move_plan", args: { path: "src/job.ts", destination: "src/jobs/" } };
    const base = await call("recipe_plan", { steps: [{ tool: "rename_plan", args: RENAME }, move] });
    expect(base.verification.status).toBe("passed");
    const write = (name, path) => {
      const edits = [
        { path: "views/cart.hbs", old_text: "</h1>", new_text: `</h1>\n<p>The total: {{cart.${name}}}</p>` },
        { path: "Procfile", new_text: `worker: tsx ${path}\n` },
      ];
      return call("text_edit_plan", { base_plan_id: base.plan_id, edits });
    };
    const stale = await write("total", "src/job.ts");
    expect(placesOf(stale).sort()).toEqual(["name_in_template views/cart.hbs:2", "path_in_text Procfile:1"]);
    expect(placesOf(await call("text_edit_plan", edit(stale, "cart.total", "cart.sum")))).toHaveLength(1);
    expect((await write("sum", "src/jobs/job.ts")).verification.status).toBe("passed");
  });

  test("a step that removes a name does not mend a line by writing it again with that name", async () => {
    const { call } = openSession(SHOP);
    const edits = [
      { path: "src/cart.ts", old_text: "total()", new_text: "sum()" },
      { path: "views/cart.hbs", old_text: "<p>{{cart.total}}</p>", new_text: "<b>{{cart.total}}</b>" },
    ];
    expect(placesOf(await call("text_edit_plan", { edits }))).toEqual(["name_in_template views/cart.hbs:2"]);
  });

  test("an unverified step stays a gap, though a later one deletes the file that shows it", async () => {
    const { call } = openSession({ ...SHOP, "a.txt": "a\n" });
    const first = await call("text_edit_plan", {
      edits: [{ path: "a.txt", old_text: "a", new_text: "b" }],
      verify: false,
    });
    const renamed = await call("rename_plan", { ...RENAME, base_plan_id: first.plan_id, verify: false });
    const deleted = await call("delete_plan", { kind: "file", path: "a.txt", base_plan_id: renamed.plan_id });
    expect(placesOf(deleted)).toEqual(["unverified_step a.txt:1"]);
  });
});

test("a delete refuses where a gap may hide a use, and a raw edit that does the same is partial", async () => {
  const { call } = openSession(SHOP);
  expect(await rejectionOf(call("delete_plan", { path: "src/cart.ts", symbol: "Cart.total" }))).toMatchObject({
    name: "E_STILL_REFERENCED",
    message: expect.stringContaining("views/cart.hbs:2"),
  });
  const content = "export class Cart {}\nexport const fee = 2;\n";
  const written = await call("write_file", { path: "src/cart.ts", content, dry_run: true });
  expect(placesOf(written)).toEqual(["name_in_template views/cart.hbs:2"]);
});

test("references and callers show the gaps of a rename", async () => {
  const { call } = openSession(SHOP);
  const target = { path: "src/cart.ts", symbol: "Cart.total" };
  for (const tool of ["symbol_navigate", "symbol_calls"]) {
    expect(await call(tool, target)).toMatchObject({
      gaps: [{ code: "name_in_template", path: "views/cart.hbs", line: 2 }],
      warnings: [expect.stringContaining("views/cart.hbs:2")],
    });
  }
});

test("a check that compared nothing is skipped, and does not lower the status", async () => {
  const { call } = openSession({ ...SHOP, "notes.txt": "a\n" });
  const verify = async (path, old_text, new_text) =>
    (await call("text_edit_plan", { edits: [{ path, old_text, new_text }] })).verification;
  expect(await verify("notes.txt", "a", "b")).toMatchObject({
    status: "passed",
    checks: { syntax: "skipped", types: "skipped", bindings: "skipped" },
  });
  expect(await verify("src/cart.ts", "= 2", "= 3")).toMatchObject({
    status: "passed",
    checks: { syntax: "passed", types: "passed", bindings: "skipped" },
    authored_edits: [0],
  });
});

describe("marks", () => {
  function carried(text, marked, edits, kind) {
    const snapshot = openWorkspace({ "a.txt": text }).workspace.snapshot();
    const changes = new ChangeSet(snapshot);
    for (const [start, end, replacement] of edits) changes.replace({ path: "a.txt", start, end }, replacement);
    const start = text.indexOf(marked);
    const mark = markAt(snapshot, "a.txt", { start, end: start + marked.length });
    return carryMark(mark, changes, replay(snapshot, [changes.toWorkspaceEdit()]), kind);
  }

  test("only an author mends a doubt by editing a part of it", () => {
    const renameKey = (kind) => carried("f(table[key]);", "table[key]", [[8, 11, "name"]], kind);
    expect(renameKey("authored")).toBeUndefined();
    expect(renameKey("refactoring")).toMatchObject({ character: 2, text: "table[name]" });
    expect(renameKey("own")).toMatchObject({ character: 2, text: "table[name]" });
  });

  test("a name that becomes part of a longer one is mended", () => {
    expect(carried("a.total;", "total", [[7, 7, "Due"]], "authored")).toBeUndefined();
  });

  test("edits elsewhere never lose one", () => {
    const filler = fc.stringMatching(/^[ab \n]{0,8}$/);
    const property = fc.property(filler, filler, filler, filler, (head, tail, newHead, newTail) => {
      const text = `${head}(total)${tail}`;
      const edits = [
        [0, head.length, newHead],
        [text.length - tail.length, text.length, newTail],
      ];
      const lines = `${newHead}(`.split("\n");
      const place = { line: lines.length, character: lines.at(-1).length, text: "total" };
      expect(carried(text, "total", edits, "authored")).toMatchObject(place);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test("code in a nested repository that may import the name is a gap", async () => {
  const { root, call } = openSession({
    "shop.py": "def total():\n    return 1\n",
    "plugin/use.py": "from shop import total\n",
    "plugin/other.py": "total = 2\n",
  });
  for (const folder of [root, `${root}/plugin`]) execFileSync("git", ["init", "-q"], { cwd: folder });
  const { gaps } = await call("symbol_navigate", { path: "shop.py", symbol: "total" });
  expect(gaps).toMatchObject([{ code: "ignored_source", path: "plugin/use.py" }]);
});
