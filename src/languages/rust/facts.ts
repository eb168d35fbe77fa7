import { ancestorsOf, baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import {
  bareName,
  branch,
  type FactRules,
  filesBy,
  ifElse,
  inheriting,
  type MaybeNode,
  nesting,
  partsOf,
  previousOf,
  type WrittenImport,
  when,
} from "../shared/facts/rules.js";
import { childrenOfKind, descendantsOfKind, kindOf, type SyntaxNode } from "../shared/tree/parse.js";
import { cratesOf } from "./crates.js";
import { rustSyntax } from "./outline.js";

const JUMPS = ["return_expression", "break_expression", "continue_expression"];
const FOLDER_MODULES = ["lib.rs", "main.rs", "mod.rs"];
const labelled = when("jump", (node) => childrenOfKind(node, "label").length > 0);

export const rustFacts: FactRules = {
  syntax: rustSyntax,
  loadUsage: async () => (await import("./usage-rules.js")).rustUsage,
  functions: ["function_item", "closure_expression"],
  parametersOf: (node) =>
    partsOf(node.field("parameters"))
      .map((each) => each.field("pattern") ?? each)
      .filter((each) => !["self_parameter", "self", "attribute_item"].includes(kindOf(each))),
  selvesOf: () => ["self", "Self"],
  branches: {
    if_expression: ifElse,
    let_declaration: (node) => (node.field("alternative") ? [branch("if", node, node.field("alternative"))] : []),
    for_expression: nesting("loop"),
    while_expression: nesting("loop"),
    loop_expression: nesting("loop"),
    match_expression: nesting("switch"),
    match_arm: when("case", (node) => node.field("pattern")?.text() !== "_"),
    break_expression: labelled,
    continue_expression: labelled,
  },
  conditions: ["binary_expression", "let_chain", "parenthesized_expression"],
  calls: {
    call_expression(node) {
      const callee = node.field("function");
      return {
        name: callee?.field("field") ?? callee?.field("name") ?? callee,
        receiver: callee?.field("value") ?? callee?.field("path"),
        arguments: partsOf(node.field("arguments")),
      };
    },
    macro_invocation: (node) => ({ name: node.field("macro"), arguments: partsOf(partsOf(node).at(-1)) }),
  },
  inheritance: {
    impl_item: (node) => inheriting(node.field("type"), [node.field("trait")]),
    trait_item: (node) =>
      inheriting(
        node.field("name"),
        partsOf(node.field("bounds")).filter((each) => kindOf(each) !== "lifetime"),
      ),
  },
  numbers: ["integer_literal", "float_literal"],
  namers: [
    "let_declaration",
    "const_item",
    "static_item",
    "field_initializer",
    "enum_variant",
    "array_type",
    "field_expression",
    "token_tree",
    "match_pattern",
    "range_pattern",
    "or_pattern",
  ],
  comments: ["line_comment", "block_comment"],
  names: ["identifier", "field_identifier", "type_identifier", "shorthand_field_identifier"],
  blocks: ["block"],
  leavesBlock: (statement) =>
    kindOf(statement) === "expression_statement" &&
    JUMPS.includes(kindOf(partsOf(statement)[0])) &&
    kindOf(previousOf(statement)) !== "attribute_item",
  hoisted: [
    "function_item",
    "struct_item",
    "enum_item",
    "impl_item",
    "const_item",
    "static_item",
    "use_declaration",
    "attribute_item",
    "empty_statement",
  ],
  modifiersOf: (node) => [
    ...childrenOfKind(node, "visibility_modifier").map((each) => each.text()),
    ...attributesOf(node),
  ],
  isPublic: ({ parent }, modifiers) =>
    modifiers.includes("pub") || parent?.kind === "Interface" || parent?.kind === "Enum",
  isOverride: (node) => Boolean(node.parent()?.parent()?.field("trait")),
  looseAttributes: "attribute_item",
  docMarks: ["///", "/**"],
  testOf(node) {
    const attributes = attributesOf(node);
    const isTest = attributes.some((each) => ["test", "rstest", "test_case"].includes(each));
    return isTest ? { isSkipped: attributes.includes("ignore") } : undefined;
  },
  assertions: [],
  importsOf: (root, path, snapshot) =>
    descendantsOfKind(root, "use_declaration", "mod_item").flatMap((node) => readImport(node, path, snapshot)),
};

function attributesOf(item: SyntaxNode): string[] {
  const names: string[] = [];
  for (let above = previousOf(item); above && kindOf(above) === "attribute_item"; above = previousOf(above))
    names.push(bareName(partsOf(partsOf(above)[0])[0]?.text() ?? ""));
  return names;
}

function readImport(node: SyntaxNode, path: string, snapshot: Snapshot): WrittenImport[] {
  const inline = node
    .ancestors()
    .filter((each) => kindOf(each) === "mod_item")
    .map((each) => each.field("name")?.text() ?? "");
  const here = joinPaths(modulePathOf(path)[0] ?? "", ...inline.reverse());
  const find = (segments: readonly string[]): string[] => fileOf(snapshot, path, here, segments);
  if (kindOf(node) === "mod_item") {
    const specifier = node.field("name")?.text() ?? "";
    return node.field("body") ? [] : [{ node, specifier, targets: find(["self", specifier]), timing: "part" }];
  }
  const paths = usePaths(node.field("argument"));
  const specifier = rustSyntax.imports.use_declaration?.(node)[0] ?? "";
  return [{ node, specifier, targets: [...new Set(paths.flatMap(find))] }];
}

function usePaths(tree: MaybeNode): string[][] {
  const segmentsOf = (node: MaybeNode): string[] =>
    node
      ?.text()
      .split("::")
      .map((each) => each.trim()) ?? [];
  if (kindOf(tree) === "use_list") return partsOf(tree).flatMap(usePaths);
  if (kindOf(tree) === "use_as_clause") return usePaths(tree?.field("path"));
  if (kindOf(tree) !== "scoped_use_list") return [segmentsOf(tree)];
  return usePaths(tree?.field("list")).map((rest) => [...segmentsOf(tree?.field("path")), ...rest]);
}

/** The folder that holds a file's submodules. */
function modulePathOf(path: string): string[] {
  if (!path.endsWith(".rs")) return [];
  return [FOLDER_MODULES.includes(baseName(path)) ? parentOf(path) : path.slice(0, -".rs".length)];
}

function libraryNameOf(path: string, snapshot: Snapshot): string[] {
  if (baseName(path) !== "lib.rs") return [];
  return cratesOf(snapshot).flatMap((crate) => (crate.path === path ? (crate.name ?? []) : []));
}

/** The file of the last module on a path. */
function fileOf(snapshot: Snapshot, importer: string, here: string, segments: readonly string[]): string[] {
  const modules = filesBy(snapshot, modulePathOf);
  const [first = ""] = segments;
  const isCrateRoot = (folder: string): boolean =>
    modules.get(folder)?.some((file) => /(^|\/)(lib|main)\.rs$/.test(file)) ?? false;
  const library = filesBy(snapshot, libraryNameOf).get(first)?.[0];
  let at: string | undefined;
  if (first === "crate") at = [...ancestorsOf(importer)].find(isCrateRoot);
  else if (first === "self" || first === "super" || modules.has(joinPaths(here, first))) at = here;
  else if (library !== undefined) at = parentOf(library);
  if (at === undefined) return [];
  for (const segment of segments) {
    if (segment === "super") at = parentOf(at);
    else if (modules.has(joinPaths(at, segment))) at = joinPaths(at, segment);
  }
  while (at !== "" && !modules.has(at)) at = parentOf(at);
  return modules.get(at)?.slice(0, 1) ?? [];
}
