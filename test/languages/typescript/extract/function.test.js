import { expect, test } from "vitest";
import { extracted, refusalOf } from "./support.js";

test("a loop-carried value goes in and comes back", async () => {
  const source = `
    export function sum(list: number[]): number {
      let total = 0, last = 0;
      for (const item of list) {
        «// Only the rises count.
        if (item > last) total += item - last;
        last = item; // for the next round»
      }
      return total;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function sum(list: number[]): number {
      let total = 0, last = 0;
      for (const item of list) {
        ({ total, last } = named(total, last, item));
      }
      return total;
    }

    function named(total: number, last: number, item: number): { total: number; last: number } {
      // Only the rises count.
      if (item > last) total += item - last;
      last = item; // for the next round
      return { total, last };
    }
    "
  `);
});

test("declared and assigned results come back together", async () => {
  const source = `
    export function f(a: number) {
      let count = 0;
      «const twice = a * 2
      count += twice»;
      return [twice, count];
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(a: number) {
      let count = 0;
      const result = named(a, count);
      const { twice } = result;
      count = result.count;
      return [twice, count];
    }

    function named(a: number, count: number): { count: number; twice: number } {
      const twice = a * 2
      count += twice;
      return { count, twice };
    }
    "
  `);
});

test("a lone break becomes a flag", async () => {
  const source = `
    export function f(list: number[]) {
      outer: for (const a of list)
        for (const b of list) {
          «if (a + b > 3) break outer;»
          console.log(a, b);
        }
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(list: number[]) {
      outer: for (const a of list)
        for (const b of list) {
          if (named(a, b)) break outer;
          console.log(a, b);
        }
    }

    function named(a: number, b: number): boolean {
      if (a + b > 3) return true;
      return false;
    }
    "
  `);
});

test("several ways out are tagged", async () => {
  const source = `
    export function f(list: string[]): string | undefined {
      let seen = 0;
      for (const item of list) {
        «if (item === "") continue;
        seen++;
        if (item === "end") break;
        if (seen > 3) return item;
        const loud = item.toUpperCase();»
        console.log(loud);
      }
      return String(seen);
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(list: string[]): string | undefined {
      let seen = 0;
      for (const item of list) {
        const result = named(seen, item);
        if (result.exit === "return") return result.value;
        seen = result.seen;
        if (result.exit === "continue") continue;
        if (result.exit === "break") break;
        const { loud } = result;
        console.log(loud);
      }
      return String(seen);
    }

    function named(seen: number, item: string) {
      if (item === "") return { exit: "continue" as const, seen };
      seen++;
      if (item === "end") return { exit: "break" as const, seen };
      if (seen > 3) return { exit: "return" as const, value: item };
      const loud = item.toUpperCase();
      return { exit: "next" as const, seen, loud };
    }
    "
  `);
});

test("an early return whose value may be undefined is boxed", async () => {
  const source = `
    export function f(list: string[]): string {
      «if (list.length !== 1) return list[0];»
      return "one";
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(list: string[]): string {
      const result = named(list);
      if (result) return result.value;
      return "one";
    }

    function named(list: string[]): { value: string } | undefined {
      if (list.length !== 1) return { value: list[0] };
      return undefined;
    }
    "
  `);
});

test("a guard hands back what it declares", async () => {
  const source = `
    export function f(ages: Map<string, number>, who: string): void {
      «const age = ages.get(who);
      if (age === undefined) return;»
      console.log(age + 1);
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(ages: Map<string, number>, who: string): void {
      const result = named(ages, who);
      if (!result) return;
      const { age } = result;
      console.log(age + 1);
    }

    function named(ages: Map<string, number>, who: string): { age: number } | undefined {
      const age = ages.get(who);
      if (age === undefined) return undefined;
      return { age };
    }
    "
  `);
});

test("a guard that throws becomes an assertion", async () => {
  const source = `
    export function f(name: string | null): number {
      «if (name === null) throw new Error("no name");»
      return name.length;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(name: string | null): number {
      named(name);
      return name.length;
    }

    function named(name: string | null): asserts name is string {
      if (name === null) throw new Error("no name");
    }
    "
  `);
});

test("a condition keeps narrowing", async () => {
  const source = `
    export function f(value: unknown): number {
      return «typeof value === "string"» ? value.length : 0;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(value: unknown): number {
      return named(value) ? value.length : 0;
    }

    function named(value: unknown) {
      return typeof value === "string";
    }
    "
  `);
});

