import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

const TILL = `class Till:
    rate = 2

    # Applies the rate.
    def scale(self, n: int) -> "Till":
        print(n * self.rate)
        return self

    @classmethod
    def make(cls, *rest):
        return cls()

    def ring(self) -> None:
        self.scale(1).scale(n=2)
`;
const MAIN = "from till import Till\n\ntill = Till.make()\ntill.make(1).ring()\ntill.scale(3)\nTill.scale(till, 4)\n";
const FILES = { "till.py": TILL, "main.py": MAIN };

async function moved(files, args, verify = false) {
  return (await refactored(files, "move_plan", { path: "till.py", ...args }, { verify })).after;
}

test("a method that uses self takes it as a parameter", async () => {
  const after = await moved(FILES, { symbol: "Till.scale", destination: "money.py" }, true);
  expect(after["money.py"]).toContain('# Applies the rate.\ndef scale(self: "Till", n: int)');
  expect(after["till.py"]).toContain("scale(scale(self, 1), n=2)");
  expect(after["main.py"]).toMatch(/^from money import scale\n[^$]*\nscale\(till, 3\)\nscale\(till, 4\)/);
});

test("a class method gets the class, in its own file too", async () => {
  const after = await moved(FILES, { symbol: "Till.make", destination: "till.py" });
  expect(after["main.py"]).toContain("till = make(Till)\nmake(type(till), 1).ring()");
});

test("a method that keeps its name calls the function", async () => {
  const after = await moved(FILES, { symbol: "Till.scale", destination: "money.py", keep_exported_name: true });
  expect(after["till.py"]).toContain("        return scale(self, n)\n");
  expect(after["main.py"]).toBe(MAIN);
});

test("refuses a method that is overridden", async () => {
  const files = { ...FILES, "sub.py": "from till import Till\nclass Sub(Till):\n    def ring(self): pass\n" };
  expect((await rejectionOf(moved(files, { symbol: "Till.ring", destination: "money.py" }))).message).toContain(
    "sub.py",
  );
});

const SUMS = {
  "till.py":
    "__all__ = ['up', 'twice', 'KEPT']\nKEPT = 1\n\n\ndef up(n):\n    return n + KEPT\n\n\ndef twice(n):\n    return up(up(n))\n",
  "money.py": "class Money:\n    unit = 1\n",
  "main.py": "import till\nfrom till import twice as again, up\n\nprint(up(1), again(1), till.up(2))\n",
};

test.each([
  [{ into: "Sums" }, "till.py", "class Sums:\n    @staticmethod\n    def up(n):"],
  [{ into: "Money", destination: "money.py" }, "money.py", "        return Money.up(Money.up(n))\n"],
  [{ into: "Sums", keep_exported_name: true }, "till.py", "\nup = Sums.up\n"],
])("functions become static methods: %j", async (args, path, expected) => {
  expect((await moved(SUMS, { symbols: ["up", "twice"], ...args }, true))[path]).toContain(expected);
});

test.each([
  ["move_plan", { path: "till.py", symbol: "Till.ring", destination: "run-once.py" }],
  ["move_plan", { path: "till.py", symbol: "Till", destination: "my-tools/till.py" }],
  [
    "signature_plan",
    { path: "till.py", symbol: "Till.scale", to_object: { name: "Scale", destination: "run-once.py" } },
  ],
])("refuses an import that Python cannot spell: %s %j", async (tool, args) => {
  const { call } = openSession({ ...FILES, "run-once.py": "" });
  expect((await rejectionOf(call(tool, args))).message).toContain("Python cannot import a module called");
});
