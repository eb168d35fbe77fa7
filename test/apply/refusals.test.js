import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { applyPlan, listHistory, undoPlan } from "../../src/apply/index.js";
import { workspaceApplyEdit } from "../../src/tools/plans/workspace-apply-edit.js";
import { sha256 } from "../../src/workspace/file-content.js";
import { makeTree, readTree, rejectionOf } from "../support/workspace.js";
import { resealed, setUp, step, withStatus } from "./support.js";

const { replace, create, move, remove, rename, guard } = step;
const FILES = { "a.txt": "total one\n", "b.txt": "use total\n", "c.txt": "other\n" };

/** Checks that a real run and a dry run are refused alike, and change nothing. */
async function expectRefusal({ context, tree, workspace }, plan, expected, options = {}) {
  const before = tree();
  for (const dryRun of [true, false]) {
    expect(await rejectionOf(applyPlan(context(), plan, { ...options, dryRun }))).toMatchObject(expected);
  }
  expect(tree()).toEqual(before);
  expect(listHistory(workspace)).toEqual([]);
}

const stale = (...changed_files) => ({ name: "E_STALE_PLAN", details: { changed_files } });

/** A hand-made plan that creates an empty file. */
const creating = (plan, file) =>
  resealed(plan, {
    edits: [{ documentChanges: [{ kind: "create", uri: `workspace:/${file}` }] }],
    file_checksums: { [file]: null },
    result_checksums: { [file]: sha256("") },
  });

describe("a stale plan", () => {
  test.each([
    ["a changed file", ({ write }) => write("b.txt", "use total!\n"), "b.txt"],
    ["a deleted file", ({ at }) => fs.rmSync(at("a.txt")), "a.txt"],
    ["a new file that uses the old name", ({ write }) => write("new.txt", "total"), "new.txt"],
    ["a new use of the new name", ({ write }) => write("c.txt", "sum"), "c.txt"],
    ["a file at a new path", ({ write }) => write("made", "mine"), "made"],
    ["a folder at a new path", ({ at }) => fs.mkdirSync(at("made")), "made"],
    ["a changed config", ({ write }) => write("config", "{}"), "config"],
    ["a new file in a moved folder", ({ write }) => write("p/new", ""), "p/new"],
  ])("by %s is refused, even with force", async (_name, change, file) => {
    const site = setUp({ ...FILES, "p/x": "X" });
    const guards = [guard({ kind: "checksum", path: "config" }), guard({ kind: "listing", path: "p" })];
    const plan = await site.plan(rename("total", "sum"), create("made", "M"), move("p", "q"), ...guards);
    change(site);
    await expectRefusal(site, plan, stale(file), { force: true });
  });

  test("is not one whose tree changed elsewhere", async () => {
    const { context, plan, write, read } = setUp(FILES);
    const made = await plan(rename("total", "sum"));
    write("c.txt", "totals");
    await applyPlan(context(), made);
    expect(read("b.txt")).toBe("use sum\n");
  });
});