test("a narrowed variable can be assigned its wider type", async () => {
  const source = `
    interface Link { next: Link | null; size: number }
    export function f(link: Link | null): void {
      while (link) {
        «console.log(link.size);
        link = link.next;»
      }
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    interface Link { next: Link | null; size: number }
    export function f(link: Link | null): void {
      while (link) {
        link = named(link);
      }
    }

    function named(initialLink: Link): Link | null {
      let link: Link | null = initialLink;
      console.log(link.size);
      return link.next;
    }
    "
  `);
});

test("a narrowed property is asserted", async () => {
  const source = `
    export class Shop {
      owner?: { name: string };
      greet(): void {
        if (this.owner) {
          «console.log(this.owner.name)»
        }
      }
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export class Shop {
      owner?: { name: string };
      greet(): void {
        if (this.owner) {
          this.named()
        }
      }

      private named(): void {
        console.log(this.owner!.name)
      }
    }
    "
  `);
});

test("type parameters come along with their constraints", async () => {
  const source = `
    export function pluck<T, K extends keyof T, Unused>(list: T[], key: K, _other: Unused) {
      «const values: T[K][] = [];
      for (const item of list) values.push(item[key]);»
      return values;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function pluck<T, K extends keyof T, Unused>(list: T[], key: K, _other: Unused) {
      const values = named(list, key);
      return values;
    }

    function named<T, K extends keyof T>(list: T[], key: K): T[K][] {
      const values: T[K][] = [];
      for (const item of list) values.push(item[key]);
      return values;
    }
    "
  `);
});

test("a type is imported, without its default arguments", async () => {
  const source = `
    import { open } from './store.js'

    export function f() {
        const store = open()
        «store.clear()
        ;[store.size] = [1]»
    }`;
  expect(
    await extracted("function", source, {
      files: {
        "src/store.ts":
          "export interface Store<T = string> { size: number; item?: T; clear(): void }\nexport declare function open(): Store;\n",
      },
    }),
  ).toMatchInlineSnapshot(`
    "
    import { open, type Store } from './store.js'

    export function f() {
        const store = open()
        named(store)
    }

    function named(store: Store): void {
        store.clear()
        ;[store.size] = [1]
    }
    "
  `);
});

test("a generator is delegated to", async () => {
  const source = `
    export async function* pages(count: number): AsyncGenerator<string, void> {
      «for (let page = 0; page < count; page++) yield \`page
    \${page}\`;»
      yield "end";
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export async function* pages(count: number): AsyncGenerator<string, void> {
      yield* named(count);
      yield "end";
    }

    async function* named(count: number): AsyncGenerator<string, void> {
      for (let page = 0; page < count; page++) yield \`page
    \${page}\`;
    }
    "
  `);
});

test("an async function does not adopt a promise that is only a result", async () => {
  const source = `
    export async function f(load: (key: string) => Promise<string>) {
      «const pending = load(await load("key"));»
      return [pending];
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export async function f(load: (key: string) => Promise<string>) {
      const { pending } = await named(load);
      return [pending];
    }

    async function named(
      load: (key: string) => Promise<string>
    ): Promise<{ pending: Promise<string> }> {
      const pending = load(await load("key"));
      return { pending };
    }
    "
  `);
});

test("a static method can be private by name", async () => {
  const source = `
    export class Ids {
      static #next = 0;
      static take(prefix: string): string {
        return «prefix + this.#next++»;
      }
    }`;
  expect(await extracted("function", source, { name: "#format" })).toMatchInlineSnapshot(`
    "
    export class Ids {
      static #next = 0;
      static take(prefix: string): string {
        return this.#format(prefix);
      }

      static #format(prefix: string): string {
        return prefix + this.#next++;
      }
    }
    "
  `);
});

test("a variable that closures share is not copied", async () => {
  const source = `
    export function f(run: (task: () => void) => void): number {
      let count = 0;
      const add = () => count++;
      «count = 10;
      run(add);»
      return count;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(run: (task: () => void) => void): number {
      let count = 0;
      const add = () => count++;
      function named(): void {
        count = 10;
        run(add);
      }
      named();
      return count;
    }
    "
  `);
});

