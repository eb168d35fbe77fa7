import fs from "node:fs";
import { expect, test } from "vitest";
import { applyPlan, listHistory, tryPlan } from "../../src/apply/index.js";
import { workspaceUndo } from "../../src/tools/plans/workspace-undo.js";
import { rejectionOf } from "../support/workspace.js";
import { setUp, step } from "./support.js";

const { replace, create, move, remove, rename, guard } = step;

function site(files, config) {
  const opened = setUp(files, config);
  return {
    ...opened,
    apply: async (...steps) => applyPlan(opened.context(), await opened.plan(...steps)),
    undo: (args) => opened.call(workspaceUndo, args),
  };
}

test("applies are undone newest first, until none is left", async () => {
  const { apply, undo, read, workspace } = site({ "a.txt": "one" });
  const applied = [await apply(rename("one", "two")), await apply(rename("two", "three"))];
  expect(listHistory(workspace)).toEqual(
    applied
      .toReversed()
      .map(({ plan_id, description }) => ({ plan_id, description, applied_at: expect.any(String), affected_files: 1 })),
  );
  await undo();
  expect(read("a.txt")).toBe("two");
  await undo();
  expect(read("a.txt")).toBe("one");
  expect((await rejectionOf(undo())).name).toBe("E_PLAN_NOT_FOUND");
});

test("an earlier apply is undone by its id, unless a later one built on it", async () => {
  const { apply, undo, read } = site({ a: "1", b: "1" });
  const [first, second] = [await apply(replace("a", "1", "2")), await apply(replace("b", "1", "2"))];
  await apply(replace("b", "2", "3"));
  await undo({ plan_id: first.plan_id.slice(0, 8) });
  expect((await rejectionOf(undo({ plan_id: second.plan_id }))).name).toBe("E_STALE_PLAN");
  expect((await rejectionOf(undo({ plan_id: first.plan_id }))).name).toBe("E_PLAN_NOT_FOUND");
  expect([read("a"), read("b")]).toEqual(["1", "3"]);
});

test("dry_run reports what a real undo does, and changes nothing", async () => {
  const { apply, undo, tree } = site({ a: "1" });
  await apply(move("a", "b"));
  const applied = tree();
  const preview = await undo({ dry_run: true });
  expect(tree()).toEqual(applied);
  expect(preview).toEqual({ ...(await undo()), dry_run: true });
});

test.each([
  ["an edited file has changed", "a.txt"],
  ["a created file has changed", "made"],
  ["a moved file has changed", "q/x"],
  ["a moved folder has a new file", "q/new"],
  ["a deleted file's path is taken", "gone"],
  ["a file stands where a folder was", "p"],
  ["a new file uses the new name", "user.txt"],
])("undo is refused where %s", async (_name, file) => {
  const { apply, undo, write, tree, workspace } = site({ "a.txt": "total", "p/x": "X", gone: "G" });
  await apply(
    rename("total", "sum"),
    create("made", "M"),
    move("p", "q"),
    guard({ kind: "listing", path: "p" }),
    remove("gone"),
  );
  write(file, "sum again");
  const before = tree();
  expect(await rejectionOf(undo())).toMatchObject({ name: "E_STALE_PLAN", details: { changed_files: [file] } });
  expect(tree()).toEqual(before);
  expect(listHistory(workspace)).toHaveLength(1);
});

test("force undoes past a new user of the name, with a warning, but never over a changed file", async () => {
  const { apply, undo, write, read } = site({ "a.txt": "total" });
  await apply(rename("total", "sum"));
  write("a.txt", "sum, edited");
  expect((await rejectionOf(undo({ force: true, verify: false }))).name).toBe("E_STALE_PLAN");
  write("a.txt", "sum");
  write("user.txt", "sum");
  expect((await rejectionOf(undo({ verify: false }))).message).toContain("undo with force");
  expect((await undo({ force: true })).warnings).toEqual([expect.stringContaining("user.txt has a new mention")]);
  expect([read("a.txt"), read("user.txt")]).toEqual(["total", "sum"]);
});

test("what a validation built does not block undo, and a file added to a new folder stays", async () => {
  const { context, plan, undo, read } = site({ "a.txt": "total" });
  const made = await plan(rename("total", "sum"), create("new/b", "B"));
  await applyPlan(context(), made, { validation: { command: "cp a.txt new/built.txt" } });
  await undo();
  expect([read("a.txt"), read("new/built.txt")]).toEqual(["total", "sum"]);
});

test("undo makes a folder again that was removed since", async () => {
  const { apply, undo, at, read } = site({ "p/a": "A", "p/b": "B" });
  await apply(remove("p/a"));
  fs.rmSync(at("p"), { recursive: true });
  await undo();
  expect(read("p/a")).toBe("A");
});

test("the history and the kept files stay within their bounds", async () => {
  const { apply, at, workspace, context, plan } = site({ a: "" }, { limits: { undo_history: 3 } });
  const ids = [];
  for (let round = 0; round < 6; round++) ids.unshift((await apply(replace("a", "", "+"))).plan_id);
  expect(listHistory(workspace).map(({ plan_id }) => plan_id)).toEqual(ids.slice(0, 3));
  expect(fs.readdirSync(at(".mortise/history"))).toHaveLength(3);

  const made = await plan(replace("a", "", "+"));
  for (let round = 0; round < 22; round++) await tryPlan(context(), made, { validation: { command: "echo >> a" } });
  expect(fs.readdirSync(at(".mortise/kept"))).toHaveLength(20);
});
