import type { SymbolKind } from "../../model/declaration.js";
import {
  binding,
  type Found,
  named,
  parameter,
  type Scope,
  type SyntaxRules,
  signatureOf,
  typeParameter,
} from "../shared/tree/outline.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";

const TYPE_KINDS: Record<string, SymbolKind> = { class: "Class", actor: "Class", struct: "Struct", enum: "Enum" };
const TYPE_BODIES = ["class_body", "enum_class_body", "protocol_body"];

export const swiftSyntax: SyntaxRules = {
  grammar: "swift",
  localScopes: ["statements", "lambda_literal"],
  declarations: {
    class_declaration: readType,
    protocol_declaration: named("Interface", { noun: "protocol" }),
    function_declaration: readFunction,
    protocol_function_declaration: readFunction,
    init_declaration: (node) => ({ ...readFunction(node), kind: "Constructor" }),
    deinit_declaration: (node) => ({ name: childrenOfKind(node, "deinit")[0], kind: "Method" }),
    subscript_declaration: (node) => ({
      name: childrenOfKind(node, "subscript")[0],
      kind: "Method",
      owner: ownerOf(node),
    }),
    property_declaration: readProperties,
    protocol_property_declaration: readProperties,
    enum_entry: (node) => childrenOfKind(node, "simple_identifier").map((name) => ({ name, kind: "EnumMember" })),
    typealias_declaration: (node) => ({ ...named("TypeParameter", { noun: "type" })(node), owner: ownerOf(node) }),
    associatedtype_declaration: named("TypeParameter", { noun: "type" }),
    parameter: readParameter,
    lambda_parameter: readParameter,
    type_parameter: (node) => childrenOfKind(node, "type_identifier").slice(0, 1).map(typeParameter),
    for_statement: (node) => boundBy(node.field("item")).map(binding),
    if_statement: readConditions,
    guard_statement: readConditions,
    while_statement: readConditions,
  },
  imports: { import_declaration: (node) => [childrenOfKind(node, "identifier")[0]?.text()] },
};

/** An extension declares nothing itself: its members belong to the type that it extends. */
function readType(node: SyntaxNode): Found[] {
  const kind = TYPE_KINDS[node.field("declaration_kind")?.text() ?? ""];
  return kind ? [{ name: node.field("name"), kind, owner: ownerOf(node) }] : [];
}

function ownerOf(member: SyntaxNode): string | undefined {
  const holder = member.parent()?.parent();
  if (holder?.field("declaration_kind")?.text() !== "extension") return undefined;
  return holder.field("name")?.text().replace(/<.*/s, "");
}

function isMember(node: SyntaxNode): boolean {
  return TYPE_BODIES.includes(kindOf(node.parent()));
}

function readFunction(node: SyntaxNode): Found {
  const kind = isMember(node) ? "Method" : "Function";
  return { name: node.field("name"), kind, owner: ownerOf(node), detail: signatureOf(node) };
}

function readProperties(node: SyntaxNode, scope: Scope): Found[] {
  const isConstant = scope.length === 0 && childrenOfKind(node, "value_binding_pattern")[0]?.text() === "let";
  const kind = isMember(node) ? "Property" : isConstant ? "Constant" : "Variable";
  return childrenOfKind(node, "pattern").flatMap((pattern) => {
    const next = pattern.next();
    const detail = kindOf(next) === "type_annotation" ? next?.text().slice(1) : undefined;
    return boundBy(pattern).map((name): Found => ({ name, kind, detail, owner: ownerOf(node) }));
  });
}

/** In `from start: Int` the name is `start`; `from` is its label. */
function readParameter(node: SyntaxNode): Found {
  return parameter(childrenOfKind(node, "simple_identifier").at(-1), childrenOfKind(node, ":")[0]?.next());
}

function readConditions(node: SyntaxNode): Found[] {
  return node.fieldChildren("bound_identifier").map(binding);
}

function boundBy(pattern: SyntaxNode | null): SyntaxNode[] {
  return pattern ? descendantsOfKind(pattern, "simple_identifier") : [];
}
