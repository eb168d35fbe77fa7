//   type Pair<T> = [T, T];
//   function swap(pair: Pair<number>) {}       →       function swap(pair: [number, number]) {}

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { declarationOf } from "../../../../model/target.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { Linkage } from "../../rewrite/linkage.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { isReadAtRunTime, typeTextIn } from "../../rewrite/type-nodes.js";
import { isInJavaScript } from "../../rewrite/typing.js";
import { isInside } from "../../scopes/nesting.js";
import { declaredIn, freeUsesIn, isExported, lookUp, usesIn, variableOf } from "../../scopes/variables.js";
import { cannot, objectTo, warnAt } from "../../semantics/objections.js";
import { inEvaluationOrder } from "../../semantics/uses/calls.js";
import { findUses } from "../../semantics/uses/symbol-uses.js";
import { hasModifier, nodeAt, walk } from "../../syntax/nodes.js";
import { Transplant } from "./transplant.js";

type Declaration = ts.TypeAliasDeclaration | ts.InterfaceDeclaration;
type Reference = ts.TypeReferenceNode | ts.ImportTypeNode | ts.ExpressionWithTypeArguments;

export async function inlineType(
  context: DraftContext,
  { target, inlineAll }: Omit<InlineRequest, "kind">,
): Promise<void> {
  const { path, nameSpan } = declarationOf(target);
  const { name } = target;
  const view = viewOf(context);
  const declaration = nodeAt(view.open(path).sourceFile, nameSpan.start).parent;
  if (
    (!ts.isTypeAliasDeclaration(declaration) && !ts.isInterfaceDeclaration(declaration)) ||
    isInJavaScript(declaration)
  )
    throw new MortiseError("E_INVALID_ARGUMENT", `${name} is no type alias or interface. Leave kind out.`, {
      symbol: name,
    });
  const found = await findUses(context, { path, ...nameSpan });
  const references = inEvaluationOrder([...new Set(found.uses.flatMap((use) => referenceAround(use) ?? []))]);
  assertReplaceable(context, declaration, found.declarations, references);

  const pointed = nodeAt(view.open(target.site.path).sourceFile, target.site.start);
  const isAtDeclaration = target.atDeclaration || pointed.parent === declaration;
  const atUse = references.find((each) => isInside(pointed, each));
  const chosen = atUse ? [atUse] : references.filter((each) => each.getSourceFile() === pointed.getSourceFile());
  const sites = isAtDeclaration || inlineAll ? references : chosen;
  const forbidsUnused =
    sites.length === references.length && view.projectOf(path).spec.config?.options.noUnusedLocals === true;
  const isExposed = found.links.length > 0 || hasModifier(declaration, ts.SyntaxKind.ExportKeyword);
  const removes = isAtDeclaration ? inlineAll !== false : inlineAll === true || (forbidsUnused && !isExposed);

  const rewriter = new Rewriter(context);
  const linkage = new Linkage(context, declaration.getSourceFile());
  const parameters = declaration.typeParameters ?? [];
  const parts = ts.isTypeAliasDeclaration(declaration) ? [declaration.type] : [...declaration.members];
  // The name of the declaration puts its type parameters inside the code, where they are no free names.
  const code = [
    ...parts,
    ...parameters.map((each) => each.name),
    ...parameters.flatMap((each) => each.defaultType ?? []),
  ];
  const transplant = code.length > 0 ? new Transplant(rewriter, linkage, code, sites) : undefined;
  for (const site of sites) {
    const fork = rewriter.fork();
    const settle = transplant?.prepare(fork, site);
    const text = instantiate(fork, declaration, site);
    settle?.(text);
    rewriter.replace(site, text);
  }
  if (removes) {
    // A value of the same name keeps its imports and exports.
    const value = lookUp(name, declaration);
    const isImported = value && (isExported(value) || usesIn(parts).some(({ variable }) => variable === value));
    if (found.declarations.length === 1 || (value && !isImported)) for (const link of found.links) linkage.unlink(link);
    linkage.remove(declaration);
    if (isExposed)
      warnAt(context, "export_removed", [
        declaration,
        `${name} was exported. Code outside this workspace that imports it will break.`,
      ]);
  }
  rewriter.commit();
  linkage.commit(sites.map((site) => site.getSourceFile()));
  context.draft.bindVariable(name);
}

