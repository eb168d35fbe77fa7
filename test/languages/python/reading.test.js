import { expect, test } from "vitest";
import { mayImportAny, starredModulesIn } from "../../../src/languages/python/modules/read-imports.js";
import { projectOf } from "../../../src/languages/python/projects/project.js";
import { mayBuild } from "../../../src/languages/python/semantics/uses/look-ups.js";
import { Names } from "../../../src/languages/python/syntax/names.js";
import { treeOf, treeOfText } from "../../../src/languages/shared/tree/tree.js";
import { ChangeSet } from "../../../src/plan/change-set.js";
import { replay } from "../../../src/plan/replay.js";
import { openWorkspace } from "../../support/workspace.js";

const SOURCE = `import os
rate = 1

def bump():
    global count
    count = rate

def tax(n=(seen := rate), *, kind: "Till" = None):
    return [rate * n for rate in os.environ] + [count, seen]

class Till:
    rate = rate
    def total(self, by=rate) -> "Till":
        def inner():
            return rate, by
        return inner
    class Drawer:
        def open(self):
            return Till.rate, tax(), print
`;

test("a question gets the same answer whether or not the rest of the file has been read", () => {
  const read = () => new Names(treeOfText("python", SOURCE));
  const startsOf = (occurrences) => occurrences.map(({ start }) => start);
  const describe = ({ variable: { scope, occurrences, writes } }) => [
    scope.node.start,
    startsOf(writes),
    startsOf(occurrences),
  ];
  const whole = read().occurrences;
  expect(whole.length).toBeGreaterThan(30);
  for (const use of whole) {
    expect(describe(read().at(use)), use.name).toEqual(describe(use));
    expect(startsOf(read().named(use.name))).toEqual(startsOf(whole.filter(({ name }) => name === use.name)));
    expect(startsOf(read().within(use))).toEqual([use.start]);
  }
  expect(["count", "seen", "print"].map((name) => read().global(name)?.writes.length)).toEqual([1, 1, undefined]);
});

test("the searches that spare parsing miss no way to write an import or a key", () => {
  for (const text of [
    "import shop.till",
    "from shop import(till)",
    "from shop import (\n    cart,  # (old)\n    till,\n)",
    "from shop import cart, \\\r\n    till",
    "if fast: import os; from . import till as t",
    "from shop import \\\n    (cart,\n    till)",
  ])
    expect(mayImportAny(text, ["till"]), text).toBe(true);
  expect(mayImportAny("from shop.till import total\ntill = 1", ["till"])).toBe(false);
  const stars = "from . import *\nfrom.till import*\n# from here\nfrom shop . tax \\\n  import *\nfrom os import path";
  expect(starredModulesIn(stars)).toEqual([".", ".till", "shop.tax"]);
  for (const text of ['f"get_{x}"', '"%s_total" % x', '"%(x)s_total"', '"{}_total"', "'get' + x"])
    expect(mayBuild({ text }, "get_total"), text).toBe(true);
  expect(mayBuild({ text: 'getattr(get_total, f"set_{x}")' }, "get_total")).toBe(false);
});

test("an edit that is made twice is parsed once, and all readers of the file get that tree", () => {
  const { snapshot } = openWorkspace({ "till.py": SOURCE }).context();
  const changes = new ChangeSet(snapshot);
  changes.insert({ path: "till.py", offset: 0 }, "import sys\n");
  const [first, second] = [1, 2].map(() => replay(snapshot, [changes.toWorkspaceEdit()]));
  const { root } = projectOf(first).file("till.py");
  expect(projectOf(second).file("till.py").root).toBe(root);
  expect(treeOf("python", second.document("till.py"))).toBe(root);
});
