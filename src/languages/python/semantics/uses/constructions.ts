import type { TreeNode } from "../../../shared/tree/tree.js";
import { calledNameOf } from "../../syntax/nodes.js";
import { argumentsOf, isByName } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite, heirsOf } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import type { Callers } from "./callable.js";
import { allUsesOf, type Use } from "./users.js";

const OWN_CLASS = /^(cls|type\(self\)|self\.__class__)$/;
const ONLY_INSPECTS = /^(isinstance|issubclass|super|cast|raises|warns|TypeVar|assertRaises\w*|assertIsInstance)$/;
const MARKER_BASES = /^(Generic|Protocol|ABC|object)$/;

/** What runs the `__init__` of a class: calls of it, of the heirs that have none of their own, and of `super()`. */
export function constructionsOf(owner: ClassSite, byName: boolean): Callers {
  const found: Callers = { calls: [], obstacles: [] };
  const constructors = new Set(membersNamed(owner.file.project, "__init__").map((member) => member.owner));
  const leadsHere = (ancestry: readonly ClassSite[]): boolean =>
    ancestry.find(({ node }) => constructors.has(node))?.node === owner.node;
  const isBuiltHere = (site: ClassSite): boolean => leadsHere(ancestryOf(site));
  const heirs = heirsOf(owner);

  for (const heir of heirs.filter(isBuiltHere)) {
    for (const use of usesOfClass(heir)) follow(found, use);
    if (heir.node !== owner.node && heir.node.parent?.is("decorated_definition"))
      found.obstacles.push(heir.file.cite(heir.node, "its decorator may write another __init__"));
  }
  for (const site of new Map(heirs.flatMap(ancestryOf).map((each) => [each.node, each])).values()) {
    const instances = heirsOf(site);
    const hasOneLine = instances.every(hasSingleBase);
    for (const node of site.node.descendants("call").filter((each) => each.closest("class_definition") === site.node)) {
      const callee = node.parts[0]?.text ?? "";
      const isSuper = /^super\(.*\)\.__init__$/.test(callee);
      if ((!isSuper && !OWN_CLASS.test(callee)) || (!byName && argumentsOf(node).every(isByName))) continue;
      const outcomes = isSuper ? [leadsHere(ancestryOf(site).slice(1))] : instances.map(isBuiltHere);
      if (hasOneLine && outcomes.every(Boolean)) found.calls.push({ file: site.file, node, passesReceiver: false });
      else if (!hasOneLine || outcomes.some(Boolean))
        found.obstacles.push(site.file.cite(node, "this may run this __init__ or another"));
    }
  }
  return found;
}

/** With several bases, which `__init__` comes next depends on the class of the object. */
function hasSingleBase({ node }: ClassSite): boolean {
  const bases = node.field("superclasses")?.parts ?? [];
  return bases.filter((base) => !isByName(base) && !MARKER_BASES.test(calledNameOf(base))).length <= 1;
}

function usesOfClass({ file, node }: ClassSite): Use[] {
  const variable = file.names.at(node.field("name"))?.variable;
  if (!variable) return [];
  const { name, scope } = variable;
  const asMember = (scope.kind === "class" ? file.project.mentioning(name) : []).flatMap((user) =>
    identifiersIn(user, name).flatMap((each) =>
      each.parent && each.fills("attribute", "attribute") ? { file: user, node: each.parent } : [],
    ),
  );
  return [...allUsesOf(file, variable).uses, ...asMember];
}

function follow(found: Callers, { file, node }: Use): void {
  const { parent } = node;
  if (!parent) return;
  const isExplicit = node.fills("attribute", "object") && calledNameOf(parent) === "__init__";
  const callee = isExplicit || node.fills("subscript", "value") ? parent : node;
  if (callee.parent && callee.fills("call", "function"))
    found.calls.push({ file, node: callee.parent, passesReceiver: isExplicit });
  else if (isExplicit || !isOnlyType(callee)) found.obstacles.push(file.cite(node, "it is used as a value here"));
}

/** A class in one of these places is never called with arguments. */
function isOnlyType(node: TreeNode): boolean {
  const { parent } = node;
  if (node.is("string_content") || node.fills("attribute", "object") || node.closest("type", "case_pattern"))
    return true;
  if (parent?.is("tuple", "binary_operator", "as_pattern", "keyword_argument", "subscript")) return isOnlyType(parent);
  if (parent?.is("argument_list"))
    return parent.fills("class_definition", "superclasses") || ONLY_INSPECTS.test(calledNameOf(parent.parent));
  return parent?.is("except_clause", "raise_statement", "comparison_operator") === true;
}
