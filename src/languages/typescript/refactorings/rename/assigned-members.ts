import { SignatureKind } from "typescript/sync";
import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import type { AssignedMember } from "../../semantics/bindings/assigned-members.js";
import type { Base } from "../../semantics/bindings/holders.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { respellKey } from "./respell.js";

/** Renames the mentions that the compiler does not bind. No check follows them, so each doubt is an objection. */
export function renameAssignedMember(
  context: DraftContext,
  member: AssignedMember,
  name: string,
  newName: string,
): void {
  const { draft } = context;
  const view = viewOf(context);
  const inherited = (wanted: string, orUnknown: boolean): Citation[] =>
    member.foreignBases.flatMap((base) => {
      const has = hasMember(view, base, wanted);
      const span = (has ?? orUnknown) ? view.spanOf(base.node) : undefined;
      const reason = `${base.node.getText()} ${has ? "has" : "has no types, and may have"} a member ${wanted}`;
      return span ? [{ path: span.path, offset: span.start, reason }] : [];
    });

  const doubts = [
    ...member.untraced.map(({ path, start }) => ({ path, offset: start, reason: "this object could not be traced" })),
    ...inherited(name, true),
  ];
  if (doubts.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `${name} is added by assignment, which the compiler does not follow, and not every use of it is certain.`,
      remedy: "Pass force to rename the uncertain ones too and read the diff, or edit them with text_edit_plan.",
      places: doubts,
    });
  }
  const clashes = [
    ...member
      .declarationsOf(newName)
      .map(({ path, start }) => ({ path, offset: start, reason: `${newName} is declared here` })),
    ...inherited(newName, false),
  ];
  if (clashes.length > 0) {
    draft.object({
      name: "E_NAME_CONFLICT",
      problem: `The object already has a member ${newName}.`,
      remedy: "Choose another name.",
      places: clashes,
    });
  }

  renameTraced(context, [...member.uses, ...member.untraced], name, newName);
}

export function renameTraced(
  { draft }: DraftContext,
  uses: readonly Occurrence[],
  name: string,
  newName: string,
): void {
  const message = `The compiler does not bind some mentions of ${name}, which were traced on the syntax tree alone.`;
  const remedy = "Read the diff, and run the project's tests with apply --validate.";
  for (const use of uses) respellKey(draft.changes, use, newName);
  for (const path of new Set(uses.map((use) => use.path)))
    draft.gaps.push({ code: "not_checked", message, remedy, path });
}

/** Undefined where the base has no types. */
function hasMember(view: CompilerView, { node, isInstance }: Base, name: string): boolean | undefined {
  const path = view.spanOf(node)?.path;
  if (path === undefined) return undefined;
  const { checker } = view.projectOf(path);
  const written = checker.getTypeAtLocation(node);
  const type = isInstance ? checker.getSignaturesOfType(written, SignatureKind.Construct)[0]?.getReturnType() : written;
  if (!type || checker.getPropertiesOfType(type).length === 0) return undefined;
  return checker.getPropertyOfType(type, name) !== undefined;
}
