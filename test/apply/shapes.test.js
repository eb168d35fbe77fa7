import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyPlan, tryPlan, undoPlan } from "../../src/apply/index.js";
import { readTree, rejectionOf } from "../support/workspace.js";
import { setUp, step } from "./support.js";

const { replace, create, move, remove } = step;
const IGNORE = { ".gitignore": "dist\n*.log\n" };

/** A name, the files before, the steps, and the files after. */
const SHAPES = [
  ["an edit", { a: "one two" }, [replace("a", "one", "1")], { a: "1 two" }],
  ["a new file in new folders", {}, [create("x/y/a", "new")], { "x/y/a": "new" }],
  ["an empty new file", {}, [create("a", "")], { a: "" }],
  ["a delete", { "x/y/a": "A", b: "B" }, [remove("x/y/a")], { b: "B" }],
  ["a move", { "x/a": "A" }, [move("x/a", "y/b")], { "y/b": "A" }],
  ["a move with an edit", { a: "A" }, [move("a", "b"), replace("b", "A", "B")], { b: "B" }],
  ["a swap", { a: "A", b: "B" }, [move("a", "t"), move("b", "a"), move("t", "b")], { a: "B", b: "A" }],
  ["a move, then a new file at the old path", { a: "A" }, [move("a", "b"), create("a", "N")], { a: "N", b: "A" }],
  ["a move onto a deleted file", { a: "A", b: "B" }, [remove("b"), move("a", "b")], { b: "A" }],
  ["a delete, then a new file there", { a: "A" }, [remove("a"), create("a", "N")], { a: "N" }],
  ["a file replaced by a folder", { a: "A" }, [move("a", "t"), move("t", "a/index")], { "a/index": "A" }],
  ["a folder replaced by a file", { "a/index": "A" }, [move("a/index", "t"), move("t", "a")], { a: "A" }],
  ["a case-only rename", { "x/name": "A" }, [move("x/name", "x/Name")], { "x/Name": "A" }],
  ["a case-only folder rename", { "x/a": "A" }, [move("x", "X")], { "X/a": "A" }],
  ["a folder with names that differ in case", { "x/a": "1", "x/A": "2" }, [move("x", "y")], { "y/a": "1", "y/A": "2" }],
  ["odd names", { "a b/é%#?.ts": "A" }, [move("a b", "-c\nd")], { "-c\nd/é%#?.ts": "A" }],
  [
    "a folder with ignored files",
    { ...IGNORE, "p/a": "A", "p/dist/out": "O", "p/x.log": "L", "p/node_modules/m/i": "M" },
    [move("p", "libs/q")],
    { ...IGNORE, "libs/q/a": "A", "libs/q/dist/out": "O", "libs/q/x.log": "L", "libs/q/node_modules/m/i": "M" },
  ],
  [
    "a swap of folders with ignored files",
    { ...IGNORE, "p/a": "1", "p/dist/o": "2", "q/a": "3", "q/dist/o": "4" },
    [move("p", "t"), move("q", "p"), move("t", "q")],
    { ...IGNORE, "q/a": "1", "q/dist/o": "2", "p/a": "3", "p/dist/o": "4" },
  ],
  [
    "changes inside a carried folder",
    { ...IGNORE, "p/a": "A", "p/dist/o": "O", "p/dist/k": "K" },
    [replace("p/dist/o", "O", "E"), move("p", "q"), create("q/dist/n", "N")],
    { ...IGNORE, "q/a": "A", "q/dist/o": "E", "q/dist/k": "K", "q/dist/n": "N" },
  ],
  [
    "a move of an ignored folder",
    { ...IGNORE, "dist/o": "O" },
    [move("dist", "x/dist")],
    { ...IGNORE, "x/dist/o": "O" },
  ],
];

const foldersOf = (tree) => Object.keys(tree).filter((entry) => tree[entry].endsWith(" folder"));

