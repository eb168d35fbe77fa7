import { isTestPath } from "../../../model/test-conventions.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import {
  bareName,
  branch,
  type FactRules,
  inheriting,
  type MaybeNode,
  nesting,
  partsOf,
  type WrittenImport,
  when,
} from "../../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../../shared/tree/parse.js";
import { projectOf } from "../projects/project.js";
import { pythonSyntax } from "../syntax/outline.js";

const JUMPS = ["return_statement", "raise_statement", "break_statement", "continue_statement"];

export const pythonFacts: FactRules = {
  syntax: pythonSyntax,
  loadUsage: async () => (await import("../dead-code/usage-rules.js")).pythonUsage,
  functions: ["function_definition", "lambda"],
  parametersOf(node) {
    const names = partsOf(node.field("parameters"))
      .filter((each) => !kindOf(each).endsWith("_separator"))
      .map((each) => descendantsOfKind(each, "identifier")[0] ?? each);
    return classOf(node) && ["self", "cls"].includes(names[0]?.text() ?? "") ? names.slice(1) : names;
  },
  selvesOf: () => ["self", "cls"],
  branches: {
    if_statement: (node) => [branch("if", node, node.field("consequence"))],
    elif_clause: (node) => [branch("else-if", node, node.field("consequence"))],
    else_clause: nesting("else"),
    conditional_expression: (node) => [branch("ternary", node, partsOf(node)[0], partsOf(node)[2])],
    for_statement: nesting("loop"),
    while_statement: nesting("loop"),
    for_in_clause: when("loop"),
    if_clause: when("if"),
    match_statement: nesting("switch"),
    case_clause: when("case", (node) => partsOf(node)[0]?.text() !== "_"),
    except_clause: nesting("catch"),
  },
  conditions: ["boolean_operator", "parenthesized_expression"],
  calls: {
    call(node) {
      const callee = node.field("function");
      const name = callee?.field("attribute") ?? callee;
      return { name, receiver: callee?.field("object"), arguments: partsOf(node.field("arguments")) };
    },
  },
  inheritance: {
    class_definition: (node) =>
      inheriting(
        node.field("name"),
        partsOf(node.field("superclasses")).filter(
          (each) => kindOf(each) !== "keyword_argument" && each.text() !== "object",
        ),
      ),
  },
  numbers: ["integer", "float"],
  namers: ["assignment", "default_parameter", "typed_default_parameter", "keyword_argument", "pair", "case_pattern"],
  comments: ["comment"],
  names: ["identifier"],
  blocks: ["block"],
  leavesBlock: (statement) => JUMPS.includes(kindOf(statement)),
  hoisted: [],
  modifiersOf: decoratorsOf,
  isPublic: ({ name }) => !name.startsWith("_"),
  isOverride: (node, decorators) =>
    decorators.some((each) => ["override", "overload", "setter", "deleter"].includes(each)) ||
    (node.field("name")?.text().endsWith("__") === true && node.field("name")?.text() !== "__init__"),
  mayOverride: (node, decorators) =>
    decorators.some((each) => !["staticmethod", "classmethod"].includes(each)) ||
    (node.field("name")?.text() !== "__init__" && Boolean(classOf(node)?.field("superclasses"))),
  docMarks: ["#:"],
  docstringOf,
  testOf: (node, name, path) =>
    name.startsWith("test") && isTestPath(path) && !decoratorsOf(node).includes("fixture") && !isInFunction(node)
      ? { isSkipped: decoratorsOf(node).includes("skip") }
      : undefined,
  assertions: ["assert_statement"],
  importsOf: (root, path, snapshot) =>
    descendantsOfKind(root, "import_statement", "import_from_statement").flatMap((node) =>
      readImport(node, path, snapshot),
    ),
};

function decoratorsOf(node: SyntaxNode): string[] {
  return childrenOfKind(node.parent(), "decorator").map((each) => bareName(each.text()));
}

function docstringOf(definition: SyntaxNode): MaybeNode {
  const [first] = partsOf(kindOf(definition) === "module" ? definition : definition.field("body"));
  const [only, ...more] = kindOf(first) === "expression_statement" ? partsOf(first) : [];
  return kindOf(only) === "string" && more.length === 0 ? only : undefined;
}

function classOf(method: SyntaxNode): MaybeNode {
  const holder = method.ancestors().find((each) => ["class_definition", "function_definition"].includes(kindOf(each)));
  return kindOf(holder) === "class_definition" ? holder : undefined;
}

function isInFunction(node: SyntaxNode): boolean {
  return node.ancestors().some((each) => kindOf(each) === "function_definition");
}

function readImport(node: SyntaxNode, path: string, snapshot: Snapshot): WrittenImport[] {
  const isForTypes = node
    .ancestors()
    .some(
      (each) =>
        kindOf(each) === "block" && bareName(each.parent()?.field("condition")?.text() ?? "") === "TYPE_CHECKING",
    );
  const timing = isForTypes ? "types" : isInFunction(node) ? "deferred" : "load";
  const names = node.fieldChildren("name").map((name) => (name.field("name") ?? name).text());
  const from = node.field("module_name")?.text();
  const find = (module: string): string[] => [projectOf(snapshot).modules.resolve(path, module)?.file ?? []].flat();
  if (from === undefined) return names.map((specifier) => ({ node, specifier, targets: find(specifier), timing }));
  // Each name is a submodule, or else something that the module declares.
  const submodules = names.map((name) => find(from.endsWith(".") ? from + name : `${from}.${name}`));
  const takesFromModule = names.length === 0 || submodules.some((files) => files.length === 0);
  return [{ node, specifier: from, targets: [...submodules.flat(), ...(takesFromModule ? find(from) : [])], timing }];
}
