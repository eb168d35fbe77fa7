import type { Description } from "../shared/syntactic/description.js";

export const csharpDescription: Description = {
  grammar: "csharp",
  functions: [
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "local_function_statement",
    "operator_declaration",
    "conversion_operator_declaration",
    "property_declaration",
    "indexer_declaration",
  ],
  attributes: ["attribute_list"],
  strings: ["verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"],
  docComment: /^\/(\/\/|\*\*)/,
  bodyOf: (node) => node.child("accessor_list", "arrow_expression_clause"),
};
