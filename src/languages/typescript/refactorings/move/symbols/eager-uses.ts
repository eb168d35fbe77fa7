import * as ts from "typescript/ast";
import { accessOf, isCallee, withWrappers } from "../../../behaviour/access.js";
import { isEvaluatedOutside, isTypeOnly } from "../../../behaviour/scopes.js";
import { isCaptured, type Use, useOf, type Variable, variableOf } from "../../../behaviour/variables.js";
import type { Module, Modules } from "../../../imports/modules.js";
import { childrenOf, hasModifier, nameChildOf, unwrap, walk } from "../../../syntax/nodes.js";
import { memberReadFrom } from "./usages.js";

/** A variable, in the module that declares it. */
export interface Declared {
  module: Module;
  variable: Variable;
}

export interface EagerUse {
  use: Use;
  /** Undefined for a global, and for what comes from outside the workspace. */
  declared: Declared | undefined;
  /** It assigns the variable, or changes the object in it. */
  changes: boolean;
}

const CALLS_BACK =
  /^(Promise|map|flatMap|forEach|filter|find\w*|some|every|reduce\w*|sort|toSorted|from|groupBy|replace\w*)$/;

const MUTATES = /^(push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear)$/;

/** The names that are read or written while a top-level statement runs, in the functions that it calls too. */
export function eagerUsesOf(modules: Modules, module: Module, code: ts.Node): EagerUse[] {
  const run = new Run(modules);
  run.visit(module, code);
  run.settle();
  return run.uses;
}

/** A constant that holds a literal or a function has nothing that could change. */
export function holdsState({ kind, declarations: [name] }: Variable): boolean {
  const value = name && ts.isVariableDeclaration(name.parent) ? name.parent.initializer : undefined;
  const isFixed =
    value !== undefined && (ts.isNumericOrStringLikeLiteral(value) || ts.isFunctionLikeDeclaration(value));
  return kind === "let" || kind === "var" || (kind === "const" && !isFixed);
}

class Run {
  readonly uses: EagerUse[] = [];
  readonly #modules: Modules;
  readonly #entered = new Set<ts.Node>();
  /** The objects and classes that were touched. Their members run when one of that name is called or accessed. */
  readonly #holders = new Map<ts.Node, Module>();
  readonly #called = new Set<string>();
  readonly #accessed = new Set<string>();

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  visit(module: Module, code: ts.Node): void {
    walk(code, (node) => {
      if (isTypeOnly(node)) return false;
      if (ts.isFunctionLikeDeclaration(node) || isInstanceField(node)) {
        for (const part of childrenOf(node).filter(isEvaluatedOutside)) this.visit(module, part);
        return false;
      }
      if (ts.isIdentifier(node)) this.#read(module, node);
      else if (ts.isPropertyAccessExpression(node)) this.#accessed.add(node.name.text);
      else if (ts.isCallOrNewExpression(node)) this.#call(module, node);
      else if (ts.isTaggedTemplateExpression(node)) this.#invoke(module, node.tag);
      else if (ts.isDecorator(node)) this.#invoke(module, node.expression);
      return true;
    });
  }

