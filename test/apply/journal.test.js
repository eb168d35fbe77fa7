import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { listHistory, recover, recoverIfInterrupted, undoPlan } from "../../src/apply/index.js";
import { encodeJournal } from "../../src/apply/journal.js";
import { sha256 } from "../../src/workspace/file-content.js";
import { makeTree, readTree, rejectionOf, writeTree } from "../support/workspace.js";
import { setUp } from "./support.js";

describe("the frozen samples of format 1", () => {
  const OLD = { "a.txt": "total\n", "gone.txt": "deleted\n", "old/m.txt": "moved\n" };
  const NEW = { "a.txt": "sum\n", "made.txt": "created\n", "new/m.txt": "moved\n" };

  function withSample(sample, folder) {
    const site = setUp(NEW);
    const source = fileURLToPath(new URL(`../../fixtures/formats/${sample}`, import.meta.url));
    fs.cpSync(source, site.at(`.mortise/${folder}`), { recursive: true });
    return site;
  }

  test("a journal is rolled back", async () => {
    const { root, workspace } = withSample("journal-1", "journal");
    expect(await recoverIfInterrupted(workspace)).toMatchObject({
      recovered: true,
      restored_files: ["a.txt", "gone.txt", "made.txt", "old/m.txt"],
    });
    expect(readTree(root)).toEqual(OLD);
  });

  test("a history is listed and undone", async () => {
    const { root, workspace, context } = withSample("history-1", "history");
    expect(listHistory(workspace)).toMatchObject([{ affected_files: 4 }]);
    await undoPlan(context());
    expect(readTree(root)).toEqual(OLD);
  });
});

test("with nothing to recover, looking writes nothing", async () => {
  const { root, workspace } = setUp({});
  expect(await recoverIfInterrupted(workspace)).toEqual({ root, recovered: false, restored_files: [] });
  expect([listHistory(workspace), fs.readdirSync(root)]).toEqual([[], []]);
});

describe("a journal that came with the checkout", () => {
  const planted = Buffer.from("planted");
  const journalOf = (fields) =>
    encodeJournal({
      ...{ id: "0".repeat(20), plan_id: "0".repeat(32), originals: new Map([[sha256(planted), planted]]) },
      ...{ rewrites: [], moves: [], creations: [], removed_folders: [], created_folders: [] },
      ...fields,
    });
  const rewriting = (path) =>
    journalOf({ rewrites: [{ path, before: sha256(planted), after: sha256("mine"), mode: 0o644 }] });
  const moving = (from, to) => ({ from, to, checksum: null, mode: 0o644 });

  test.each([
    ["is cut short", rewriting("a").subarray(0, -1), "E_INVALID_PLAN"],
    ["is empty", "", "E_INVALID_PLAN"],
    ["is from a newer version", rewriting("a").toString().replace("journal 1", "journal 2"), "E_INVALID_PLAN"],
    ["leads out of the root", rewriting("../a"), "E_OUTSIDE_WORKSPACE"],
    ["edits .git", rewriting(".git/config"), "E_PERMISSION_DENIED"],
    ["moves .git", journalOf({ moves: [moving("x", ".git")] }), "E_PERMISSION_DENIED"],
  ])("and %s is refused until it is set aside", async (_name, bytes, name) => {
    const { workspace, tree, read } = setUp({ a: "mine", ".git/config": "mine", ".mortise/journal/changes": bytes });
    const before = tree();
    const error = await rejectionOf(recoverIfInterrupted(workspace));
    expect(error).toMatchObject({ name, message: expect.stringContaining("mortise recover --force") });
    const { unusable_journal } = await recover(workspace, { force: true });
    expect(read(`${unusable_journal}/changes`)).toBe(bytes.toString());
    expect((await recoverIfInterrupted(workspace)).recovered).toBe(false);
    expect(tree()).toEqual(before);
  });

  test.each([
    ["writes", rewriting("link/a")],
    ["takes a file", journalOf({ moves: [moving("x", "link/a")] })],
    [
      "follows a link that it has just placed",
      journalOf({ moves: [moving("x", null), moving("fresh", null), moving("fresh/b", null)] }),
    ],
  ])("never %s outside the root", async (_name, changes) => {
    const outside = makeTree({ a: "mine" });
    const { root, workspace } = setUp({ link: { link: outside } });
    writeTree(`${root}/.mortise/journal`, { changes, placing: "", "held/1": { link: outside }, "held/2": "planted" });
    expect((await rejectionOf(recover(workspace))).name).toBe("E_ROLLBACK_CONFLICT");
    expect(readTree(outside)).toEqual({ a: "mine" });
  });
});