describe("an untrusted plan", () => {
  const invalid = { name: "E_INVALID_PLAN" };
  const without = ({ "b.txt": _, ...rest }) => rest;

  test.each([
    ["was altered", (plan) => JSON.parse(JSON.stringify(plan).replace('"newText":"sum"', '"newText":"bad"'))],
    ["gives another result than it records", (plan) => resealed(plan, { result_checksums: plan.file_checksums })],
    ["records no result", (plan) => resealed(plan, { result_checksums: {} })],
    [
      "touches a file that its checksums leave out",
      (plan) =>
        resealed(plan, {
          file_checksums: without(plan.file_checksums),
          result_checksums: without(plan.result_checksums),
        }),
    ],
    ["has an unknown guard", (plan) => resealed(plan, { guards: [{ kind: "future" }] })],
  ])("that %s is refused", async (_name, tamper) => {
    const site = setUp(FILES);
    await expectRefusal(site, tamper(await site.plan(rename("total", "sum"))), invalid, { force: true });
  });

  test.each(["../escaped", "x/../../escaped", "out/escaped", "dangling"])(
    "cannot write %s, outside the root",
    async (file) => {
      const outside = makeTree();
      const site = setUp({ out: { link: outside }, dangling: { link: `${outside}/escaped` } });
      await expectRefusal(site, creating(await site.plan(), file), { name: "E_OUTSIDE_WORKSPACE" });
      expect(readTree(outside)).toEqual({});
    },
  );

  test("cannot edit a file that has become a link out of the root", async () => {
    const outside = makeTree(FILES);
    const site = setUp(FILES);
    const plan = await site.plan(rename("total", "sum"));
    fs.rmSync(site.at("a.txt"));
    fs.symlinkSync(`${outside}/a.txt`, site.at("a.txt"));
    await expectRefusal(site, plan, { name: "E_OUTSIDE_WORKSPACE" });
    expect(readTree(outside)).toEqual(FILES);
  });

  test.each([".git/hooks/new", ".GIT/new", "p/node_modules/new", ".mortise/new", "hooks/new"])(
    "cannot write %s",
    async (file) => {
      const site = setUp({ ".git/hooks/old": "", hooks: { link: ".git/hooks" } });
      await expectRefusal(site, creating(await site.plan(), file), { name: "E_PERMISSION_DENIED" });
    },
  );

  test("cannot delete a nested repository by name", async () => {
    const site = setUp({ "p/.git/HEAD": "" });
    const edits = [{ documentChanges: [{ kind: "delete", uri: "workspace:/p/.git" }] }];
    await expectRefusal(site, resealed(await site.plan(), { edits }), { name: "E_PERMISSION_DENIED" }, { force: true });
  });
});

test.each([
  ["read-only", ({ at }) => fs.chmodSync(at("b.txt"), 0o444)],
  ["hard-linked", ({ at }) => fs.linkSync(at("b.txt"), at("twin"))],
])("a %s file is not edited", async (problem, change) => {
  const site = setUp(FILES);
  const plan = await site.plan(rename("total", "sum"));
  change(site);
  await expectRefusal(site, plan, {
    name: "E_PERMISSION_DENIED",
    message: expect.stringContaining(`b.txt is ${problem}`),
  });
});

test.each([
  ["a file", [create("src/Name", "")]],
  ["a folder", [create("SRC/other", "")]],
  ["a Unicode form", [create("src/e\u0301", "")]],
  ["another new file", [create("x", ""), create("X", "")]],
])("a name that collides with %s on some disks is refused", async (_name, steps) => {
  const site = setUp({ "src/name": "", "src/\u00e9": "" });
  await expectRefusal(site, await site.plan(...steps), { name: "E_ALREADY_EXISTS" });
});

describe("verification", () => {
  test.each(["failed", "skipped"])("%s needs force", async (status) => {
    const site = setUp(FILES);
    const plan = withStatus(await site.plan(rename("total", "sum")), status);
    await expectRefusal(site, plan, { name: "E_VERIFICATION_FAILED" });
    await expectRefusal(site, plan, { name: "E_VERIFICATION_FAILED" }, { force: true, requireVerified: true });
    expect((await site.call(workspaceApplyEdit, { plan, force: true })).warnings).toHaveLength(1);
    expect(site.read("a.txt")).toBe("sum one\n");
  });

  test("partial applies and says what was not checked, unless a full one is required", async () => {
    const site = setUp(FILES);
    const plan = withStatus(await site.plan(rename("total", "sum")), "partial", {
      unchecked: ["b.txt has no project"],
    });
    await expectRefusal(site, plan, { name: "E_VERIFICATION_FAILED" }, { requireVerified: true });
    expect((await applyPlan(site.context(), plan)).warnings).toEqual([expect.stringContaining("b.txt has no project")]);
  });
});

