import type { Branch, Call, CodeFacts, FunctionFacts } from "../../../model/code-facts.js";
import type { SymbolKind } from "../../../model/declaration.js";
import { type FileSymbol, FileSymbols } from "../../../model/file-symbols.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { outlineOf } from "../tree/outline.js";
import { descendantsOfKind, kindOf, parseDocument, type SyntaxNode, spanOf } from "../tree/parse.js";
import { type FactRules, type MaybeNode, partsOf } from "./rules.js";

const TYPES: readonly SymbolKind[] = ["Class", "Struct", "Interface", "Enum"];
const OPERATORS: Record<string, "and" | "or"> = { "&&": "and", and: "and", "||": "or", or: "or" };
/** A number keeps its name through arithmetic, as in `DAY = 24 * 60`. */
const ARITHMETIC = /^(binary|unary|prefix|prefix_unary|parenthesized|additive|multiplicative)_(expression|operator)$/;

export function codeFactsOf(rules: FactRules, path: string, document: TextFile): CodeFacts {
  const root = parseDocument(rules.syntax.grammar, document);
  const symbols = new FileSymbols(path, outlineOf(rules.syntax, document)).all;
  const byName = new Map(symbols.map((symbol) => [symbol.nameSpan.start, symbol]));
  return {
    functions: descendantsOfKind(root, ...rules.functions).flatMap((node) => functionOf(rules, node, byName) ?? []),
    branches: [...applyRules(root, rules.branches), ...logicalBranches(rules, root)],
    calls: callsIn(rules, root),
    types: symbols
      .filter(({ kind }) => TYPES.includes(kind))
      .map(({ name, nameSpan, kind, span }) => ({ name, nameSpan, kind, ...span })),
    inheritance: applyRules(root, rules.inheritance),
    numbers: descendantsOfKind(root, ...rules.numbers)
      .filter((node) => !isNamed(rules, node))
      .map(spanOf),
    comments: commentsIn(rules, root, document.text),
    isBroken: root.find({ rule: { kind: "ERROR" } }) !== null,
  };
}

export function bodyOf(rules: FactRules, node: SyntaxNode): MaybeNode {
  return node.field("body") ?? rules.bodyOf?.(node);
}

function applyRules<Fact>(root: SyntaxNode, table: Record<string, (node: SyntaxNode) => Fact[]>): Fact[] {
  return descendantsOfKind(root, ...Object.keys(table)).flatMap((node) => table[kindOf(node)]?.(node) ?? []);
}

function functionOf(
  rules: FactRules,
  node: SyntaxNode,
  byName: ReadonlyMap<number, FileSymbol>,
): FunctionFacts | undefined {
  const body = bodyOf(rules, node);
  if (!body) return undefined;
  const symbol = symbolNaming(node, byName);
  const kind = symbol && !["Variable", "Constant"].includes(symbol.kind) ? symbol.kind : "Function";
  return {
    ...spanOf(node),
    name: symbol?.name,
    nameSpan: symbol?.nameSpan,
    kind,
    owner: symbol?.owner,
    parameters: rules.parametersOf(node).map((each) => (rules.names.includes(kindOf(each)) ? each.text() : "")),
    body: spanOf(body),
    selves: kind === "Function" ? [""] : rules.selvesOf(node),
  };
}

/** An accessor takes the name of its property, and a closure that of the variable which it is the value of. */
function symbolNaming(node: SyntaxNode, byName: ReadonlyMap<number, FileSymbol>): FileSymbol | undefined {
  const declaredBy = (holder: MaybeNode, before: number): FileSymbol | undefined =>
    holder
      ?.children()
      .map((child) => spanOf(child).start)
      .flatMap((start) => (start < before ? (byName.get(start) ?? []) : []))
      .find(({ noun }) => noun !== "parameter");
  const { start, end } = spanOf(node);
  const parent = node.parent();
  const isInList = ["accessor_list", "computed_property", "expression_list"].includes(kindOf(parent));
  const holder = isInList ? parent?.parent() : parent;
  const isValue = /declarat|assignment|_spec$/.test(kindOf(holder)) && !kindOf(holder).endsWith("_list");
  const body = node.field("body");
  return declaredBy(node, body ? spanOf(body).start : end) ?? (isValue ? declaredBy(holder, start) : undefined);
}

function logicalBranches({ conditions }: FactRules, root: SyntaxNode): Branch[] {
  const keys = new Map<number, string>();
  // Parents come first, so each node finds its parent's key.
  return descendantsOfKind(root, ...conditions).flatMap((node) => {
    const condition = keys.get(node.parent()?.id() ?? -1) ?? String(node.id());
    keys.set(node.id(), condition);
    return node.children().flatMap((child): Branch[] => {
      const kind = Object.hasOwn(OPERATORS, kindOf(child)) ? OPERATORS[kindOf(child)] : undefined;
      return kind ? [{ kind, offset: spanOf(child).start, condition }] : [];
    });
  });
}

function callsIn({ calls }: FactRules, root: SyntaxNode): Call[] {
  return descendantsOfKind(root, ...Object.keys(calls)).flatMap((node) => {
    const callee = calls[kindOf(node)]?.(node);
    if (!callee?.name) return [];
    const { name, receiver, arguments: given } = callee;
    return [
      { offset: spanOf(node).start, name: name.text(), receiver: receiver?.text() ?? "", argumentCount: given.length },
    ];
  });
}

function isNamed({ numbers, namers }: FactRules, number: SyntaxNode): boolean {
  const isLiteral = (node: SyntaxNode): boolean =>
    numbers.includes(kindOf(node)) || (ARITHMETIC.test(kindOf(node)) && partsOf(node).every(isLiteral));
  let holder = number.parent();
  while (holder && (isLiteral(holder) || kindOf(holder) === "expression_list")) holder = holder.parent();
  return namers.includes(kindOf(holder));
}

function commentsIn(rules: FactRules, root: SyntaxNode, text: string): Span[] {
  const { docstringOf } = rules;
  const definitions = docstringOf
    ? [root, ...descendantsOfKind(root, ...rules.functions, ...Object.keys(rules.inheritance))]
    : [];
  return [...descendantsOfKind(root, ...rules.comments), ...definitions.flatMap((node) => docstringOf?.(node) ?? [])]
    .map(spanOf)
    .map(({ start, end }) => ({ start, end: start + text.slice(start, end).trimEnd().length }))
    .sort((a, b) => a.start - b.start);
}
