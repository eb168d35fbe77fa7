import { test } from "vitest";
import { expectRows, rename, text } from "./rows.js";

const FILES = {
  "app/__init__.py": "",
  "app/users.py": text(
    "class Page:",
    "    def __init__(self, a, b): self.size = a - b",
    "class UserStore:",
    "    def link(self, a, b): return a - b",
    "    def put(self, a, b): return a - b",
    "    def plain(self, a, b): return a - b",
    "def use(store: UserStore): return Page(1, 2), store.link(1, 2), store.put(1, 2), store.plain(1, 2)",
  ),
  "tests/test_users.py": text(
    "from unittest.mock import MagicMock, patch",
    "from app import users",
    "class FakeStore:",
    "    def put(self, a, b): return a / b",
    "def test_fake(app): app.overrides = {1: FakeStore}",
    "def test_mocks():",
    "    link = MagicMock(); store = MagicMock()",
    "    store.link = link",
    "    store.plain.return_value = 1",
    '    with patch.object(users, "Page") as page: users.use(store)',
    "    page.assert_called_with(1, 2)",
    "    link.assert_called_with(1, 2)",
  ),
};

const FILTERS = {
  "stack.py": text(
    "class Trim:",
    "    def process(self, text): ...",
    "class Stack:",
    "    def __init__(self):",
    "        self.filters = []",
    "        self.filters.append(Trim())",
    "    def run(self):",
    '        for each in self.filters: each.process("a")',
  ),
  "options.py": text(
    "class Upper:",
    "    def process(self, text): ...",
    "def fill(stack): stack.filters.insert(0, Upper())",
  ),
};

test("what other code puts into an object's list reaches the loop over it", () =>
  expectRows(FILTERS, [[rename("options.py", "Upper.process"), /each\.fresh/, "stack.py"]]));

const swap = (symbol) => ["reorder_plan", { path: "app/users.py", symbol, kind: "parameters", order: ["b", "a"] }];

test("a stand-in that would get other arguments, or keep an old name, is a gap", () =>
  expectRows(FILES, [
    [swap("Page.__init__"), "untyped_use tests/test_users.py:10"],
    [swap("UserStore.link"), "untyped_use tests/test_users.py:8"],
    [swap("UserStore.put"), "untyped_use tests/test_users.py:4"],
    [swap("UserStore.plain"), /plain\(2, 1\)/],
    [rename("app/users.py", "UserStore.put"), "untyped_use tests/test_users.py:4"],
    [rename("tests/test_users.py", "FakeStore.put"), "untyped_use app/users.py:5"],
  ]));
