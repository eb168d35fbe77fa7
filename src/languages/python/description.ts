import type { Description } from "../syntactic/description.js";

export const pythonDescription: Description = {
  grammar: "python",
  functions: ["function_definition"],
  attributes: ["decorator"],
  strings: ["string"],
  isIndented: true,
  docstringOf: ({ parts: [first] }) =>
    first?.is("expression_statement") && first.parts.length === 1 && first.child("string", "concatenated_string")
      ? first
      : undefined,
  // An assignment to `self.x` gives the field its type.
  infersTypesFrom: (node) => !node.field("return_type") || node.closest("class_definition") !== undefined,
};