function referenceAround(use: ts.Node): Reference | undefined {
  const { parent } = use;
  if (ts.isTypeReferenceNode(parent) || (ts.isImportTypeNode(parent) && !parent.isTypeOf)) return parent;
  const isHeritage = ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent);
  return isHeritage ? parent : undefined;
}

function assertReplaceable(
  context: DraftContext,
  declaration: Declaration,
  declarations: readonly ts.Node[],
  references: readonly Reference[],
): void {
  const refuse = (node: ts.Node | undefined, reason: string): void => {
    const concern = {
      problem: `${declaration.name.text} needs its name.`,
      remedy: "Inline only a type that is declared once, and stands alone.",
    };
    if (node) throw cannot(context, concern, [node, reason]);
  };
  refuse(
    references.find((each) => isInside(each, declaration)),
    "refers to itself",
  );
  if (ts.isTypeAliasDeclaration(declaration)) return;
  refuse(
    declarations.find(
      (each) => each !== declaration && (ts.isInterfaceDeclaration(each) || ts.isClassDeclaration(each)),
    ),
    "declares it too",
  );
  refuse(declaration.heritageClauses?.[0], "gives it more members");
  walk(declaration, (node) => refuse(ts.isThisTypeNode(node) ? node : undefined, "means the interface"));
}

/** The definition, with the site's type arguments in the place of its parameters. */
function instantiate(fork: Rewriter, declaration: Declaration, site: Reference): Pieces {
  const { context } = fork;
  const object = (reason: string): void =>
    objectTo(
      context,
      {
        problem: `${declaration.name.text} would not mean the same where it is used.`,
        remedy: "Inline only the other uses, by their position.",
      },
      [site, reason],
    );
  const inner = new Set(
    declaredIn(declaration)
      .filter((each) => each.scope !== declaration && each.kind === "type-parameter")
      .map(({ name }) => name),
  );
  let whole: ts.Node | undefined = ts.isTypeAliasDeclaration(declaration) ? declaration.type : undefined;
  const given = [...(site.typeArguments ?? [])];
  for (const [index, parameter] of (declaration.typeParameters ?? []).entries()) {
    const argument = given[index] ?? parameter.defaultType;
    if (!argument) continue;
    const text = fork.textOf(argument);
    if (given[index] && freeUsesIn(argument).some(({ node }) => inner.has(node.text)))
      object("has an argument whose name the definition declares too");
    for (const { node } of variableOf(parameter.name)?.uses ?? []) {
      if (isSpreadOver(context, node.parent, argument))
        object("has an argument that only a type parameter takes apart");
      if (node.parent === whole) whole = argument;
      fork.replace(node.parent, typeTextIn(node.parent, argument, text));
    }
  }
  if (isReadAtRunTime(context, site) && whole && ts.isTypeReferenceNode(whole))
    object("is recorded as decorator metadata, which would change");
  if (ts.isHeritageClause(site.parent) && !(whole && ts.isTypeReferenceNode(whole))) object("can only be a name");
  if (ts.isTypeAliasDeclaration(declaration)) {
    const { type } = declaration;
    // A union that starts on a line of its own keeps it.
    const isTall =
      /^\s*\n\s*$/.test(type.getSourceFile().text.slice(type.pos, type.getStart())) && /\n/.test(type.getText());
    const text = fork.textOf(type);
    return typeTextIn(site, whole ?? type, isTall ? fork.indented(text, site) : text);
  }
  return fork.textOf({ file: declaration.getSourceFile(), start: declaration.members.pos - 1, end: declaration.end });
}

/** `T extends U ? … : …` and `{ [K in keyof T]: … }` go through a union, or an array, only where T is a type parameter. */
function isSpreadOver(context: DraftContext, use: ts.Node, argument: ts.TypeNode): boolean {
  const { parent } = use;
  const isChecked = ts.isConditionalTypeNode(parent) && parent.checkType === use;
  const isMapped =
    ts.isTypeOperatorNode(parent) &&
    ts.isMappedTypeNode(parent.parent.parent) &&
    ts.isTypeParameterDeclaration(parent.parent);
  if (!isChecked && !isMapped) return false;
  const checker = checkerAt(context, argument);
  const type = checker.getTypeFromTypeNode(argument);
  if (type.isTypeParameter()) return false;
  if (type.flags & (TypeFlags.Union | TypeFlags.Never | TypeFlags.Instantiable)) return true;
  return (
    isMapped &&
    (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection)) ||
      checker.isArrayType(type) ||
      checker.isTupleType(type))
  );
}
