// Adds, removes and reorders parameters on the syntax tree, at each place that the server would rename: so in
// overrides too.
//
//   fn fence(width: u32, gates: u32)       fn fence(gates: u32, width: u32, posts: u32)
//   fence(5, 1)                            fence(1, 5, 0)

import type { FileSymbol } from "../../../../model/file-symbols.js";
import { declarationOf } from "../../../../model/target.js";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { Refactoring } from "../../../api/refactorings.js";
import { Arrangement, type NewParameter, type SignatureRequest } from "../../../api/signature.js";
import { symbolsOf } from "../../../api/symbols.js";
import { commentsAbove } from "../../syntactic/trivia.js";
import { ListEditor, type ListItem } from "../../text/list-editor.js";
import { editParameterDocs } from "../../text/parameter-docs.js";
import { guardMentions } from "../../text/sources.js";
import { textKindAt } from "../../tree/text-kinds.js";
import { contains, type TreeNode, treeOf } from "../../tree/tree.js";
import { assertValidName } from "../names.js";
import type { ServerProfile } from "../profile.js";
import { hasEffect } from "./evaluation.js";
import { familyOf } from "./family.js";
import { Interference } from "./interference.js";
import { type Item, isReceiver, isVariadicItem, itemsOf, keywordOf, listAfter } from "./parameter-lists.js";

/** How a language writes a parameter. */
export interface ParameterSyntax {
  write(name: string, type: string): string;
  /** It has default values, and arguments that are passed by name. */
  hasDefaults?: boolean;
}

export function serverSignature(profile: ServerProfile, syntax: ParameterSyntax): Refactoring<SignatureRequest> {
  return async (context, request) => {
    const { snapshot, draft } = context;
    const symbol = declarationOf(request.target);
    const listAt = ({ path, offset }: Place): TreeNode | undefined =>
      profile.grammar && listAfter(treeOf(profile.grammar, snapshot.document(path)).at(offset));
    const own =
      ["Function", "Method", "Constructor"].includes(symbol.kind) &&
      listAt({ path: symbol.path, offset: symbol.nameSpan.start });
    if (!own)
      throw new MortiseError("E_NOT_CALLABLE", `${symbol.name} has no parameters. Name a function or a method.`);
    const arrangement = arrangementOf(profile, syntax, symbol, own, request);
    arrangement.describeTo(draft);
    const change = new SignatureChange(context, profile, syntax, arrangement);
    const takesReceiver = itemsOf(own).some(isReceiver);
    const isVariadic = itemsOf(own).some(isVariadicItem);

    const declarations: [string, TreeNode][] = [];
    for (const place of await familyOf(context, profile, symbol)) {
      const declared = (await symbolsOf(context, place.path)).withNameAt(place.offset);
      if (declared?.isImport || textKindAt(profile.grammar, snapshot.document(place.path), place.offset) === "comment")
        continue;
      const list = listAt(place);
      if (!list)
        change.obstacles.push({ ...place, reason: "it is used as a value here, so its callers cannot be followed" });
      else if (list.kind.includes("parameter")) declarations.push([place.path, list]);
      else {
        // A receiver comes first where a method is called through its type.
        const qualifier = /(\w*|[)\]"?!])\s*\.\s*$/.exec(
          snapshot.text(place.path).slice(Math.max(0, place.offset - 200), place.offset),
        );
        const isThroughType = !qualifier || qualifier[1] === symbol.parent?.name;
        const hasReceiver = takesReceiver
          ? isThroughType
          : !isVariadic && itemsOf(list).length > arrangement.names.length;
        await change.rewriteCall(place, list, Number(hasReceiver));
      }
    }
    for (const [path, list] of declarations) change.rewriteDeclaration(path, list);
    change.commit(symbol.name);
    // The new parameters may select another overload.
    draft.boundNames.add(symbol.name);
    draft.isAuthored ||= arrangement.added.some(({ value = "" }) =>
      /\w\s*[(!]|\+\+|--/.test(value.replace(/"[^"]*"/g, "")),
    );
    guardMentions(context, profile.spec, [symbol.name]);
  };
}

function arrangementOf(
  profile: ServerProfile,
  { hasDefaults }: ParameterSyntax,
  symbol: FileSymbol,
  list: TreeNode,
  request: SignatureRequest,
): Arrangement {
  const invalid = (message: string): MortiseError => new MortiseError("E_INVALID_ARGUMENT", message);
  if (request.toObject)
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      "to_object works in TypeScript, JavaScript and Python. Use add and remove here.",
    );
  for (const { name, type, default: fallback } of request.add ?? []) {
    assertValidName(profile, name);
    if (type === undefined) throw invalid(`A parameter needs a type in this language. Give ${name} one.`);
    if (fallback !== undefined && !hasDefaults)
      throw invalid(`This language has no default values. Give ${name} only a value.`);
  }
  const declared = symbol.children.filter(({ noun }) => noun === "parameter");
  const old = itemsOf(list)
    .filter((item) => !isReceiver(item))
    .map((item, index) => {
      const name = declared.find(({ nameSpan }) => contains(item, nameSpan))?.name ?? "_";
      return { name: name === "_" ? `#${index + 1}` : name, isRest: isVariadicItem(item) };
    });
  // The only parameter without a name can go by `_`.
  const unnamed = old.find(({ name }) => name.startsWith("#"))?.name;
  const label = (name: string): string => (name === "_" ? (unnamed ?? name) : name);
  const arrangement = new Arrangement(old, {
    ...request,
    order: request.order?.map(label),
    remove: request.remove?.map(label),
  });
  if (arrangement.changesNothing) throw invalid(`The parameters of ${symbol.name} are in that order already.`);
  return arrangement;
}