describe.each(SHAPES)("%s", (_name, files, steps, expected) => {
  test("applies, leaves no empty folder, and undoes", async () => {
    const { root, context, plan, tree } = setUp(files);
    const before = tree();
    await applyPlan(context(), await plan(...steps));
    expect(readTree(root)).toEqual(expected);
    for (const folder of foldersOf(tree())) expect(fs.readdirSync(`${root}/${folder}`)).not.toEqual([]);
    await undoPlan(context());
    expect(tree()).toEqual(before);
  });
});

test("the result lists what changed, and undo's the reverse", async () => {
  const { root, context, plan } = setUp({ a: "A", b: "B", c: "C" });
  const made = await plan(replace("a", "A", "1"), move("b", "x/b"), remove("c"), create("d", "D"));
  expect(await applyPlan(context(), made)).toEqual({
    success: true,
    root,
    plan_id: made.plan_id,
    description: made.description,
    dry_run: false,
    already_applied: false,
    applied_files: ["a", "c", "d", "x/b"],
    created_files: ["d"],
    deleted_files: ["c"],
    moved_files: [{ from: "b", to: "x/b" }],
    warnings: [],
  });
  expect(await undoPlan(context())).toMatchObject({
    plan_id: made.plan_id,
    applied_files: ["a", "b", "c", "d"],
    created_files: ["c"],
    deleted_files: ["d"],
    moved_files: [{ from: "x/b", to: "b" }],
  });
});

test.each([
  ["a BOM and CRLF", (word) => Buffer.from(`\ufeffx\r\n${word} 😀\ny`)],
  ["Latin-1", (word) => Buffer.from(`café ${word}`, "latin1")],
  ["UTF-16", (word) => Buffer.from(`\ufeffx\r\n${word}`, "utf16le")],
])("a file with %s keeps every other byte", async (_name, bytesWith) => {
  const { at, context, plan } = setUp({ a: bytesWith("old") });
  await applyPlan(context(), await plan(replace("a", "old", "newer")));
  expect(fs.readFileSync(at("a"))).toEqual(bytesWith("newer"));
  await undoPlan(context());
  expect(fs.readFileSync(at("a"))).toEqual(bytesWith("old"));
});

test("binary and oversized files move by rename", async () => {
  const files = { "x/image": Buffer.from([0, 1, 0, 255]), "x/big": "x".repeat(5000) };
  const { at, context, plan } = setUp(files, { limits: { max_file_bytes: 1000 } });
  const inodes = (folder) => ["image", "big"].map((name) => fs.statSync(at(`${folder}/${name}`)).ino);
  const before = inodes("x");
  await applyPlan(context(), await plan(move("x", "y")), { validation: { command: "exit 0" } });
  expect(inodes("y")).toEqual(before);
  await undoPlan(context());
  expect(inodes("x")).toEqual(before);
});

test("a moved folder takes its links and empty folders along", async () => {
  const { at, context, plan, tree } = setUp({ "p/a": "A", "p/link": { link: "a" }, "p/gone": { link: "/nowhere" } });
  for (const folder of ["p/empty", "p/filled"]) fs.mkdirSync(at(folder), { mode: 0o750 });
  const before = tree();
  await applyPlan(context(), await plan(move("p", "q"), create("q/filled/n", "N")));
  const moved = Object.fromEntries(Object.entries(before).map(([entry, state]) => [`q${entry.slice(1)}`, state]));
  expect(tree()).toEqual({ ...moved, "q/filled/n": expect.stringMatching(/ N$/) });
  await undoPlan(context());
  expect(tree()).toEqual(before);
});

