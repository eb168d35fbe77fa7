import type { Description } from "../../shared/syntactic/description.js";
import { docstringOf, isTypeCheckingGuard } from "./nodes.js";

export const pythonDescription: Description = {
  grammar: "python",
  functions: ["function_definition"],
  attributes: ["decorator"],
  strings: ["string"],
  isIndented: true,
  docstringOf,
  wholeOf({ parent }, going) {
    const guard = parent?.parent;
    const isEmptied = guard?.parts.length === 2 && parent?.parts.every((each) => going.includes(each));
    return isEmptied && isTypeCheckingGuard(guard) ? guard : undefined;
  },
  // An assignment to `self.x` gives the field its type.
  infersTypesFrom: (node) => !node.field("return_type") || node.closest("class_definition") !== undefined,
};
