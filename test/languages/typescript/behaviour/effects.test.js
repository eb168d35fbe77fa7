import { expect, test } from "vitest";
import { canRepeat, canSwap, effectsOf } from "../../../../src/languages/typescript/semantics/effects/effects.js";
import { checkMarked } from "./support.js";

const program = (code) => `
  let count = 0;
  const point = { x: 1, y: 2, get next() { return count++; } };
  const twice = (n: number): number => n * 2;
  function step(): number { return ++count; }
  function fail(): number { throw new Error(); }
  function factorial(n: number): number { return n > 1 ? n * factorial(n - 1) : 1; }
  class Base { readonly id = 1; size(): number { return 1; } }
  export async function main(unknown: () => number, list: number[], base: Base, steps: Generator<number>, text: string) {
    let own = 1;
    own++;
    ${code}
  }`;

const PAIRS = [
  ["twice(own)", "unknown()", true],
  ["own", "unknown()", true],
  ["own", "own++", false],
  ["count", "step()", false],
  ["count", "unknown()", false],
  ["count", "point.next", false],
  ["point.x", "step()", true],
  ["point.x", "point.y = 3", true],
  ["point.x", "point.x = 3", false],
  ["point.x", "await 1", false],
  ["list.length", "list.push(1)", false],
  ["text.length", "unknown()", true],
  ["base.id", "unknown()", true],
  ["base.size()", "unknown()", false],
  ["console.log(1)", "console.log(2)", false],
  ["fail()", "own = 2", false],
  ["fail()", "factorial(3)", true],
  ["list.map(step)", "count", false],
  ["() => step()", "step()", true],
].map(([a, b, expected]) => ({ a, b, expected, text: program(`void [«${a}», «${b}»];`) }));

const SINGLES = [
  ["Math.max(own, twice(1))", true],
  ["text.trim().toUpperCase()", true],
  ["list.some((n) => n > own)", true],
  ["list.slice()", false],
  ["{ own }", false],
  ["Math.random()", false],
  ["Math.max(...steps)", false],
  ["JSON.parse(text)", false],
].map(([code, expected]) => ({ code, expected, text: program(`void [«${code}»];`) }));

const { checker, nodesOf } = checkMarked([...PAIRS, ...SINGLES].map(({ text }) => text));
const effectsIn = (text) => nodesOf(text).map((node) => effectsOf(node, checker));

test.each(PAIRS)("$a and $b can be swapped: $expected", ({ text, expected }) => {
  const [a, b] = effectsIn(text);
  expect([canSwap(a, b), canSwap(b, a)]).toEqual([expected, expected]);
});

test.each(SINGLES)("$code can be repeated: $expected", ({ text, expected }) => {
  expect(canRepeat(...effectsIn(text))).toBe(expected);
});
