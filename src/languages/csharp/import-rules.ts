import type { ImportRules } from "../shared/syntactic/usage/rules.js";
import { treeOf } from "../shared/tree/tree.js";

export const csharpImports: ImportRules = {
  read: (snapshot, path) =>
    treeOf("csharp", snapshot.document(path))
      .descendants("using_directive")
      .map((statement) => ({
        statement,
        node: statement,
        module: statement.parts.at(-1)?.text ?? "",
        name: statement.field("name")?.text,
      })),
  isWanted: ({ entry }) => entry.statement.child("global") !== undefined,
  // The compiler sees only one branch of an #if.
  doubtAbout: async ({ entry }) =>
    entry.name === undefined && /^\s*#\s*if\b/m.test(entry.node.source) ? "code under #if may need it" : undefined,
  unusedDiagnostic: /^(CS8019|CS0105|IDE0005):/,
  sortKeyOf({ statement, module, name }) {
    const form = name !== undefined ? 2 : Number(statement.child("static") !== undefined);
    return `${statement.child("global") ? 0 : 1}${form}${/^System\b/.test(module) && !name ? 0 : 1}${(name ?? module).toLowerCase()}`;
  },
};