test("what a catch reads is not copied", async () => {
  const source = `
    export function f(risky: () => void): string {
      let stage = "start";
      try {
        «stage = "middle";
        risky();»
      } catch {
        return stage;
      }
      return "done";
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(risky: () => void): string {
      let stage = "start";
      try {
        const named = (): void => {
          stage = "middle";
          risky();
        };
        named();
      } catch {
        return stage;
      }
      return "done";
    }
    "
  `);
});

test("this of an object literal is kept by an arrow", async () => {
  const source = `
    export const counter = {
      count: 0,
      add(step: number) {
        if (step > 0) «this.count += step;»
        else this.count = 0;
      },
    };`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export const counter = {
      count: 0,
      add(step: number) {
        if (step > 0) {
          const named = (): void => {
            this.count += step;
          };
          named();
        } else this.count = 0;
      },
    };
    "
  `);
});

test("a class that others implement gains no method", async () => {
  const source = `
    export class Log {
      lines: string[] = [];
      add(line: string): void {
        «this.lines.push(line);»
      }
    }`;
  expect(
    await extracted("function", source, {
      files: {
        "src/fake.ts": 'import type { Log } from "./main.js";\nexport const fake: Log = { lines: [], add() {} };\n',
      },
    }),
  ).toMatchInlineSnapshot(`
    "
    export class Log {
      lines: string[] = [];
      add(line: string): void {
        const named = (): void => {
          this.lines.push(line);
        };
        named();
      }
    }
    "
  `);
});

test("branches assign a result", async () => {
  const source = `
    export function f(n: number): string {
      let label: string;
      «if (n > 1) label = "many";
      else label = "one";»
      return label;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(n: number): string {
      let label: string;
      label = named(n);
      return label;
    }

    function named(n: number): string {
      let label: string;
      if (n > 1) label = "many";
      else label = "one";
      return label;
    }
    "
  `);
});

test("plain JavaScript gets no types", async () => {
  const source = `
    export function f(items, rate) {
      «let total = 0;
      items.forEach((item) => { total += item.price * rate; });»
      return total;
    }`;
  expect(await extracted("function", source, { path: "src/main.js" })).toMatchInlineSnapshot(`
    "
    export function f(items, rate) {
      const total = named(items, rate);
      return total;
    }

    function named(items, rate) {
      let total = 0;
      items.forEach((item) => { total += item.price * rate; });
      return total;
    }
    "
  `);
});

test("documented JavaScript gets documented types", async () => {
  const source = `
    /** @param {number[]} items */
    export function f(items) {
      «const size = items.length;»
      return size;
    }`;
  expect(await extracted("function", source, { path: "src/main.js" })).toMatchInlineSnapshot(`
    "
    /** @param {number[]} items */
    export function f(items) {
      const size = named(items);
      return size;
    }

    /**
     * @param {number[]} items
     * @returns {number}
     */
    function named(items) {
      const size = items.length;
      return size;
    }
    "
  `);
});

test("markup becomes a call in braces", async () => {
  const source = `
    declare global { namespace JSX { interface IntrinsicElements { [tag: string]: object } interface Element {} } }
    export const List = ({ title }: { title: string }) => (
      <div>
        «<h1>
          {title}
        </h1>»
      </div>
    );`;
  expect(await extracted("function", source, { path: "src/main.tsx" })).toMatchInlineSnapshot(`
    "
    declare global { namespace JSX { interface IntrinsicElements { [tag: string]: object } interface Element {} } }
    export const List = ({ title }: { title: string }) => (
      <div>
        {named(title)}
      </div>
    );

    function named(title: string): JSX.Element {
      return (
        <h1>
          {title}
        </h1>
      );
    }
    "
  `);
});

test("top-level code keeps its order", async () => {
  const source = `
    let total = 0;
    «const prices = [1, 2];
    for (const price of prices) total += price;»
    console.log(total, prices);`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    let total = 0;
    const prices = named();

    function named(): number[] {
      const prices = [1, 2];
      for (const price of prices) total += price;
      return prices;
    }

    console.log(total, prices);
    "
  `);
});

test("code that always throws still ends the flow", async () => {
  const source = `
    export function f(n: number): number {
      if (n > 0) return n;
      «const message = \`bad \${n}\`;
      throw new Error(message);»
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(n: number): number {
      if (n > 0) return n;
      named(n);
    }

    function named(n: number): never {
      const message = \`bad \${n}\`;
      throw new Error(message);
    }
    "
  `);
});

