import path from "node:path";
import { inspect } from "node:util";
import vm from "node:vm";
import * as ts from "typescript/ast";
import { API, ModuleKind } from "typescript/sync";
import { afterAll, expect, test } from "vitest";
import { isValue } from "../../../src/languages/typescript/refactorings/extract/selection.js";
import { walk } from "../../../src/languages/typescript/syntax/nodes.js";
import { fromWorkspaceUri } from "../../../src/plan/uri.js";
import { TextFile } from "../../../src/workspace/text-file.js";
import { openSession } from "../../support/cases.js";
import { randomFrom, randomProgram } from "../../support/random-programs.js";
import { TS_PROJECT, writeTree } from "../../support/workspace.js";

// For a longer run: PROPERTY_SEED=100 PROPERTY_PROGRAMS=50 npx vitest run behaviour-property
const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 0);
const PROGRAMS = Number(process.env.PROPERTY_PROGRAMS ?? 3);

const api = new API({ cwd: process.cwd() });
afterAll(() => api.close());

const named = (pattern) => (node) => ts.isIdentifier(node) && pattern.test(node.text);
const isDeclared = (node) => node.parent.name === node;
const isConstantLike = (node) => isValue(node) && !/\b(?:[ab]|this|await|[a-z]\d+)\b/.test(node.getText());
const isRepeated = (node) =>
  isValue(node) && !ts.isLiteralExpression(node) && node.getSourceFile().text.split(node.getText()).length > 2;
const isNumberType = (node) => node.kind === ts.SyntaxKind.NumberKeyword;

const SIGNATURES = [
  { add: [{ name: "extra", value: "1", before: "a" }], order: ["b", "a"] },
  { add: [{ name: "extra", default: "0" }] },
  { to_object: { name: "Pair", parameters: ["b"] }, order: ["b", "a"] },
  { to_object: { name: "Pair" } },
  { remove: ["b"] },
];

/** For each refactoring: the nodes it can be asked about, the request, the tries per program, and the least share applied. */
const REFACTORINGS = [
  ["extract statements", ts.isStatement, (at) => extract("function", at.statements), 14, 0.7],
  ["extract an expression", isValue, (at) => extract("function", at.range), 6, 0.7],
  ["extract a variable", isValue, (at) => extract("variable", at.range), 10, 0.5],
  ["extract a constant", isConstantLike, (at) => extract("constant", at.range), 4, 0.3],
  ["extract all occurrences of a value", isRepeated, (at) => extractAll("variable", at.range), 4, 0.3],
  ["extract all occurrences into a function", isRepeated, (at) => extractAll("function", at.range), 4, 0.5],
  ["extract a type", isNumberType, (at) => extractAll("type", at.range), 1, 0.5],
  [
    "rename to a private name",
    (node) => named(/^count$/)(node) && ts.isPropertyDeclaration(node.parent),
    (at) => ["rename_plan", { new_name: "#count", ...at.start }],
    1,
    0.5,
  ],
  [
    "inline a variable",
    named(/^(?:[cv]\d+|LIMIT)$/),
    (at) => ["inline_plan", { kind: "variable", ...at.start }],
    6,
    0.15,
  ],
  [
    "inline a function",
    named(/^(?:helper\d|f\d+|twice|bump)$/),
    (at) => ["inline_plan", { kind: "function", ...at.start }],
    6,
    0.2,
  ],
  [
    "reorder parameters",
    (node) => named(/^(?:helper\d|plain|run)$/)(node) && isDeclared(node),
    (at) => ["reorder_plan", { kind: "parameters", order: ["b", "a"], ...at.start }],
    3,
    0.3,
  ],
  [
    "change a signature",
    (node) => named(/^(?:helper\d|plain|run)$/)(node) && isDeclared(node),
    (at) => ["signature_plan", { ...SIGNATURES[at.start.line % SIGNATURES.length], ...at.start }],
    3,
    0.3,
  ],
  ["sort imports", ts.isSourceFile, () => ["reorder_plan", { kind: "imports" }], 1, 0.5],
  [
    "make async",
    (node) => named(/^(?:helper\d|plain|chained)$/)(node) && isDeclared(node),
    (at) => ["transform_plan", { kind: "to_async", ...at.start }],
    3,
    0.15,
  ],
  [
    "turn a loop into a method",
    (node) => ts.isForOfStatement(node) && node.expression.getText() === "box.items",
    (at) => ["transform_plan", { kind: "loop_to_iterator", line: at.start.line }],
    3,
    0.2,
  ],
];

function extract(kind, range) {
  return ["extract_plan", { kind, range, name: "extracted" }];
}

function extractAll(kind, range) {
  return ["extract_plan", { kind, range, name: "extracted", all_occurrences: true }];
}

