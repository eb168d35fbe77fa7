import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { edited } from "./support.js";

/** Lines that end in ✂ must go, and all others must stay. */
async function expectCuts(marked, args) {
  const mapped = (change) => Object.fromEntries(Object.entries(marked).map(([path, text]) => [path, change(text)]));
  const { files, plan } = await edited(
    mapped((text) => text.replaceAll("✂", "")),
    "delete_plan",
    args,
  );
  expect(files).toEqual(mapped((text) => text.replace(/^.*✂\n/gm, "")));
  return plan;
}

const GO_MOD = { "go.mod": "module m\n" };
const CARGO = { "Cargo.toml": '[package]\nname = "m"\n' };

test.each([
  [
    "python",
    {
      "main.py":
        'from __future__ import annotations\nimport os✂\nimport re  # noqa: F401\nimport plugin\nfrom typing import TYPE_CHECKING, List\nfrom lib import sep\nif TYPE_CHECKING:\n    from decimal import Decimal\ntry:\n    import yaml\nexcept ImportError:\n    pass\ndef f(os, a: "List[Decimal]"):\n    import sys✂\n    return os, sep\n',
      "plugin.py": "print('registered')\n",
      "lib.py": "from os import sep\nfrom os import name\nimport json✂\n__all__ = ['name']\n",
      "p/__init__.py": "from .a import x\n",
      "p/a.py": "x = 1\n",
    },
  ],
  [
    "go",
    {
      ...GO_MOD,
      "a.go":
        'package a\n\nimport (\n\t"fmt"\n\t// Paths.✂\n\t"os"✂\n\t_ "embed"\n\ts "strings"✂\n)\n\nvar os = fmt.Sprint("s.x")\n',
    },
  ],
  [
    "rust",
    {
      ...CARGO,
      "src/main.rs":
        'use std::fs;✂\nuse std::env::{\n    args,\n    var,✂\n};\nuse std::mem::swap;\npub use std::io;\nmod a;\nfn main() { args(); std::fs::read(""); }\n',
      "src/a.rs": "use super::*;\nfn f() { swap() }\n",
    },
  ],
  [
    "java",
    {
      "A.java":
        "import java.util.List;✂\nimport java.util.Map;\nimport java.util.Set;\n\n/** See {@link Map}. */\nclass A { Set<String> s; /* List */ }\n",
    },
  ],
])("removes unused imports: %s", (_, files) => expectCuts(files, { kind: "unused_imports", scope: "workspace" }));

test("removes single names from Python imports, and keeps a block from becoming empty", async () => {
  const text = "import os, sys\nfrom math import (e, pi, tau)\nif sys:\n    import re\nprint(pi)\n";
  const { files } = await edited({ "a.py": text }, "delete_plan", { kind: "unused_imports", path: "a.py" });
  expect(files["a.py"]).toBe("import sys\nfrom math import (pi)\nif sys:\n    pass\nprint(pi)\n");
});

test.each([
  [
    "python",
    {
      "main.py":
        "from lib import used\nfrom lib import _lost✂\ndef unused():✂\n    return _lost()✂\ndef main():\n    spare = 1✂\n    kept = input()\n    used()\nmain()\n",
      "lib.py":
        "import os✂\n_LOG = print('a')\ndef _ping(): _pong()✂\ndef _pong(): _ping(), os✂\ndef _lost(): pass✂\ndef _named(): pass\n@route\ndef _view(): pass\ndef used(): return '_named'\nclass Api:\n    def _old(self): pass✂\n    def __len__(self): return 0\n    def public(self): pass\n",
    },
  ],
  [
    "go",
    {
      ...GO_MOD,
      "a/a.go":
        'package a\n\nimport "os"✂\n✂\ntype gone struct{}✂\nfunc (gone) Get() { os.Exit(1) }✂\nfunc Public() { helper() }\nfunc helper() {}\nfunc init() {}\nvar log = open()\nfunc open() int { return 1 }\n',
      "main.go": "package main\n\nfunc Spare() {}✂\nfunc main() {}\n",
    },
  ],
  [
    "rust",
    {
      ...CARGO,
      "src/lib.rs":
        '/// Old.✂\n#[derive(Debug)]✂\nstruct Gone;✂\nimpl Gone { fn new() -> Gone { Gone } }✂\nconst N: u8 = 1;\npub fn api() { println!("{N}") }\npub(crate) fn spare() {}✂\n#[test]\nfn works() {}\n',
    },
  ],
  [
    "java",
    {
      "A.java":
        "class A {\n  private int spare = 1;✂\n  private void old() {}✂\n  @Inject private B b;\n  public static void main(String[] a) {}\n}\n",
    },
  ],
  [
    "members of a local class",
    {
      "a.py":
        "def api(base):\n    class Local(base):\n        mode = 1\n        def _hook(self): pass\n    return Local\n",
      "A.java": "public class A {\n  public Runnable f() { return new Runnable() { public void run() {} }; }\n}\n",
    },
  ],
  [
    "c#",
    {
      "A.cs":
        "public class A\n{\n    private int Old() => 1;✂\n    private int Used() => 1;\n    public int Api() => Used();\n}\n",
    },
  ],
  ["swift", { "a.swift": "private func old() {}✂\nfunc used() {}\npublic func api() { used() }\n" }],
])("removes dead code: %s", (_, files) => expectCuts(files, { kind: "dead_code", scope: "workspace" }));

