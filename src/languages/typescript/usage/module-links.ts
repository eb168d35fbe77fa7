import * as ts from "typescript/ast";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import { isRelative } from "../../relative-paths.js";
import { isCallee, withWrappers } from "../behaviour/access.js";
import { variableOf } from "../behaviour/variables.js";
import { bindingsOfStatement } from "../imports/import-bindings.js";
import { dottedName } from "../imports/module-references.js";
import type { LinkedFile, ResolvedReference } from "../imports/resolution.js";
import { isQuoted, unwrap, walk } from "../syntax/nodes.js";

/** Stands for every export, where a module is handed on or indexed as a whole. */
export const WHOLE_MODULE = "*";

/** An export that one file takes from another, and the node that asks for it. */
export interface Taking {
  name: string;
  node: ts.Node;
}

/** `export * from "x"`, which takes nothing itself and passes on whatever is asked of it. */
export function isStarExport({ node }: ResolvedReference): boolean {
  return ts.isExportDeclaration(node) && !node.exportClause;
}

export function takingsOf({ kind, node }: ResolvedReference): Taking[] {
  const whole = [{ name: WHOLE_MODULE, node }];
  if (ts.isExportDeclaration(node)) {
    const clause = node.exportClause;
    if (!clause || !ts.isNamedExports(clause)) return clause ? whole : [];
    return clause.elements.map((each) => ({ name: (each.propertyName ?? each.name).text, node: each }));
  }
  if (ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node)) {
    if (ts.isImportEqualsDeclaration(node) && node.getModifiers()?.length) return whole;
    return bindingsOfStatement(node).flatMap(({ imported, name }) =>
      imported === "*" || imported === "=" ? takenThrough(name) : [{ name: imported, node: name }],
    );
  }
  if (ts.isImportTypeNode(node) && node.qualifier)
    return [{ name: node.qualifier.getText().split(".")[0] ?? "", node }];
  if (kind === "require") return takenFrom(node);
  if (kind === "dynamic-import") return takenFromPromise(node);
  return kind === "mock" && !/Actual|Mock(FromModule)?\b/.test(node.getText().split("(")[0] ?? "") ? [] : whole;
}

function takenFromPromise(call: ts.Node): Taking[] {
  const { parent } = withWrappers(call);
  if (ts.isAwaitExpression(parent)) return takenFrom(parent);
  if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return [];
  const isThen = ts.isPropertyAccessExpression(parent) && parent.name.text === "then";
  const callback = isThen && ts.isCallExpression(parent.parent) ? parent.parent.arguments[0] : undefined;
  if (!callback || !ts.isArrowFunction(callback)) return [{ name: WHOLE_MODULE, node: call }];
  return callback.parameters[0] ? takenThrough(callback.parameters[0].name) : [];
}

/** What is read from the object that an expression gives. */
export function takenFrom(expression: ts.Node): Taking[] {
  const node = withWrappers(expression);
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent)) return [{ name: parent.name.text, node: parent.name }];
  if (ts.isQualifiedName(parent)) return [{ name: parent.right.text, node: parent.right }];
  if (ts.isElementAccessExpression(parent) && isQuoted(parent.argumentExpression))
    return [{ name: parent.argumentExpression.text, node: parent.argumentExpression }];
  if (ts.isExpressionStatement(parent)) return [];
  const isHeld = ts.isVariableDeclaration(parent) && !(ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export);
  const isAlias = ts.isIdentifier(expression) && ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
  return isHeld && !isAlias && !isCallee(node) ? takenThrough(parent.name) : [{ name: WHOLE_MODULE, node }];
}

/** What is read from the object that a name or pattern receives. */
function takenThrough(binding: ts.Node): Taking[] {
  if (ts.isIdentifier(binding)) return (variableOf(binding)?.uses ?? []).flatMap(({ node }) => takenFrom(node));
  if (!ts.isObjectBindingPattern(binding)) return [{ name: WHOLE_MODULE, node: binding }];
  return binding.elements.map((element) => {
    const key = element.propertyName ?? element.name;
    const isPlain = key && !element.dotDotDotToken && (ts.isIdentifier(key) || isQuoted(key));
    return { name: isPlain ? key.text : WHOLE_MODULE, node: element };
  });
}

/** A call that loads modules by a path that is only known when it runs. */
export interface ComputedLoad {
  node: ts.Node;
  /** What the paths start with, from the root. Undefined where not even that is known. */
  prefix: string | undefined;
}

export function computedLoadsIn({ path, sourceFile }: LinkedFile): ComputedLoad[] {
  const loads: ComputedLoad[] = [];
  if (!/\b(import|require)\s*[(.]/.test(sourceFile.text)) return loads;
  walk(sourceFile, (node) => {
    if (!ts.isCallExpression(node) || !node.arguments[0]) return;
    const callee = node.expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : dottedName(node.expression);
    const isPattern = /^(import\.meta\.glob\w*|require\.context)$/.test(callee ?? "");
    if (!isPattern && ((callee !== "import" && callee !== "require") || isQuoted(node.arguments[0]))) return;
    const [first] = node.arguments;
    for (const argument of ts.isArrayLiteralExpression(first) ? first.elements : [first]) {
      const head = constantHeadOf(argument).replace(/[*{[].*/s, "");
      // The mark keeps a closing slash through the joining.
      loads.push({ node, prefix: isRelative(head) ? joinPaths(parentOf(path), `${head}_`).slice(0, -1) : undefined });
    }
  });
  return loads;
}

function constantHeadOf(expression: ts.Node): string {
  const node = unwrap(expression);
  if (isQuoted(node)) return node.text;
  if (ts.isTemplateExpression(node)) return node.head.text;
  const isSum = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
  return isSum ? constantHeadOf(node.left) : "";
}
