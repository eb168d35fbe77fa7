import * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Symbol as TsSymbol, TypeFlags } from "typescript/sync";
import { keepsKeysTyped } from "../../frameworks/typed-libraries.js";
import { accessOf, isCallee } from "../../scopes/access.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import {
  declaredIn,
  isExported,
  isReassigned,
  isSetByFramework,
  useOf,
  type Variable,
  variableOf,
} from "../../scopes/variables.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { isAlias } from "../bindings/declaration-refs.js";
import { type BuiltIn, builtInCalledBy, isPlatformFile } from "./built-ins.js";
import {
  accessorsNamed,
  assignsProperty,
  constructionOf,
  fixedFunctionOf,
  runsInSteps,
  settledValueOf,
} from "./callees.js";
import type { Effects, Reach } from "./effects.js";
import { type Hook, holdsProxy, hooksOf, likelyCalleesOf } from "./implicit-calls.js";
import { changesObject } from "./mutations.js";
import { isMathConstant, isPrimitive, mayBeNull } from "./primitives.js";
import { isContainerLiteral, isModuleObject, type Operations, walkOperations } from "./walker.js";

export const ANY_PROPERTY = "*";

/** How many function bodies one question may read, before the rest count as unknown code. */
const MAX_BODIES = 24;
const PLAIN_ITERABLES = new Set(["Array", "ReadonlyArray", "Map", "ReadonlyMap", "Set", "ReadonlySet"]);
const NEVER_REPLACED = SymbolFlags.Method | SymbolFlags.Function | SymbolFlags.Class | SymbolFlags.EnumMember;

/** Adds up the effects of the nodes that it is given, and of the functions that they call. */
export class EffectCollector {
  readonly effects: Effects;
  /** The functions whose bodies were counted. */
  readonly entered = new Set<ts.Node>();
  /** Where it is asked for, what the code may reach besides, past calls that are not certain. */
  readonly #reach: Reach | undefined;
  readonly #checker: Checker;
  /** The called functions that are being read. Their own variables are new on each call, and so concern nobody. */
  readonly #callees: ts.Node[] = [];

  constructor(checker: Checker, effects: Effects, reach?: Reach) {
    this.#reach = reach;
    this.#checker = checker;
    this.effects = effects;
  }

  add(code: ts.Node): void {
    walkOperations(code, this.#operations);
  }

  readonly #operations: Operations = {
    name: (node) => this.#addName(node),
    property: (node) => this.#addProperty(node),
    call: (node) => this.#addCall(node),
    implicitCall: () => this.#enter(undefined),
    convert: (operand) => this.#addConversion(operand),
    testInstance: (type) => this.#addHooks(type, "test"),
    iterate: (iterated) => this.#addIteration(iterated),
    unpack: (node) => this.#addUnpacking(node),
    listKeys: () => this.effects.readsProperties.add(ANY_PROPERTY),
    allocate: (node) => {
      // Nobody keeps a function that is only called on the spot.
      this.effects.allocates ||= !this.entered.has(node);
    },
    suspend: () => {
      this.effects.suspends = true;
    },
    throw: () => {
      this.effects.mayThrow = true;
    },
  };

