import type { Description } from "../shared/syntactic/description.js";

export const rustDescription: Description = {
  grammar: "rust",
  functions: ["function_item", "function_signature_item"],
  attributes: ["attribute_item"],
  strings: ["string_literal", "raw_string_literal"],
  docComment: /^\/(\/\/|\*\*)/,
  infersTypesFrom: (node) =>
    /\basync\b/.test(node.child("function_modifiers")?.text ?? "") ||
    /\bimpl\b/.test(node.field("return_type")?.text ?? ""),
};
