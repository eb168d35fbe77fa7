import { test } from "vitest";
import { expectRows, move, rename, text } from "./rows.js";

const FILES = {
  "manage.py": text(
    "import os, sys",
    "def main():",
    '    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site1.settings")',
    "    from django.core.management import execute_from_command_line",
    "    execute_from_command_line(sys.argv)",
    'if __name__ == "__main__":',
    "    main()",
  ),
  "site1/__init__.py": "",
  "site1/settings.py": text(
    'INSTALLED_APPS = ["shop"]',
    'LOGGING = {"version": 1, "filters": {"a": {"()": "shop.logs.Quiet"}}}',
  ),
  "site1/wsgi.py": text("from django.core.wsgi import get_wsgi_application", "application = get_wsgi_application()"),
  "shop/__init__.py": "",
  "shop/logs.py": text("class Quiet: ..."),
  "shop/apps.py": text(
    "from django.apps import AppConfig",
    "from shop.words import greet",
    "class Config(AppConfig):",
    '    name = "shop"',
    "    def ready(self): print(greet())",
  ),
  "shop/words.py": text(
    'def greet(): return "hi"',
    "def lazy():",
    "    from shop.helpers import count",
    "    return count()",
  ),
  "shop/models/__init__.py": text("from django.db import models", "class Book(models.Model): ..."),
  "shop/helpers.py": text("from shop.models import Book", "def count(): return Book.objects.count()", "KIND = Book"),
  "shop/users.py": text("from django.contrib.auth.models import User", "def users(): return User.objects.all()"),
  "shop/views.py": text(
    "from shop.helpers import count, KIND",
    "from shop.users import users",
    "def home(): return count(), KIND, users()",
  ),
};

const ROWS = [
  [move("shop/helpers.py", "shop/__init__.py", "count"), /^def count\(\): from shop.models import Book/],
  [move("shop/helpers.py", "shop/apps.py", "count"), /count\(\): from shop.models import Book/],
  [move("shop/helpers.py", "shop/views.py", "count"), /^from shop.models import Book/m],
  [move("shop/helpers.py", "shop/words.py", "KIND"), "refused"],
  [move("shop/helpers.py", "shop/logs.py", "KIND"), "refused"],
  [move("shop/users.py", "shop/words.py", "users"), "refused"],
  [move("shop/words.py", "shop/helpers.py", "greet"), "refused"],
  [move("shop/words.py", "shop/models/words.py"), "refused"],
  [["move_plan", { kind: "merge", path: "shop/helpers.py", destination: "shop/__init__.py" }], "refused"],
];

const PLACED = {
  "requirements.txt": "django\n",
  "shop/__init__.py": "",
  "shop/fixtures/books.json": "[]\n",
  "shop/static/old.css": "",
  "shop/templates/shop/book_list.html": "",
  "shop/templates/shop/spare.html": "",
  "shop/checks.py": text("from django.core import checks", "@checks.register()", "def sound(app_configs, **rest): ..."),
  "shop/urls.py": text("def missing(request, exception): ...", "handler404 = missing", "urlpatterns = []"),
};

test("what Django finds by its place or passes by keyword is in doubt", () =>
  expectRows(PLACED, [
    [move("shop/fixtures", "shop/data"), "loaded_by_convention shop/data/books.json:1"],
    [move("shop/static", "shop/assets"), "loaded_by_convention shop/assets/old.css:1"],
    [move("shop/static/old.css", "shop/static/new.css"), null],
    [
      move("shop/templates/shop/book_list.html", "shop/templates/a.html"),
      "loaded_by_convention shop/templates/a.html:1",
    ],
    [move("shop/templates/shop/spare.html", "shop/templates/a.html"), null],
    [rename("shop/checks.py", "sound.app_configs"), "registered shop/checks.py:3"],
    [rename("shop/urls.py", "missing.exception"), "handed_on shop/urls.py:1"],
  ]));

test("no model comes to load before Django is set up", () => expectRows(FILES, ROWS));
