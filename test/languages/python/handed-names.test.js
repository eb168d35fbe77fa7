import { expect, test } from "vitest";
import { openSession, REASONED_REFUSALS } from "../../support/cases.js";
import { treeAfter } from "../../support/workspace.js";

const text = (...lines) => `${lines.join("\n")}\n`;

// Names that travel through a library before they are used. No framework is installed here.
const FILES = {
  "requirements.txt": "django\n",
  "app/__init__.py": "",
  "app/api.py": text(
    "import dataclasses",
    "from fastapi import BackgroundTasks, Depends, FastAPI, Header",
    "api = FastAPI()",
    "class Paging:",
    "    def __init__(self, skip: int = 0): ...",
    "class Search:",
    '    def __call__(self, needle: str = ""): ...',
    "search = Search()",
    "def owner(hero_id: int, x_token: str = Header()): ...",
    'def notify(subject=""): ...',
    "@dataclasses.dataclass",
    "class Stats:",
    "    visits: int",
    "class Plain:",
    '    def __init__(self): self.colour = "red"',
    '@api.get("/{hero_id}")',
    "def show(tasks: BackgroundTasks, at: Paging = Depends(), q=Depends(search), who=Depends(owner)):",
    '    tasks.add_task(notify, subject="a")',
    "    return [Stats(1), Plain()]",
  ),
  "tests/test_api.py": text(
    "def test_show(client):",
    '    assert client.get("/1?skip=1&needle=a", headers={"X-Token": "k"}).json()[0]["visits"]',
  ),
  "app/heroes.py": text(
    "from sqlmodel import Field, SQLModel",
    "class HeroBase(SQLModel):",
    "    nick: str",
    "    secret: str",
    "class Hero(HeroBase, table=True): ...",
    "class Cape(SQLModel, table=True):",
    '    wearer: int = Field(foreign_key="hero.id")',
    "class HeroUpdate(SQLModel):",
    "    secret: str",
    'FIRST = Hero(nick="a", secret="b")',
  ),
  "app/apps.py": text("from django.apps import AppConfig", "class Config(AppConfig): ..."),
  "app/forms.py": text(
    "from django import forms",
    "from django.views.generic import FormView",
    "from rest_framework import serializers",
    "class Post(forms.Form):",
    "    def __init__(self, user, **others): ...",
    "class Poll(forms.Form):",
    "    def __init__(self, user, board, **others): ...",
    "class Edit(FormView):",
    "    form_class = Post",
    '    def get_form_kwargs(self): return {"user": 1}',
    'SET = forms.formset_factory(Poll)(form_kwargs={"board": 1})',
    "class Out(serializers.Serializer):",
    '    total = serializers.SerializerMethodField("_add_up")',
    "    def _add_up(self, row): ...",
  ),
  "app/registry.py": text("from django import template", "register = template.Library()"),
  "app/templatetags/boxes.py": "from app.registry import register\n",
  "app/pages.py": text(
    "from jinja2 import Environment",
    "def slugify(title, lower=True): ...",
    "Environment().globals.update(slug=slugify)",
    "def add_plugin(md):",
    '    md.renderer.register("heading", draw)',
    '    return {"level": 1}',
    "def draw(renderer, level): ...",
  ),
  "app/templates/page.html": "{{ slug('A', lower=False) }}\n",
  "app/codecs.py": text(
    "import json, logging",
    "class Encoder(json.JSONEncoder):",
    "    def default(self, o): ...",
    "class Stamp(logging.Formatter):",
    '    def formatTime(self, record, datefmt=None): return ""',
  ),
  "app/plain.py": text(
    "import dataclasses, enum, functools, json",
    "class Mode(enum.Enum):",
    "    FAST = 1",
    "class Size(enum.Enum):",
    "    BIG = 1",
    "class Side(enum.Enum):",
    "    LEFT = 1",
    "def pick(word): return Mode[word], Side(1)",
    "def show(size: Size): return size.name",
    "@dataclasses.dataclass",
    "class Conf:",
    "    depth: int",
    "    @functools.cached_property",
    "    def cost(self): ...",
    '    def reset(self): self.__dict__.pop("cost", None)',
    "def read(file): return Conf(**json.load(file))",
    "class Writer:",
    '    def write(self, token): getattr(self, token["type"])(**token["attrs"])',
    "    def title(self, rank): ...",
    'TOKEN = {"attrs": {"rank": 1}}',
    "def first(*, strict): ...",
    "TABLE = {each.__name__: each for each in [first]}",
    'CHOSEN = TABLE["first"]',
    "def run(checks, **options): return [check(**options) for check in checks]",
    "run([first], strict=True)",
  ),
  "app/models.py": text(
    "from django.db import models",
    "from django.views import View",
    "class Note(models.Model):",
    "    def _create(cls): cls.objects.filter()._create()",
    "class Page(View):",
    "    def get(self, request): ...",
  ),
  "app/tests.py": "import unittest\nclass Case(unittest.TestCase): ...\n",
  "app/storage.py": 'def pick(path): return path == "app.storage.pick"\n',
  "app/views.py": "def home(request): ...\n",
  "app/loader.py": "import importlib\ndef load(path, key): return getattr(importlib.import_module(path), key)\n",
  "app/urls.py": text(
    "from django.urls import path",
    "from app import views",
    'urlpatterns = [path("", views.home, name="home")]',
    'PLUGINS = ["app.views"]',
  ),
};

