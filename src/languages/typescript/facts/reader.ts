import * as ts from "typescript/ast";
import type { ImportFacts, NameUse } from "../../../model/code-facts.js";
import type { Span } from "../../../workspace/text-file.js";
import type { FactReader } from "../../api/analysis.js";
import type { Context } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import type { ResolvedReference } from "../modules/resolution.js";
import { linkFiles } from "../modules/resolution.js";
import { parseWithoutDocs } from "../outline/outline.js";
import { isStatementList } from "../scopes/nesting.js";
import { LoadEffects } from "../semantics/effects/load-effects.js";
import { childrenOf, spanOf, walk } from "../syntax/nodes.js";
import { codeFactsOf } from "./code.js";
import { declarationFactsOf } from "./declarations.js";
import { testFactsOf } from "./tests.js";

export const factReader: FactReader = {
  code: (context, path) => codeFactsOf(parseWithoutDocs(context, path)),
  names(context, path) {
    const names: NameUse[] = [];
    walk(parseWithoutDocs(context, path), (node) => {
      if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node))
        names.push({ name: node.text, offset: node.getStart() });
      return !ts.isImportDeclaration(node);
    });
    return names;
  },
  blocks(context, path) {
    const blocks: Span[][] = [];
    walk(parseWithoutDocs(context, path), (node) => {
      if (isStatementList(node)) blocks.push(childrenOf(node).filter(ts.isStatement).map(spanOf));
    });
    return blocks;
  },
  declarations: (context, path, symbols) => declarationFactsOf(parseFile(context, path), symbols),
  tests: (context, path) => testFactsOf(parseWithoutDocs(context, path), path),
  imports: importsOf,
};

function importsOf(context: Context, paths: readonly string[]): ImportFacts[] {
  const files = linkFiles(context, paths);
  const effects = new LoadEffects(context, files);
  const timingOf = (reference: ResolvedReference): ImportFacts["timing"] => {
    const { kind, node, isTypeOnly } = reference;
    if (isTypeOnly) return "types";
    if (kind === "dynamic-import" || ts.findAncestor(node, ts.isFunctionLike)) return "deferred";
    return effects.loads(reference) ? "load" : "types";
  };
  return files
    .flatMap(({ references }) => references)
    .filter(({ kind }) => !["mock", "resolve", "url", "augmentation"].includes(kind))
    .map((reference) => {
      const { path, start, end, specifier, targets } = reference;
      return { path, start, end, specifier, targets, timing: timingOf(reference) };
    });
}
