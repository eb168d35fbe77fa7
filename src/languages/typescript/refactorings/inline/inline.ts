import * as ts from "typescript/ast";
import { declarationOf } from "../../../../model/target.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { requiredBy } from "../../modules/module-references.js";
import { checkDirectives } from "../../rewrite/directives.js";
import { isInside, isInType } from "../../scopes/nesting.js";
import { cannot, warnAt } from "../../semantics/objections.js";
import { isOnlyCalled } from "../../semantics/uses/callbacks.js";
import { callOf, inEvaluationOrder } from "../../semantics/uses/calls.js";
import { assignedValueOf } from "../../semantics/uses/signatures.js";
import { findUses, type SymbolUses } from "../../semantics/uses/symbol-uses.js";
import { bare, hasModifier, nodeAt } from "../../syntax/nodes.js";
import { inlineFunction } from "./function.js";
import type { Inlining } from "./inlining.js";
import { inlineVariable } from "./variable.js";

export async function inline(context: DraftContext, { kind, target, inlineAll }: InlineRequest): Promise<void> {
  const { path, nameSpan } = declarationOf(target);
  await context.task.checkpoint("Loading the project");
  const view = viewOf(context);
  const declaration = nodeAt(view.open(path).sourceFile, nameSpan.start);
  if (ts.isModifier(declaration) && ts.isFunctionDeclaration(declaration.parent)) {
    const concern = {
      problem: "The uses of a function without a name cannot be found.",
      remedy: "Name the function first.",
    };
    throw cannot(context, concern, [declaration.parent, "has no name"]);
  }
  const found = keepingDefaultExport(declaration.parent, await findUses(context, { path, ...nameSpan }));
  const values = inEvaluationOrder(found.uses.filter((use) => !isInType(use)));
  const pointed = nodeAt(view.open(target.site.path).sourceFile, target.site.start);
  const atUse = target.atDeclaration ? undefined : values.find((use) => isInside(pointed, use));
  // At an import, "that use" can only mean those of the file.
  const chosen = atUse ? [atUse] : values.filter((use) => use.getSourceFile() === pointed.getSourceFile());
  const isAtDeclaration = target.atDeclaration || found.declarations.includes(pointed.parent);
  const sites = isAtDeclaration || inlineAll ? values : chosen;

  const loading = sites.find((use) => requiredBy(bare(use)) !== undefined);
  if (loading) {
    const concern = {
      problem: `A use of ${target.name} also loads its module.`,
      remedy: "Require it into a constant first.",
    };
    throw cannot(context, concern, [loading, "would no longer run"]);
  }
  const typeUse = found.uses.find(isInType);
  // A project that forbids unused variables would not compile with one left behind.
  const mustNotLinger =
    sites.length === values.length && view.projectOf(path).spec.config?.options.noUnusedLocals === true;
  const isToGo = isAtDeclaration
    ? inlineAll !== false
    : inlineAll === true || (mustNotLinger && !isExposed(declaration.parent, found.links));
  if (isToGo && typeUse)
    warnAt(context, "declaration_kept", [typeUse, `${target.name} stays, since a type refers to it.`]);
  const inlining: Inlining = {
    ...found,
    name: target.name,
    declaration: ts.isIdentifier(declaration) || ts.isPrivateIdentifier(declaration) ? declaration.parent : declaration,
    uses: values,
    sites,
    removes: isToGo && !typeUse,
    keeps: (isAtDeclaration && inlineAll === false) || typeUse !== undefined,
  };
  if (inlining.removes && isExposed(inlining.declaration, found.links)) {
    const message = `${target.name} was exported. Code outside this workspace that imports it will break.`;
    warnAt(context, "export_removed", [declaration, message]);
  }

  const callee = calleeOf(inlining);
  const isDeclaredAsFunction = callee !== undefined && !isExpression(callee);
  if (kind === "function" && !callee) {
    const message = `${target.name} is not a function with a body. To inline its value, use the kind "variable".`;
    throw new MortiseError("E_NOT_CALLABLE", message, { symbol: target.name });
  }
  if (kind !== "function" && isDeclaredAsFunction) {
    throw new MortiseError("E_INVALID_ARGUMENT", `${target.name} is a function. Use the kind "function".`);
  }
  const isOnlyRun = sites.every((use) => callOf(use) || isOnlyCalled(context, use));
  if (callee && (isDeclaredAsFunction || isOnlyRun || (kind === "function" && sites.length > 1)))
    await inlineFunction(context, inlining, callee);
  else await inlineVariable(context, inlining);
  context.draft.bindVariable(target.name);
  checkDirectives(context);
}

/** A default export that no file names is for whatever loads the module, so it stays and gets the value. */
function keepingDefaultExport(declaration: ts.Node, found: SymbolUses): SymbolUses {
  const [link, ...others] = found.links;
  const value = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  if (!value || isExpression(bare(value)) || !link || !ts.isExportAssignment(link.parent) || others.length > 0)
    return found;
  const isLocal = found.uses.every((use) => use.getSourceFile() === link.getSourceFile());
  return isLocal ? { ...found, uses: [...found.uses, link], links: [] } : found;
}

/** The declaration's own function, or the implementation of its overloads. */
function calleeOf({ declaration, declarations }: Inlining): ts.FunctionLikeDeclaration | undefined {
  if (
    ts.isFunctionDeclaration(declaration) ||
    ts.isMethodDeclaration(declaration) ||
    ts.isMethodSignatureDeclaration(declaration)
  ) {
    const bodies = [declaration, ...declarations].filter(ts.isFunctionLikeDeclaration).filter(({ body }) => body);
    return bodies.find(({ parent }) => parent === declaration.parent) ?? bodies[0];
  }
  const assigned = ts.isParameterDeclaration(declaration) ? undefined : assignedValueOf(declaration);
  const value = assigned && bare(assigned);
  return value && isExpression(value) ? value : undefined;
}

function isExpression(node: ts.Node): node is ts.ArrowFunction | ts.FunctionExpression {
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

function isExposed(declaration: ts.Node, links: readonly ts.Node[]): boolean {
  const holder = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return links.length > 0 || hasModifier(holder, ts.SyntaxKind.ExportKeyword);
}