const rename = (path, symbol) => ["rename_plan", { path, symbol, new_name: "fresh" }];
const move = (path, destination, symbol) => ["move_plan", { path, destination, symbol }];
const remove = (path, symbol) => ["delete_plan", { path, symbol }];

/** A step, and then its refusal or its gaps. A pattern is what a file must hold afterwards. */
const ROWS = [
  [rename("app/api.py", "Paging.__init__.skip"), "name_in_string tests/test_api.py:2"],
  [rename("app/api.py", "Search.__call__.needle"), "name_in_string tests/test_api.py:2"],
  [rename("app/api.py", "owner.x_token"), "name_in_string tests/test_api.py:2"],
  [rename("app/api.py", "owner.hero_id"), "name_in_string app/api.py:16"],
  [rename("app/api.py", "notify.subject"), /notify, fresh="a"/],
  [rename("app/api.py", "Stats.visits"), "name_in_string tests/test_api.py:2"],
  [remove("app/api.py", "Plain.colour"), "refused"],
  [rename("app/heroes.py", "HeroBase.nick"), /Hero\(fresh="a"/],
  [rename("app/heroes.py", "HeroUpdate.secret"), "untyped_use app/heroes.py:4"],
  [rename("app/heroes.py", "Hero"), "name_in_string app/heroes.py:7"],
  [remove("app/apps.py", "Config"), "refused"],
  [rename("app/forms.py", "Post.__init__.user"), /\{"fresh": 1\}/],
  [rename("app/forms.py", "Poll.__init__.user"), /\{"user": 1\}/],
  [rename("app/forms.py", "Poll.__init__.board"), "name_in_string app/forms.py:11"],
  [rename("app/forms.py", "Out._add_up"), /MethodField\("fresh"\)/],
  [rename("app/registry.py", "register"), "refused"],
  [rename("app/pages.py", "slugify.lower"), "name_in_template app/templates/page.html:1"],
  [rename("app/pages.py", "draw.level"), "handed_on app/pages.py:7"],
  [rename("app/plain.py", "Mode.FAST"), "enumerated app/plain.py:8"],
  [rename("app/plain.py", "Size.BIG"), "enumerated app/plain.py:9"],
  [rename("app/plain.py", "Side.LEFT"), /fresh = 1/],
  [remove("app/plain.py", "Side.LEFT"), "refused"],
  [rename("app/plain.py", "Conf.depth"), "computed_key app/plain.py:16"],
  [rename("app/plain.py", "Conf.cost"), "computed_key app/plain.py:15"],
  [rename("app/plain.py", "Writer.title.rank"), "computed_key app/plain.py:18"],
  [rename("app/plain.py", "first"), "name_in_string app/plain.py:23"],
  [rename("app/plain.py", "first.strict"), /first\], fresh=True/],
  [rename("app/models.py", "Note._create"), /filter\(\)\._create/],
  [rename("app/models.py", "Page.get.request"), /get\(self, fresh\)/],
  [move("app/tests.py", "app/tests_all.py"), /class Case/],
  [move("app/tests.py", "app/all_test.py"), "loaded_by_convention app/all_test.py:1"],
  [move("tests/test_api.py", "tests/tests.py"), "loaded_by_convention tests/tests.py:1"],
  [move("app/storage.py", "app/stores.py", "pick"), /"app\.stores\.pick"/],
  [rename("app/views.py", "home"), /def fresh/],
  [rename("app/codecs.py", "Encoder.default.o"), /default\(self, fresh\)/],
  [rename("app/codecs.py", "Stamp.formatTime.datefmt"), "library_member app/codecs.py:5"],
];

test("a name that travels through a library is followed, or is a gap", async () => {
  const { root, call } = openSession(FILES);
  for (const [[tool, args], expected] of ROWS) {
    const plan = await call(tool, args).catch((error) => {
      if (!REASONED_REFUSALS.includes(error.name)) throw error;
    });
    const { gaps = [], new_errors = [] } = plan?.verification ?? {};
    const found = [
      ...gaps.map(({ code, path, line }) => `${code} ${path}:${line}`),
      ...new_errors.map(({ message }) => message),
    ];
    const isFollowed = expected instanceof RegExp;
    expect.soft(plan ? found : ["refused"], JSON.stringify(args)).toEqual(isFollowed ? [] : [expected]);
    if (plan && isFollowed)
      expect.soft((await treeAfter(root, FILES, plan))[args.destination ?? args.path]).toMatch(expected);
  }
}, 240_000);
