import type { SymbolKind } from "../../model/declaration.js";
import {
  binding,
  type Found,
  imported,
  named,
  parameter,
  type Rule,
  type Scope,
  type SyntaxRules,
  signatureOf,
  typeParameter,
} from "../shared/tree/outline.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";

export const rustSyntax: SyntaxRules = {
  grammar: "rust",
  localScopes: ["closure_expression"],
  declarations: {
    function_item: readFunction,
    function_signature_item: readFunction,
    struct_item: named("Struct"),
    union_item: named("Struct", { noun: "union" }),
    enum_item: named("Enum"),
    enum_variant: named("EnumMember"),
    trait_item: named("Interface", { noun: "trait" }),
    mod_item: named("Module"),
    macro_definition: named("Function", { noun: "macro" }),
    type_item: typed("TypeParameter", "type"),
    associated_type: typed("TypeParameter", "type"),
    const_item: typed("Constant"),
    static_item: typed("Variable", "static"),
    field_declaration: typed("Field"),
    type_parameters: (node) =>
      kindOf(node.parent()) === "impl_item" ? [] : childrenOfKind(node, "type_identifier").map(typeParameter),
    parameter: (node) => boundBy(node.field("pattern")).map((name) => parameter(name, node.field("type"))),
    closure_parameters: (node) =>
      node
        .namedChildren()
        .flatMap(boundBy)
        .map((name) => ({ ...parameter(name), extent: name })),
    let_declaration: (node) =>
      boundBy(node.field("pattern")).map((name) => ({ name, kind: "Variable", detail: node.field("type")?.text() })),
    for_expression: readPattern,
    let_condition: readPattern,
    match_pattern: (node) => boundBy(node.child(0)).map(binding),
    use_declaration: (node) => usedNames(node.field("argument")),
  },
  imports: {
    use_declaration: (node) => {
      const argument = node.field("argument");
      const isPlain = kindOf(argument) === "scoped_identifier";
      return [((isPlain ? argument : argument?.field("path")) ?? argument)?.text().replace(/\s+/g, "")];
    },
    extern_crate_declaration: (node) => [node.field("name")?.text()],
  },
};

/** The type that the `impl` block around an item is for: `Circle` in `impl<T> Shape for &geo::Circle<T>`. */
function ownerOf(item: SyntaxNode): string | undefined {
  const block = item.parent()?.parent();
  const type = kindOf(block) === "impl_item" ? block?.field("type") : undefined;
  return type ? (descendantsOfKind(type, "type_identifier", "primitive_type")[0] ?? type).text() : undefined;
}

function readFunction(node: SyntaxNode, scope: Scope): Found {
  const owner = ownerOf(node);
  const kind = owner !== undefined || scope.at(-1)?.kind === "Interface" ? "Method" : "Function";
  return { name: node.field("name"), kind, owner, detail: signatureOf(node) };
}

function typed(kind: SymbolKind, noun?: string): Rule {
  return (node) => ({ name: node.field("name"), kind, noun, owner: ownerOf(node), detail: node.field("type")?.text() });
}

function readPattern(node: SyntaxNode): Found[] {
  return boundBy(node.field("pattern")).map(binding);
}

/** Syntax cannot tell a binding from a unit variant such as `None`, but the naming convention does. */
function boundBy(pattern: SyntaxNode | null): SyntaxNode[] {
  const kind = kindOf(pattern);
  if (!pattern) return [];
  if (kind === "identifier" || kind === "shorthand_field_identifier")
    return /^\p{Lu}/u.test(pattern.text()) ? [] : [pattern];
  if (!kind.endsWith("_pattern")) return [];
  const parts = pattern.namedChildren();
  if (kind === "or_pattern") return boundBy(parts[0] ?? null);
  return parts.slice(kind === "tuple_struct_pattern" ? 1 : 0).flatMap(boundBy);
}

function usedNames(tree: SyntaxNode | null): Found[] {
  switch (kindOf(tree)) {
    case "identifier":
      return [imported(tree, false)];
    case "scoped_identifier":
      return [imported(tree?.field("name"), false)];
    case "use_as_clause":
      return [imported(tree?.field("alias"), true)];
    case "scoped_use_list":
      return usedNames(tree?.field("list") ?? null);
    case "use_list":
      return tree?.namedChildren().flatMap(usedNames) ?? [];
    default:
      return [];
  }
}