test("a list that took its type from later pushes is annotated", async () => {
  const source = `
    export function f(k: number) {
      const out = [];
      «out.push(k);»
      return out;
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export function f(k: number) {
      const out: number[] = [];
      named(k, out);
      return out;
    }

    function named(k: number, out: number[]): void {
      out.push(k);
    }
    "
  `);
});

test("a field that the new method assigns is marked as assigned", async () => {
  const source = `
    export class A {
      name: string;
      constructor(text: string) {
        «this.name = text.trim();»
      }
    }`;
  expect(await extracted("function", source)).toMatchInlineSnapshot(`
    "
    export class A {
      name!: string;
      constructor(text: string) {
        this.named(text);
      }

      private named(text: string): void {
        this.name = text.trim();
      }
    }
    "
  `);
});

test.each([
  [
    "a property of a function that another file uses",
    "function",
    "export function f() {}\n«f.size = 1;»",
    /compiles only/,
    { files: { "src/b.ts": 'import { f } from "./main.js";\nexport const size = f.size;\n' } },
  ],
  [
    "half a statement",
    "function",
    "export function f(a: number) {\n  «const b = a;\n  console.log(b», a);\n}",
    /E_INVALID_ARGUMENT.*"start":{"line":2,"character":2},"end":{"line":3,"character":20}/,
    {},
  ],
  ["only a comment", "function", "export const a = 1; «// one»", /E_INVALID_ARGUMENT/, {}],
  ["a call of super", "function", "export class A extends Error { constructor() { «super();» } }", /call super/, {}],
  ["eval", "function", 'export function f(a: number) { «eval("a");» }', /eval/, {}],
  ["an export", "function", "«export const a = 1;»", /cannot move into a function/, {}],
  [
    "a resource whose block goes on",
    "function",
    "export function f(r: Disposable) { «using a = r;» console.log(1); }",
    /disposed of too early/,
    { options: { lib: ["esnext", "dom"] } },
  ],
  [
    "a type that is used outside",
    "function",
    "export function f() { «type A = 1;» const a: A = 1; return a; }",
    /declares a type/,
    {},
  ],
  [
    "a hoisted function that is used above",
    "function",
    "export function f() { g(); «function g() {}» }",
    /needed before it ends/,
    {},
  ],
  [
    "a constant that a called function reads",
    "function",
    "export function f() { function g() { return a; } «const a = 1; console.log(g());» }",
    /needed before it ends/,
    {},
  ],
  [
    "a counter that is split from its closure",
    "function",
    "export function f() { «let n = 0; const up = () => n++;» up(); return n; }",
    /shares a changing variable/,
    {},
  ],
  [
    "a var that is carried round a loop",
    "function",
    "export function f(l) { for (const x of l) { «var n = (n || 0) + x; console.log(n);» } }",
    /outlives one run/,
    { path: "src/main.js" },
  ],
  [
    "a first await that may be skipped",
    "function",
    "export async function f(p?: Promise<void>) { «if (p) await p;» console.log(1); }",
    /may not await/,
    {},
  ],
  [
    "the first assignment of a readonly field",
    "function",
    "export class A { readonly a: number; constructor() { «this.a = 1;» } }",
    /compiles only where it stands/,
    {},
  ],
  [
    "a name that is declared",
    "function",
    "export function f() { «console.log(1);» }\nexport const named = 1;",
    /E_NAME_CONFLICT/,
    {},
  ],
  [
    "a name that would hide a global",
    "function",
    "export function f() { «console.log(parseInt('1'));» }",
    /E_NAME_CONFLICT/,
    { name: "parseInt" },
  ],
  [
    "a name that a local hides",
    "function",
    "export function f(named: number) { «console.log(1);» return named; }",
    /E_NAME_CONFLICT/,
    {},
  ],
  [
    "a method that a subclass has",
    "function",
    "export class A { a = 1; f() { «this.a++;» } }",
    /E_NAME_CONFLICT/,
    {
      path: "src/main.js",
      files: { "src/b.js": 'import { A } from "./main.js";\nexport class B extends A { named() {} }\n' },
    },
  ],
  [
    "a method that the class inherits",
    "function",
    "class B { named() {} }\nexport class A extends B { a = 1; f() { «this.a++;» } }",
    /E_NAME_CONFLICT/,
    {},
  ],
  ["a reserved word", "function", "«console.log(1);»", /E_INVALID_NAME/, { name: "class" }],
])("refuses %s", async (_title, kind, source, message, project) => {
  expect(await refusalOf(kind, source, project)).toMatch(message);
});