test("deleting a folder with ignored files needs force, and can be undone", async () => {
  const { root, context, plan, tree } = setUp({ ...IGNORE, "p/a": "A", "p/x.log": "L", "p/node_modules/m": "M" });
  const before = tree();
  const made = await plan(remove("p"));
  const error = await rejectionOf(applyPlan(context(), made));
  expect(error).toMatchObject({
    name: "E_UNSAFE_REFACTORING",
    details: { ignored_files: ["p/node_modules", "p/x.log"] },
  });
  expect(tree()).toEqual(before);
  await applyPlan(context(), made, { force: true });
  expect(fs.readdirSync(root).sort()).toEqual([".gitignore", ".mortise"]);
  await undoPlan(context());
  expect(tree()).toEqual(before);
});

test("modes and owners survive edits, moves and undo", async () => {
  const { at, context, plan, tree } = setUp({ run: "A", "p/secret": "B" });
  const owner = process.getuid() === 0 ? [1234, 5678] : [process.getuid(), process.getgid()];
  const stateOf = (file) => {
    const { mode, uid, gid } = fs.statSync(at(file));
    return [mode & 0o7777, uid, gid];
  };
  for (const [file, mode] of [
    ["run", 0o777],
    ["p/secret", 0o600],
    ["p", 0o2750],
  ]) {
    fs.chownSync(at(file), ...owner);
    fs.chmodSync(at(file), mode);
  }
  const before = { tree: tree(), states: ["run", "p/secret", "p"].map(stateOf) };
  await applyPlan(context(), await plan(replace("run", "A", "1"), replace("p/secret", "B", "2"), move("p", "q")));
  expect(["run", "q/secret", "q"].map(stateOf)).toEqual(before.states);
  await undoPlan(context());
  expect({ tree: tree(), states: ["run", "p/secret", "p"].map(stateOf) }).toEqual(before);
});

test("a symlink stays one, and its target is edited once", async () => {
  const { at, context, plan, read } = setUp({ "real/a": "old", link: { link: "real/a" }, folder: { link: "real" } });
  const edit = (file) => replace(file, "old", "older");
  await applyPlan(context(), await plan(edit("link"), edit("folder/a"), edit("real/a")));
  expect([fs.readlinkSync(at("link")), read("real/a")]).toEqual(["real/a", "older"]);
  await undoPlan(context());
  expect([fs.readlinkSync(at("link")), read("real/a")]).toEqual(["real/a", "old"]);
});

test("deleting a symlink leaves its target", async () => {
  const { context, plan, tree } = setUp({ a: "A", link: { link: "a" } });
  const before = tree();
  await applyPlan(context(), await plan(remove("link")));
  expect(tree()).toEqual({ a: before.a });
  await undoPlan(context());
  expect(tree()).toEqual(before);
});

test("any chain of operations gives the files that it was planned to, and is taken back exactly", async () => {
  const name = fc.constantFrom("a", "b", "a/a", "a/b", "b/a", "a/a/a", "c/b", "c");
  const operation = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.constant("move"), name, name) },
    fc.tuple(fc.constant("create"), name, fc.constant("new")),
    fc.tuple(fc.constant("remove"), name),
    fc.tuple(fc.constant("replace"), name, fc.constant(""), fc.constant("+")),
  );
  const property = fc.asyncProperty(fc.array(operation, { minLength: 6, maxLength: 14 }), async (operations) => {
    const { root, context, plan, tree } = setUp({ "a/a/a": "1", "a/b": "2", b: "3" });
    const before = tree();
    const steps = [];
    let made = await plan();
    for (const [kind, ...args] of operations) {
      const next = await plan(...steps, step[kind](...args)).catch(() => undefined);
      if (next) steps.push(step[kind](...args));
      made = next ?? made;
    }
    await tryPlan(context(), made);
    expect(tree()).toEqual(before);
    const { already_applied } = await applyPlan(context(), made);
    const snapshot = context().snapshot;
    for (const [file, sum] of Object.entries(made.result_checksums))
      expect(snapshot.read(file)?.checksum ?? null).toBe(sum);
    for (const file of Object.keys(readTree(root))) expect(file in made.result_checksums || file in before).toBe(true);
    if (!already_applied) await undoPlan(context());
    expect(tree()).toEqual(before);
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
});
