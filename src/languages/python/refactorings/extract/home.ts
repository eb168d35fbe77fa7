import type { DraftContext } from "../../../api/language.js";
import { capabilityFor } from "../../../api/lookup.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { basedpyright } from "../../projects/server.js";
import { areRelated } from "../../semantics/scopes/classes.js";
import { membersNamed } from "../../semantics/scopes/members.js";
import { parameterNameOf, type Variable } from "../../syntax/names.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";
import type { Region } from "./data-flow.js";

/** The method around a selection, and its `self` or `cls`. */
export interface Method {
  node: TreeNode;
  owner: TreeNode;
  receiver: Variable;
  isClassMethod: boolean;
}

/** The places that work only in the body of their class: `super()` and names that Python mangles. */
export function classBoundNodesIn({ selection }: Region): TreeNode[] {
  const owner = selection.first.closest("class_definition");
  if (
    !owner ||
    contains(selection, owner) ||
    !/super|__/.test(selection.first.source.slice(selection.start, selection.end))
  )
    return [];
  return selection.nodes
    .flatMap((node) => node.descendants("identifier"))
    .filter((name) => name.closest("class_definition") === owner)
    .filter(
      ({ text, next }) =>
        (text === "super" && next?.text === "()") || text === "__class__" || /^__(?!.*__$)/.test(text),
    );
}

/** The method that the new function should be a sibling of, if the selection needs its object or its class. */
export function methodFor(region: Region, needsClass: boolean): Method | undefined {
  const { file, selection } = region;
  const body = selection.first
    .lineage()
    .find((each) => each.fills("function_definition", "body") && classOf(each.parent ?? each));
  const node = body?.parent;
  const owner = node && classOf(node);
  const receiver = file.names.at(parameterNameOf(node?.field("parameters")?.parts[0]));
  if (
    !node ||
    !owner ||
    !receiver ||
    receiver.variable.writes.length > 1 ||
    receiver.node.parent?.kind.includes("splat")
  )
    return undefined;
  const decorators = decoratorsOf(node).map(calledNameOf);
  const methodName = node.field("name")?.text ?? "";
  if (
    decorators.includes("staticmethod") ||
    file.names.resolve(file.names.scopeAt(selection.first), receiver.name) !== receiver.variable
  )
    return undefined;
  if (!needsClass && !receiver.variable.occurrences.some((each) => contains(selection, each))) return undefined;
  // A function that its class body hands on may be given any first argument.
  const isHandedOn = file.names
    .at(node.field("name"))
    ?.variable.occurrences.some(
      ({ node: use }) => use.parent?.is("argument_list") && calledNameOf(use.parent.parent) !== "property",
    );
  if (isHandedOn && !needsClass) return undefined;
  const isClassMethod =
    decorators.includes("classmethod") || /^__(new|init_subclass|class_getitem)__$/.test(methodName);
  return { node, owner, receiver: receiver.variable, isClassMethod };
}

export async function objectIfMemberTaken(
  context: DraftContext,
  { file }: Region,
  method: Method,
  name: string,
): Promise<void> {
  const { owner, receiver } = method;
  const places = membersNamed(file.project, name)
    .filter((member) => member.owner && areRelated({ file, node: owner }, { file: member.file, node: member.owner }))
    .map((member) => member.file.cite(member.name, `${name} is declared here`));
  const access = receiver.occurrences.find(({ node }) => node.fills("attribute", "object"))?.node.next;
  if (places.length === 0 && access && owner.field("superclasses")) {
    const navigator = await capabilityFor(context.workspace, file.path, "navigation");
    const { items } = await navigator.completions(context, { path: file.path, offset: access.end }, ".");
    if (items.some(({ label }) => label === name)) places.push(file.cite(owner, `it inherits ${name}`));
  }
  guardMentions(context, basedpyright, [name]);
  if (places.length > 0)
    context.draft.object({
      name: "E_NAME_CONFLICT",
      problem: `The class, or one that it is related to, already has ${name}.`,
      remedy: "Choose another name.",
      places,
    });
}
