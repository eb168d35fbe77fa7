import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { expectOutcomes, move, rename } from "../../support/outcomes.js";
import { readTree, rejectionOf } from "../../support/workspace.js";

const text = (...lines) => `${lines.join("\n")}\n`;

const FILES = {
  "tests/__init__.py": "",
  "tests/conftest.py": text(
    "import pytest",
    'pytest_plugins = ["tests.plugin"]',
    "@pytest.fixture",
    "def till(): ...",
    "@pytest.fixture",
    "def rate(): ...",
    "@pytest.fixture",
    "def bill(rate): ...",
  ),
  "tests/plugin.py": text("import pytest", "@pytest.fixture", "def clock(request): ..."),
  "tests/test_a.py": text(
    "import pytest",
    "def test_till(till): print(till)",
    '@pytest.mark.parametrize("till", [1])',
    "def test_table(till): ...",
    '@pytest.mark.parametrize("clock", [1], indirect=True)',
    "def test_clock(clock): ...",
    "class TestCart:",
    "    @pytest.fixture",
    "    def cart(self): ...",
    "    def setup_method(self): ...",
    "    def test_cart(self, cart): ...",
    "class TestMore(TestCart):",
    '    @pytest.mark.usefixtures("cart")',
    "    def test_more(self, tmp_path): ...",
  ),
  "tests/shared.py": "def test_shared(tmp_path): ...\n",
  "tests/test_c.py": "from tests.shared import test_shared as test_shared\n",
  "tests/test_b.py": text("import pytest", "@pytest.fixture", "def rate(): ...", "def test_bill(bill): ..."),
};

/** The lines that have the new name. */
async function renamed(path, symbol) {
  const { root, call } = openSession(FILES);
  const plan = await call("rename_plan", { path, symbol, new_name: "fresh" });
  expect(plan.verification.status).toBe("passed");
  await call("workspace_apply_edit", { plan_id: plan.plan_id });
  const tree = readTree(root);
  return Object.keys(FILES).flatMap((each) => tree[each].match(/\S.*fresh.*/g) ?? []);
}

test.each([
  [
    "a parameter that asks for it",
    "tests/test_a.py",
    "test_till.till",
    ["def fresh(): ...", "def test_till(fresh): print(fresh)"],
  ],
  [
    "a plugin",
    "tests/plugin.py",
    "clock",
    ["def fresh(request): ...", '@pytest.mark.parametrize("fresh", [1], indirect=True)', "def test_clock(fresh): ..."],
  ],
  [
    "a class",
    "tests/test_a.py",
    "TestCart.cart",
    ["def fresh(self): ...", "def test_cart(self, fresh): ...", '@pytest.mark.usefixtures("fresh")'],
  ],
])("renames a fixture from %s", async (_, path, symbol, lines) => {
  expect(await renamed(path, symbol)).toEqual(lines);
});

test("what the runner finds by name is not taken from it", async () => {
  const { call } = openSession(FILES);
  const { verification } = await call("rename_plan", { path: "tests/test_b.py", symbol: "rate", new_name: "fresh" });
  expect(verification.gaps).toMatchObject([{ code: "loaded_by_convention", path: "tests/conftest.py", line: 6 }]);
  const path = "tests/test_a.py";
  for (const [tool, args, reason] of [
    ["move_plan", { symbol: "TestCart.test_cart", destination: path }, "the test runner calls it"],
    ["move_plan", { symbol: "test_till", into: "Checks" }, "would no longer find test_till"],
    ["delete_plan", { kind: "symbol", symbol: "TestCart.setup_method" }, "The test runner finds setup_method"],
    ["rename_plan", { symbol: "TestMore.test_more.tmp_path", new_name: "fresh" }, "pytest finds the fixture tmp_path"],
    ["rename_plan", { path: "tests/plugin.py", symbol: "clock.request", new_name: "fresh" }, "pytest finds"],
    ["rename_plan", { path: "tests/shared.py", symbol: "test_shared.tmp_path", new_name: "fresh" }, "pytest finds"],
  ])
    expect((await rejectionOf(call(tool, { path, ...args }))).message).toContain(reason);
});