  /** Converting a list or a date reads its contents. Untyped operands of arithmetic are taken to be numbers or strings. */
  #addConversion(operand: ts.Node): void {
    if (this.#isPrimitive(operand)) return;
    if (ts.isTemplateSpan(operand.parent) || this.#isObject(operand)) this.effects.readsProperties.add(ANY_PROPERTY);
    this.#addHooks(operand, "convert");
  }

  #addHooks(value: ts.Node, hook: Hook): void {
    for (const callee of hooksOf(value, hook, this.#checker)) this.#enter(callee);
  }

  #addName(name: ts.Identifier): void {
    const [use, variable] = [useOf(name), variableOf(name)];
    if (variable && this.#isCalleesOwn(variable)) return;
    if (!use) {
      if (variable && isReassigned(variable)) this.effects.writes.add(variable);
    } else if (variable && variable.kind !== "import") {
      if (use.writes) this.effects.writes.add(variable);
      if (use.reads && isReassigned(variable)) this.effects.reads.add(variable);
      if (use.reads && isSetByFramework(variable)) this.#addDependencies(name);
      // Other modules read it as an import, or as a property of this module.
      if (use.writes && isExported(variable)) this.effects.writesProperties.add(ANY_PROPERTY);
    } else if (use.writes) {
      this.effects.writesProperties.add(name.text);
    } else if (name.text !== "undefined" && !isModuleObject(name) && !this.#isFixed(this.#symbolOf(name), name)) {
      this.effects.readsProperties.add(name.text);
    }
  }

  /** A derived value or a prop changes with whatever it is worked out from. */
  #addDependencies(name: ts.Node): void {
    this.effects.readsProperties.add(ANY_PROPERTY);
    for (const each of declaredIn(name.getSourceFile()))
      if (isInside(name, each.scope) && isReassigned(each)) this.effects.reads.add(each);
  }

  #isCalleesOwn({ scope }: Variable): boolean {
    return isInside(scope, this.#callees);
  }

  /** Whether an object was made on the spot or by a callee, so that no other code can see it change. */
  #isFresh(expression: ts.Node): boolean {
    if (ts.isThisExpression(expression)) return this.#callees.at(-1)?.kind === ts.SyntaxKind.Constructor;
    const variable = variableOf(unwrap(expression));
    const value = variable && this.#isCalleesOwn(variable) ? settledValueOf(expression) : unwrap(expression);
    if (isContainerLiteral(value)) return true;
    const builtIn = ts.isCallOrNewExpression(value) ? builtInCalledBy(value, this.#checker) : undefined;
    return builtIn?.allocates === true && !builtIn.mayGiveOld;
  }

  #addProperty(node: ts.PropertyAccessExpression | ts.ElementAccessExpression): void {
    const { reads, writes } = accessOf(node);
    if (this.#reach && changesObject(node) && !this.#isFresh(node.expression)) this.#reach.changes.push(node);
    const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    const isNamed = ts.isPropertyAccessExpression(node) || isQuoted(key);
    const name = isNamed && "text" in key ? String(key.text) : ANY_PROPERTY;
    const symbol = isNamed ? this.#symbolOf(key) : undefined;
    if (ts.isIdentifier(node.expression) && holdsProxy(this.#symbolOf(node.expression))) this.#enter(undefined);
    if (!isNamed && reads) this.#addHooks(node.expression, "read");
    if (!node.questionDotToken) this.effects.mayReadNull ||= mayBeNull(node.expression, this.#checker);
    if (!symbol || symbol.valueDeclaration?.kind === ts.SyntaxKind.PropertySignature) {
      for (const accessor of accessorsNamed(node.getSourceFile(), name))
        if (ts.isGetAccessorDeclaration(accessor) ? reads : writes) this.#enter(accessor);
    }
    if (symbol && symbol.flags & SymbolFlags.Accessor) this.#addAccessor(symbol, writes);
    // Setting `length` drops elements.
    else if (writes && !this.#isFresh(node.expression))
      this.effects.writesProperties.add(name === "length" ? ANY_PROPERTY : name);
    if (!reads || (symbol ? this.#isFixed(symbol, key) : isNamed && isCallee(node))) return;
    if (!this.#isPrimitive(node.expression)) this.effects.readsProperties.add(name);
  }

  #addAccessor(symbol: TsSymbol, writes: boolean): void {
    for (const handle of symbol.declarations) {
      // The value of a ref may be computed from anything, and whatever watches it runs later.
      if (keepsKeysTyped(handle.path)) {
        if (writes) this.effects.writesProperties.add(ANY_PROPERTY);
        this.effects.readsProperties.add(ANY_PROPERTY);
      } else if (!isPlatformFile(handle.path)) this.#enter(handle.resolve());
    }
  }

  /** Whether a name or property has one value for good. */
  #isFixed(symbol: TsSymbol | undefined, at: ts.Node): boolean {
    if (!symbol) return false;
    // A constructor may assign a readonly field, and any code may patch a method or a global.
    const mayBeAssigned =
      symbol.flags & (NEVER_REPLACED | SymbolFlags.Variable) || ts.isConstructorDeclaration(functionOf(at));
    if (mayBeAssigned && !variableOf(at) && assignsProperty(at.getSourceFile(), symbol.name)) return false;
    if (symbol.flags & (NEVER_REPLACED | SymbolFlags.Enum | SymbolFlags.ValueModule)) return true;
    if (symbol.flags & SymbolFlags.Accessor) return false;
    const declaration = symbol.valueDeclaration;
    if (!declaration) return false;
    // The platform's `readonly` says only who may write: a list's `length` and a map's `size` still change.
    if (isPlatformFile(declaration.path)) return Boolean(symbol.flags & SymbolFlags.Variable) || isMathConstant(symbol);
    return declaration.kind === ts.SyntaxKind.ExportAssignment || this.#isReadonly(symbol);
  }

  /** In an interface `readonly` promises nothing, since another view of the object may write. */
  #isReadonly(symbol: TsSymbol): boolean {
    return symbol.valueDeclaration?.kind !== ts.SyntaxKind.PropertySignature && this.#checker.isReadonlySymbol(symbol);
  }

  #addCall(call: ts.CallExpression | ts.NewExpression): void {
    const callee = unwrap(call.expression);
    const builtIn = builtInCalledBy(call, this.#checker);
    if (builtIn) this.#addBuiltIn(builtIn, call);
    else if (ts.isNewExpression(call)) this.#construct(callee);
    else this.#enter(this.#functionAt(callee));
    if (!this.#reach) return;
    const callees = builtIn ? [] : likelyCalleesOf(call, this.#checker);
    const given = (call.arguments ?? []).map(unwrap).filter((argument) => this.#isFunction(argument));
    const callbacks = given.map((argument) => this.#functionAt(argument));
    if (!callees || callbacks.includes(undefined)) this.#reach.unread.push(call);
    for (const each of [...(callees ?? []), ...callbacks]) if (each) this.#enter(each);
  }

  #addBuiltIn(builtIn: BuiltIn, call: ts.CallExpression | ts.NewExpression): void {
    const { effects } = this;
    const args: readonly ts.Node[] = call.arguments ?? [];
    const receiver = ts.isPropertyAccessExpression(call.expression) ? [call.expression.expression] : [];
    const seesObject = (node: ts.Node): boolean => !this.#isPrimitive(node) && !this.#isNamespaceObject(node);
    if (builtIn.reads && [...receiver, ...args].some(seesObject)) effects.readsProperties.add(ANY_PROPERTY);
    if (builtIn.writes && !receiver.some((node) => this.#isFresh(node))) effects.writesProperties.add(ANY_PROPERTY);
    effects.outputs ||= builtIn.outputs === true;
    effects.mayThrow ||= builtIn.mayThrow === true;
    effects.allocates ||= builtIn.allocates === true && !this.#isPrimitive(call);
    for (const value of builtIn.converts ? [...receiver, ...args].filter(seesObject) : []) {
      this.#addHooks(value, "convert");
      this.#addHooks(value, "read");
    }
    for (const [index, argument] of args.entries()) {
      const isCallback = builtIn.callsBack ? index === 0 : !builtIn.writes && this.#isFunction(argument);
      if (isCallback) this.#enter(this.#functionAt(unwrap(argument)));
      else if (ts.isNewExpression(call) && !this.#isPrimitive(argument)) this.#addIteration(argument);
    }
  }

  /** `console`, `JSON` and the like, which hold no state that a call reads. */
  #isNamespaceObject(node: ts.Node): boolean {
    return ts.isIdentifier(node) && !variableOf(node) && /^(?:console|JSON|Object)$/.test(node.text);
  }

  /** The one function that a callee is sure to be. A method that could be overridden is not. */
  #functionAt(callee: ts.Node): ts.Node | undefined {
    if (ts.isArrowFunction(callee) || ts.isFunctionExpression(callee)) return callee;
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    if (!ts.isMemberName(name)) return undefined;
    for (const handle of this.#symbolOf(name)?.declarations ?? []) {
      const declaration = isDeclarationFile(handle.path) ? undefined : (handle.resolve() as ts.Node | undefined);
      const found = declaration && fixedFunctionOf(declaration, callee);
      if (found) return found;
    }
    return undefined;
  }

  /** A class without a base does what its fields and its constructor do, to an object that is new. */
  #construct(callee: ts.Node): void {
    const handle = ts.isIdentifier(callee) ? this.#symbolOf(callee)?.valueDeclaration : undefined;
    const parts = handle && !isDeclarationFile(handle.path) ? constructionOf(handle.resolve()) : undefined;
    this.effects.runsUnknownCode ||= !parts;
    for (const part of parts ?? []) {
      if (ts.isConstructorDeclaration(part)) this.#enter(part);
      else if (!this.entered.has(part.parent)) {
        this.entered.add(part.parent);
        this.add(part);
      }
    }
    this.effects.allocates = true;
  }

  /** Adds what a call of the function does. */
  #enter(callee: ts.Node | undefined): void {
    if (callee && this.entered.has(callee)) return;
    const isReadable = callee && ts.isFunctionLikeDeclaration(callee) && this.entered.size < MAX_BODIES;
    if (!isReadable || !callee.body || runsInSteps(callee)) this.effects.runsUnknownCode = true;
    if (callee && !isReadable) this.#reach?.unread.push(callee);
    if (!isReadable || !callee.body || (this.effects.runsUnknownCode && !this.#reach)) return;
    const { allocates } = this.effects;
    this.entered.add(callee);
    this.#callees.push(callee);
    for (const part of [...callee.parameters, callee.body]) this.add(part);
    this.#callees.pop();
    if (isPrimitive(this.#checker.getSignatureFromDeclaration(callee).getReturnType()))
      this.effects.allocates = allocates;
  }

  /** Stepping through a generator or a custom iterable runs its code and uses it up. */
  #addIteration(iterated: ts.Node): void {
    const type = this.#checker.getTypeAtLocation(iterated);
    if (isPrimitive(type)) return;
    const isPlain = this.#checker.isArrayLikeType(type) || PLAIN_ITERABLES.has(type.getSymbol()?.name ?? "");
    if (isPlain && !(type.flags & TypeFlags.Any)) this.effects.readsProperties.add(ANY_PROPERTY);
    else this.effects.runsUnknownCode = true;
  }

  /** Destructuring and spreading read properties, which may be getters. */
  #addUnpacking(node: ts.Node): void {
    this.effects.readsProperties.add(ANY_PROPERTY);
    const { parent } = node;
    const source = ts.isSpreadAssignment(node) ? node.expression : ts.isBinaryExpression(parent) ? parent.right : node;
    const given = ts.isVariableDeclaration(parent) ? parent.initializer : undefined;
    this.effects.mayReadNull ||= given !== undefined && mayBeNull(given, this.#checker);
    if (ts.isArrayLiteralExpression(node)) this.#addIteration(source);
    else {
      const properties = this.#checker.getTypeAtLocation(source).getProperties();
      for (const property of properties) if (property.flags & SymbolFlags.Accessor) this.#addAccessor(property, false);
    }
  }

  #symbolOf(name: ts.Node): TsSymbol | undefined {
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? this.#checker.getShorthandAssignmentValueSymbol(name.parent)
      : this.#checker.getSymbolAtLocation(name);
    return isAlias(symbol) ? this.#checker.getAliasedSymbol(symbol) : symbol;
  }

  #isPrimitive(node: ts.Node): boolean {
    return ts.isNumericOrStringLikeLiteral(node) || isPrimitive(this.#checker.getTypeAtLocation(node));
  }

  /** Untyped operands of arithmetic are taken to be numbers or strings. */
  #isObject(node: ts.Node): boolean {
    const isRead = ts.isIdentifier(node) || ts.isAccessExpression(node);
    return isRead && (this.#checker.getTypeAtLocation(node).flags & TypeFlags.Object) !== 0;
  }

  #isFunction(node: ts.Node): boolean {
    return !ts.isLiteralExpression(node) && this.#checker.getTypeAtLocation(node).getCallSignatures().length > 0;
  }
}
