import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FileContent } from "../../src/workspace/file-content.js";
import { SnapshotEditor } from "../../src/workspace/snapshot-editor.js";
import { openWorkspace } from "../support/workspace.js";

const text = (value) => FileContent.fromText(value, "");
const named = (name) => expect.objectContaining({ name });
const FILES = { ".gitignore": "cache/\n", "src/a.ts": "a", "src/b.ts": "b", "src/cache/deep/c.bin": "c" };

function edit(files = FILES) {
  const disk = openWorkspace(files).workspace.snapshot();
  return { disk, editor: new SnapshotEditor(disk) };
}

test("a layer hides the disk without changing it", () => {
  const { disk, editor } = edit();
  editor.write("src/a.ts", text("A"));
  editor.move("src", "lib");
  editor.remove("lib/b.ts");
  editor.create("src/b.ts", text("new"));

  const after = editor.current;
  expect(after.files()).toEqual([".gitignore", "lib/a.ts", "src/b.ts"]);
  expect(["lib/a.ts", "src/b.ts", "lib/cache/deep/c.bin"].map((file) => after.text(file))).toEqual(["A", "new", "c"]);
  expect(after.isFile("src/cache/deep/c.bin")).toBe(false);
  expect(after.originOf("lib/a.ts")).toBe("src/a.ts");
  expect(disk.text("src/a.ts")).toBe("a");
});

test("a move and its inverse leave no change", () => {
  const { editor } = edit();
  editor.move("src", "lib");
  editor.move("lib", "src");
  expect(editor.current.changes()).toEqual([]);
  expect(editor.current.layer.carried.size).toBe(0);
});

test("refuses what the disk could not do", () => {
  const { editor } = edit();
  expect(() => editor.move("src/a.ts", "src/b.ts")).toThrow(named("E_ALREADY_EXISTS"));
  expect(() => editor.create("src/a.ts/x.ts", text(""))).toThrow(named("E_ALREADY_EXISTS"));
  expect(() => editor.move("src", "src/inner")).toThrow(named("E_INVALID_ARGUMENT"));
  expect(() => editor.remove("absent")).toThrow(named("E_FILE_NOT_FOUND"));
  expect(() => editor.remove("src/cache/deep")).toThrow(named("E_NOT_SUPPORTED"));
});

test("sees a rewrite that keeps the size and the modification time", () => {
  const { root, workspace } = openWorkspace(FILES);
  const file = path.join(root, "src/a.ts");
  const { mtime } = fs.statSync(file);
  expect(workspace.snapshot().text("src/a.ts")).toBe("a");
  fs.writeFileSync(file, "z");
  fs.utimesSync(file, mtime, mtime);
  expect(workspace.snapshot().text("src/a.ts")).toBe("z");
});

test("a file over the limit is refused by name, and stops no scan", () => {
  const { disk } = edit({
    "mortise.config.json": '{ "limits": { "max_file_bytes": 100 } }',
    "big.ts": "x".repeat(101),
  });
  expect(() => disk.text("big.ts")).toThrow(/big\.ts has 101 bytes.*max_file_bytes/);
  expect(disk.tryDocument("big.ts")).toBeUndefined();
});
