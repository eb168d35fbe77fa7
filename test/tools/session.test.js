import fs from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Session } from "../../src/tools/session/session.js";
import { commitAll, git } from "../support/shop.js";
import { makeTree, rejectionOf, writeTree } from "../support/workspace.js";

function open(options) {
  const session = new Session(options);
  onTestFinished(() => session.close());
  return session;
}

const rootOf = (session, root) => session.run({ root }, async ({ workspace }) => workspace.root);
const validations = (command) => JSON.stringify({ validations: { test: { command } } });

test("calls on one workspace run one at a time, also past a failure", async () => {
  const session = open({ root: makeTree() });
  const events = [];
  const call = (name) =>
    session.run({}, async () => {
      events.push(`${name} starts`);
      await nextTurn();
      await nextTurn();
      events.push(`${name} ends`);
      if (name === "a") throw new TypeError("broken");
    });
  const [first] = await Promise.allSettled([call("a"), call("b")]);
  expect(events).toEqual(["a starts", "a ends", "b starts", "b ends"]);
  expect(first.reason.toJSON()).toMatchObject({ name: "E_INTERNAL", details: {} });
});

test("a call's root must lie in the session's, or in a worktree of its repository", async () => {
  const root = makeTree({ "sub/a.ts": "" });
  commitAll(root);
  const worktree = path.join(makeTree(), "other");
  git(root, "worktree", "add", "-q", worktree);
  const pretender = makeTree({ ".git": fs.readFileSync(path.join(worktree, ".git")) });
  const session = open({ root });

  expect(await rootOf(session, "sub")).toBe(path.join(root, "sub"));
  expect(await rootOf(session, worktree)).toBe(worktree);
  expect(await rootOf(open({ root: worktree }), root)).toBe(root);
  for (const outside of [makeTree(), pretender, ".."]) {
    expect((await rejectionOf(rootOf(session, outside))).name).toBe("E_OUTSIDE_WORKSPACE");
  }
});

test("only a few idle workspaces stay open", async () => {
  const folders = ["a", "b", "c", "d", "e", "f"];
  const session = open({ root: makeTree(Object.fromEntries(folders.map((name) => [`${name}/x`, ""]))) });
  const closed = [];
  class Probe {
    constructor({ root }) {
      this.close = () => void closed.push(path.basename(root));
    }
  }
  for (const root of folders) await session.run({ root }, async ({ workspace }) => workspace.resource(Probe));
  expect(closed).toEqual(["a", "b"]);
  await session.close();
  expect(closed.toSorted()).toEqual(folders);
  expect((await rejectionOf(rootOf(session))).name).toBe("E_CANCELLED");
});

test("a changed config holds from the next call, but gives a restricted caller no command", async () => {
  const root = makeTree({ "a.md": "", "b.md": "" });
  const [free, restricted] = [open({ root }), open({ root, commands: "named" })];
  const look = (session) =>
    session.run({}, async ({ snapshot, workspace }) => [snapshot.files().includes("b.md"), workspace.config.formatter]);
  for (const session of [free, restricted]) expect(await look(session)).toEqual([true, undefined]);
  writeTree(root, { "mortise.config.json": JSON.stringify({ ignore: ["b.md"], formatter: "cat" }) });
  expect(await look(free)).toEqual([false, "cat"]);
  expect(await look(restricted)).toEqual([false, undefined]);
});

test("a restricted caller gains no command by editing a config or choosing another root", async () => {
  const root = makeTree({ "mortise.config.json": validations("ours"), "bare/x": "" });
  const session = open({ root, commands: "until-configured" });
  session.locate();
  writeTree(root, { "mortise.config.json": "{}", "sub/mortise.config.json": validations("theirs") });
  for (const asked of [undefined, "sub", "bare"]) {
    expect(session.locate({ root: asked })).toMatchObject({
      allowCommands: false,
      config: { validations: { test: { command: "ours" } } },
    });
  }
});
