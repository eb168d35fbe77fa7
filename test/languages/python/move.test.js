import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf } from "../../support/workspace.js";
import { refactored } from "./support.js";

const SHOP = {
  "shop/__init__.py": "",
  "shop/rates.py": "RATE = 3\n",
  "shop/till.py": "from .rates import RATE\n\n\ndef total(n):\n    return n * RATE\n",
  "shop/cart.py": "from . import rates, till\nfrom .till import total\n\nBOTH = till.total(1), total(rates.RATE)\n",
  "bank/__init__.py": "",
};

async function moved(files, path, destination, kind = "file", options = {}) {
  return (await refactored({ ...SHOP, ...files }, "move_plan", { kind, path, destination }, options)).after;
}

test.each([
  ["import shop.till\nprint(shop.till.total(1))\n", "bank/till.py", "import bank.till\nprint(bank.till.total(1))\n"],
  ["import shop.till as t\nprint(t.total(1))\n", "bank/till.py", "import bank.till as t\n"],
  [
    "from shop import cart, till  # both\nprint(till.total(1), cart.BOTH)\n",
    "bank/desk.py",
    "from shop import cart  # both\nfrom bank import desk\nprint(desk.total(1)",
  ],
  [
    "from shop import (\n    cart,\n    till,\n)\nprint(till.total(1))\n",
    "till.py",
    "import till\nfrom shop import (\n    cart,\n)\n",
  ],
  ["from shop import till\ndesk = 1\nprint(till.total(desk))\n", "shop/desk.py", "from shop import desk as till\n"],
  ["import shop.till\nbank = 2\nprint(shop.till.total(bank))\n", "bank/till.py", "import bank.till as bank_till\n"],
  [
    "import shop.cart\nprint(shop.till.total(1), shop.cart.BOTH)\n",
    "bank/till.py",
    "import bank.till\nimport shop.cart\n",
  ],
  ["from shop.till import *\nprint(total(1))\n", "shop/a/b/till.py", "from shop.a.b.till import *"],
  [
    "import importlib\nprint(importlib.import_module('shop.till').total(1), 'shop.till')\n",
    "bank/till.py",
    "('bank.till').total(1), 'shop.till')",
  ],
  [
    "from shop import till, cart\nprint(till.total(1), cart.BOTH)\n",
    "shop/till/__init__.py",
    "from shop import till, cart\n",
  ],
])("moves a file, case %#", async (main, destination, expected) => {
  expect((await moved({ "main.py": main }, "shop/till.py", destination))["main.py"]).toContain(expected);
});

test("keeps relative imports relative, and makes a new folder a package", async () => {
  const after = await moved({ "main.py": "import shop.cart\n" }, "shop/till.py", "shop/front/till.py");
  expect(after).toMatchObject({
    "shop/front/__init__.py": "",
    "shop/front/till.py": expect.stringContaining("from ..rates import RATE"),
    "shop/cart.py": expect.stringContaining(
      "from . import rates\nfrom .front import till\nfrom .front.till import total",
    ),
  });
});

test("follows a submodule that its package lists and imports", async () => {
  const files = {
    "shop/__init__.py": "from . import till\n__all__ = ['till']\n",
    "main.py": "import shop\nprint(shop.till.total(1))\n",
  };
  const after = await moved(files, "shop/till.py", "shop/desk.py");
  expect(after["shop/__init__.py"]).toBe("from . import desk\n__all__ = ['desk']\n");
});

test("renames a package in a src layout, with its manifest", async () => {
  const manifest = (name) =>
    `[project]\nname = "shop"\n\n[project.scripts]\nshop = "${name}.till:total"\n\n[tool.hatch.build]\npackages = ["src/${name}"]\n`;
  const files = {
    ...Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`src/${path}`, text])),
    "pyproject.toml": manifest("shop"),
    "main.py": "import shop.cart\nfrom shop.till import total\nprint(shop.cart.BOTH, total(1))\n",
  };
  const args = { kind: "directory", path: "src/shop", destination: "src/store" };
  const { after } = await refactored(files, "move_plan", args, {
    run: "PYTHONPATH=src python3 -B main.py",
    verify: true,
  });
  expect(after["main.py"]).toBe(files["main.py"].replaceAll("shop", "store"));
  expect(after["pyproject.toml"]).toBe(manifest("store"));
  expect(after["src/store/cart.py"]).toBe(SHOP["shop/cart.py"]);
});

test("moves a package into another", async () => {
  const main = "import shop\nfrom shop import cart\nprint(cart.BOTH, shop.cart.BOTH)\n";
  expect((await moved({ "main.py": main }, "shop", "bank/shop", "directory"))["main.py"]).toContain(
    "from bank.shop import cart",
  );
});

test.each([
  ["E_NAME_CONFLICT", "json.py"],
  ["E_INVALID_NAME", "shop/my-till.py"],
])("refuses a file move with %s", async (name, destination) => {
  expect((await rejectionOf(moved({ "main.py": "import json\n" }, "shop/till.py", destination))).name).toBe(name);
});

test("refuses to move a module out of a package when each imports the other", async () => {
  const files = { "shop/__init__.py": "from .till import total\n", "main.py": "from shop.till import total\n" };
  expect((await rejectionOf(moved(files, "shop/till.py", "bank/till.py"))).message).toContain("import each other");
});

