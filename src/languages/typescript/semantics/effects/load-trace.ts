import * as ts from "typescript/ast";
import { emitsMetadata, isValueUse } from "../../modules/decorator-metadata.js";
import { memberReadFrom } from "../../modules/member-uses.js";
import { requiredBy } from "../../modules/module-references.js";
import type { Module, Modules } from "../../modules/modules.js";
import { isCallee, withWrappers } from "../../scopes/access.js";
import { isInside } from "../../scopes/nesting.js";
import { type Use, useOf, usesIn, type Variable, variableOf } from "../../scopes/variables.js";
import { nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import { mayBeBuiltIn, onlyMakesAValue, QUIET_GLOBAL, QUIET_MODULE, QUIET_WHEN_CALLED } from "./built-ins.js";
import { isMutated } from "./mutations.js";
import { isInstanceField, walkOperations } from "./walker.js";

/** A variable, in the module that declares it. */
export interface Declared {
  module: Module;
  variable: Variable;
}

/** A use of a top-level name or a global. */
export interface Reference {
  use: Use;
  /** Undefined for a global, and for what comes from outside the workspace. */
  declared: Declared | undefined;
  /** It assigns the variable, or changes the object in it. */
  changes: boolean;
  /** It calls a dependency or a global, whose code is not read and may do anything. */
  callsUnknown: boolean;
}

/**
 * The names that code uses when it runs, in the workspace's functions that it calls too. Only syntax is read, so that
 * no project has to be loaded for the many modules of a load order.
 */
export function traceReferences(modules: Modules, module: Module, code: ts.Node): Reference[] {
  const trace = new Trace(modules);
  trace.visit(module, code);
  trace.settle();
  return trace.references();
}

class Trace {
  /** `value` is the name, or `namespace.name`. */
  readonly #reads: { use: Use; value: ts.Node; declared: Declared | undefined; callsUnknown: boolean }[] = [];
  /** What each call was seen to enter, and the members that were entered for their name. */
  readonly #callees = new Map<ts.Node | string, ts.Node[]>();
  readonly #modules: Modules;
  readonly #entered = new Set<ts.Node>();
  /** The objects and classes that were touched. Their members run when one of that name is called or accessed. */
  readonly #holders = new Map<ts.Node, Module>();
  readonly #called = new Set<string>();
  readonly #accessed = new Set<string>();
  /** Arguments and elements. Where a parameter is called, any function among them may be what it holds. */
  readonly #handedOn = new Map<ts.Node, Module>();
  #callsParameter = false;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  visit(module: Module, code: ts.Node): void {
    walkOperations(code, {
      name: (node) => this.#read(module, node),
      property: (node) => ts.isPropertyAccessExpression(node) && this.#accessed.add(node.name.text),
      call: (node) => this.#call(module, node),
      implicitCall: (callee) => callee && this.#invoke(module, callee),
      convert: () => this.#called.add("toString").add("valueOf"),
      allocate: (node) => {
        if (ts.isClassLikeDeclaration(node)) this.#readMetadata(module, node);
        if (ts.isObjectLiteralExpression(node)) this.#holders.set(node, module);
        if (ts.isArrayLiteralExpression(node)) for (const each of node.elements) this.#handedOn.set(each, module);
      },
    });
  }

  references(): Reference[] {
    const calleesOf = (call: ts.CallExpression | ts.NewExpression): ts.Node[] =>
      [call, nameChildOf(unwrap(call.expression))?.getText() ?? ""].flatMap((key) => this.#callees.get(key) ?? []);
    return this.#reads.map(({ use, value, declared, callsUnknown }) => {
      const changes = use.writes || isMutated(value, calleesOf);
      return { use, declared, changes, callsUnknown };
    });
  }

  settle(): void {
    for (let size = -1; size !== this.#entered.size; ) {
      size = this.#entered.size;
      for (const [value, module] of this.#callsParameter ? this.#handedOn : [])
        if (this.#isFunction(module, value)) this.#invoke(module, value);
      for (const [holder, module] of this.#holders) {
        walk(holder, (node) => {
          if (ts.isNewExpression(node) || ts.isExpressionWithTypeArguments(node))
            this.#hold(this.#declaredAt(module, node.expression));
          if (ts.isObjectLiteralElement(node) && this.#called.has(nameChildOf(node)?.getText() ?? "")) {
            const value = ts.isPropertyAssignment(node) ? node.initializer : nameChildOf(node);
            if (value && useOf(value)) this.#invoke(module, value);
          }
          if (!ts.isFunctionLikeDeclaration(node)) return true;
          const name = nameChildOf(ts.isExpression(node) ? withWrappers(node).parent : node)?.getText();
          const isMember = node !== holder && (node.parent !== holder || !ts.isVariableDeclaration(holder));
          const run = ts.isAccessorDeclaration(node) ? this.#accessed : this.#called;
          if (name === undefined || !isMember || !run.has(name) || this.#callees.get(name)?.includes(node))
            return false;
          this.#callees.set(name, [...(this.#callees.get(name) ?? []), node]);
          this.#enter(module, node);
          return false;
        });
      }
    }
  }

  #read(module: Module, name: ts.Identifier): void {
    const use = useOf(name);
    if (!use || use.inType || ts.isExportSpecifier(name.parent)) return;
    if (use.variable && use.variable.scope !== module.sourceFile) return;
    const declared = this.#declaredAt(module, name);
    const member = declared ? undefined : memberReadFrom(name)?.node;
    const final = declared ?? (member && this.#declaredAt(module, member));
    const callsUnknown = !final && isUnknownCallee(module, use);
    this.#reads.push({ use, value: (final && member) || name, declared: final, callsUnknown });
    this.#hold(final);
  }

  #readMetadata(module: Module, owner: ts.ClassLikeDeclaration): void {
    const { layout } = this.#modules;
    if (!emitsMetadata(layout, module.path)) return;
    for (const use of usesIn(owner).filter((each) => each.inType && isValueUse(layout, module.path, each))) {
      const value = memberReadFrom(use.node)?.node ?? use.node;
      const declared = this.#declaredAt(module, value);
      if (declared?.variable.declarations.some(({ parent }) => ts.isClassDeclaration(parent)))
        this.#reads.push({ use, value, declared, callsUnknown: false });
    }
  }

  #hold(declared: Declared | undefined): void {
    if (!declared) return;
    for (const { parent } of declared.variable.declarations) {
      this.#holders.set(parent, declared.module);
      for (const { module, body } of this.#factoriesOf(declared.module, definitionOf(parent)))
        this.#holders.set(body, module);
    }
  }

  /** For `createStore()`, the body of that function, which holds the members and the state of what it returns. */
  #factoriesOf(module: Module, value: ts.Node): { module: Module; body: ts.Node }[] {
    const declared = ts.isCallExpression(value) ? this.#declaredAt(module, value.expression) : undefined;
    return (declared?.variable.declarations ?? []).flatMap(({ parent }) => {
      const factory = definitionOf(parent);
      const body = ts.isFunctionLikeDeclaration(factory) ? factory.body : undefined;
      return declared && body ? [{ module: declared.module, body }] : [];
    });
  }

  #call(module: Module, call: ts.CallExpression | ts.NewExpression): void {
    const callees = this.#invoke(module, call.expression);
    this.#callees.set(call, callees);
    const callee = unwrap(call.expression);
    const isKnown = mayBeBuiltIn((nameChildOf(callee) ?? callee).getText(), ({ calls }) => calls === "now");
    if (ts.isPropertyAccessExpression(callee) && /^(call|apply)$/.test(callee.name.text))
      this.#invoke(module, callee.expression);
    for (const argument of call.arguments ?? []) {
      if (isKnown) this.#invoke(module, argument);
      else this.#handedOn.set(argument, module);
    }
  }

  /** Enters what an expression is known to be, and returns those functions or classes. */
  #invoke(module: Module, expression: ts.Node): ts.Node[] {
    const node = unwrap(expression);
    const declared = this.#declaredAt(module, node);
    const home = declared?.module ?? module;
    const values = declared?.variable.declarations.map(({ parent }) => definitionOf(parent)) ?? [node];
    const closures = values
      .flatMap((value) => this.#factoriesOf(home, value))
      .flatMap(({ module, body }) => closuresReturnedBy(body).map((closure) => ({ module, closure })));
    for (const value of values) this.#enter(home, value);
    for (const { module, closure } of closures) this.#enter(module, closure);
    return [...values, ...closures.map(({ closure }) => closure)];
  }

  #enter(module: Module, callee: ts.Node): void {
    if (this.#entered.has(callee)) return;
    this.#entered.add(callee);
    if (ts.isFunctionLikeDeclaration(callee)) {
      for (const part of [...callee.parameters, ...(callee.body ? [callee.body] : [])]) this.visit(module, part);
    } else if (ts.isClassLikeDeclaration(callee)) {
      for (const member of callee.members) {
        if (ts.isConstructorDeclaration(member)) this.#enter(module, member);
        else if (ts.isPropertyDeclaration(member) && isInstanceField(member) && member.initializer)
          this.visit(module, member.initializer);
      }
      const base = callee.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
      if (base && ts.isExpressionWithTypeArguments(base)) this.#invoke(module, base.expression);
    } else if (ts.isPropertyAccessExpression(callee)) {
      this.#called.add(callee.name.text);
    } else if (ts.isParameterDeclaration(callee) || ts.isBindingElement(callee) || ts.isVariableDeclaration(callee)) {
      this.#callsParameter = true;
    } else if (ts.isIdentifier(callee)) {
      this.#invoke(module, callee);
    } else if (ts.isCallExpression(callee)) {
      // What a wrapper such as memoize(fn) returns is taken to call fn.
      for (const argument of callee.arguments) this.#invoke(module, argument);
    }
  }

  #isFunction(module: Module, value: ts.Node): boolean {
    const declaration = this.#declaredAt(module, value)?.variable.declarations[0]?.parent;
    return ts.isFunctionLikeDeclaration(declaration ? definitionOf(declaration) : unwrap(value));
  }

  /** For a name or `namespace.name`. */
  #declaredAt(module: Module, node: ts.Node): Declared | undefined {
    const [owner, member] = ts.isPropertyAccessExpression(node)
      ? [node.expression, node.name]
      : ts.isQualifiedName(node)
        ? [node.left, node.right]
        : [node];
    const variable = ts.isIdentifier(owner) ? variableOf(owner) : undefined;
    const binding = module.bindingOf(variable);
    if (!binding) return variable && owner === node ? { module, variable } : undefined;
    let origin = this.#modules.originOf(this.#modules.find(module.targetOf(binding.specifier)), binding.imported);
    if (member) origin = origin?.local === "*" ? this.#modules.originOf(origin.module, member.text) : undefined;
    const found = origin?.local === undefined ? undefined : origin.module.variable(origin.local);
    return origin && found && { module: origin.module, variable: found };
  }
}