test("a doctest's plain import follows its module, with its uses", async () => {
  const till = text('"""', ">>> import shop.till", ">>> shop.till.RATE", "2", '"""', "RATE = 2");
  const { root, call } = openSession({ "shop/__init__.py": "", "shop/till.py": till });
  const { plan_id } = await call("move_plan", { path: "shop/till.py", destination: "shop/cash.py" });
  await call("workspace_apply_edit", { plan_id });
  expect(readTree(root)["shop/cash.py"]).toBe(till.replaceAll("till", "cash"));
});

test("the runner still finds a case that only inherits its tests, and a module that a setting names", async () => {
  const { root, call } = openSession({
    "pytest.ini": "[pytest]\npython_files = check_*.py\n",
    "shared.py": text("class Checks:", "    def test_one(self): ..."),
    "check_all.py": text(
      "import unittest",
      "from shared import Checks",
      "class Heir(Checks, unittest.TestCase): ...",
      "def test_two(): ...",
    ),
  });
  const path = "check_all.py";
  const { verification } = await call("rename_plan", { path, symbol: "test_two", new_name: "two" });
  expect(verification.gaps).toMatchObject([{ code: "loaded_by_convention", path }]);
  const { plan_id } = await call("move_plan", { path, symbol: "Heir", destination: "heirs.py" });
  await call("workspace_apply_edit", { plan_id });
  expect(readTree(root)[path]).toContain("from heirs import Heir");
});

test("a test's name and place matter to its recordings, and not to its decorators or a linter", async () => {
  const { call } = openSession({
    "pyproject.toml": '[tool.ruff.lint.per-file-ignores]\n"tests/test_*.py" = ["S101"]\n',
    "tests/test_sums.py": text(
      "from hypothesis import given",
      "@given()",
      "def test_any(): ...",
      "def test_taped(): ...",
    ),
    "tests/cassettes/test_taped.yaml": "",
    "tests/test_page.py": text("def test_title(snapshot): ..."),
    "tests/__snapshots__/test_page.ambr": "# name: test_title\n",
  });
  const gapsOf = async (tool, args) => (await call(tool, args)).verification.gaps.map(({ message }) => message).join();
  const rename = (path, symbol) => gapsOf("rename_plan", { path, symbol, new_name: "test_fresh" });
  expect(await rename("tests/test_sums.py", "test_any")).toBe("");
  expect(await rename("tests/test_sums.py", "test_taped")).toContain("test_taped.yaml");
  expect(await rename("tests/test_page.py", "test_title")).toContain("test_page.ambr");
  const move = (path) => gapsOf("move_plan", { path, destination: "tests/unit/test_fresh.py" });
  expect(await move("tests/test_sums.py")).toBe("");
  expect(await move("tests/test_page.py")).toContain("test_page.ambr");
});

test("a test that leaves a module changed may not change its turn unnoticed", async () => {
  const { call } = openSession({
    "limits.py": "MOST = 1\n",
    "tests/__init__.py": "",
    "tests/test_b.py": text("import limits", "def test_most():", "    assert limits.MOST == 1"),
    "tests/test_m.py": text(
      "import unittest",
      "import limits",
      "class Limits(unittest.TestCase):",
      "    def test_first(self):",
      "        assert limits.MOST == 1",
      "    def test_raised(self):",
      "        limits.MOST = 2",
    ),
    "tests/test_x.py": text(
      "import limits",
      "def test_kept():",
      "    old = limits.MOST",
      "    limits.MOST = 3",
      "    limits.MOST = old",
    ),
    "tests/test_y.py": text("def test_nothing(): ..."),
  });
  const leaks = /^partial tests\/test_[am].py: A test leaves limits.MOST changed/;
  await expectOutcomes(call, [
    [move("tests/test_m.py", "tests/test_a.py"), leaks],
    [move("tests/test_b.py", "tests/test_n.py"), leaks],
    [rename("tests/test_m.py", "test_first", "test_second"), leaks],
    [rename("tests/test_m.py", "test_first", "test_early"), /^passed/],
    [move("tests/test_m.py", "tests/test_n.py"), /^passed/],
    [move("tests/test_x.py", "tests/test_z.py"), /^passed/],
  ]);
});
