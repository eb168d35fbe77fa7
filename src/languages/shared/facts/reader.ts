import type { ImportFacts, NameUse } from "../../../model/code-facts.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { FactReader } from "../../api/analysis.js";
import { outlineOf } from "../tree/outline.js";
import { descendantsOfKind, parseDocument, type SyntaxNode, spanOf } from "../tree/parse.js";
import { codeFactsOf } from "./code.js";
import { declarationFactsOf } from "./declarations.js";
import { type FactRules, partsOf } from "./rules.js";
import { testFactsOf } from "./tests.js";

export function factReader(rules: FactRules): FactReader {
  const rootOf = (snapshot: Snapshot, path: string): SyntaxNode =>
    parseDocument(rules.syntax.grammar, snapshot.document(path));
  return {
    code: ({ snapshot }, path) => codeFactsOf(rules, path, snapshot.document(path)),
    names: ({ snapshot }, path) => namesIn(rules, rootOf(snapshot, path)),
    blocks: ({ snapshot }, path) =>
      descendantsOfKind(rootOf(snapshot, path), ...rules.blocks).map((block) => partsOf(block).map(spanOf)),
    declarations: ({ snapshot }, path, symbols) => declarationFactsOf(rules, snapshot.document(path), symbols),
    tests: ({ snapshot }, path) => testFactsOf(rules, rootOf(snapshot, path), path),
    imports({ snapshot }, paths) {
      const declared = topLevelNames(rules, snapshot);
      return paths.flatMap((path) => importsOf(rules, rootOf(snapshot, path), path, snapshot, declared));
    },
  };
}

export function namesIn({ names }: FactRules, node: SyntaxNode): NameUse[] {
  return descendantsOfKind(node, ...names).map((each) => ({ name: each.text(), offset: spanOf(each).start }));
}

function importsOf(
  rules: FactRules,
  root: SyntaxNode,
  path: string,
  snapshot: Snapshot,
  declaredIn: (path: string) => readonly string[],
): ImportFacts[] {
  let mentioned: Set<string> | undefined;
  const isUsed = (target: string): boolean => {
    mentioned ??= new Set(namesIn(rules, root).map(({ name }) => name));
    return declaredIn(target).some((name) => mentioned?.has(name));
  };
  return rules.importsOf(root, path, snapshot).map(({ node, specifier, targets, isWholesale, timing = "load" }) => {
    const used = isWholesale ? targets.filter(isUsed) : targets;
    // An import of a package that nothing is taken from still leads into the workspace, but can close no cycle.
    if (used.length === 0 && targets.length > 0)
      return { path, ...spanOf(node), specifier, targets: targets.slice(0, 1), timing: "part" };
    return { path, ...spanOf(node), specifier, targets: used, timing };
  });
}

function topLevelNames({ syntax }: FactRules, snapshot: Snapshot): (path: string) => readonly string[] {
  const known = new Map<string, string[]>();
  return (path) => {
    const document = snapshot.tryDocument(path);
    if (document && !known.has(path)) {
      let level = outlineOf(syntax, document);
      while (level.some(({ kind }) => kind === "Namespace"))
        level = level.flatMap((each) => (each.kind === "Namespace" ? each.children : [each]));
      known.set(
        path,
        level.filter(({ isImport, owner }) => !isImport && owner === undefined).map(({ name }) => name),
      );
    }
    return known.get(path) ?? [];
  };
}
