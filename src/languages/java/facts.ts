import type { Inheritance } from "../../model/code-facts.js";
import { baseName } from "../../workspace/paths.js";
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
  type WrittenImport,
  when,
} from "../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";
import { javaSyntax } from "./outline.js";
import { packageOf } from "./source-roots.js";

const JUMPS = ["return_statement", "throw_statement", "break_statement", "continue_statement"];
const TESTS = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"];
const labelled = when("jump", (node) => partsOf(node).length > 0);

export const javaFacts: FactRules = {
  syntax: javaSyntax,
  loadUsage: async () => (await import("./usage-rules.js")).javaUsage,
  functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration", "lambda_expression"],
  parametersOf(node) {
    const list = node.field("parameters");
    return (list && kindOf(list) === "identifier" ? [list] : partsOf(list))
      .filter((each) => kindOf(each) !== "receiver_parameter")
      .map((each) => (childrenOfKind(each, "variable_declarator")[0] ?? each).field("name") ?? each);
  },
  selvesOf: () => ["", "this"],
  branches: {
    if_statement: ifElse,
    ternary_expression: ternary,
    for_statement: nesting("loop"),
    enhanced_for_statement: nesting("loop"),
    while_statement: nesting("loop"),
    do_statement: nesting("loop"),
    switch_expression: nesting("switch"),
    switch_label: when("case", (node) => partsOf(node).length > 0),
    catch_clause: nesting("catch"),
    break_statement: labelled,
    continue_statement: labelled,
  },
  conditions: ["binary_expression", "parenthesized_expression"],
  calls: {
    method_invocation: (node) => ({
      name: node.field("name"),
      receiver: node.field("object"),
      arguments: partsOf(node.field("arguments")),
    }),
  },
  inheritance: {
    class_declaration: supertypesOf,
    interface_declaration: supertypesOf,
    enum_declaration: supertypesOf,
    record_declaration: supertypesOf,
  },
  numbers: [
    "decimal_integer_literal",
    "hex_integer_literal",
    "octal_integer_literal",
    "binary_integer_literal",
    "decimal_floating_point_literal",
  ],
  namers: ["variable_declarator", "element_value_pair", "annotation_argument_list", "array_initializer"],
  comments: ["line_comment", "block_comment"],
  names: ["identifier", "type_identifier"],
  blocks: ["block", "constructor_body"],
  leavesBlock: (statement) => JUMPS.includes(kindOf(statement)),
  hoisted: [],
  modifiersOf,
  isPublic: ({ parent, kind }, modifiers) =>
    modifiers.includes("public") ||
    kind === "EnumMember" ||
    (parent?.kind === "Interface" && !modifiers.includes("private")),
  isOverride: (_node, modifiers) => modifiers.includes("Override"),
  docMarks: ["/**", "///"],
  testOf(node) {
    const modifiers = modifiersOf(node);
    const isSkipped = modifiers.includes("Disabled") || modifiers.includes("Ignore");
    return modifiers.some((each) => TESTS.includes(each)) ? { isSkipped } : undefined;
  },
  assertions: ["assert_statement"],
  importsOf: (root, _path, snapshot) =>
    descendantsOfKind(root, "import_declaration").map((node) => readImport(node, snapshot)),
};

function modifiersOf(node: SyntaxNode): string[] {
  return childrenOfKind(node, "modifiers").flatMap((list) => list.children().map((each) => bareName(each.text())));
}

function supertypesOf(node: SyntaxNode): Inheritance[] {
  const written = childrenOfKind(node, "superclass", "super_interfaces", "extends_interfaces").flatMap(partsOf);
  return inheriting(
    node.field("name"),
    written.flatMap((each) => (kindOf(each) === "type_list" ? partsOf(each) : [each])),
  );
}

function readImport(node: SyntaxNode, snapshot: Snapshot): WrittenImport {
  const specifier = javaSyntax.imports.import_declaration?.(node)[0] ?? "";
  const files = filesBy(snapshot, importNamesOf);
  // What follows the file's class is a nested class or a static member.
  const prefixes = specifier.split(".").map((_, index, all) => all.slice(0, all.length - index).join("."));
  const targets = prefixes.map((prefix) => files.get(prefix)).find(Boolean) ?? [];
  return { node, specifier, targets, isWholesale: specifier.endsWith("*") && files.has(specifier) };
}

function importNamesOf(path: string, snapshot: Snapshot): string[] {
  const document = path.endsWith(".java") ? snapshot.tryDocument(path) : undefined;
  const name = document && packageOf(document);
  return name ? [`${name}.*`, `${name}.${baseName(path).slice(0, -".java".length)}`] : [];
}