  settle(): void {
    for (let size = -1; size !== this.#entered.size; ) {
      size = this.#entered.size;
      for (const [holder, module] of this.#holders) {
        walk(holder, (node) => {
          if (ts.isNewExpression(node) || ts.isExpressionWithTypeArguments(node))
            this.#hold(this.#declaredAt(module, node.expression));
          if (!ts.isFunctionLikeDeclaration(node)) return true;
          const name = nameChildOf(ts.isExpression(node) ? withWrappers(node).parent : node);
          const isMember = node !== holder && !ts.isVariableDeclaration(node.parent);
          const run = ts.isAccessorDeclaration(node) ? this.#accessed : this.#called;
          if (name && isMember && run.has(name.getText())) this.#enter(module, node);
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
    this.uses.push({ use, declared: final, changes: use.writes || isMutated(name) });
    this.#hold(final);
  }

  #hold(declared: Declared | undefined): void {
    for (const { parent } of declared?.variable.declarations ?? [])
      if (declared) this.#holders.set(parent, declared.module);
  }

  #call(module: Module, call: ts.CallExpression | ts.NewExpression): void {
    const callees = this.#invoke(module, call.expression);
    const callee = unwrap(call.expression);
    const isKnown = CALLS_BACK.test((nameChildOf(callee) ?? callee).getText());
    if (ts.isPropertyAccessExpression(callee) && /^(call|apply)$/.test(callee.name.text))
      this.#invoke(module, callee.expression);
    for (const [index, argument] of (call.arguments ?? []).entries()) {
      if (isKnown || callees.some((each) => callsParameter(each, index))) this.#invoke(module, argument);
    }
  }

  /** Enters what an expression is known to be, and returns those functions or classes. */
  #invoke(module: Module, expression: ts.Node): ts.Node[] {
    const node = unwrap(expression);
    const declared = this.#declaredAt(module, node);
    const values = declared?.variable.declarations.map(({ parent }) =>
      ts.isVariableDeclaration(parent) && parent.initializer ? unwrap(parent.initializer) : parent,
    ) ?? [node];
    for (const value of values) this.#enter(declared?.module ?? module, value);
    return values;
  }

  #enter(module: Module, callee: ts.Node): void {
    if (this.#entered.has(callee)) return;
    this.#entered.add(callee);
    if (ts.isFunctionLikeDeclaration(callee)) {
      for (const part of [...callee.parameters, ...(callee.body ? [callee.body] : [])]) this.visit(module, part);
    } else if (ts.isClassLikeDeclaration(callee)) {
      for (const member of callee.members) {
        if (ts.isConstructorDeclaration(member)) this.#enter(module, member);
        else if (isInstanceField(member) && member.initializer) this.visit(module, member.initializer);
      }
      const base = callee.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
      if (base && ts.isExpressionWithTypeArguments(base)) this.#invoke(module, base.expression);
    } else if (ts.isPropertyAccessExpression(callee)) {
      this.#called.add(callee.name.text);
    } else if (ts.isIdentifier(callee)) {
      this.#invoke(module, callee);
    } else if (ts.isCallExpression(callee)) {
      // What a wrapper such as memoize(fn) returns is taken to call fn.
      for (const argument of callee.arguments) this.#invoke(module, argument);
    }
  }

  /** For a name or `namespace.name`. */
  #declaredAt(module: Module, node: ts.Node): Declared | undefined {
    const owner = ts.isPropertyAccessExpression(node) ? node.expression : node;
    const variable = ts.isIdentifier(owner) ? variableOf(owner) : undefined;
    const binding = module.bindingOf(variable);
    if (!binding) return variable && owner === node ? { module, variable } : undefined;
    let origin = this.#modules.originOf(this.#modules.find(module.targetOf(binding.specifier)), binding.imported);
    if (ts.isPropertyAccessExpression(node))
      origin = origin?.local === "*" ? this.#modules.originOf(origin.module, node.name.text) : undefined;
    const found = origin?.local === undefined ? undefined : origin.module.variable(origin.local);
    return origin && found && { module: origin.module, variable: found };
  }
}

function isInstanceField(node: ts.Node): node is ts.PropertyDeclaration {
  return ts.isPropertyDeclaration(node) && !hasModifier(node, ts.SyntaxKind.StaticKeyword);
}

function isMutated(name: ts.Node): boolean {
  let node = withWrappers(name);
  while (ts.isAccessExpression(node.parent) && node.parent.expression === node) {
    node = withWrappers(node.parent);
    if (accessOf(node).writes || (isCallee(node) && MUTATES.test(nameChildOf(node)?.getText() ?? ""))) return true;
  }
  const { parent } = node;
  return (
    ts.isCallExpression(parent) &&
    parent.arguments[0] === node &&
    /^Object\.(assign|define\w+|freeze)$/.test(parent.expression.getText())
  );
}

function callsParameter(callee: ts.Node, index: number): boolean {
  const name = ts.isFunctionLikeDeclaration(callee) ? callee.parameters[index]?.name : undefined;
  return (name && variableOf(name)?.uses.some((use) => isCallee(use.node) && !isCaptured(use))) ?? false;
}
