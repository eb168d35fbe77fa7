import { findWord } from "../../../workspace/mentions.js";
import type { TreeNode } from "../../shared/tree/tree.js";

export const DEFINITIONS = ["function_definition", "class_definition", "decorated_definition"];
export const IMPORTS = ["import_statement", "import_from_statement", "future_import_statement"];

/** The statement that a node is part of: the nearest child of a block or of the module. */
export function statementOf(node: TreeNode): TreeNode {
  return node.parent && !node.parent.is("block", "module") ? statementOf(node.parent) : node;
}

/** The statement of the module that a node is part of. */
export function topLevelOf(node: TreeNode): TreeNode {
  return node.lineage().at(-2) ?? node;
}

export function withoutBrackets(node: TreeNode): TreeNode {
  return node.is("parenthesized_expression") && node.parts[0] ? withoutBrackets(node.parts[0]) : node;
}

export function withBrackets(node: TreeNode): TreeNode {
  return node.parent?.is("parenthesized_expression") ? withBrackets(node.parent) : node;
}

export function docstringOf({ parts: [first] }: TreeNode): TreeNode | undefined {
  return first && isBareString(first) ? first : undefined;
}

/** A statement that is only text: a docstring, also one that follows an attribute. */
export function isBareString(statement: TreeNode): boolean {
  return (
    statement.is("expression_statement") &&
    statement.parts.length === 1 &&
    statement.child("string", "concatenated_string") !== undefined &&
    statement.descendants("interpolation").length === 0
  );
}

/** The content of a string that has no escapes to speak of and no placeholders. */
export function contentOf(node: TreeNode | undefined): TreeNode | undefined {
  return node?.is("string") && node.parts.length === 3 ? node.child("string_content") : undefined;
}

/** The last name of what a call calls or a decorator applies: `join` in `os.path.join(a)`. */
export function calledNameOf(node: TreeNode | undefined): string {
  if (node?.is("call", "decorator", "subscript")) return calledNameOf(node.parts[0]);
  return (node?.is("attribute") ? node.field("attribute") : node)?.text ?? "";
}

export function decoratorsOf(definition: TreeNode): TreeNode[] {
  return definition.parent?.is("decorated_definition") ? definition.parent.parts.slice(0, -1) : [];
}

/** The class that a function is a method of. */
export function classOf(definition: TreeNode): TreeNode | undefined {
  const around = definition.parent?.closest("class_definition", "function_definition");
  return around?.is("class_definition") ? around : undefined;
}

/** The value that a plain assignment, as `x = 1` or `x: int = 1`, gives to a name. */
export function assignedValueOf(name: TreeNode): TreeNode | undefined {
  return name.fills("assignment", "left") ? name.parent?.field("right") : undefined;
}

/** The nodes of these kinds that run as part of `node`, and not in a function that it only defines. */
export function ownDescendants(node: TreeNode, ...kinds: string[]): TreeNode[] {
  const isCalledLater = (each: TreeNode): boolean =>
    each.fills("function_definition", "body") || each.fills("lambda", "body");
  return node.descendants(...kinds).filter((found) => {
    const lineage = found.lineage();
    // The keywords `await` and `yield` have the kinds of their expressions.
    return (
      !(found.parent?.kind === found.kind && found.children.length === 0) &&
      !lineage.slice(0, lineage.indexOf(node)).some(isCalledLater)
    );
  });
}

/** `if __name__ == "__main__":` */
export function isMainGuard(statement: TreeNode): boolean {
  return statement.is("if_statement") && /__name__.*__main__|__main__.*__name__/.test(statement.parts[0]?.text ?? "");
}

export function isTypeCheckingGuard(statement: TreeNode): boolean {
  return statement.is("if_statement") && /^(\w+\.)?TYPE_CHECKING$/.test(statement.parts[0]?.text ?? "");
}

/** The strings that `__all__` lists. Undefined where the module has no `__all__`. */
export function listedExports(root: TreeNode): TreeNode[] | undefined {
  if (!root.source.includes("__all__")) return undefined;
  const statements = findWord(root.source, "__all__").flatMap((offset) => {
    const statement = statementOf(root.at(offset));
    const isOwn = statement.is("expression_statement") && !statement.closest("function_definition");
    return isOwn && statement.start === offset ? [statement] : [];
  });
  return statements.length > 0 ? statements.flatMap((statement) => statement.descendants("string")) : undefined;
}

export function exportEntriesOf(root: TreeNode, name: string): TreeNode[] {
  return listedExports(root)?.filter((entry) => contentOf(entry)?.text === name) ?? [];
}

const CONTAINERS = ["list", "tuple", "set", "keyword_argument", "concatenated_string", "pair", "dictionary"];

/** The call that a string's content is given to, also inside a list or by keyword. */
export function callGiven(content: TreeNode): TreeNode | undefined {
  return content.parent && callTaking(content.parent);
}

/** The call that a value is given to, also inside a list or by keyword. */
export function callTaking(value: TreeNode): TreeNode | undefined {
  let holder = value.parent;
  while (holder?.is(...CONTAINERS)) holder = holder.parent;
  return holder?.fills("call", "arguments") ? holder.parent : undefined;
}
