import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

async function inlined(text, args = {}, more = {}) {
  const request = { kind: "function", path: "main.py", symbol: "f", ...args };
  return (await refactored({ "main.py": text, ...more }, "inline_plan", request)).after;
}

const BUMP = "n = 0\ndef bump():\n    global n\n    n += 1\n    return n\n";
const fn = (signature, ...lines) => `def f(${signature}):\n${lines.map((line) => `    ${line}\n`).join("")}`;

test.each([
  [
    "with brackets",
    `${fn("a, b=2", "'Doc.'", "return a * b + 1")}print(f(1 + 2) * 3)\n`,
    "print(((1 + 2) * 2 + 1) * 3)",
  ],
  ["calls within calls", `${fn("a", "return a * 2 + 1")}print(f(f(3)))\n`, "print((3 * 2 + 1) * 2 + 1)"],
  ["effects in their order", `${BUMP}${fn("a, b", "return a - b")}print(f(bump(), bump()))\n`, "(bump() - bump())"],
  [
    "effects out of order",
    `${BUMP}${fn("a, b", "return b - a")}print(f(bump(), bump()))\n`,
    "b = bump()\nprint(b - a)",
  ],
  ["an argument used twice", `${BUMP}${fn("a", "return a + a")}a = 5\nprint(f(bump()), a)\n`, "a_2 = bump()"],
  ["an unused argument", `${BUMP}${fn("a", "return 1")}x = f(bump())\nprint(x, n)\n`, "a = bump()\nx = 1"],
  ["a variable that the body changes", `${BUMP}${fn("a", "bump()", "return a")}x = f(n)\nprint(x)\n`, "a = n\nbump()"],
  ["a parameter that is assigned", `${fn("a", "a += 1", "return a")}k = 1\nx = f(k)\nprint(x, k)\n`, "a = k\na += 1"],
  ["a name that would be captured", `${fn("a", "return [x * a for x in (1, 2)]")}x = 5\nprint(f(x))\n`, "a = x\n"],
  [
    "a value that a loop may change",
    "def f(it, first):\n    for x in it:\n        print(x)\n    return first\nxs = [1, 2]\ndef gen():\n    xs.pop(); yield 3\ng = gen()\nr = f(g, xs[-1])\nprint(r)\n",
    "first = xs[-1]",
  ],
  [
    "an argument that may fail",
    'def f(n):\n    print("start")\n    return n\ntry:\n    v = f(1 // 0)\nexcept ZeroDivisionError:\n    print("oops")\n',
    "n = 1 // 0",
  ],
  [
    "a chain of returns",
    `${fn("a", "if a < 0:", "    return 1, 2", "if a == 0:", "    return 0", "elif a > 5:", "    return 9", "else:", "    return a")}print([f(i) for i in (-1, 0, 1, 7)])\n`,
    "[(1, 2) if i < 0 else 0 if i == 0 else 9 if i > 5 else i for i in",
  ],
  [
    "an effect that only one branch uses",
    `${BUMP}${fn("a, b", "if a:", "    return b")}x = f(0, bump())\nprint(x, n)\n`,
    "b = bump()\n",
  ],
  ["a tuple", `${fn("a", "return a, 1")}x = f(2)\nprint(x, f(3))\n`, "x = 2, 1\nprint(x, (3, 1))"],
  ["into an f-string", `${fn("a", 'return a + "!"')}w = "b"\nprint(f"{f(w)}")\n`, `f"{w + '!'}"`],
  [
    "statements",
    `${fn("xs", "# Each.", "for x in xs:", "    print(x)")}def g(x):\n    f([x, 2])\n    return x\nprint(g(1))\n`,
    "    # Each.\n    for x_2 in [x, 2]:\n        print(x_2)\n    return x",
  ],
  [
    "early returns where the result is returned",
    `${fn("a", "if a:", "    print(a)", "    return 1")}def g(k):\n    return f(k)\nprint(g(0), g(1))\n`,
    "    if k:\n        print(k)\n        return 1\n    return None",
  ],
  [
    "an awaited call",
    "import asyncio\nasync def f(a):\n    return await asyncio.sleep(0, a)\nasync def g():\n    print(await f(1))\nasyncio.run(g())\n",
    "print(await asyncio.sleep(0, 1))",
  ],
  [
    "a method",
    "class A:\n    w = 2\n    def f(self, k):\n        return self.w * k\np = A()\nprint(p.f(3), A.f(p, 4))\n",
    "print(p.w * 3, p.w * 4)",
  ],
])("inlines %s", async (_, text, expected) => {
  const { "main.py": after } = await inlined(text);
  expect(after).toContain(expected);
  expect(after).not.toContain("def f(");
});

test("inlines one call, or keeps a function that is also a value", async () => {
  const text = `${fn("a", "return a + 1")}print(f(1), f(2), list(map(f, [3])))\n`;
  expect((await inlined(text, { symbol: undefined, line: 3, character: 12 }))["main.py"]).toContain("f(1), 2 + 1,");
  expect((await inlined(text))["main.py"]).toBe(text.replace("f(1), f(2)", "1 + 1, 2 + 1"));
});

test("brings the imports that the body needs, and still loads a module that has an effect", async () => {
  const more = { "shapes.py": `import math\nprint("loaded")\n${fn("r", "return math.pi * r")}` };
  const after = await inlined("from shapes import f\nprint(f(2))\n", { path: "shapes.py" }, more);
  expect(after["main.py"]).toContain("print(math.pi * 2)");
});

test.each([
  ["calls itself", `${fn("a", "return a and f(a - 1)")}print(f(2))\n`],
  ["generator", `${fn("", "yield 1")}print(list(f()))\n`],
  ["evaluated only once", `${fn("a=[]", "a.append(1)", "return a")}print(f(), f())\n`],
  ["only under this condition", `${fn("", "print(1)", "return 2")}print(0 and f())\n`],
  ["before code that now runs first", `${BUMP}${fn("", "k = bump()", "return k")}print(bump(), f())\n`],
  ["may return early", `${fn("a", "for x in a:", "    return x", "return 2")}print(f(1))\n`],
  ["runs later", `${fn("a", "return lambda: a")}print([g() for g in [f(i) for i in (1, 2)]])\n`],
  ["means something else", `K = 1\n${fn("", "return K")}def g(K):\n    return f()\nprint(g(2))\n`],
])("refuses: %s", async (reason, text) => {
  expect((await rejectionOf(inlined(text))).message).toContain(reason);
});
