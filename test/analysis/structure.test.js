import { describe, expect, it } from "vitest";
import { openAnalysis } from "./support.js";

describe("structure", () => {
  it.each([
    [
      "a.ts",
      "interface Shape { area(): number }\nclass Base {}\nclass Circle extends Base<number> implements Shape {}\n",
    ],
    ["a.py", "class Shape: pass\nclass Base: pass\nclass Circle(Base[int], Shape, metaclass=Meta): pass\n"],
    [
      "a.go",
      "package a\ntype Shape interface{}\ntype Base struct{}\ntype Circle struct {\n\t*Base\n\tShape\n\tr int\n}\n",
    ],
    [
      "a.rs",
      "trait Shape {}\ntrait Base {}\nstruct Circle;\nimpl Base for Circle {}\nimpl<T> geo::Shape for Circle {}\n",
    ],
    ["A.java", "interface Shape {}\nclass Base {}\nclass Circle extends Base<X> implements Shape {}\n"],
    ["A.cs", "interface Shape {}\nclass Base {}\nclass Circle : Base<X>, Shape {}\n"],
    ["a.swift", "protocol Shape {}\nclass Base {}\nclass Circle: Base {}\nextension Circle: Shape {}\n"],
  ])("reads the hierarchy of %s", async (path, text) => {
    const { findings } = await openAnalysis({ [path]: text }).analyze("structure", "hierarchy");
    expect(Object.fromEntries(findings.map(({ location, metrics }) => [location.symbol, metrics]))).toEqual({
      Shape: { supertypes: [], subtypes: ["Circle"] },
      Base: { supertypes: [], subtypes: ["Circle"] },
      Circle: { supertypes: ["Base", "Shape"], subtypes: [] },
    });
  });

  it("follows inheritance through imports, past a namesake, and out of a cycle", async () => {
    const { analyze } = openAnalysis({
      "a/base.ts": "export class Base extends Error {}\n",
      "b/base.ts": "export class Base {}\nclass X extends Y {}\nclass Y extends X {}\n",
      "b/leaf.ts": 'import { Base } from "../a/base.js";\nexport class Leaf extends Base {}\n',
    });
    const { findings } = await analyze("structure", "inheritance", {
      path: "b/leaf.ts",
      thresholds: { inheritance_depth: 1 },
    });
    expect(findings).toMatchObject([{ kind: "deep_inheritance", metrics: { chain: ["Leaf", "Base", "Error"] } }]);
    expect((await analyze("structure", "inheritance")).findings).toHaveLength(4);
  });

  it("counts symbols, and finds large interfaces and modules", async () => {
    const { analyze, list } = openAnalysis({
      "a.ts": "export interface I { a(): void; b(): void }\nclass C implements I {}\nexport function f() {}\n",
    });
    const { findings } = await analyze("structure", "symbols");
    expect(findings).toMatchObject([
      {
        informational: true,
        metrics: { symbol_count: 5, public_count: 4, method_count: 2, top_level: ["I", "C", "f"] },
      },
    ]);
    expect((await analyze("structure", "interfaces")).findings[0].metrics).toMatchObject({
      interface_size: 2,
      implementers: ["C"],
    });
    const strict = { severity_filter: "medium", thresholds: { interface_size: 1, file_length: 2 } };
    expect(await list("structure", undefined, strict)).toEqual(["large_interface I", "large_module a.ts"]);
  });
});
