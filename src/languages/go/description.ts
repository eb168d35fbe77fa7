import type { Description } from "../shared/syntactic/description.js";

export const goDescription: Description = {
  grammar: "go",
  functions: ["function_declaration", "method_declaration", "method_elem"],
  attributes: [],
  strings: ["raw_string_literal"],
  indentUnit: "\t",
  docComment: /^\/[/*](?!go:|export |nolint)/,
};
