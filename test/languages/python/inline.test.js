import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

async function inlined(text, more = {}, args = {}) {
  return (await refactored({ "main.py": text, ...more }, "inline_plan", { path: "main.py", symbol: "v", ...args }))
    .after;
}

const COUNTER = "n = 0\ndef bump():\n    global n\n    n += 1\n    return n\n";

test.each([
  [
    "brackets where needed",
    "def f(a):\n    v = a + 2\n    print('x')\n    return v * 3, 1 - v, v + 1, v\nprint(f(1))\n",
    "(a + 2) * 3, 1 - (a + 2), a + 2 + 1, a + 2",
  ],
  ["powers and attributes", "v = -2\nprint(v ** 2, 2 ** v, v.real)\n", "print((-2) ** 2, 2 ** -2, (-2).real)"],
  ["a tuple", "v = 1, 2\nprint(v)\n", "print((1, 2))"],
  ["a conditional", "a = 0\nv = 1 if a else 2\nprint(v + 1, [v])\n", "(1 if a else 2) + 1, [1 if a else 2]"],
  [
    "an effect, used once",
    `${COUNTER}def f():\n    v = bump()\n    return v + 1\nprint(f())\n`,
    "def f():\n    return bump() + 1",
  ],
  ["text in an f-string", 'v = "a"\nprint(f"{v}! {v:>3}")\n', `print(f"a! {'a':>3}")`],
  ["a constant in functions", "v = 3\ndef f(a):\n    return a * v\nprint(f(2))\n", "def f(a):\n    return a * 3"],
  [
    "past an unrelated list",
    "def f(xs):\n    out = []\n    v = len(xs)\n    out.append(1)\n    return out, v\nprint(f([1]))\n",
    "return out, len(xs)",
  ],
  [
    "a sum of what callers show to be a list",
    "def f(xs):\n    v = sum(xs)\n    return v * v\nprint(f([1, 2]))\n",
    "return sum(xs) * sum(xs)",
  ],
  ["the only statement of a block", "if 1:\n    v = 2\nprint(v)\n", "if 1:\n    pass\nprint(2)"],
])("inlines %s", async (_, text, expected) => {
  expect((await inlined(text))["main.py"]).toContain(expected);
});

test("inlines one use, and keeps the variable for the others", async () => {
  const after = await inlined("v = 2\nprint(v, v)\n", {}, { symbol: undefined, line: 2, character: 9 });
  expect(after["main.py"]).toBe("v = 2\nprint(v, 2)\n");
});

test("still loads a module that has an effect", async () => {
  const after = await inlined("from a import v\nprint(v)\n", { "a.py": "print(1)\nv = 2\n" }, { path: "a.py" });
  expect(after["main.py"]).toBe("import a\nprint(2)\n");
});

test("inlines a constant in other files, with the imports that it needs", async () => {
  const more = { "rates.py": "import math\n\nBASE = 2\nv = math.pi * BASE\n" };
  const after = await inlined("import rates\nfrom rates import v as w\nprint(w, rates.v)\n", more, {
    path: "rates.py",
  });
  expect(after["rates.py"]).toBe("import math\n\nBASE = 2\n");
  expect(after["main.py"]).toContain("print(math.pi * BASE, math.pi * BASE)");
});

test.each([
  ["exactly once", `${COUNTER}v = bump()\nprint(v, v)\n`],
  ["exactly once", "v = []\nv.append(1)\nprint(v)\n"],
  ["exactly once", "def f(xs):\n    v = sum(xs)\n    return v * v\nprint(f(iter([1, 2])))\n"],
  ["many times", `${COUNTER}v = bump()\nfor i in range(2):\n    print(v)\n`],
  ["may not run", `${COUNTER}v = bump()\nif n > 5:\n    print(v)\n`],
  ["in between", `${COUNTER}v = n\nbump()\nprint(v)\n`],
  ["in between", `${COUNTER}v = bump()\nprint(n, v)\n`],
  ["in between", "a = 1\nv = a\na = 2\nprint(v)\n"],
  ["in between", "a = 1\nv = a\nfor i in range(2):\n    print(v)\n    a += 1\n"],
  ["in between", "def f(xs):\n    v = xs[0]\n    xs.reverse()\n    return v\n"],
  ["in between", "def f(p):\n    v = p.x\n    p.x = 2\n    return v\n"],
  ["in between", "def f(a):\n    v = a\n    g = lambda: v\n    a = 2\n    return g()\n"],
  [
    "handled differently",
    "def f(d):\n    v = d[1]\n    try:\n        return v\n    except KeyError:\n        return 0\n",
  ],
  ["means something else", "a = 1\nv = a + 1\nprint([v for a in range(2)])\n"],
  ["more than once", "v = 1\nv += 1\n"],
  ["prints its name", "v = 1\nprint(f'{v=}')\n"],
])("refuses, saying %s, case %#", async (words, text) => {
  expect((await rejectionOf(inlined(text))).message).toContain(words);
});
