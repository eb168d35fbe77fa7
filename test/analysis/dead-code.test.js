import { describe, expect, it } from "vitest";
import { TS_PROJECT } from "../support/workspace.js";
import { openAnalysis } from "./support.js";

const FILES = {
  ...TS_PROJECT,
  "src/main.ts": `import { used, spare } from "./lib.js";
import "./barrel.js";
function run(input: number, extra: number, _known: number): number {
  const idle = input + 1;
  return used(input);
  console.log("never");
}
function ping(): number { return pong(); }
function pong(): number { return ping(); }
type Forgotten = { a: number };
class Cart { private dust(): void {} }
console.log(run(1, 2, 3), new Cart(), [1].map((item, index) => index));
`,
  "src/lib.ts": `export const used = (a: number): number => a;
export const spare = 1;
export function behindBarrel(): void {}
export function forOrphan(): void {}
export function alone(): void {}
`,
  "src/barrel.ts": 'export { behindBarrel } from "./lib.js";\n',
  "src/orphan.ts": 'import { forOrphan } from "./lib.js";\nexport function orphan(): void { forOrphan(); }\n',
};

describe("dead code in TypeScript", () => {
  it("finds each kind", async () => {
    const { list } = openAnalysis(FILES);
    expect(await list("dead_code", "imports")).toEqual(["unused_import spare"]);
    expect(await list("dead_code", "parameters")).toEqual(["unused_parameter extra"]);
    expect(await list("dead_code", "variables")).toEqual(["unused_variable idle"]);
    expect(await list("dead_code", "types")).toEqual(["unused_type Forgotten"]);
    expect(await list("dead_code", "unreachable")).toEqual(["unreachable_code src/main.ts"]);
    const symbols = [
      "Cart.dust",
      "alone",
      "behindBarrel",
      "behindBarrel",
      "forOrphan",
      "orphan",
      "ping",
      "pong",
      "spare",
    ];
    expect(await list("dead_code", "symbols")).toEqual([
      "unused_file src/orphan.ts",
      ...symbols.map((name) => `unused_symbol ${name}`),
    ]);
  });

  it("finds destructured locals that no plan removes, and an overloaded function once", async () => {
    const { list, analyze, planAll } = openAnalysis({
      "index.ts": `export function f(list: number[], load: () => Record<string, number>) {
  const [first, second, _third] = list;
  const { data, error, ...rest } = load();
  return [first, data, rest];
}
function over(a: string): void;
function over(a: unknown) { return a; }
`,
    });
    expect(await list("dead_code")).toEqual(["unused_symbol over", "unused_variable second"]);
    expect(await planAll(await analyze("dead_code"))).toHaveLength(1);
  });

  it("gives calls that pass, and that remove what was found", async () => {
    const { analyze, planAll, call } = openAnalysis(FILES);
    const result = await analyze("dead_code");
    expect((await planAll(result)).length).toBeGreaterThan(6);
    for (const { id, suggestions } of result.findings.filter(({ kind }) => kind !== "unused_parameter")) {
      const { command, arguments: args } = suggestions[0].refactor_call;
      await call("workspace_apply_edit", { plan_id: (await call(command, args)).plan_id });
      const { findings } = await analyze("dead_code", undefined, { include_suggestions: false });
      expect(findings.map((each) => each.id)).not.toContain(id);
      await call("workspace_undo");
    }
  }, 120_000);

  it("calls nothing safe that code outside could use", async () => {
    const { findings } = await openAnalysis(FILES).analyze("dead_code");
    const safe = findings.filter(({ suggestions }) => suggestions[0].safety === "safe");
    expect([...new Set(safe.map(({ location }) => location.file_path))]).toEqual(["src/main.ts"]);
  });

  it("warns of what it is not sure about, and does not list it", async () => {
    const main = "const started = globalThis.start();\nexport {};\n";
    const { findings, warnings } = await openAnalysis({ "main.js": main }).analyze("dead_code", "symbols");
    expect(findings.map(({ location }) => location.symbol)).not.toContain("started");
    expect(warnings).toEqual([expect.stringContaining("started in main.js (evaluating it may have side effects)")]);
  });

  it("lists a local whose value has effects, with no call to remove it", async () => {
    const main = "function f() { const idle = globalThis.start(); }\nf();\n";
    const { findings } = await openAnalysis({ "main.js": main }).analyze("dead_code", "variables");
    expect(findings).toMatchObject([{ location: { symbol: "idle" }, suggestions: [{ action: "remove_by_hand" }] }]);
  });

  it("starts from the config's entry points", async () => {
    const config = JSON.stringify({ entry_points: ["src/main.ts", "src/orphan.ts"] });
    const found = await openAnalysis({ ...FILES, "mortise.config.json": config }).list("dead_code", "symbols", {
      path: "src/lib.ts",
    });
    expect(found).toEqual(["unused_symbol alone", "unused_symbol behindBarrel", "unused_symbol spare"]);
  });
});

