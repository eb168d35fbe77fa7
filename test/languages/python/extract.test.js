import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { marked, refactored } from "./support.js";

async function extracted(kind, text, name = "part") {
  const { files, ...selection } = marked(text);
  return (await refactored(files, "extract_plan", { kind, name, ...selection })).after["main.py"];
}

test.each([
  [
    "with what a test showed about an attribute",
    "class A:\n    n: str | None = 'a'\n    def f(self):\n        if not self.n:\n            return\n        \u00abprint(self.n.upper())\u00bb\nA().f()\n",
    "def part(self):\n        assert self.n is not None\n",
  ],
  [
    "without it, once that may have changed",
    "class A:\n    n = 1\n    def g(self):\n        self.n = None\n    def f(self):\n        if self.n is not None:\n            self.g()\n            \u00abprint(self.n)\u00bb\nA().f()\n",
    "def part(self):\n        print(self.n)",
  ],
  [
    "with what its guard shows to the code after it",
    "import re\ndef f(s):\n    m = re.match('a', s)\n    «if not m:\n        return»\n    print(m.end())\nf('a')\nf('b')\n",
    "        return\n    assert m is not None\n",
  ],
  [
    "without that, where the guard only ends a pass of the loop",
    "import re\ndef f(s):\n    m = re.match('a', s)\n    for c in s:\n        «if not m:\n            continue»\n    print(m)\nf('b')\n",
    "        part(m)\n    print(m)",
  ],
  [
    "two kinds of jump",
    "def f(xs):\n    t = 0\n    for x in xs:\n        \u00abif x < 0:\n            continue\n        if x > 9:\n            break\n        t += x\u00bb\n        print(t)\n    return t\nprint(f([1, -1, 2, 10, 3]))\n",
    't = outcome[1]\n        if outcome[0] == "continue":',
  ],
  [
    "a return before a variable has its value",
    "def f(x: int) -> int:\n    \u00abif x < 0:\n        return x\n    y = x * 2\u00bb\n    return y + 1\nprint(f(1), f(-1))\n",
    'if outcome[0] == "return":\n        return outcome[1]\n    y = outcome[1]',
  ],
  [
    "two results, with types",
    "def f(a: int, b: int) -> int:\n    «# both\n    s = a + b\n    d = a - b»\n    return s * d\nprint(f(3, 1))\n",
    "def part(a: int, b: int):\n    # both\n    s = a + b\n    d = a - b\n    return s, d\n\n\ndef f(a: int, b: int) -> int:\n    s, d = part(a, b)\n",
  ],
  [
    "a value that is only sometimes written",
    "def f(a):\n    x = 1\n    «if a:\n        x = 2»\n    return x\nprint(f(0), f(1))\n",
    "x = part(a, x)",
  ],
  [
    "a method",
    "class A:\n    __n = 2\n    def f(self, k):\n        «print(self.__n * k)»\nA().f(3)\n",
    "        self.part(k)\n\n    def part(self, k):\n        print(self.__n * k)\n",
  ],
  [
    "super",
    "class A:\n    def f(self): return 1\nclass B(A):\n    def f(self):\n        return «super().f()» + 1\nprint(B().f())\n",
    "return self.part() + 1",
  ],
  [
    "a class method",
    "class A:\n    n = 1\n    @classmethod\n    def f(cls):\n        «return cls.n»\nprint(A.f())\n",
    "@classmethod\n    def part(cls):",
  ],
  [
    "await",
    "import asyncio\nasync def f(a):\n    «await asyncio.sleep(0)\n    b = a + 1»\n    return b\nprint(asyncio.run(f(1)))\n",
    "b = await part(a)",
  ],
  ["yield", "def f(a):\n    «yield a\n    a += 1»\n    yield a\nprint(list(f(1)))\n", "a = yield from part(a)"],
  [
    "returns on every path",
    "def f(a):\n    «if a:\n        return 1\n    return 2»\nprint(f(0), f(1))\n",
    "    return part(a)",
  ],
  [
    "an early return of a value",
    "def f(a):\n    «if a < 18:\n        return ''»\n    return 'yes'\nprint(f(9), f(40))\n",
    "    if result is not None:\n        return result",
  ],
  [
    "break",
    "def f():\n    for i in range(5):\n        «print(i)\n        if i > 1:\n            break»\n        print('on')\nf()\n",
    "        if part(i):\n            break",
  ],
  [
    "continue at the end of a pass",
    "def f():\n    t = 0\n    for i in range(5):\n        «if i % 2:\n            continue\n        t += i»\n    return t\nprint(f())\n",
    "t = part(i, t)",
  ],
  [
    "break, with a result",
    "def f():\n    t = 0\n    for i in range(5):\n        «t += i\n        if t > 2:\n            break»\n        print(t)\n    return t\nprint(f())\n",
    "done, t = part(t, i)\n        if done:\n            break",
  ],
  [
    "an early return of what may be None",
    "def f(a):\n    «if not a:\n        return a»\n    return 1\nprint(f(None), f(2))\n",
    "done, result = part(a)",
  ],
  [
    "an assignment that starts with type",
    "class A:\n    def f(self, n):\n        «type(self).n = n»\nA().f(1)\nprint(A.n)\n",
    "self.part(n)",
  ],
  [
    "a closure that reads before a write",
    "def f(n):\n    «g = lambda: n\n    print(g())\n    n = 5\n    print(g())»\nf(1)\n",
    "part(n)",
  ],
  ["a global", "n = 0\ndef f():\n    global n\n    «n += 1»\nf()\nprint(n)\n", "def part():\n    global n\n    n += 1"],
  [
    "top-level code",
    "a = 1\n«b = a + 1\nc = b * 2»\nprint(c)\n",
    "a = 1\n\n\ndef part():\n    b = a + 1\n    c = b * 2\n    return c\n\n\nc = part()\n",
  ],
  ["top-level code that a function sees", "def g():\n    return a\n«a = 1\nprint(g())»\n", "global a"],
  [
    "a write that a handler sees",
    "def f():\n    step = 0\n    try:\n        «step = 1\n        int('x')»\n    except ValueError:\n        print(step)\nf()\n",
    "nonlocal step",
  ],
  [
    "a write that a closure sees",
    "def f():\n    n = 0\n    def show(): print(n)\n    «n = 5\n    show()»\nf()\n",
    "nonlocal n",
  ],
  [
    "a closure that outlives a write",
    "def f():\n    n = 0\n    «g = lambda: n»\n    n = 5\n    return g()\nprint(f())\n",
    "    def part():",
  ],
  [
    "a variable that may have no value",
    "def f(a):\n    if a:\n        x = 1\n    «if a:\n        print(x)»\nf(0); f(1)\n",
    "    def part():",
  ],
  [
    "an expression in a comprehension",
    "def f(k):\n    return [«i * k» for i in range(3)]\nprint(f(2))\n",
    "[part(i, k) for",
  ],
  [
    "a string over several lines",
    "class A:\n    def f(self):\n        if 1:\n            «s = '''a\n      b'''»\n        return s\nprint(A().f())\n",
    "    s = '''a\n      b'''",
  ],
  ["a body on its header's line", "def f(a):\n    if a: «print(a)»\nf(1)\n", "if a: part(a)"],
  [
    "tabs and CRLF",
    "def f(a):\r\n\t«b = a\r\n\tprint(b)»\r\nf(1)\r\n",
    "def part(a):\r\n\tb = a\r\n\tprint(b)\r\n\r\n\r\n",
  ],
])("extracts a function: %s", async (_, text, expected) => {
  expect(await extracted("function", text)).toContain(expected);
});

