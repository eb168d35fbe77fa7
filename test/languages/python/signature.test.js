import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

async function changed(text, args, more = {}, options = {}) {
  const request = { path: "main.py", symbol: "f", ...args };
  return await refactored({ "main.py": text, ...more }, "signature_plan", request, options);
}

const F = "def f(a, b=2):\n    return a\n";
const add = (fields) => ({ add: [{ name: "c", ...fields }] });
const [REQUIRED, OPTIONAL] = [add({ value: "7" }), add({ default: "0", value: "7" })];
const OBJECT = { to_object: { name: "Pair", parameters: ["a", "b"] } };

test.each([
  ["after a default", `${F}print(f(1), f(1, 3))\n`, REQUIRED, ["(a, b=2, *, c)", "f(1, c=7), f(1, 3, c=7)"]],
  ["first", `${F}print(f(1), f(a=1))\n`, add({ value: "7", before: "a" }), ["f(c, a, b=2)", "f(7, 1), f(7, a=1)"]],
  ["between", `${F}print(f(1, 3))\n`, add({ default: "0", before: "b" }), ["f(a, c=0, b=2)", "f(1, b=3)"]],
  ["beside spreads", `${F}print(f(*[1], **{}), f(1, 2, *[]))\n`, OPTIONAL, ["f(*[1], c=7, **{}), f(1, 2, *[], c=7)"]],
  ["after *args", "def f(a, *r):\n    return r\nprint(f(1, 2))\n", REQUIRED, ["f(a, *r, c)", "f(1, 2, c=7)"]],
  [
    "before *args",
    "def f(a, *r):\n    return r\nprint(f(1, 2), f(1, *[3]), f(1))\n",
    add({ default: "0", before: "*r" }),
    ["f(a, c=0, *r)", "f(1, 0, 2), f(1, 0, *[3]), f(1))"],
  ],
  [
    "to a generator",
    "def f(a):\n    return list(a)\nprint(f(x for x in 'ab'))\n",
    REQUIRED,
    ["f((x for x in 'ab'), 7)"],
  ],
  ["to an empty list", "def f():\n    return 1\nprint(f())\n", REQUIRED, ["def f(c)", "f(7)"]],
  [
    "to a tall list",
    "def f(\n    a,  # first\n):\n    return a\nprint(f(\n    1,\n))\n",
    add({ type: "Path | None", default: "None", value: "None" }),
    ["from pathlib import Path\n", "    a,  # first\n    c: Path | None = None,\n)", "    1,\n    c=None,\n)"],
  ],
  [
    "through a decorator that passes everything on",
    `def log(g):\n    def run(*a, **k):\n        return g(*a, **k)\n    return run\n@log\n${F}print(f(1))\n`,
    OPTIONAL,
    ["f(1, c=7)"],
  ],
  ["nothing for a value", `${F}print(list(map(f, [1])))\n`, add({ default: "0" }), ["f(a, b=2, c=0)", "map(f, [1])"]],
])("adds %s", async (_, text, args, expected) => {
  const { after } = await changed(text, args);
  for (const each of expected) expect(after["main.py"]).toContain(each);
});

test.each([
  ["by position and by name", `${F}print(f(1), f(f(1, 2), 3), f(b=4, a=1))\n`, ["def f(a):", "f(1), f(f(1)), f(a=1)"]],
  ["the last after the star", "def f(a, *, b):\n    return a\nprint(f(1, b=2))\n", ["def f(a):", "f(1)"]],
  ["what is only passed on", "def f(a, b):\n    return a and f(a - 1, b)\nprint(f(2, 0))\n", ["f(a - 1)"]],
  ["an import with it", `import os\nimport sys\n${F}print(f(sys.maxsize, os.sep))\n`, [/^import sys\n/]],
  [
    "its Sphinx entry",
    'def f(a, b):\n    """Do.\n\n    :param a: one\n    :param b: two,\n        long\n    :type b: int\n    :return: it\n    """\n',
    ["    :param a: one\n    :return: it\n"],
  ],
  [
    "its Google entry",
    'def f(b, a):\n    """Do.\n\n    Args:\n        b (int): two,\n            long\n        a: one\n\n    Returns:\n        b: no\n    """\n',
    ["Args:\n        a: one\n\n    Returns:\n        b: no\n"],
  ],
  [
    "its NumPy entry",
    'def f(a, b):\n    """Do.\n\n    Parameters\n    ----------\n    a : int\n        one\n    b : int\n        two\n\n    Returns\n    -------\n    b\n    """\n',
    ["        one\n\n    Returns\n    -------\n    b\n"],
  ],
])("removes %s", async (_, text, expected) => {
  const { after } = await changed(text, { remove: ["b"] });
  for (const each of expected) expect(after["main.py"]).toMatch(each);
});

