// Small programs in which nearly everything has a visible effect, so that a refactoring which reorders, repeats or
// drops anything changes the output. They compile under `strict`, and every loop is bounded.

/** Numbers in [0, 1) that depend only on the seed (a 32-bit linear congruence). */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return ((state ^ (state >>> 15)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { below, chance: (odds) => next() < odds, pick: (items) => items[below(items.length)] };
}

const LIBRARY = `export let clock = 0;
export const box = { n: 1, items: [1, 2, 3] };
export function tick(n: number): number {
  console.log("tick", n, ++clock);
  return clock % 7;
}
export function bump(n: number): number {
  box.n = (box.n + n + 1) % 11;
  return box.n;
}
export function risky(n: number): number {
  if (n % 5 === 4) throw new Error("risky " + n);
  return n;
}
export const twice = (n: number): number => n * 2;
export function maybe(n: number): number | undefined {
  return n % 3 === 0 ? undefined : n;
}
export async function later(n: number): Promise<number> {
  await null;
  return risky(tick(n));
}
console.log("library");
`;

const HEAD = `import { tick, twice, box, bump, risky, maybe, later, clock } from "./library.js";
import { second } from "./second.js";
import "./effect.js";
import { first } from "./first.js";

let shared = first + second;
const LIMIT = 2 + 3;
`;

/** The files of one program. It prints by `console.log`, and src/main.ts exports the promise `done`. */
export function randomProgram(seed) {
  const writer = new ProgramWriter(randomFrom(seed));
  return {
    "src/library.ts": LIBRARY,
    "src/first.ts": "export const first = 1;\n",
    "src/second.ts": "export const second = 2;\n",
    "src/effect.ts": 'console.log("effect");\nexport {};\n',
    "src/main.ts": writer.program(),
  };
}

const indent = (lines) => lines.map((line) => `  ${line}`);

class ProgramWriter {
  #random;
  #names = 0;
  #helpers = [];

  constructor(random) {
    this.#random = random;
  }

  program() {
    const helpers = [0, 1, 2].flatMap((index) => this.#helper(`helper${index}`));
    const body = (extra) => indent(this.#body({ readable: ["a", "b"], writable: ["a", "b", "shared"], ...extra }));
    return `${[
      HEAD,
      ...helpers,
      ...["function plain(a: number, b: number): number {", ...body({}), "}"],
      ...["async function waiting(a: number, b: number): Promise<number> {", ...body({ isAsync: true }), "}"],
      ...["function* stepping(a: number, b: number): Generator<number, number> {", ...body({ yields: true }), "}"],
      ...["function chained(a: number, b: number): Promise<number> {", ...indent(this.#chain()), "}"],
      ...["class Counter {", "  count = 1;", "  run(a: number, b: number): number {"],
      ...indent(body({ writable: ["a", "b", "this.count"] })),
      ...["  }", "}"],
      "async function main(): Promise<void> {",
      "  for (const [a, b] of [[0, 1], [2, 5], [3, 3], [7, 2]] as const) {",
      ...[
        "plain(a, b)",
        "await waiting(a, b)",
        "[...stepping(a, b)]",
        "await chained(a, b)",
        "new Counter().run(a, b)",
      ].map(
        (call) =>
          `    try { console.log(${call}, shared, box.n); } catch (error) { console.log(String(error), shared); }`,
      ),
      "  }",
      "}",
      "export const done = main();",
    ].join("\n")}\n`;
  }

  #name(stem) {
    return `${stem}${this.#names++}`;
  }

  #oneOf(choices) {
    return this.#random.pick(choices.filter(Boolean))();
  }

  #helper(name) {
    const scope = { readable: ["a", "b"], writable: ["shared"], depth: 1 };
    const parameters = `a: number, ${this.#random.chance(0.3) ? "b: number = tick(a)" : "b: number"}`;
    const lines = this.#oneOf([
      () => [`const ${name} = (${parameters}): number => ${this.#value(scope, 2)};`],
      () => [`function ${name}(${parameters}): number {`, `  return ${this.#value(scope, 2)};`, "}"],
      () => [`function ${name}(${parameters}): number {`, ...indent(this.#body({ ...scope, size: 2 })), "}"],
    ]);
    this.#helpers.push({ name, isOptional: parameters.includes("=") });
    return lines;
  }

  #chain() {
    const scope = { readable: ["a", "b", "n"], writable: ["shared"] };
    const link = () =>
      this.#oneOf([
        () => `.then((n) => ${this.#value(scope, 1)})`,
        () => `.then((n) => later(${this.#value(scope, 1)}))`,
        () => `.then((n) => risky(n + b), () => tick(a))`,
        () => `.catch(() => risky(tick(b)))`,
        () => `.finally(() => { bump(a); })`,
      ]);
    return ["return later(a + b)", ...indent([link(), link(), `${link()};`])];
  }

  #body(scope) {
    const inner = { depth: 2, size: 5, ...scope, readable: [...scope.readable], writable: [...scope.writable] };
    const statements = Array.from({ length: inner.size }, () => this.#statement(inner)).flat();
    return [...statements, `return ${this.#value(inner, 2)};`];
  }

  #block(scope, extra = {}) {
    const inner = { ...scope, depth: scope.depth - 1, ...extra };
    Object.assign(inner, { readable: [...inner.readable], writable: [...inner.writable] });
    return indent(Array.from({ length: 1 + this.#random.below(3) }, () => this.#statement(inner)).flat());
  }

  #statement(scope) {
    const { pick } = this.#random;
    const value = (depth = 2) => this.#value(scope, depth);
    const declare = (keyword, text, type = "") => {
      const name = this.#name(keyword === "const" ? "c" : "v");
      (keyword === "const" ? scope.readable : scope.writable).push(name);
      return [`${keyword} ${name}${type} = ${text};`, name];
    };
    const jump = () =>
      pick([`return ${value(1)}`, ...(scope.loop ? ["break", "continue", `continue ${scope.loop}`] : [])]);
    const nests = scope.depth > 0;
    return this.#oneOf([
      () => [declare("const", value(), ": number")[0]],
      () => [declare("const", `${value()} + 1`)[0]],
      () => [declare(pick(["let", "let", "var"]), value(), ": number")[0]],
      () => [`${pick(scope.writable)} ${pick(["=", "+=", "-="])} ${value()};`],
      () => [`${pick(scope.writable)} = ${value(1)} % 13;`],
      () => [`console.log(${value()}, ${value(1)});`],
      () => [`if (${this.#condition(scope)}) ${jump()};`],
      () => [`if (${this.#condition(scope)}) console.log(${value(1)});`, `else ${pick(scope.writable)}++;`],
      () => {
        const name = this.#name("m");
        const lines = [`const ${name} = maybe(${value(1)});`, `if (${name} === undefined) ${jump()};`];
        scope.readable.push(name);
        return lines;
      },
      () => {
        const name = this.#name("f");
        const inner = { ...scope, isAsync: false, yields: false };
        const line = `const ${name} = (): number => ${this.#value(inner, 2)};`;
        scope.readable.push(`${name}()`);
        return [line];
      },
      () => this.#listLoop(scope),
      scope.yields && (() => [`yield ${value()};`]),
      scope.isAsync && (() => [declare("const", `await later(${value(1)})`)[0]]),
      nests &&
        (() => [`if (${this.#condition(scope)}) {`, ...this.#block(scope), "} else {", ...this.#block(scope), "}"]),
      nests && (() => this.#loop(scope)),
      nests && (() => this.#loop(scope)),
      nests &&
        (() => [
          ...["try {", ...this.#block(scope), `  risky(${value(1)});`, ...this.#block(scope)],
          ...[pick(["} catch {", "} finally {"]), `  console.log(${scope.writable.join(", ")});`, "}"],
        ]),
      nests &&
        (() => [
          `switch (${value(1)} % 3) {`,
          ...indent(["case 0: {", ...this.#block(scope), "}", "case 1: {", ...this.#block(scope), "  break;", "}"]),
          "}",
        ]),
    ]);
  }

  #loop(scope) {
    const [item, loop] = [this.#name("i"), scope.loop ?? this.#name("outer")];
    const head = this.#random.pick([
      `for (let ${item} = 0; ${item} < 2 + Math.min(1, ${this.#value(scope, 0)}); ${item}++) {`,
      `for (const ${item} of [${this.#value(scope, 1)}, 2]) {`,
    ]);
    const block = this.#block(scope, { loop, readable: [...scope.readable, item] });
    return [scope.loop ? head : `${loop}: ${head}`, ...block, "}"];
  }

  /** The loops that an array method can stand for. */
  #listLoop(scope) {
    const [item, name] = [this.#name("x"), this.#name("r")];
    const inner = { ...scope, readable: [...scope.readable, item, item] };
    const [value, test] = [this.#value(inner, 1), this.#condition(inner)];
    const [start, ...body] = this.#random.pick([
      [`const ${name}: number[] = [];`, `${name}.push(${value});`],
      [`const ${name}: number[] = [];`, `if (${test}) ${name}.push(${value});`],
      [`let ${name} = 0;`, `${name} += ${value};`],
      [`let ${name} = false;`, `if (${test}) {`, `  ${name} = true;`, "  break;", "}"],
      [`let ${name}: number | undefined;`, `if (${test}) {`, `  ${name} = ${item};`, "  break;", "}"],
    ]);
    return [start, `for (const ${item} of box.items) {`, ...indent(body), "}", `console.log(${name});`];
  }

  #condition(scope) {
    const compare = () => `${this.#value(scope, 1)} % 3 ${this.#random.pick([">", "<", "<="])} 1`;
    return this.#random.chance(0.3) ? `${compare()} ${this.#random.pick(["&&", "||"])} ${compare()}` : compare();
  }

  #value(scope, depth) {
    const { pick, below, chance } = this.#random;
    const names = [...scope.readable, ...scope.writable];
    if (depth === 0) return chance(0.65) ? pick(names) : pick([String(below(9)), "box.n", "LIMIT", "clock"]);
    const part = () => this.#value(scope, depth - 1 - (depth > 1 ? below(2) : 0));
    return this.#oneOf([
      () => this.#value(scope, 0),
      () => `${part()} ${pick(["+", "-", "*"])} ${part()}`,
      () => `(${part()} ${pick(["+", "-"])} ${part()})`,
      () => `${pick(["tick", "bump", "twice", "risky", "Math.abs"])}(${part()})`,
      () => `${pick(["tick", "bump", "twice"])}(${part()})`,
      () => `(${part()} > 2 ? ${part()} : ${part()})`,
      () => `(maybe(${part()}) ?? ${part()})`,
      () => pick([`${pick(scope.writable)}++`, `(${pick(scope.writable)} = ${part()})`]),
      () => `({ n: ${part()}, m: ${part()} }).n`,
      this.#helpers.length > 0 &&
        (() => {
          const { name, isOptional } = pick(this.#helpers);
          return isOptional && chance(0.5) ? `${name}(${part()})` : `${name}(${part()}, ${part()})`;
        }),
      scope.isAsync && (() => `(await later(${part()}))`),
    ]);
  }
}
