import { ancestorsOf, joinPaths, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { type FactRules, filesBy, ifElse, inheriting, nesting, partsOf, when } from "../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";
import { goSyntax } from "./outline.js";
import { isExported } from "./packages.js";

const JUMPS = ["return_statement", "break_statement", "continue_statement", "goto_statement"];
const labelled = when("jump", (node) => partsOf(node).length > 0);

export const goFacts: FactRules = {
  syntax: goSyntax,
  loadUsage: async () => (await import("./usage-rules.js")).goUsage,
  functions: ["function_declaration", "method_declaration", "func_literal"],
  parametersOf: (node) => namesOf(node.field("parameters")),
  selvesOf: (node) => namesOf(node.field("receiver")).map((name) => name.text()),
  branches: {
    if_statement: ifElse,
    for_statement: nesting("loop"),
    expression_switch_statement: nesting("switch"),
    type_switch_statement: nesting("switch"),
    select_statement: nesting("switch"),
    expression_case: when("case"),
    type_case: when("case"),
    communication_case: when("case"),
    goto_statement: labelled,
    break_statement: labelled,
    continue_statement: labelled,
  },
  conditions: ["binary_expression", "parenthesized_expression"],
  calls: {
    call_expression(node) {
      const callee = node.field("function");
      const name = callee?.field("field") ?? callee;
      return { name, receiver: callee?.field("operand"), arguments: partsOf(node.field("arguments")) };
    },
  },
  inheritance: {
    type_spec(node) {
      const type = node.field("type");
      const embedded = childrenOfKind(childrenOfKind(type, "field_declaration_list")[0], "field_declaration")
        .filter((field) => !field.field("name"))
        .map((field) => field.field("type"));
      const included = childrenOfKind(type, "type_elem").filter((each) => partsOf(each).length === 1);
      return inheriting(node.field("name"), [...embedded, ...included]);
    },
  },
  numbers: ["int_literal", "float_literal"],
  namers: ["const_spec", "var_spec", "short_var_declaration", "literal_element", "array_type"],
  comments: ["comment"],
  names: ["identifier", "field_identifier", "type_identifier"],
  blocks: ["statement_list"],
  leavesBlock: (statement) => JUMPS.includes(kindOf(statement)) || statement.text().startsWith("panic("),
  hoisted: [],
  modifiersOf: () => [],
  isPublic: ({ name }) => isExported(name),
  isOverride: () => false,
  mayOverride: (node) => kindOf(node) === "method_declaration" && isExported(node.field("name")?.text() ?? ""),
  testHandle: "t",
  docMarks: ["//", "/*"],
  testOf(node, name, path) {
    if (!path.endsWith("_test.go") || !/^Test(?!Main$|\p{Ll})/u.test(name)) return undefined;
    const first = partsOf(partsOf(node.field("body"))[0])[0];
    return { isSkipped: /^\w+\.Skip(f|Now)?\(/.test(first?.text() ?? "") };
  },
  assertions: [],
  importsOf: (root, _path, snapshot) =>
    descendantsOfKind(root, "import_spec").map((node) => {
      const specifier = node.field("path")?.text().slice(1, -1) ?? "";
      return { node, specifier, targets: filesBy(snapshot, importPathOf).get(specifier) ?? [], isWholesale: true };
    }),
};

function namesOf(list: SyntaxNode | null): SyntaxNode[] {
  return partsOf(list).flatMap((each) => (each.field("name") ? each.fieldChildren("name") : [each]));
}

function importPathOf(path: string, snapshot: Snapshot): string[] {
  if (!path.endsWith(".go") || path.endsWith("_test.go")) return [];
  const home = [...ancestorsOf(path)].find((folder) => snapshot.isListed(joinPaths(folder, "go.mod")));
  if (home === undefined) return [];
  const module = /^module\s+"?([^\s"]+)/m.exec(snapshot.tryDocument(joinPaths(home, "go.mod"))?.text ?? "")?.[1];
  const inside = parentOf(path).slice(home.length).replace(/^\//, "");
  return module === undefined ? [] : [inside ? `${module}/${inside}` : module];
}
