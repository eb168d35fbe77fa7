import { expect, test } from "vitest";
import { extracted, refusalOf } from "./support.js";

test("an arrow gains a body, and the brackets go", async () => {
  const source = `
    export const pairs = (list: number[]) => list.map((n) => ({ n, half: «(n + 1)» / 2 }));`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export const pairs = (list: number[]) => list.map((n) => {
      const named = n + 1;
      return { n, half: named / 2 };
    });
    "
  `);
});

test("an else-if gains braces", async () => {
  const source = `
    export function f(a: string, b: string) {
      if (a) return 1;
      else if («b.trim()» === "") {
        return 2;
      }
      return 3;
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(a: string, b: string) {
      if (a) return 1;
      else {
        const named = b.trim();
        if (named === "") {
          return 2;
        }
      }
      return 3;
    }
    "
  `);
});

test("a declarator joins its list", async () => {
  const source = `
    export function f(list: number[]) {
      for (let size = list.length, half = «size / 2» + 1; half < size; half++) console.log(half);
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(list: number[]) {
      for (let size = list.length, named = size / 2, half = named + 1; half < size; half++) console.log(half);
    }
    "
  `);
});

test("a callback gets the types of its parameters", async () => {
  const source = `
    export function f(names: string[]) {
      return names.map(«name => name.length»);
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(names: string[]) {
      const named = (name: string) => name.length;
      return names.map(named);
    }
    "
  `);
});

test("a literal gets the type that its place gave it", async () => {
  const source = `
    interface Options { mode: "fast" | "slow" }
    declare function run(options: Options): void;
    /** Runs it. */
    export const result = run(«{ mode: "fast" }»);`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    interface Options { mode: "fast" | "slow" }
    declare function run(options: Options): void;
    const named: Options = { mode: "fast" };
    /** Runs it. */
    export const result = run(named);
    "
  `);
});

test("a shorthand keeps its key", async () => {
  const source = `
    export function f(size: number) {
      return { «size» };
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(size: number) {
      const named = size;
      return { size: named };
    }
    "
  `);
});

test("a pure call may be overtaken", async () => {
  const source = `
    const twice = (n: number) => n * 2;
    export function f(list: number[], next: () => number) {
      list.push(twice(1) + «next()»);
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    const twice = (n: number) => n * 2;
    export function f(list: number[], next: () => number) {
      const named = next();
      list.push(twice(1) + named);
    }
    "
  `);
});

test("a semicolon is added where lines would join", async () => {
  const source = `
    export function f(a: number[]) {
      if (a.length) {
        [a[0]] = «a.slice(1)»
      }
      return a
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(a: number[]) {
      if (a.length) {
        const named = a.slice(1)
        ;[a[0]] = named
      }
      return a
    }
    "
  `);
});

test("a constant joins the others below the imports", async () => {
  const source = `
    // Copyright the authors.
    import "./setup.js";

    const SECOND = 1000;

    console.log(isLate(1));

    /** Whether it took too long. */
    function isLate(time: number) {
      return time > «60 * SECOND»;
    }`;
  expect(
    await extracted("constant", source, { name: "MINUTE", files: { "src/setup.ts": "export {};\n" } }),
  ).toMatchInlineSnapshot(`
    "
    // Copyright the authors.
    import "./setup.js";

    const SECOND = 1000;
    const MINUTE = 60 * SECOND;

    console.log(isLate(1));

    /** Whether it took too long. */
    function isLate(time: number) {
      return time > MINUTE;
    }
    "
  `);
});

test("a constant goes between the header and the first doc comment", async () => {
  const source = `
    #!/usr/bin/env node
    /** Whether it is a vowel. */
    export function isVowel(letter: string) {
      return «["a", "e"]».includes(letter);
    }`;
  expect(await extracted("constant", source, { name: "VOWELS" })).toMatchInlineSnapshot(`
    "
    #!/usr/bin/env node
    const VOWELS = ["a", "e"];

    /** Whether it is a vowel. */
    export function isVowel(letter: string) {
      return VOWELS.includes(letter);
    }
    "
  `);
});

test("a pattern that is only matched against is shared", async () => {
  const source = `
    export function words(text: string) {
      return text.replace(«/\\s+/g», " ");
    }`;
  expect(await extracted("constant", source, { name: "SPACES" })).toMatchInlineSnapshot(`
    "
    const SPACES = /\\s+/g;

    export function words(text: string) {
      return text.replace(SPACES, " ");
    }
    "
  `);
});

test("top-level code is named where it runs", async () => {
  const source = `
    console.log("start");
    console.log(«Date.now()»);`;
  expect(await extracted("constant", source, { name: "STARTED" })).toMatchInlineSnapshot(`
    "
    console.log("start");
    const STARTED = Date.now();
    console.log(STARTED);
    "
  `);
});

