import type { TreeNode } from "../../../shared/tree/tree.js";
import { hasStandardClassMember } from "../../modules/standard-library.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf } from "../../syntax/nodes.js";
import { identifiersIn } from "./members.js";

export interface ClassSite {
  file: SourceFile;
  node: TreeNode;
}

/** A class and the classes of the workspace that it inherits from. */
export function ancestryOf(site: ClassSite): ClassSite[] {
  return closure(site, basesOf);
}

/** A class and the classes of the workspace that inherit from it. */
export function heirsOf(site: ClassSite): ClassSite[] {
  return closure(site, subclassesOf);
}

/** The classes from outside the workspace that a class inherits from, such as `threading.Thread`. */
export function libraryBasesOf(site: ClassSite): (ClassSite & { name: string })[] {
  return ancestryOf(site).flatMap(({ file, node }) =>
    (node.field("superclasses")?.parts ?? []).flatMap((base) => {
      const named = base.is("subscript") ? base.parts[0] : base;
      const isBuiltIn = file.names.at(named)?.variable.writes.length === 0;
      const name = isBuiltIn ? `builtins.${named?.text}` : libraryNameOf(file, named);
      return name === undefined ? [] : { file, node: base, name };
    }),
  );
}

/** The base class from Python's own library that has a member of this name. */
export function libraryBaseWith(site: ClassSite, member: string): string | undefined {
  return libraryBasesOf(site).find(({ name }) => hasStandardClassMember(name, member))?.name;
}

/** Whether one object can be an instance of both: one inherits from the other, or a third from both. */
export function areRelated(a: ClassSite, b: ClassSite): boolean {
  return heirsOf(a).some((each) => ancestryOf(each).some(({ node }) => node === b.node));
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
  const found = file.remember(`classes named ${name}`, () =>
    file.project
      .mentioning(name)
      .flatMap((other) =>
        identifiersIn(other, name).flatMap((each) =>
          each.fills("class_definition", "name") && each.parent ? { file: other, node: each.parent } : [],
        ),
      ),
  );
  const direct = found.filter((each) => entry && file.filesOf(entry).includes(each.file.path));
  return direct.length > 0 ? direct : found;
}

function basesOf({ file, node }: ClassSite): ClassSite[] {
  return file.remember(
    `bases ${node.start}`,
    () => node.field("superclasses")?.parts.flatMap((base) => classesNamedBy(file, base)) ?? [],
  );
}

function subclassesOf({ file, node }: ClassSite): ClassSite[] {
  return file.remember(`subclasses ${node.start}`, () =>
    file.project
      .mentioning(node.field("name")?.text ?? "")
      .flatMap((other) =>
        other.remember("classes", () =>
          other.root.descendants("class_definition").map((each) => ({ file: other, node: each })),
        ),
      )
      .filter((each) => basesOf(each).some((base) => base.node === node)),
  );
}

function closure(start: ClassSite, step: (site: ClassSite) => ClassSite[]): ClassSite[] {
  const found = new Map([[start.node, start]]);
  for (const site of found.values())
    for (const next of step(site)) if (!found.has(next.node)) found.set(next.node, next);
  return [...found.values()];
}
