import type { Description } from "../syntactic/description.js";
import { docstringOf } from "./syntax/nodes.js";

export const pythonDescription: Description = {
  grammar: "python",
  functions: ["function_definition"],
  attributes: ["decorator"],
  strings: ["string"],
  isIndented: true,
  docstringOf,
  // An assignment to `self.x` gives the field its type.
  infersTypesFrom: (node) => !node.field("return_type") || node.closest("class_definition") !== undefined,
};
