import type { TreeNode } from "../../shared/tree/tree.js";
import type { SourceFile } from "../projects/project.js";
import { calledNameOf } from "../syntax/nodes.js";

/** Such as `os.path.join`, for a name that leads to an import from outside the workspace. */
export function libraryNameOf(file: SourceFile, node: TreeNode | undefined): string | undefined {
  if (node?.is("attribute")) {
    const head = libraryNameOf(file, node.parts[0]);
    return head && `${head}.${calledNameOf(node)}`;
  }
  const variable = file.names.at(node)?.variable;
  const [entry] = variable ? file.importsOf(variable) : [];
  if (!entry || file.moduleOf(entry)) return undefined;
  return entry.from === undefined ? (entry.alias ? entry.imported : entry.name) : `${entry.from}.${entry.imported}`;
}
