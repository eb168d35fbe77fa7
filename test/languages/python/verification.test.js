import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

const FILES = {
  "shop/__init__.py": "from .till import total as price\n",
  "shop/till.py":
    "import os\n\ndef total(n: int) -> int:\n    return n\n\ndef guess():\n    return 1\n\nclass Till:\n    def __init__(self) -> None:\n        self.cash = 1\n",
  "shop/relay.py": "from .till import guess\n\ndef relay():\n    return guess()\n",
  "by_alias.py": "import os\nimport shop\n\nprint(shop.price(1) + 1, os)\n",
  "by_inference.py": "from shop.relay import relay\n\nprint(relay() + 1)\n",
  "by_attribute.py": "from shop.till import Till\n\nprint(Till().cash + 1)\n",
};

test("checks the files that an edit can reach, and no others", async () => {
  const { call } = openSession(FILES);
  const checked = async (old_text, new_text) => {
    const { verification } = await call("text_edit_plan", { edits: [{ path: "shop/till.py", old_text, new_text }] });
    return [verification.files_checked, ...verification.new_errors.map(({ path }) => path)];
  };
  expect(await checked("return n", "return n + 1")).toEqual([1]);
  expect(await checked("import os\n", "")).toEqual([1]);
  expect(await checked("(n: int)", "(n: int, m: int)")).toEqual([3, "by_alias.py"]);
  expect(await checked("return 1", "return ''")).toEqual([3, "by_inference.py"]);
  expect(await checked("cash = 1", "cash = ''")).toEqual([2, "by_attribute.py"]);
});

test("one server follows move after move, inside and outside the folders that the config includes", async () => {
  const { call } = openSession(
    {
      "pyrightconfig.json": '{ "include": ["src"] }',
      "src/a/one.py": "import not_installed\n\nX = 1\n\ndef f():\n    return not_installed.x\n\nY = not_installed.y\n",
      "src/main.py": "from a.one import X\n",
      "tools/help.py": "Z = 1\n",
      "tools/run.py": "from help import Z\n",
    },
    { isCold: true },
  );
  const statusOf = async (tool, args) => (await call(tool, args)).verification.status;
  const move = (path, destination) => statusOf("move_plan", { kind: "file", path, destination });
  expect(await move("src/a/one.py", "src/b/one.py")).toBe("passed");
  expect(await move("src/a/one.py", "src/c/two.py")).toBe("passed");
  const edits = [{ path: "src/new.py", new_text: "import b\n" }];
  expect(await statusOf("text_edit_plan", { edits })).toBe("failed");
  expect(await statusOf("move_plan", { kind: "to_module", symbol: "f", destination: "src/a/f.py" })).toBe("passed");
  const { lsp_servers } = await call("health_check", { include_details: true });
  expect(lsp_servers.map(({ starts }) => starts)).toEqual([1]);
  expect(await move("tools/help.py", "tools/aid.py")).toBe("passed");
});

test("a file that was checked before is checked again when one that it imports is first edited", async () => {
  const { call } = openSession({
    "lib.py": "def f():\n    pass\n",
    "api.py": "from lib import *\n",
    "main.py": "import api\n\napi.f()\n",
  });
  expect((await call("get_diagnostics", { path: "main.py" })).total).toBe(0);
  const edits = [{ path: "lib.py", old_text: "f()", new_text: "g()" }];
  expect((await call("text_edit_plan", { edits })).verification.new_errors).toMatchObject([{ path: "main.py" }]);
});

test("an error that a refused plan came across does not cling to the next", async () => {
  const { call } = openSession({
    "lib.py": "def f(n=0):\n    pass\n",
    "other.py": "import lib\n\nprint(lib.f(), dict(n=1))\n",
  });
  const edits = [{ path: "lib.py", old_text: "def f", new_text: "def h" }];
  const { plan_id } = await call("text_edit_plan", { edits, verify: false });
  const atUse = { path: "other.py", line: 3, character: 10, new_name: "k", base_plan_id: plan_id };
  await expect(call("rename_plan", atUse)).rejects.toThrow();
  const { verification } = await call("rename_plan", { path: "lib.py", symbol: "f.n", new_name: "m" });
  expect(verification).toMatchObject({ status: "passed", files_checked: 2 });
});

test("an old error stays old when the type that it explains is inlined", async () => {
  const source = `from typing import Literal
Unit = Literal["day", "week"]
class Base:
    names: dict[Unit, object] = {}
class Short(Base):
    names: dict[Unit, str] = {}
`;
  const { call } = openSession({ "main.py": source });
  const { verification } = await call("inline_plan", { kind: "type", path: "main.py", symbol: "Unit" });
  expect(verification).toMatchObject({ status: "passed", new_errors: [] });
});
