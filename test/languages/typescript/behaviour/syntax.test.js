import { expect, test } from "vitest";
import { needsBrackets, needsLeadingSemicolon } from "../../../../src/languages/typescript/rewrite/precedence.js";
import { contextUsesOf } from "../../../../src/languages/typescript/scopes/context-uses.js";
import { canCompleteNormally, exitsOf } from "../../../../src/languages/typescript/scopes/control-flow.js";
import { useOf, variableOf } from "../../../../src/languages/typescript/scopes/variables.js";
import { Liveness } from "../../../../src/languages/typescript/semantics/flow/liveness.js";
import { evaluationOf } from "../../../../src/languages/typescript/semantics/flow/order.js";
import { parseMarked } from "./support.js";

test.each([
  ["a + b", "«x» * 2", true],
  ["a + b", "«x» + 2", false],
  ["a + b", "2 - «x»", true],
  ["a || b", "«x» ?? 2", true],
  ["a && b", "2 ?? «x»", true],
  ["a ?? b", "«x» ?? 2", false],
  ["-a", "«x» ** 2", true],
  ["a ** b", "«x» ** 2", true],
  ["a ** b", "2 ** «x»", false],
  ["-a", "y = -«x»", true],
  ["{ a }", "y = () => «x».a", true],
  ["{ a }", "y = () => 1 + «x».a", false],
  ["function () {}", "«x»()", true],
  ["a()", "new «x».B()", true],
  ["a.b", "new «x»()", false],
  ["new A", "«x».b", true],
  ["a?.b", "«x».c", true],
  ["a?.b", "«x»?.c", false],
  ["1", "«x».toFixed()", true],
  ["1.5", "«x».toFixed()", false],
  ["a in b", "for (let y = «x»; ; );", true],
  ["() => a", "«x» || y", true],
  ["a ? b : c", "y ? «x» : z", false],
  ["a, b", "f(«x»)", true],
])("%s in %s needs brackets: %s", (expression, place, expected) => {
  expect(needsBrackets(...parseMarked(`(«${expression}»);`), ...parseMarked(place))).toBe(expected);
});

test.each([
  ["a\n«x».f()", true],
  ["const a = {}\n«x».f()", true],
  ["a;\n«x».f()", false],
  ["if (a) {}\n«x».f()", false],
  ["a\nf(«x»)", false],
])("a bracket in %j needs a semicolon: %s", (place, expected) => {
  expect(needsLeadingSemicolon("(y)", ...parseMarked(place))).toBe(expected);
});

test.each([
  ["a(b, «x», c)", ["a", "b"], []],
  ["a[b] = «x»", ["a", "b"], []],
  ["a += «x»", ["a"], []],
  ["[a, b[«x»]] = c", ["c", "a", "b"], []],
  ["a ? b : «x»", ["a"], ["conditional"]],
  ["a?.b(«x»)", ["a?.b"], ["conditional"]],
  ["const { a = «x» } = b", ["b"], ["conditional"]],
  ["for (const a of «x») b;", [], []],
  ["for (a; b; «x») c;", ["a", "b", "c;"], ["repeated"]],
  ["a(() => b && «x»)", ["a", "b"], ["conditional", "later"]],
  ["if (a) return; «x» + 1", ["if (a) return;"], ["conditional"]],
])("the order in %s", (code, before, barriers) => {
  const [node] = parseMarked(code);
  const evaluation = evaluationOf(node, node.getSourceFile());
  expect(evaluation.before.map((each) => each.getText())).toEqual(before);
  expect(evaluation.barriers.map(({ kind }) => kind)).toEqual(barriers);
});

test.each([
  ["let «a»; { f(«a»); }", true],
  ["let «a»; { f(«a»); let a; }", false],
  ["function f() { { var «a»; } return «a»; }", true],
  ["let «a»; class B { [«a»](a) {} }", true],
  ["let «a»; type a = 1; let b: typeof «a»;", true],
  ["let «a»; type a = 1; let b: «a»;", false],
  ["let «a»; f({ «a»: 1 });", false],
])("the names in %s are one variable: %s", (code, expected) => {
  const [declaration, use] = parseMarked(code).map((node) => node.name ?? node.typeName ?? node);
  expect(variableOf(use) === variableOf(declaration)).toBe(expected);
});

test.each([
  ["«a» = 1", false, true],
  ["(«a» as T)++", true, true],
  ["[{ b: «a» = 1 }] = c", false, true],
  ["for («a» of b);", false, true],
  ["«a».b = 1", true, false],
])("the access in %s", (code, reads, writes) => {
  expect(useOf(...parseMarked(code))).toMatchObject({ reads, writes });
});

test.each([
  ["while (true) { if (a) break; }", [], true],
  ["while (true) { if (a) continue outer; }", ["continue outer;"], false],
  ["switch (a) { case 1: return 1; default: throw a; }", ["return 1;"], false],
  ["try { return; } catch { f(() => { return 2; }); }", ["return;"], true],
])("the ways out of %s", (code, exits, completes) => {
  const [node] = parseMarked(`outer: for (;;) «${code}»`);
  expect([exitsOf(node).map((exit) => exit.getText()), canCompleteNormally(node)]).toEqual([exits, completes]);
});

test.each([
  ["«f();» a = 1; f(a);", false],
  ["«f();» b && (a = 1); f(a);", true],
  ["while (b) { f(a); «f();» }", true],
  ["while (b) { f(a); «f();» break; }", false],
  ["try { «f();» a = g(); } catch { f(a); }", true],
])("a is live after the mark in %s: %s", (code, expected) => {
  const [declaration, node] = parseMarked(`let «a»; ${code}`);
  const ends = { next: false, exit: false, thrown: false };
  const liveness = new Liveness(variableOf(declaration.name), [...node.getSourceFile().statements], ends);
  expect(liveness.isLiveAfter(node)).toBe(expected);
});

test("an arrow shares this but not await, and a function shares neither", () => {
  const [node] = parseMarked("«f(async () => await this, function () { return arguments; }, new.target);»");
  const found = Object.entries(contextUsesOf(node)).flatMap(([use, nodes]) => nodes.map(() => use));
  expect(found).toEqual(["this", "newTarget"]);
});
