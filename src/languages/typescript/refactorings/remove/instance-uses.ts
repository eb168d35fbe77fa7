import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import type { Citation } from "../../../../plan/draft.js";
import type { Context } from "../../../language.js";
import { alternativesOf, propertiesNamed, refsOf } from "../../bindings/declaration-refs.js";
import { namePlaceOf } from "../../bindings/rebindings.js";
import { viewOf } from "../../compiler/compiler.js";
import { askEach, type Query } from "../../compiler/requests.js";
import { isEnumerated } from "../../syntax/enumeration.js";
import { unwrap, walk } from "../../syntax/nodes.js";
import type { Doomed } from "./doomed.js";

const NEVER_A_NAME = TypeFlags.NumberLike | TypeFlags.ESSymbolLike | TypeFlags.Undefined | TypeFlags.Null;

interface Suspect {
  object: ts.Node;
  /** Undefined where the object is enumerated, or filled from another. */
  key?: ts.Node;
}

/** The places that may reach a member of a class without its name: `object[key]`, and for a field, an enumeration. */
export function instanceUsesOf(context: Context, { symbol, declarations: [member] }: Doomed): Citation[] {
  const { name, path, nameSpan } = symbol;
  if (!member || !ts.isClassLikeDeclaration(member.parent) || name.startsWith("#")) return [];
  if (ts.isConstructorDeclaration(member)) return [];
  const view = viewOf(context);
  return view.openAll([...new Set([path, ...view.graph.dependentsOf([path])])]).flatMap((file) => {
    const { checker } = file.project;
    const suspects = suspectsIn(file.sourceFile, name, member);
    const reached = askEach(view.compiler.api, suspects, function* ({ object, key }) {
      const types = yield* alternativesOf(yield* checker.getTypeAtLocation.gen(object));
      const properties = yield* propertiesNamed(checker, types, name);
      return properties.length > 0 && (!key || (yield* mayHold(checker, key, name))) ? properties : [];
    });
    const isDoomed = (index: number): boolean =>
      refsOf(view, reached[index] ?? [])
        .map(namePlaceOf)
        .some((place) => place?.path === path && place.offset === nameSpan.start);
    return suspects
      .filter(({ object }, index) => isDoomed(index) && (file.path !== path || !covers(member, object)))
      .map(({ object, key }) => ({
        path: file.path,
        offset: object.getStart(),
        reason: key ? "looks a member up by a computed name" : "may read or set any of its fields",
      }));
  });
}

function suspectsIn(sourceFile: ts.SourceFile, name: string, member: ts.Node): Suspect[] {
  const isOwnKey = ts.isPropertyDeclaration(member) && member.initializer !== undefined;
  const isAccessor = ts.isAccessorDeclaration(member);
  const suspects: Suspect[] = [];
  walk(sourceFile, (node) => {
    if (ts.isElementAccessExpression(node) && maySpell(node.argumentExpression, name))
      suspects.push({ object: unwrap(node.expression), key: node.argumentExpression });
    if (isAccessor && ts.isCallExpression(node) && node.expression.getText() === "Object.assign" && node.arguments[0])
      suspects.push({ object: unwrap(node.arguments[0]) });
    if (isOwnKey && node !== sourceFile && isEnumerated(node) && unwrap(node) === node) suspects.push({ object: node });
  });
  return suspects;
}

/** A literal key is an ordinary use, and is found by its name. */
function maySpell(key: ts.Node, name: string): boolean {
  if (ts.isTemplateExpression(key)) return name.startsWith(key.head.text);
  if (ts.isBinaryExpression(key) && key.operatorToken.kind === ts.SyntaxKind.PlusToken && ts.isStringLiteral(key.left))
    return name.startsWith(key.left.text);
  return !ts.isNumericOrStringLikeLiteral(key);
}

function* mayHold(checker: Checker, key: ts.Node, name: string): Query<boolean> {
  const fits = (type: Type): boolean =>
    type.isStringLiteralType() ? type.value === name : !(type.flags & NEVER_A_NAME);
  return (yield* alternativesOf(yield* checker.getTypeAtLocation.gen(key))).some(fits);
}

function covers(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}
