import type { Splice } from "../../../plan/replay.js";
import type { Context } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import { isClosure } from "../../shared/server/actions/evaluation.js";
import { ServerNavigator } from "../../shared/server/navigator.js";
import { contains, type TreeNode } from "../../shared/tree/tree.js";
import { gopls } from "../server.js";
import { changesInPlace, isAssigned, typeAt } from "../types.js";
import { type Region, refuseAt } from "./region.js";

export interface Variable {
  name: string;
  type: string;
  /** The region declares it. */
  isNew: boolean;
  isPointer: boolean;
  isReceiver?: boolean;
}

/** How the locals of a function cross the edges of a region in it. */
export interface Variables {
  inputs: Variable[];
  outputs: Variable[];
  /** For the mentions of those passed by pointer. */
  dereferences: Splice[];
  /** It needs the function's type parameters. */
  isGeneric: boolean;
}

export async function variablesOf(context: Context, region: Region): Promise<Variables> {
  const { path, declaration } = region;
  const variables: Variables = { inputs: [], outputs: [], dereferences: [], isGeneric: false };
  const typeParameters = declaration.field("type_parameters");
  for (const [declared, mentions] of await mentionsByLocal(context, region)) {
    const inside = mentions.filter((node) => contains(region, node));
    const outside = mentions.filter((node) => !contains(region, node) && node !== declared);
    const isNew = contains(region, declared);
    const [first] = isNew ? outside : inside;
    if (!first) continue;
    const name = declared.text;
    if (typeParameters && contains(typeParameters, declared)) {
      variables.isGeneric = true;
      continue;
    }
    const type = await typeAt(context, path, first);
    if (!type)
      throw refuseAt(
        context,
        region,
        first,
        `${name} is a local type or constant`,
        "Move it out of the function first.",
      );
    variables.isGeneric ||=
      typeParameters?.descendants("identifier").some(({ text }) => type.split(/\W+/).includes(text)) ?? false;

    const changing: TreeNode[] = [];
    for (const node of mentions)
      if (node !== declared && (await changesInPlace(context, path, node))) changing.push(node);
    const outlives = (node: TreeNode): boolean =>
      node.previous?.text === "&" ||
      node
        .lineage()
        .some((each) => isClosure(each) && !contains(each, declared) && (!contains(each, region) || !isNew));
    if (isNew) {
      const kept =
        changing.length > 0 &&
        inside.find((node) => outlives(node) || (changing.includes(node) && type.endsWith(".Builder")));
      if (kept)
        throw refuseAt(
          context,
          region,
          kept,
          `a copy of ${name} would be returned`,
          "Leave its declaration out of the selection.",
        );
      variables.outputs.push({ name, type, isNew, isPointer: false });
      continue;
    }
    const changes = changing.filter((node) => inside.includes(node));
    const isPointer =
      (changing.length > 0 && mentions.some(outlives)) ||
      changes.some((node) => !isAssigned(node) || region.exits.length > 0);
    const variable = {
      name,
      type,
      isNew,
      isPointer,
      isReceiver: declared.parent?.parent === declaration.field("receiver"),
    };
    variables.inputs.push(variable);
    if (isPointer) variables.dereferences.push(...inside.flatMap((node) => dereference(node, changing)));
    else if (changes.length > 0 && isReadLater(region, declared, outside)) variables.outputs.push(variable);
  }
  return variables;
}

/** Each local that the region mentions, with all its mentions in the function. */
async function mentionsByLocal(context: Context, region: Region): Promise<Map<TreeNode, TreeNode[]>> {
  const { path, declaration } = region;
  const locals = (await symbolsOf(context, path)).all.filter(
    ({ isLocal, span }) => isLocal && contains(declaration, span),
  );
  const receiver = declaration.field("receiver")?.descendants("type_identifier").slice(1) ?? [];
  const known = new Set([...locals.map(({ name }) => name), ...receiver.map(({ text }) => text)]);
  const names = declaration.descendants("identifier", "type_identifier").filter(({ text }) => known.has(text));
  const inside = names.filter((node) => contains(region, node));
  const outside = names.filter((node) => !contains(region, node) && inside.some(({ text }) => text === node.text));

  const found = new Map<TreeNode, TreeNode[]>();
  for (const node of [...inside, ...outside]) {
    const { items } = await new ServerNavigator(gopls).definitions(context, { path, offset: node.start });
    const [definition] = items;
    if (definition?.path !== path || !contains(declaration, definition)) continue;
    const declared = declaration.root.at(definition.start);
    if (declared !== declaration.field("name") && !declared.is("field_identifier"))
      found.set(declared, [...(found.get(declared) ?? []), node]);
  }
  return found;
}

/** After the region, in the next round of a loop, or as a named result. */
function isReadLater(region: Region, declared: TreeNode, outside: readonly TreeNode[]): boolean {
  const loops = region.nodes[0]?.lineage().filter((node) => node.is("for_statement")) ?? [];
  return (
    outside.some(({ start }) => start >= region.end) ||
    loops.some((loop) => declared.start < (loop.field("body")?.start ?? 0)) ||
    declared.lineage().some((node) => node.parent?.field("result") === node)
  );
}

/** A selector follows a pointer to a struct by itself, and only a struct can be changed through one. */
function dereference(node: TreeNode, changing: readonly TreeNode[]): Splice[] {
  const { start, end, text, parent, previous } = node;
  const isSelected = (each: TreeNode): boolean => each.fills("selector_expression", "operand");
  if (parent?.is("unary_expression") && previous?.text === "&")
    return [{ start: previous.start, end: start, text: "" }];
  if (isSelected(node) && changing.some(isSelected)) return [];
  const isOperand = (parent?.field("operand") ?? parent?.field("function")) === node || previous?.text === "/";
  return [{ start, end, text: isOperand ? `(*${text})` : `*${text}` }];
}
