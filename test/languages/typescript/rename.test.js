import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf, TS_PROJECT } from "../../support/workspace.js";

/** In these sources `«old→new»` is text before and after, and `«old»` becomes the new name. */
function states(files, newName) {
  const render = (pick) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/«(.*?)(?:→(.*?))?»/gs, pick)]));
  return [render((_, old) => old), render((_, _old, fresh) => fresh ?? newName)];
}

async function expectRename(files, args, project = TS_PROJECT) {
  const [before, after] = states({ ...project, ...files }, args.new_name ?? "fresh");
  const { refactor } = openSession(before);
  expect(await refactor("rename_plan", { path: Object.keys(files)[0], new_name: "fresh", ...args })).toEqual(after);
}

async function refusalOf(files, args) {
  const { call } = openSession({ ...TS_PROJECT, ...files });
  return rejectionOf(call("rename_plan", { path: Object.keys(files)[0], ...args }));
}

const inModule = (source) => ({ "a.ts": `${source}\nexport {};\n` });

describe("renames", () => {
  test.each([
    [
      "overloads",
      "f",
      "function «f»(a: string): void;\nfunction «f»(a: number): void;\nfunction «f»(a: unknown) {}\n«f»(1);",
    ],
    ["a getter with its setter", "C.x", "class C { get «x»() { return 1; } set «x»(v) {} }\nnew C().«x» = 2;"],
    ["merged declarations", "M", "interface «M» { a: 1 }\nconst «M» = { a: 1 as const };\nconst m: «M» = «M»;"],
    ["a parameter and its tag", "f.p", "/** @param «p» the thing */\nfunction f(«p»: number) { return «p»; }"],
    [
      "a parameter property",
      "C.p",
      "class C { constructor(public «p»: number) { log({ «p→p: fresh» }); } m() { return this.«p»; } }\nfunction log(a: unknown) {}",
    ],
    [
      "a private name",
      "C.#p",
      "class C { «#p→#fresh» = 1; m(o: object) { return «#p→#fresh» in o && this.«#p→#fresh»; } }",
    ],
    [
      "a key that overrides a spread",
      "base.n",
      "const base = { «n»: 1 };\nconst more = { ...base, «n»: 2 };\nconst apart = { n: 3 };",
    ],
    [
      "what Object.assign and Reflect write",
      "I.n",
      'interface I { «n»?: number }\nconst i: I = {};\nObject.assign(i, { «n»: 1 });\nReflect.set(i, "«n»", 2);',
    ],
    [
      "a mixin's override",
      "Base.hi",
      "const mix = <T extends new (...a: any[]) => {}>(B: T) => class extends B { «hi»() {} };\nclass Base { «hi»() {} }\nclass Both extends mix(Base) {}",
    ],
    [
      "the keys of a record over keyof",
      "I.n",
      [
        "interface I { «n»: number }",
        'const labels: Record<keyof I, string> = { «n»: "N" };',
        'const { «n→fresh: n» } = labels, other: Record<"n", 1> = { n: 1 };',
        "const some = { «n→fresh: n» } satisfies Partial<Record<keyof I, string>>;",
        'labels.«n» + labels["«n»"] + some.«n»;',
      ].join("\n"),
    ],
    [
      "a value that is returned beside another",
      "I.n",
      "interface I { «n»?: number }\nconst b = { «n»: 2 };\nfunction f(a?: I) { if (a) return a; return b; }\nf().«n»;",
    ],
    [
      "a constant that holds the key",
      "I.n",
      'interface I { «n»: number }\nconst KEY = "«n»" as const, LABEL = "n";\nconst get = (i: I) => [i[KEY], LABEL];',
    ],
    ["a type parameter", "f.T", "function f<«T»>(a: «T»): «T» { return a; }\nfunction g<T>(a: T) {}"],
    ["an enum member", "E.A", 'enum E { «A», B = «A» }\nconst e: E.«A» = E["«A»"];'],
    ["a namespace's export", "N.x", "namespace N { export const «x» = 1; «x»; }\nN.«x»;"],
    [
      "a destructured variable",
      "x",
      "const o = { y: 1 } as Record<string, number>;\nconst { «x→x: fresh» = 2 } = o;\n«x»;",
    ],
    [
      "a property that is destructured",
      "I.x",
      "interface I { «x»: number }\nfunction f({ «x→fresh: x» }: I, i: I) { ({ «x→fresh: x» } = i); return x; }",
    ],
    [
      "a property filled by a shorthand",
      "I.x",
      "interface I { «x»: number }\nconst x = 1;\nconst i: I = { «x→fresh: x» };",
    ],
    [
      "a static member and not its instance twin",
      "C.m",
      "class C { static «m»() {} }\nclass D extends C { static override «m»() {} m() {} }\nD.«m»();",
    ],
    [
      "a method through a base that implements for its heir",
      "I.m",
      "interface I { «m»(): void }\nclass A { «m»() {} }\nclass B extends A implements I {}",
    ],
    [
      "keys in types",
      "I.x",
      'interface I { «x»: 1; y: 2 }\ntype A = I["«x»"];\ntype B = Omit<I, "«x»">;\ntype C = Pick<I, "«x»" | "y">;\ntype D = "x";',
    ],
    [
      "keys that the types tie to it",
      "I.x",
      'interface I { «x»: 1 }\nconst get = <T, K extends keyof T>(t: T, k: K) => t[k];\nconst k: keyof I = "«x»";\nget({} as I, "«x»");\nconsole.log("x");',
    ],
    [
      "a key in a union that must be keys",
      "I.x",
      'interface I { «x»: 1; y: 2 }\ntype Only<K extends keyof I> = K;\ntype A = Only<"y" | "«x»">;\nconst is = (k: keyof I) => k === "«x»";',
    ],
    ["an in test", "A.x", 'interface A { «x»: 1 }\nconst f = (v: A | { y: 2 }) => ("«x»" in v ? v.«x» : v.y);'],
    [
      "one member of a union",
      "A.v",
      'type A = { k: "a"; «v»: 1 };\ntype B = { k: "b"; v: 1 };\nconst all: (A | B)[] = [{ k: "a", «v»: 1 }, { k: "b", v: 1 }];',
    ],
    ["a member to a reserved word", "C.m", "class C { «m→delete»() {} }\nnew C().«m→delete»();", "delete"],
    [
      "a name that only an unrelated scope has",
      "f.a",
      "function f() { const «a» = 1; return «a»; }\nfunction g(fresh: number) { return fresh; }",
    ],
    ["a variable to the name of a type", "a", "interface fresh {}\nconst «a»: fresh = {};\n«a»;"],
    [
      "past errors that were already there",
      "f",
      "function «f»(a: number) {}\n«f»('');\n«f».missing;\nconst n: string = «f»;",
    ],
  ])("%s", (_, symbol, source, new_name = "fresh") => expectRename(inModule(source), { symbol, new_name }));

  test.each([
    ["an untyped literal", "const config = { «n»: 3 };\nrun(config);"],
    [
      "a nested literal",
      "const all = { inner: { «n»: 3 } };\nconst wrap = (w: { inner: O }) => run(w.inner);\nwrap(all);",
    ],
    ["an array of literals", "const list = [{ «n»: 3 }];\nlist.forEach(run);"],
    ["a constrained type argument", "const id = <T extends O>(t: T) => run(t);\nid({ «n»: 3 });"],
    ["a callback's result", "const make = () => ({ «n»: 3 });\nconst use = (f: () => O) => run(f());\nuse(make);"],
    ["a spread", "const base = { «n»: 3 };\nrun({ ...base });"],
    ["a promise", "const later = Promise.resolve({ «n»: 3 });\nconst p: Promise<O> = later;"],
    ["a class that never says so", "class K { «n» = 3 }\nrun(new K());"],
    ["a record's values", "const table = { a: { «n»: 3 } };\nconst r: Record<string, O> = table;"],
    ["a fallback", "const spare = { «n»: 3 };\nconst pick = (o?: O) => (o ?? spare).«n»;"],
    ["a cast", "const raw = { «n»: 3 };\nrun(raw as O);"],
  ])("an optional field fed by %s", (_, source) => {
    const header = "interface O { «n»?: number }\nfunction run(o: O) { return o.«n»; }\nconst unrelated = { n: 1 };\n";
    return expectRename(inModule(header + source), { symbol: "O.n" });
  });

  test("a field fed in a file that never mentions it", () =>
    expectRename(
      {
        "a.ts": "export interface O { «n»?: number }\nexport const run = (o: O) => o.«n»;\n",
        "b.ts": "export const config = { «n»: 3 };\n",
        "c.ts": 'import { run } from "./a.js";\nimport { config } from "./b.js";\nrun(config);\n',
      },
      { symbol: "O.n" },
    ));

  test("through every kind of import", () =>
    expectRename(
      {
        "a.ts": "export function «f»() {}\nexport default «f»;\n",
        "star.ts": 'export * from "./a.js";\nexport { «f» as g } from "./a.js";\n',
        "b.ts": 'import «f» from "./a.js";\nimport other from "./a.js";\n«f»(); other();\n',
        "c.ts":
          'const { «f» } = await import("./star.js");\n«f»();\ntype T = typeof import("./a.js").«f»;\nexport {};\n',
        "d.ts": 'import * as s from "./star.js";\nimport { g as f } from "./star.js";\ns.«f»(); s.g(); f();\n',
      },
      { symbol: "f" },
    ));

  test("an alias without what it stands for", () =>
    expectRename(
      {
        "b.ts": 'export { f as «g» } from "./a.js";\n',
        "a.ts": "export function f() {}\n",
        "c.ts": 'import { «g» } from "./b.js";\nimport * as b from "./b.js";\n«g»(); b.«g»();\n',
      },
      { symbol: "g" },
    ));

  test("a component and its props", async () => {
    const project = { "tsconfig.json": '{ "compilerOptions": { "jsx": "preserve" } }' };
    const source = (tag, prop) => ({
      "a.tsx": `interface P { ${prop}?: string }\nconst ${tag} = (p: P) => <b>{p.${prop}}</b>;\nexport const x = <${tag} ${prop}="a"></${tag}>;\n`,
    });
    await expectRename(source("«Tag»", "label"), { symbol: "Tag", new_name: "Chip" }, project);
    await expectRename(source("Tag", "«label»"), { symbol: "P.label" }, project);
  });

  test("CommonJS exports in each spelling", () =>
    expectRename(
      {
        "a.js": "function «f»() {}\nexports.«f» = «f»;\n",
        "b.js": 'const { «f» } = require("./a");\nmodule.exports = { «f»: «f» };\n',
        "c.cjs": 'const b = require("./b");\nconst { «f»: g } = b;\nb.«f»(); g();\n',
      },
      { symbol: "f" },
      {},
    ));

  test("a JavaScript field, and a typedef", async () => {
    await expectRename(
      { "a.mjs": "export class A { constructor() { this.«n» = 1; } get() { return this.«n»; } }\nnew A().«n»;\n" },
      { symbol: "A.n" },
      {},
    );
    await expectRename(
      { "a.mjs": "/** @typedef {{ a: 1 }} «T» */\n/** @param {«T»} t */\nexport function f(t) {}\n" },
      { symbol: "T" },
      {},
    );
  });

  test("a global of a script", () =>
    expectRename({ "a.ts": "function «f»() {}\n", "b.ts": "«f»();\n" }, { symbol: "f" }, { "tsconfig.json": "{}" }));
});

