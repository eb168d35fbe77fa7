import { describe, expect, it } from "vitest";
import { TS_PROJECT } from "../support/workspace.js";
import { openAnalysis } from "./support.js";

async function cyclesIn(files, args) {
  const { findings } = await openAnalysis(files).analyze("dependencies", "circular", args);
  return findings.map(({ severity, metrics }) => [severity, metrics.type_only, ...metrics.cycle]);
}

describe("cycles", () => {
  const files = {
    ...TS_PROJECT,
    "src/a.ts": 'import { b } from "./b.js";\nexport const a = () => b;\n',
    "src/b.ts": 'import { a } from "./a.js";\nexport const b = (): unknown => a;\n',
    "src/c.ts": 'import { d } from "./d.js";\nexport interface C {}\nexport const c = d;\n',
    "src/d.ts": 'import { C } from "./c.js";\nexport const d: C = {};\n',
    "src/e.ts": 'export const e = () => import("./f.js");\n',
    "src/f.ts": '// import "./a.js";\nexport * from "./e.js";\n',
  };

  it("tells run-time, deferred and type-only cycles apart", async () => {
    expect(await cyclesIn(files)).toEqual([
      ["high", false, "src/a.ts", "src/b.ts"],
      ["medium", false, "src/e.ts", "src/f.ts"],
      ["low", true, "src/c.ts", "src/d.ts"],
    ]);
  });

  it("finds a cycle that leaves the scope", async () => {
    expect(await cyclesIn(files, { path: "src/b.ts" })).toEqual([["high", false, "src/b.ts", "src/a.ts"]]);
  });

  it("knows Python's TYPE_CHECKING", async () => {
    const python = {
      "shop/__init__.py": "",
      "shop/a.py": "from . import b\n",
      "shop/b.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop.a import A\n",
    };
    expect(await cyclesIn(python)).toEqual([["low", true, "shop/a.py", "shop/b.py"]]);
  });
});

describe("imports", () => {
  it.each([
    [
      "src/app/main.py",
      "import os\nfrom app.util.text import pad\n",
      "src/app/util/text.py",
      { "src/app/__init__.py": "" },
    ],
    [
      "main.go",
      'package main\nimport ("fmt"; "example.test/app/text")\nfunc main() { fmt.Println(text.Pad()) }\n',
      "text/pad.go",
      {
        "go.mod": "module example.test/app\n",
        "text/pad.go": "package text\nfunc Pad() {}\n",
        "text/cut.go": "package text\nfunc Cut() {}\n",
      },
    ],
    [
      "src/shop/cart.rs",
      "use std::fmt;\nuse crate::util::{text::pad};\n",
      "src/util/text.rs",
      { "src/lib.rs": "", "src/util/mod.rs": "" },
    ],
    ["src/shop/cart.rs", "use std::fmt;\nuse super::Shop;\n", "src/shop.rs", { "src/lib.rs": "" }],
    [
      "src/app/Main.java",
      "package app;\nimport java.util.List;\nimport static app.util.Text.pad;\n",
      "src/app/util/Text.java",
      { "src/app/util/Text.java": "package app.util;\nclass Text {}\n" },
    ],
    [
      "Main.cs",
      "using System;\nusing App.Util;\nclass Main { Text t; }\n",
      "Text.cs",
      { "Text.cs": "namespace App.Util;\nclass Text {}\n", "Other.cs": "namespace App.Util { class Other {} }\n" },
    ],
    [
      "Sources/App/main.swift",
      "import Foundation\nimport Util\npad()\n",
      "Sources/Util/Text.swift",
      { "Sources/Util/Text.swift": "public func pad() {}\n" },
    ],
  ])("resolves those of %s", async (path, text, target, others) => {
    const { findings } = await openAnalysis({ [target]: "", ...others, [path]: text }).analyze(
      "dependencies",
      "imports",
      { path },
    );
    expect(findings.map(({ metrics }) => [metrics.origin, ...metrics.targets])).toEqual([
      ["external"],
      ["workspace", target],
    ]);
  });
});

describe("the graph", () => {
  const files = {
    "a.js": 'import "./b.js";\nimport "./c.js";\nimport "./gone.js";\nimport "node:fs";\n',
    "b.js": 'require("./c.js");\n',
    "c.js": "function a() { b(); }\nfunction b() {}\nfunction c() {}\nfunction d() {}\nfunction e() {}\n",
  };

  it("gives each file's neighbours, coupling, depth and cohesion", async () => {
    const { analyze, list } = openAnalysis(files);
    const metricsOf = async (kind, path, args) =>
      (await analyze("dependencies", kind, { path, ...args })).findings[0].metrics;
    expect(await metricsOf("graph", "b.js")).toMatchObject({ imports: ["c.js"], imported_by: ["a.js"] });
    expect(await metricsOf("coupling", "b.js")).toEqual({
      afferent_coupling: 1,
      efferent_coupling: 1,
      instability: 0.5,
    });
    expect(await metricsOf("depth", "a.js")).toEqual({ dependency_depth: 2, chain: ["a.js", "b.js", "c.js"] });
    expect(await metricsOf("cohesion", "c.js")).toMatchObject({ group_count: 4, cohesion: 0.4 });
    expect(
      await list("dependencies", undefined, { severity_filter: "medium", thresholds: { efferent_coupling: 1 } }),
    ).toEqual(["coupling a.js", "unresolved_import a.js"]);
  });
});
