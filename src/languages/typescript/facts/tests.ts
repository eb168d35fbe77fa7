import * as ts from "typescript/ast";
import type { TestFacts } from "../../../model/code-facts.js";
import { isAssertionName, isTestPath } from "../../../model/test-conventions.js";
import { isQuoted, spanOf, walk } from "../syntax/nodes.js";

const CASES = ["it", "test", "specify", "xit", "xtest", "fit"];
const GROUPS = ["describe", "suite", "context", "xdescribe", "fdescribe"];
const MODIFIERS = [
  "skip",
  "only",
  "todo",
  "each",
  "for",
  "concurrent",
  "sequential",
  "serial",
  "fails",
  "failing",
  "fixme",
  "skipIf",
  "runIf",
  "effect",
  "describe",
];
/** The assertions of AVA and tap, on the test's own argument. */
const ON_CONTEXT =
  /^t\.(is|not|ok|notOk|true|false|truthy|falsy|like|regex|same|match|snapshot|pass|\w*[eE]qual|\w*[tT]hrows\w*|rejects)$/;
const LITERALS = [ts.SyntaxKind.TrueKeyword, ts.SyntaxKind.NumericLiteral, ts.SyntaxKind.StringLiteral];

interface Declared {
  isGroup: boolean;
  name: string;
  isSkipped: boolean;
  isFocused: boolean;
  body: ts.Node | undefined;
}

export function testFactsOf(sourceFile: ts.SourceFile, path: string): TestFacts {
  const facts: TestFacts = { cases: [], assertions: [] };
  const groups: (Declared & { end: number })[] = [];
  walk(sourceFile, (node) => {
    if (ts.isPropertyAccessExpression(node) && node.name.text === "should")
      facts.assertions.push({ ...spanOf(node), isConstant: false });
    if (!ts.isCallExpression(node)) return;
    while ((groups.at(-1)?.end ?? node.end) < node.end) groups.pop();
    const declared = declaredBy(node, path);
    if (declared?.isGroup) groups.push({ ...declared, end: node.end });
    else if (declared) {
      const all = [...groups, declared];
      facts.cases.push({
        ...spanOf(node),
        name: declared.name,
        group: groups.map(({ name }) => name).join(" > "),
        body: declared.body && spanOf(declared.body),
        isSkipped: all.some(({ isSkipped }) => isSkipped),
        isFocused: all.some(({ isFocused }) => isFocused),
      });
    } else if (isAssertion(node)) {
      const isConstant = node.arguments.length > 0 && node.arguments.every(({ kind }) => LITERALS.includes(kind));
      // In `request(app).expect(200)` the subject comes first.
      const { words, hasCall: hasSubject } = chainOf(node.expression);
      const isAboutTheTest = words.some((word) => /^(fail|assertions|unreachable)$/.test(word));
      facts.assertions.push({
        ...spanOf(node),
        isConstant: isConstant && !hasSubject && !isAboutTheTest && !takesMore(node),
      });
    }
  });
  return facts;
}

function declaredBy(call: ts.CallExpression, path: string): Declared | undefined {
  const [first = "", ...rest] = chainOf(call.expression).words;
  if (![...CASES, ...GROUPS].includes(first) || !rest.every((word) => MODIFIERS.includes(word))) return undefined;
  const [title, ...others] = call.arguments;
  const isTable = ts.isCallExpression(call.parent) && call.parent.expression === call;
  if (!title || isTable || (others.length === 0 && !rest.includes("todo"))) return undefined;
  const run = others.find((each) => ts.isArrowFunction(each) || ts.isFunctionExpression(each));
  // `fit(image, box)` is no test, and `test.skip(isMobile, "why")` is part of one.
  const signs = [run !== undefined, isQuoted(title) || ts.isTemplateExpression(title), isTestPath(path)];
  if (signs.filter(Boolean).length < 2) return undefined;
  const marks = [...rest, ...others.flatMap(optionsSetIn)];
  return {
    isGroup: GROUPS.includes(first) || rest.includes("describe"),
    name: isQuoted(title) ? title.text : title.getText(),
    isSkipped: first.startsWith("x") || marks.some((word) => ["skip", "todo", "fixme"].includes(word)),
    isFocused: first.startsWith("f") || marks.includes("only"),
    body: run?.body,
  };
}

/** The keys that an options object, as in `{ skip: true }`, turns on for good. */
function optionsSetIn(argument: ts.Node): string[] {
  if (!ts.isObjectLiteralExpression(argument)) return [];
  return [...argument.properties].flatMap((each) =>
    ts.isPropertyAssignment(each) && LITERALS.includes(each.initializer.kind) ? each.name.getText() : [],
  );
}

/** Of `expect(a).toBe(b)` only the first call counts. */
function isAssertion(call: ts.CallExpression): boolean {
  const { words, hasCall } = chainOf(call.expression);
  const name = words.at(-1) ?? "";
  if (hasCall) return name === "expect";
  if (words[0] === "expect" && words.length > 1) return ["soft", "poll", "fail", "assertions"].includes(name);
  return isAssertionName(words.slice(0, -1).join("."), name) || ON_CONTEXT.test(words.join("."));
}

/** Whether a matcher further along is given something that is no literal. */
function takesMore(call: ts.Node): boolean {
  let node = call.parent;
  while (ts.isPropertyAccessExpression(node)) node = node.parent;
  return ts.isCallExpression(node) && !node.arguments.every(({ kind }) => LITERALS.includes(kind));
}

/** The names along `a.b(…).c`. */
function chainOf(callee: ts.Node): { words: string[]; hasCall: boolean } {
  const words: string[] = [];
  let hasCall = false;
  for (let node = callee; ; ) {
    if (ts.isPropertyAccessExpression(node)) words.unshift(node.name.text);
    else if (ts.isCallExpression(node) || ts.isTaggedTemplateExpression(node)) hasCall = true;
    else return { words: [ts.isIdentifier(node) ? node.text : "", ...words], hasCall };
    node = ts.isTaggedTemplateExpression(node) ? node.tag : node.expression;
  }
}
