import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree } from "../../support/workspace.js";
import { refactored } from "./support.js";

const text = (...lines) => `${lines.join("\n")}\n`;

// No framework is installed here, so each verdict rests on the data in frameworks/.
const FILES = {
  "requirements.txt": "django\n",
  "settings.py": text(
    'MIDDLEWARE = ["app.hooks.Stamp"]',
    'LOGGING = {"formatters": {"f": {"()": "app.hooks.make", "width": 3}}}',
  ),
  "app/__init__.py": "",
  "app/hooks.py": text(
    "from django.db.models.signals import post_save",
    "class Stamp:",
    "    def process_view(self, request): return self.helper()",
    "    def helper(self): ...",
    "def make(width): ...",
    "def on_save(sender, created, **others): ...",
    "post_save.connect(on_save)",
  ),
  "app/kinds.py": text(
    "import enum",
    "from django.db import models",
    "class Colour(enum.StrEnum):",
    "    RED = enum.auto()",
    '    BLUE = "blue"',
    "class Status(models.TextChoices):",
    '    DRAFT = "d"',
    "class Meta(type):",
    "    def __init__(cls, name, bases, body): print(name)",
    "class Png(metaclass=Meta): ...",
    "class Square: ...",
    'SIGN = {"Square": "#"}[type(Square()).__name__]',
    "class Shown: ...",
  ),
  "README.rst": text(">>> from app.kinds import Shown", ">>> Shown().__class__.__name__", "'Shown'"),
  "app/api.py": text(
    "import dataclasses",
    "from fastapi import Depends, FastAPI",
    "from pydantic import BaseModel",
    "from pydantic_settings import BaseSettings",
    "api = FastAPI()",
    "class Settings(BaseSettings):",
    "    port: int = 80",
    "class Row:",
    "    label = 1",
    "class Out(BaseModel):",
    "    label: str",
    "@dataclasses.dataclass",
    "class Point:",
    "    left: int",
    "def paging(skip: int = 0): ...",
    '@api.get("/", response_model=Out)',
    "def rows(at: Point, start=Depends(paging)): ...",
    'LINK = "/?skip=1"',
    "from typing import Annotated",
    "Start = Annotated[int, Depends(paging)]",
    '@api.get("/more")',
    'def more(first: Start): return {"first": 1}',
  ),
  "run.sh": "PORT=81 gunicorn app.served\n",
  "manage.py": 'if __name__ == "__main__": ...\n',
  "app/served.py": "application = print\n",
  "app/site.py": "from flask import Flask\nsite = Flask(__name__)\n@site.errorhandler(404)\ndef gone(error): ...\n",
  "app/templates/page.html": text(
    "{{ nav_item('blog.drafts') }} {{ url_for('blog.login') }} {% include 'login.html' %} Draft saved.",
    "{{ nav_item('about') }} {% chip tint=2 %} {{ site_title }} {% card %}{% endcard %}",
  ),
  "app/blog.py": text(
    "import re, subprocess, sys",
    "from flask import Blueprint, Flask",
    "blog = Blueprint('blog', __name__)",
    "@blog.route('/')",
    "def drafts(): ...",
    "class Draft:",
    "    def login(self): return re.compile('a Draft')",
    "def add_hooks(site):",
    "    @site.after_request",
    "    def stamp(answer): return answer",
    "home = Flask('home')",
    "add_hooks(home)",
    "@home.route('/')",
    "def about(): ...",
    "subprocess.run([sys.executable, '-m', 'app.tool'])",
  ),
  "app/tool.py": text(
    "import inspect",
    "def shown(made): print(inspect.signature(made)); return made",
    "@shown",
    "class Pen:",
    "    def __init__(self, ink): ...",
  ),
  "app/plugins/__init__.py": "",
  "app/plugins/csv.py": "def read(): ...\ndef write(): ...\n",
  "app/finder.py": text(
    '"""Use it so::',
    "",
    "    from app.finder import find",
    '"""',
    "import importlib, pkgutil",
    "def find(package):",
    "    return list(pkgutil.iter_modules(importlib.import_module(package).__path__))",
    'find("app.plugins")',
  ),
  "app/templatetags/chips.py": text(
    "from django import template",
    "register = template.Library()",
    "@register.simple_tag(name='chip')",
    "def draw_chip(tint): ...",
    "@register.simple_block_tag",
    "def card(content): ...",
  ),
  "app/jobs.py": text(
    "import statsd",
    "from queues import queue",
    "def job(f): return queue.task(retries=2)(f)",
    "@job",
    "def nightly(): ...",
    "def site_title(): ...",
    'statsd.incr("app.meter.opened")',
  ),
  "app/toasts.py": "def close(request): ...\ndef show(request): ...\n",
  "app/urls.py": text(
    "from django.urls import path",
    "from app import toasts",
    'urlpatterns = [path("close", toasts.close, name="toasts.close")]',
  ),
  "e2e/e2e_test_login.py": "from django.test import LiveServerTestCase\nclass Login(LiveServerTestCase): ...\n",
  "app/meter.py": "def read(): ...\n",
  "app/fast.py": "class Heap:\n    def peek(self): ...\ndef sift(): ...\n",
  "app/fast.pyi": "class Heap:\n    def peek(self) -> None: ...\ndef sift() -> None: ...\n",
  "tests/test_page.py": "def test_page(page): assert 'Draft saved.' in page\n",
  "tests/test_a.py": text(
    "import pytest",
    "@pytest.fixture",
    "def local(): ...",
    "def test_local(local): ...",
    "def test_alone(): ...",
    "class TestAll:",
    "    def setup_method(self): ...",
  ),
  "app/tests.py": "def test_odd(value): return value % 2\n",
  "app/nodes.py": text('"""It prints as <class \'app.nodes.Leaf\'>."""', "class Leaf: ...", "class Tree: ..."),
  "app/walk.py": text(
    "from app import nodes",
    "class Walker:",
    '    def visit(self, node): getattr(self, f"visit_{type(node).__name__}")(node)',
    "    def visit_Leaf(self, node: nodes.Leaf): ...",
    'def load(package, key): __import__(f"{package}.{key}")',
  ),
  "main.py": "from app import blog, finder, meter, site\n",
};

