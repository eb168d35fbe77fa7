import type { Inheritance } from "../../model/code-facts.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import {
  bareName,
  type FactRules,
  filesBy,
  ifElse,
  inheriting,
  nesting,
  partsOf,
  ternary,
  when,
} from "../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, parseDocument, type SyntaxNode } from "../shared/tree/parse.js";
import { csharpSyntax } from "./outline.js";

const JUMPS = ["return_statement", "throw_statement", "break_statement", "continue_statement", "goto_statement"];
const TESTS = ["Fact", "Theory", "Test", "TestCase", "TestMethod", "DataTestMethod"];
const NAMESPACES = ["namespace_declaration", "file_scoped_namespace_declaration"];

export const csharpFacts: FactRules = {
  syntax: csharpSyntax,
  loadUsage: async () => (await import("./usage-rules.js")).csharpUsage,
  functions: [
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "operator_declaration",
    "conversion_operator_declaration",
    "local_function_statement",
    "accessor_declaration",
    "property_declaration",
    "lambda_expression",
    "anonymous_method_expression",
  ],
  bodyOf: (node) => childrenOfKind(node, "arrow_expression_clause", "block")[0],
  parametersOf(node) {
    const list = node.field("parameters");
    if (!list || kindOf(list) === "implicit_parameter") return list ? [list] : [];
    // The name of a `params` array is a child of the list itself.
    return [
      ...childrenOfKind(list, "parameter").map((each) => each.field("name") ?? each),
      ...list.fieldChildren("name"),
    ];
  },
  selvesOf: () => ["", "this"],
  branches: {
    if_statement: ifElse,
    conditional_expression: ternary,
    for_statement: nesting("loop"),
    foreach_statement: nesting("loop"),
    while_statement: nesting("loop"),
    do_statement: nesting("loop"),
    switch_statement: nesting("switch"),
    switch_expression: nesting("switch"),
    switch_section: when("case", (node) => childrenOfKind(node, "case").length > 0),
    switch_expression_arm: when("case", (node) => kindOf(partsOf(node)[0]) !== "discard"),
    catch_clause: nesting("catch"),
    goto_statement: when("jump"),
  },
  conditions: ["binary_expression", "parenthesized_expression"],
  calls: {
    invocation_expression(node) {
      const callee = node.field("function");
      const isMember = kindOf(callee) === "member_access_expression";
      return {
        name: isMember ? callee?.field("name") : callee,
        receiver: isMember ? callee?.child(0) : undefined,
        arguments: partsOf(node.field("arguments")),
      };
    },
  },
  inheritance: {
    class_declaration: supertypesOf,
    interface_declaration: supertypesOf,
    struct_declaration: supertypesOf,
    record_declaration: supertypesOf,
  },
  numbers: ["integer_literal", "real_literal"],
  namers: [
    "variable_declarator",
    "parameter",
    "attribute_argument",
    "enum_member_declaration",
    "initializer_expression",
    "arrow_expression_clause",
  ],
  comments: ["comment"],
  names: ["identifier"],
  blocks: ["block"],
  leavesBlock: (statement) => JUMPS.includes(kindOf(statement)),
  hoisted: ["local_function_statement"],
  modifiersOf,
  isPublic: ({ parent, kind }, modifiers) =>
    modifiers.includes("public") || kind === "Namespace" || kind === "EnumMember" || parent?.kind === "Interface",
  isOverride: (node, modifiers) =>
    modifiers.includes("override") || childrenOfKind(node, "explicit_interface_specifier").length > 0,
  mayOverride: (node, modifiers) =>
    modifiers.includes("virtual") ||
    (modifiers.includes("public") && childrenOfKind(node.parent()?.parent(), "base_list").length > 0),
  docMarks: ["///", "/**"],
  testOf(node) {
    const modifiers = modifiersOf(node);
    const arguments_ = childrenOfKind(node, "attribute_list").flatMap((list) => descendantsOfKind(list, "identifier"));
    const isSkipped = arguments_.some((each) => ["Skip", "Ignore"].includes(each.text()));
    return modifiers.some((each) => TESTS.includes(each)) ? { isSkipped } : undefined;
  },
  assertions: [],
  importsOf: (root, _path, snapshot) =>
    descendantsOfKind(root, "using_directive").map((node) => {
      const specifier = csharpSyntax.imports.using_directive?.(node)[0] ?? "";
      const files = filesBy(snapshot, namespacesOf);
      const namesType = node.field("name") !== null || childrenOfKind(node, "static").length > 0;
      const targets = files.get(specifier) ?? (namesType ? files.get(specifier.replace(/\.[^.]*$/, "")) : []);
      return { node, specifier, targets: targets ?? [], isWholesale: true };
    }),
};

function modifiersOf(node: SyntaxNode): string[] {
  const attributes = childrenOfKind(node, "attribute_list").flatMap((list) => childrenOfKind(list, "attribute"));
  return [...childrenOfKind(node, "modifier"), ...attributes].map((each) => bareName(each.text()));
}

function supertypesOf(node: SyntaxNode): Inheritance[] {
  const written = childrenOfKind(node, "base_list").flatMap(partsOf);
  return inheriting(
    node.field("name"),
    written.filter((each) => kindOf(each) !== "argument_list"),
  );
}

function namespacesOf(path: string, snapshot: Snapshot): string[] {
  const document = path.endsWith(".cs") ? snapshot.tryDocument(path) : undefined;
  if (!document) return [];
  return descendantsOfKind(parseDocument("csharp", document), ...NAMESPACES).map((node) =>
    [node, ...node.ancestors()]
      .flatMap((each) => each.field("name")?.text() ?? [])
      .reverse()
      .join("."),
  );
}
