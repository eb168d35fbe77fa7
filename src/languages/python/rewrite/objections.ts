import type { Citation } from "../../../plan/draft.js";
import type { DraftContext } from "../../api/language.js";
import { contains, type TreeNode } from "../../shared/tree/tree.js";
import { stemOf } from "../modules/modules.js";
import type { SourceFile } from "../projects/project.js";
import type { Scope } from "../syntax/names.js";
import { listedExports, topLevelOf } from "../syntax/nodes.js";

export function objectAsUnsafe({ draft }: DraftContext, problem: string, remedy: string, ...places: Citation[]): void {
  draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy, places });
}

/** What code that does not parse reads and writes cannot be told. */
export function objectIfUnparsed(context: DraftContext, file: SourceFile, node: TreeNode): void {
  const statement = topLevelOf(node);
  if (!statement.isBroken) return;
  const place = file.cite(statement.descendants("ERROR")[0] ?? statement, "this does not parse");
  objectAsUnsafe(context, "The code has a syntax error, so it cannot be analysed.", "Mend that first.", place);
}

/** Objects unless `name` can be bound in `scope` and then be read in `user`, without changing what any name means. */
export function objectIfTaken(
  { draft }: DraftContext,
  file: SourceFile,
  name: string,
  scope: Scope,
  user: Scope,
): void {
  const { names } = file;
  const outer = names.resolve(scope, name);
  const hiding = names.resolve(user, name);
  const clashes = [
    ...outer.occurrences.filter(
      (each) => outer.scope === scope || (contains(scope.node, each) && each.scope !== scope.parent),
    ),
    ...(hiding === outer ? [] : hiding.writes),
  ];
  const places = clashes
    .slice(0, 3)
    .map((each) => file.cite(each, `${name} is ${each.access === "read" ? "used" : "bound"} here`));
  if (scope === names.module && !name.startsWith("_") && !listedExports(file.root)) {
    for (const other of file.project.mentioning(name)) {
      const star = other.imports.find(
        (entry) => entry.imported === "*" && other.moduleOf(entry)?.stem === stemOf(file.path),
      );
      const variable = star && other.names.resolve(other.names.module, name);
      if (variable?.occurrences[0] && variable.writes.every(({ start }) => star && start < star.node.start))
        places.push(other.cite(variable.occurrences[0], `import * would replace this ${name}`));
    }
  }
  if (places.length > 0)
    draft.object({
      name: "E_NAME_CONFLICT",
      problem: `The name ${name} is taken.`,
      remedy: "Choose another name.",
      places,
    });
}
