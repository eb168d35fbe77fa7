// The rows of the table for Python. table.js explains the keys.

const text = (...lines) => `${lines.join("\n")}\n`;
const hazard = (...lines) => ({ "hazard.py": text(...lines) });
const importing = (names) => `from shop.greeter import ${names}`;
const MODULE = "from shop import greeter";
const USES = 'print(greet("Bo", "?"), Door().knock())';
const DIRECT = [importing("Door, greet"), USES];

export const hazards = {
  "a computed name on the module": {
    files: hazard(MODULE, 'key = "".join(["gr", "eet"])', 'print(getattr(greeter, key)("Bo", "?"))'),
  },
  "a module's name that is put together in steps": {
    files: hazard(
      "import importlib",
      'name = "shop.gr"',
      'name += "eeter"',
      'print(importlib.import_module(name).greet("Bo", "?"))',
    ),
  },
  "a module's name that is joined": {
    files: hazard(
      "import importlib",
      'print(importlib.import_module(".".join(["shop", "gr" "eeter"])).greet("Bo", "?"))',
    ),
  },
  "a computed name on self": {
    amend: (module) =>
      module.replace("Door:", 'Door:\n    def send(self, half: str):\n        return getattr(self, "kn" + half)()\n'),
    files: hazard(importing("Door"), 'print(Door().send("ock"))'),
  },
  "a computed name that __getattribute__ is given": {
    amend: (module) =>
      module.replace("Door:", "Door:\n    def send(self, key):\n        return object.__getattribute__(self, key)()\n"),
    files: hazard(importing("Door"), 'print(Door().send("".join(["kn", "ock"])))'),
  },
  "a function that spells its own dotted path": {
    amend: (module) =>
      module.replace(
        '    return f"hello',
        '    print("shop.greeter.greet" == greet.__module__ + "." + greet.__name__)\n$&',
      ),
  },
  "a decorator that passes a keyword": {
    amend: (module) =>
      `def polite(f):\n    return lambda name, end: f(name, mark=end)\n\n\n${module.replace("def greet", "@polite\ndef greet")}`,
  },
  "a module that a library finds in each package": {
    files: hazard("import widgets", 'widgets.autodiscover("greeter")'),
    installed: { "site-packages/widgets.py": text("def autodiscover(name):", '    __import__("shop." + name)') },
  },
  "an object that passes attributes on to the module": {
    files: hazard(
      MODULE,
      "class Proxy:",
      "    def __getattr__(self, key):",
      "        return getattr(greeter, key)",
      'print(Proxy().greet("Bo", "?"))',
    ),
  },
  "a callback that a library gives the keys of some data": {
    amend: (module) => `import widgets\n\n${module}\n\nwidgets.draw(greet, {"mark": "?"})\n`,
    installed: { "site-packages/widgets.py": text("def draw(f, data):", '    print(f("Bo", **data))') },
  },
  "keywords that are parsed from data": {
    files: hazard("import json", importing("greet"), `print(greet("Bo", **json.loads('{"ma' + 'rk": "?"}')))`),
  },
  "keywords that a table of functions is given": {
    files: hazard(
      importing("greet"),
      "def run(table, token):",
      '    return table.get(token["kind"])("Bo", **token["options"])',
      'print(run({"a": greet}, {"kind": "a", "options": {"mark": "?"}}))',
    ),
  },
  "a function that a comprehension calls": {
    files: hazard(importing("greet"), 'print([each("Bo", mark="?") for each in [greet]])'),
  },
  "a table that is keyed by the function's own name": {
    files: hazard(
      importing("greet"),
      "TABLE = {each.__name__: each for each in [greet]}",
      'print(TABLE["greet"]("Bo", "?"))',
    ),
  },
  "keywords that a framework passes on": {
    files: hazard(
      "from fastapi import BackgroundTasks",
      importing("greet"),
      'BackgroundTasks().add_task(greet, "Bo", mark="?")',
    ),
    installed: {
      "site-packages/fastapi.py": text(
        "class BackgroundTasks:",
        "    def add_task(self, f, *a, **k): print(f(*a, **k))",
      ),
    },
  },
  "a test that expects a printed name": {
    files: {
      "test_door.py": text(
        importing("Door, greet"),
        'print(f"a {Door.__module__}.{Door.__name__}: shut" == "a shop.greeter.Door: shut")',
        'print(f"in {greet.__module__}.{greet.__name__}" == "in shop.greeter.greet")',
      ),
    },
    outside: 'load("test_door")\n',
  },
  "a decorator that hands the function to a helper": {
    amend: (module) =>
      text(
        "def note(f):",
        "    print(f.__name__)",
        "def noted(f):",
        "    note(f)",
        "    return f",
        "def nightly():",
        "    return first()",
        "def first():",
        "    return lambda f: noted(f)",
      ) + module.replace("def greet", "@nightly()\ndef greet"),
  },
  "keywords that a loop takes from a list": {
    files: hazard(importing("greet"), 'print(greet(**{key: "?" for key in ["name", "mark"]}))'),
  },
  "a program in a string": {
    files: { "programs.py": text(`CODE = 'from shop.greeter import greet; print(greet("Bo", "?"))'`) },
    outside: 'exec(load("programs").CODE)\n',
  },
  "a module that is loaded again": {
    files: hazard(
      "import importlib",
      MODULE,
      "before = greeter.greet",
      "importlib.reload(greeter)",
      "print(before is greeter.greet)",
    ),
  },
  "keywords that are the fields of an object": {
    files: hazard(
      importing("greet"),
      "class Note:",
      "    def __init__(self): self.mark = '?'",
      'print(greet("Bo", **vars(Note())))',
    ),
  },
  "a helper that reads a function's name and signature": {
    files: {
      "helpers.py": text(
        "import inspect",
        "def describe(f):",
        "    return {f.__name__: list(inspect.signature(f).parameters)}",
      ),
      ...hazard("from helpers import describe", importing("greet"), 'print(describe(greet)["greet"])'),
    },
  },
  "a mock that expects a keyword": {
    amend: (module) => `${module}\n\ndef call_out() -> str:\n    return str(greet("Bo", mark="?"))\n`,
    files: hazard(
      "from unittest import mock",
      MODULE,
      'with mock.patch("shop.greeter.greet") as fake:',
      "    greeter.call_out()",
      'fake.assert_called_with("Bo", mark="?")',
    ),
  },
  "an enumerated module": { files: hazard(MODULE, 'print([key for key in vars(greeter) if key[0] != "_"])') },
  "an enumerated class": { files: hazard(importing("Door"), 'print([key for key in dir(Door) if key[0] != "_"])') },
  "a value of unknown type": {
    files: hazard(importing("Door"), "def visit(door):", "    return door.knock()", "print(visit(Door()))"),
  },
  "a name in a string": { files: hazard(importing("Door"), 'print(getattr(Door(), "knock")())') },
  eval: { files: hazard(importing("Door, greet"), `print(eval('greet("Bo", "?") + Door().knock()'))`) },
  "a template": {
    files: { "templates/door.html": "<p>{{ door.knock }}</p>\n" },
    outside: text(
      'for name in [name for name in ["greeter", "welcome"] if os.path.exists(f"shop/{name}.py")]:',
      '    Door = getattr(load("shop." + name), "Door", None)',
      '    if Door: getattr(Door(), re.search(r"door\\.(\\w+)", read("templates/door.html"))[1])()',
    ),
  },
  "a config string": {
    files: { "worker.ini": "[worker]\nhandler = shop.greeter:greet\n" },
    outside: text(
      'module, name = re.search(r"= (.*):(\\w+)", read("worker.ini")).groups()',
      'print(getattr(load(module), name)(name="Bo", mark="?"))',
    ),
  },
  "a dotted path in the settings": {
    files: { "settings.py": 'HANDLER = "shop.greeter.greet"\n' },
    outside: text(
      'module, name = load("settings").HANDLER.rsplit(".", 1)',
      'print(getattr(load(module), name)(name="Bo", mark="?"))',
    ),
  },
  "a computed import": {
    files: hazard(
      "import importlib",
      'name = "".join(["gree", "ter"])',
      'print(importlib.import_module("shop." + name).greet("Bo", "?"))',
    ),
  },
  "a computed import from a named package": {
    files: hazard(
      "import importlib",
      'name = "".join(["ee", "ter"])',
      'print(importlib.import_module(f".gr{name}", package="shop").greet("Bo", "?"))',
    ),
  },
  "a relative import from a named package": {
    files: hazard("import importlib", 'print(importlib.import_module(".greeter", "shop").greet("Bo", "?"))'),
  },
  "a glob": { files: hazard("import glob", 'print(len(glob.glob("shop/gree*.py")))') },
  "a mock": {
    files: hazard(
      "from unittest import mock",
      'with mock.patch("shop.greeter.greet"), mock.patch("shop.greeter.Door.knock"):',
      '    print("patched")',
    ),
  },
  "a library's base class": {
    amend: (module) => `from widgets import Widget\n\n${module.replace("Door:", "Door(Widget):")}`,
    installed: { "site-packages/widgets.py": text("class Widget:", "    def __init__(self): print(self.knock())") },
  },
  "a class that a library is handed": {
    files: hazard("import widgets", importing("Door"), "widgets.visit(Door)"),
    installed: { "site-packages/widgets.py": text("def visit(made):", "    print(made().knock())") },
  },
  "a doctest in a text file": {
    files: { "use.txt": text(">>> import shop.greeter", '>>> shop.greeter.greet("Bo", "?")', "'hello Bo?'") },
    outside: text("import doctest", 'print(doctest.testfile("use.txt", module_relative=False).failed)'),
  },
  "a registering decorator": {
    amend: (module) => `from tasks import task\n\n${module.replace("def greet", "@task\ndef greet")}`,
    installed: {
      "site-packages/tasks.py": text("def task(f):", "    print(f.__module__, f.__name__)", "    return f"),
    },
  },
  "a file that a tool finds by its place": {
    module: "shop/management/commands/greeter.py",
    files: {
      "requirements.txt": "django\n",
      "shop/management/__init__.py": "",
      "shop/management/commands/__init__.py": "",
    },
    outside: 'print(sorted(os.listdir("shop/management/commands")))\n',
  },
  "a merge conflict": {
    files: hazard("<<<<<<< ours", 'print("ours")', "=======", ...DIRECT, ">>>>>>> theirs"),
    prepare: (source) => source.replace(/^<{7}[^=]*={7}\n|^>{7}.*\n/gm, ""),
  },
  "an oversized file": {
    files: {
      ...hazard(...DIRECT, `# ${"padding ".repeat(600)}`),
      "mortise.config.json": '{ "limits": { "max_file_bytes": 4096 } }\n',
    },
  },
  "an unresolved import": {
    files: hazard("import sys", 'sys.path.append("shop")', "from greeter import Door, greet", USES),
  },
  "a load effect": {
    amend: (module) => `print("greeter loads")\n${module}`,
    files: hazard(importing("greet"), 'print(greet("Bo", "?"))'),
  },
  "a hidden __str__": {
    files: hazard(
      "from typing import Any",
      importing("greet"),
      "turns = iter(range(9))",
      "class Name:",
      "    def __str__(self) -> str:",
      "        return str(next(turns))",
      "name: Any = Name()",
      "print(greet(name, str(next(turns))))",
    ),
  },
  "a callback": { files: hazard(importing("greet"), 'print(list(map(greet, ["Bo"], ["?"])))') },
};

export const controls = {
  "a missing library of the module's name": {
    files: hazard("try:", "    import greeter", "except ImportError:", "    pass"),
  },
  prose: {
    files: {
      "README.md": "The greeter is there to greet people who knock at the door.\n",
      "CHANGELOG.md": "- Added `greet` and `Door.knock` in shop/greeter.py.\n",
      ...hazard('"""We greet all who knock."""', "# Knock first.", 'print("Please knock, and we will greet you.")'),
    },
  },
  "a namesake, and a computed name on something else": {
    files: hazard(
      "def greet() -> str:",
      '    return "another"',
      "class Gate:",
      "    def knock(self) -> str:",
      '        return "clang"',
      'print(greet(), Gate().knock(), getattr(Gate(), "".join(["kn", "ock"]))())',
    ),
  },
};
