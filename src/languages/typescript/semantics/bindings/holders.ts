// TypeScript 7 types nothing of this, so which object a member belongs to is traced here, on the syntax tree:
//
//   function Router() { this.stack = []; }          // each `this` is an instance of Router,
//   Router.prototype.use = function () { return this; };
//   const router = new Router().use();              // and so is `router`

import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { type Variable, variableOf } from "../../scopes/variables.js";
import { hasModifier, isAssignment, isExportsObject, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import { argumentsFor } from "./arguments.js";
import { declarationAt, isAlias } from "./declaration-refs.js";

/** What has members: the object that a node makes, or all instances of it. There is one object for each. */
export interface Holder {
  node: ts.Node;
  isInstance: boolean;
}

/** Something that an object takes members from. `holder` is undefined where that is not made in the workspace. */
export interface Base {
  holder: Holder | undefined;
  node: ts.Node;
  /** The node is a constructor, and its instances are meant. */
  isInstance: boolean;
}

/** Calls that give their first argument the members of the rest. */
const LENDS_MEMBERS = /(^|\.)(inherits|setPrototypeOf|assign|extend|mixin|merge)$/;

export class Holders {
  readonly #view: CompilerView;
  readonly #interned = new Map<string, Holder>();
  readonly #traced = new Map<ts.Node, Holder | undefined>();
  readonly #bases = new Map<Holder, Base[]>();

  constructor(view: CompilerView) {
    this.#view = view;
  }

  /** What an expression surely is. Undefined where that may vary, or cannot be seen. */
  of(expression: ts.Node): Holder | undefined {
    const node = unwrap(expression);
    if (!this.#traced.has(node)) {
      // A value that depends on itself is unknown.
      this.#traced.set(node, undefined);
      this.#traced.set(node, this.#trace(node));
    }
    return this.#traced.get(node);
  }

  /** Whose member a name is, where it is accessed, declared or destructured. */
  ofMember(name: ts.Node): Holder | undefined {
    const { parent } = name;
    if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent))
      return this.of(parent.expression);
    if (!ts.isBindingElement(parent)) return this.#ofDeclared(parent);
    const declaration = parent.parent.parent;
    return ts.isVariableDeclaration(declaration) && declaration.initializer
      ? this.of(declaration.initializer)
      : undefined;
  }

  /** A holder and those that it takes members from. */
  lineOf(holder: Holder): Holder[] {
    return [holder, ...this.basesOf(holder).flatMap((base) => base.holder ?? [])];
  }

  /** All that a holder takes members from, however indirectly. */
  basesOf(holder: Holder): Base[] {
    if (!this.#bases.has(holder)) {
      this.#bases.set(holder, []);
      const direct = this.#directBasesOf(holder);
      this.#bases.set(holder, [...direct, ...direct.flatMap((base) => (base.holder ? this.basesOf(base.holder) : []))]);
    }
    return this.#bases.get(holder) ?? [];
  }

  #holder(node: ts.Node, isInstance: boolean): Holder {
    const key = `${node.getSourceFile().fileName}\n${node.pos}\n${node.kind}\n${isInstance}`;
    if (!this.#interned.has(key)) this.#interned.set(key, { node, isInstance });
    return this.#interned.get(key) as Holder;
  }

  #instanceOf(maker: ts.Node): Holder | undefined {
    const holder = this.of(maker);
    return holder && !holder.isInstance ? this.#holder(holder.node, true) : undefined;
  }

  #common(values: readonly ts.Node[]): Holder | undefined {
    const [only, ...others] = new Set(values.filter((value) => !isNothing(value)).map((value) => this.of(value)));
    return others.length === 0 ? only : undefined;
  }

  #trace(node: ts.Node): Holder | undefined {
    if (isAssignment(node)) return this.of(node.right);
    if (ts.isSourceFile(node)) return this.#exportsOf(node);
    if (isExportsObject(node) && !variableOf(node)) return this.of(node.getSourceFile());
    if (ts.isFunctionLike(node) || ts.isClassLikeDeclaration(node)) return this.#holder(node, false);
    if (ts.isObjectLiteralExpression(node) || isObjectCreate(node)) return this.#ofNewObject(node);
    if (ts.isNewExpression(node)) return this.#instanceOf(node.expression);
    if (ts.isCallExpression(node)) return this.#resultOf(node);
    if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword) return this.#thisAt(node);
    if (isPrototype(node)) return this.#instanceOf(node.expression);
    if (ts.isPropertyAccessExpression(node)) return this.#ofField(node) ?? this.#ofSymbol(node.name);
    if (!ts.isIdentifier(node)) return undefined;
    const variable = variableOf(node);
    const values = variable && valuesOf(this.#view, variable);
    return values ? this.#common(values) : this.#ofSymbol(node);
  }

  #ofNewObject(node: ts.Node): Holder | undefined {
    const { parent } = node;
    const receiver = ts.isCallExpression(parent) && lendsMembers(parent) ? parent.arguments[0] : undefined;
    const target = isAssignment(parent) ? parent.left : receiver;
    return target && isPrototype(target) ? this.of(target) : this.#holder(node, false);
  }

  #exportsOf(module: ts.SourceFile): Holder | undefined {
    const values = assignmentsIn(module).flatMap(({ left, right }) =>
      isExportsObject(left) && !ts.isIdentifier(left) ? [right] : [],
    );
    return values.length > 0 ? this.#common(values) : this.#holder(module, false);
  }

  #resultOf(call: ts.CallExpression): Holder | undefined {
    const [first] = call.arguments;
    if (call.expression.getText() === "require") return first && this.#ofRequired(first);
    const callee = this.of(call.expression);
    const body = callee && !callee.isInstance && (callee.node as { body?: ts.Node }).body;
    if (!body || hasModifier(callee.node, ts.SyntaxKind.AsyncKeyword)) return undefined;
    const results: ts.Node[] = ts.isBlock(body) ? [] : [body];
    walk(body, (node) => {
      if (ts.isReturnStatement(node) && node.expression) results.push(node.expression);
      return !ts.isFunctionLike(node);
    });
    return this.#common(results);
  }

  #ofRequired(specifier: ts.Node): Holder | undefined {
    const file = this.#view.spanOf(specifier)?.path;
    if (file === undefined || !ts.isStringLiteral(specifier)) return undefined;
    const [[target] = []] = this.#view.graph.resolveAll([{ file, specifier: specifier.text }]);
    const isOwn = target !== undefined && this.#view.layout.ownerOf(target);
    return isOwn ? this.of(this.#view.open(target).sourceFile) : this.#holder(specifier, false);
  }

  #thisAt(node: ts.Node): Holder | undefined {
    const owner = ts.findAncestor(
      node,
      (each) => (ts.isFunctionLike(each) && !ts.isArrowFunction(each)) || ts.isClassElement(each),
    );
    if (!owner) return undefined;
    if (ts.isClassElement(owner) || ts.isObjectLiteralElement(owner)) return this.#ofDeclared(owner);
    const { parent } = owner;
    if (ts.isPropertyAssignment(parent)) return this.#ofDeclared(parent);
    const member = isAssignment(parent) && ts.isPropertyAccessExpression(parent.left) ? parent.left : undefined;
    // Only its capital tells a constructor from a function that is called with some other `this`.
    if ([owner, member ?? parent].some((each) => /^\p{Lu}/u.test(nameChildOf(each)?.getText() ?? "")))
      return this.#holder(owner, true);
    if (member) return isExportsObject(member) ? this.#holder(owner, true) : this.of(member.expression);
    const isBound = ts.isPropertyAccessExpression(parent) && parent.name.text === "bind";
    const bound = isBound && ts.isCallExpression(parent.parent) ? parent.parent.arguments[0] : undefined;
    return bound && this.of(bound);
  }

  #ofDeclared(member: ts.Node): Holder | undefined {
    const { parent } = member;
    if (ts.isObjectLiteralExpression(parent)) return this.of(parent);
    if (!ts.isClassLikeDeclaration(parent)) return undefined;
    return this.#holder(parent, !hasModifier(member, ts.SyntaxKind.StaticKeyword));
  }

  /** By what the holder's own file, and those of its bases, assign to it. */
  #ofField({ expression, name }: ts.PropertyAccessExpression): Holder | undefined {
    const holder = this.of(expression);
    const owners = holder ? this.lineOf(holder) : [];
    const values = owners.flatMap((owner) =>
      assignmentsIn(owner.node.getSourceFile()).flatMap(({ left, right }) =>
        ts.isPropertyAccessExpression(left) && left.name.text === name.text && this.of(left.expression) === owner
          ? [right]
          : [],
      ),
    );
    return this.#common(values);
  }

  /** For what crosses files, which the compiler does follow. */
  #ofSymbol(name: ts.Node): Holder | undefined {
    const path = this.#view.spanOf(name)?.path;
    const checker = path === undefined ? undefined : this.#view.projectOf(path).checker;
    const named = checker?.getSymbolAtLocation(name);
    const [only, ...others] = (isAlias(named) ? checker?.getAliasedSymbol(named) : named)?.declarations ?? [];
    const isOwn = only && others.length === 0 && this.#view.sourcePathOf(only.path) !== undefined;
    const node = isOwn ? declarationAt(this.#view, only) : undefined;
    if (!node || ts.isParameterDeclaration(node)) return undefined;
    if (ts.isVariableDeclaration(node) || ts.isShorthandPropertyAssignment(node)) return this.of(node.name);
    if (ts.isPropertyAssignment(node)) return this.of(node.initializer);
    return this.of(ts.isExportAssignment(node) ? node.expression : node);
  }

  #directBasesOf(holder: Holder): Base[] {
    const bases: Base[] = [];
    const add = (node: ts.Node | undefined, isInstance: boolean): void => {
      const base = node && (isInstance ? this.#instanceOf(node) : this.of(node));
      if (node && !isNothing(node) && !ts.isBooleanLiteral(node) && base !== holder)
        bases.push({ holder: isForeign(base) ? undefined : base, node, isInstance });
    };
    for (const node of shapersIn(holder.node.getSourceFile())) {
      if (ts.isClassLikeDeclaration(node)) {
        const base = node.heritageClauses?.[0]?.types[0];
        if (base && ts.isExpressionWithTypeArguments(base) && this.#holder(node, holder.isInstance) === holder)
          add(base.expression, holder.isInstance);
      } else if (ts.isCallExpression(node)) {
        const [first, ...rest] = node.arguments;
        const isInstance = node.expression.getText().endsWith("inherits");
        const [heir, lenders] = isObjectCreate(node) ? [node, [first]] : [first, rest];
        if (heir && (isInstance ? this.#instanceOf(heir) : this.of(heir)) === holder)
          for (const lender of lenders) add(lender, isInstance);
      } else if (isAssignment(node) && ts.isPropertyAccessExpression(node.left)) {
        const { left, right } = node;
        const heir = left.name.text === "__proto__" ? left.expression : isPrototype(left) && left;
        if (heir && this.of(heir) === holder) add(right, false);
      }
    }
    return bases;
  }
}

/** Whether it is a dependency, or an instance of one. */
export function isForeign(holder: Holder | undefined): boolean {
  return holder !== undefined && ts.isStringLiteral(holder.node);
}

function isPrototype(node: ts.Node): node is ts.PropertyAccessExpression {
  return ts.isPropertyAccessExpression(node) && node.name.text === "prototype";
}

function isObjectCreate(node: ts.Node): boolean {
  return ts.isCallExpression(node) && node.expression.getText() === "Object.create";
}

function lendsMembers(call: ts.CallExpression): boolean {
  return LENDS_MEMBERS.test(call.expression.getText());
}

function isNothing(node: ts.Node): boolean {
  return node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === "undefined");
}

const shapers = new WeakMap<ts.SourceFile, ts.Node[]>();

/** The nodes that can give an object a member or a base. */
function shapersIn(sourceFile: ts.SourceFile): ts.Node[] {
  let found = shapers.get(sourceFile);
  if (!found) {
    const nodes: ts.Node[] = [];
    walk(sourceFile, (node) => {
      const lends = isObjectCreate(node) || (ts.isCallExpression(node) && lendsMembers(node));
      if (lends || isAssignment(node) || ts.isClassLikeDeclaration(node)) nodes.push(node);
    });
    found = nodes;
    shapers.set(sourceFile, found);
  }
  return found;
}

function assignmentsIn(sourceFile: ts.SourceFile): ts.BinaryExpression[] {
  return shapersIn(sourceFile).filter(isAssignment);
}

/** All that a variable is given. Undefined where some of it is not written out, as for an import. */
function valuesOf(view: CompilerView, { declarations, uses }: Variable): ts.Node[] | undefined {
  const given = [
    ...declarations.flatMap(({ parent }): (ts.Node | undefined)[] => {
      if (ts.isFunctionLike(parent) || ts.isClassLikeDeclaration(parent)) return [parent];
      if (ts.isParameterDeclaration(parent)) return argumentsFor(view, parent) ?? [undefined];
      const isPlain = ts.isVariableDeclaration(parent) && ts.isVariableStatement(parent.parent.parent);
      if (!isPlain) return [undefined];
      return parent.initializer ? [parent.initializer] : [];
    }),
    ...uses
      .filter(({ writes }) => writes)
      .map(({ node: { parent } }) => (isAssignment(parent) ? parent.right : undefined)),
  ];
  return given.every((value) => value !== undefined) ? given : undefined;
}
