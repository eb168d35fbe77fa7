import type { SymbolSubject } from "../../../../plan/subject.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import type { Exposure } from "../../../api/gaps.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { ancestryOf, type ClassSite, heirsOf } from "../scopes/classes.js";
import { type Member, membersNamed } from "../scopes/members.js";

/** A name where it is declared, and how other code can reach it. */
export interface Declared {
  file: SourceFile;
  /** The identifier. */
  node: TreeNode;
  name: string;
  exposure: Exposure;
  variable: Variable | undefined;
  member: Member | undefined;
  /** Its `def` or `class`; for a parameter, its function. */
  definition: TreeNode | undefined;
}

export function declaredAt(snapshot: Snapshot, site: SymbolSubject["site"]): Declared {
  const file = projectOf(snapshot).file(site.path);
  const given = file.root.covering(site);
  const variable = file.names.at(given)?.variable;
  const node = file.names.at(given)?.access === "read" ? (variable?.writes[0]?.node ?? given) : given;
  const name = node.text;
  const isMember = variable ? variable.scope.kind === "class" : node.fills("attribute", "attribute");
  const member = isMember ? membersNamed(file.project, name).find((each) => each.name === node) : undefined;
  const isParameter = variable?.scope.kind === "function" && node.closest("parameters")?.parent === variable.scope.node;
  const isDefinition = node.fills("function_definition", "name") || node.fills("class_definition", "name");
  const isGlobal = variable?.scope === file.names.module;
  return {
    file,
    node,
    name,
    exposure: isMember ? "member" : isParameter ? "parameter" : isGlobal ? "export" : "local",
    variable,
    member,
    definition: isParameter ? variable.scope.node : isDefinition ? node.parent : undefined,
  };
}

/** The classes whose code may have an object with this member as `self`. */
export function holdersOf({ file, member }: Pick<Declared, "file" | "member">): ClassSite[] {
  const owner = member?.owner;
  if (!owner) return [];
  return file.remember(`holders ${owner.start}`, () => {
    const related = heirsOf({ file, node: owner }).flatMap(ancestryOf);
    return [...new Map(related.map((site) => [site.node, site])).values()];
  });
}

/** Whether it is data, which `vars` and serializers list, and not a method. */
export function isField({ member, definition }: Declared): boolean {
  return member !== undefined && definition === undefined;
}
