import { nounFor } from "../../../../model/declaration.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { TextFile } from "../../../../workspace/text-file.js";
import { indentAt, indentUnitOf } from "../../text/indentation.js";
import { type TreeNode, treeOf } from "../../tree/tree.js";
import type { Description } from "../description.js";
import { verbatimSpansIn } from "../trivia.js";

/** A function, and how its file is laid out. */
export interface FunctionSite {
  description: Description;
  path: string;
  name: string;
  node: TreeNode;
  indent: string;
  unit: string;
}

export function functionSiteOf(description: Description, document: TextFile, symbol: FileSymbol): FunctionSite {
  const { path, name } = symbol;
  const root = treeOf(description.grammar, document);
  const node = root.covering(symbol.nameSpan).closest(...description.functions);
  if (!node || node.start < symbol.span.start || symbol.noun === "parameter") {
    const member = symbol.children.find(({ kind }) => ["Method", "Constructor"].includes(kind));
    const remedy = member
      ? `Name one of its members, such as ${member.qualifiedName}.`
      : "Change it with text_edit_plan.";
    throw new MortiseError(
      "E_SYMBOL_NOT_METHOD",
      `The ${nounFor(symbol)} ${symbol.qualifiedName} is not a function or method. ${remedy}`,
      { nodeId: symbol.nodeId, kind: symbol.kind },
    );
  }
  return { description, path, name, node, indent: indentAt(root.source, node.start), unit: unitOf(description, root) };
}

/** One level of indentation, as the file writes it. */
export function unitOf(description: Description, root: TreeNode): string {
  return indentUnitOf(root.source, verbatimSpansIn(description, root, root)) ?? description.indentUnit ?? "    ";
}

export function bodyOf(description: Description, node: TreeNode): TreeNode | undefined {
  return node.field("body") ?? description.bodyOf?.(node);
}

/** The function that a statement or member declares, looking through decorators. */
export function functionIn({ functions }: Description, node: TreeNode): TreeNode | undefined {
  return node.is(...functions) ? node : node.is("decorated_definition") ? node.child(...functions) : undefined;
}
