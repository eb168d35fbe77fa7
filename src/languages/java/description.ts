import type { Description } from "../shared/syntactic/description.js";

export const javaDescription: Description = {
  grammar: "java",
  functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
  attributes: ["annotation", "marker_annotation"],
  strings: ["string_literal"],
  docComment: /^\/(\/\/|\*\*)/,
};
