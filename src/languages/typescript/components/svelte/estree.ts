import type { Span } from "../../../../workspace/text-file.js";

/** A node of Svelte's tree. Those of scripts and expressions have offsets too, which their types leave out. */
export interface Node extends Span {
  type: string;
  [field: string]: unknown;
}

export function spanOf(node: object): Span {
  const { start, end } = node as Span;
  return { start, end };
}

/** Visits each node with those around it, the innermost last. */
export function walk(
  value: unknown,
  visit: (node: Node, ancestors: readonly Node[]) => void,
  ancestors: Node[] = [],
): void {
  if (typeof value !== "object" || value === null) return;
  const isNode = "type" in value && "start" in value;
  if (isNode) {
    visit(value as Node, ancestors);
    ancestors.push(value as Node);
  }
  for (const [field, child] of Object.entries(value)) if (field !== "loc") walk(child, visit, ancestors);
  if (isNode) ancestors.pop();
}

/** The variables that a pattern or a declaration introduces. */
export function namesIn(value: unknown): Node[] {
  if (Array.isArray(value)) return value.flatMap(namesIn);
  const node = value as Node | null | undefined;
  if (!node) return [];
  if (node.type === "Identifier") return [node];
  const fields = ["id", "local", "declaration", "declarations", "specifiers", "properties", "elements"];
  const inner = { Property: ["value"], AssignmentPattern: ["left"], RestElement: ["argument"] }[node.type];
  return node.type === "ExportSpecifier" ? [] : (inner ?? fields).flatMap((field) => namesIn(node[field]));
}

/** Replaces text of a script with shorter text, and keeps its lines. */
export function padded(source: string, { start, end }: Span, text = ""): string {
  return text + source.slice(start + text.length, end).replace(/[^\r\n]/g, " ");
}
