import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { Session } from "../../../src/tools/session/session.js";
import { outputOf } from "../../support/cases.js";
import { readTree, rejectionOf, writeTree } from "../../support/workspace.js";
import { refactored } from "./support.js";

// One folder serves all the tests, since starting the server takes longer than they do.
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-test-")));
const session = new Session({ root });
afterAll(async () => {
  await session.close();
  fs.rmSync(root, { recursive: true, force: true });
});

async function renamed(given, symbol, new_name = "fresh") {
  const files = typeof given === "string" ? { "main.py": given } : given;
  for (const entry of fs.readdirSync(root)) fs.rmSync(path.join(root, entry), { recursive: true });
  writeTree(root, files);
  const plan = await session.call("rename_plan", { path: Object.keys(files)[0], symbol, new_name });
  await session.call("workspace_apply_edit", { plan_id: plan.plan_id });
  const after = readTree(root);
  expect(outputOf(after, "python3 main.py")).toBe(outputOf(files, "python3 main.py"));
  return { after, plan };
}

const SHAPES =
  "class Base:\n    def old(self, k=1): return k\nclass Sub(Base):\n    def old(self, k=1): return super().old(k=k) + 1\ndef use(s): return s.old(k=2)\nprint(use(Base()), use(Sub()), getattr(Sub(), 'old')())\n";

