import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import { quoting } from "../../../../plan/draft.js";
import { listSome } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../api/language.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { keySideOf, type Occurrence } from "../../semantics/bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { type KeyInPath, keysInPaths } from "../../semantics/uses/key-paths.js";
import type { Uses } from "../../semantics/uses/search.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";
import { Trials } from "../../verification/trials.js";
import { isRespelled, respell, respellKey } from "./respell.js";

type Key = Occurrence | KeyInPath;

/**
 * The strings in `pluck(user, "name")` and `get("user.name")` and the key of a `Record<keyof User, string>` name the
 * member only if the types say so. So the rename is tried without them, and each that the compiler then refuses is
 * renamed too.
 */
export async function followDerivedKeys(context: DraftContext, uses: Uses, newName: string): Promise<void> {
  const { changes } = context.draft;
  const { view, name, references, shapes } = uses;
  const { candidates, family } = references;
  const renamed = new Set(occurrencesOf(references));
  const keys = candidates.filter(
    (each) => (each.isComputedKey || (isQuoted(each.node) && each.local.length === 0)) && !isRespelled(changes, each),
  );
  const paths = keysInPaths(view, name, [...shapes.files, ...shapes.skipped]);
  if (keys.length + paths.length === 0) return;
  const blamed = new Map<Key, Place[]>(
    [...keys, ...paths].map((key) => [key, [key, ...usesOfConstant(view, key)].flatMap(blamedPlaces)]),
  );
  const files = [...blamed.values()].flat().map(({ path }) => path);
  const { errors } = await new Trials(context).run(changes, files);
  const isRefused = (key: Key): boolean =>
    (blamed.get(key) ?? [])
      .flatMap((place) => changes.placesAfter(place))
      .some(({ path, offset }) => errors.some((error) => error.path === path && error.start === offset));
  const refused = keys.filter(isRefused);
  for (const { path, start, end } of paths.filter(isRefused)) changes.replace({ path, start, end }, newName);
  // A literal's key is a declaration too, with uses of its own.
  family.adopt(refused.flatMap(keySideOf));
  for (const occurrence of occurrencesOf(references).filter((each) => !renamed.has(each))) {
    respell(changes, occurrence, family, newName);
    renamed.add(occurrence);
  }
  for (const occurrence of refused) if (!renamed.has(occurrence)) respellKey(changes, occurrence, newName);
}

/** A union or a list that spells the keys by hand may be data, so it is not renamed, and may then no longer fit. */
export function foreseeSpelledKeys({ draft }: DraftContext, { candidates, name }: References, newName: string): void {
  const isListed = ({ parent }: ts.Node): boolean =>
    ts.isLiteralTypeNode(parent) || ts.isArrayLiteralExpression(parent);
  const spelled = candidates.filter(
    (each) => isQuoted(each.node) && isListed(each.node) && !isRespelled(draft.changes, each),
  );
  if (spelled.length === 0) return;
  draft.foreseen = {
    advice: `${name} is also spelled out in ${listSome([...new Set(spelled.map(({ path }) => path))])}, where it may be data. If it should change there too, edit it with a further step on this plan's base_plan_id.`,
    explains: quoting([name, newName]),
  };
}

/** In `const KEY = "name"`, the string is refused where KEY is used. */
function usesOfConstant(view: CompilerView, { node, path }: Key): Occurrence[] {
  const { parent } = withWrappers(node);
  const isValue = isQuoted(node) && ts.isVariableDeclaration(parent);
  const constant = isValue ? occurrenceAt(view, { path, offset: parent.name.getStart() }) : undefined;
  return constant ? occurrencesOf(findReferences(view, constant)) : [];
}

/** Where the compiler may report a key that does not fit: at the key, or at what it is a part of. */
function blamedPlaces({ node: key, path }: Key): Place[] {
  const value = ts.findAncestor(key, (node) => !ts.isConditionalExpression(node.parent)) ?? key;
  const { parent } = value;
  const isText = isQuoted(key) || ts.isTemplateExpression(key);
  let whole = isText ? nameChildOf(ts.isJsxExpression(parent) ? parent.parent : parent) : undefined;
  if (ts.isBinaryExpression(parent) || ts.isElementAccessExpression(parent)) whole = parent;
  if (ts.isLiteralTypeNode(parent)) whole = ts.findAncestor(parent, (node) => !ts.isUnionTypeNode(node.parent));
  return [key, value, whole ?? key].map((node) => ({ path, offset: node.getStart() }));
}