test("an export is followed through createRequire", () =>
  expectRename(
    {
      "a.cjs": "exports.«total» = () => 1;\n",
      "b.mjs":
        'import { createRequire } from "module";\nconst require = createRequire(import.meta.url);\nconst { «total» } = require("./a.cjs");\n«total»();\n',
    },
    { symbol: "total" },
    {},
  ));

test("an export takes along the member that its module fills", () =>
  expectRename(
    {
      "a.ts": "export function «total»() {}\nexport const other = 1;\n",
      "b.ts":
        'import * as api from "./a.js";\nconst used: { «total»?(): void; other: 1 } = api;\nconst key: keyof typeof api = "«total»";\n',
    },
    { symbol: "total" },
  ));

test.each(["done", "return"])("an iterator's %s stays, since the language reads it", async (symbol) => {
  const iterator =
    "export class R { next() { return { done: true, value: 1 }; } return() { return { value: 1 }; } [Symbol.iterator]() { return this; } }";
  expect((await refusalOf({ "a.ts": iterator }, { symbol, new_name: "fresh" })).name).toBe("E_UNSAFE_REFACTORING");
});

describe("hand-written typings and their JavaScript are renamed together", () => {
  const MANIFEST = { "package.json": '{"name": "cart", "main": "lib/index.js", "types": "types/all.d.ts"}' };
  const sources = (total, add) => ({
    "lib/cart.js": `class Cart { ${add}() {} }\nfunction ${total}() {}\nmodule.exports = { Cart, ${total} };\n`,
    "lib/index.js": 'module.exports = require("./cart");\n',
    "lib/other.js": "class Cart { add() {} }\nexports.total = () => new Cart().add();\n",
    "types/all.d.ts": `export function ${total}(): void;\nexport class Cart { ${add}(): void }\nexport class Bag { add(): void }\n`,
    "use.js": `const { Cart, ${total} } = require("./");\n${total}();\nnew Cart().${add}();\n`,
  });

  test.each([
    ["lib/cart.js", "total", sources("«total»", "add")],
    ["types/all.d.ts", "total", sources("«total»", "add")],
    ["lib/cart.js", "Cart.add", sources("total", "«add»")],
    ["types/all.d.ts", "Cart.add", sources("total", "«add»")],
    [
      "x.js",
      "a",
      {
        "x.js": "export const «a» = 1;\n",
        "x.d.ts": "export const «a»: 1;\n",
        "y.ts": 'export { «a» } from "./x.js";\n',
      },
    ],
  ])("from %s, %s", (path, symbol, files) => expectRename(files, { path, symbol }, MANIFEST));
});

