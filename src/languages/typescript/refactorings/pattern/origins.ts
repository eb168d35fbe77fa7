// Which export a name stands for, through imports, re-exports, namespaces and constants. It reads only syntax, so it
// also works for a package that is not installed or has no types.

import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import { nearestNames } from "../../../../workspace/wording.js";
import type { Context } from "../../../api/language.js";
import type { NamedExport } from "../../../api/rewrite.js";
import { requiredBy } from "../../modules/module-references.js";
import { type Module, Modules } from "../../modules/modules.js";
import { fileAt } from "../../modules/resolution.js";
import { isReassigned, type Variable, variableOf } from "../../scopes/variables.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";

/** `module#` is a whole module, `module#name` a declaration in it, and `module#name.member` a member of that. */
export type Origin = string;

export class Origins {
  readonly modules: Modules;
  readonly #context: Context;
  readonly #ofVariables = new Map<Variable, Origin | undefined>();
  readonly #ofTargets = new Map<NamedExport, Origin>();

  constructor(context: Context) {
    this.#context = context;
    this.modules = new Modules(context);
  }

  /** The workspace file that a target's module means, or else undefined for a package. */
  fileOf({ module }: NamedExport): string | undefined {
    const { snapshot } = this.#context;
    const isPath = /^\.{0,2}\//.test(module) || /\.[cm]?[jt]sx?$/.test(module.replace(/^[^/]*\.js$/, ""));
    const file =
      isPath || module.includes("/") || snapshot.isFile(module)
        ? fileAt(snapshot, snapshot.resolve(module))
        : undefined;
    if (file === undefined && isPath) snapshot.resolveFile(module);
    return file;
  }

  ofTarget(target: NamedExport): Origin {
    const known = this.#ofTargets.get(target);
    if (known !== undefined) return known;
    const path = this.fileOf(target) ?? this.#entryOfPackage(target.module);
    const members = target.exported === "*" ? [] : target.exported.split(".");
    const start: Origin | undefined = `${path ?? packageKey(target.module)}#`;
    const origin = members.reduce<Origin | undefined>((owner, name) => this.#member(owner, name), start);
    if (origin === undefined) {
      const offered = this.modules.find(path)?.exports.map(({ exported }) => exported) ?? [];
      const nearest = nearestNames(target.exported, offered, 3).join(", ") || "none";
      const message = `${target.module} does not export ${target.exported}. Its nearest exports are: ${nearest}.`;
      throw new MortiseError("E_NOT_FOUND", message, { path });
    }
    this.#ofTargets.set(target, origin);
    return origin;
  }

  ofNode(module: Module, expression: ts.Node): Origin | undefined {
    const node = unwrap(expression);
    if (ts.isIdentifier(node)) return this.ofVariable(module, variableOf(node));
    if (ts.isPropertyAccessExpression(node)) return this.#member(this.ofNode(module, node.expression), node.name.text);
    if (ts.isQualifiedName(node)) return this.#member(this.ofNode(module, node.left), node.right.text);
    if (ts.isElementAccessExpression(node) && isQuoted(node.argumentExpression))
      return this.#member(this.ofNode(module, node.expression), node.argumentExpression.text);
    const specifier = requiredBy(node) ?? awaitedImportOf(node);
    return specifier === undefined ? undefined : this.#wholeOf(module, specifier);
  }

  ofVariable(module: Module, variable: Variable | undefined): Origin | undefined {
    if (!variable) return undefined;
    if (!this.#ofVariables.has(variable)) {
      // A cycle of aliases leads nowhere.
      this.#ofVariables.set(variable, undefined);
      this.#ofVariables.set(variable, this.#trace(module, variable));
    }
    return this.#ofVariables.get(variable);
  }

  /** `require` gives a module's one value where it has one. */
  #wholeOf(module: Module, specifier: string): Origin | undefined {
    const whole = this.#moduleOf(module, specifier);
    const hasValue = this.modules.find(module.targetOf(specifier))?.exports.some(({ exported }) => exported === "=");
    return hasValue ? this.#member(whole, "default") : whole;
  }

