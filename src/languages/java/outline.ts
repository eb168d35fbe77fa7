import {
  binding,
  type Found,
  imported,
  named,
  parameter,
  type SyntaxRules,
  signatureOf,
  typeParameter,
} from "../shared/tree/outline.js";
import { childrenOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";

export const javaSyntax: SyntaxRules = {
  grammar: "java",
  localScopes: ["block"],
  declarations: {
    class_declaration: named("Class"),
    record_declaration: named("Class", { noun: "record" }),
    interface_declaration: named("Interface"),
    annotation_type_declaration: named("Interface", { noun: "annotation" }),
    enum_declaration: named("Enum"),
    enum_constant: named("EnumMember"),
    method_declaration: readMethod,
    annotation_type_element_declaration: readMethod,
    constructor_declaration: (node) => ({ ...named("Constructor")(node), detail: signatureOf(node) }),
    compact_constructor_declaration: named("Constructor"),
    variable_declarator: readVariable,
    formal_parameter: readParameter,
    catch_formal_parameter: (node) => parameter(node.field("name")),
    lambda_expression: readLambdaParameters,
    type_parameter: (node) => childrenOfKind(node, "type_identifier").map(typeParameter),
    enhanced_for_statement: (node) => binding(node.field("name")),
    instanceof_expression: (node) => binding(node.field("name")),
    resource: named("Variable"),
    import_declaration: (node) =>
      childrenOfKind(node, "asterisk").length > 0
        ? []
        : imported(childrenOfKind(node, "scoped_identifier")[0]?.field("name"), false),
  },
  imports: {
    import_declaration: (node) => [
      childrenOfKind(node, "scoped_identifier", "identifier", "asterisk")
        .map((part) => part.text())
        .join("."),
    ],
  },
};

function readMethod(node: SyntaxNode): Found {
  return {
    ...named("Method")(node),
    detail: `${node.field("parameters")?.text() ?? "()"}: ${node.field("type")?.text()}`,
  };
}

function readVariable(node: SyntaxNode): Found {
  const name = node.field("name");
  const statement = node.parent() ?? node;
  const kind = kindOf(statement);
  if (kind === "spread_parameter") return { ...parameter(name), extent: statement };
  const isAlone = childrenOfKind(statement, "variable_declarator").length === 1;
  const found = { name, extent: isAlone ? statement : node, detail: statement.field("type")?.text() };
  if (kind === "local_variable_declaration") return { ...found, kind: "Variable" };
  const isStaticFinal = childrenOfKind(childrenOfKind(statement, "modifiers")[0], "static", "final").length === 2;
  return { ...found, kind: kind === "constant_declaration" || isStaticFinal ? "Constant" : "Field" };
}

/** The parameters of a record are its fields. */
function readParameter(node: SyntaxNode): Found {
  const [name, type] = [node.field("name"), node.field("type")];
  const isComponent = kindOf(node.parent()?.parent()) === "record_declaration";
  return isComponent ? { name, kind: "Field", detail: type?.text() } : parameter(name, type);
}

function readLambdaParameters(node: SyntaxNode): Found[] {
  const list = node.field("parameters");
  const names = list && kindOf(list) === "identifier" ? [list] : childrenOfKind(list, "identifier");
  return names.map((name) => ({ ...parameter(name), extent: name }));
}
