import type { SourceFile } from "typescript/ast";
import type { Context } from "../../api/language.js";
import { Compiler } from "../compiler/compiler.js";

type ParseContext = Pick<Context, "workspace" | "snapshot">;

/** The syntax trees of files, with no program loaded. For nodes that the checker knows, use `viewOf(context).open`. */
export function parseFiles({ workspace, snapshot }: ParseContext, paths: readonly string[]): SourceFile[] {
  return workspace.resource(Compiler).parse(paths.map((path) => ({ path, text: snapshot.text(path) })));
}

export function parseFile(context: ParseContext, path: string): SourceFile {
  return parseText(context, path, context.snapshot.text(path));
}

/** `path` only decides the dialect. */
export function parseText({ workspace }: Pick<Context, "workspace">, path: string, text: string): SourceFile {
  return workspace.resource(Compiler).parse([{ path, text }])[0] as SourceFile;
}