test.each([
  [
    "variable",
    "def f(a):\n    # why\n    print(2 * («a + 1»))\nf(1)\n",
    "    part = a + 1\n    # why\n    print(2 * part)",
  ],
  [
    "variable",
    "def f(a):\n    if a: return «a + 1»\nprint(f(1))\n",
    "    if a:\n        part = a + 1\n        return part",
  ],
  ["variable", "print(sum(«i for i in range(3)»))\n", "part = (i for i in range(3))\nprint(sum(part))"],
  ["variable", "x = («1 +\n     2») * 3\nprint(x)\n", "part = (1 +\n     2)\nx = part * 3"],
  [
    "variable",
    "def g(): print('g'); return 1\nout = []\nout.append(«g()»)\nprint(out)\n",
    "part = g()\nout.append(part)",
  ],
  [
    "variable",
    "class A:\n    def __init__(self): self.xs = []\n    def f(self): self.xs.append(«input.__name__.upper()»)\nA().f()\n",
    "self.xs.append(part)",
  ],
  ["variable", "a = 3\nwhile a > «1 + 1»:\n    a -= 1\nprint(a)\n", "part = 1 + 1\nwhile a > part:"],
  [
    "constant",
    '"""Doc."""\nimport os\n\n\ndef f(a):\n    return a * («60 * 60») if a else os.sep\nprint(f(0))\n',
    "import os\n\n\npart = 60 * 60\n\n\ndef f",
  ],
  ["constant", "A = 2\ndef f(a):\n    return a in «[A, 3]»\nprint(f(2))\n", "A = 2\npart = [A, 3]\n"],
])("extracts a %s, case %#", async (kind, text, expected) => {
  expect(await extracted(kind, text)).toContain(expected);
});

