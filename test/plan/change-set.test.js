import fc from "fast-check";
import { expect, test } from "vitest";
import { ChangeSet } from "../../src/plan/change-set.js";
import { describePlan } from "../../src/plan/file-changes.js";
import { replay } from "../../src/plan/replay.js";
import { openWorkspace } from "../support/workspace.js";

function changesOn(files) {
  const snapshot = openWorkspace(files).workspace.snapshot();
  const changes = new ChangeSet(snapshot);
  return { snapshot, changes, result: () => replay(snapshot, [changes.toWorkspaceEdit()]) };
}

test("each kept character is found where placesAfter says", () => {
  const source = "one two\nthree 🌊 four\nfive";
  const { snapshot } = changesOn({ "a.txt": source });
  const boundaries = [...Array(source.length + 1).keys()].filter((at) => source.slice(0, at).isWellFormed());
  fc.assert(
    fc.property(fc.subarray(boundaries), fc.string(), (cuts, filler) => {
      const changes = new ChangeSet(snapshot);
      for (let at = 1; at < cuts.length; at += 2) {
        const span = { path: "a.txt", start: cuts[at - 1], end: cuts[at] };
        changes.replace(span, at % 4 === 1 ? filler : [filler, changes.copyOf(span)]);
      }
      changes.move("a.txt", "b/c d.txt");
      const after = replay(snapshot, [changes.toWorkspaceEdit()]);
      expect(changes.placesAfter({ path: "a.txt", offset: source.length })).toHaveLength(1);
      for (let offset = 0; offset < source.length; offset++) {
        for (const place of changes.placesAfter({ path: "a.txt", offset }))
          expect(after.text(place.path)[place.offset]).toBe(source[offset]);
      }
    }),
    { seed: 1 },
  );
});

test("inserts at one position keep their order, and take the file's line end", () => {
  const { changes, result } = changesOn({ "a.txt": "x\r\ny\r\n" });
  changes.replace({ path: "a.txt", start: 0, end: 1 }, "X");
  changes.insert({ path: "a.txt", offset: 0 }, "1\n");
  changes.insert({ path: "a.txt", offset: 0 }, "2\n");
  expect(result().text("a.txt")).toBe("1\r\n2\r\nX\r\ny\r\n");
});

test("overlapping edits are an error", () => {
  const { changes, result } = changesOn({ "a.txt": "abcd" });
  changes.replace({ path: "a.txt", start: 0, end: 3 }, "x");
  changes.replace({ path: "a.txt", start: 2, end: 4 }, "y");
  expect(result).toThrow(/overlap at a\.txt:1/);
});

test.each([
  ["Sorts imports", [], "Sorts imports: nothing to change"],
  ["Sorts, then sorts,", [], "Sorts, then sorts: nothing to change"],
  ["Sorts imports", ["a"], "Sorts imports in 1 file"],
  ["Deletes file a", ["a"], "Deletes file a"],
  ["Moves file b to a", ["a", "c", "d"], "Moves file b to a across 3 files"],
])("%s on %j is described", (action, paths, description) => {
  const changes = paths.map((path) => ({ kind: "edited", path }));
  expect(describePlan(action, changes)).toBe(description);
});
