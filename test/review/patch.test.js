import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyPlan } from "../../src/apply/index.js";
import { diffsOf } from "../../src/review/file-diffs.js";
import { patchOf } from "../../src/review/patch.js";
import { unifiedLines } from "../../src/review/unified.js";
import { planOf, replaceAll } from "../support/plans.js";
import { git } from "../support/shop.js";
import { makeTree, openWorkspace, readTree } from "../support/workspace.js";

const NAMES = [
  "a.txt",
  "d/b c.txt",
  "d/e/ü😀.txt",
  'q"uote.txt',
  "tab\there",
  "new\nline",
  "-dash",
  " b/x ",
  "100%#?.txt",
];
const PIECES = [
  "word",
  "é",
  " ",
  "\t",
  "\n",
  "\n",
  "\n",
  "\r\n",
  "\r",
  "-- x",
  "++ y",
  "@@",
  "\\ No",
  "\n\n\n\n\n\n\n\n",
];
const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\ufeff${text}`),
  latin1: (text) => Buffer.from(text, "latin1"),
  utf16: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));
const file = fc.record({
  name: fc.constantFrom(...NAMES),
  text,
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  fate: fc.constantFrom("edit", "edit", "move", "edit and move", "delete", "create"),
  replacement: fc.constantFrom("", "other", "two\nlines", "end\n"),
  tail: text,
});

function change(changes, { name, text, fate, replacement, tail }) {
  if (fate === "create") changes.createFile(name, text);
  if (fate === "delete") changes.delete(name);
  if (fate.includes("move")) changes.move(name, `moved to/${name}`);
  if (!fate.includes("edit")) return;
  replaceAll(changes, name, "word", replacement);
  const { length } = changes.snapshot.text(name);
  changes.replaceVerbatim({ path: name, start: length, end: length }, tail);
}

/** Applies the plan to one copy of the tree and its patch to another. */
async function expectSameBytes(tree, ...steps) {
  const { root, context } = openWorkspace(tree);
  const plan = await planOf(context(), ...steps);
  const patch = patchOf(context().snapshot, plan);
  const diff = [...unifiedLines(diffsOf(context().snapshot, plan))];
  await applyPlan(context(), plan, { force: true });

  const twin = makeTree(tree);
  const patchFile = path.join(makeTree(), "plan.patch");
  fs.writeFileSync(patchFile, patch);
  git(twin, "init", "-q");
  if (patch.length > 0) git(twin, "apply", patchFile);
  expect(readTree(twin, "latin1")).toEqual(readTree(root, "latin1"));
  return { plan, diff, diffOnceApplied: [...unifiedLines(diffsOf(context().snapshot, plan))] };
}

test("git apply gives the same bytes as applying the plan", async () => {
  const files = fc.uniqueArray(file, { selector: ({ name }) => name, minLength: 2 });
  const property = fc.asyncProperty(files, async (chosen) => {
    const existing = chosen.filter(({ fate }) => fate !== "create");
    const tree = Object.fromEntries(existing.map(({ name, text, encoding }) => [name, ENCODINGS[encoding](text)]));
    const { plan, diff, diffOnceApplied } = await expectSameBytes(tree, (changes) => {
      for (const each of chosen) change(changes, each);
    });
    // Deleted text is gone, and an edit that joins a lone CR to an LF leaves no position to undo it at.
    const isReversible = plan.summary.deleted_files === 0 && !/\\r(?!\\n)/.test(JSON.stringify(chosen));
    if (isReversible) expect(diffOnceApplied).toEqual(diff);
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

test("paths that change hands, a binary file and a link", async () => {
  const binary = Buffer.from([0, 255, 10, 0, 13, 200]);
  await expectSameBytes(
    {
      a: "a\n",
      b: "b\n",
      c: "c\n",
      z: "z\n",
      "dir/x": "x",
      "dir/blob": binary,
      blob: binary,
      kept: "k",
      link: { link: "kept" },
    },
    (changes) => {
      for (const name of ["a", "blob", "link"]) changes.delete(name);
      changes.move("b", "a");
      changes.move("c", "b");
      changes.move("z", "y");
      changes.move("dir", "deep/dir");
    },
    (changes) => changes.createFile("z", "new\n"),
  );
});

test("thousands of changed lines in one file", async () => {
  const lines = Array.from({ length: 3000 }, (_, n) => `word ${n}\nkept ${n}\n`).join("");
  await expectSameBytes({ same: lines, longer: lines }, (changes) => {
    replaceAll(changes, "same", "word", "other");
    replaceAll(changes, "longer", "word", "two\nlines");
  });
});
