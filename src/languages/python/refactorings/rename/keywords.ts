// Renames a parameter where callers pass it by name, also through functions that hand their `**options` on.
//
//   def draw(colour): ...                       def draw(tint): ...
//   def box(**style):                           def box(**style):
//       style.setdefault("colour", "red")           style.setdefault("tint", "red")
//       draw(**style)                               draw(**style)
//   box(colour="blue")                          box(tint="blue")

import { count } from "../../../../workspace/wording.js";
import type { TreeNode } from "../../../tree-sitter/tree.js";
import { identifiersIn } from "../../behaviour/members.js";
import type { FunctionSite } from "../../calls/callable.js";
import { Callees } from "../../calls/callees.js";
import type { Project, SourceFile } from "../../project.js";
import { parameterNameOf } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf } from "../../syntax/nodes.js";
import { argumentsOf, parametersOf } from "../../syntax/signature.js";
import { objectAsUnsafe } from "../objections.js";
import { keysIn, keysOf, mayFeed, spelledKeysIn, staysHome } from "./dictionary-keys.js";
import type { Renaming } from "./renaming.js";

/** Functions of the library that call their first argument with the keywords that follow. */
const FORWARDERS = /^(partial|partialmethod|submit|to_thread|callback)$/;

interface Spread {
  file: SourceFile;
  node: TreeNode;
  call: TreeNode;
  /** The function whose own `**options` it is. */
  forwarder: TreeNode | undefined;
}

export class KeywordRenamer {
  readonly #renaming: Renaming;
  readonly #project: Project;
  readonly #callees: Callees;
  /** The functions from which the keyword reaches the parameter. */
  readonly #receivers: Set<TreeNode>;

  constructor(renaming: Renaming, project: Project, definitions: readonly FunctionSite[]) {
    this.#renaming = renaming;
    this.#project = project;
    this.#callees = new Callees(renaming.context);
    this.#receivers = new Set(definitions.map(({ node }) => node));
  }

