import * as ts from "typescript/ast";
import type { ChangeSet, NewText } from "../../../../plan/change-set.js";
import { variableOf } from "../../scopes/variables.js";
import type { NameFamily } from "../../semantics/bindings/name-family.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";

/** Writes the new name at an occurrence. A shorthand of which only one side is renamed is spelled out. */
export function respell(changes: ChangeSet, occurrence: Occurrence, family: NameFamily, newName: string): void {
  const text = spelling(occurrence, family.includes(occurrence.local), family.includes(occurrence.outer), newName);
  if (text) changes.replace(occurrence, text);
}

/** For a key that the compiler ties to no declaration. */
export function respellKey(changes: ChangeSet, key: Occurrence, newName: string): void {
  changes.replace(key, key.shorthand ? [`${newName}: `, changes.copyOf(key)] : newName);
}

/** It scans the file's edits, so ask it last. */
export function isRespelled(changes: ChangeSet, { path, start }: Occurrence): boolean {
  return changes.editedSpans(path).some((span) => span.start === start);
}

function spelling(
  { path, start, node, shorthand }: Occurrence,
  renamesLocal: boolean,
  renamesOuter: boolean,
  newName: string,
): NewText | undefined {
  const origin = { path, offset: start };
  const local = { text: renamesLocal ? newName : node.text, origin };
  const outer = { text: renamesOuter ? newName : node.text, origin };
  if (!shorthand || renamesLocal === renamesOuter) return renamesLocal ? local : undefined;
  if (shorthand === "property" && renamesOuter && bindsNothing(node)) return newName;
  if (shorthand === "property") return [outer, ": ", local];
  return shorthand === "import" ? [outer, " as ", local] : [local, " as ", outer];
}

/** A pattern in a signature without a body, where the compiler does not allow `{ key: name }`. */
function bindsNothing(name: ts.Node): boolean {
  const holder = ts.findAncestor(name.parent, (each) => !ts.isBindingElement(each) && !ts.isBindingPattern(each));
  if (!holder || !ts.isParameterDeclaration(holder)) return false;
  return !(holder.parent as { body?: ts.Node }).body && variableOf(name)?.uses.length === 0;
}
