import type { DraftContext } from "../../../api/language.js";
import type { SourceFile } from "../../projects/project.js";
import { providesAlready } from "../../rewrite/supply.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import type { Variable } from "../../syntax/names.js";
import type { MovedCode } from "./moved-code.js";

/** Objects where the destination has another meaning for one of these variables of the old module. */
export function objectToClashes(
  { draft }: DraftContext,
  { source }: MovedCode,
  file: SourceFile,
  variables: readonly Variable[],
): void {
  const isPackage = (home: SourceFile, variable: Variable): boolean =>
    home.importsOf(variable).some(({ from, alias }) => from === undefined && alias === undefined);
  const places = variables.flatMap((ours) => {
    const theirs = file.names.resolve(file.names.module, ours.name);
    const isStarred = (): boolean =>
      outsideUsesOf(source, ours.name).some((use) => use.file === file && use.by === "star");
    const comesFromThere =
      ours.writes.length === 0 &&
      source.imports.some((entry) => entry.imported === "*" && source.moduleOf(entry)?.file === file.path);
    const isSame =
      providesAlready(source, ours, file, theirs) ||
      (isPackage(source, ours) && isPackage(file, theirs)) ||
      comesFromThere;
    const [clash] = theirs.writes.length > 0 ? theirs.writes : theirs.occurrences;
    return clash && !isSame && !isStarred() ? file.cite(clash, `${ours.name} means something else here`) : [];
  });
  if (places.length > 0)
    draft.object({
      name: "E_NAME_CONFLICT",
      problem: `${file.path} has its own meaning for a name that the moved code defines or uses.`,
      remedy: "Rename one of them first.",
      places,
    });
}