test("takes public names for dead where entry points are given, and says what it is unsure of", async () => {
  const files = {
    "main.py": "import lib\nlib.used()\n",
    "lib.py": "def used(): pass\ndef spare(): pass✂\n@route\ndef view(): pass\n",
  };
  const { warnings } = await expectCuts(files, { kind: "dead_code", scope: "workspace", entry_points: ["main.py"] });
  expect(warnings).toEqual([expect.objectContaining({ code: "kept_uncertain", path: "lib.py", line: 4 })]);
});

test("deletes a symbol with its comment, its imports and the imports of it", () =>
  expectCuts(
    {
      "a.py":
        "import os✂\nimport re\n\n__all__ = [\n    'old',✂\n    'A',\n]\n\n\n# Why.✂\ndef old():✂\n    return os, re, old✂\n✂\n✂\nclass A:\n    r = re\n",
      "b.py": "from a import old✂\nx = 1\n",
    },
    { kind: "symbol", path: "a.py", symbol: "old" },
  ));

test("deletes a Rust file with its mod item", async () => {
  const tree = { ...CARGO, "src/main.rs": "mod old;\nfn main() {}\n", "src/old.rs": "pub fn f() {}\n" };
  const { files } = await edited(tree, "delete_plan", { kind: "file", path: "src/old.rs" });
  expect(files).toEqual({ ...CARGO, "src/main.rs": "fn main() {}\n" });
});

const USED = {
  "p/__init__.py": "",
  "p/a.py": "def f(): pass\nx = input()\ny, z = 1, 2\nclass A:\n    def __len__(self): return 0\n",
  "b.py": "from p import a\na.f()\n",
};

test.each([
  ["E_STILL_REFERENCED", { kind: "symbol", path: "p/a.py", symbol: "f" }],
  ["E_STILL_REFERENCED", { kind: "file", path: "p/a.py" }],
  ["E_STILL_REFERENCED", { kind: "directory", path: "p" }],
  ["E_UNSAFE_REFACTORING", { kind: "symbol", path: "p/a.py", symbol: "x" }],
  ["E_UNSAFE_REFACTORING", { kind: "symbol", path: "p/a.py", symbol: "y" }],
])("refuses with %s: %j", async (name, args) => {
  expect((await rejectionOf(edited(USED, "delete_plan", args))).name).toBe(name);
});

test.each([
  [
    "a.py",
    '"""Doc."""\nfrom b import x\nimport sys  # last\n# About os.\nimport os\n\nimport z\nimport setup_\nimport c\nimport b\nz, c, b\n',
    '"""Doc."""\n# About os.\nimport os\nimport sys  # last\nfrom b import x\n\nimport z\nimport setup_\nimport b\nimport c\nz, c, b\n',
  ],
  [
    "a.go",
    'package a\n\nimport (\n\t"os"\n\tz "fmt"\n\n\t"m/a"\n)\n',
    'package a\n\nimport (\n\tz "fmt"\n\t"os"\n\n\t"m/a"\n)\n',
  ],
  [
    "a.rs",
    "use std::io;\n#[cfg(test)]\nuse a::b;\nuse crate::z;\n",
    "use crate::z;\n#[cfg(test)]\nuse a::b;\nuse std::io;\n",
  ],
  ["A.java", "import b.B;\nimport a.A;", "import a.A;\nimport b.B;"],
  [
    "A.cs",
    "using Acme;\r\nusing System.IO;\r\nusing System;\r\n",
    "using System;\r\nusing System.IO;\r\nusing Acme;\r\n",
  ],
  ["a.swift", "import UIKit\nimport Foundation\n", "import Foundation\nimport UIKit\n"],
])("sorts the imports of %s", async (path, text, expected) => {
  const { files } = await edited({ [path]: text, "setup_.py": "print(1)\n" }, "reorder_plan", {
    kind: "imports",
    path,
  });
  expect(files[path]).toBe(expected);
});
