import * as ts from "typescript/ast";
import type { CompilerOptions } from "typescript/sync";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { declaresGlobals } from "../../compiler/module-graph.js";
import { parseFile } from "../../compiler/parse.js";
import { isDeclarationFile, isJavaScript } from "../../syntax/file-types.js";

/** The tree of a TypeScript module that other files can see only through its exports. */
export function plainModuleAt(context: Context, path: string): ts.SourceFile | undefined {
  const { layout, compiler } = viewOf(context);
  const text = layout.ownerOf(path) && context.snapshot.tryDocument(path)?.text;
  const name = compiler.names.absolute(path);
  if (!text || isJavaScript(name) || isDeclarationFile(name) || declaresGlobals(text)) return undefined;
  const sourceFile = parseFile(context, path);
  return ts.isExternalModule(sourceFile) ? sourceFile : undefined;
}

export function optionsAt(context: Context, path: string): CompilerOptions {
  const view = viewOf(context);
  const project = view.layout.ownerOf(path);
  return project ? view.optionsOf(project) : {};
}
