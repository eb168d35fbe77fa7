import * as ts from "typescript/ast";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { layoutOf } from "../projects/layouts.js";
import { variableOf } from "../scopes/variables.js";
import { isQuoted, nameChildOf, spanOf, unwrap, walk } from "../syntax/nodes.js";
import { takenFrom, takenFromPromise, takingsOf, WHOLE_MODULE } from "./module-links.js";
import { linkFiles, type ResolvedReference } from "./resolution.js";

/** The remedy for a gap at a mock or a spy. */
export const CHECK_MOCKS = "Check what the test mocks.";

const MOCK_CALL = /\b(mock|doMock|module|unstable_mockModule|setMock)\s*[(<]/;

/** A call that replaces a module in a test, such as `vi.mock("./mail.js", () => ({ send }))`. */
export interface Mock extends ResolvedReference {
  call: ts.CallExpression;
  factory: ts.Node | undefined;
}

/** The mocks in the sources whose text passes a test. */
export function findMocks(context: Context, mayMatter: (text: string) => boolean): Mock[] {
  const files = layoutOf(context).sources.filter((file) => {
    const text = context.snapshot.tryDocument(file)?.text ?? "";
    return mayMatter(text) && MOCK_CALL.test(text);
  });
  return linkFiles(context, files).flatMap(({ references }) => references.flatMap((each) => mockAt(each) ?? []));
}

export function mockAt(reference: ResolvedReference): Mock | undefined {
  const { kind, node } = reference;
  // Vitest also takes the module as `import("./mail.js")`.
  const call = kind === "dynamic-import" ? node.parent : kind === "mock" ? node : undefined;
  if (!call || !ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  return MOCK_CALL.test(`${call.expression.name.text}(`)
    ? { ...reference, call, factory: call.arguments[1] }
    : undefined;
}

/** An export that a test takes from a module by a way that the compiler does not follow. */
export interface TestRead extends Pick<ResolvedReference, "path" | "targets"> {
  name: string;
  /** What spells the name. */
  key: ts.Node;
}

const GIVES_MODULE = /\b((import|require)(Actual|Mock)|(create|gen)MockFromModule)\b/;
const SPY = /\b(spyOn|replaceProperty)\b/;

/** As in `jest.requireActual("./a").send`, `(await importOriginal()).send` and `vi.spyOn(a, "send")`. */
export function findReadsInTests(context: Context, names: readonly string[]): TestRead[] {
  const files = (names.length > 0 ? layoutOf(context).sources : []).filter((file) => {
    const text = context.snapshot.tryDocument(file)?.text ?? "";
    return names.some((name) => text.includes(name)) && [GIVES_MODULE, SPY, MOCK_CALL].some((each) => each.test(text));
  });
  return linkFiles(context, files).flatMap(({ path, references }) =>
    references.flatMap((reference) =>
      keysReadThrough(reference).flatMap((key) => {
        const name = isQuoted(key) ? key.text : key.getText();
        return names.includes(name) ? { path, targets: reference.targets, name, key } : [];
      }),
    ),
  );
}

function keysReadThrough(reference: ResolvedReference): ts.Node[] {
  const { kind, node } = reference;
  const callee = kind === "mock" && ts.isCallExpression(node) ? node.expression.getText() : "";
  const untyped = [
    ...(GIVES_MODULE.test(callee) ? (/\.import\w+$/.test(callee) ? takenFromPromise : takenFrom)(node) : []),
    ...callsOfOriginal(mockAt(reference)?.factory).flatMap(takenFromPromise),
  ];
  const spied = [...untyped, ...takingsOf(reference)].flatMap(({ name, node: { parent } }) => {
    const isSpied =
      name === WHOLE_MODULE && parent && ts.isCallExpression(parent) && SPY.test(parent.expression.getText());
    const key = isSpied ? parent.arguments[1] : undefined;
    return key && isQuoted(key) ? key : [];
  });
  const read = untyped.filter(({ name }) => name !== WHOLE_MODULE);
  return [
    ...spied,
    ...read.flatMap(({ node: at }) => (ts.isBindingElement(at) ? (at.propertyName ?? at.name ?? []) : at)),
  ];
}

/** Vitest hands a factory a function that loads the real module. */
function callsOfOriginal(factory: ts.Node | undefined): ts.Node[] {
  const loader = factory && ts.isFunctionLikeDeclaration(factory) ? factory.parameters[0]?.name : undefined;
  return ((loader && variableOf(loader)?.uses) ?? []).map(({ node }) => node.parent).filter(ts.isCallExpression);
}

/** The object literals whose keys are the exports of the mocked module. */
export function exportsOfMock({ factory }: Mock): ts.ObjectLiteralExpression[] {
  const given = factory && unwrap(factory);
  if (!given) return [];
  if (ts.isObjectLiteralExpression(given)) {
    const named = propertyOf(given, "namedExports");
    return named && ts.isPropertyAssignment(named) ? literalsOf(named.initializer) : [given];
  }
  if (!ts.isFunctionLikeDeclaration(given) || !given.body) return [];
  if (!ts.isBlock(given.body)) return literalsOf(given.body);
  const literals: ts.ObjectLiteralExpression[] = [];
  walk(given.body, (node) => {
    if (ts.isReturnStatement(node) && node.expression) literals.push(...literalsOf(node.expression));
    return !ts.isFunctionLike(node);
  });
  return literals;
}

/** A variable counts where nothing else reads it, since other readers would go by the old keys. */
function literalsOf(expression: ts.Node): ts.ObjectLiteralExpression[] {
  const value = unwrap(expression);
  if (ts.isObjectLiteralExpression(value)) return [value];
  const variable = variableOf(value);
  const declaration = variable?.uses.length === 1 ? variable.declarations[0]?.parent : undefined;
  return declaration && ts.isVariableDeclaration(declaration) && declaration.initializer
    ? literalsOf(declaration.initializer)
    : [];
}

export function propertyOf(literal: ts.ObjectLiteralExpression, name: string): ts.Node | undefined {
  return literal.properties.find((property) => {
    const key = nameChildOf(property);
    return key && (ts.isIdentifier(key) || isQuoted(key)) && key.text === name;
  });
}

/** Where tests replace one export of a module, by a key of a factory or by a spy. The module's own code does not see that. */
export function findReplacements(context: Context, module: string, name: string): FileSpan[] {
  const mocks = findMocks(context, (text) => text.includes(name)).filter(({ targets }) => targets.includes(module));
  const keys = mocks.flatMap((mock) =>
    exportsOfMock(mock).flatMap((literal) => {
      const key = propertyOf(literal, name);
      return key ? { path: mock.path, ...spanOf(key) } : [];
    }),
  );
  return [...keys, ...findSpies(context, module, [name]).map(({ path, key }) => ({ path, ...spanOf(key) }))];
}

export function findSpies(context: Context, module: string, names: readonly string[]): TestRead[] {
  return findReadsInTests(context, names).filter(({ targets, key }) => targets.includes(module) && isQuoted(key));
}
