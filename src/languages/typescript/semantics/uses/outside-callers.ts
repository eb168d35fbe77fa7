// What a library may call or register by name. It goes by declarations, but for the decorators in frameworks/.

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { HTTP_METHODS, isListed } from "../../frameworks/framework.js";
import { variableOf } from "../../scopes/variables.js";
import {
  childrenOf,
  hasModifier,
  isParameterProperty,
  isQuoted,
  nameChildOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import { isAlias } from "../bindings/declaration-refs.js";
import { heritageOf } from "../bindings/heritage.js";
import { classRuleOf, injectorRuleOf } from "../class-rules.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { isArgument } from "./lookups.js";
import type { Uses } from "./search.js";
import { wholeUsesOf } from "./whole-modules.js";

export interface OutsideCaller {
  /** The base, decorator or argument through which the library learns of it. */
  node: ts.Node;
  kind: "base" | "decorator" | "handed";
}

/** The decorators that may register a declaration under its name. */
export function registrarsOf(uses: Uses, declaration: ts.Node): ts.Decorator[] {
  // A parameter's decorator is told its position, and not its name.
  const decorators = ts.isParameterDeclaration(declaration)
    ? []
    : decoratorsOf(declaration).filter((each) => !classRuleOf(each));
  if (ts.isClassLikeDeclaration(declaration)) return decorators.filter((each) => mayReadClassName(uses.view, each));
  const isRouted =
    ts.isMethodDeclaration(declaration) &&
    decoratorsOf(declaration).some(
      (each) => isRouting(each) || isQuoted(argumentsOf(each)[0] ?? each) || takesPath(uses, each),
    );
  return isRouted ? [] : decorators.filter((each) => mayReadKey(uses.view, each));
}

export function decoratorsOf(declaration: ts.Node): ts.Decorator[] {
  return childrenOf(declaration).filter(ts.isDecorator);
}

function isRouting(decorator: ts.Decorator): boolean {
  return (
    classRuleOf(decorator) !== undefined &&
    isListed(/\w+/.exec(decorator.getText())?.[0].toUpperCase() ?? "", HTTP_METHODS)
  );
}

/** Whether a known decorator leaves a method alone. A template or host binding in its argument may spell any. */
function ignores(decorator: ts.Decorator | undefined, method: string): boolean {
  const rule = decorator && classRuleOf(decorator);
  if (!rule || isListed(method, [...rule.hooks, ...rule.calls])) return false;
  return findWord(decorator.getText(), method).length === 0;
}

/** As in `inject(Store)`. */
function isOnlyInjected({ parent }: ts.Node, method: string): boolean {
  const rule = ts.isCallExpression(parent) ? injectorRuleOf(parent) : undefined;
  return rule !== undefined && !isListed(method, [...rule.hooks, ...rule.calls]);
}

/** Whether a decorator is routed by its first argument, even where that is left out. */
export function takesPath({ view }: Uses, decorator: ts.Decorator): boolean {
  return factoriesOf(view, decorator).some(({ parameters: [first] }) =>
    /path|route|url/i.test(first?.name.getText() ?? ""),
  );
}

/**
 * The libraries that may call a member of a class by its name. One with types declares most of what it calls, so
 * there the sign is that the workspace itself never uses the member.
 */
export function outsideCallersOf(uses: Uses, member: ts.Node): OutsideCaller[] {
  const owner = isParameterProperty(member) ? member.parent.parent : member.parent;
  const isPrivate = hasModifier(member, ts.SyntaxKind.PrivateKeyword) || uses.name.startsWith("#");
  if (!owner || !ts.isClassLikeDeclaration(owner) || isPrivate) return [];
  const { view } = uses;
  const bases = heritageOf(view, owner).foreign;
  const unknown = bases.filter(({ isTyped }) => !isTyped);
  if (unknown.length > 0 || hasVisibleUser(uses)) return unknown.map(({ node }) => ({ node, kind: "base" }));
  if (bases.length > 0) return bases.map(({ node }) => ({ node, kind: "base" }));
  // A member with a decorator of its own is found through that. A plain field is data for a template.
  const isCalled = !ts.isParameterDeclaration(member) && decoratorsOf(member).length === 0;
  const isMethod = ts.isMethodDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
  if (!isCalled || !isMethod) return [];
  const decorators = decoratorsOf(owner).filter((each) => !implementationOf(view, each) && !ignores(each, uses.name));
  if (decorators.length > 0) return decorators.map((node) => ({ node, kind: "decorator" }));
  const handed = owner.name ? wholeUsesOf(view, owner.name).filter((use) => isGivenToLibrary(view, use)) : [];
  return handed
    .filter((use) => !ignores(ts.findAncestor(use, ts.isDecorator), uses.name) && !isOnlyInjected(use, uses.name))
    .map((node) => ({ node, kind: "handed" }));
}

/** A call from a test, or of `super`, is no sign that the program calls it. */
function hasVisibleUser({ named, traced, declarations }: Uses): boolean {
  return [...named, ...traced].some(({ node, path }) => {
    const { parent } = node;
    const isSuper = ts.isPropertyAccessExpression(parent) && parent.expression.kind === ts.SyntaxKind.SuperKeyword;
    return !isSuper && !declarations.includes(parent) && !(node.flags & ts.NodeFlags.JSDoc) && !isTestPath(path);
  });
}

function isGivenToLibrary(view: CompilerView, use: ts.Node): boolean {
  let given = use;
  while (ts.isArrayLiteralExpression(given.parent) || ts.isObjectLiteralElement(given.parent))
    given = ts.isArrayLiteralExpression(given.parent) ? given.parent : given.parent.parent;
  const path = view.spanOf(given)?.path;
  if (path === undefined || isTestPath(path) || !isArgument(given)) return false;
  const callee = view.projectOf(path).checker.getResolvedSignature(given.parent).declaration?.path;
  return callee === undefined || (view.sourcePathOf(callee) === undefined && !isPlatformFile(callee));
}

function mayReadClassName(view: CompilerView, decorator: ts.Decorator): boolean {
  const given = argumentsOf(decorator);
  const { checker } = view.projectOf(view.spanOf(decorator)?.path ?? "");
  const isName = (node: ts.Node): boolean =>
    isQuoted(node) ||
    (ts.isObjectLiteralExpression(node)
      ? node.properties.some((each) => nameChildOf(each)?.getText() === "name")
      : (checker.getTypeAtLocation(node).flags & TypeFlags.StringLiteral) !== 0);
  if (given.some(isName)) return false;
  const code = implementationOf(view, decorator)?.getText() ?? bundledCodeOf(view, decorator);
  if (code !== undefined) return /\.name\b/.test(code);
  // One that could be given a name falls back on that of the class.
  const parameters = factoriesOf(view, decorator).flatMap((factory) => [...factory.parameters]);
  const takesName = (parameter: ts.ParameterDeclaration): boolean =>
    /name/i.test(parameter.name.getText()) ||
    checker.getTypeAtLocation(parameter).getNonNullableType().getProperty("name") !== undefined;
  return parameters.length === 0 || parameters.some(takesName);
}

/** A member's decorator is given its name as the second argument, alone or as `context.name`. */
function mayReadKey(view: CompilerView, decorator: ts.Decorator): boolean {
  const implementation = implementationOf(view, decorator);
  if (!implementation) return true;
  let [takesKey, readsKey] = [false, false];
  walk(implementation, (node) => {
    if (!ts.isFunctionLikeDeclaration(node)) return;
    const key = node.parameters[1];
    takesKey ||= node !== implementation || !ts.isCallExpression(decorator.expression);
    const isRead = ({ node: { parent } }: { node: ts.Node }): boolean =>
      !ts.isPropertyAccessExpression(parent) || parent.name.text === "name";
    readsKey ||= key !== undefined && (variableOf(key.name)?.uses.some(isRead) ?? true);
  });
  return readsKey || !takesKey;
}

function argumentsOf({ expression }: ts.Decorator): readonly ts.Node[] {
  return ts.isCallExpression(expression) ? expression.arguments : [];
}

function declarationsOf(view: CompilerView, decorator: ts.Decorator): ts.Node[] {
  const { expression } = decorator;
  const callee = unwrap(ts.isCallExpression(expression) ? expression.expression : expression);
  const { checker } = view.projectOf(view.spanOf(decorator)?.path ?? "");
  const symbol = checker.getSymbolAtLocation(ts.isPropertyAccessExpression(callee) ? callee.name : callee);
  const { declarations = [] } = (isAlias(symbol) ? checker.getAliasedSymbol(symbol) : symbol) ?? {};
  return declarations.flatMap((handle) => (handle.resolve() as ts.Node | undefined) ?? []);
}

/** The signatures of the function that makes a decorator, as `Entity` does in `@Entity()`. */
function factoriesOf(view: CompilerView, decorator: ts.Decorator): ts.SignatureDeclaration[] {
  if (!ts.isCallExpression(decorator.expression)) return [];
  const { checker } = view.projectOf(view.spanOf(decorator)?.path ?? "");
  const signatures = checker.getTypeAtLocation(decorator.expression.expression).getCallSignatures();
  return signatures
    .flatMap(({ declaration }) => (declaration?.resolve() as ts.Node | undefined) ?? [])
    .filter(ts.isSignatureDeclaration);
}

/** The function that the workspace wrote for a decorator. */
function implementationOf(view: CompilerView, decorator: ts.Decorator): ts.Node | undefined {
  return declarationsOf(view, decorator)
    .filter((node) => view.spanOf(node))
    .map((node) => (ts.isVariableDeclaration(node) && node.initializer ? unwrap(node.initializer) : node))
    .find((node) => ts.isFunctionLikeDeclaration(node) && node.body);
}

/** The JavaScript beside a library's typings, if it needs no other file. */
function bundledCodeOf(view: CompilerView, decorator: ts.Decorator): string | undefined {
  const typings = declarationsOf(view, decorator)[0]?.getSourceFile().fileName ?? "";
  const path = view.pathOf(typings.replace(/\.d\.([cm]?)ts$/, ".$1js"));
  const code = path?.endsWith("js") ? view.snapshot.tryDocument(path)?.text : undefined;
  return code === undefined || /\bfrom\s*["'](?!node:)|\brequire\(/.test(code) ? undefined : code;
}
