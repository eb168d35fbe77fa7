import type { SymbolKind } from "../../model/declaration.js";
import {
  binding,
  type Found,
  imported,
  named,
  parameter,
  type Rule,
  type SyntaxRules,
  signatureOf,
  typeParameter,
} from "../shared/tree/outline.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";

const TYPE_KINDS: Record<string, SymbolKind> = { struct_type: "Struct", interface_type: "Interface" };

export const goSyntax: SyntaxRules = {
  grammar: "go",
  localScopes: ["func_literal"],
  declarations: {
    function_declaration: (node) => ({ ...named("Function")(node), detail: signatureOf(node) }),
    method_declaration: (node) => ({ ...named("Method")(node), detail: signatureOf(node), owner: receiverOf(node) }),
    method_elem: (node) => ({ ...named("Method")(node), detail: signatureOf(node) }),
    type_spec: readType,
    type_alias: readType,
    const_spec: values("Constant"),
    var_spec: values("Variable"),
    field_declaration: values("Field"),
    parameter_declaration: readParameters,
    variadic_parameter_declaration: readParameters,
    type_parameter_declaration: (node) => namesOf(node).map(typeParameter),
    short_var_declaration: readShortDeclaration,
    range_clause: readClause,
    receive_statement: readClause,
    type_switch_statement: (node) => childrenOfKind(node.field("alias"), "identifier").map(binding),
    import_spec: (node) => childrenOfKind(node, "package_identifier").map((name) => imported(name, true)),
  },
  imports: { import_spec: (node) => [node.field("path")?.text().slice(1, -1)] },
};

function namesOf(node: SyntaxNode): SyntaxNode[] {
  return node.fieldChildren("name").filter((name) => name.isNamed());
}

function receiverOf(method: SyntaxNode): string | undefined {
  const receiver = method.field("receiver");
  return receiver ? descendantsOfKind(receiver, "type_identifier")[0]?.text() : undefined;
}

/** A declaration of one thing includes its keyword; one in a group does not. */
function withKeyword(spec: SyntaxNode): SyntaxNode {
  const parent = spec.parent();
  return parent && kindOf(parent).endsWith("_declaration") && childrenOfKind(parent, "(").length === 0 ? parent : spec;
}

function readType(node: SyntaxNode): Found {
  const type = node.field("type");
  const kind = TYPE_KINDS[kindOf(type)];
  const found = { name: node.field("name"), extent: withKeyword(node) };
  return kind ? { ...found, kind } : { ...found, kind: "Class", noun: "type", detail: type?.text() };
}

function values(kind: SymbolKind): Rule {
  return (node) =>
    namesOf(node).map((name) => ({ name, kind, extent: withKeyword(node), detail: node.field("type")?.text() }));
}

function readParameters(node: SyntaxNode): Found[] {
  if (kindOf(node.parent()?.parent()) === "function_type") return [];
  return namesOf(node).map((name) => parameter(name, node.field("type")));
}

/** `a, err := …` only assigns to a name that its block has declared before. */
function readShortDeclaration(node: SyntaxNode): Found[] {
  const names = childrenOfKind(node.field("left"), "identifier");
  const isInBlock = kindOf(node.parent()) === "statement_list";
  const earlier = (names.length > 1 && isInBlock ? node.prevAll() : []).flatMap((statement) => {
    if (kindOf(statement) === "short_var_declaration") return childrenOfKind(statement.field("left"), "identifier");
    return kindOf(statement) === "var_declaration" ? descendantsOfKind(statement, "var_spec").flatMap(namesOf) : [];
  });
  const taken = new Set(earlier.map((name) => name.text()));
  return names.filter((name) => !taken.has(name.text())).map((name) => ({ name, kind: "Variable" }));
}

function readClause(node: SyntaxNode): Found[] {
  return childrenOfKind(node, ":=").length > 0 ? childrenOfKind(node.field("left"), "identifier").map(binding) : [];
}