test("a field that only the constructor assigns may be overtaken", async () => {
  const source = `
    export class A {
      items: number[] = [];
      add(price: () => number) {
        this.items.push(«price()»);
      }
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export class A {
      items: number[] = [];
      add(price: () => number) {
        const named = price();
        this.items.push(named);
      }
    }
    "
  `);
});

test("a long condition closes up", async () => {
  const source = `
    export function f(a: number, b: number) {
      if (
        «a > 1 &&
        b > 2»
      ) {
        console.log(a);
      }
    }`;
  expect(await extracted("variable", source)).toMatchInlineSnapshot(`
    "
    export function f(a: number, b: number) {
      const named = a > 1 &&
        b > 2;
      if (named) {
        console.log(a);
      }
    }
    "
  `);
});

test.each([
  [
    "overtaking a field that is assigned",
    "variable",
    "export class A { a = [1]; reset() { this.a = []; return 1; } f() { this.a.push(«this.reset()»); } }",
    /run ahead/,
    {},
  ],
  [
    "part of a chain of operators",
    "variable",
    "export const f = (a: number) => a - «a - 1»;",
    /E_INVALID_ARGUMENT.*: a - a - 1/,
    {},
  ],
  ["a statement", "variable", "export function f(a: number) { «return a + 1;» }", /E_INVALID_ARGUMENT.*: a \+ 1/, {}],
  [
    "the target of an assignment",
    "variable",
    "export function f(a: number[]) { «a[0]» = 1; }",
    /E_INVALID_ARGUMENT/,
    {},
  ],
  ["a guarded read", "variable", "export const f = (a?: string) => a && «a.length»;", /only under a condition/, {}],
  [
    "an argument of an optional call",
    "variable",
    "export const f = (g?: (n: number) => void) => g?.(«Date.now()»);",
    /only under a condition/,
    {},
  ],
  [
    "a default in a pattern",
    "variable",
    "export function f(o: { a?: number }) { const { a = «Date.now()» } = o; return a; }",
    /only under a condition/,
    {},
  ],
  [
    "a loop's condition",
    "variable",
    "export function f(a: number[]) { while («a.length» > 0) a.pop(); }",
    /each round/,
    {},
  ],
  [
    "a parameter's default",
    "variable",
    "export function f(a: number[] = «[]») { return a; }",
    /each call or instance/,
    {},
  ],
  ["overtaking a call", "variable", "export const f = (g: () => number) => g() - «g()»;", /run ahead/, {}],
  [
    "overtaking a read of what it changes",
    "variable",
    "export function f(a: number) { return a + «a++»; }",
    /run ahead/,
    {},
  ],
  [
    "overtaking a getter",
    "variable",
    "let n = 0; const o = { get next() { return ++n; } };\nexport const a = o.next + «n»;",
    /run ahead/,
    {},
  ],
  ["a method without its object", "variable", "export const f = (a: number[]) => «a.pop»();", /without its object/, {}],
  [
    "the start of an optional chain",
    "variable",
    "export const f = (a?: { b: string }) => «a?.b».length;",
    /optional chain/,
    {},
  ],
  [
    "a name that would capture another",
    "variable",
    "const named = 1;\nexport function f(a: number) { console.log(named); return «a + 1»; }",
    /E_NAME_CONFLICT/,
    {},
  ],
  ["a parameter's name", "variable", "export function f(named: number) { return «1 + 1»; }", /E_NAME_CONFLICT/, {}],
  ["a local in a constant", "constant", "export const f = (a: number) => «a + 1»;", /cannot see/, {}],
  ["an effect in a constant", "constant", "export const f = () => «Math.random()»;", /may have effects/, {}],
  [
    "a changing variable in a constant",
    "constant",
    "let a = 1;\nexport const f = () => «a + 1» + a++;",
    /can change/,
    {},
  ],
  [
    "a changing property in a constant",
    "constant",
    "export const o = { a: 1 };\nexport const f = () => «o.a + 1»;",
    /can change/,
    {},
  ],
  [
    "a list that is changed",
    "constant",
    "export function f() { const a = «[1]»; a.push(2); return a.length; }",
    /share one/,
    {},
  ],
  ["an object that is handed out", "constant", "export const f = () => («{ a: 1 }»);", /share one/, {}],
  ["a pattern that keeps its position", "constant", "export const f = (s: string) => «/a/g».test(s);", /share one/, {}],
  [
    "an import from a cycle",
    "constant",
    'import { b } from "./b.js";\nexport const f = (): number => «b + 1»;',
    /may not have run yet/,
    { files: { "src/b.ts": 'import { f } from "./main.js";\nexport const b = 1;\nexport const g = f;\n' } },
  ],
])("refuses %s", async (_title, kind, source, message, project) => {
  expect(await refusalOf(kind, source, project)).toMatch(message);
});
