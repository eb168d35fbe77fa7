import * as ts from "typescript/ast";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../language.js";
import { withWrappers } from "../../behaviour/access.js";
import { variableOf } from "../../behaviour/variables.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { guardMentions, guardProjectsOf } from "../../guards.js";
import { importBindingsOf } from "../../imports/import-bindings.js";
import { hasModifier, isExportsObject, isQuoted, nameChildOf, walk } from "../../syntax/nodes.js";
import { followShapes } from "../rename/members.js";
import { cannot, objectTo } from "./objections.js";
import { checkerAt } from "./typing.js";

/** Everything that refers to a symbol, under any name, in any project. */
export interface SymbolUses {
  /** With its overloads, and the members that it overrides, implements or meets by shape. */
  declarations: ts.Node[];
  /** Some of those are in a dependency or the standard library. */
  isTiedToForeign: boolean;
  /** The expressions that give its value, such as `f`, `ns.f` and `a.m`, and the names that take it apart. */
  uses: ts.Node[];
  /** Its names in imports and exports. */
  links: ts.Node[];
  /** Accesses by its name on values of no known type. */
  untyped: ts.Node[];
  /** Where the object literal that holds it is read by computed keys, or given a type that does not name it. */
  escapes: ts.Node[];
}

/** Finds the uses of the name at a span, and guards the plan against new ones. */
export async function findUses(context: DraftContext, { path, start }: FileSpan): Promise<SymbolUses> {
  const view = viewOf(context);
  const found = noUses();
  const first = occurrenceAt(view, { path, offset: start });
  if (first?.local.length === 0) {
    const concern = {
      problem: `The compiler does not know ${first.node.text} as a member of anything, so its uses cannot be found.`,
      remedy: "Write it as a method of a class or of an object literal first.",
    };
    throw cannot(context, concern, [first.node, "is only assigned here"]);
  }
  const seen = new Set<ts.Node>();
  const origins = first ? [first] : [];
  for (const origin of origins) {
    if (seen.has(origin.node)) continue;
    await context.task.checkpoint(`Finding the uses of ${origin.node.text}`);
    const references = findReferences(view, origin);
    if (origin.isMember) {
      await followShapes(context, references, "");
      const untyped = references.candidates.filter(
        ({ node, local }) => local.length === 0 && referenceAt(node) !== node,
      );
      found.untyped.push(...untyped.map(({ node }) => referenceAt(node)));
    }
    if (!references.isFileLocal) guardMentions(context, [references.name]);
    const { members } = references.family;
    const declarations = members.flatMap(({ path, handle }) => (path === undefined ? [] : (handle.resolve() ?? [])));
    found.isTiedToForeign ||= members.some((member) => member.path === undefined);

    for (const occurrence of occurrencesOf(references)) {
      const { node } = occurrence;
      if (seen.has(node) || node.flags & ts.NodeFlags.JSDoc) continue;
      seen.add(node);
      if (isLink(occurrence)) found.links.push(node);
      else if (declares(occurrence, declarations)) found.declarations.push(node.parent);
      else found.uses.push(referenceAt(node));
      origins.push(...aliasesAt(view, occurrence, first ?? origin));
    }
  }
  guardProjectsOf(context, new Set([...seen].flatMap((node) => view.spanOf(node)?.path ?? [])));
  found.escapes = escapesOf(context, found.declarations);
  return found;
}

export function noUses(): SymbolUses {
  return { declarations: [], isTiedToForeign: false, uses: [], links: [], untyped: [], escapes: [] };
}

/** Objects to calls that cannot be found because they do not go by the name. */
export function objectToEscapes(context: DraftContext, name: string, { escapes }: SymbolUses): void {
  const concern = {
    problem: `${name} can be reached without its name, so not all of its uses can be found.`,
    remedy: "Give its object a type that declares it, and read it by name.",
  };
  for (const node of escapes) objectTo(context, concern, [node, "does not go by the name"]);
}

/** The call of which an expression is the callee, looking through brackets and `!`. */
export function callOf(use: ts.Node): ts.CallExpression | undefined {
  let callee = use;
  while (ts.isParenthesizedExpression(callee.parent) || ts.isNonNullExpression(callee.parent)) callee = callee.parent;
  return ts.isCallExpression(callee.parent) && callee.parent.expression === callee ? callee.parent : undefined;
}

/** The arguments of `f(…)`, `new F(…)`, `f.call(self, …)`, `f.apply(self, […])` and `f.bind(self)(…)`. */
export function invocationOf(use: ts.Node): { call: ts.Node; args: readonly ts.Node[] } | undefined {
  const { parent } = use;
  if (ts.isNewExpression(parent) && parent.expression === use) return { call: parent, args: parent.arguments ?? [] };
  const direct = callOf(use);
  if (direct) return { call: direct, args: direct.arguments };
  if (!ts.isPropertyAccessExpression(parent)) return undefined;

  const call = callOf(parent);
  const [self, ...args] = call?.arguments ?? [];
  if (!call || !self || ts.isSpreadElement(self)) return undefined;
  if (parent.name.text === "call") return { call, args };
  if (parent.name.text === "bind") return args.length === 0 ? invocationOf(call) : undefined;
  const [list] = args;
  const isSpelledOut = parent.name.text === "apply" && list && ts.isArrayLiteralExpression(list);
  return isSpelledOut ? { call, args: list.elements } : undefined;
}