  #moduleOf(module: Module, specifier: string): Origin {
    const target = module.targetOf(specifier);
    return `${target !== undefined && this.modules.layout.ownerOf(target) ? target : packageKey(specifier)}#`;
  }

  #trace(module: Module, variable: Variable): Origin | undefined {
    const binding = module.bindingOf(variable);
    if (binding?.imported === "=") return this.#wholeOf(module, binding.specifier);
    if (binding) {
      const whole = this.#moduleOf(module, binding.specifier);
      return binding.imported === "*" ? whole : this.#member(whole, binding.imported);
    }
    const aliased = isReassigned(variable) ? undefined : this.#valueOf(module, variable.declarations[0]?.parent);
    return aliased ?? (ts.isSourceFile(variable.scope) ? `${module.path}#${variable.name}` : undefined);
  }

  #valueOf(module: Module, declaration: ts.Node | undefined): Origin | undefined {
    if (declaration && ts.isVariableDeclaration(declaration))
      return declaration.initializer && this.ofNode(module, declaration.initializer);
    if (!declaration || !ts.isBindingElement(declaration) || !ts.isObjectBindingPattern(declaration.parent))
      return undefined;
    const key = declaration.propertyName ?? declaration.name;
    const isPlain = key && ts.isIdentifier(key) && !declaration.dotDotDotToken && !declaration.initializer;
    return isPlain ? this.#member(this.#valueOf(module, declaration.parent.parent), key.text) : undefined;
  }

  #member(owner: Origin | undefined, name: string, seen = new Set<string>()): Origin | undefined {
    if (owner === undefined || !owner.endsWith("#")) return owner && `${owner}.${name}`;
    const module = this.modules.find(owner.slice(0, -1));
    // A package's default export is its CommonJS value, whose members are its exports.
    if (!module) return name === "default" ? owner : owner + name;
    if (seen.has(owner + name)) return undefined;
    seen.add(owner + name);
    const entry = module.exports.findLast(
      ({ exported }) => exported === name || (exported === "=" && name === "default"),
    );
    if (entry?.specifier !== undefined) {
      const whole = this.#moduleOf(module, entry.specifier);
      return entry.imported === "*" ? whole : this.#member(whole, entry.imported ?? name, seen);
    }
    if (entry) return (entry.local && this.ofVariable(module, module.variable(entry.local))) || owner + name;
    if (name === "default") return module.isCommonJs ? owner : undefined;
    const starred = module.exports.flatMap(({ exported, specifier }) =>
      exported === "*" && specifier !== undefined ? [this.#moduleOf(module, specifier)] : [],
    );
    // A package is taken to have any name, so the workspace's own modules are asked first.
    const isPackage = (each: Origin): number => Number(!this.modules.find(each.slice(0, -1)));
    for (const each of starred.sort((a, b) => isPackage(a) - isPackage(b))) {
      const origin = this.#member(each, name, seen);
      if (origin !== undefined) return origin;
    }
    return undefined;
  }

  /** The source behind a package of this workspace, as its importers resolve it. */
  #entryOfPackage(specifier: string): string | undefined {
    const { layout } = this.modules;
    const { snapshot } = this.#context;
    const importer = layout.sources.find(
      (path) =>
        snapshot.tryDocument(path)?.text.includes(`${specifier}"`) ||
        snapshot.tryDocument(path)?.text.includes(`${specifier}'`),
    );
    const target = this.modules.find(importer)?.targetOf(specifier);
    return target !== undefined && layout.ownerOf(target) ? target : undefined;
  }
}

function packageKey(specifier: string): string {
  return `package:${specifier.replace(/^node:/, "")}`;
}

function awaitedImportOf(node: ts.Node): string | undefined {
  const call = ts.isAwaitExpression(node) ? node.expression : undefined;
  if (!call || !ts.isCallExpression(call) || call.expression.kind !== ts.SyntaxKind.ImportKeyword) return undefined;
  const [specifier] = call.arguments;
  return specifier && isQuoted(specifier) ? specifier.text : undefined;
}
