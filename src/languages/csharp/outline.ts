import type { SymbolKind } from "../../model/declaration.js";
import {
  binding,
  type Found,
  imported,
  named,
  parameter,
  type Rule,
  type SyntaxRules,
  typeParameter,
} from "../shared/tree/outline.js";
import { childrenOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";

// Namespaces are left out, so that a member is `Type.Member` under both styles of namespace declaration.
export const csharpSyntax: SyntaxRules = {
  grammar: "csharp",
  localScopes: ["block", "lambda_expression"],
  declarations: {
    class_declaration: named("Class", { mergeKey: "partial" }),
    struct_declaration: named("Struct", { mergeKey: "partial" }),
    interface_declaration: named("Interface", { mergeKey: "partial" }),
    record_declaration: (node) =>
      named(childrenOfKind(node, "struct").length > 0 ? "Struct" : "Class", { noun: "record" })(node),
    enum_declaration: named("Enum"),
    enum_member_declaration: named("EnumMember"),
    delegate_declaration: member("Function", "delegate"),
    method_declaration: member("Method"),
    local_function_statement: member("Function"),
    constructor_declaration: member("Constructor"),
    destructor_declaration: (node) => ({ ...named("Method")(node), spelling: `~${node.field("name")?.text()}` }),
    property_declaration: member("Property"),
    event_declaration: member("Event"),
    indexer_declaration: (node) => ({
      name: childrenOfKind(node, "this")[0],
      kind: "Property",
      detail: detailOf(node),
    }),
    operator_declaration: (node) => ({ name: node.field("operator"), kind: "Operator", detail: detailOf(node) }),
    conversion_operator_declaration: (node) => ({ name: node.field("type"), kind: "Operator", detail: detailOf(node) }),
    variable_declarator: readVariable,
    parameter: readParameter,
    // The grammar gives a `params` parameter no node of its own.
    parameter_list: (node) => node.fieldChildren("name").map((name) => ({ ...parameter(name), extent: name })),
    implicit_parameter: (node) => parameter(node),
    type_parameter: (node) => typeParameter(node.field("name")),
    foreach_statement: (node) => (kindOf(node.field("left")) === "identifier" ? binding(node.field("left")) : []),
    catch_declaration: (node) => binding(node.field("name")),
    declaration_expression: (node) => binding(node.field("name")),
    declaration_pattern: (node) => binding(node.field("name")),
    using_directive: (node) => imported(node.field("name"), true),
  },
  imports: {
    using_directive: (node) => [
      node
        .namedChildren()
        .findLast((part) => kindOf(part) !== "comment")
        ?.text(),
    ],
  },
};

function detailOf(node: SyntaxNode): string {
  const parts = [node.field("parameters"), node.field("returns") ?? node.field("type")];
  return parts.flatMap((part) => part?.text() ?? []).join(": ");
}

function member(kind: SymbolKind, noun?: string): Rule {
  return (node) => ({ name: node.field("name"), kind, noun, detail: detailOf(node) });
}

function readVariable(node: SyntaxNode): Found {
  const list = node.parent() ?? node;
  const statement = list.parent() ?? list;
  const holder = kindOf(statement);
  const isWhole = /_declaration(_statement)?$/.test(holder) && childrenOfKind(list, "variable_declarator").length === 1;
  const found = { name: node.field("name"), extent: isWhole ? statement : node, detail: list.field("type")?.text() };
  if (childrenOfKind(statement, "modifier").some((each) => each.text() === "const"))
    return { ...found, kind: "Constant" };
  if (holder === "event_field_declaration") return { ...found, kind: "Event" };
  return { ...found, kind: holder === "field_declaration" ? "Field" : "Variable" };
}

/** The parameters of a record are its properties. */
function readParameter(node: SyntaxNode): Found {
  const [name, type] = [node.field("name"), node.field("type")];
  const isProperty = kindOf(node.parent()?.parent()) === "record_declaration";
  return isProperty ? { name, kind: "Property", detail: type?.text() } : parameter(name, type);
}
