// Writes the blocks of a component's markup as statements, so that the compiler scopes and narrows as Svelte does.
//
//   {#each items as { cost }}          for (let { cost } of __each(items)) {
//     <Tag price={cost} />               __propsOf(Tag)({ price: (cost), });
//   {/each}                            }

import type { AST } from "svelte/compiler";
import type { VirtualCode } from "../virtual-code.js";
import { writeComponent, writeElement, writeExpression, writeUse } from "./attributes.js";
import { spanOf } from "./estree.js";
import { slotNameOf, writeOutlet, writeOutlets, writeSlotVariables } from "./slots.js";

type Child = AST.Fragment["nodes"][number];

export class MarkupWriter {
  readonly #code: VirtualCode;
  readonly #outlets: AST.SlotElement[] = [];
  /** The innermost component around the current node. */
  #owner: AST.ElementLike | undefined;

  constructor(code: VirtualCode) {
    this.#code = code;
  }

  /** The scripts can use the snippets at the top level. */
  root({ nodes }: AST.Fragment): void {
    for (const node of nodes) if (node.type === "SnippetBlock") this.#node(node);
    this.#code.write("async function __markup() { ");
    this.#block(nodes.filter(({ type }) => type !== "SnippetBlock"));
    writeOutlets(this.#code, this.#outlets);
    this.#code.write("}\n");
  }

  /** A `{@const}` holds in the whole of its block. */
  #block(nodes: readonly Child[] = []): void {
    const rank = ({ type }: Child): number => (type === "ConstTag" ? 0 : 1);
    this.#code.write("{\n");
    for (const node of nodes.toSorted((a, b) => rank(a) - rank(b))) this.#node(node);
    this.#code.write("}\n");
  }

  #node(node: Child): void {
    const code = this.#code;
    switch (node.type) {
      case "Text":
      case "Comment":
        break;
      case "ExpressionTag":
      case "HtmlTag":
      case "RenderTag":
      case "AttachTag":
        writeUse(code, node.expression);
        break;
      case "DebugTag":
        for (const name of node.identifiers) writeUse(code, name);
        break;
      case "ConstTag":
      case "DeclarationTag":
        code.copy({ start: code.source.indexOf(node.declaration.kind, node.start), end: node.end - 1 });
        code.write(";\n");
        break;
      case "IfBlock":
        writeExpression(code.write("if "), node.test);
        this.#block(node.consequent.nodes);
        code.write("else ");
        this.#block(node.alternate?.nodes);
        break;
      case "KeyBlock":
        writeUse(code, node.expression);
        this.#block(node.fragment.nodes);
        break;
      case "EachBlock":
        this.#each(node);
        break;
      case "AwaitBlock":
        this.#await(node);
        break;
      case "SnippetBlock":
        code.write("function ").copy(spanOf(node.expression)).declare(spanOf(node.expression), "Function", "snippet");
        this.#snippet(node);
        break;
      default:
        if ("attributes" in node) this.#tag(node);
        else code.unmapped.push({ path: code.path, ...spanOf(node) });
    }
  }

  #tag(tag: AST.ElementLike): void {
    const code = this.#code;
    const { nodes } = tag.fragment;
    const takesProps = /^(?:Component|SvelteComponent|SvelteSelf)$/.test(tag.type);
    const snippets = takesProps ? nodes.filter((node) => node.type === "SnippetBlock") : [];
    if (tag.type === "SlotElement") {
      this.#outlets.push(tag);
      writeOutlet(code, tag);
    } else if (!takesProps) writeElement(code, tag);
    else {
      writeComponent(code, tag, () => {
        for (const snippet of snippets) {
          code.copy(spanOf(snippet.expression));
          this.#snippet(snippet);
          code.write(", ");
        }
      });
    }
    if (nodes.length === 0) return;
    const outer = this.#owner;
    code.write("{ ");
    writeSlotVariables(code, tag, takesProps && slotNameOf(tag, "slot") === undefined ? tag : outer);
    if (takesProps) this.#owner = tag;
    this.#block(nodes.filter((node) => !takesProps || node.type !== "SnippetBlock"));
    this.#owner = outer;
    code.write("}\n");
  }

  /** From the parameters on. */
  #snippet({ expression, parameters, body }: AST.SnippetBlock): void {
    const code = this.#code;
    const start = spanOf(expression).end;
    const closing = /\)(?=\s*\})/g;
    closing.lastIndex = spanOf(parameters.at(-1) ?? expression).end;
    code.copy({ start, end: (closing.exec(code.source)?.index ?? start) + 1 });
    code.write(": any { ");
    this.#block(body.nodes);
    code.write("return null; }\n");
  }

  #each({ expression, context, index, key, body, fallback }: AST.EachBlock): void {
    const code = this.#code;
    // The list is outside the scope of the loop's variables, as in `{#each item.parts as item}`.
    writeExpression(code.write("{ const __list = "), expression).write("; for (let ");
    (context ? code.copy(spanOf(context)) : code.write("__item")).write(" of __each(__list)) { ");
    if (index) {
      const start = code.source.indexOf(index, code.source.indexOf(",", spanOf(context ?? expression).end));
      code
        .write("const ")
        .copy({ start, end: start + index.length })
        .write(": number = 0; ");
    }
    if (key) writeUse(code, key);
    this.#block(body.nodes);
    code.write("} }\n");
    if (fallback) this.#block(fallback.nodes);
  }

  #await(block: AST.AwaitBlock): void {
    const code = this.#code;
    writeExpression(code.write("{ const __promise = "), block.expression).write(";\n");
    this.#block(block.pending?.nodes);
    for (const [pattern, value, body] of [
      [block.value, "null! as Awaited<typeof __promise>", block.then],
      [block.error, "__untyped()", block.catch],
    ] as const) {
      code.write("{ ");
      if (pattern) code.write("const ").copy(spanOf(pattern)).write(` = ${value}; `);
      this.#block(body?.nodes);
      code.write("}\n");
    }
    code.write("}\n");
  }
}