// In each, every `old` must go.
test.each([
  ["overrides and untyped calls", SHAPES, "Sub.old"],
  ["a parameter through overrides", SHAPES.replaceAll("old", "m").replace(/\bk\b/g, "old"), "Base.m.old"],
  [
    "classes that are used alike",
    "class A:\n    def old(self): return 1\nclass B:\n    def old(self): return 2\ndef f(xs): return [x.old() for x in xs]\nprint(f([A(), B()]))\n",
    "A.old",
  ],
  [
    "an untyped call among arguments",
    "class A:\n    def old(self): return 1\ndef f(a): print(a.old())\nf(A())\n",
    "A.old",
  ],
  [
    "a protocol",
    "from typing import Protocol\nclass P(Protocol):\n    def old(self) -> int: ...\nclass A:\n    def old(self) -> int: return 1\ndef f(p: P): return p.old()\nprint(f(A()))\n",
    "P.old",
  ],
  [
    "a dataclass field",
    "from dataclasses import dataclass, replace\n@dataclass\nclass A:\n    old: int\nprint(replace(A(old=1), old=2).old)\n",
    "A.old",
  ],
  [
    "slots and a property",
    "class A:\n    __slots__ = ('old',)\n    def __init__(self): self.old = 1\nclass B(A):\n    @property\n    def old(self): return 2\n    @old.setter\n    def old(self, v): pass\nprint(A().old, B().old)\n",
    "A.old",
  ],
  [
    "partial and constructors",
    "from functools import partial\nclass A:\n    def __init__(self, old): self.v = old\nclass B(A): pass\nprint(partial(A, old=1)().v, B(old=2).v)\n",
    "A.__init__.old",
  ],
  [
    "exports, patches and other platforms",
    {
      "p/m.py": "import sys\n__all__ = ['old']\ndef old(): return 1\nif sys.platform == 'win32':\n    old()\n",
      "p/__init__.py": "from .m import *\n__all__ = ['old']\n",
      "pyproject.toml": "[project.scripts]\nrun = 'p.m:old'\n",
      "main.py":
        "import p\nfrom p import old as o\nfrom unittest.mock import patch\nwith patch('p.old', lambda: 2):\n    print(p.old(), o())\n",
    },
    "old",
  ],
  [
    "a keyword through functions that pass their options on",
    `class A:
    def __init__(self, old=0): self.v = old
class B(A):
    def __init__(self, k=0, **more): super().__init__(**more)
def make(cls=None, **options):
    if cls is None:
        cls = B
    options.setdefault("old", 1)
    return cls(**options)
def run(f, **options): return f(**options)
given = {"old": 3}
print(make().v, make(old=2).v, B(**given).v, A(**dict(old=4)).v, run(A, old=5).v)
`,
    "A.__init__.old",
  ],
  [
    "a stub, and a name that is set on its module",
    {
      "m.py": "def old(): return 1\ndef use(): return old()\n",
      "m.pyi": "def old() -> int: ...\ndef use() -> int: ...\n",
      "main.py": "import m\nsetattr(m, 'old', lambda: 2)\nprint(m.use())\n",
    },
    "old",
  ],
  ["a type variable", "from typing import TypeVar\nold = TypeVar('old')\ndef f(x: old) -> old: return x\n", "old"],
  [
    "a fixture",
    {
      "tests/conftest.py": "import pytest\n@pytest.fixture\ndef old(): return 1\n",
      "tests/test_a.py":
        "import pytest\ndef test_a(old): assert old\n@pytest.mark.usefixtures('old')\ndef test_b(): pass\n",
      "main.py": "",
    },
    "old",
  ],
  [
    "a column of a test's table",
    {
      "test_a.py": "import pytest\n@pytest.mark.parametrize('a,old', [(1, 2)])\ndef test_a(a, old): assert a < old\n",
      "main.py": "",
    },
    "test_a.old",
  ],
  [
    "the field of a named tuple",
    'from typing import NamedTuple\nclass P(NamedTuple):\n    old: int\n    y: int\n    @classmethod\n    def make(cls): return cls(old=3, y=4)\np = P(old=1, y=2)\nprint(p.old, p._replace(old=5).old, P.make().old)\nmatch p:\n    case P(old=1): print("one")\n',
    "P.old",
  ],
  [
    "the key of a typed dictionary",
    'from typing import TypedDict\nclass Row(TypedDict):\n    old: int\ndef f(r: Row): return r["old"] + r.get("old", 0)\na: Row = {"old": 1}\nprint(f(a), f(Row(old=2)), f({"old": 3}))\n',
    "Row.old",
  ],
  [
    "an enum member that is looked up",
    'from enum import Enum\nclass C(Enum):\n    old = 1\nprint(C.old.value, C["old"].value)\n',
    "C.old",
  ],
  [
    "an attribute in a format and a getter",
    'from operator import attrgetter\nclass A:\n    def __init__(self): self.old = 2\nprint("{0.old} {a.old}".format(A(), a=A()), attrgetter("old")(A()))\n',
    "A.old",
  ],
  [
    "a parameter of __call__",
    "class A:\n    def __call__(self, old): return old\na = A()\nprint(a(old=1), A()(old=2))\n",
    "A.__call__.old",
  ],
  ["a parameter of a callback", "def cb(old): return old\ndef run(f): return f(old=1)\nprint(run(cb))\n", "cb.old"],
  ["an alias", "import json as old\nprint(old.dumps(1))\n", "old"],
  [
    "a field that a dictionary fills",
    'from dataclasses import dataclass, field\n@dataclass\nclass U:\n    old: str\n    @classmethod\n    def of(cls, n): return cls(old=n)\ndata = {"old": "a"}\nprint(U(**data).old, U.of("b").old)\n',
    "U.old",
  ],
  [
    "an attribute of what a library hands back",
    "import copy\nclass A:\n    old = 1\ndef f(a): return copy.copy(a).old\nprint(f(A()))\n",
    "A.old",
  ],
  [
    "a keyword for a thread",
    'import threading\ndef work(old): print(old)\nt = threading.Thread(target=work, kwargs={"old": 1}); t.start(); t.join()\n',
    "work.old",
  ],
  ["a keyword through a table", 'def a(old): return old\nT = {"a": a}\nprint(T["a"](old=1))\n', "a.old"],
  [
    "what a package with stubs passes on unmentioned",
    {
      "p/m.py": "def old(): return 1\n",
      "p/m.pyi": "def old() -> int: ...\n",
      "p/__init__.py": "from .m import *\n",
      "p/__init__.pyi": "from .m import *\n",
      "main.py": "import p\nprint(p.old())\n",
    },
    "old",
  ],
])("renames %s", async (_, files, symbol) => {
  const { after, plan } = await renamed(files, symbol);
  expect(Object.values(after).join("")).not.toMatch(/\bold\b/);
  expect(plan.verification.status).toBe("passed");
});