const rename = (path, symbol) => ["rename_plan", { path, symbol, new_name: `${symbol.replace(/.*\./, "")}2` }];
const move = (path, destination, symbol) => ["move_plan", { path, destination, symbol }];

/** A step, and then its gaps and its warnings about the wire. */
const ROWS = [
  [rename("app/hooks.py", "Stamp.process_view"), "library_member app/hooks.py:3"],
  [rename("app/hooks.py", "Stamp.helper")],
  [rename("app/hooks.py", "make.width"), "name_in_string settings.py:2"],
  [rename("app/hooks.py", "on_save.created"), "handed_on app/hooks.py:6"],
  [rename("app/kinds.py", "Colour.RED"), "library_member app/kinds.py:4"],
  [rename("app/kinds.py", "Colour.BLUE")],
  [rename("app/kinds.py", "Status.DRAFT"), "library_member app/kinds.py:7"],
  [rename("app/kinds.py", "Png"), "registered app/kinds.py:10"],
  [rename("app/kinds.py", "Square"), "name_in_string app/kinds.py:12"],
  [rename("app/kinds.py", "Shown"), "name_in_string README.rst:3"],
  [rename("app/api.py", "Settings.port"), "name_in_config run.sh:1", "wire_format_changed"],
  [rename("app/api.py", "Row.label"), "untyped_use app/api.py:11"],
  [rename("app/api.py", "Point.left"), "wire_format_changed"],
  [rename("app/api.py", "paging.skip"), "name_in_string app/api.py:18", "wire_format_changed"],
  [rename("app/served.py", "application"), "loaded_by_convention app/served.py:1"],
  [move("manage.py", "run.py"), "loaded_by_convention run.py:1"],
  [rename("app/site.py", "gone.error")],
  [move("app/site.py", "app/web/site.py"), "computed_path app/web/site.py:2"],
  [rename("app/tests.py", "test_odd.value")],
  [move("app/nodes.py", "app/leaf.py", "Leaf")],
  [move("app/nodes.py", "app/parts.py")],
  [rename("tests/test_a.py", "TestAll.setup_method"), "loaded_by_convention tests/test_a.py:7"],
  [move("tests/test_a.py", "tests/test_b.py", "test_local"), "loaded_by_convention tests/test_a.py:3"],
  [move("tests/test_a.py", "tests/test_b.py", "test_alone")],
  [rename("app/api.py", "more.first")],
  [move("app/blog.py", "app/drafts.py", "drafts")],
  [rename("app/blog.py", "Draft")],
  [rename("app/blog.py", "Draft.login")],
  [rename("app/blog.py", "add_hooks.stamp.answer")],
  [rename("app/blog.py", "about"), "name_in_template app/templates/page.html:2"],
  [move("app/tool.py", "app/pens.py")],
  [rename("app/tool.py", "Pen.__init__.ink"), "registered app/tool.py:5"],
  [
    move("app/plugins/csv.py", "app/plugins/out.py", "write"),
    "enumerated app/finder.py:7",
    "loaded_by_convention app/plugins/out.py:1",
  ],
  [
    move("app/plugins/csv.py", "app/plugins/tsv.py"),
    "computed_path app/finder.py:7",
    "loaded_by_convention app/plugins/tsv.py:1",
  ],
  [move("app/finder.py", "app/search.py")],
  [rename("app/jobs.py", "nightly"), "registered app/jobs.py:5"],
  [rename("app/jobs.py", "site_title")],
  [move("app/meter.py", "app/gauge.py")],
  [move("app/toasts.py", "app/closing.py", "close")],
  [move("e2e/e2e_test_login.py", "e2e/e2e_test_entry.py")],
  [move("e2e/e2e_test_login.py", "e2e/entry.py"), "loaded_by_convention e2e/entry.py:1"],
  [move("app/fast.py", "app/slow.py", "sift"), "not_checked app/fast.pyi:3"],
];

