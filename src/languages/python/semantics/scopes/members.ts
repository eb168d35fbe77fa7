import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { isMisreadAssignment, UNPACKING } from "../../syntax/names.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";

/** A place that gives some object an attribute. */
export interface Member {
  file: SourceFile;
  name: TreeNode;
  /** `initial` is in a class body or a constructor; `store` is any other assignment. */
  role: "method" | "property" | "initial" | "store";
  /** The class that it is known to belong to. */
  owner: TreeNode | undefined;
}

const cache = new WeakMap<Project, Map<string, Member[]>>();

/** Types are seldom written, so attributes are told apart by name alone. */
export function membersNamed(project: Project, name: string): Member[] {
  const known = cache.get(project) ?? new Map<string, Member[]>();
  const members =
    known.get(name) ??
    project.mentioning(name).flatMap((file) => identifiersIn(file, name).flatMap((each) => memberAt(file, each) ?? []));
  cache.set(project, known.set(name, members));
  return members;
}

export function identifiersIn(file: SourceFile, name: string): readonly TreeNode[] {
  const { root } = file;
  return file.remember(`identifiers ${name}`, () =>
    findWord(root.source, name)
      .map((offset) => root.at(offset))
      .filter((node) => node.is("identifier")),
  );
}

/** Whether an expression is assigned to or deleted. */
export function isTarget(node: TreeNode): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (parent.is("as_pattern_target", "delete_statement")) return true;
  if (parent.is("type")) return isMisreadAssignment(parent.parent) && parent.parent?.parts[0] === parent;
  if (UNPACKING.test(parent.kind)) return isTarget(parent);
  return parent.is("assignment", "augmented_assignment", "for_statement", "for_in_clause") && parent.parts[0] === node;
}

function memberAt(file: SourceFile, name: TreeNode): Member | undefined {
  const parent = name.parent ?? name;
  if (name.fills("attribute", "attribute")) {
    if (!isTarget(parent)) return undefined;
    const method = name.closest("function_definition");
    const owner =
      method && /^(self|cls)$/.test(parent.parts[0]?.text ?? "") ? method.closest("class_definition") : undefined;
    const isInitial =
      owner && /^__(post_)?init__$/.test(method?.field("name")?.text ?? "") && parent.parts[0]?.text === "self";
    return { file, name, role: isInitial ? "initial" : "store", owner };
  }
  const isDefinition = name.fills("function_definition", "name") || name.fills("class_definition", "name");
  const owner = isDefinition ? classOf(parent) : isTarget(name) ? classOf(name) : undefined;
  if (!owner) return undefined;
  if (!parent.is("function_definition")) return { file, name, role: "initial", owner };
  const isProperty = decoratorsOf(parent).some((each) => /property|[gs]etter|deleter/.test(calledNameOf(each)));
  return { file, name, role: isProperty ? "property" : "method", owner };
}