test("leaves the same name on other objects alone", async () => {
  const text =
    "class A:\n    def count(self): return 1\ndef f(xs): return xs.count(1)\ndef g(a): return a.count()\nprint(f([1]), g(A()))\n";
  expect((await renamed(text, "A.count")).after["main.py"]).toContain("xs.count(1)\ndef g(a): return a.fresh()");
});

test("leaves a member alone that is passed to a function of its name", async () => {
  const text = "def real(n): return n\ndef f(x): return real(x.real)\nprint(f(2))\n";
  expect((await renamed(text, "real")).after["main.py"]).toContain("fresh(x.real)");
});

test("keeps the __private members of a class and its heir apart", async () => {
  const text =
    "class A:\n    def __init__(self): self.__x = 2\n    def g(self): return self.__x\nclass B(A):\n    def __init__(self):\n        super().__init__(); self.__x = 3\n    def h(self): return self.__x\nprint(B().g(), B().h())\n";
  expect((await renamed(text, "A.__x")).after["main.py"]).toContain("def h(self): return self.__x");
});

test("is partial where a test expects the name of an enum member in text", async () => {
  const text = "import enum\nclass C(enum.Enum):\n    old = 1\ndef test():\n    assert str(C.old) == 'C.old'\n";
  expect((await renamed(text, "C.old")).plan.verification.status).toBe("partial");
});

test("is partial where a use could belong to either of two classes", async () => {
  const text = "class A:\n    def old(self): pass\nclass B:\n    def old(self): pass\ndef f(x): x.old()\n";
  expect((await renamed(text, "A.old")).plan.verification.status).toBe("partial");
});

test.each([
  ["E_NAME_CONFLICT", "def f(old):\n    return len(old)\n", "f.old", "len"],
  [
    "E_NAME_CONFLICT",
    "class A:\n    def old(self): pass\nclass B(A):\n    def __init__(self): self.x = 1\n",
    "A.old",
    "x",
  ],
  ["E_UNSAFE_REFACTORING", "def f(old): pass\nfor options in [{'old': 1}]: f(**options)\n", "f.old", "x"],
  [
    "E_UNSAFE_REFACTORING",
    'class V:\n    def visit(self, kind): return getattr(self, f"visit_{kind}")()\n    def visit_num(self): return 1\nprint(V().visit("num"))\n',
    "V.visit_num",
    "x",
  ],
  ["E_UNSAFE_REFACTORING", "def _a(): pass\nfor n in ['a']: globals()[f'_{n}']()\n", "_a", "x"],
  ["E_UNSAFE_REFACTORING", "import web\n@web.route('/<old>')\ndef f(old): pass\n", "f.old", "x"],
  ["E_UNSAFE_REFACTORING", { "test_a.py": "def test_a(tmp_path): pass\n" }, "test_a.tmp_path", "x"],
  ["E_UNSAFE_REFACTORING", "class A:\n    def old(self): pass\nA().old()\n", "A.old", "__x"],
  [
    /E_UNSAFE_REFACTORING|E_RENAME_REJECTED/,
    "import threading\nclass A(threading.Thread):\n    def run(self): pass\n",
    "A.run",
    "x",
  ],
])("refuses with %s, case %#", async (name, ...request) => {
  expect((await rejectionOf(renamed(...request))).name).toMatch(name);
});

test("the alias of a name that only one branch binds stays in that branch", async () => {
  const files = {
    "a.py": 'if __name__ == "__main__":\n    shown = 1\n    print(shown)\n',
    "main.py": "import a\nprint(a.__name__)\n",
  };
  const args = { path: "a.py", symbol: "shown", new_name: "seen", keep_exported_name: true };
  const { after } = await refactored(files, "rename_plan", args);
  expect(after["a.py"]).toContain("    seen = 1\n    shown = seen\n    print(seen)\n");
});
