import * as ts from "typescript/ast";
import { findWord } from "../../../workspace/mentions.js";
import { bindingsOfStatement, type ImportBinding, topLevelStatementOf } from "../modules/import-bindings.js";
import type { ProjectLayout } from "../projects/layout.js";
import { functionOf } from "../scopes/nesting.js";
import { variableOf } from "../scopes/variables.js";
import { isJavaScript } from "../syntax/file-types.js";
import { isValueUse } from "./decorator-metadata.js";
import type { ResolvedReference } from "./resolution.js";

/**
 * Whether a reference runs its module when the file that holds it loads. TypeScript drops an import whose names are
 * not used as values. `remains` says which bindings and uses to count, to ask the same of the file as it will be.
 */
export function loadsAtOnce(
  layout: ProjectLayout,
  { path, kind, node, isTypeOnly, targets }: ResolvedReference,
  remains: (node: ts.Node) => boolean = () => true,
): boolean {
  if (isTypeOnly || !remains(node) || !["import", "export", "require"].includes(kind)) return false;
  if (ts.isCallExpression(node) && !ts.isSourceFile(functionOf(node))) return false;
  const isAlwaysKept = ts.isCallExpression(node) || keepsEveryImport(layout, path);
  if (ts.isExportDeclaration(node) && node.exportClause && ts.isNamedExports(node.exportClause))
    return isAlwaysKept || node.exportClause.elements.some((each) => !each.isTypeOnly);
  const bindings = bindingsOfStatement(topLevelStatementOf(node));
  const isOnlyType = ({ imported }: ImportBinding): boolean =>
    targets.some((target) => {
      const text = layout.observed.snapshot.tryDocument(target)?.text ?? "";
      return findWord(text, imported).some((offset) =>
        /\b(interface|type)\s+$/.test(text.slice(Math.max(0, offset - 12), offset)),
      );
    });
  const isUsedAsValue = (binding: ImportBinding): boolean =>
    !binding.isTypeOnly &&
    (variableOf(binding.name)?.uses ?? []).some(
      (use) => isValueUse(layout, path, use) && remains(use.node) && !(use.inType && isOnlyType(binding)),
    );
  return bindings.length === 0 || bindings.some((each) => remains(each.name) && (isAlwaysKept || isUsedAsValue(each)));
}

export function keepsEveryImport(layout: ProjectLayout, path: string): boolean {
  const { verbatimModuleSyntax, preserveValueImports, importsNotUsedAsValues } =
    layout.ownerOf(path)?.config?.options ?? {};
  if (isJavaScript(path) || verbatimModuleSyntax === true || preserveValueImports === true) return true;
  return /^(preserve|error)$/i.test(String(importsNotUsedAsValues));
}
