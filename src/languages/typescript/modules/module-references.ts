import * as ts from "typescript/ast";
import type { Span } from "../../../workspace/text-file.js";
import { variableOf } from "../scopes/variables.js";
import { isQuoted, nameSpanOf, walk } from "../syntax/nodes.js";

export type ReferenceKind =
  | "import"
  | "export"
  | "dynamic-import"
  | "require"
  | "import-type"
  /** `declare module "./x"`. */
  | "augmentation"
  /** `vi.mock`, `jest.requireActual` and the like. */
  | "mock"
  /** `require.resolve` and `import.meta.resolve`. */
  | "resolve"
  /** A triple-slash `path` or `types`. */
  | "directive"
  /** `new URL("./x", import.meta.url)`, and the template and style sheets of an Angular component. */
  | "url";

/** One place where a file names another. The span is that of the specifier, without its quotes. */
export interface ModuleReference extends Span {
  kind: ReferenceKind;
  specifier: string;
  /** The declaration, call or type that holds it. A directive has the file. */
  node: ts.Node;
  /** It is written so that it never loads the module. A plain import of types alone does not count. */
  isTypeOnly: boolean;
}

const MOCKERS = new Set(["vi", "vitest", "jest", "mock", "Bun"]);
const MOCK_METHODS =
  /^(mock|doMock|unmock|doUnmock|dontMock|deepUnmock|setMock|module|(import|require)(Actual|Mock)|(create|gen)MockFromModule|unstable_(un)?mockModule)$/;

/** Text that only a reference below the top level has. Most files have none, and need no walk. */
const NESTED_REFERENCE =
  /\b(import|require)\s*[(./]|\b(URL|createRequire|templateUrl|styleUrls?)\b|\b(vi|vitest|jest|mock)\s*\.|@import\b|\bmodule\s+["']/;

/** Every reference with a literal specifier, in source order. */
export function moduleReferencesIn(sourceFile: ts.SourceFile): ModuleReference[] {
  const found = new Map<number, ModuleReference>();
  const makesRequire = sourceFile.text.includes("createRequire");
  const visit = (node: ts.Node): void => {
    const [kind, literal, isTypeOnly = false] = describe(node, makesRequire) ?? [];
    if (!kind || !literal || !isQuoted(literal)) return;
    const span = nameSpanOf(literal);
    found.set(span.start, { ...span, kind, specifier: literal.text, node, isTypeOnly });
  };
  if (NESTED_REFERENCE.test(sourceFile.text)) {
    const hasDocReferences = /@import\b|[{<|(\s]import\s*\(/.test(sourceFile.text);
    walk(sourceFile, (node) => {
      visit(node);
      if (hasDocReferences) for (const doc of node.jsDoc ?? []) walk(doc, visit);
    });
  } else {
    for (const statement of sourceFile.statements) visit(statement);
  }
  const relativeTypes = sourceFile.typeReferenceDirectives.filter(({ fileName }) => fileName.startsWith("."));
  for (const { pos, end, fileName } of [...sourceFile.referencedFiles, ...relativeTypes])
    found.set(pos, { start: pos, end, kind: "directive", specifier: fileName, node: sourceFile, isTypeOnly: true });
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** The specifier of `require("x")`. */
export function requiredBy(node: ts.Node | undefined): string | undefined {
  const [kind, literal] = (node && ts.isCallExpression(node) && describeCall(node)) || [];
  return kind === "require" && literal && isQuoted(literal) ? literal.text : undefined;
}

type Description = [kind: ReferenceKind, literal: ts.Node | undefined, isTypeOnly?: boolean];

function describe(node: ts.Node, makesRequire: boolean): Description | undefined {
  if (ts.isCallExpression(node))
    return (
      describeCall(node) ??
      (makesRequire && isMadeRequire(node.expression) ? ["require", node.arguments[0]] : undefined)
    );
  if (ts.isImportDeclaration(node))
    return ["import", node.moduleSpecifier, node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword];
  if (ts.isExportDeclaration(node)) return ["export", node.moduleSpecifier, node.isTypeOnly];
  if (ts.isJSDocImportTag(node)) return ["import", node.moduleSpecifier, true];
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference))
    return ["require", node.moduleReference.expression, node.isTypeOnly];
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
    return ["import-type", node.argument.literal, true];
  if (ts.isModuleDeclaration(node)) return ["augmentation", node.name, true];
  if (ts.isNewExpression(node) && dottedName(node.expression) === "URL") {
    const [literal, base] = node.arguments ?? [];
    if (base && dottedName(base) === "import.meta.url") return ["url", literal];
  }
  return isQuoted(node) && isComponentResource(node) ? ["url", node] : undefined;
}

function isComponentResource(literal: ts.Node): boolean {
  const property = ts.isArrayLiteralExpression(literal.parent) ? literal.parent.parent : literal.parent;
  if (!ts.isPropertyAssignment(property) || !/^["']?(templateUrl|styleUrls?)["']?$/.test(property.name.getText()))
    return false;
  const call = property.parent.parent;
  return (
    property.name !== literal &&
    ts.isCallExpression(call) &&
    ts.isDecorator(call.parent) &&
    /Component$/.test(dottedName(call.expression) ?? "")
  );
}

function describeCall({ expression, arguments: [literal] }: ts.CallExpression): Description | undefined {
  if (!literal || !isQuoted(literal)) return undefined;
  if (expression.kind === ts.SyntaxKind.ImportKeyword) return ["dynamic-import", literal];
  const name = dottedName(expression);
  if (name === "require" || name === "module.require") return ["require", literal];
  if (name === "require.resolve" || name === "import.meta.resolve") return ["resolve", literal];
  return isMocker(expression) ? ["mock", literal] : undefined;
}

/** `createRequire(import.meta.url)`, or a constant that holds it under any name. */
function isMadeRequire(callee: ts.Node): boolean {
  const declaration = variableOf(callee)?.declarations[0]?.parent;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : callee;
  if (!value || !ts.isCallExpression(value) || !value.arguments[0]) return false;
  return (
    /(^|\.)createRequire$/.test(dottedName(value.expression) ?? "") &&
    /^(import\.meta\.(url|filename)|__filename)$/.test(dottedName(value.arguments[0]) ?? "")
  );
}

/** Also `t.mock.module(…)`, and the later calls of a chain such as `jest.mock(…).mock(…)`. */
function isMocker(callee: ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(callee) || !MOCK_METHODS.test(callee.name.text)) return false;
  const owner = callee.expression;
  if (ts.isCallExpression(owner)) return isMocker(owner.expression);
  return MOCKERS.has(dottedName(owner)?.replace(/.*\./, "") ?? "");
}

/** The text of `a.b.c`, however it is spaced. */
export function dottedName(node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (ts.isMetaProperty(node)) return `import.${node.name.text}`;
  const owner = ts.isPropertyAccessExpression(node) ? dottedName(node.expression) : undefined;
  return owner && `${owner}.${(node as ts.PropertyAccessExpression).name.text}`;
}