/** Whether a name that the workspace does not declare starts a call, as `a` does in `a.b()` and `require("a").b()`. */
function isUnknownCallee(module: Module, { node: name, variable }: Use): boolean {
  const required = variable ? undefined : requiredBy(name.parent);
  let node = withWrappers(required === undefined ? name : name.parent);
  while (ts.isAccessExpression(node.parent) && node.parent.expression === node) node = withWrappers(node.parent);
  const call = node.parent;
  const isCalled = ts.isCallOrNewExpression(call) ? call.expression === node && !onlyMakesAValue(call) : isCallee(node);
  if (!isCalled) return false;
  const specifier = required ?? module.bindingOf(variable)?.specifier;
  if (specifier !== undefined) return !QUIET_MODULE.test(specifier);
  return !QUIET_GLOBAL.test(name.text) && !QUIET_WHEN_CALLED.test(name.text);
}

function definitionOf(declaration: ts.Node): ts.Node {
  return ts.isVariableDeclaration(declaration) && declaration.initializer
    ? unwrap(declaration.initializer)
    : declaration;
}

function closuresReturnedBy(body: ts.Node): ts.Node[] {
  const results = ts.isBlock(body)
    ? body.statements.filter(ts.isReturnStatement).map((each) => each.expression)
    : [body];
  return results
    .flatMap((result) => (result ? [unwrap(result)] : []))
    .map((result) => definitionOf(variableOf(result)?.declarations[0]?.parent ?? result))
    .filter((value) => ts.isFunctionLikeDeclaration(value) && isInside(value, body));
}
