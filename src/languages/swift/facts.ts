import type { Branch, Inheritance } from "../../model/code-facts.js";
import { isTestPath } from "../../model/test-conventions.js";
import {
  bareName,
  branch,
  type Callee,
  type FactRules,
  filesBy,
  inheriting,
  nesting,
  partsOf,
  previousOf,
  ternary,
  when,
} from "../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode, spanOf } from "../shared/tree/parse.js";
import { swiftSyntax } from "./outline.js";

const ACCESSORS = ["computed_getter", "computed_setter", "willset_clause", "didset_clause"];

export const swiftFacts: FactRules = {
  syntax: swiftSyntax,
  loadUsage: async () => (await import("./usage-rules.js")).swiftUsage,
  hasOpaqueImports: true,
  functions: [
    "function_declaration",
    "init_declaration",
    "deinit_declaration",
    "lambda_literal",
    "computed_property",
    ...ACCESSORS,
  ],
  bodyOf: (node) => childrenOfKind(node, "statements")[0],
  parametersOf(node) {
    const closure = childrenOfKind(node.field("type"), "lambda_function_type_parameters").flatMap(partsOf);
    return [...childrenOfKind(node, "parameter"), ...closure].map(
      (each) => childrenOfKind(each, "simple_identifier").at(-1) ?? each,
    );
  },
  selvesOf: () => ["", "self", "Self"],
  branches: {
    if_statement: readIf,
    guard_statement: (node) => [branch("if", node, ...childrenOfKind(node, "statements")), ...commasOf(node)],
    ternary_expression: ternary,
    for_statement: readLoop,
    while_statement: readLoop,
    repeat_while_statement: readLoop,
    switch_statement: (node) => [
      branch(
        "switch",
        node,
        ...childrenOfKind(node, "switch_entry").flatMap((entry) => childrenOfKind(entry, "statements")),
      ),
    ],
    switch_entry: when("case", (node) => childrenOfKind(node, "default_keyword").length === 0),
    catch_block: nesting("catch"),
    control_transfer_statement: when(
      "jump",
      (node) => childrenOfKind(node, "break", "continue").length > 0 && partsOf(node).length > 0,
    ),
  },
  // The grammar ranks operators wrongly, so that a condition runs through comparisons and sums too.
  conditions: [
    "conjunction_expression",
    "disjunction_expression",
    "comparison_expression",
    "equality_expression",
    "additive_expression",
    "multiplicative_expression",
    "infix_expression",
    "tuple_expression",
  ],
  calls: { call_expression: readCall, macro_invocation: readCall },
  inheritance: { class_declaration: supertypesOf, protocol_declaration: supertypesOf },
  numbers: ["integer_literal", "hex_literal", "oct_literal", "bin_literal", "real_literal"],
  namers: [
    "property_declaration",
    "function_declaration",
    "init_declaration",
    "enum_entry",
    "navigation_suffix",
    "attribute",
    "pattern",
  ],
  comments: ["comment", "multiline_comment"],
  names: ["simple_identifier", "type_identifier"],
  blocks: ["statements"],
  leavesBlock: (statement) => kindOf(statement) === "control_transfer_statement",
  hoisted: ["function_declaration", "class_declaration", "directive"],
  modifiersOf,
  // An application has no `public` at all: what is not private is its surface.
  isPublic: (_symbol, modifiers) => !modifiers.includes("private") && !modifiers.includes("fileprivate"),
  isOverride: (_node, modifiers) => modifiers.includes("override"),
  mayOverride: (node, modifiers) =>
    !modifiers.includes("private") && childrenOfKind(node.parent()?.parent(), "inheritance_specifier").length > 0,
  docMarks: ["///", "/**"],
  testOf(node, name, path) {
    const isTest = modifiersOf(node).includes("Test") || (name.startsWith("test") && isTestPath(path));
    const traits = childrenOfKind(node, "modifiers").flatMap((list) => descendantsOfKind(list, "simple_identifier"));
    return isTest ? { isSkipped: traits.some((each) => each.text() === "disabled") } : undefined;
  },
  assertions: [],
  importsOf: (root, _path, snapshot) =>
    descendantsOfKind(root, "import_declaration").map((node) => {
      const specifier = swiftSyntax.imports.import_declaration?.(node)[0] ?? "";
      const [module = ""] = specifier.split(".");
      return { node, specifier, targets: filesBy(snapshot, moduleOf).get(module) ?? [], isWholesale: true };
    }),
};

function readIf(node: SyntaxNode): Branch[] {
  const [otherwise] = childrenOfKind(node, "else");
  const split = otherwise ? spanOf(otherwise).start : spanOf(node).end;
  const blocks = childrenOfKind(node, "statements");
  const kind = kindOf(previousOf(node)) === "else" ? "else-if" : "if";
  const own = branch(kind, node, ...blocks.filter((each) => spanOf(each).start < split));
  if (!otherwise || childrenOfKind(node, "if_statement").length > 0) return [own, ...commasOf(node)];
  return [own, ...commasOf(node), branch("else", otherwise, ...blocks.filter((each) => spanOf(each).start > split))];
}

function readLoop(node: SyntaxNode): Branch[] {
  return [branch("loop", node, ...childrenOfKind(node, "statements")), ...commasOf(node)];
}

/** A comma between conditions is an `&&`. */
function commasOf(node: SyntaxNode): Branch[] {
  return childrenOfKind(node, ",").map((comma) => ({
    kind: "and",
    offset: spanOf(comma).start,
    condition: String(node.id()),
  }));
}

function readCall(node: SyntaxNode): Callee {
  const [callee, suffix] = partsOf(node);
  const given = childrenOfKind(suffix, "value_arguments").flatMap(partsOf);
  if (kindOf(callee) !== "navigation_expression") return { name: callee, arguments: given };
  return { name: partsOf(partsOf(callee).at(-1))[0], receiver: partsOf(callee)[0], arguments: given };
}

function modifiersOf(node: SyntaxNode): string[] {
  const written = childrenOfKind(node, "modifiers").flatMap(partsOf);
  return written.filter((each) => !each.text().endsWith("(set)")).map((each) => bareName(each.text()));
}

function supertypesOf(node: SyntaxNode): Inheritance[] {
  return inheriting(node.field("name"), childrenOfKind(node, "inheritance_specifier"));
}

/** By the package manager's layout. */
function moduleOf(path: string): string[] {
  return /(?:^|\/)Sources\/([^/]+)\/.*\.swift$/.exec(path)?.slice(1) ?? [];
}
