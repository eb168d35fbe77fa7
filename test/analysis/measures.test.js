import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { componentsOf, longestChains, shortestPath } from "../../src/analysis/measures/graph.js";
import { openSession } from "../support/cases.js";

const SAMPLES = new URL("../../fixtures/analysis/one-function/", import.meta.url);

async function measure(path, text) {
  const { functions, warnings } = await openSession({ [path]: text }).call("analyze_complexity", { path });
  expect(warnings).toBeUndefined();
  return functions;
}

describe("one function in seven languages", () => {
  const names = fs.readdirSync(SAMPLES);
  const scores = {
    name: "score",
    cyclomatic: 10,
    cognitive: 12,
    max_nesting_depth: 3,
    parameters: 3,
    comment_lines: 1,
    rating: "complex",
  };

  it("has a sample for each", () => expect(names).toHaveLength(7));

  it.each(names)("scores the same in %s, however the file is saved", async (name) => {
    const text = fs.readFileSync(new URL(name, SAMPLES), "utf8");
    const plain = await measure(name, text);
    expect(plain).toMatchObject([scores]);
    const windows = `\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`;
    expect(await measure(name, windows)).toEqual(plain);
    expect(await measure(name, Buffer.from(windows, "utf16le"))).toEqual(plain);
  });
});

