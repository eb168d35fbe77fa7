import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

const text = (...lines) => `${lines.join("\n")}\n`;
const move = async (files, args, options) =>
  (await refactored(files, "move_plan", { path: "a.py", destination: "b.py", ...args }, options)).after;

const ROUTES = text("ROUTES = []", "def route(f):", "    ROUTES.append(f.__name__)", "    return f");

test("a function that registers itself keeps its turn", async () => {
  const a = ROUTES + ["one", "two", "three"].map((name) => `@route\ndef ${name}(): pass\n`).join("");
  const files = { "a.py": a, "main.py": "from a import two\nimport a\nprint(a.ROUTES, two())\n" };
  const after = await move(files, { symbol: "two" });
  expect(after["a.py"]).toContain("def one(): pass\nimport b  # noqa: E402, F401\n@route");
});

test("a decorator that only wraps, and a value that is only built, leave nothing behind", async () => {
  const tools = text(
    "import functools",
    "class Pool:",
    "    def __init__(self): self.jobs = []; self.jobs.append(1)",
    "def logged(f):",
    "    @functools.wraps(f)",
    "    def run():",
    "        print('call')",
    "        return f()",
    "    run.is_logged = True",
    "    return run",
  );
  const a = text(
    "from tools import Pool, logged",
    "KEPT = Pool()",
    "POOL = Pool()",
    "@logged",
    "def g(): return POOL.jobs",
  );
  const files = { "tools.py": tools, "a.py": a, "main.py": "from a import g\nprint(g())\n" };
  const after = await move(files, { symbols: ["POOL", "g"] });
  expect(after["a.py"]).toBe("from tools import Pool\nKEPT = Pool()\n");
  expect(after["main.py"]).toBe("from b import g\nprint(g())\n");
});

test.each([
  ["a subclass that is listed", "class Base: pass\nclass g(Base): pass\n", "print(len(a.Base.__subclasses__()))"],
  ["a hierarchy", "class Base: pass\nclass g(Base): pass\nclass C(g, Base): pass\n", "print(len(a.C.__mro__))"],
  [
    "a class whose base is sealed later",
    "class Base: pass\nclass g(Base): pass\nBase.__init_subclass__ = None\n",
    "print(a.g.__name__)",
  ],
  ["a value that later code changes", "L = [1]\ng = len(L)\nL.append(2)\n", "print(a.g)"],
  ["an effect after another", "print(1)\ng = print(2)\nprint(3)\n", "print(a.g)"],
  ["a copy of a registry", `${ROUTES}g = list(ROUTES)\n@route\ndef late(): pass\n`, "print(a.g)"],
])("moves %s", async (_, a, main) => {
  expect((await move({ "a.py": a, "main.py": `import a\n${main}\n` }, { symbol: "g" }))["b.py"]).toMatch(/\bg\b/);
});

test("defers an import that would close a cycle through a third module", async () => {
  const files = {
    "b.py": "DASH = '-'\n",
    "c.py": "from b import DASH\nclass Good: code = DASH\n",
    "a.py": "from c import Good\ndef g():\n    return Good.code\nKEPT = 1\n",
    "main.py": "from a import g\nprint(g())\n",
  };
  expect((await move(files, { symbol: "g" }))["b.py"]).toContain("def g():\n    from c import Good\n");
});

test("names that both modules define alike, and a built-in that one passes on, are no conflict", async () => {
  const head = "import logging\nlog = logging.getLogger(__name__)\n";
  const files = {
    "compat.py": "str = str\n",
    "a.py": `${head}def g():\n    log.debug('')\n    return str(1)\n`,
    "b.py": `from compat import str\n${head}`,
    "main.py": "from a import g\nprint(g())\n",
  };
  expect((await move(files, { symbol: "g" }, { verify: true }))["b.py"]).not.toContain("from a");
});

test.each([
  [{ symbol: "g" }, "x/y/z/b.py", 'os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "m.txt"'],
  [{ kind: "file" }, "b.py", 'Path(__file__).resolve().parent.joinpath("x") / "m.txt"'],
])("moved code goes on finding its folder: %j", async (args, destination, expected) => {
  const a = text(
    "import os",
    "from pathlib import Path",
    "def g():",
    '    return open(os.path.join(os.path.dirname(__file__), "m.txt")).read(), (Path(__file__).resolve().parent / "m.txt").read_text()',
  );
  const files = { "x/__init__.py": "", "x/m.txt": "m", "x/a.py": a, "main.py": "from x.a import g\nprint(g())\n" };
  expect((await move(files, { path: "x/a.py", destination, ...args }))[destination]).toContain(expected);
});

