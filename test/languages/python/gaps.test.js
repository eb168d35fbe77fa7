import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

const FILES = {
  "shop/__init__.py": "",
  "shop/tools.py": `def by_import(): ...
def by_setting(): ...
def by_entry_point(): ...
def by_eval(): ...
def stray(): ...
def in_doctest():
    """
    >>> in_doctest()
    """
def in_prose():
    """Call in_prose first."""
    return {"in_prose": "in_prose is done"}
`,
  "shop/commands.py":
    "def run_start(): ...\ndef helper(): ...\ndef run(name):\n    return globals()[f'run_{name}']()\n",
  "shop/listed.py": "def listed(): ...\n",
  "shop/till.py": `class Till:
    def rate(self): ...
    def untyped(self): ...
    def alone(self): ...
class Rival:
    def untyped(self): ...
def use(thing):
    thing.untyped()
def lone(thing):
    thing.alone()
class Circle: ...
class Painter:
    def paint(self, shape):
        return getattr(self, f"paint_{type(shape).__name__}")(shape)
    def paint_Circle(self, shape): ...
`,
  "shop/web.py": `from absent_library import App, Model, link
app = App()
@app.route("/")
def view(): ...
def show(code): ...
app.add("/<int:code>", show)
class Book(Model):
    title = "x"
    def hook(self): ...
    def _own(self): ...
    def __str__(self): return str(self._own())
link("view")
Book.objects.filter(title__startswith="A")
`,
  "shop/files.py": "import os\ndef motto():\n    return open(os.path.dirname(__file__) + '/motto.txt')\n",
  "shop/motto.txt": "onward\n",
  "shop/plugins/__init__.py": "",
  "shop/plugins/csv_format.py": "VALUE = 1\n",
  "shop/util/__init__.py": "",
  "shop/reexport.py": "from os import getcwd, getpid\n",
  "main.py": `import importlib
from unittest import mock
from shop import commands, files, listed, till, web
from tools import stray
__import__("shop.tools").tools.by_import()
SETTINGS = ["shop.tools.by_setting", "shop.tools:by_entry_point"]
eval("by_eval()")
print(vars(listed))
mock.Mock().rate.return_value = 7
def load(name):
    return importlib.import_module(f"shop.plugins.{name}")
importlib.import_module("shop.reexport").getcwd()
`,
};

const rename = (path, symbol) => ["rename_plan", { path: `shop/${path}`, symbol, new_name: "fresh" }];
const move = (path, destination, symbol) => [
  "move_plan",
  { path: `shop/${path}`, destination: `shop/${destination}`, ...(symbol ? { symbol } : { kind: "file" }) },
];

/** A step, and the gaps that it must name. With none it must pass. */
const ROWS = [
  [rename("tools.py", "by_setting")],
  [rename("tools.py", "by_entry_point")],
  [rename("tools.py", "by_eval"), "name_in_string main.py:7"],
  [rename("tools.py", "stray"), "unresolved_import main.py:4"],
  [rename("tools.py", "in_doctest")],
  [rename("tools.py", "in_prose")],
  [rename("commands.py", "helper")],
  [rename("listed.py", "listed"), "enumerated main.py:8"],
  [rename("till.py", "Till.rate"), "untyped_use main.py:9"],
  [rename("till.py", "Till.untyped"), "untyped_use shop/till.py:8"],
  [rename("till.py", "Circle")],
  [rename("web.py", "view"), "registered shop/web.py:4", "name_in_string shop/web.py:12"],
  [rename("web.py", "show.code"), "name_in_string shop/web.py:6"],
  [rename("web.py", "Book.hook"), "library_member shop/web.py:9"],
  [rename("web.py", "Book.title"), "library_member shop/web.py:8", "untyped_use shop/web.py:13"],
  [rename("web.py", "Book._own")],
  [move("files.py", "util/read.py", "motto")],
  [move("motto.txt", "slogan.txt"), "path_in_text shop/files.py:3"],
  [move("plugins/csv_format.py", "util/csv_format.py"), "computed_path main.py:11"],
  [move("till.py", "util/use.py", "lone")],
];

test("plans, deletes, clean-ups and queries share one search for gaps", async () => {
  const { call } = openSession(FILES);
  for (const [[tool, args], ...expected] of ROWS) {
    const { verification } = await call(tool, args);
    const gaps = verification.gaps.map(({ code, path, line }) => `${code} ${path}:${line}`);
    expect.soft(gaps.sort(), JSON.stringify(args)).toEqual(expected.sort());
    expect.soft(verification.status, JSON.stringify(args)).toBe(expected.length > 0 ? "partial" : "passed");
    if (expected.length === 0) expect.soft(verification.checks.bindings).toBe("passed");
  }

  for (const [path, symbol] of [
    ["shop/tools.py", "by_import"],
    ["shop/tools.py", "by_setting"],
    ["shop/commands.py", "run_start"],
  ])
    await expect(call("delete_plan", { path, symbol })).rejects.toMatchObject({ name: "E_STILL_REFERENCED" });

  const cleaned = await call("delete_plan", { kind: "unused_imports", scope: "file", path: "shop/reexport.py" });
  expect(cleaned.warnings).toMatchObject([{ code: "kept_uncertain", message: expect.stringContaining("getcwd") }]);

  const target = { path: "shop/till.py", symbol: "Till.alone" };
  const callers = await call("symbol_calls", { ...target, direction: "incoming" });
  expect(JSON.stringify(callers)).toContain('"name":"lone"');
  expect(JSON.stringify(await call("find_references", target))).toContain("thing.alone()");
}, 120_000);

test("the binding check sees a name that an inlined body would take from its caller", async () => {
  const { call } = openSession({ "main.py": "RATE = 2\ndef fee(): return RATE\ndef bill(RATE): return fee()\n" });
  const { verification } = await call("inline_plan", { path: "main.py", symbol: "fee", force: true });
  expect(verification.new_errors.filter(({ check }) => check === "bindings")).toHaveLength(1);
});
