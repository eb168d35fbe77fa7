import * as ts from "typescript/ast";
import type { ProjectLayout } from "../projects/layout.js";
import { isDeclarationFile, isJavaScript } from "../syntax/file-types.js";
import { hasModifier, isReparsed } from "../syntax/nodes.js";

/** Whether a statement is one that makes its file an ES module. */
export function isModuleSyntax(node: ts.Node): boolean {
  if (isReparsed(node)) return false;
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) return true;
  const isDeclaration = ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isExportAssignment(node);
  return isDeclaration || hasModifier(node, ts.SyntaxKind.ExportKeyword);
}

/** Whether a file imports with `require`. Undefined for JavaScript that gives no sign. Omit the tree for a new file. */
export function isCommonJs(layout: ProjectLayout, path: string, sourceFile?: ts.SourceFile): boolean | undefined {
  if (!isJavaScript(path) || path.endsWith(".mjs") || sourceFile?.statements.some(isModuleSyntax)) return false;
  if (path.endsWith(".cjs")) return true;
  if (layout.packageOf(path)?.manifest.type === "module") return false;
  return (
    /\brequire\s*(\(|\.(main|resolve)\b)|\bexports\s*[.=[]|\b__(dir|file)name\b/.test(sourceFile?.text ?? "") ||
    undefined
  );
}

/** Like `isCommonJs`. JavaScript that gives no sign is CommonJS, as Node reads it, unless its package has ES modules. */
export function importsWithRequire(layout: ProjectLayout, path: string, sourceFile: ts.SourceFile): boolean {
  const own = layout.packageOf(path);
  const isEsModule = (file: string): boolean =>
    /\.[jt]sx?$/.test(file) &&
    !isDeclarationFile(file) &&
    layout.packageOf(file) === own &&
    /^(import|export)\s/m.test(layout.observed.snapshot.tryDocument(file)?.text ?? "");
  return isCommonJs(layout, path, sourceFile) ?? !layout.sources.some(isEsModule);
}

/** Whether a file is a module even with no import or export in it. */
export function isAlwaysModule(layout: ProjectLayout, path: string): boolean {
  const { moduleDetection, module } = layout.ownerOf(path)?.config?.options ?? {};
  if (isJavaScript(path) || /\.[cm]ts$/.test(path) || moduleDetection === "force") return true;
  return /^node(\d\d|next)$/i.test(String(module)) && moduleDetection === undefined;
}
