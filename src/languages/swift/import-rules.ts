import type { ImportRules } from "../shared/syntactic/usage/rules.js";
import { treeOf } from "../shared/tree/tree.js";

/** An import brings in all of a module, and neither the syntax nor the server says whether any of it is used. */
export const swiftImports: ImportRules = {
  read: (snapshot, path) =>
    treeOf("swift", snapshot.document(path))
      .descendants("import_declaration")
      .map((statement) => ({
        statement,
        node: statement,
        module: statement.child("identifier")?.text ?? "",
        name: undefined,
      })),
  sortKeyOf: ({ module }) => module.toLowerCase(),
};
