import * as ts from "typescript/ast";
import { isAlwaysModule, isCommonJs, isModuleSyntax } from "../modules/module-format.js";
import type { ProjectLayout } from "../projects/layout.js";
import { isJavaScript } from "../syntax/file-types.js";
import { isQuoted } from "../syntax/nodes.js";

/** Whether a file's top-level names may be globals, which other files use without an import. */
export function isScript(layout: ProjectLayout, path: string, sourceFile: ts.SourceFile): boolean {
  if (sourceFile.statements.some(isModuleSyntax)) return false;
  if (isJavaScript(path)) return isCommonJs(layout, path, sourceFile) === undefined;
  return sourceFile.isDeclarationFile || !isAlwaysModule(layout, path);
}

/** `declare global` and `declare module "x"`, which act without being named. */
export function isAugmentation(node: ts.Node): boolean {
  return ts.isModuleDeclaration(node) && (isQuoted(node.name) || node.name.text === "global");
}
