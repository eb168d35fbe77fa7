import {
  binding,
  type Found,
  imported,
  parameter,
  type Scope,
  type SyntaxRules,
  signatureOf,
} from "../../shared/tree/outline.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../../shared/tree/parse.js";

const UNPACKING =
  /^(pattern_list|(tuple|list)(_pattern)?|(list|dictionary)_splat(_pattern)?|as_pattern_target|parenthesized_expression)$/;
const PROPERTY_DECORATOR = /^@(.*\.)?(property|cached_property|setter|getter|deleter)$/;

export const pythonSyntax: SyntaxRules = {
  grammar: "python",
  localScopes: [
    "lambda",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
  ],
  declarations: {
    class_definition: (node) => ({
      name: node.field("name"),
      kind: "Class",
      extent: withDecorators(node),
      detail: signatureOf(node),
    }),
    function_definition: readFunction,
    parameters: readParameters,
    lambda_parameters: readParameters,
    assignment: readAssignment,
    type_alias_statement: (node) => ({
      name: /^type\s*[([]/.test(node.text()) ? undefined : descendantsOfKind(node, "identifier")[0],
      kind: "TypeParameter",
      noun: "type",
    }),
    for_statement: (node) => rebindable(node.field("left")),
    for_in_clause: (node) => targetsOf(node.field("left")).map(binding),
    as_pattern: (node) => rebindable(node.field("alias")),
    named_expression: (node) => rebindable(node.field("name")),
    import_statement: readImports,
    import_from_statement: readImports,
  },
  imports: {
    import_statement: (node) => node.fieldChildren("name").map((name) => (name.field("name") ?? name).text()),
    import_from_statement: (node) => [node.field("module_name")?.text()],
    future_import_statement: () => ["__future__"],
  },
};

function withDecorators(node: SyntaxNode): SyntaxNode {
  const parent = node.parent();
  return parent && kindOf(parent) === "decorated_definition" ? parent : node;
}

function readFunction(node: SyntaxNode, scope: Scope): Found {
  const name = node.field("name");
  const extent = withDecorators(node);
  const isProperty = childrenOfKind(extent, "decorator").some((each) => PROPERTY_DECORATOR.test(each.text().trim()));
  const asMember = name?.text() === "__init__" ? "Constructor" : isProperty ? "Property" : "Method";
  const colon = childrenOfKind(node, ":")[0];
  return {
    name,
    kind: scope.at(-1)?.kind === "Class" ? asMember : "Function",
    extent,
    detail: signatureOf(node, name, colon),
    // Overloads, a property's accessors and definitions under `if` all bind one name.
    mergeKey: "def",
  };
}

function readParameters(node: SyntaxNode): Found[] {
  return node.namedChildren().flatMap((each) => {
    const holder = kindOf(each) === "typed_parameter" ? each.child(0) : (each.field("name") ?? each);
    return targetsOf(holder).map((name) => ({ ...parameter(name, each.field("type")), extent: each }));
  });
}

function readAssignment(node: SyntaxNode, scope: Scope): Found[] {
  const left = node.field("left");
  const around = scope.at(-1);
  const shared = { detail: node.field("type")?.text(), onlyIfNew: true };
  const attributes = [left, ...(left && UNPACKING.test(kindOf(left)) ? left.namedChildren() : [])].flatMap((target) => {
    const parent = scope.at(-2);
    const isOwn = kindOf(target) === "attribute" && target?.field("object")?.text() === "self";
    return isOwn && parent?.kind === "Class" ? [{ ...shared, name: target?.field("attribute"), parent }] : [];
  });
  const variables = targetsOf(left).map((name): Found => {
    if (around?.kind === "Class") return { ...shared, name, kind: isEnum(around.detail) ? "EnumMember" : "Field" };
    return { ...shared, name, kind: !around && /^_*[A-Z][A-Z\d_]*$/.test(name.text()) ? "Constant" : "Variable" };
  });
  const isChained = kindOf(node.field("right")) === "assignment";
  return [
    ...attributes.map((attribute): Found => ({ ...attribute, kind: "Field" })),
    ...variables
      .filter(({ name }) => !around || !isDeclaredOutside(node, name?.text()))
      .map((variable) => (isChained ? { ...variable, extent: variable.name } : variable)),
  ];
}

function isEnum(bases: string | undefined): boolean {
  return /\b(Int|Str)?(Enum|Flag)\b/.test(bases ?? "");
}

/** Whether the function around `node` names it in a `global` or `nonlocal` statement. */
function isDeclaredOutside(node: SyntaxNode, name: string | undefined): boolean {
  const body = node
    .ancestors()
    .find((ancestor) => kindOf(ancestor) === "function_definition")
    ?.field("body");
  if (!body || !/\b(global|nonlocal)\b/.test(body.text())) return false;
  return childrenOfKind(body, "global_statement", "nonlocal_statement").some((statement) =>
    statement.namedChildren().some((each) => each.text() === name),
  );
}

function rebindable(target: SyntaxNode | null): Found[] {
  return targetsOf(target).map((name) => ({ ...binding(name), onlyIfNew: true }));
}

function targetsOf(node: SyntaxNode | null): SyntaxNode[] {
  if (!node) return [];
  if (kindOf(node) === "identifier") return [node];
  return UNPACKING.test(kindOf(node)) ? node.namedChildren().flatMap(targetsOf) : [];
}

function readImports(node: SyntaxNode): Found[] {
  return node.fieldChildren("name").map((name) => {
    const alias = name.field("alias");
    return { ...imported(alias ?? name.child(0), alias !== null), onlyIfNew: true };
  });
}