test("names that outside code goes by are gaps", async () => {
  const { call } = openSession(FILES);
  for (const [[tool, args], ...expected] of ROWS) {
    const { verification, warnings } = await call(tool, args);
    const found = [
      ...verification.gaps.map(({ code, path, line }) => `${code} ${path}:${line}`),
      ...verification.new_errors.map(({ message }) => message),
      ...warnings.map(({ code }) => code).filter((code) => code === "wire_format_changed"),
    ];
    expect.soft(found, JSON.stringify(args)).toEqual(expected);
  }
}, 240_000);

test.each([
  ["a setting", "settings.py", "DEBUG = True\nOTHER = 1\n", "DEBUG"],
  ["an app's configuration", "apps.py", "from django.apps import AppConfig\nclass Shop(AppConfig): ...\n", "Shop"],
  ["URL patterns that are built up", "urls.py", "urlpatterns = []\nurlpatterns += [1]\n", "urlpatterns"],
  ["a fixture", "conftest.py", "import pytest\n@pytest.fixture\ndef till(): ...\n", "till"],
  ["a test", "test_a.py", "def test_one(): ...\n", "test_one"],
])("the old module goes on offering %s", async (_, path, source, symbol) => {
  const { call } = openSession({ "requirements.txt": "django\n", [path]: source });
  const plan = await call("move_plan", { path, symbol, destination: "part.py", verify: false });
  expect(JSON.stringify(plan.edits)).toContain(`from part import ${symbol} as ${symbol}`);
});

test.each([
  ["fee", 'patch("a.fee", return_value=9)', "from b import fee"],
  ["bill", 'patch("b.fee", return_value=9)', "def fee"],
])("a patch goes on reaching its readers when %s moves", async (symbol, patch, kept) => {
  const files = {
    "a.py": "def fee(): return 1\ndef bill(): return fee()\n",
    "main.py":
      'from unittest.mock import patch\nfrom a import bill\nwith patch("a.fee", return_value=9): print(bill())\n',
  };
  const { after } = await refactored(files, "move_plan", { path: "a.py", symbol, destination: "b.py" });
  expect(after["main.py"]).toContain(patch);
  expect(after["a.py"]).toContain(kept);
});

test("a new name joins its import, beside a new import", async () => {
  const files = {
    "a.py": "from os import sep, linesep\nfrom c import C\ndef g(): return sep, linesep, C\nK = 1\n",
    "b.py": "from os import curdir\n",
    "c.py": "C = 1\n",
    "main.py": "from a import g\nprint(g())\n",
  };
  const { after } = await refactored(files, "move_plan", { path: "a.py", symbol: "g", destination: "b.py" });
  expect(after["b.py"]).toMatch(/^from os import curdir, \w*sep, \w*sep\n+from c import C\n/);
});

test("a path that is joined from its names follows a moved file", async () => {
  const files = {
    "shop/till.py": "N = 1\n",
    "main.py": 'import os\nprint(open(os.path.join(os.getcwd(), ".", "shop", "till.py")).read())\n',
  };
  const { after } = await refactored(files, "move_plan", { path: "shop/till.py", destination: "shop/desk/till.py" });
  expect(after["main.py"]).toContain('"shop", "desk", "till.py"');
});

test("doctests take a moved name from its new module", async () => {
  const files = {
    "a.py": "def fee(): return 1\ndef tip(): return 2\n",
    "use.txt": text(
      ">>> import a",
      ">>> a.fee(), a.tip()",
      "(1, 2)",
      ">>> from a import tip, fee as f",
      ">>> f()",
      "1",
    ),
  };
  const args = { path: "a.py", symbol: "fee", destination: "b.py", mentions: "none" };
  const { after } = await refactored(files, "move_plan", args, { run: "python3 -B -m doctest use.txt" });
  expect(after["use.txt"]).toContain(">>> from a import tip; from b import fee as f\n");
});

test("an error that a renamed module did not cause does not fail the plan", async () => {
  const { call } = openSession({
    "salt/__init__.py": "",
    "salt/grains.py": "class Grain: ...\n",
    "salt/other.py": text(
      "from salt import grains",
      "class Grain: ...",
      "def take(grain: Grain): ...",
      "take(grains.Grain())",
      "max(grains, grains, key=3)",
    ),
  });
  const { verification } = await call("move_plan", { path: "salt/grains.py", destination: "salt/facts.py" });
  expect(verification).toMatchObject({ status: "passed", new_errors: [] });
});

test.each([
  ["a member in the stub of its class", "app/fast.py", "Heap.peek", "app/fast.pyi", "peek2"],
  ["the parameter of a tag", "app/templatetags/chips.py", "draw_chip.tint", "app/templates/page.html", "tint2=2"],
  [
    "the end of a block tag",
    "app/templatetags/chips.py",
    "card",
    "app/templates/page.html",
    "{% card2 %}{% endcard2 %}",
  ],
])("renames %s", async (_, path, symbol, user, expected) => {
  const { root, call } = openSession({ [path]: FILES[path], [user]: FILES[user] });
  const { verification, plan_id } = await call(...rename(path, symbol));
  expect(verification.status).toBe("passed");
  await call("workspace_apply_edit", { plan_id });
  expect(readTree(root)[user]).toContain(expected);
});