/** As in `if (a.f)`, `typeof f`, `x instanceof F` and `F.name`, which lead to no call. */
export function isOnlyTested(use: ts.Node): boolean {
  const { parent } = use;
  if (ts.isPropertyAccessExpression(parent)) return !/^(?:call|apply|bind)$/.test(parent.name.text);
  if (ts.isConditionalExpression(parent)) return parent.condition === use;
  if (!ts.isBinaryExpression(parent)) {
    return ts.isIfStatement(parent) || ts.isTypeOfExpression(parent) || ts.isPrefixUnaryExpression(parent);
  }
  const { kind } = parent.operatorToken;
  if (kind === ts.SyntaxKind.AmpersandAmpersandToken) return parent.left === use || isOnlyTested(parent);
  return kind === ts.SyntaxKind.InstanceOfKeyword || ts.isEqualityOperator(kind);
}

/** Inner before outer, then left to right: the order in which they finish running. */
export function inEvaluationOrder<Node extends ts.Node>(nodes: readonly Node[]): Node[] {
  return [...nodes].sort((a, b) => a.end - b.end || b.pos - a.pos);
}

function escapesOf(context: DraftContext, declarations: readonly ts.Node[]): ts.Node[] {
  const literals = declarations.map(({ parent }) => parent).filter(ts.isObjectLiteralExpression);
  const isDeclaredInType = literals.length < declarations.length;
  return literals.flatMap((literal) => {
    const { parent } = withWrappers(literal);
    const isExports = ts.isBinaryExpression(parent) && isExportsObject(parent.left);
    const expected = isDeclaredInType || isExports ? undefined : checkerAt(context, literal).getContextualType(literal);
    if (expected && !ts.isConstTypeReference((literal.parent as { type?: ts.Node }).type ?? literal)) return [literal];
    const holder = ts.isVariableDeclaration(parent) ? variableOf(parent.name) : undefined;
    return (holder?.uses ?? [])
      .map(({ node }) => node.parent)
      .filter((use) =>
        ts.isElementAccessExpression(use)
          ? !isQuoted(use.argumentExpression)
          : ts.isCallExpression(use) && /^Object\.(?:keys|values|entries)$/.test(use.expression.getText()),
      );
  });
}

function referenceAt(name: ts.Node): ts.Node {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name) return parent;
  if (ts.isQualifiedName(parent) && parent.right === name) return parent;
  const isKey = ts.isElementAccessExpression(parent) && parent.argumentExpression === name && !ts.isIdentifier(name);
  return isKey ? parent : name;
}

function declares({ node, shorthand }: Occurrence, declarations: readonly ts.Node[]): boolean {
  const { parent } = node;
  if (nameChildOf(parent) !== node || ts.isShorthandPropertyAssignment(parent)) return false;
  if (!ts.isPropertyAccessExpression(parent)) return !shorthand || declarations.includes(parent);
  const assignment = parent.parent;
  const isAssigned = ts.isBinaryExpression(assignment) && assignment.left === parent;
  return isAssigned && (declarations.includes(parent) || declarations.includes(assignment));
}

function isLink({ node, tie }: Occurrence): boolean {
  const { parent } = node;
  if (tie !== undefined || ts.isImportOrExportSpecifier(parent) || ts.isExportAssignment(parent)) return true;
  if (ts.isBinaryExpression(parent)) return parent.right === node && isExportsObject(parent.left);
  // The key of `exports.a = a` and `module.exports = { a: a }`, and that of `const { a: b } = require(…)`.
  const value = ts.isPropertyAssignment(parent) ? parent.initializer : (parent.parent as { right?: ts.Node }).right;
  if (nameChildOf(parent) === node && value && ts.isIdentifier(value) && value.text === node.text) {
    const holder = ts.isPropertyAccessExpression(parent) ? parent.expression : parent.parent.parent;
    return isExportsObject(ts.isBinaryExpression(holder) ? holder.left : holder);
  }
  const isBound = ts.isBindingElement(parent) || nameChildOf(parent) === node;
  return isBound && importBindingsOf(node.getSourceFile()).some(({ name }) => name.parent === parent);
}

/** The other names that an import or export gives the symbol. */
function aliasesAt(view: CompilerView, { node, path }: Occurrence, root: Occurrence): Occurrence[] {
  const { parent } = node;
  const at = (name: ts.Node): Occurrence[] => {
    const span = view.spanOf(name);
    const occurrence = span && occurrenceAt(view, { path: span.path, offset: span.start });
    return occurrence ? [occurrence] : [];
  };
  const isAliased = ts.isImportOrExportSpecifier(parent) || ts.isBindingElement(parent);
  const alias = isAliased && parent.propertyName === node ? parent.name : undefined;
  if (alias && ts.isBindingElement(parent)) {
    return importBindingsOf(node.getSourceFile()).some(({ name }) => name === alias) ? at(alias) : [];
  }
  const isDefault =
    ts.isExportAssignment(parent) ||
    (ts.isBinaryExpression(parent) && isExportsObject(parent.left)) ||
    (ts.isExportSpecifier(parent) && parent.name.text === "default") ||
    (nameChildOf(parent) === node && hasModifier(parent, ts.SyntaxKind.DefaultKeyword));
  if (!isDefault) return alias ? at(alias) : [];

  const keys = new Set(root.meanings.flat().map(({ key }) => key));
  return view
    .openAll(view.graph.importersOf(path).filter((file) => view.layout.ownerOf(file)))
    .flatMap(({ sourceFile }) => namesOfDefaults(sourceFile).flatMap(at))
    .filter(({ meanings }) => meanings.flat().some(({ key }) => keys.has(key)));
}

function namesOfDefaults(sourceFile: ts.SourceFile): ts.Node[] {
  const names: ts.Node[] = importBindingsOf(sourceFile)
    .filter(({ imported }) => imported === "default" || imported === "=")
    .map(({ name }) => name);
  walk(sourceFile, (node) => {
    if (ts.isIdentifier(node) && node.text === "default") names.push(node);
  });
  return names;
}