test("expectId lets only the approved plan through", async () => {
  const site = setUp(FILES);
  const [approved, other] = [await site.plan(rename("total", "sum")), await site.plan(remove("c.txt"))];
  await expectRefusal(site, other, { name: "E_INVALID_PLAN" }, { expectId: approved.plan_id });
  await expectRefusal(site, approved, { name: "E_INVALID_PLAN" }, { expectId: "" });
  expect((await applyPlan(site.context(), approved, { expectId: approved.plan_id })).success).toBe(true);
});

test("dry_run reports what a real run does, and writes and runs nothing", async () => {
  const { call, plan: planOf, tree, at } = setUp(FILES);
  const plan = await planOf(rename("total", "sum"), move("c.txt", "d.txt"));
  fs.rmSync(at(".mortise"), { recursive: true });
  const before = tree();
  const preview = await call(workspaceApplyEdit, { plan, dry_run: true, validation: { command: "echo > ran" } });
  expect(tree()).toEqual(before);
  expect(fs.existsSync(at(".mortise"))).toBe(false);
  expect(preview).toEqual({ ...(await call(workspaceApplyEdit, { plan })), dry_run: true });
});

describe("validate_checksums: false", () => {
  const lenient = { validateChecksums: false };

  test("edits a changed file whose replaced text is in place, and undo keeps the change", async () => {
    const { call, context, plan: planOf, write, read } = setUp(FILES);
    const plan = await planOf(rename("total", "sum"), move("a.txt", "z.txt"));
    write("a.txt", "total one\nmore\n");
    const { warnings } = await call(workspaceApplyEdit, { plan, validate_checksums: false });
    expect([read("z.txt"), read("b.txt"), warnings]).toEqual([
      "sum one\nmore\n",
      "use sum\n",
      [expect.stringContaining("a.txt")],
    ]);
    await undoPlan(context());
    expect(read("a.txt")).toBe("total one\nmore\n");
  });

  test.each([
    ["whose text has moved", [rename("total", "sum")], "\ntotal one\n"],
    ["with an insertion", [replace("a.txt", "", "// ")], "total one\nmore\n"],
    ["that would be deleted", [remove("a.txt")], "changed"],
    ["that would be deleted after a move", [move("a.txt", "x/a"), remove("x")], "changed"],
    ["that would be overwritten", [remove("a.txt"), create("a.txt", "new")], "changed"],
    ["that has been edited already", [rename("total", "total_sum")], "total_sum one\n"],
  ])("refuses a changed file %s", async (_name, steps, text) => {
    const site = setUp(FILES);
    const plan = await site.plan(...steps);
    site.write("a.txt", text);
    await expectRefusal(site, plan, stale("a.txt"), lenient);
  });

  test("overwrites no new file, and still checks guards", async () => {
    const site = setUp(FILES);
    const plan = await site.plan(rename("total", "sum"), create("made", "M"));
    site.write("made", "mine");
    site.write("new.txt", "total");
    await expectRefusal(site, plan, stale("made", "new.txt"), lenient);
  });
});

describe("workspace_apply_edit", () => {
  test("takes an id, its prefix or a digest", async () => {
    const { call, plan: planOf } = setUp(FILES);
    const { plan_id, description } = await planOf(rename("total", "sum"));
    for (const args of [{ plan_id }, { plan_id: plan_id.slice(0, 8) }, { plan: { plan_id, description } }]) {
      const result = await call(workspaceApplyEdit, { ...args, dry_run: true });
      expect(result).toMatchObject({ plan_id, applied_files: ["a.txt", "b.txt"] });
    }
  });

  test("refuses no plan, an unknown one, and two that disagree", async () => {
    const { call, plan: planOf } = setUp(FILES);
    const plan = await planOf(rename("total", "sum"));
    const nameOf = async (args) => (await rejectionOf(call(workspaceApplyEdit, args))).name;
    expect(await nameOf({})).toBe("E_INVALID_ARGUMENT");
    expect(await nameOf({ plan_id: "none" })).toBe("E_PLAN_NOT_FOUND");
    expect(await nameOf({ plan: {} })).toBe("E_INVALID_PLAN");
    expect(await nameOf({ plan, plan_id: "none" })).toBe("E_INVALID_ARGUMENT");
  });
});
