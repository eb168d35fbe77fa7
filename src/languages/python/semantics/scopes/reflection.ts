import type { Citation } from "../../../../plan/draft.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { ownDescendants } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";

/** The calls in a span that look at the variables of the function they are in. */
export function reflectionIn(file: SourceFile, span: Span): Citation[] {
  return file.names
    .within(span)
    .filter(
      ({ name, node, variable }) =>
        /^(locals|vars|dir|eval|exec)$/.test(name) && variable.writes.length === 0 && node.fills("call", "function"),
    )
    .filter(({ name, node }) => (node.parent?.parts[1]?.parts.length ?? 0) <= (name.startsWith("e") ? 1 : 0))
    .map((each) => file.cite(each, `${each.name}() sees the local variables`));
}

/** The calls in some code that count the frames above them, and so notice a function more or less. */
export function frameCountersIn(file: SourceFile, nodes: readonly TreeNode[]): Citation[] {
  const counts = (call: TreeNode): boolean =>
    /^(sys\._getframe|inspect\.(currentframe|stack))$/.test(libraryNameOf(file, call.parts[0]) ?? "") ||
    argumentsOf(call).some((each) => each.field("name")?.text === "stacklevel" && each.field("value")?.text !== "1");
  return nodes
    .flatMap((node) => ownDescendants(node, "call"))
    .filter(counts)
    .map((call) => file.cite(call, "this counts the calls that lead to it"));
}
