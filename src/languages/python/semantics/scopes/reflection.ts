import type { Citation } from "../../../../plan/draft.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { SourceFile } from "../../projects/project.js";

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