test.each(REFACTORINGS)(
  "%s: the output stays or the plan is refused",
  async (title, isSite, requestAt, tries, leastShare) => {
    const { root, call } = openSession(TS_PROJECT);
    const faults = [];
    const tally = { applied: 0, refused: 0 };
    for (let seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      const files = seed % 3 === 2 ? inJavaScript(randomProgram(seed)) : randomProgram(seed);
      const main = mainOf(files);
      writeTree(root, files);
      const expected = await run(files);
      expect(expected.at(-1)).not.toMatch(/^uncaught/);
      const random = randomFrom(seed + 1);
      const sites = sitesIn(files[main], isSite, random);
      for (let index = 0; index < tries && sites.length > 0; index++) {
        const [site] = sites.splice(random.below(sites.length), 1);
        const [tool, args] = requestAt(site);
        const plan = await call(tool, { path: main, ...args }).catch((error) => error);
        const isRefused = /^E_(?:UNSAFE_REFACTORING|NAME_CONFLICT|INVALID_ARGUMENT)$/.test(plan.name);
        tally[isRefused ? "refused" : "applied"]++;
        const fault = isRefused ? undefined : await faultOf(plan, files, expected);
        if (fault) faults.push(`seed ${seed}, ${JSON.stringify(args)}: ${fault}`);
      }
    }
    if (process.env.PROPERTY_PROGRAMS) console.log(title, tally);
    expect(faults.join("\n\n")).toBe("");
    expect(tally.applied / (tally.applied + tally.refused)).toBeGreaterThanOrEqual(leastShare);
  },
  PROGRAMS * 60_000,
);

function mainOf(files) {
  return Object.keys(files).find((name) => path.parse(name).name === "main");
}

/** Without types the compiler catches less, and without semicolons lines can join. */
function inJavaScript(files) {
  const compilerOptions = { module: ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      name.replace(/^src(.*)ts$/, "lib$1js"),
      api.transpileModule(text, { compilerOptions }).outputText.replace(/;$(?!\s*[([`+-])/gm, ""),
    ]),
  );
}

async function faultOf(plan, files, expected) {
  if (plan instanceof Error) return `${plan.name}: ${plan.message}`;
  const { status, new_errors } = plan.verification;
  const edits = plan.edits.flatMap(({ documentChanges }) => documentChanges);
  const shown = edits.flatMap((change) => change.edits).map(({ oldText, newText }) => `- ${oldText}\n+ ${newText}`);
  if (status !== "passed") return [status, ...new_errors.map(({ message }) => message), ...shown].join("\n");
  const after = { ...files };
  for (const { textDocument, edits: changes } of edits) {
    const name = fromWorkspaceUri(textDocument.uri);
    const document = new TextFile({ text: after[name] });
    for (const { range, newText } of changes.toReversed())
      after[name] =
        after[name].slice(0, document.lspOffset(range.start)) +
        newText +
        after[name].slice(document.lspOffset(range.end));
  }
  const actual = await run(after);
  const index = [...expected, undefined].findIndex((line, at) => line !== actual[at]);
  return index === -1 ? undefined : [`prints ${actual[index]}, not ${expected[index]}`, ...shown].join("\n");
}

/** The matching nodes outside the imports and the driver, as arguments for a tool. */
function sitesIn(text, isSite, random) {
  const parsed = api.createSourceFile("main.ts", text);
  const document = new TextFile({ text });
  const sites = [];
  walk(parsed.sourceFile, (node) => {
    if (ts.isImportDeclaration(node) || node.pos >= text.indexOf("\nasync function main")) return false;
    if (!isSite(node)) return true;
    const siblings = [...(node.parent?.statements ?? [node])];
    const run = siblings.slice(siblings.indexOf(node)).slice(0, 1 + random.below(4));
    const rangeTo = ({ end }) => document.range({ start: node.getStart(), end });
    const [range, longer] = [rangeTo(node), rangeTo(run.at(-1))];
    sites.push({ range, start: range.start, statements: longer });
    return true;
  });
  parsed.dispose();
  return sites;
}

const compiled = new Map();

/** What a program prints. */
async function run(files) {
  const lines = [];
  const console = { log: (...values) => lines.push(inspect(values)) };
  const modules = new Map();
  const load = (name) => {
    if (modules.has(name)) return modules.get(name);
    const source = files[name];
    const options = { compilerOptions: { module: ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 } };
    if (!compiled.has(source)) compiled.set(source, api.transpileModule(source, options).outputText);
    const exports = {};
    modules.set(name, exports);
    const require = (specifier) =>
      load(path.posix.join(path.posix.dirname(name), specifier).replace(/\.js$/, path.extname(name)));
    vm.compileFunction(compiled.get(source), ["exports", "require", "console"])(exports, require, console);
    return exports;
  };
  try {
    await load(mainOf(files)).done;
  } catch (error) {
    lines.push(`uncaught ${error}`);
  }
  return lines;
}
