import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

async function reordered(text, args = {}, more = {}) {
  const request = { kind: "parameters", path: "main.py", symbol: "f", order: ["b", "a"], ...args };
  return (await refactored({ "main.py": text, ...more }, "reorder_plan", request)).after;
}

const F = "def f(a, b):\n    return a, b\n";

test.each([
  ["calls within calls", `${F}print(f(f(1, 2), 3))\n`, "f(3, f(2, 1))"],
  ["keywords", `${F}print(f(a=1, b=2), f(1, b=2), f(1, **{'b': 2}))\n`, "f(a=1, b=2), f(a=1, b=2), f(a=1, **"],
  ["effects, by name", `${F}xs = [1, 2]\nprint(f(xs.pop(), xs.pop()))\n`, "f(a=xs.pop(), b=xs.pop())"],
  ["a gap", "def f(a=0, b=1):\n    return list(a), b\nprint(f(x for x in 'ab'))\n", "f(a=(x for x in 'ab'))"],
  ["rest arguments", "def f(a, b, *c, **d):\n    return a, b, c\nprint(f(1, 2, *[3]))\n", "f(2, 1, *[3])"],
  ["keyword-only ones", "def f(*, a, b=2):\n    return a, b\nprint((lambda g: g(a=1))(f))\n", "f(*, b=2, a)"],
  [
    "with comments",
    "def f(\n    a,  # first\n    b,\n):\n    return a, b\nprint(f(1, 2))\n",
    "    b,\n    a,  # first\n",
  ],
])("reorders %s", async (_, text, expected) => {
  expect((await reordered(text))["main.py"]).toContain(expected);
});

test("follows imports, aliases and a stub", async () => {
  const more = { "legs.py": F, "legs.pyi": "def f(a: int, b: int) -> tuple: ...\n" };
  const main = "import legs\nfrom legs import f as g\nprint(legs.f(1, 2), g(3, 4))\n";
  const after = await reordered(main, { path: "legs.py" }, more);
  expect(after["main.py"]).toContain("legs.f(2, 1), g(4, 3)");
  expect(after["legs.pyi"]).toContain("f(b: int, a: int)");
});

test("follows overrides, super, unbound and untyped calls", async () => {
  const text = `class A:
    def f(self, a, b):
        return a - b
class B(A):
    def f(self, x, y):
        return super().f(x, y) * A.f(self, x, 1)
def use(it):
    return it.f(5, 3)
K = A
print(use(A()), use(B()), K.f(A(), 3, 1))
`;
  const after = await reordered(text, { symbol: "A.f" });
  expect(after["main.py"]).toContain("def f(self, y, x):\n        return super().f(y, x) * A.f(self, 1, x)");
});

test("follows a constructor through heirs, cls and super", async () => {
  const text = `class A:
    def __init__(self, a, b):
        print(a, b)
class B(A):
    @classmethod
    def make(cls):
        return cls(1, 2)
class C(A):
    def __init__(self, x, y):
        super().__init__(x, y)
        A.__init__(self, y, 0)
print(isinstance(A(3, 4), A), B(5, 6) and 1, B.make() and C(7, 8) and 1)
`;
  expect((await reordered(text, { symbol: "A" }))["main.py"]).toContain("B(6, 5) and 1, B.make() and C(7, 8)");
});

test.each([
  ["used as a value", `${F}print(list(map(f, [1], [2])))\n`],
  ["may fill a parameter", `${F}print(f(*[1, 2]))\n`],
  ["has no default", "def f(a, b=1):\n    pass\n"],
  ["cannot pass the / or *", "def f(a, *, b):\n    pass\n"],
  ["nor be passed by name", "def f(a, b, /):\n    pass\nf(print(1), print(2))\n"],
  ["this decorator", `def first(g):\n    return lambda b: g(0, b)\n@first\n${F}`],
  ["exactly once", "def f(a, b, c):\n    pass\n"],
])("refuses: %s", async (reason, text) => {
  expect((await rejectionOf(reordered(text))).message).toContain(reason);
});

test("the first parameter of a plain method is an instance, also under the name cls", async () => {
  const source = `class Till:
    def ring(cls): return cls.sum("a", "b")
    def sum(self, one, two): return one + two
print(Till().ring())
`;
  const args = { kind: "parameters", path: "main.py", symbol: "Till.sum", order: ["two", "one"] };
  const { after } = await refactored({ "main.py": source }, "reorder_plan", args);
  expect(after["main.py"]).toContain('cls.sum("b", "a")');
});
