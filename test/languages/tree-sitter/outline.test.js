import { describe, expect, test } from "vitest";
import { capabilityFor } from "../../../src/languages/api/lookup.js";
import { symbolsOf } from "../../../src/languages/api/symbols.js";
import { parseText } from "../../../src/languages/shared/tree/parse.js";
import { kebabKind } from "../../../src/model/declaration.js";
import { resolveTarget } from "../../../src/refactor/resolve-target.js";
import { openWorkspace } from "../../support/workspace.js";

// In `symbols`, ~ marks a local and < an import.
const SAMPLES = {
  "a.py": {
    text: `# é😀
import os.path
from .geo import area as size
LIMIT = 1
class Circle(Shape):
    def __init__(self, r: float = 1, *rest):
        self.r = r
        self.r = 2
    @property
    def wide(self):
        for i, j in rest: pass
def total(items):
    global LIMIT
    LIMIT = 2
    rate = 1
    rate = [k for k in items]
`,
    symbols:
      "variable os<, variable size<, constant LIMIT, class Circle, constructor Circle.__init__, variable Circle.__init__.self~, variable Circle.__init__.r~, variable Circle.__init__.rest~, field Circle.r, property Circle.wide, variable Circle.wide.self~, variable Circle.wide.i~, variable Circle.wide.j~, function total, variable total.items~, variable total.rate~, variable total.k~",
    imports: ["os.path", ".geo"],
  },
  "a.go": {
    text: `package p // é😀
import f "fmt"
const A, B = 1, 2
type Circle[T any] struct { r int }
type Shape interface { Area() int }
func (c *Circle[T]) Area(done func(ok bool)) int {
	a, err := 1, 2
	b, err := 3, 4
	for _, v := range a {}
}
`,
    symbols:
      "variable f<, constant A, constant B, struct Circle, type-parameter Circle.T~, field Circle.r, interface Shape, method Shape.Area, method Circle.Area, variable Circle.Area.c~, variable Circle.Area.done~, variable Circle.Area.a~, variable Circle.Area.err~, variable Circle.Area.b~, variable Circle.Area.v~",
    imports: ["fmt"],
  },
  "a.rs": {
    text: `// é😀
use geo::{Shape, Point as P};
struct Circle { r: f64 }
enum Kind { Round }
impl<T> Shape for &geo::Circle<T> {
    const SIDES: u8 = 0;
    fn area(&self, (a, mut b): (u8, u8)) { let scale = 2; match a { None => 1, Some(w) => w }; }
}
mod inner { pub fn free() {} }
`,
    symbols:
      "variable Shape<, variable P<, struct Circle, field Circle.r, enum Kind, enum-member Kind.Round, constant Circle.SIDES, method Circle.area, variable Circle.area.a~, variable Circle.area.b~, variable Circle.area.scale~, variable Circle.area.w~, module inner, function inner.free",
    imports: ["geo"],
  },
  "A.java": {
    text: `package p; // é😀
import java.util.List;
import java.io.*;
class Circle {
  static final int SIDES = 0;
  int area(int k) { int n = 1; for (int i : all) {} }
  int area() {}
  record Point(int x) {}
}
`,
    symbols:
      "variable List<, class Circle, constant Circle.SIDES, method Circle.area, variable Circle.area.k~, variable Circle.area.n~, variable Circle.area.i~, method Circle.area, class Circle.Point, field Circle.Point.x",
    imports: ["java.util.List", "java.io.*"],
  },
  "A.cs": {
    text: `using System.Linq; // é😀
namespace Geo {
  class Circle {
    const int Sides = 0;
    public int R { get; set; }
    int Area(int k, params int[] rest) { var n = 1; return n; }
  }
}
`,
    symbols:
      "class Circle, constant Circle.Sides, property Circle.R, method Circle.Area, variable Circle.Area.k~, variable Circle.Area.rest~, variable Circle.Area.n~",
    imports: ["System.Linq"],
  },
  "a.swift": {
    text: `import Foundation // é😀
struct Circle {
  let r: Int
  init(radius r: Int) {}
}
extension Circle {
  func area(k: Int) -> Int {
    let n = 1
    return n
  }
}
enum Kind { case round, flat }
`,
    symbols:
      "struct Circle, property Circle.r, constructor Circle.init, variable Circle.init.r~, method Circle.area, variable Circle.area.k~, variable Circle.area.n~, enum Kind, enum-member Kind.round, enum-member Kind.flat",
    imports: ["Foundation"],
  },
  "a.md": {
    text: "---\ntitle: é😀\n---\n# Guide #\n```\n# not one\n```\n### Deep: C#\nSetup\n-----\n# End\n",
    symbols: "string Guide, string Guide.Deep: C#, string Guide.Setup, string End",
  },
};

const SAVED_AS = {
  "UTF-8": (text) => text,
  "a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "UTF-16 with no final newline": (text) => Buffer.from(`\ufeff${text.trimEnd()}`, "utf16le"),
};

describe.each(Object.entries(SAMPLES))("%s", (path, { text, symbols, imports }) => {
  test.each(Object.entries(SAVED_AS))("is outlined when saved with %s", async (_, save) => {
    const context = openWorkspace({ [path]: save(text) }).context();
    const { all } = await symbolsOf(context, path);
    const mark = ({ isLocal, isImport }) => (isImport ? "<" : isLocal ? "~" : "");
    expect(all.map((each) => `${kebabKind(each.kind)} ${each.qualifiedName}${mark(each)}`)).toEqual(
      symbols.split(", "),
    );
    for (const symbol of all.filter(({ isImport }) => !isImport)) {
      expect(context.snapshot.text(path).slice(symbol.nameSpan.start, symbol.nameSpan.end)).toBe(symbol.name);
      expect((await resolveTarget(context, { nodeId: symbol.nodeId })).symbol).toBe(symbol);
    }
    if (!imports) return;
    expect(await (await capabilityFor(context.workspace, path, "importedModules"))(context, path)).toEqual(imports);
  });

  test("cut off anywhere, it still gives an outline inside the text", async () => {
    const cuts = Array.from({ length: Math.floor(text.length / 7) }, (_, index) => text.slice(0, index * 7));
    const context = openWorkspace(Object.fromEntries(cuts.map((cut, index) => [`${index}/${path}`, cut]))).context();
    for (const file of context.snapshot.files()) {
      const { length } = context.snapshot.text(file);
      expect((await symbolsOf(context, file)).all.filter(({ span }) => span.end > length)).toEqual([]);
    }
  });
});

test("a grammar that is not installed is named with its install command", () => {
  expect(() => parseText("kotlin", "")).toThrow(/npm install @ast-grep\/lang-kotlin/);
});