describe("what is only declared", () => {
  test.each([
    ["gtag", "declare const gtag: () => void;\ngtag();"],
    ["pid", "declare const host: { pid: number };\nhost.pid;"],
    ["KEY", "declare global { interface Env { KEY: string } }\n(env: Env) => env.KEY;"],
  ])("keeps its name: %s", async (symbol, source) => {
    expect((await refusalOf(inModule(source), { symbol, new_name: "fresh" })).name).toBe("E_UNSAFE_REFACTORING");
  });

  test("is renamed where the workspace assigns it", () =>
    expectRename(inModule("declare global { var «hits»: number }\nglobalThis.«hits» = 1;"), { symbol: "hits" }));
});

describe("keep_exported_name", () => {
  const args = { symbol: "f", keep_exported_name: true };

  test("leaves an alias in a barrel", () =>
    expectRename(
      {
        "a.ts": "export function «f»() {}\n",
        "index.ts": 'export { «f→fresh as f» } from "./a.js";\n',
        "near.ts": 'import { «f» } from "./a.js";\n«f»();\n',
        "far.ts": 'import { f } from "./index.js";\nimport * as api from "./index.js";\nf(); api.f();\n',
      },
      args,
    ));

  test("leaves it beside the declaration where no barrel names the symbol", () =>
    expectRename(
      {
        "a.ts": "«export →»function «f»() {}«→\nexport { fresh as f };»\n«f»();\n",
        "index.ts": 'export * from "./a.js";\n',
        "far.ts": 'import { f } from "./index.js";\nf();\n',
      },
      args,
    ));

  test("keeps a CommonJS key", () =>
    expectRename(
      { "a.js": "function «f»() {}\nmodule.exports = { «f→f: fresh» };\n", "b.js": 'require("./a").f();\n' },
      args,
      {},
    ));
});