const UNSAFE = "E_UNSAFE_REFACTORING";
const COUNTER = "n = 0\ndef bump():\n    global n\n    n += 1\n    return n\n";

test.each([
  [UNSAFE, "under this condition", "variable", `${COUNTER}print(True or «bump()»)\n`],
  [UNSAFE, "under this condition", "variable", "d = {}\nif not d: pass\nelif «d[1]»: pass\n"],
  [UNSAFE, "each pass", "variable", "a = 3\nwhile «a > 1»:\n    a -= 1\n"],
  [UNSAFE, "runs first", "variable", `${COUNTER}print(n, «bump()»)\n`],
  [UNSAFE, "runs first", "variable", `${COUNTER}print(bump(), «n + 1»)\n`],
  [UNSAFE, "runs first", "variable", "xs = [1, 2]\nprint(xs.pop(), «len(xs)»)\n"],
  [UNSAFE, "does not exist", "variable", "print([«i + 1» for i in range(2)])\n"],
  [UNSAFE, "prints the text", "variable", "a = 1\nprint(f'{«a + 1»=}')\n"],
  [UNSAFE, "as it is written", "constant", "import sys\nif sys.version_info >= («3», 9):\n    print(1)\n"],
  [UNSAFE, "counts the calls", "function", "import warnings\ndef f():\n    «warnings.warn('old', stacklevel=2)»\n"],
  [UNSAFE, "share one", "constant", "def f():\n    xs = «[]»\n    xs.append(1)\n"],
  [UNSAFE, "no fixed value", "constant", "def f(a):\n    return «a + 1»\n"],
  [UNSAFE, "sees the local", "function", "def f(a):\n    «print(locals())»\n"],
  [UNSAFE, "without a value", "function", "def f(a):\n    «if a:\n        x = 1»\n    if a:\n        print(x)\n"],
  [UNSAFE, "assigned here", "function", "def f(a):\n    if «(n := a) > 1»:\n        return n\n"],
  ["E_NAME_CONFLICT", "taken", "function", "def f(part):\n    «print(1)»\n"],
  ["E_NAME_CONFLICT", "taken", "variable", "part = 1\ndef f():\n    print(«2 + 3», part)\n"],
  [
    "E_NAME_CONFLICT",
    "already has",
    "function",
    "class A:\n    def f(self):\n        «print(self)»\nclass B(A):\n    def part(self): pass\n",
  ],
  ["E_INVALID_ARGUMENT", '"character":6},"end":{"line":1,"character":15}', "variable", "print(«1 + 2» * 3)\n"],
  ["E_INVALID_ARGUMENT", "nearest", "function", "«if 1:\n    a = 1»\n    b = 2\n"],
])("refuses with %s, saying %s, case %#", async (name, words, kind, text) => {
  const error = await rejectionOf(extracted(kind, text));
  expect(error).toMatchObject({ name, message: expect.stringContaining(words) });
});
