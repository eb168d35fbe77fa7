import type { Branch, BranchKind, ImportFacts, Inheritance } from "../../../model/code-facts.js";
import type { FileSymbol } from "../../../model/file-symbols.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { UsageRules } from "../syntactic/usage/rules.js";
import type { SyntaxRules } from "../tree/outline.js";
import { kindOf, type SyntaxNode, spanOf } from "../tree/parse.js";

export type MaybeNode = SyntaxNode | null | undefined;
export type BranchRule = (node: SyntaxNode) => Branch[];

export interface Callee {
  name: MaybeNode;
  receiver?: MaybeNode;
  arguments: readonly SyntaxNode[];
}

export interface WrittenImport {
  node: SyntaxNode;
  specifier: string;
  targets: readonly string[];
  /** It names a whole package, so only those targets count that declare a name which the file mentions. */
  isWholesale?: boolean;
  timing?: ImportFacts["timing"];
}

/** How to read the language-neutral model from one language's syntax tree. Lists hold node kinds, and tables are keyed by them. */
export interface FactRules {
  syntax: SyntaxRules;
  loadUsage(): Promise<UsageRules>;
  /** An import brings in names that neither it nor a server tells, so none can be called unused. */
  hasOpaqueImports?: boolean;
  /** Closures and accessors too. */
  functions: readonly string[];
  /** Where it is not the field `body`. */
  bodyOf?(node: SyntaxNode): MaybeNode;
  /** The node that names each parameter, or else the whole parameter. */
  parametersOf(node: SyntaxNode): SyntaxNode[];
  /** What a method writes before its own name to call itself. */
  selvesOf(node: SyntaxNode): readonly string[];
  branches: Record<string, BranchRule>;
  /** What has `&&` or `||` among its children, and the brackets that a condition runs through. */
  conditions: readonly string[];
  calls: Record<string, (node: SyntaxNode) => Callee>;
  inheritance: Record<string, (node: SyntaxNode) => Inheritance[]>;
  numbers: readonly string[];
  /** What gives a name to the number that is its value. */
  namers: readonly string[];
  comments: readonly string[];
  names: readonly string[];
  /** What holds a list of statements. */
  blocks: readonly string[];
  /** Whether the statement after this one cannot run. */
  leavesBlock(statement: SyntaxNode): boolean;
  /** The statements that are in use even after such a one. */
  hoisted: readonly string[];
  /** The words and annotations ahead of a declaration. */
  modifiersOf(node: SyntaxNode): string[];
  /** What makes a declaration in a public container public. */
  isPublic(symbol: FileSymbol, modifiers: readonly string[], node: SyntaxNode): boolean;
  /** Whether something else, such as an interface, prescribes its signature. */
  isOverride(node: SyntaxNode, modifiers: readonly string[]): boolean;
  /** The same, where the language needs no mark for it and the syntax can only guess. */
  mayOverride?(node: SyntaxNode, modifiers: readonly string[]): boolean;
  /** The annotations that are siblings of what they annotate, and so stand between it and its comment. */
  looseAttributes?: string;
  /** How a comment starts that documents what follows it. */
  docMarks: readonly string[];
  docstringOf?(definition: SyntaxNode): MaybeNode;
  /** Undefined for a function that is no test. */
  testOf(node: SyntaxNode, name: string, path: string): { isSkipped: boolean } | undefined;
  /** What a test hands to a helper so that the helper can fail it. */
  testHandle?: string;
  /** The assertions that are no calls. */
  assertions: readonly string[];
  importsOf(root: SyntaxNode, path: string, snapshot: Snapshot): WrittenImport[];
}

export function branch(kind: BranchKind, at: SyntaxNode, ...nested: MaybeNode[]): Branch {
  return { kind, offset: spanOf(at).start, nested: nested.flatMap((node) => (node ? [spanOf(node)] : [])) };
}

/** The rule for a construct whose field `body` is one level deeper, or all of it where it has no such field. */
export function nesting(kind: BranchKind): BranchRule {
  return (node) => {
    const { start, end } = spanOf(node);
    const body = node.field("body");
    return [{ kind, offset: start, nested: [body ? spanOf(body) : { start: start + 1, end }] }];
  };
}

/** The rule for an `if` with the fields `consequence` and `alternative`. */
export function ifElse(node: SyntaxNode): Branch[] {
  const written = node.field("alternative");
  const alternative = written && kindOf(written) === "else_clause" ? partsOf(written)[0] : written;
  const own = branch(kindOf(previousOf(node)) === "else" ? "else-if" : "if", node, node.field("consequence"));
  const otherwise = alternative && kindOf(alternative) !== kindOf(node) ? previousOf(alternative) : undefined;
  return otherwise ? [own, branch("else", otherwise, alternative)] : [own];
}

/** The rule for `a ? b : c`. */
export function ternary(node: SyntaxNode): Branch[] {
  return [branch("ternary", node, ...partsOf(node).slice(1))];
}

/** The rule for a construct that counts only where it passes a test. */
export function when(kind: BranchKind, counts: (node: SyntaxNode) => boolean = () => true): BranchRule {
  return (node) => (counts(node) ? [branch(kind, node)] : []);
}

/** The children without punctuation, keywords and comments. */
export function partsOf(node: MaybeNode): SyntaxNode[] {
  return node?.namedChildren().filter((child) => !isComment(child)) ?? [];
}

export function isComment(node: SyntaxNode): boolean {
  return kindOf(node).endsWith("comment");
}

export function previousOf(node: SyntaxNode): MaybeNode {
  let previous = node.prev();
  while (previous && isComment(previous)) previous = previous.prev();
  return previous;
}

/** `type` with each supertype, spelled without package and type arguments. */
export function inheriting(type: MaybeNode, supertypes: readonly MaybeNode[]): Inheritance[] {
  if (!type) return [];
  return supertypes.flatMap((each) =>
    each ? [{ type: bareName(type.text()), supertype: bareName(each.text()) }] : [],
  );
}

/** `Test` for `@org.junit.Test(timeout = 1)`, and `List` for `*util.List<T>`. */
export function bareName(written: string): string {
  const [head = ""] = written.split(/[<([]/);
  return (
    head
      .trim()
      .split(/[^\p{L}\p{N}_$]/u)
      .at(-1) ?? ""
  );
}

const indexes = new WeakMap<Snapshot, Map<unknown, Map<string, string[]>>>();

/** The workspace's files under the keys that `keysOf` gives them. It is built once for each snapshot. */
export function filesBy(
  snapshot: Snapshot,
  keysOf: (path: string, snapshot: Snapshot) => readonly string[],
): ReadonlyMap<string, readonly string[]> {
  const known = indexes.get(snapshot) ?? new Map<unknown, Map<string, string[]>>();
  indexes.set(snapshot, known);
  let index = known.get(keysOf);
  if (!index) {
    index = new Map();
    for (const path of snapshot.files())
      for (const key of keysOf(path, snapshot)) if (!index.get(key)?.push(path)) index.set(key, [path]);
    known.set(keysOf, index);
  }
  return index;
}