describe("refuses a conflict, citing it", () => {
  test.each([
    ["a sibling", "a", "const a = 1;\nconst b = 2;", 2],
    ["a second function", "a", "function a() {}\nfunction b() {}", 2],
    ["a var that would merge", "f.a", "function f() { var a = 1;\nvar b = 2; return a; }", 2],
    ["an interface that would merge", "a", "interface a { x: 1 }\ninterface b { y: 1 }", 2],
    ["an inner name that captures it", "a", "const a = 1;\nconst f = (b: number) => a + b;", 2],
    ["a shorthand that is captured", "a", "const a = 1;\nconst f = (b: number) => ({ a });", 2],
    ["a member of the same class", "C.a", "class C { a = 1;\nb = 2; }", 2],
    ["a key of the same literal", "o.a", "const o = { a: 1,\nb: 2 };", 2],
    ["a member of a subclass", "C.a", "class C { a() {} }\nclass D extends C { b() {} }", 2],
    ["an optional member of its interface", "C.a", "interface I { b?(): void }\nclass C implements I { a() {} }", 2],
    [
      "a value that would newly fill it",
      "O.a",
      "interface O { a?: number; c: 1 }\nconst v = { b: 1, c: 1 as const }; const o: O = v;",
      2,
    ],
    ["an enum member", "E.a", "enum E { a,\nb }", 2],
  ])("%s", async (_, symbol, source, line) => {
    const error = await refusalOf(inModule(source), { symbol, new_name: "b" });
    expect(error.name).toBe("E_NAME_CONFLICT");
    expect(error.message).toContain(`a.ts:${line}`);
  });

  test("a global that is in use", async () => {
    const error = await refusalOf(inModule("const a = () => 1;\nisNaN(a());"), { symbol: "a", new_name: "isNaN" });
    expect(error).toMatchObject({ name: "E_NAME_CONFLICT", details: { places: [{ path: "a.ts", line: 2 }] } });
  });

  test.each([
    ["an importer's own name", { "b.ts": 'import { a } from "./a.js";\nconst b = a;\nexport {};\n' }],
    [
      "another star export",
      { "c.ts": "export const b = 2;\n", "index.ts": 'export * from "./a.js";\nexport * from "./c.js";\n' },
    ],
    [
      "a barrel's own export",
      {
        "index.ts": 'export * from "./a.js";\nexport const b = 2;\n',
        "c.ts": 'import * as i from "./index.js";\ni.a;\n',
      },
    ],
    [
      "a barrel's export that would hide it unnoticed",
      { "index.ts": 'export * from "./a.js";\nexport const b = 2;\n' },
    ],
  ])("%s", async (_, others) => {
    const error = await refusalOf({ "a.ts": "export const a = 1;\n", ...others }, { symbol: "a", new_name: "b" });
    expect(error.name).toBe("E_NAME_CONFLICT");
  });

  test("force gives a failed plan instead", async () => {
    const { call } = openSession({ ...TS_PROJECT, ...inModule("const a = 1;\nconst f = (b: number) => a + b;") });
    const { verification } = await call("rename_plan", { symbol: "a", new_name: "b", force: true });
    expect(verification).toMatchObject({ status: "failed", checks: { bindings: "failed" }, new_errors: [{ line: 2 }] });
  });
});

