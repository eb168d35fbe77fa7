import * as ts from "typescript/ast";
import { SymbolFlags } from "typescript/sync";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import type { NewParameter } from "../../../api/signature.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { isScript } from "../../modules/globals.js";
import { isPureType, Modules } from "../../modules/modules.js";
import { specifierFor } from "../../modules/specifiers.js";
import { Linkage, type Source } from "../../rewrite/linkage.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { isGlobalVariable, lookUp, type Meaning, type Variable } from "../../scopes/variables.js";
import { LoadOrder } from "../../semantics/effects/load-order.js";
import { gapAt, objectTo } from "../../semantics/objections.js";
import type { Snippets } from "./snippets.js";

/** What Node gives a module, which the compiler knows only where its typings are installed. */
const MODULE_GLOBALS = /^(?:require|module|exports|process|__dirname|__filename|undefined)$/;

/** The functions that gain parameters, whose names are then in scope there. */
interface Growth {
  signatures: readonly ts.SignatureDeclaration[];
  added: readonly NewParameter[];
}

/**
 * Sees to it that the names in new code mean something where it is written. One that is not in scope there is taken
 * from `home`, the function's file, or else from the only module that exports it.
 */
export class Supplier {
  readonly linkage: Linkage;
  readonly snippets: Snippets;
  readonly #context: DraftContext;
  readonly #home: ts.SourceFile;
  readonly #growth: Growth;
  readonly #loads: LoadOrder;
  readonly #exporters = new Map<string, Omit<Source, "specifier">[]>();

  constructor(context: DraftContext, home: ts.SourceFile, snippets: Snippets, growth: Growth) {
    this.linkage = new Linkage(context, home);
    this.snippets = snippets;
    this.#context = context;
    this.#home = home;
    this.#growth = growth;
    this.#loads = new LoadOrder(context);
  }

  /** Returns the snippet, ready to be written at a node. */
  supply(text: string, kind: "type" | "expression", at: ts.Node): string {
    for (const { node, inType } of this.snippets.freeUsesIn(text, kind)) {
      const isValue = !inType || ts.findAncestor(node, ts.isTypeQueryNode) !== undefined;
      const reason = this.#provide(node.text, isValue ? "value" : "type", inType, at);
      if (reason === undefined) continue;
      const concern = {
        problem: "New code needs a name that is not available at each place.",
        remedy: "Declare or import it there first, or give the parameter a default and narrow calls_in.",
      };
      objectTo(this.#context, concern, [at, `${node.text} ${reason}`]);
    }
    return text.trim();
  }

  /** Imports that have lost their last use in `files` go. */
  commit(files: readonly ts.SourceFile[]): void {
    this.linkage.commit(files);
  }

  /** Returns what prevents it. */
  #provide(name: string, meaning: Meaning, inType: boolean, at: ts.Node): string | undefined {
    const file = at.getSourceFile();
    const { signatures, added } = this.#growth;
    if (added.some((each) => each.name === name) && at.parent && isInside(at.parent, signatures)) return undefined;
    this.linkage.need(name, file);
    const visible = lookUp(name, at, meaning);
    if (visible) return !inType && isDeclaredLater(visible, at) ? "is not yet initialized here" : undefined;

    const own = lookUp(name, this.#home, meaning);
    if (own ? isGlobalVariable(own) : this.#isGlobal(name, meaning, at)) return undefined;
    const path = this.#pathOf(file);
    const others = own ? [] : this.#exportersOf(name);
    if (others.length > 1) return `is exported by both ${others[0]?.module} and ${others[1]?.module}`;
    const source = own
      ? this.linkage.sourceOf(own, file)
      : others.map((each) => ({ ...each, specifier: specifierFor(this.#context, path, each.module) }))[0];
    if (!source || source.module === path) return "is not in scope here, and no module exports it";
    if (isScript(viewOf(this.#context).layout, path, file)) return "cannot be imported into a script";
    const isTypeOnly = inType || source.isTypeOnly;
    this.linkage.addImport({ ...source, isTypeOnly }, name, file);
    return isTypeOnly ? undefined : this.#checkLoad(path, source.module, at);
  }

  #isGlobal(name: string, meaning: Meaning, at: ts.Node): boolean {
    const flags = meaning === "value" ? SymbolFlags.Value : SymbolFlags.Type | SymbolFlags.Namespace;
    return MODULE_GLOBALS.test(name) || checkerAt(this.#context, at).resolveName(name, flags, at) !== undefined;
  }

  #exportersOf(name: string): Omit<Source, "specifier">[] {
    const known = this.#exporters.get(name);
    if (known) return known;
    const { snapshot } = this.#context;
    const { layout } = viewOf(this.#context);
    const sources = snapshot.files().filter((path) => layout.ownerOf(path));
    const modules = new Modules(this.#context);
    const found = modules.findAll([...findMentions(snapshot, sources, name).keys()]).flatMap((module) => {
      if (modules.originOf(module, name)?.module !== module) return [];
      return [{ module: module.path, imported: name, isTypeOnly: isPureType(module.variable(name)) }];
    });
    this.#exporters.set(name, found);
    return found;
  }

  /** A new import may close a cycle, or run a module that did not run then. */
  #checkLoad(path: string, module: string, at: ts.Node): string | undefined {
    const loads = this.#loads;
    if (!viewOf(this.#context).layout.ownerOf(module)) return undefined;
    const loaded = loads.runOrder([path]);
    if (!loaded.includes(module) && loads.runOrder([module]).includes(path))
      return `would have to be imported from ${module}, which imports this file`;
    const actor = loads.runOrder([module], loaded).find((each) => loads.mayActOnLoad(each));
    if (actor) gapAt(this.#context, "unknown_effect", [at, `A new import runs ${actor}, which acts when it loads.`]);
    return undefined;
  }

  #pathOf(file: ts.SourceFile): string {
    return viewOf(this.#context).sourcePathOf(file.fileName) ?? "";
  }
}

function isDeclaredLater({ kind, declarations: [name] }: Variable, at: ts.Node): boolean {
  if (!name || !["const", "let", "var", "class"].includes(kind)) return false;
  return functionOf(name.parent) === functionOf(at) && name.parent.end > at.getStart();
}