test("reaches overrides, forwarders and constructions, and imports what a value needs", async () => {
  const more = {
    "units.py": "GRAM = 1\n",
    "scales.py": `class Scale:
    def __init__(self, load: int) -> None:
        self.load = load

    def weigh(self, load: int) -> int:
        return load

    @classmethod
    def make(cls) -> "Scale":
        return cls(load=1)


class Logged(Scale):
    def weigh(self, *args, **kwargs):
        return super().weigh(*args, **kwargs)


class Beam(Scale):
    def weigh(self, load: int) -> int:
        return Scale.weigh(self, load) * 2
`,
  };
  const main = "from scales import Beam, Logged\n\nprint(Beam(1).weigh(2), Logged.make().weigh(load=3))\n";
  const tare = { path: "scales.py", add: [{ name: "tare", type: "int", value: "GRAM" }] };
  const { after, plan } = await changed(main, { ...tare, symbol: "Scale.weigh" }, more, { verify: true });
  expect(plan.verification).toMatchObject({ status: "passed", checks: { bindings: "passed" } });
  expect(after["main.py"]).toContain(
    "from units import GRAM\n\nprint(Beam(1).weigh(2, GRAM), Logged.make().weigh(load=3, tare=GRAM))",
  );
  expect(after["scales.py"]).toContain("super().weigh(*args, **kwargs)");
  const built = await changed(main, { ...tare, symbol: "Scale" }, more);
  expect(built.after["scales.py"]).toContain("cls(load=1, tare=GRAM)");
});

test("gathers parameters into a dataclass, beside the function or in a new module", async () => {
  const legs =
    'from collections import Counter\n\n\ndef f(n, a: Counter, b=2):\n    b += 1\n    return f"{a} {b}" * n\n';
  const main = "import legs\n\nxs = [1, 2, 3]\nprint(legs.f(1, xs.pop(), xs.pop()), legs.f(b=5, a=4, n=2))\n";
  const { after } = await changed(main, { path: "legs.py", ...OBJECT }, { "legs.py": legs });
  expect(after["legs.py"]).toBe(
    'from collections import Counter\nfrom dataclasses import dataclass\nfrom typing import Any\n\n\n@dataclass\nclass Pair:\n    a: Counter\n    b: Any = 2\n\n\ndef f(n, pair: Pair):\n    b = pair.b\n    b += 1\n    return f"{pair.a} {b}" * n\n',
  );
  expect(after["main.py"]).toContain("legs.f(1, Pair(a=xs.pop(), b=xs.pop())), legs.f(pair=Pair(b=5, a=4), n=2)");
  const apart = { path: "legs.py", to_object: { ...OBJECT.to_object, destination: "pairs.py" } };
  const moved = (await changed(main, apart, { "legs.py": legs })).after;
  expect(moved["pairs.py"]).toContain(
    "from collections import Counter\nfrom dataclasses import dataclass\nfrom typing import Any\n\n\n@dataclass",
  );
  expect(moved["legs.py"]).toMatch(/^from pairs import Pair\n/);
});

test.each([
  ["uses a", F, { remove: ["a"] }],
  ["has an effect", `${F}f(1, print())\n`, { remove: ["b"] }],
  ["this may pass b", `${F}f(1, **{})\n`, { remove: ["b"] }],
  ["may fill a parameter", `${F}f(*[1, 2])\n`, { remove: ["b"] }],
  ["used as a value", `${F}list(map(f, [1]))\n`, REQUIRED],
  ["c is taken", "c = 1\ndef f():\n    return c\n", REQUIRED],
  ["go to the new parameter", "def f(**k):\n    return k\nf(c=1)\n", OPTIONAL],
  ["no module declares it", `${F}f(1)\n`, add({ value: "nowhere" })],
  ["not yet bound", `${F}f(1)\nlate = 1\n`, add({ value: "late" })],
  ["not one expression", F, add({ value: "1, 2" })],
  ["mutable default", "def f(a, b=[]):\n    pass\n", OBJECT],
  [
    "only one type",
    "from typing import overload\n@overload\ndef f(a: int, b): ...\n@overload\ndef f(a: str, b): ...\ndef f(a, b): ...\n",
    OBJECT,
  ],
  ["locals", "def f(a, b):\n    return locals()\n", OBJECT],
])("refuses: %s", async (reason, text, args) => {
  expect((await rejectionOf(changed(text, args))).message).toContain(reason);
});
