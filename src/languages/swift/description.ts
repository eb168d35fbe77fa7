import type { Description } from "../shared/syntactic/description.js";

export const swiftDescription: Description = {
  grammar: "swift",
  functions: [
    "function_declaration",
    "protocol_function_declaration",
    "init_declaration",
    "deinit_declaration",
    "subscript_declaration",
    "property_declaration",
  ],
  attributes: ["attribute"],
  strings: ["multi_line_string_literal", "raw_string_literal"],
  docComment: /^\/(\/\/|\*\*)/,
  bodyOf: (node) => node.child("computed_property"),
};
