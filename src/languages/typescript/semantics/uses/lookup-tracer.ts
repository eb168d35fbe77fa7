// Follows a value through variables and calls, to the places that go by its keys.

import * as ts from "typescript/ast";
import { type Checker, type NodeHandle, type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { isGeneratedAt } from "../../components/virtual-files.js";
import { READS_ENUM_VALUES, serializesArgument } from "../../frameworks/data-libraries.js";
import { keepsKeysTyped, passesArgumentOn } from "../../frameworks/typed-libraries.js";
import { functionReturning, withWrappers } from "../../scopes/access.js";
import { typeParametersIn } from "../../scopes/type-parameters.js";
import { variableOf } from "../../scopes/variables.js";
import { isParameterProperty, isQuoted, nameChildOf, unwrap } from "../../syntax/nodes.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { SAYS_NOTHING } from "../type-flags.js";
import {
  ANY_KEY,
  type Carrier,
  carriersAfter,
  carriersOfContainer,
  carriersOfName,
  type Route,
  readsOfField,
  within,
} from "./carriers.js";
import { isArgument, type Lookup, type LookupKind, lookupAt, showsNestedData } from "./lookups.js";
import { isOpaque, isOpaqueGeneric, isOpaqueList } from "./opaque-types.js";
import { implementationOf, ownSignatureOf, valueParametersOf } from "./signatures.js";

const NEVER_A_NAME = TypeFlags.NumberLike | TypeFlags.ESSymbolLike | TypeFlags.Undefined | TypeFlags.Null;

/** The functions of the platform that read the keys of an argument, besides those that list them. */
const READS_KEYS = /^(URLSearchParams|Headers|postMessage|send|stringify|inspect|format|serialize|setItem|put)$/;

interface Step extends Carrier {
  /** Its type no longer shows what it holds. */
  isLost: boolean;
}

/** Finds the lookups that may meet one of the given names. */
export class LookupTracer {
  readonly #view: CompilerView;
  /** The old name, and the new one of a rename. */
  readonly #names: readonly string[];

  constructor(view: CompilerView, names: readonly string[]) {
    this.#view = view;
    this.#names = names;
  }

  /** What the code that receives a value does with the object that `route` leads to. */
  lookupsWithin(node: ts.Node, route: Route): Lookup[] {
    return this.#trace([{ node, route, isLost: false }]);
  }

  /** The same for a value that has no type to be found by. */
  lookupsOfUntyped(node: ts.Node, route: Route): Lookup[] {
    return this.#trace([{ node, route, isLost: true }]);
  }

  lookupsOf(node: ts.Node): Lookup[] {
    return this.lookupsWithin(node, []);
  }

  /** What a function does with the argument at a position. */
  lookupsOfParameter(callee: ts.FunctionLikeDeclaration, position: number, route: Route): Lookup[] {
    return this.#trace(this.#enter(callee, position, route));
  }

  #trace(first: readonly Step[]): Lookup[] {
    const found: Lookup[] = [];
    const seen = new Map<ts.Node, Set<string>>();
    // A function is traced once, so each call that enters it gets all that it returns.
    const calls = new Map<ts.Node, ts.Node[]>();
    const results = new Map<ts.Node, Route[]>();
    const pending = [...first];
    for (const step of pending) {
      const { node: value, route, isLost } = step;
      const ways = seen.get(value) ?? new Set<string>();
      if (ways.has(`${isLost} ${route}`)) continue;
      seen.set(value, ways.add(`${isLost} ${route}`));
      const node = withWrappers(value);
      const { parent } = node;
      const follow = (carriers: readonly Carrier[], isStillLost = isLost): void =>
        void pending.push(...carriers.map((each) => ({ ...each, isLost: isStillLost })));
      const report = (lookup: Lookup): void => {
        if (route?.length === 0 || showsNestedData(lookup)) found.push(lookup);
      };

      const direct = lookupAt(value);
      if (direct && this.mayFind(direct)) report(direct);
      // After a rename, a read of the new name would find what it did not before.
      if (ts.isPropertyAccessExpression(parent) && parent.name.text === this.#names[1] && this.isUntyped(node))
        report({ kind: "unknown", node });
      // While the value has its type, each place that it reaches is found by that.
      if (isLost) follow(carriersAfter(step));
      else if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name))
        follow(
          carriersOfName(parent.name, route),
          (parent.type !== undefined || node !== value) && this.#losesType(parent),
        );
      const owner = isLost ? functionReturning(node) : undefined;
      if (owner) {
        results.set(owner, [...(results.get(owner) ?? []), route]);
        follow((calls.get(owner) ?? []).map((each) => ({ node: each, route })));
      }
      if (direct || !isArgument(node)) continue;

      const call = parent as ts.CallExpression;
      const position = call.arguments.indexOf(node as ts.Expression);
      const handle = this.checkerOf(call).getResolvedSignature(call).declaration;
      const signature = ownSignatureOf(this.#view, handle);
      const callee = signature && implementationOf(signature);
      if (callee) {
        calls.set(callee, [...(calls.get(callee) ?? []), call]);
        follow(
          (results.get(callee) ?? []).map((each) => ({ node: call, route: each })),
          true,
        );
        pending.push(...this.#enter(callee, position, route));
        continue;
      }
      const containers = isLost || !handle || !isPlatformFile(handle.path) ? [] : carriersOfContainer({ node, route });
      if (containers.length > 0 && isOpaque(this.#expectedOf(node))) follow(containers, true);
      const kind = this.#kindOfHanding(node, handle, signature, isLost);
      if (kind) report({ kind, node });
    }
    return found;
  }

  #enter(callee: ts.FunctionLikeDeclaration, position: number, given: Route): Step[] {
    const parameter = valueParametersOf(callee).find(({ dotDotDotToken }, at) => at === position || dotDotDotToken);
    if (!parameter) return [];
    const isLost = this.#losesType(parameter);
    if (!isLost && !ts.isIdentifier(parameter.name)) return [];
    const inner = parameter.dotDotDotToken ? within(ANY_KEY, given) : given;
    // A function that calls itself may go down to any depth.
    const routes = isLost && !inner && isRecursive(callee) ? [inner, []] : [inner];
    const fields = isLost && isParameterProperty(parameter) ? readsOfField(parameter.name) : [];
    return routes
      .flatMap((route) => [...carriersOfName(parameter.name, route), ...fields.map((node) => ({ node, route }))])
      .map((carrier) => ({ ...carrier, isLost }));
  }

  #losesType(variable: ts.ParameterDeclaration | ts.VariableDeclaration): boolean {
    if (typeParametersIn(variable.type).length > 0) return true;
    const type = this.checkerOf(variable).getTypeAtLocation(variable);
    return isOpaque(type) || isOpaqueList(type);
  }

  /** What a function whose code cannot be read may do with an argument. */
  #kindOfHanding(
    node: ts.Node,
    handle: NodeHandle | undefined,
    ownSignature: ts.Node | undefined,
    isLost: boolean,
  ): LookupKind | undefined {
    // A test that checks a key spells it, and that spelling is found.
    if (isTestPath(this.#view.spanOf(node)?.path ?? "")) return undefined;
    const call = node.parent as ts.CallExpression;
    const position = call.arguments.indexOf(node as ts.Expression);
    const isOfPackage = ts.findAncestor(ownSignature, (each) => ts.isModuleDeclaration(each) && isQuoted(each.name));
    // The workspace's own callback or interface: what it reads by name is found as an untyped use, but it may serialize.
    if (ownSignature && !isOfPackage) {
      // A template's own code says which keys a library's component reads.
      const home = this.#view.spanOf(ownSignature);
      if (home && isGeneratedAt(this.#view.snapshot, home.path, home.start)) return undefined;
      const expected = this.#expectedOf(node);
      return isOpaque(expected) && !expected?.getProperties().length ? "payload" : undefined;
    }
    if (!handle && !isImported(call.expression))
      return isLost && carriersOfContainer({ node, route: [] }).length === 0 ? "payload" : undefined;
    if (handle && passesArgumentOn(handle.path, call.expression.getText()))
      return isOpaque(this.#expectedOf(node)) ? "payload" : undefined;
    if (handle && keepsKeysTyped(handle.path, call.expression.getText())) return undefined;
    const name = /[\w$]*$/.exec(call.expression.getText())?.[0] ?? "";
    if (READS_ENUM_VALUES.test(name) && this.#isEnum(node)) return "values";
    // What is sent or stored is serialized, though the function may be generic.
    const isLibrary = handle !== undefined && !isPlatformFile(handle.path);
    if ((name === "json" && position === 0) || (isLibrary && serializesArgument(name, position))) return "print";
    const isOption = (each: string): boolean => !!this.#expectedOf(node)?.getNonNullableType().getProperty(each);
    if (isLost && this.#names.some(isOption)) return "library";
    const isArrayLike = this.#names.includes("length");
    if (handle && !isLibrary && !isArrayLike && !READS_KEYS.test(name)) return undefined;
    if (isOpaque(this.#expectedOf(node))) return "library";
    // An object that hands itself over, as in `untilDestroyed(this)`, is no data.
    if (node.kind === ts.SyntaxKind.ThisKeyword) return undefined;
    return isLibrary && isOpaqueGeneric(this.checkerOf(call), call, position) ? "payload" : undefined;
  }

  #expectedOf(argument: ts.Node): Type | undefined {
    return this.checkerOf(argument).getContextualType(argument as ts.Expression);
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

function isRecursive(callee: ts.FunctionLikeDeclaration): boolean {
  const name = (nameChildOf(callee) ?? nameChildOf(callee.parent))?.getText();
  const body = callee.body?.getText() ?? "";
  return (
    name !== undefined &&
    findWord(body, name).some((offset) => /(?<![\w)\]]\.)$|this\.$/.test(body.slice(0, offset).slice(-5)))
  );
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