async function movedSymbol(files, symbol, destination = "b.py") {
  const kind = destination in files ? "symbol" : "to_module";
  return (await refactored(files, "move_plan", { kind, path: "a.py", symbol, destination })).after;
}

test("moves a function with its comment and imports, and redirects its users", async () => {
  const after = await movedSymbol(
    {
      "a.py":
        "import math\nimport os\n\n\n# Rounds up.\ndef up(n):\n    return math.ceil(n)\n\n\ndef f():\n    return up(1.5), os.sep\n",
      "main.py": "import a\nfrom a import f, up\nprint(f(), up(1), a.up(2))\n",
    },
    "up",
  );
  expect(after).toEqual({
    "a.py": "import os\nfrom b import up\n\n\ndef f():\n    return up(1.5), os.sep\n",
    "b.py": "import math\n\n\n# Rounds up.\ndef up(n):\n    return math.ceil(n)\n",
    "main.py": "import b\nfrom a import f\nfrom b import up\nprint(f(), up(1), b.up(2))\n",
  });
});

test("moves a class ahead of the code that uses it at its destination", async () => {
  const files = {
    "a.py": "K = 2\n\n\nclass A:\n    k = K\n",
    "b.py": "from a import A\n\n\nclass B(A):\n    pass\n",
    "main.py": "from b import B\nprint(B.k)\n",
  };
  expect((await movedSymbol(files, "A"))["b.py"]).toBe(
    "from a import K\n\n\nclass A:\n    k = K\n\n\nclass B(A):\n    pass\n",
  );
});

test("avoids a cycle by taking a helper along, or importing it on a call", async () => {
  const a =
    "def _h():\n    return 1\ndef shared():\n    return 2\ndef g():\n    return _h() + shared()\ndef f():\n    return g() + shared()\n";
  const after = await movedSymbol({ "a.py": a, "main.py": "from a import g, f\nprint(g(), f())\n" }, "g");
  expect(after["b.py"]).toBe(
    "def _h():\n    return 1\n\n\ndef g():\n    from a import shared\n\n    return _h() + shared()\n",
  );
});

test("imports a type for the checker alone where it would close a cycle", async () => {
  const a = "from __future__ import annotations\nclass g:\n    def m(self) -> C: return C()\nclass C(g): pass\n";
  const after = await movedSymbol({ "a.py": a, "main.py": "from a import C, g\nprint(g().m() and C() and 1)\n" }, "g");
  expect(after["b.py"]).toContain("if TYPE_CHECKING:\n    from a import C\n");
});

test.each(["shop/desk.py", "bank/till.py"])("keeps a submodule that its package uses unimported: %s", async (to) => {
  const init = "from .till import total\ndef one():\n    return till.total(1)\n";
  const main = "import shop\nprint(shop.one())\n";
  expect(await moved({ "shop/__init__.py": init, "main.py": main }, "shop/till.py", to)).toHaveProperty([to]);
});

test("takes along what code needs from a script, which cannot be imported", async () => {
  const files = { "main.py": "RATE = 3\n\n\ndef g(n):\n    return n * RATE\n\n\nprint(g(1), RATE)\n" };
  const { after } = await refactored(files, "move_plan", {
    kind: "to_module",
    path: "main.py",
    symbol: "g",
    destination: "b.py",
  });
  expect(after).toEqual({
    "main.py": "from b import RATE, g\n\nprint(g(1), RATE)\n",
    "b.py": "RATE = 3\n\n\ndef g(n):\n    return n * RATE\n",
  });
});

test("keeps importing a module that does something when it loads", async () => {
  const files = { "a.py": "print('loaded')\ndef g():\n    return 1\n", "main.py": "from a import g\nprint(g())\n" };
  expect((await movedSymbol(files, "g"))["main.py"]).toContain("import a\n");
});

test.each([
  ["reassigned", "n = 0\ndef g():\n    global n\n    n += 1\ndef f():\n    return n\n", ""],
  ["import each other", "class g: pass\nclass C(g): pass\n", "from a import C\nclass D(C): pass\n"],
  ["is patched", "def h(): pass\ndef g():\n    h()\n", "def t():\n    import a\n    setattr(a, 'h', None)\n"],
  ["no longer run", "print(1)\ng = print(2)\n", "print(3)\n"],
  ["its own meaning", "def g():\n    return len('')\n", "def len(x):\n    return 9\n"],
  ["does something when it loads", "def g(): pass\n", "print('b')\n"],
])("refuses to move a symbol, saying %s", async (words, a, b) => {
  const error = await rejectionOf(movedSymbol({ "a.py": a, "b.py": b, "main.py": "from a import g\n" }, "g"));
  expect(error.message).toContain(words);
});

test("a move is partial where a string expects an object under its old module's name", async () => {
  const { call } = openSession({ ...SHOP, "check.py": 'EXPECTED = r"<shop\\.till\\.Till object"\n' });
  const plan = await call("move_plan", { kind: "directory", path: "shop", destination: "store" });
  expect(plan.verification.status).toBe("partial");
  expect(plan.verification.gaps).toMatchObject([{ code: "name_in_string", path: "check.py", line: 1 }]);
});