describe("complexity", () => {
  // Each row: the file, the function, and its cyclomatic and cognitive complexity.
  it.each([
    ["a.ts", "function f() { return a && b && c; }", 3, 1],
    ["a.ts", "function f() { return a && (b || c) && d; }", 4, 3],
    ["a.ts", "function f() { return a && !(b && c); }", 3, 2],
    ["a.ts", "function f() { return a?.b ?? c; }", 1, 0],
    ["a.ts", "function f() { return a ? (b ? 1 : 2) : 3; }", 3, 3],
    ["a.ts", "function f() { try { if (a) b(); } catch { if (c) d(); } finally { e(); } }", 4, 4],
    ["a.ts", "function f() { out: for (;;) { do { continue out; } while (a); break; } }", 3, 4],
    ["a.ts", "function f() { if (a) {} else { if (b) {} } }", 3, 4],
    ["a.ts", "class A { f() { return f() + other.f(); } }", 1, 0],
    ["a.ts", "class A { f() { return this.f() + this.f(); } }", 1, 1],
    ["a.py", "def f():\n    try:\n        a()\n    except E:\n        x = 1 if a else 2\n", 3, 3],
    ["a.py", "def f():\n    return [x for x in a if x]\n", 3, 2],
    [
      "a.go",
      "package a\nfunc f() {\nout:\n\tfor {\n\t\tselect {\n\t\tcase <-c:\n\t\t\tbreak out\n\t\t}\n\t}\n}\n",
      3,
      4,
    ],
    ["a.rs", "fn f() { let Some(x) = a else { return }; 'l: loop { if x { break 'l; } } }", 4, 5],
    ["A.java", "class A { int f(int a) { try { return f(a, 1); } catch (E e) { return a > 0 ? 1 : 2; } } }", 3, 3],
    ["A.cs", "class A { int F(int a) => a switch { 1 => 2, 2 => 3, _ => a > 0 ? 1 : 2 }; }", 4, 3],
    [
      "a.swift",
      "func f() {\n guard let x = a, x > 1 else { return }\n do { try b() } catch { if c { d() } }\n}\n",
      5,
      5,
    ],
    ["a.swift", "func f() -> Bool { return a > 1 && b == 2 && c < 3 }\n", 3, 1],
  ])("%s: %s", async (path, text, cyclomatic, cognitive) => {
    expect(await measure(path, text)).toMatchObject([{ cyclomatic, cognitive }]);
  });

  it("scores a closure apart from the function around it", async () => {
    const functions = await measure("a.ts", "class A { f() { if (a) list.map((x) => (x ? 1 : 2)); } }");
    expect(functions.map(({ qualified_name, cognitive }) => [qualified_name, cognitive])).toEqual([
      ["A.f", 1],
      ["A.f.<anonymous>", 1],
    ]);
  });

  it.each([
    ["a.ts", "class A { m(this: A, a: number, { b }: B) {} }", "A.m"],
    ["a.py", "class A:\n    def m(self, a, *, b=1):\n        pass\n", "A.m"],
    ["a.go", "package a\ntype A struct{}\nfunc (r *A) m(a, b int) {}\n", "A.m"],
    ["a.rs", "struct A;\nimpl A { fn m(&mut self, a: i32, (b, c): (i32, i32)) {} }", "A.m"],
    ["A.java", "class A { A(int a, String... b) {} }", "A.A"],
    ["A.cs", "class A { void M(int a, params int[] b) {} }", "A.M"],
    ["a.swift", "struct A {}\nextension A { func m(_ a: Int, to b: Int = 2) {} }\n", "A.m"],
  ])("counts two parameters, and no receiver, in %s", async (path, text, qualified_name) => {
    expect(await measure(path, text)).toMatchObject([{ qualified_name, parameters: 2 }]);
  });

  it.each([
    ["A.cs", "class A { int P { get { return 1; } } int Q => 2; }", ["P", "Q"]],
    ["a.swift", "class A {\n var p: Int { get { 1 } }\n var q: Int { 2 }\n init() {}\n}\n", ["p", "q", "init"]],
    ["a.py", "double = lambda x: x * 2\nsort(key=lambda y: y)\n", ["double", "<anonymous>"]],
    ["a.js", "exports.a = function () {};\nconst b = () => {};\nexport default () => {};", ["a", "b", "default"]],
  ])("names accessors and closures in %s", async (path, text, names) => {
    expect((await measure(path, text)).map(({ name }) => name)).toEqual(names);
  });

  it("tells comments from strings that look like them", async () => {
    const text =
      'function f() {\n  /* one\n     two */\n\n  const a = "// no", b = /\\/* no/;\n  return <a>// no</a>; // three\n}\n';
    expect(await measure("a.tsx", text)).toMatchObject([
      { total_lines: 7, sloc: 4, comment_lines: 3, comment_ratio: 0.75 },
    ]);
  });

  it("copes with a very long expression", async () => {
    const text = `function f() { return ${Array(5000).fill("a").join(" && ")}; }`;
    expect(await measure("a.js", text)).toMatchObject([{ cyclomatic: 5000, cognitive: 1 }]);
  });

  it.each([
    ["a.ts", "function f( { if (a) "],
    ["a.py", "def f(:\n  if a\n"],
  ])("warns that %s does not parse", async (path, text) => {
    const { warnings } = await openSession({ [path]: text }).call("analyze_complexity", { path });
    expect(warnings).toEqual([expect.stringContaining("could not be parsed in full")]);
  });
});

describe("graphs", () => {
  const edgesOf = (table) => new Map(Object.entries(table).map(([node, targets]) => [node, new Set(targets)]));
  const edges = edgesOf({ a: "b", b: "cd", c: "b", d: "e", e: "" });

  it("finds components, paths and chains", () => {
    expect(componentsOf(edges)).toEqual([["e"], ["d"], ["b", "c"], ["a"]]);
    expect(shortestPath(edges, "c", "e")).toEqual(["c", "b", "d", "e"]);
    expect(shortestPath(edges, "e", "a")).toBeUndefined();
    expect(longestChains(edges).get("a")).toEqual(["a", "b", "d", "e"]);
  });

  it("follows a cycle too long for the call stack", () => {
    const ring = new Map(
      Array.from({ length: 50_000 }, (_, index) => [`${index}`, new Set([`${(index + 1) % 50_000}`])]),
    );
    expect(componentsOf(ring)).toHaveLength(1);
  });
});
