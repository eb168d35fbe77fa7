// A test's patch replaces a name in one module, so it must name the module in which the readers end up.
//
//   patch("shop.till.send")   →   patch("shop.bills.send")      once all that calls `send` has moved there

import type { DraftContext } from "../../../api/language.js";
import { stemOf } from "../../modules/modules.js";
import { type SpelledUse, spelledUsesOf } from "../../semantics/uses/spelled-uses.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import type { Move, MovedCode } from "./moved-code.js";

interface Patch extends SpelledUse {
  /** Where its string starts. That is the name itself in `patch.object(till, "send")`. */
  start: number;
  /** It goes on to a member, as `"shop.till.Till.rate"` does, and so changes an object that all modules share. */
  isOfMember: boolean;
}

function patchesOf({ source }: MovedCode, { name, writes }: Variable): Patch[] {
  return (writes.length > 0 ? spelledUsesOf(source, name) : []).map(({ file, span }) => {
    const { start, end } = file.root.at(span.start);
    return { file, span, start, isOfMember: end > span.end };
  });
}

const isRead = ({ access }: Occurrence): boolean => access === "read";

/** The module from which the name is read after the move. Undefined where its readers are parted. */
function sideOfReaders(code: MovedCode, variable: Variable): "old" | "new" | undefined {
  const isMoving = code.variables.includes(variable);
  // An import at the top of a file has taken its copy before any patch.
  const isTakenLate = outsideUsesOf(code.source, variable.name).some(
    ({ by, entry }) => by === "attribute" || entry.statement.closest("function_definition"),
  );
  const readsNew = code.usesInside(variable).some(isRead) || (isTakenLate && isMoving);
  const readsOld = code.usesOutside(variable).some(isRead) || (isTakenLate && !isMoving);
  return readsNew && readsOld ? undefined : readsOld ? "old" : "new";
}

export function isPatchedAtHome(code: MovedCode, variable: Variable): boolean {
  return patchesOf(code, variable).some(({ isOfMember }) => !isOfMember) && sideOfReaders(code, variable) === "old";
}

export function patchesToRedirect(code: MovedCode, variable: Variable): Patch[] {
  return patchesOf(code, variable).filter(
    ({ span, start, isOfMember }) =>
      start < span.start &&
      ((isOfMember && code.variables.includes(variable)) || sideOfReaders(code, variable) === "new"),
  );
}

/** Those that would miss some code which they reached, or reach more. */
export function strandedPatchesOf({ code, destination, keepsNames }: Move, variable: Variable): SpelledUse[] {
  const { project } = code.source;
  const all = patchesOf(code, variable).filter(({ isOfMember }) => !isOfMember);
  const side = all.length > 0 ? sideOfReaders(code, variable) : "old";
  if (side === "old") return [];
  const isUsedThere = project.snapshot.isFile(destination) && !project.file(destination).isFree(variable.name);
  const isKept = keepsNames && code.variables.includes(variable);
  return side === undefined || isUsedThere || isKept ? all : all.filter(({ span, start }) => start === span.start);
}

export function redirectPatches({ draft }: DraftContext, { code, destination }: Move): void {
  const { modules } = code.source.project;
  for (const variable of [...code.variables, ...code.needs]) {
    // An edit that changes nothing marks a patch as one that still holds.
    for (const { file, span } of isPatchedAtHome(code, variable) ? patchesOf(code, variable) : [])
      if (file.root.at(span.start).end === span.end)
        draft.changes.replace(file.span(span), draft.changes.copyOf(file.span(span)));
    for (const { file, span, start } of patchesToRedirect(code, variable)) {
      const old = modules.resolve(file.path, file.root.source.slice(start, span.start - 1));
      const text = `${modules.nameOf(stemOf(destination), old?.root)}.${variable.name}`;
      draft.changes.replace({ path: file.path, start, end: span.end }, text);
    }
  }
}
