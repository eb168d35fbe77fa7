import * as ts from "typescript/ast";
import { completedBy, namesDeclaredBy } from "../../../modules/export-entries.js";
import { dottedName } from "../../../modules/module-references.js";
import type { Module } from "../../../modules/modules.js";
import { lookUp, type Use, usesIn, type Variable, variableOf } from "../../../scopes/variables.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import { assignmentIn, hasModifier, isExportsObject, isReparsed, walk } from "../../../syntax/nodes.js";

const SETS_UP = /^((\w+\.)?inherits|Object\.(assign|definePropert(y|ies)|setPrototypeOf|freeze))$/;

/** The smallest piece of a file's top level that can move: a statement, one of several declarators, or a member of `module.exports = {…}`. */
export interface Unit {
  node: ts.Node;
  statement: ts.Statement;
  /** What it declares, or completes, as `f.cache = {}` does. */
  names: string[];
  /** Its uses of top-level names and globals. */
  uses: Use[];
}

/** The compiler options that name what JSX calls. */
export type JsxOptions = Readonly<Record<string, unknown>>;

interface JsxFactories {
  element: Variable | undefined;
  fragment: Variable | undefined;
}

/** `writtenEnd` is where a component's own text ends. What is declared after it, such as a rune, never moves. */
export function unitsOf(source: Module, options: JsxOptions, writtenEnd = Infinity): Unit[] {
  const jsx = jsxFactoriesOf(source, options);
  const isWritten = ({ variable }: Use): boolean =>
    (variable?.declarations[0]?.pos ?? 0) <= writtenEnd || source.bindingOf(variable) !== undefined;
  return source.sourceFile.statements
    .filter((statement) => !isReparsed(statement))
    .flatMap((statement) => partsOf(statement).map((node) => unitOf(source, statement, node, jsx)))
    .map((unit) => ({ ...unit, uses: unit.uses.filter(isWritten) }));
}

export function isAmbient({ statement }: Unit): boolean {
  return hasModifier(statement, ts.SyntaxKind.DeclareKeyword);
}

/** For `exports.a = value`, or a member of `module.exports = {…}`, where the value is not just a name. */
export function assignedExportIn(source: Module, node: ts.Node): string | undefined {
  const holdsValue = assignmentIn(node) || ts.isPropertyAssignment(node) || ts.isMethodDeclaration(node);
  const entry = holdsValue && source.exports.find((each) => each.node === node);
  return entry && entry.local === undefined && entry.exported !== "=" ? entry.exported : undefined;
}

function partsOf(statement: ts.Statement): readonly ts.Node[] {
  const { left, right } = assignmentIn(statement) ?? {};
  if (left && right && isExportsObject(left) && ts.isObjectLiteralExpression(right)) return [...right.properties];
  const declarators = ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : [];
  return declarators.length > 1 ? declarators : [statement];
}

function unitOf(source: Module, statement: ts.Statement, node: ts.Node, jsx: JsxFactories): Unit {
  const declared = ts.isObjectLiteralElement(node) ? [] : namesDeclaredBy(node).map(({ text }) => text);
  const isDefault =
    hasModifier(node, ts.SyntaxKind.DefaultKeyword) ||
    (ts.isExportAssignment(node) && !node.isExportEquals && !ts.isIdentifier(node.expression));
  const key = assignedExportIn(source, node);
  const uses = [...usesIn(node), ...hiddenUsesIn(source, node, jsx)].filter(
    ({ variable }) => !variable || variable.scope === source.sourceFile,
  );
  // An export's key becomes a variable where it goes, so it must not be mistaken for one that is there already.
  const isKeyFree = key !== undefined && !source.variable(key) && !uses.some((use) => use.node.text === key);
  const implied = isDefault ? "default" : isKeyFree ? key : (completedBy(node) ?? setUpBy(node))?.name;
  return { node, statement, names: declared.length > 0 || implied === undefined ? declared : [implied], uses };
}

/** The function or class that a statement such as `util.inherits(C, Base)` or `Object.assign(C.prototype, …)` is about. */
function setUpBy(statement: ts.Node): Variable | undefined {
  const call = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  if (!call || !ts.isCallExpression(call) || !SETS_UP.test(dottedName(call.expression) ?? "")) return undefined;
  const [subject] = call.arguments;
  const isPrototype = subject && ts.isPropertyAccessExpression(subject) && subject.name.text === "prototype";
  const variable = subject && variableOf(isPrototype ? subject.expression : subject);
  return variable?.kind === "function" || variable?.kind === "class" ? variable : undefined;
}

function jsxFactoriesOf({ path, sourceFile }: Module, options: JsxOptions): JsxFactories {
  const find = (pragma: RegExp, option: unknown): Variable | undefined => {
    if (!path.endsWith("x") && !isJavaScript(path)) return undefined;
    const name = pragma.exec(sourceFile.text)?.[1] ?? String(option ?? options.reactNamespace ?? "React");
    return lookUp(name.replace(/\..*/, ""), sourceFile);
  };
  return {
    element: find(/@jsx\s+([\w$]+)/, options.jsxFactory),
    fragment: find(/@jsxFrag\s+([\w$]+)/i, options.jsxFragmentFactory),
  };
}

/** Uses that no expression shows: the types in JavaScript's doc comments, and the factory that JSX calls. */
function hiddenUsesIn({ path }: Module, root: ts.Node, { element, fragment }: JsxFactories): Use[] {
  const uses: Use[] = [];
  if (!element && !fragment && !isJavaScript(path)) return uses;
  walk(root, (node) => {
    for (const variable of ts.isJsxFragment(node)
      ? [element, fragment]
      : ts.isJsxOpeningLikeElement(node)
        ? [element]
        : []) {
      const [name] = variable?.declarations ?? [];
      if (name) uses.push({ node: name, variable, inType: false, reads: true, writes: false });
    }
    for (const doc of isJavaScript(path) ? (node.jsDoc ?? []) : []) {
      walk(doc, (part) => {
        let name: ts.Node | undefined = ts.isTypeReferenceNode(part)
          ? part.typeName
          : ts.isTypeQueryNode(part)
            ? part.exprName
            : undefined;
        while (name && ts.isQualifiedName(name)) name = name.left;
        if (name && ts.isIdentifier(name))
          uses.push({ node: name, variable: lookUp(name.text, node), inType: true, reads: false, writes: false });
      });
    }
  });
  return uses;
}
