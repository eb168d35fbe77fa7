// Renames a parameter where callers pass it by name, also through functions that hand their `**options` on.
//
//   def draw(colour): ...                       def draw(tint): ...
//   def box(**style):                           def box(**style):
//       style.setdefault("colour", "red")           style.setdefault("tint", "red")
//       draw(**style)                               draw(**style)
//   box(colour="blue")                          box(tint="blue")

import type { Citation } from "../../../../plan/draft.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { heirsOf } from "../../semantics/scopes/classes.js";
import { identifiersIn, membersNamed } from "../../semantics/scopes/members.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { Callees, mayHoldAnyFunction } from "../../semantics/uses/callees.js";
import { hasRole } from "../../semantics/uses/conventions.js";
import { DUMPS, valuesSpreadBy } from "../../semantics/uses/keyword-gaps.js";
import { parameterNameOf } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, classOf, contentOf } from "../../syntax/nodes.js";
import { argumentsOf, parametersOf } from "../../syntax/signature.js";
import { keysIn, keysOf, listedKeysIn, mayFeed, spelledKeysIn, staysHome } from "./dictionary-keys.js";
import type { Renaming } from "./renaming.js";

/** Functions of the library that call their first argument with the keywords that follow. */
const FORWARDERS = /^(partial|partialmethod|submit|to_thread|callback)$/;
const PARSES = /\b(loads?|safe_load|json|get_json)\(/;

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
  readonly #receivers = new Set<TreeNode>();
  /** The names by which those are called. */
  readonly #names = new Set<string>();

  constructor(renaming: Renaming, project: Project, definitions: readonly FunctionSite[]) {
    this.#renaming = renaming;
    this.#project = project;
    this.#callees = new Callees(renaming.context);
    for (const site of definitions) this.#addReceiver(site);
  }

  async renameAll(): Promise<void> {
    const renaming = this.#renaming;
    const files = this.#project
      .mentioning(renaming.name)
      .filter(
        (file) =>
          keywordsIn(file, renaming.name).length > 0 ||
          findWord(file.root.source, renaming.name).some((at) => /["']/.test(file.root.source.charAt(at - 1))),
      );
    const parsesData = (file: SourceFile): boolean =>
      file.text.includes("**") && (PARSES.test(file.text) || DUMPS.test(file.text));
    if (files.length === 0 && !this.#project.mentioning(...this.#names).some(parsesData)) return;
    const spreads = await this.#followForwarders();
    for (const file of files) {
      await this.#renameBundledKeys(file);
      for (const keyword of keywordsIn(file, renaming.name)) {
        const call = keyword.closest("call");
        if (!call || renaming.isRenamed(file, keyword) || !(await this.#receives(file, call))) continue;
        renaming.rename(file, keyword);
        const rival = (await this.#callees.of(file, call.parts[0])).find(
          ({ node }) => !this.#receivers.has(node) && takes(node, renaming.name),
        );
        if (rival) this.#objectToRival(file.cite(keyword, "it is passed here"), rival);
      }
    }
    for (const spread of spreads) this.#renameKeys(spread);
    this.#reportOtherKeys(spreads);
  }

  #addReceiver({ file, node }: FunctionSite): void {
    const name = node.field("name")?.text ?? "";
    const owner = node.is("class_definition") ? node : /^__\w+__$/.test(name) ? classOf(node) : undefined;
    this.#receivers.add(node);
    for (const each of owner ? heirsOf({ file, node: owner }).map((heir) => heir.node) : [node])
      this.#names.add((each.field("name") ?? each.parent?.field("left"))?.text ?? "");
  }

  /** Adds those that only pass the keyword on to the receivers. Returns each `**x` that feeds a receiver. */
  async #followForwarders(): Promise<Spread[]> {
    const waiting = new Map<TreeNode, Spread>();
    const seen = new Set<SourceFile>();
    const found: Spread[] = [];
    for (let known = 0; known < this.#receivers.size; ) {
      known = this.#receivers.size;
      for (const file of this.#project.mentioning(...this.#names).filter((each) => !seen.has(each))) {
        seen.add(file);
        for (const spread of file.root.source.includes("**") ? spreadsIn(file) : []) waiting.set(spread.node, spread);
      }
      for (const spread of waiting.values()) {
        if (!(await this.#receives(spread.file, spread.call))) continue;
        waiting.delete(spread.node);
        const { file, forwarder } = spread;
        // A function with such a parameter of its own leaves none in its options.
        if (forwarder && takes(forwarder, this.#renaming.name)) continue;
        found.push(spread);
        for (const { node } of file.names.at(forwarder?.field("name"))?.variable.writes ?? [])
          if (node.parent?.is("function_definition")) this.#addReceiver({ file, node: node.parent });
      }
    }
    await this.#objectToOtherReceivers(found, [...waiting.values()]);
    return found;
  }

  async #objectToOtherReceivers(ours: readonly Spread[], others: readonly Spread[]): Promise<void> {
    for (const { file, node, call, forwarder } of others) {
      if (!forwarder || !ours.some((each) => each.forwarder === forwarder)) continue;
      const rival = (await this.#callees.of(file, call.parts[0])).find((each) => takes(each.node, this.#renaming.name));
      if (rival) this.#objectToRival(file.cite(node, "the same options are passed here"), rival);
    }
  }

  #objectToRival(place: Citation, { file, node }: FunctionSite): void {
    const { name, context } = this.#renaming;
    const problem = `One keyword gives ${name} to this function and to another, which would keep the old name.`;
    objectAsUnsafe(context, problem, "Pass it by position first.", place, file.cite(node, "the other function"));
  }

  async #receives(file: SourceFile, call: TreeNode): Promise<boolean> {
    if (await this.#isReceiver(file, call.parts[0])) return true;
    const [first] = argumentsOf(call);
    if (!first?.is("identifier", "attribute") || !this.#names.has(calledNameOf(first))) return false;
    const direct = await this.#callees.of(file, call.parts[0]);
    const forwards =
      direct.length > 0
        ? direct.every(({ node }) => passesOn(node, this.#renaming.name))
        : FORWARDERS.test(calledNameOf(call)) || hasRole(this.#project, "forwarders", calledNameOf(call));
    return forwards && this.#isReceiver(file, first);
  }

  async #isReceiver(file: SourceFile, callee: TreeNode | undefined): Promise<boolean> {
    if (!callee || !(this.#names.has(calledNameOf(callee)) || mayHoldAnyFunction(file, callee))) return false;
    return (await this.#callees.of(file, callee)).some(({ node }) => this.#receivers.has(node));
  }

  /** `Thread(target=draw, kwargs={"colour": 1})` */
  async #renameBundledKeys(file: SourceFile): Promise<void> {
    for (const { parent: bundle } of keywordsIn(file, "kwargs")) {
      const key = keysIn(bundle?.field("value")).find(({ text }) => text === this.#renaming.name);
      for (const argument of (key && bundle?.parent?.parts) ?? [])
        if (key && (await this.#isReceiver(file, argument.field("value") ?? argument)))
          this.#renaming.rename(file, key);
    }
  }

  /** The keys of a dictionary that is made on the spot, or of one that its function or module fills and spreads. */
  #renameKeys({ file, node, forwarder }: Spread): void {
    const value = node.parts[0];
    const variable = file.names.at(value)?.variable;
    const keys = variable ? (forwarder || staysHome(variable) ? keysOf(variable) : []) : keysIn(value);
    for (const key of keys.filter(({ text }) => text === this.#renaming.name)) this.#renaming.rename(file, key);
  }

  /** `**asdict(point)`, where some class keeps a field of the name, and `**vars(options)`. */
  #mayDumpName({ file, node, call }: Spread): boolean {
    const { name } = this.#renaming;
    const dumps = valuesSpreadBy(file, node).flatMap((value) => DUMPS.exec(value?.text ?? "")?.[0] ?? []);
    if (dumps.length === 0 || argumentsOf(call).some((each) => each.field("name")?.text === name)) return false;
    return (
      dumps.some((each) => /vars|_data/.test(each)) ||
      membersNamed(this.#project, name).some((each) => !this.#renaming.isRenamed(each.file, each.name))
    );
  }

  /** Any other dictionary is data. It is a danger only where something spells the old name as a key. */
  #reportOtherKeys(spreads: readonly Spread[]): void {
    const { name, context } = this.#renaming;
    const isOpen = ({ file, node, forwarder }: Spread): boolean => {
      const variable = file.names.at(node.parts[0])?.variable;
      if (!variable) return !node.parts[0]?.is("dictionary") || hasComputedPair(node.parts[0]);
      const isFilledFromElsewhere = variable.occurrences.some(
        ({ node: use }) =>
          (use.fills("subscript", "value") &&
            assignedValueOf(use.parent ?? use) &&
            !use.parent?.parts[1]?.is("string")) ||
          calledNameOf(use.parent) === "update",
      );
      const isComputed = variable.writes.some((write) => hasComputedPair(assignedValueOf(write.node)));
      return isFilledFromElsewhere || isComputed || !(forwarder || staysHome(variable));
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
    for (const { file, node } of open.filter((each) => isParsedData(each) || this.#mayDumpName(each)))
      context.draft.gaps.push({
        code: "computed_key",
        message: `Data is passed as keywords here, and may have the key ${name}.`,
        path: file.path,
        span: { start: node.start, end: node.end },
      });
    const message = `The function gets keywords from dictionaries, and this key keeps the name ${name}.`;
    const listed = [...new Set(open.filter(hasComputedKeys).map(({ file }) => file))].flatMap((file) =>
      listedKeysIn(file, name).flatMap((node) => (this.#renaming.isRenamed(file, node) ? [] : { file, node })),
    );
    for (const { file, node } of [...keys, ...listed])
      context.draft.gaps.push({
        code: "name_in_string",
        message,
        path: file.path,
        span: { start: node.start, end: node.end },
      });
  }
}

export function keywordsIn(file: SourceFile, name: string): TreeNode[] {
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

/** `data[key] = …` and `{key: … for key in …}` */
function hasComputedKeys({ file, node: { parts } }: Spread): boolean {
  const uses = file.names.at(parts[0])?.variable.occurrences.map(({ node }) => node) ?? [];
  const isFilled = (use: TreeNode): boolean =>
    use.fills("subscript", "value") &&
    assignedValueOf(use.parent ?? use) !== undefined &&
    !use.parent?.parts[1]?.is("string");
  const values = [parts[0], ...uses.map(assignedValueOf)];
  return (
    uses.some(isFilled) ||
    values.some(
      (value) =>
        hasComputedPair(value) || value?.is("dictionary_comprehension") || /^dict\(zip\(/.test(value?.text ?? ""),
    )
  );
}

function hasComputedPair(value: TreeNode | undefined): boolean {
  return (
    value?.is("dictionary") === true && value.parts.some((pair) => pair.is("pair") && !contentOf(pair.field("key")))
  );
}

/** `**json.load(file)` */
function isParsedData({ file, node }: Spread): boolean {
  return valuesSpreadBy(file, node).some((value) => PARSES.test(value?.text ?? ""));
}

function takes(definition: TreeNode, name: string): boolean {
  return parametersOf(definition).some((each) => each.name === name && each.kind !== "positional-only");
}

function passesOn(definition: TreeNode, name: string): boolean {
  return parametersOf(definition).at(-1)?.kind === "keywords" && !takes(definition, name);
}