  async renameAll(): Promise<void> {
    const renaming = this.#renaming;
    const spreads = await this.#followForwarders();
    for (const file of this.#project.mentioning(renaming.name)) {
      for (const keyword of keywordsIn(file, renaming.name)) {
        const call = keyword.closest("call");
        if (call && !renaming.isRenamed(file, keyword) && (await this.#receives(file, call)))
          renaming.rename(file, keyword);
      }
    }
    for (const spread of spreads) this.#renameKeys(spread);
    this.#reportOtherKeys(spreads);
  }

  /** Adds those that only pass the keyword on to the receivers. Returns each `**x` that feeds a receiver. */
  async #followForwarders(): Promise<Spread[]> {
    const waiting = new Set(this.#project.mentioning("**").flatMap(spreadsIn));
    const found: Spread[] = [];
    for (let known = 0; known < this.#receivers.size; ) {
      known = this.#receivers.size;
      for (const spread of waiting) {
        if (!(await this.#receives(spread.file, spread.call))) continue;
        waiting.delete(spread);
        const { file, forwarder } = spread;
        // A function with such a parameter of its own leaves none in its options.
        if (forwarder && parametersOf(forwarder).some(({ name }) => name === this.#renaming.name)) continue;
        found.push(spread);
        for (const { node } of file.names.at(forwarder?.field("name"))?.variable.writes ?? [])
          if (node.parent?.is("function_definition")) this.#receivers.add(node.parent);
      }
    }
    await this.#objectToOtherReceivers(found, [...waiting]);
    return found;
  }

  async #objectToOtherReceivers(ours: readonly Spread[], others: readonly Spread[]): Promise<void> {
    const { name, context } = this.#renaming;
    for (const { file, node, call, forwarder } of others) {
      if (!forwarder || !ours.some((each) => each.forwarder === forwarder)) continue;
      if (!(await this.#callees.of(file, call.parts[0])).some((each) => takes(each.node, name))) continue;
      const problem = `The same options give ${name} to this function and to another, which would keep the old name.`;
      objectAsUnsafe(
        context,
        problem,
        "Pass it as a plain keyword first.",
        file.cite(node, "they go to the other here"),
      );
    }
  }

  async #receives(file: SourceFile, call: TreeNode): Promise<boolean> {
    const isOurs = (sites: readonly FunctionSite[]): boolean => sites.some(({ node }) => this.#receivers.has(node));
    const direct = await this.#callees.of(file, call.parts[0]);
    if (isOurs(direct)) return true;
    const [first] = argumentsOf(call);
    const mayForward =
      direct.length > 0
        ? direct.every(({ node }) => passesOn(node, this.#renaming.name))
        : FORWARDERS.test(calledNameOf(call));
    return mayForward && first?.is("identifier", "attribute") === true && isOurs(await this.#callees.of(file, first));
  }

  /** The keys of a dictionary that is made on the spot, or of one that its function or module fills and spreads. */
  #renameKeys({ file, node, forwarder }: Spread): void {
    const value = node.parts[0];
    const variable = file.names.at(value)?.variable;
    const keys = variable ? (forwarder || staysHome(variable) ? keysOf(variable) : []) : keysIn(value);
    for (const key of keys.filter(({ text }) => text === this.#renaming.name)) this.#renaming.rename(file, key);
  }

  /** Any other dictionary is data. It is a danger only where something spells the old name as a key. */
  #reportOtherKeys(spreads: readonly Spread[]): void {
    const { name, context } = this.#renaming;
    const isOpen = ({ file, node, forwarder }: Spread): boolean => {
      const variable = file.names.at(node.parts[0])?.variable;
      if (!variable) return !node.parts[0]?.is("dictionary");
      const isFilledFromElsewhere = variable.occurrences.some(
        ({ node: use }) =>
          (use.fills("subscript", "value") &&
            assignedValueOf(use.parent ?? use) &&
            !use.parent?.parts[1]?.is("string")) ||
          calledNameOf(use.parent) === "update",
      );
      return isFilledFromElsewhere || !(forwarder || staysHome(variable));
    };
    const open = spreads.filter(isOpen);
    const keys = (open.length > 0 ? this.#project.mentioning(name) : []).flatMap((file) =>
      spelledKeysIn(file, name).flatMap((node) => (this.#renaming.isRenamed(file, node) ? [] : { file, node })),
    );
    const near = keys.filter((key) => open.some(({ file, node }) => file === key.file && mayFeed(key.node, node)));
    if (near.length > 0) {
      objectAsUnsafe(
        context,
        `${name} may be passed as a key of a dictionary, which would keep the old name.`,
        "Pass it as a plain keyword first.",
        ...near.map(({ file, node }) => file.cite(node, "the key")),
        ...open
          .filter(({ file }) => near.some((key) => key.file === file))
          .map(({ file, node }) => file.cite(node, "a dictionary is passed here")),
      );
    }
    for (const { file, node } of keys)
      context.draft.warn("dictionary_key", `This key keeps the name ${name}.`, { path: file.path, offset: node.start });
    if (keys.length > 0)
      context.draft.unchecked.push(
        `The function gets keywords from dictionaries, and ${count(keys.length, "key")} kept the name ${name}. Check them.`,
      );
  }
}

function keywordsIn(file: SourceFile, name: string): TreeNode[] {
  return identifiersIn(file, name).filter((each) => each.fills("keyword_argument", "name"));
}

function spreadsIn(file: SourceFile): Spread[] {
  return file.root.descendants("dictionary_splat").flatMap((node) => {
    const call = node.parent?.parent;
    if (!call?.is("call")) return [];
    const owner = file.names.at(node.parts[0])?.variable.scope.node;
    const options = owner?.is("function_definition") ? parametersOf(owner).at(-1) : undefined;
    const isOwn = options?.kind === "keywords" && parameterNameOf(options.node)?.text === node.parts[0]?.text;
    return { file, node, call, forwarder: isOwn ? owner : undefined };
  });
}

function takes(definition: TreeNode, name: string): boolean {
  return parametersOf(definition).some((each) => each.name === name && each.kind !== "positional-only");
}

function passesOn(definition: TreeNode, name: string): boolean {
  return parametersOf(definition).at(-1)?.kind === "keywords" && !takes(definition, name);
}
