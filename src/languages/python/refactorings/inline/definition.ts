import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";

/** A variable and its one assignment. */
export interface Definition {
  file: SourceFile;
  variable: Variable;
  value: TreeNode;
  statement: TreeNode;
}
