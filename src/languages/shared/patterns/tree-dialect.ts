import type { Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import type { Grammar } from "../tree/parse.js";
import { type TreeNode, treeOf, treeOfText } from "../tree/tree.js";
import type { CodeNode, Dialect, PatternFile } from "./dialect.js";

/** Most grammars take an expression or a statement only inside a function. `…` is where the pattern goes. */
const SURROUNDINGS: Partial<Record<Grammar, readonly string[]>> = {
  go: ["func f() {\n_ = …\n}", "func f() {\n…\n}", "…\n"],
  rust: ["fn f() {\n…\n}", "fn f() {\n…;\n}", "…"],
  java: [
    "class A { Object f = …; }",
    "class A { void f() {\n…\n} }",
    "class A { void f() {\n…;\n} }",
    "class A {\n…\n}",
    "…",
  ],
  csharp: [
    "class A { object f = …; }",
    "class A { void F() {\n…\n} }",
    "class A { void F() {\n…;\n} }",
    "class A {\n…\n}",
    "…",
  ],
};

// The grammars name their nodes much alike, so one set of tests on those names serves all.
const BLOCK = /^(block|module|source_file|statements|statement_list|function_body|constructor_body|program)$/;
const NOT_AN_EXPRESSION =
  /statement|declaration|definition|_item$|block|clause|_list$|parameter|argument$|^pair$|splat|type$|content|fragment/;
const HAS_EFFECT =
  /call|invocation|assignment|await|creation|update_|postfix_unary|try_expression|(inc|dec|send)_statement/;
const LITERAL = /literal|^(integer|float|string|true|false|nil|null|none)$/;
const DEFERS = /lambda|closure|func_literal|function|comprehension|generator|^(for|while|loop|do|foreach)_/;
const CHOOSES = /^(if|match|switch|conditional|ternary)_/;
const LOOSE =
  /binary|ternary|conditional|lambda|closure|assignment|cast|range_|unary|(reference|await|instanceof|is|as)_expression|(additive|multiplicative|comparison|equality|junction|coalescing)_expression/;
const TIGHT =
  /selector|field_|member_access|navigation|index|element_access|array_access|slice|call|invocation|try_|type_assertion/;

class TreeCodeNode implements CodeNode<TreeNode> {
  readonly native: TreeNode;
  readonly kind: string;
  readonly start: number;
  readonly end: number;
  readonly source: string;
  #parts: (TreeCodeNode | string)[] | undefined;

  constructor(native: TreeNode) {
    this.native = native;
    // Whether a placeholder is read as a field or a type depends on where it stands.
    this.kind = native.kind.replace(/^(field|type|package|simple)_identifier$/, "identifier");
    this.start = native.start;
    this.end = native.end;
    this.source = native.source;
  }

  get parts(): readonly (TreeCodeNode | string)[] {
    const { children, parts, text } = this.native;
    // Text with escapes has children for those alone.
    const isLeaf = children.length === 0 || /_content$/.test(this.kind);
    this.#parts ??= isLeaf
      ? [text]
      : children.flatMap((child): (TreeCodeNode | string)[] => {
          if (/^string_(start|end)$/.test(child.kind)) return [child.text.replace(/['"]+/, '"')];
          if (parts.includes(child)) return [new TreeCodeNode(child)];
          return child.isComment || /^[,;\s\\]*$/.test(child.text) ? [] : [child.text];
        });
    return this.#parts;
  }

  get comments(): readonly Span[] {
    return this.native.children.filter(({ isComment }) => isComment);
  }

  get unbracketed(): TreeCodeNode | undefined {
    // The brackets of an `if` or a `while` belong to the statement.
    const isOwn =
      this.kind === "parenthesized_expression" &&
      !/^(if|while|do|switch|synchronized)_(statement|expression)$/.test(this.native.parent?.kind ?? "");
    const inner = isOwn || this.kind === "argument" ? this.parts.filter((part) => typeof part !== "string") : [];
    return inner.length === 1 && (isOwn || this.parts.length === 1) ? inner[0] : undefined;
  }

  get isExpression(): boolean {
    return !NOT_AN_EXPRESSION.test(this.kind);
  }

  get mayDeclare(): boolean {
    return this.kind === "identifier";
  }

  get isReference(): boolean {
    const { native } = this;
    return (
      native.is("identifier") && !native.fills("attribute", "attribute") && !native.fills("keyword_argument", "name")
    );
  }
}

/** Patterns for a language of which only the grammar is known. Every call is taken to have an effect. */
export class TreeDialect implements Dialect<TreeNode> {
  protected readonly context: DraftContext;
  readonly #grammar: Grammar;

  constructor(context: DraftContext, grammar: Grammar) {
    this.context = context;
    this.#grammar = grammar;
  }

  parse(code: string): ReturnType<Dialect<TreeNode>["parse"]> {
    const spelled = code.replace(/\${3}(?![a-z])|\$(?=[A-Z_][A-Z\d_]*\b)/g, (marks) => "µ".repeat(marks.length));
    let errorAt = 0;
    for (const surrounding of SURROUNDINGS[this.#grammar] ?? ["…"]) {
      const offset = surrounding.indexOf("…");
      const root = treeOfText(
        this.#grammar,
        surrounding.replace("…", () => spelled),
      );
      const end = offset + code.length;
      if (root.isBroken) {
        errorAt = Math.max(errorAt, Math.min(code.length, (root.descendants("ERROR").at(-1)?.start ?? end) - offset));
        continue;
      }
      const holder = root.covering({ start: offset, end });
      const isWhole = holder.start === offset && holder.end <= end + 1 && !BLOCK.test(holder.kind);
      const nodes = isWhole ? [holder] : holder.parts.filter(({ start }) => offset <= start && start < end);
      if (nodes.length > 0) return { nodes: nodes.map((node) => new TreeCodeNode(node)), offset };
    }
    return { errorAt };
  }

  needsBrackets(value: TreeNode, slot: TreeNode): boolean {
    const { parent } = slot;
    if (!parent || !LOOSE.test(value.kind) || /assignment|lambda|closure/.test(parent.kind)) return false;
    if (TIGHT.test(parent.kind)) return parent.parts[0] === slot;
    return LOOSE.test(parent.kind) && !(/unary/.test(value.kind) && /binary/.test(parent.kind));
  }

  statementStartOf(node: TreeNode): number {
    return (node.lineage().find(({ parent }) => BLOCK.test(parent?.kind ?? "")) ?? node).start;
  }

  statementOf(node: TreeNode): ReturnType<Dialect<TreeNode>["statementOf"]> {
    const statement = node.parent?.is("expression_statement") && node.parent.parts.length === 1 ? node.parent : node;
    const isInList = BLOCK.test(statement.parent?.kind ?? "");
    if (!/statement|declaration|definition/.test(statement.kind)) return undefined;
    const isLast = this.#grammar === "python" && statement.parent?.is("block") && statement.parent.parts.length === 1;
    const emptied = isInList ? undefined : "{}";
    return { start: statement.start, end: statement.end, isInList, emptied: isLast ? "pass" : emptied };
  }

  mayNotRunOnce(node: TreeNode, root: TreeNode): boolean {
    const lineage = node.lineage();
    return lineage.slice(0, lineage.indexOf(root)).some((child) => {
      const { parent } = child;
      if (!parent) return false;
      const isShortCircuit = parent.child("&&", "||", "??", "and", "or") !== undefined;
      // Python writes the condition of a choice in the middle.
      const isPythonChoice = this.#grammar === "python" && parent.is("conditional_expression");
      const isAlwaysRun = child === parent.parts[isPythonChoice ? 1 : 0];
      return DEFERS.test(parent.kind) || ((CHOOSES.test(parent.kind) || isShortCircuit) && !isAlwaysRun);
    });
  }

  open(paths: readonly string[]): PatternFile<TreeNode>[] {
    const hasEffect = (code: readonly TreeNode[]): boolean =>
      code.some(
        (node) =>
          HAS_EFFECT.test(node.kind) ||
          node.text.startsWith("<-") ||
          (!/lambda|closure|func_literal/.test(node.kind) && hasEffect(node.parts)),
      );
    const isFixed = (code: readonly TreeNode[]): boolean =>
      code.every((node) => (node.is("argument") ? isFixed(node.parts) : LITERAL.test(node.kind) && !hasEffect([node])));
    return paths.map((path) => ({
      path,
      root: new TreeCodeNode(treeOf(this.#grammar, this.context.snapshot.document(path))),
      hasEffect,
      canSwap: (a, b) => (!hasEffect(a) && !hasEffect(b)) || isFixed(a) || isFixed(b),
    }));
  }
}
