import { describe, expect, test } from "vitest";
import { narrowSplices } from "../../../src/languages/shared/server/narrow-edits.js";
import { PLAIN_UTF8 } from "../../../src/workspace/codec.js";
import { TextFile } from "../../../src/workspace/text-file.js";
import { openSession, outputOf } from "../../support/cases.js";
import { rejectionOf } from "../../support/workspace.js";

const FILES = {
  "till.py": `RATE = 3


class Base:
    def label(self):
        return "base"


class Till(Base):
    def total(self, count):
        # total is in pence
        fee = 1
        return count * RATE + fee

    def title(self):
        return "till"


def untyped(thing):
    return thing.total(1)
`,
  "main.py": "from till import Till, untyped\n\nprint(Till().total(count=2), untyped(Till()))\n",
  "README.md": "Call `total`.\n",
};
const renameArguments = (symbol, name) => ({ path: "till.py", symbol, new_name: name });

describe("a rename through a language server", () => {
  test("refuses bad names, captures and new overrides", async () => {
    const { call } = openSession(FILES);
    const refusalOf = (symbol, name) => rejectionOf(call("rename_plan", renameArguments(symbol, name)));
    for (const name of ["1 x", "", "class", "fee"]) expect((await refusalOf("fee", name)).name).toBe("E_INVALID_NAME");
    for (const [symbol, name] of [
      ["fee", "RATE"],
      ["fee", "count"],
      ["untyped", "Till"],
      ["Till.title", "total"],
      ["Till.title", "label"],
      ["Base.label", "title"],
      ["Till.title", "__str__"],
    ]) {
      const { name: error, details } = await refusalOf(symbol, name);
      expect([symbol, name, error]).toEqual([symbol, name, "E_NAME_CONFLICT"]);
      expect(details.places.length).toBeGreaterThan(0);
    }
  });

  test("reports the mentions that it leaves", async () => {
    // With a second method of that name, a call on an object from nowhere may mean either.
    const files = {
      ...FILES,
      "bag.py": "class Bag:\n    def total(self, count):\n        return count\n",
      "stray.py": "def stray(thing):\n    return thing.total(1)\n",
    };
    const plan = await openSession(files).call("rename_plan", renameArguments("Till.total", "price"));
    expect(plan.verification.status).toBe("partial");
    expect(plan.warnings.map(({ path, line, message }) => `${path}:${line} ${message.split(":")[0]}`)).toEqual([
      "stray.py:2 total is still mentioned in code that basedpyright could not resolve",
      "README.md:1 total is still mentioned in text",
      "till.py:11 total is still mentioned in a comment",
    ]);
  });

  test("follows a parameter to the calls that name it", async () => {
    const tree = await openSession(FILES).refactor("rename_plan", renameArguments("Till.total.count", "items"));
    expect(outputOf(tree, "python3 -B main.py")).toBe("7 4");
  });
});

describe("verification through a language server", () => {
  const edit = (old, text) => ({ edits: [{ path: "till.py", old_text: old, new_text: text }] });

  test("finds a new error in a dependent, and tells syntax from types", async () => {
    const { call } = openSession(FILES);
    const broken = await call("text_edit_plan", edit("def untyped", "def other"));
    expect(broken.verification.new_errors).toMatchObject([{ check: "types", path: "main.py" }]);
    const unparsed = await call("text_edit_plan", edit("fee = 1", "fee = (1"));
    expect(unparsed.verification.checks.syntax).toBe("failed");
  });

  test("is partial without a server, and still fails on syntax", async () => {
    const config = JSON.stringify({ servers: { python: { command: ["mortise-no-such-server"] } } });
    const { call } = openSession({ ...FILES, "mortise.config.json": config });
    expect((await call("text_edit_plan", edit("fee = 1", "fee = 2"))).verification.status).toBe("partial");
    expect((await call("text_edit_plan", edit("total(self, count)", "total(self, count"))).verification.status).toBe(
      "failed",
    );
    // A local's uses are found by syntax alone, and a method's are not.
    expect((await call("rename_plan", renameArguments("fee", "tip"))).verification.status).toBe("partial");
    expect((await rejectionOf(call("rename_plan", renameArguments("total", "tip")))).name).toBe("E_NO_LANGUAGE_SERVER");
  });
});

test("a server's wide or partial edits become edits of whole names", () => {
  const document = new TextFile({ text: "area(a);\r\nb.area();", encoding: PLAIN_UTF8 });
  expect(narrowSplices(document, [{ start: 0, end: 16, text: "arena(a);\nb.arena" }])).toEqual([
    { start: 0, end: 4, text: "arena" },
    { start: 12, end: 16, text: "arena" },
  ]);
  expect(narrowSplices(document, [{ start: 3, end: 3, text: "n" }])).toEqual([{ start: 0, end: 4, text: "arena" }]);
});