describe("dead code within a function", () => {
  it.each([
    [
      "a.py",
      "def f(a, extra, _b):\n    idle = 1\n    return f'{a}'\n    g()\ndef stub(a):\n    raise NotImplementedError\n",
    ],
    ["a.go", "package a\nfunc f(a, extra int) int {\n\tidle := 1\n\treturn a\n\tg()\n}\n"],
    [
      "a.rs",
      'fn f(a: i32, b: i32, extra: i32) { let idle = 1; println!("{a}"); return S { b }; g(); }\nimpl T for S { fn m(x: i32) { g(); } }',
    ],
    ["A.java", "class A { int f(int a, int extra) { int idle = 1; return a; g(); } @Override void m(int x) { g(); } }"],
    ["A.cs", "class A { int F(int a, int extra) { var idle = 1; return L(); G(); int L() => a; } }"],
    ["a.swift", "func f(a: Int, with extra: Int) -> Int {\n let idle = 1\n return a\n g()\n}\n"],
  ])("is found in %s", async (path, text) => {
    const { list } = openAnalysis({ [path]: text });
    const found = await Promise.all(["parameters", "variables", "unreachable"].map((kind) => list("dead_code", kind)));
    expect(found.flat()).toEqual(["unused_parameter extra", "unused_variable idle", `unreachable_code ${path}`]);
  });
});

describe("dead code in other languages", () => {
  const PYTHON = {
    "shop/__init__.py": "",
    "shop/cart.py":
      "import os\nimport sys\n\n\nclass _Old:\n    pass\n\n\ndef _ping():\n    return _pong()\n\n\ndef _pong():\n    return _ping()\n\n\ndef total():\n    idle = 1\n    return sys.argv\n",
  };

  it.each([
    [
      PYTHON,
      ["unused_import os", "unused_symbol _ping", "unused_symbol _pong", "unused_type _Old", "unused_variable idle"],
    ],
    [
      { "a.go": 'package a\nimport "os"\ntype old struct{}\nfunc spare() {}\nfunc Used() {}\n' },
      ["unused_import os", "unused_symbol spare", "unused_type old"],
    ],
    [
      { "Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "struct Old;\nfn spare() {}\npub fn used() {}\n" },
      ["unused_symbol spare", "unused_type Old"],
    ],
    [
      { "A.java": "import java.util.List;\npublic class A { private void spare() {} }\n" },
      ["unused_import List", "unused_symbol A.spare"],
    ],
    [{ "A.cs": "public class A { private void Spare() {} }\n" }, ["unused_symbol A.Spare"]],
    [{ "a.swift": "private func spare() {}\npublic func used() {}\n" }, ["unused_symbol spare"]],
  ])("is found in %#", async (files, expected) => {
    expect(await openAnalysis(files).list("dead_code")).toEqual(expected);
  });

  it("gives calls that pass for Python", async () => {
    const { analyze, planAll } = openAnalysis({ ...PYTHON, "shop/wait.py": "def late(ms):\n    return ms > 5000\n" });
    expect(await planAll(await analyze("dead_code"))).toHaveLength(4);
    expect(await planAll(await analyze("quality", "smells"))).toHaveLength(1);
  }, 120_000);

  it("refuses a kind that the language cannot answer", async () => {
    const refusal = { name: "E_NOT_SUPPORTED", message: "Unused imports cannot be found in Swift." };
    await expect(
      openAnalysis({ "a.swift": "import Foundation\n" }).analyze("dead_code", "imports"),
    ).rejects.toMatchObject(refusal);
  });
});

it("what a template may use is no finding, and its gap is shown", async () => {
  const { analyze } = openAnalysis({
    "main.go": "package main\n\nfunc main() {}\n\nfunc formatPrice() {}\n\nfunc idle() {}\n",
    "page.tmpl": "<p>\n{{ formatPrice .Total }}</p>\n",
  });
  const { findings, gaps } = await analyze("dead_code", "symbols");
  expect(findings.map(({ location }) => location.symbol)).toEqual(["idle"]);
  expect(gaps).toMatchObject([{ code: "name_in_template", path: "page.tmpl", line: 2 }]);
});