describe("refuses", () => {
  test.each(["", "1 x", "a-b", "class", "await", "undefined", "#p", "a"])("the name %j", async (new_name) => {
    expect((await refusalOf(inModule("const a = 1;"), { symbol: "a", new_name })).name).toBe("E_INVALID_NAME");
  });

  const dependency = {
    "node_modules/dep/package.json": '{ "name": "dep", "types": "index.d.ts" }',
    "node_modules/dep/index.d.ts":
      "export function run(o: { mode?: string }): void;\nexport class Base { start(): void }",
  };
  test.each([
    ["an import from a dependency", 'import { run } from "dep";\nrun({});', { line: 2, character: 0 }],
    ["an import that cannot be resolved", 'import { run } from "absent";', { symbol: "run" }],
    [
      "an override of a dependency's method",
      'import { Base } from "dep";\nclass A extends Base { override start() {} }',
      { symbol: "A.start" },
    ],
    [
      "a key that a dependency reads",
      'import { run } from "dep";\nconst o = { mode: "x" };\nrun(o);',
      { symbol: "o.mode" },
    ],
    ["the standard library", "[].length;", { line: 1, character: 4 }],
    ["a constructor", "class A { constructor() {} }", { symbol: "A.constructor" }],
    ["a property of any", "declare const a: any;\na.b;", { line: 2, character: 2 }],
  ])("%s", async (_, source, target) => {
    const error = await refusalOf({ ...inModule(source), ...dependency }, { ...target, new_name: "fresh" });
    expect(error.name).toBe("E_RENAME_REJECTED");
  });

  test("a method that the language calls by itself", async () => {
    const error = await refusalOf(inModule("class A { toJSON() { return 1; } }"), {
      symbol: "A.toJSON",
      new_name: "fresh",
    });
    expect(error.name).toBe("E_UNSAFE_REFACTORING");
  });
});

test("warns of what it leaves, and not of other symbols", async () => {
  const { call } = openSession({
    ...TS_PROJECT,
    "total.ts": '// total adds up\nexport function total() {}\nconsole.log("total");\n',
    "b.ts": 'import * as t from "./total.js";\n(t as any).total();\nconst other = (total: number) => total;\n',
    "Cart.html": '<script>\nimport { total } from "./x";\n</script>\n',
    "README.md": "Call `total`, not `subtotal`.\n",
  });
  const { warnings, verification } = await call("rename_plan", { path: "total.ts", symbol: "total", new_name: "sum" });
  const places = warnings.map(({ path, line }) => `${path}:${line}`);
  expect(places.slice(0, 2).sort()).toEqual(["Cart.html:2", "b.ts:2"]);
  expect(places.slice(2).sort()).toEqual(["README.md:1", "total.ts:1", "total.ts:3"]);
  expect(verification.status).toBe("partial");
});

test.each([
  ["a cast of something unknown", "(u: unknown) => (u as { n?: 1 }).n;"],
  ["a property of any", "export const read = (a: any) => a.n;"],
  ["a literal that is compared with it", "declare function same(a: unknown, b: unknown): void;\nsame(o, [{ n: 1 }]);"],
])("a member's rename is partial beside %s", async (_, source) => {
  const { call } = openSession({ ...TS_PROJECT, "a.ts": `export const o = { n: 1 };\n${source}` });
  const { verification, warnings } = await call("rename_plan", { symbol: "o.n", new_name: "m" });
  expect(verification).toMatchObject({ status: "partial", checks: { types: "passed", bindings: "partial" } });
  expect(warnings).toMatchObject([{ message: expect.stringContaining("untyped code") }]);
});
