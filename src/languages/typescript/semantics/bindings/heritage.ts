import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { CompilerView } from "../../compiler/view.js";
import { declarationAt } from "./declaration-refs.js";

export interface Heritage {
  /** The class itself, and the classes of the workspace above it. */
  classes: ts.ClassLikeDeclaration[];
  /** The places where one of them takes a base from a library. */
  foreign: { node: ts.Node; isTyped: boolean }[];
}

/** What a class extends and implements, however indirectly. */
export function heritageOf(view: CompilerView, owner: ts.Node): Heritage {
  const foreign: Heritage["foreign"] = [];
  const own = new Set([owner]);
  for (const heir of own) {
    const path = view.spanOf(heir)?.path;
    if (path === undefined || (!ts.isClassLikeDeclaration(heir) && !ts.isInterfaceDeclaration(heir))) continue;
    for (const clause of heir.heritageClauses ?? []) {
      for (const node of clause.types) {
        const type = view.projectOf(path).checker.getTypeAtLocation(node);
        if (type.flags & TypeFlags.Any) foreign.push({ node, isTyped: false });
        const parts = type.isIntersectionType() ? type.getTypes() : [type];
        for (const handle of parts.flatMap((part) => part.getSymbol()?.declarations ?? [])) {
          if (view.sourcePathOf(handle.path) !== undefined) own.add(declarationAt(view, handle) ?? owner);
          // An interface with types lists all that it asks for, and the language's own classes call nothing unlisted.
          else if (clause.token === ts.SyntaxKind.ExtendsKeyword && !/\/lib\.es[\w.]*d\.ts$/.test(handle.path))
            foreign.push({ node, isTyped: true });
        }
      }
    }
  }
  return { classes: [...own].filter(ts.isClassLikeDeclaration), foreign };
}
