// What code does with an object that goes by the names of its members, and spells none of them.

import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { CompilerView } from "../../compiler/view.js";
import { READS_ENUM_VALUES, serializesArgument } from "../../frameworks/data-libraries.js";
import { keepsKeysTyped } from "../../frameworks/typed-libraries.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isEnumerated } from "../../syntax/enumeration.js";
import {
  isAssignment,
  isParameterProperty,
  isQuoted,
  isThisProperty,
  nameChildOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import { declarationAt } from "../bindings/declaration-refs.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { isOpaque, isOpaqueGeneric, SAYS_NOTHING } from "./opaque-types.js";
import { implementationOf, valueParametersOf } from "./signatures.js";

/**
 * `values` shows what the members hold and not their names. `print` shows nested data too, as JSON does. `fill` sets
 * members from another object, and `parse` takes an untyped value for one that has them. `payload` is the reverse: it
 * is passed in an option of no type, as the body of a request is.
 */
export type LookupKind = "index" | "keys" | "values" | "print" | "fill" | "library" | "unknown" | "parse" | "payload";

export interface Lookup {
  kind: LookupKind;
  /** The expression that gives the object. */
  node: ts.Node;
  /** For an index. */
  key?: ts.Node;
}

const NEVER_A_NAME = TypeFlags.NumberLike | TypeFlags.ESSymbolLike | TypeFlags.Undefined | TypeFlags.Null;

/** The functions of the platform that read the keys of an argument, besides those that list them. */
const READS_KEYS = /^(URLSearchParams|Headers|postMessage|send|stringify|inspect|format|serialize|setItem|put)$/;

const TAKES_KEY = /^Reflect\.(get|set|has)$|^Object\.(hasOwn|getOwnPropertyDescriptor)$|\.hasOwnProperty\.call$/;

/** Where the syntax around an expression shows a lookup. */
export function lookupAt(expression: ts.Node): Lookup | undefined {
  const node = withWrappers(expression);
  const { parent } = node;
  if (ts.isElementAccessExpression(parent) && parent.expression === node) {
    const key = parent.argumentExpression;
    return isQuoted(key) ? undefined : { kind: "index", node: expression, key };
  }
  const computed = computedKeyBeside(node);
  if (computed) return { kind: "index", node: expression, key: computed };
  const callee = ts.isCallExpression(parent) && parent.expression !== node ? parent.expression.getText() : "";
  const [first, key] = ts.isCallExpression(parent) ? parent.arguments : [];
  if (first === node && callee === "Object.assign") return { kind: "fill", node: expression };
  if (first === node && key && !isQuoted(key) && TAKES_KEY.test(callee))
    return { kind: "index", node: expression, key };
  if (isResultOfToJson(node)) return { kind: "print", node: expression };
  // Its traps are told each key.
  if (isProxy(expression)) return { kind: "unknown", node: expression };
  if (callee === "Object.getPrototypeOf" && isEnumerated(parent)) return { kind: "keys", node: parent };
  if (!isEnumerated(node)) return undefined;
  const kind = callee === "Object.values" ? "values" : /^(JSON|console)\./.test(callee) ? "print" : "keys";
  return { kind, node: expression };
}

function isResultOfToJson({ parent }: ts.Node): boolean {
  const owner = ts.isReturnStatement(parent) ? ts.findAncestor(parent, ts.isFunctionLike) : undefined;
  return owner !== undefined && nameChildOf(owner)?.getText() === "toJSON";
}

function isProxy(node: ts.Node): node is ts.NewExpression {
  return ts.isNewExpression(node) && node.expression.getText() === "Proxy";
}

/** The `key` of `key in object` and of `const { [key]: value } = object`. */
function computedKeyBeside(object: ts.Node): ts.Node | undefined {
  const { parent } = object;
  if (ts.isBinaryExpression(parent)) {
    const isTest = parent.operatorToken.kind === ts.SyntaxKind.InKeyword && parent.right === object;
    return isTest && !isQuoted(parent.left) && !ts.isPrivateIdentifier(parent.left) ? parent.left : undefined;
  }
  if (!ts.isVariableDeclaration(parent) || !ts.isObjectBindingPattern(parent.name)) return undefined;
  const keys = parent.name.elements.flatMap(({ propertyName }) => propertyName ?? []);
  return keys.find(ts.isComputedPropertyName)?.expression;
}

/** What a lookup has to find, in the project of one checker. */
export class LookupTracer {
  readonly #view: CompilerView;
  /** The old name, and the new one of a rename. */
  readonly #names: readonly string[];

  constructor(view: CompilerView, names: readonly string[]) {
    this.#view = view;
    this.#names = names;
  }

  /** What the code that receives a value does with it, followed through parameters and variables. */
  lookupsOf(expression: ts.Node, seen = new Set<ts.Node>()): Lookup[] {
    const direct = lookupAt(expression);
    if (direct) return this.mayFind(direct) ? [direct] : [];
    const node = withWrappers(expression);
    const { parent } = node;
    if (seen.has(node)) return [];
    seen.add(node);
    if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)) return this.#ofVariable(parent.name, seen);
    if (seen.size > 1 && this.isUntyped(node)) {
      // Past the place where the value lost its type, only this trace can tell what holds it.
      const literal =
        ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent) ? parent.parent : parent;
      if (ts.isObjectLiteralExpression(literal) || ts.isArrayLiteralExpression(literal))
        return this.lookupsOf(literal, seen).filter(showsNestedData);
      const field = isAssignment(parent) && parent.right === node ? parent.left : undefined;
      if (field && isThisProperty(field)) return this.#ofField(field.name, seen);
    }
    // After a rename, a read of the new name would find what it did not before.
    if (ts.isPropertyAccessExpression(parent) && parent.name.text === this.#names[1] && this.isUntyped(node))
      return [{ kind: "unknown", node }];
    if (!isArgument(node) || (!ts.isCallExpression(parent) && !ts.isNewExpression(parent))) return [];

    const checker = this.checkerOf(parent);
    const position = parent.arguments?.indexOf(node as ts.Expression) ?? -1;
    const handle = checker.getResolvedSignature(parent).declaration;
    const isOwn = handle !== undefined && this.#view.sourcePathOf(handle.path) !== undefined;
    const signature = isOwn ? declarationAt(this.#view, handle) : undefined;
    const callee = signature && implementationOf(signature);
    if (callee) return this.lookupsOfParameter(callee, position, seen);
    const expected = (): Type | undefined => checker.getContextualType(node as ts.Expression);
    // Any class may implement the method, as a cache or a queue does that serializes what it is given.
    const isAbstract = signature && (ts.isMethodSignatureDeclaration(signature) || ts.isMethodDeclaration(signature));
    if (isAbstract && !isTestPath(this.#view.spanOf(node)?.path ?? "") && isOpaque(expected()))
      return [{ kind: "payload", node }];
    // A callback of the workspace's own: what it reads by name is found as an untyped use.
    const describesPackage = ts.findAncestor(signature, (each) => ts.isModuleDeclaration(each) && isQuoted(each.name));
    if ((isOwn && !describesPackage) || (!handle && !isImported(parent.expression))) return [];
    if (handle && keepsKeysTyped(handle.path, parent.expression.getText())) return [];
    // A test that checks a key spells it, and that spelling is found.
    if (isTestPath(this.#view.spanOf(node)?.path ?? "")) return [];
    const name = /[\w$]*$/.exec(parent.expression.getText())?.[0] ?? "";
    if (READS_ENUM_VALUES.test(name) && this.#isEnum(node)) return [{ kind: "values", node }];
    // What is sent or stored is serialized, though the function may be generic.
    const isLibrary = handle !== undefined && !isPlatformFile(handle.path);
    if ((name === "json" && position === 0) || (isLibrary && serializesArgument(name, position)))
      return [{ kind: "print", node }];
    const isArrayLike = this.#names.includes("length");
    const isOption = (each: string): boolean => expected()?.getNonNullableType().getProperty(each) !== undefined;
    if (seen.size > 1 && this.isUntyped(node) && this.#names.some(isOption)) return [{ kind: "library", node }];
    if (handle && isPlatformFile(handle.path) && !isArrayLike && !READS_KEYS.test(name)) return [];
    if (isOpaque(expected())) return [{ kind: "library", node }];
    return isLibrary && isOpaqueGeneric(checker, parent, position) ? [{ kind: "payload", node }] : [];
  }

  /** What a function does with the argument at a position. */
  lookupsOfParameter(
    callee: ts.FunctionLikeDeclaration,
    position: number,
    seen = new Set<ts.Node>([callee]),
  ): Lookup[] {
    const parameter = valueParametersOf(callee).find(({ dotDotDotToken }, at) => at === position || dotDotDotToken);
    if (!parameter || !ts.isIdentifier(parameter.name)) return [];
    const { name } = parameter;
    if (parameter.dotDotDotToken) return this.#ofVariable(name, seen).filter(showsNestedData);
    const isStored = isParameterProperty(parameter) && this.isUntyped(name);
    return [...this.#ofVariable(name, seen), ...(isStored ? this.#ofField(name, seen) : [])];
  }

  #ofVariable(name: ts.Node, seen: Set<ts.Node>): Lookup[] {
    return (variableOf(name)?.uses ?? []).flatMap(({ node, inType }) => (inType ? [] : this.lookupsOf(node, seen)));
  }

  #ofField(name: ts.Node, seen: Set<ts.Node>): Lookup[] {
    return readsOfField(name).flatMap((read) => this.lookupsOf(read, seen));
  }

  /** Whether an index may be the name. Any other lookup may find it. */
  mayFind({ key, node }: Lookup): boolean {
    if (!key) return true;
    const type = this.checkerOf(key).getTypeAtLocation(key);
    // An enum's value leads back to its name.
    if (type.flags & TypeFlags.NumberLike) return this.#isEnum(node);
    return this.#names.some((name) => maySpell(key, name) && mayBe(type, name));
  }

  isUntyped(node: ts.Node): boolean {
    return (this.checkerOf(node).getTypeAtLocation(node).flags & SAYS_NOTHING) !== 0;
  }

  checkerOf(node: ts.Node): Checker {
    return this.#view.projectOf(this.#view.spanOf(node)?.path ?? "").checker;
  }

  #isEnum(node: ts.Node): boolean {
    const symbol = this.checkerOf(node).getTypeAtLocation(unwrap(node)).getSymbol();
    return symbol?.declarations.some(({ kind }) => kind === ts.SyntaxKind.EnumDeclaration) ?? false;
  }
}

/** Whether a lookup also goes into the objects that its object holds. */
export function showsNestedData({ kind }: Lookup): boolean {
  return kind === "print" || kind === "library" || kind === "payload";
}

/** Each `this.name` in the class around a name. */
export function readsOfField(name: ts.Node): ts.Node[] {
  const reads: ts.Node[] = [];
  walk(ts.findAncestor(name, ts.isClassLikeDeclaration) ?? name, (node) => {
    if (isThisProperty(node) && node.name.text === name.getText()) reads.push(node);
  });
  return reads;
}

export function isArgument(node: ts.Node): boolean {
  const { parent } = node;
  return (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression !== node;
}

function maySpell(key: ts.Node, name: string): boolean {
  if (ts.isTemplateExpression(key))
    return name.startsWith(key.head.text) && name.endsWith(key.templateSpans.at(-1)?.literal.text ?? "");
  if (!ts.isBinaryExpression(key) || key.operatorToken.kind !== ts.SyntaxKind.PlusToken) return true;
  return (
    (!isQuoted(key.left) || name.startsWith(key.left.text)) && (!isQuoted(key.right) || name.endsWith(key.right.text))
  );
}

function mayBe(key: Type, name: string): boolean {
  if (key.isUnionType()) return key.getTypes().some((each) => mayBe(each, name));
  return key.isStringLiteralType() ? key.value === name : !(key.flags & NEVER_A_NAME);
}

/** Whether a callee starts from an import, a `require` or a global. */
function isImported(callee: ts.Node): boolean {
  let root = unwrap(callee);
  while (ts.isAccessExpression(root) || ts.isCallExpression(root) || ts.isNewExpression(root))
    root = unwrap(root.expression);
  if (!ts.isIdentifier(root)) return false;
  const variable = variableOf(root);
  const declaration = variable && ts.findAncestor(variable.declarations[0], ts.isVariableDeclaration);
  if (!variable || variable.kind === "import") return true;
  return variable.kind !== "parameter" && /^require\(/.test(declaration?.initializer?.getText() ?? "");
}
