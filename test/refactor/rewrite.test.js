import { describe, expect, test } from "vitest";
import { replay } from "../../src/plan/replay.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { openSession } from "../support/cases.js";
import { rejectionOf, TS_PROJECT } from "../support/workspace.js";

/** The plan, and the text of each file that it touches. */
async function rewritten(files, args) {
  const { root, call } = openSession(files);
  const plan = await call("rewrite_plan", args);
  const after = replay(new Workspace(root).snapshot(), plan.edits);
  return { plan, texts: Object.fromEntries(after.changes().map(({ path }) => [path, after.text(path)])) };
}

/** Unverified, since the snippets declare nothing. */
async function rewrite(path, code, find, replace) {
  const { texts } = await rewritten({ [path]: code }, { find, replace, verify: false });
  return texts[path] ?? code;
}

const warned = ({ warnings }, wanted) =>
  warnings.filter(({ code }) => code === wanted).map(({ path, line }) => `${path}:${line}`);

describe("patterns in TypeScript", () => {
  test.each([
    ["nested matches", "f(f(1, 2), [f(3, 4)]);", "f($A, $B)", "g($A, $B)", "g(g(1, 2), [g(3, 4)]);"],
    [
      "brackets only where needed",
      "x = 2 * sq(a + 1) + sq((b));",
      "sq($A)",
      "$A ** 2",
      "x = 2 * (a + 1) ** 2 + b ** 2;",
    ],
    ["a loose result", "x = !has(a, b);", "has($A, $B)", "$B in $A", "x = !(b in a);"],
    ["a nested result", "neg(neg(a)).b;", "neg($A)", "0 - $A", "(0 - (0 - a)).b;"],
    ["brackets that are no longer needed", "(a + b).m();", "$A.m()", "m($A)", "m(a + b);"],
    ["several nodes", "log(); log(1, 2);", "log($$$A)", "out(0, $$$A)", "out(0); out(0, 1, 2);"],
    ["the last of several", "f(1, 2, z);", "f($$$A, $Z)", "f($Z, $$$A)", "f(z, 1, 2);"],
    ["a repeated metavariable", "a.b && a.b(); a && c();", "$A && $A()", "$A?.()", "a.b?.(); a && c();"],
    ["either quote", "t('a'); t(\"b\");", 't("$K")', "tr.$K", "tr.a; tr.b;"],
    ["keywords", "var a = 1; let b = 2;", "var $A = $B", "const $A = $B", "const a = 1; let b = 2;"],
    ["operators", "a == b; a != b;", "$A == $B", "$A === $B", "a === b; a != b;"],
    ["block comments", "f(/* x */ a, b /* y */);", "f($A, $B)", "g($B, $A)", "g(b /* y */, /* x */ a);"],
    ["a line comment with no place", "x = f(\n  a, // why\n);\n", "f($A)", "$A.b", "// why\nx = a.b;\n"],
    ["a removed statement", "if (a) log(1);\nlog(2);\nb();\n", "log($_)", "", "if (a) {}\nb();\n"],
    ["several statements", "if (a) go();", "go()", "ready(); start()", "if (a) { ready(); start(); }"],
    ["a line that would continue", "a = 1\nlen(b)\n", "len($A)", "[...$A].length", "a = 1\n;[...b].length\n"],
    ["JSX", "x = <Old a={1}>hi</Old>;", "<Old $$$P>$$$C</Old>", "<New $$$P>$$$C</New>", "x = <New a={1}>hi</New>;"],
    ["an object", "x = { a: 1, b };", "{ a: $A, $$$R }", "{ $$$R, z: $A }", "x = { b, z: 1 };"],
    [
      "CRLF",
      "{\r\n\tgo(a);\r\n}\r\n",
      "go($A)",
      "run({\n\tto: $A,\n})",
      "{\r\n\trun({\r\n\t\tto: a,\r\n\t});\r\n}\r\n",
    ],
    [
      "current syntax",
      "await using a = open(b satisfies C);",
      "open($A)",
      "take($A)",
      "await using a = take(b satisfies C);",
    ],
  ])("%s", async (name, code, find, replace, expected) => {
    expect(await rewrite(name === "JSX" ? "a.tsx" : "a.ts", code, find, replace)).toBe(expected);
  });

  test.each([
    ["twice($A, $B)", "$A + $A + $B", "$A has an effect, and would be repeated"],
    ["twice($A, $B)", "$B", "$A has an effect, and would be dropped"],
    ["twice($A, $B)", "twice($B, $A)", "$A would run after $B"],
    ["twice($A, $B)", "() => twice($A, $B)", "under another condition"],
  ])("%s to %s is refused", async (find, replace, reason) => {
    const files = {
      "a.ts": "let n = 0;\ndeclare function twice(a: number, b: number): void;\ntwice(1, 2);\ntwice(n++, n);\n",
    };
    const error = await rejectionOf(rewritten(files, { find, replace }));
    expect(error).toMatchObject({ name: "E_UNSAFE_REFACTORING", message: expect.stringContaining(reason) });
    expect(error.details.places.map(({ line }) => line)).toEqual([4]);
  });

  test("a name that the replacement declares captures nothing", async () => {
    const files = { "a.ts": "export const f = (x: number, all: number[]) => all.includes(x);\n" };
    const args = { find: "$L.includes($V)", replace: "$L.some((x) => x === $V)" };
    expect(await rejectionOf(rewritten(files, args))).toMatchObject({ name: "E_NAME_CONFLICT" });
  });

  test("names match through barrels, aliases and require, and the uses that are left are listed", async () => {
    const { plan, texts } = await rewritten(
      {
        ...TS_PROJECT,
        "old.ts": "export const pad = (text: string, width = 1) => text + width;\n",
        "new.ts": "export const pad = (width: number, text: string) => text + width;\n",
        "index.ts": 'export { pad as fill } from "./old.js";\n',
        "a.ts": 'import { pad } from "./old.js";\nexport const a = pad("a", 1);\n',
        "b.ts":
          'import * as all from "./index.js";\nexport const b = (pad: number) => [all.fill("b", pad), all.fill("c")];\n',
        "c.cjs": 'const { fill } = require("./index.js");\nexports.c = fill("c", 3);\n',
      },
      { find: "pad($T, $W)", replace: "newPad($W, $T)", names: { pad: "old.ts#pad", newPad: "new.ts#pad" } },
    );
    expect(texts).toEqual({
      "a.ts": 'import { pad } from "./new.js";\nexport const a = pad(1, "a");\n',
      "b.ts": expect.stringMatching(
        /import \{ pad as newPad \} from ".\/new.js";\n.*\[newPad\(pad, "b"\), all.fill\("c"\)\]/,
      ),
      "c.cjs": 'const { pad } = require("./new.js");\nexports.c = pad(3, "c");\n',
    });
    expect(plan).toMatchObject({ metadata: { matches: 3 }, verification: { status: "passed", authored_edits: [0] } });
    expect(warned(plan, "not_rewritten")).toEqual(["b.ts:2"]);
  });

  test("a use that a later step rewrites is no longer listed", async () => {
    const { call } = openSession({ "a.mjs": 'import { f } from "p";\nf(1);\nf(1, 2);\nf();\n' });
    const step = (find) => ({ tool: "rewrite_plan", args: { find, replace: "0", names: { f: "p#f" } } });
    const plan = await call("recipe_plan", { steps: [step("f($_)"), step("f($_, $_)")], verify: false });
    expect(plan.description).toContain("Rewrites 1 match of f($_), then rewrites 1 match of f($_, $_)");
    expect(warned(plan, "not_rewritten")).toEqual(["a.mjs:4"]);
  });

  test("a package is matched without being installed", async () => {
    const files = {
      "package.json": '{ "type": "module", "dependencies": { "lodash": "4" } }',
      "a.js": 'import _ from "lodash";\nexport const a = _.isArray([]);\n',
      "b.js": 'import { isArray as list } from "lodash";\nexport const b = list(1);\n',
    };
    const args = { find: "isArray($A)", replace: "Array.isArray($A)", names: { isArray: "lodash#isArray" } };
    expect((await rewritten(files, args)).texts).toEqual({
      "a.js": "export const a = Array.isArray([]);\n",
      "b.js": "export const b = Array.isArray(1);\n",
    });
  });

  test.each([
    ["string", [3]],
    ["string[]", [4]],
    ["Base", [5]],
    ["string | Base", [3, 5]],
  ])("the type %s", async (type, lines) => {
    const head = "class Base {}\nclass Sub extends Base {} declare const f: any;\n";
    const files = { ...TS_PROJECT, "a.ts": `${head}f("a");\nf(["a"]);\nf(new Sub());\nf(1);\nf(f);\n` };
    const { plan } = await rewritten(files, { find: "f($A)", types: { A: type } });
    expect(warned(plan, "match")).toEqual(lines.map((line) => `a.ts:${line}`));
    expect(warned(plan, "not_rewritten")).toEqual(["a.ts:7"]);
  });

  test("no match is an empty plan that says what came nearest", async () => {
    const { plan } = await rewritten({ "a.ts": "other(1);\npad(1, 2, 3);\n" }, { find: "pad($A, $B)", replace: "x" });
    expect(plan).toMatchObject({
      edits: [],
      warnings: [{ code: "no_match", line: 2, message: expect.stringContaining("it has 3 where the pattern has )") }],
    });
  });

  test.each([
    [{ find: "f($A, +)" }, "line 1, column 8"],
    [{ find: "$A" }, "only a metavariable"],
    [{ find: "f($A)", replace: "g($B)" }, "$B, which find does not capture"],
    [{ find: "f($A)", types: { B: "string" } }, "types names $B"],
    [{ find: "f($A)", names: { f: "a.ts" } }, "module#export"],
    [{ find: "f($A)", names: { f: "a.ts#ff" } }, "does not export ff"],
  ])("%j is a clear error", async (args, message) => {
    expect((await rejectionOf(rewritten({ "a.ts": "export function f() {}\n" }, args))).message).toContain(message);
  });
});

