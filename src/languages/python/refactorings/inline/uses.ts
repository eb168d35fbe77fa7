import type { TreeNode } from "../../../tree-sitter/tree.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { outsideUsesOf } from "../../modules/users.js";
import type { SourceFile } from "../../project.js";
import type { Variable } from "../../syntax/names.js";
import { exportEntriesOf } from "../../syntax/nodes.js";

/** A variable and its one assignment. */
export interface Definition {
  file: SourceFile;
  variable: Variable;
  value: TreeNode;
  statement: TreeNode;
}

export interface Use {
  file: SourceFile;
  /** The name, or `module.name`. */
  node: TreeNode;
}

export interface Uses {
  uses: Use[];
  imports: { file: SourceFile; entry: PythonImport }[];
}

/** The uses of a variable in every file, through any chain of imports. */
export function allUsesOf(file: SourceFile, variable: Variable, seen = new Set<Variable>()): Uses {
  const found: Uses = { uses: [], imports: [] };
  if (seen.has(variable)) return found;
  const isImported = seen.size > 0;
  seen.add(variable);
  for (const { node, access } of variable.occurrences) {
    if (access === "read" || (isImported && !file.importBinding(node))) found.uses.push({ file, node });
  }
  if (variable.scope !== file.names.module) return found;
  if (isImported)
    found.uses.push(
      ...exportEntriesOf(file.root, variable.name).map((entry) => ({ file, node: entry.parts[1] ?? entry })),
    );
  for (const use of outsideUsesOf(file, variable.name)) {
    const { names, root } = use.file;
    if (use.by === "attribute") found.uses.push({ file: use.file, node: root.covering(use.span) });
    else {
      if (use.by === "import") found.imports.push(use);
      const imported = names.at(use.entry.binding)?.variable ?? names.resolve(names.module, variable.name);
      const { uses, imports } = allUsesOf(use.file, imported, seen);
      found.uses.push(...uses);
      found.imports.push(...imports);
    }
  }
  return found;
}