class SignatureChange {
  readonly obstacles: Citation[] = [];
  readonly #context: DraftContext;
  readonly #profile: ServerProfile;
  readonly #syntax: ParameterSyntax;
  readonly #arrangement: Arrangement;
  readonly #lists: ListEditor;
  /** The arguments that are gone. */
  readonly #dropped: TreeNode[] = [];

  constructor(context: DraftContext, profile: ServerProfile, syntax: ParameterSyntax, arrangement: Arrangement) {
    this.#context = context;
    this.#profile = profile;
    this.#syntax = syntax;
    this.#arrangement = arrangement;
    this.#lists = new ListEditor(context.draft.changes, "//");
  }

  async rewriteCall(place: Place, list: TreeNode, receivers: number): Promise<void> {
    const arrangement = this.#arrangement;
    const all = itemsOf(list);
    const given = all.slice(receivers);
    const firstNamed = given.findIndex(keywordOf);
    const positional = firstNamed < 0 ? given : given.slice(0, firstNamed);
    const isRemoved = (item: Item): boolean =>
      arrangement.isRemoved(
        positional.includes(item) ? given.indexOf(item) : arrangement.names.indexOf(keywordOf(item) ?? ""),
      );
    const named = given.slice(positional.length);
    const items: ListItem[] = [];
    const byName: ListItem[] = [];
    // Only in C# may a call leave out a parameter, and then what follows goes by name.
    let hasGap = false;
    let isLost =
      !named.every(keywordOf) &&
      !arrangement
        .slotsFor(given.length)
        .every((slot, at) => at >= given.length || (slot.kind === "kept" && slot.from === at));
    isLost ||= !this.#syntax.hasDefaults && given.length < arrangement.reach - Number(arrangement.removesRest);
    for (const slot of arrangement.slotsFor(positional.length)) {
      const old = slot.kind === "kept" ? positional[slot.from] : undefined;
      const value = slot.kind === "added" ? arrangement.valueIn(place.path, slot.parameter) : undefined;
      const name = slot.kind === "added" ? slot.parameter.name : arrangement.names[[slot.from].flat()[0] ?? -1];
      const part = old ?? value;
      if (part === undefined) hasGap = true;
      else if (!hasGap) items.push({ parts: [part], old });
      else if (
        slot.kind === "kept" &&
        slot.from >= arrangement.names.length - 1 &&
        positional.length > arrangement.names.length
      )
        isLost = true;
      else (old ? items : byName).push({ parts: [`${name}: `, part], old });
    }
    items.push(...named.filter((item) => !isRemoved(item)).map(asItIs), ...byName);

    const gone = given.filter(isRemoved);
    const order = items.flatMap(({ old }) => given.find((item) => item === old) ?? []);
    const reason = isLost
      ? "this call does not pass each argument by position"
      : gone.some((item) => mayCall(item) || item.nodes.some(hasEffect))
        ? "an argument that would go may have an effect"
        : (await swapsEffects(await Interference.of(this.#context, this.#profile, place.path), given, order)) &&
          "the arguments would be evaluated in another order";
    if (reason) this.obstacles.push({ ...place, reason });
    if (isLost) return;
    this.#dropped.push(...gone.flatMap(({ nodes }) => nodes));
    this.#lists.refill(place.path, list, all, [...all.slice(0, receivers).map(asItIs), ...items]);
  }

  /** Call it after the calls, whose dropped arguments may have been a parameter's only uses. */
  rewriteDeclaration(path: string, list: TreeNode): void {
    const arrangement = this.#arrangement;
    const all = itemsOf(list);
    const own = all.filter((item) => !isReceiver(item));
    const slots = arrangement.slotsFor(own.length);
    // In Go, either each parameter has a name or none has.
    const isUnnamed = own.some(
      ({ nodes: [node] }) => node?.kind.endsWith("parameter_declaration") && !node.field("name"),
    );
    const olds = slots.map((slot) => (slot.kind === "kept" ? own[slot.from] : undefined));
    const items = slots.flatMap((slot, index): ListItem[] => {
      if (slot.kind === "added") return [{ parts: [this.#textOf(slot.parameter, isUnnamed)] }];
      const old = olds[index];
      const losesType = old?.sharedType !== undefined && olds[index + 1]?.nodes !== old.nodes;
      return old ? [{ parts: losesType ? [old, ` ${old.sharedType}`] : [old], old }] : [];
    });
    this.#lists.refill(path, list, all, [...all.filter(isReceiver).map(asItIs), ...items]);

    const declaration = list.parent ?? list;
    const gone = own.filter((_, index) => arrangement.isRemoved(index)).flatMap((item) => nameOf(item) ?? []);
    const comments = commentsAbove(list.root, declaration.start);
    const doc = {
      start: Math.max(0, Math.min(...comments.map(({ start }) => list.source.lastIndexOf("\n", start) - 1))),
      end: declaration.start,
    };
    const order = slots.flatMap((slot, index) => {
      const old = olds[index];
      return slot.kind === "added" ? slot.parameter.name : ((old && nameOf(old)) ?? []);
    });
    if (comments.length > 0)
      editParameterDocs(this.#lists, { path, text: list.source }, doc, order, gone, arrangement.added);

    const { draft } = this.#context;
    const usesOf = (name: string): Citation[] =>
      declaration
        .descendants("identifier")
        .filter(
          (node) => node.text === name && node.start >= list.end && !/(?<!\.)\.$|::$/.test(node.previous?.text ?? ""),
        )
        .filter((node) => !this.#dropped.some((each) => each.root === node.root && contains(each, node)))
        .map(({ start }) => ({ path, offset: start, reason: `uses ${name}` }));
    const [used, taken] = [gone, arrangement.added.map(({ name }) => name)].map((names) => names.flatMap(usesOf));
    const remedy = "Remove those uses first, and plan on that step's base_plan_id.";
    if (used?.length)
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: "A parameter to remove is still used.",
        remedy,
        places: used,
      });
    if (taken?.length)
      draft.object({
        name: "E_NAME_CONFLICT",
        problem: "The name of a new parameter is taken.",
        remedy: "Choose another name.",
        places: taken,
      });
  }

  commit(name: string): void {
    this.#lists.commit();
    if (this.obstacles.length === 0) return;
    this.#context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `Not every use of ${name} can follow the new parameters.`,
      remedy: "Change those places first: call it directly, with each argument in a variable.",
      places: this.obstacles,
    });
  }

  #textOf({ name, type = "", default: fallback }: NewParameter, isUnnamed: boolean): string {
    return isUnnamed ? type : this.#syntax.write(name, type) + (fallback === undefined ? "" : ` = ${fallback}`);
  }
}

function asItIs(item: Item): ListItem {
  return { parts: [item], old: item };
}

function nameOf(item: Item): string | undefined {
  const names = item.nodes.flatMap((node) => [...node.fields("name"), ...node.fields("pattern")]);
  const [name] = names.filter((each) => contains(item, each)).flatMap((each) => each.descendants("identifier"));
  return (
    (name ?? item.nodes.flatMap((node) => node.descendants("identifier")).at(-1))?.text.replace(/^_$/, "") || undefined
  );
}

/** In a macro the arguments are bare tokens, and a group in brackets may be a call. */
function mayCall({ nodes }: Item): boolean {
  return nodes.some((node) => node.kind === "token_tree");
}

async function swapsEffects(
  interference: Interference,
  before: readonly Item[],
  after: readonly Item[],
): Promise<boolean> {
  const namesIn = ({ nodes }: Item): string[] =>
    nodes.flatMap((node) => node.descendants("identifier", "self")).map(({ text }) => text);
  for (const [to, item] of after.entries()) {
    const passed = after.filter((other, at) => at !== to && to < at !== before.indexOf(item) < before.indexOf(other));
    const isTouched = (other: Item): boolean =>
      mayCall(other) || namesIn(item).some((name) => namesIn(other).includes(name));
    if (mayCall(item) && passed.some(isTouched)) return true;
    const others = passed.flatMap(({ nodes }) => nodes);
    for (const node of item.nodes) if (await interference.findConflict(others, node)) return true;
  }
  return false;
}