describe("patterns in other languages", () => {
  test.each([
    ["a.py", "x = not has(a, b + 1)\n", "has($A, $B)", "$B in $A", "x = not b + 1 in a\n"],
    ["a.py", "x = size(a + b) * 2\n", "size($A)", "$A.n + 1", "x = ((a + b).n + 1) * 2\n"],
    ["a.py", "if a:\n    log(1, k=2)\n", "log($$$_)", "", "if a:\n    pass\n"],
    ["a.py", "if a:\n    b()\n    c()\n", "if $C:\n    $$$B", "while $C:\n    $$$B", "while a:\n    b()\n    c()\n"],
    [
      "a.go",
      "package a\nfunc f() { x := io.Read(a, b) }\n",
      "io.Read($$$A)",
      "os.Read($$$A)",
      "package a\nfunc f() { x := os.Read(a, b) }\n",
    ],
    ["a.rs", "fn f() { len(a + b); }\n", "len($A)", "$A.len()", "fn f() { (a + b).len(); }\n"],
    [
      "A.java",
      "class A { boolean f() { return !(l.size() == 0); } }\n",
      "$L.size() == 0",
      "$L.isEmpty()",
      "class A { boolean f() { return !(l.isEmpty()); } }\n",
    ],
    [
      "A.cs",
      "class A { void F() { Old(1, b); } }\n",
      "Old($A, $B)",
      "New($B, $A)",
      "class A { void F() { New(b, 1); } }\n",
    ],
  ])("%s: %j", async (path, code, find, replace, expected) => {
    expect(await rewrite(path, code, find, replace)).toBe(expected);
  });

  test("Python has names and types", async () => {
    const { plan, texts } = await rewritten(
      {
        "shop/__init__.py": "from .old import pad\n",
        "shop/old.py": "def pad(text, width):\n    return text\n",
        "shop/text.py": "def align(width, text):\n    return text\n",
        "a.py": 'from shop import pad as fill\n\nprint(fill("a" + "b", 3))\n',
        "b.py": 'import shop.old\n\nprint(shop.old.pad("b", 2), shop.old.pad([], 2))\n',
        "c.py": 'def pad(a, b):\n    return a\n\n\npad("c", 1)\n',
      },
      {
        find: "pad($T, $W)",
        replace: "align($W, $T)",
        names: { pad: "shop.old#pad", align: "shop.text#align" },
        types: { T: "str" },
      },
    );
    expect(texts).toEqual({
      "a.py": 'from shop.text import align\n\nprint(align(3, "a" + "b"))\n',
      "b.py": 'import shop.old\nfrom shop.text import align\n\nprint(align(2, "b"), shop.old.pad([], 2))\n',
    });
    expect(plan.verification.status).toBe("passed");
    expect(warned(plan, "not_rewritten")).toEqual(["b.py:3"]);
  });

  test("the others refuse names, and a pattern that matches in two languages needs one", async () => {
    const files = { "a.go": "package a\nfunc f() { g(1) }\n", "a.py": "g(1)\n" };
    const refusal = (args) => rejectionOf(rewritten(files, { find: "g($A)", verify: false, ...args }));
    expect(await refusal({ language: "go", types: { A: "int" } })).toMatchObject({ name: "E_NOT_SUPPORTED" });
    expect((await refusal({})).message).toContain("Give language");
  });
});

test("kind text replaces in any text file, but for history", async () => {
  const files = { "a.md": "aaa $A\n", "b.yml": "x: aa\n", "CHANGELOG.md": "aa\n" };
  const { plan, texts } = await rewritten(files, { kind: "text", find: "aa", replace: "$&" });
  expect(texts).toEqual({ "a.md": "$&a $A\n", "b.yml": "x: $&\n" });
  expect(warned(plan, "not_rewritten")).toEqual(["CHANGELOG.md:1"]);
});
