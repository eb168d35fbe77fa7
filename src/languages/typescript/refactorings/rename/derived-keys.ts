import * as ts from "typescript/ast";
import type { DraftContext } from "../../../language.js";
import { occurrencesOf, type References } from "../../bindings/references.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";
import { Trials } from "../../trials.js";
import { respell, respellKey } from "./respell.js";

/**
 * The string in `pluck(user, "name")` and the key of a `Record<keyof User, string>` name the member only if the types
 * say so. So the rename is tried without them, and each that the compiler then refuses is renamed too.
 */
export async function followDerivedKeys(context: DraftContext, references: References, newName: string): Promise<void> {
  const { changes } = context.draft;
  const { candidates, family } = references;
  const renamed = new Set(occurrencesOf(references));
  const keys = candidates.filter(
    (each) =>
      !changes.editedSpans(each.path).some(({ start }) => start === each.start) &&
      (each.isComputedKey || (isQuoted(each.node) && each.local.length === 0)),
  );
  if (keys.length === 0) return;
  const { errors } = await new Trials(context).run(
    changes,
    keys.map(({ path }) => path),
  );
  const refused = keys.filter(({ path, node }) =>
    blamedStarts(node)
      .flatMap((offset) => changes.placesAfter({ path, offset }))
      .some(({ offset }) => errors.some((error) => error.path === path && error.start === offset)),
  );
  // A literal's key is a declaration too, with uses of its own.
  family.adopt(refused.flatMap(({ shorthand, local, outer }) => (shorthand ? outer : local)));
  for (const occurrence of occurrencesOf(references).filter((each) => !renamed.has(each))) {
    respell(changes, occurrence, family, newName);
    renamed.add(occurrence);
  }
  for (const occurrence of refused) if (!renamed.has(occurrence)) respellKey(changes, occurrence, newName);
}

/** Where the compiler may report a key that does not fit: at the key, or at what a string is a part of. */
function blamedStarts(key: ts.Node): number[] {
  if (!isQuoted(key)) return [key.getStart()];
  const { parent } = key;
  let whole: ts.Node | undefined = nameChildOf(ts.isJsxExpression(parent) ? parent.parent : parent);
  if (ts.isBinaryExpression(parent) || ts.isElementAccessExpression(parent)) whole = parent;
  if (ts.isLiteralTypeNode(parent)) whole = ts.findAncestor(parent, (node) => !ts.isUnionTypeNode(node.parent));
  return [key.getStart(), ...(whole ? [whole.getStart()] : [])];
}
