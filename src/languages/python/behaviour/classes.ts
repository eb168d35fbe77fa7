import type { TreeNode } from "../../tree-sitter/tree.js";
import type { SourceFile } from "../project.js";
import { calledNameOf } from "../syntax/nodes.js";
import { identifiersIn } from "./members.js";

export interface ClassSite {
  file: SourceFile;
  node: TreeNode;
}

/** A class and the classes of the workspace that it inherits from. */
export function ancestryOf(site: ClassSite): ClassSite[] {
  return closure(site, basesOf);
}

/** Whether one object can be an instance of both: one inherits from the other, or a third from both. */
export function areRelated(a: ClassSite, b: ClassSite): boolean {
  return closure(a, subclassesOf).some((each) => ancestryOf(each).some(({ node }) => node === b.node));
}

/** The workspace classes that an expression such as `Till` or `shop.Till[T]` may name. */
export function classesNamedBy(file: SourceFile, expression: TreeNode | undefined): ClassSite[] {
  const spelled = calledNameOf(expression);
  const variable = file.names.at(expression?.is("subscript") ? expression.parts[0] : expression)?.variable;
  const own = variable?.writes.flatMap(({ node }) =>
    node.fills("class_definition", "name") && node.parent ? { file, node: node.parent } : [],
  );
  if (own?.length || !/^\p{ID_Continue}+$/u.test(spelled)) return own ?? [];
  const [entry] = variable ? file.importsOf(variable) : [];
  if (entry && !file.moduleOf(entry)) return [];
  const name = entry?.imported ?? spelled;
  const found = file.project
    .mentioning(name)
    .flatMap((other) =>
      identifiersIn(other, name).flatMap((each) =>
        each.fills("class_definition", "name") && each.parent ? { file: other, node: each.parent } : [],
      ),
    );
  const direct = found.filter((each) => entry && file.filesOf(entry).includes(each.file.path));
  return direct.length > 0 ? direct : found;
}

function basesOf({ file, node }: ClassSite): ClassSite[] {
  return node.field("superclasses")?.parts.flatMap((base) => classesNamedBy(file, base)) ?? [];
}

function subclassesOf({ file, node }: ClassSite): ClassSite[] {
  return file.project
    .mentioning(node.field("name")?.text ?? "")
    .flatMap((other) => other.root.descendants("class_definition").map((each) => ({ file: other, node: each })))
    .filter((each) => basesOf(each).some((base) => base.node === node));
}

function closure(start: ClassSite, step: (site: ClassSite) => ClassSite[]): ClassSite[] {
  const found = new Map([[start.node, start]]);
  for (const site of found.values())
    for (const next of step(site)) if (!found.has(next.node)) found.set(next.node, next);
  return [...found.values()];
}