test("a module that a move empties goes, and new imports are sorted and wrapped", async () => {
  const long = "a_function_with_quite_a_long_name_indeed";
  const files = {
    "a.py": `"""Tools."""\ndef ${long}():\n    return 1\n`,
    "m.py": "M = 1\n",
    "z.py": `def ${long}_too():\n    return 2\n`,
    "main.py": `import os\n\nfrom a import ${long}\nfrom m import M\nfrom z import ${long}_too\n\nprint(${long}(), M)\n`,
  };
  const after = await move(files, { symbol: long, destination: "z.py" });
  expect(after).not.toHaveProperty(["a.py"]);
  expect(after["z.py"]).toContain("# Tools.");
  expect(after["main.py"]).toMatch(/^import os\n\nfrom m import M\nfrom z import \(\n {4}\w+,\n {4}\w+,\n\)\n\nprint/);
});

test.each([
  ["", "import m\nimport z\n"],
  ["print(__doc__)\n", "import z\nimport m\n"],
])("the import of a renamed module is sorted, unless that would reorder effects: %j", async (effect, expected) => {
  const files = { "a.py": `"a"\n${effect}`, "m.py": `"m"\n${effect}`, "main.py": "import a\nimport m\n" };
  expect((await move(files, { kind: "file", destination: "z.py" }))["main.py"]).toBe(expected);
});

test("keeps an exported name, and its place in __all__", async () => {
  const files = {
    "a.py": "__all__ = ['f', 'g']\ndef f(): return 1\ndef g(): return f()\n",
    "b.py": "__all__ = ['h']\ndef h(): pass\n",
    "main.py": "from a import *\nimport a\nprint(g(), a.g())\n",
  };
  const after = await move(files, { symbol: "g", keep_exported_name: true }, { verify: true });
  expect(after["main.py"]).toBe(files["main.py"]);
  expect(after["a.py"]).toContain("__all__ = ['f', 'g']");
  expect(after["b.py"]).toContain("__all__ = ['h', 'g']");
});

test("merges a module into another", async () => {
  const files = {
    "a.py":
      "import math\nimport b\nLIMIT = 9\ntry:\n    import json\nexcept ImportError:\n    json = None\ndef g():\n    return math.ceil(b.RATE), LIMIT\n",
    "b.py": "import a\nRATE = 1.5\nLIMIT = 9\ndef h():\n    return a.g()\n",
    "star.py": "from a import *\nS = g()\n",
    "main.py":
      "import a\nimport star\nfrom a import math\nfrom b import h\nprint(a.g(), h(), math.pi, star.S, a.json.dumps(1))\n",
  };
  const after = await move(files, { kind: "merge" }, { verify: true });
  expect(after).not.toHaveProperty(["a.py"]);
  expect(after["b.py"]).not.toMatch(/import [ab]\b|LIMIT = 9[^$]*LIMIT = 9/);
});

test("refuses to move a module's __getattr__", async () => {
  const files = { "a.py": "def __getattr__(name): return 1\n", "main.py": "import a\nprint(a.x)\n" };
  expect((await rejectionOf(move(files, { symbol: "__getattr__" }))).message).toContain("Python looks for");
});

test("refuses a merge after which an effect would run for other importers", async () => {
  const files = { "a.py": "print('a')\n", "b.py": "B = 1\n", "x.py": "import a\n", "main.py": "import b\n" };
  expect((await rejectionOf(move(files, { kind: "merge" }))).message).toContain("would begin to import");
});

test.each(["", "[tool.pyright]\nreportUnusedImport = false\n"])(
  "the checker knows the import roots: %j",
  async (more) => {
    const { call } = openSession({
      "pyproject.toml": `[tool.setuptools.packages.find]\nwhere = ["lib"]\n${more}`,
      "lib/shop/__init__.py": "",
      "lib/shop/till.py": "class Till:\n    def total(self) -> int:\n        return 1\n",
      "test/check.py": "from shop.till import Till\nprint(Till().total())\n",
    });
    const moved = await call("move_plan", { path: "lib/shop/till.py", destination: "lib/shop/desk.py" });
    expect(moved.verification).toMatchObject({ status: "passed", new_errors: [] });
    const renamed = await call("rename_plan", { path: "lib/shop/till.py", symbol: "Till.total", new_name: "sum" });
    expect(renamed.verification.status).toBe("passed");
    expect(JSON.stringify(renamed.edits)).toContain("test/check.py");
  },
);

test("keeps an import of a submodule that another file reaches through its package", async () => {
  const files = {
    "shop/__init__.py": "",
    "shop/till.py": "N = 1\n",
    "a.py": "import os\nimport shop.till\n",
    "main.py": "import a\nimport shop\nprint(shop.till.N)\n",
  };
  const { after } = await refactored(files, "delete_plan", { kind: "unused_imports", path: "a.py" });
  expect(after["a.py"]).toBe("import shop.till\n");
});

test("a function that is extracted from typed code is typed", async () => {
  const main =
    "def f(n: int) -> str:\n    half = n / 2\n    label = str(half + n)\n    return label * 2\nprint(f(1))\n";
  const args = { kind: "function", path: "main.py", text: "label = str(half + n)", name: "g" };
  const { after } = await refactored({ "main.py": main }, "extract_plan", args, { verify: true });
  expect(after["main.py"]).toMatch(/def g\((half: float, n: int|n: int, half: float)\) -> str:/);
});
