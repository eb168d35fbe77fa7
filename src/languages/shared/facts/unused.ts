import { holds, type UnusedCode, type UnusedKind } from "../../../model/code-facts.js";
import { FileSymbols } from "../../../model/file-symbols.js";
import type { TextFile } from "../../../workspace/text-file.js";
import type { UnusedCodeFinder } from "../../api/analysis.js";
import { outlineOf } from "../tree/outline.js";
import { descendantsOfKind, kindOf, parseDocument, type SyntaxNode, spanOf } from "../tree/parse.js";
import { bodyOf } from "./code.js";
import { namesIn } from "./reader.js";
import { unreached, unusedImports } from "./removable.js";
import { type FactRules, partsOf } from "./rules.js";

const BY_REACH = ["symbols", "types", "variables"] as const;

type FileFinder = (rules: FactRules, path: string, document: TextFile) => UnusedCode[];

const IN_ONE_FILE: Partial<Record<UnusedKind, FileFinder>> = {
  parameters: unusedParameters,
  variables: unusedVariables,
  unreachable: unreachableCode,
};

export function unusedCodeFinder(rules: FactRules): UnusedCodeFinder {
  return {
    kinds: [...(rules.hasOpaqueImports ? [] : ["imports" as const]), ...BY_REACH, "parameters", "unreachable"],
    async find(context, request, kinds) {
      const { snapshot, task } = context;
      const { files } = request;
      const found = [
        ...(kinds.includes("imports") ? await unusedImports(context, await rules.loadUsage(), files) : []),
        ...(BY_REACH.some((kind) => kinds.includes(kind))
          ? await unreached(context, await rules.loadUsage(), request)
          : []),
      ].filter(({ kind }) => kinds.includes(kind));
      const isKnown = (each: UnusedCode): boolean =>
        each.kind === "variables" &&
        found.some((other) => other.path === each.path && other.name === each.name && holds(other, each.start));
      for (const path of files) {
        await task.checkpoint();
        for (const kind of kinds)
          found.push(
            ...(IN_ONE_FILE[kind]?.(rules, path, snapshot.document(path)) ?? []).filter((each) => !isKnown(each)),
          );
      }
      return found;
    },
  };
}

function unusedParameters(rules: FactRules, path: string, document: TextFile): UnusedCode[] {
  const root = parseDocument(rules.syntax.grammar, document);
  const functions = descendantsOfKind(root, ...rules.functions);
  const values = namesUsedAsValues(rules, root, functions);
  return functions.flatMap((node) => {
    const body = bodyOf(rules, node);
    const name = node.field("name")?.text();
    // Whoever calls a closure, a callback, an override, an entry point or a test decides what it is given.
    if (!body || name === undefined || values.has(name) || /^main$/i.test(name) || rules.testOf(node, name, path))
      return [];
    const modifiers = rules.modifiersOf(node);
    if (rules.isOverride(node, modifiers) || rules.mayOverride?.(node, modifiers) || isStub(rules, node, body))
      return [];
    const isUsed = usageIn(rules, node);
    return rules
      .parametersOf(node)
      .filter((each) => rules.names.includes(kindOf(each)) && !isUsed(each.text()))
      .map((each) => ({ kind: "parameters", path, ...spanOf(each), name: each.text(), goesWith: undefined }));
  });
}

/** The names that are mentioned somewhere without being called or naming a function. */
function namesUsedAsValues(rules: FactRules, root: SyntaxNode, functions: readonly SyntaxNode[]): Set<string> {
  const called = descendantsOfKind(root, ...Object.keys(rules.calls)).map(
    (node) => rules.calls[kindOf(node)]?.(node).name,
  );
  const others = new Set(
    [...called, ...functions.map((node) => node.field("name"))].flatMap((name) => (name ? spanOf(name).start : [])),
  );
  return new Set(namesIn(rules, root).flatMap(({ name, offset }) => (others.has(offset) ? [] : name)));
}

/** Also those that no plan removes, since their values may have effects. */
function unusedVariables(rules: FactRules, path: string, document: TextFile): UnusedCode[] {
  const functions = descendantsOfKind(parseDocument(rules.syntax.grammar, document), ...rules.functions).map(
    (node) => ({ span: spanOf(node), isUsed: usageIn(rules, node) }),
  );
  return new FileSymbols(path, outlineOf(rules.syntax, document)).all
    .filter(
      ({ isLocal, isImport, noun, kind }) => isLocal && !isImport && !noun && ["Variable", "Constant"].includes(kind),
    )
    .filter(({ span, nameSpan }) => span.end > nameSpan.end && span.end - span.start > nameSpan.end - nameSpan.start)
    .filter(({ name, nameSpan }) => functions.find(({ span }) => holds(span, nameSpan.start))?.isUsed(name) === false)
    .map(({ name, nameSpan }) => ({ kind: "variables", path, ...nameSpan, name, goesWith: undefined }));
}

function unreachableCode(rules: FactRules, path: string, document: TextFile): UnusedCode[] {
  return descendantsOfKind(parseDocument(rules.syntax.grammar, document), ...rules.blocks).flatMap((block) => {
    const statements = partsOf(block);
    const after = statements.slice(statements.findIndex(rules.leavesBlock) + 1 || statements.length);
    const label = after.findIndex((each) => kindOf(each) === "labeled_statement");
    const dead = after
      .slice(0, label === -1 ? undefined : label)
      .filter((each) => !rules.hoisted.includes(kindOf(each)));
    const [first, last] = [dead[0], dead.at(-1)];
    if (!first || !last) return [];
    const span = { start: spanOf(first).start, end: spanOf(last).end };
    return [{ kind: "unreachable", path, ...span, name: "", goesWith: undefined }];
  });
}

/** Whether a name is there a second time. One in a format string counts, and so does a leading `_`. */
function usageIn(rules: FactRules, node: SyntaxNode): (name: string) => boolean {
  let names: string[] | undefined;
  return (name) => {
    names ??= namesIn(rules, node).map((each) => each.name);
    if (name.startsWith("_") || names.indexOf(name) !== names.lastIndexOf(name) || names.includes("locals"))
      return true;
    return [`{${name}}`, `{${name}:`, `${name}$`].some((placeholder) => node.text().includes(placeholder));
  };
}

/** A body that does nothing, or only fails, stands in for others. */
function isStub(rules: FactRules, node: SyntaxNode, body: SyntaxNode): boolean {
  const [block] = descendantsOfKind(body, ...rules.blocks);
  if (!block) return partsOf(body).length === 0;
  const statements = partsOf(block).slice(rules.docstringOf?.(node) ? 1 : 0);
  return statements.every((each) =>
    /^(pass|\.\.\.|raise|throw|panic|todo!|unimplemented!|fatalError)/.test(each.text()),
  );
}
