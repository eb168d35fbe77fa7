// Where a program puts a name together, no edit can follow a rename.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { ancestryOf, type ClassSite, heirsOf } from "../../semantics/scopes/classes.js";
import { assignedValueOf, calledNameOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import type { Renaming } from "./renaming.js";

/** `getattr(self, f"visit_{kind}")` */
export function objectToBuiltMemberNames(renaming: Renaming, classes: readonly ClassSite[]): void {
  const related = classes.flatMap(heirsOf).flatMap(ancestryOf);
  for (const { file, node } of new Map(related.map((site) => [site.node, site])).values()) {
    for (const call of node.text.includes("getattr") ? node.descendants("call") : [])
      if (calledNameOf(call) === "getattr") objectIfBuilt(renaming, file, argumentsOf(call)[1]);
  }
}

/** `globals()[f"run_{command}"]` */
export function objectToBuiltGlobalNames(renaming: Renaming, file: SourceFile): void {
  for (const { node } of file.names.resolve(file.names.module, "globals").occurrences) {
    const holder = node.parent?.parent;
    objectIfBuilt(renaming, file, holder?.is("subscript") ? holder.parts[1] : holder?.next?.parts[0]);
  }
}

function objectIfBuilt({ context, name }: Renaming, file: SourceFile, given: TreeNode | undefined): void {
  const values = file.names.at(given)?.variable.writes.map((write) => assignedValueOf(write.node)) ?? [given];
  const mayGiveName = (value: TreeNode | undefined): boolean => {
    const prefix = /^f?["'](\w+)(\{|%s|["']\s*\+)/.exec(value?.text ?? "")?.[1];
    if (prefix === undefined || prefix === name || !name.startsWith(prefix)) return false;
    // So many names start with an underscore that the rest must be in sight.
    return prefix !== "_" || new RegExp(`["']${name.slice(1)}["']`).test(file.root.source);
  };
  if (!given || !values.some(mayGiveName)) return;
  objectAsUnsafe(
    context,
    `${name} may be looked up by a name that is put together.`,
    "Keep the name, or pass force and change what is looked up.",
    file.cite(given, "it is put together here"),
  );
}
