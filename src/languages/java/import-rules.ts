import type { ImportRules } from "../shared/syntactic/usage/rules.js";
import { treeOf } from "../shared/tree/tree.js";

export const javaImports: ImportRules = {
  read: (snapshot, path) =>
    treeOf("java", snapshot.document(path))
      .parts.filter((part) => part.is("import_declaration"))
      .map((statement) => {
        const module = statement.parts.map(({ text }) => text).join(".");
        return {
          statement,
          node: statement,
          module,
          name: statement.child("asterisk") ? undefined : module.replace(/.*\./, ""),
        };
      }),
  unusedDiagnostic: /The import .* is never used/,
  sortKeyOf: ({ statement, module }) => `${statement.child("static") ? 0 : 1}${module}`,
};
