import type { Place } from "../../../plan/change-set.js";
import { listSome } from "../../../workspace/wording.js";
import { type Answer, inPlaceOrder, type Reference } from "../../navigation.js";
import { declares, traceAssignedMember } from "../bindings/assigned-members.js";
import { findReferences, occurrenceAt, occurrencesOf } from "../bindings/references.js";
import type { CompilerView } from "../compiler/view.js";
import { isJavaScript } from "../file-types.js";
import { locateOccurrence } from "./subject.js";
import { blindSpots } from "./uses.js";

/** Undefined unless the name is of a member that JavaScript makes by assignment. */
export function assignedMemberReferences(view: CompilerView, place: Place): Answer<Reference> | undefined {
  const origin = isJavaScript(place.path) ? occurrenceAt(view, place) : undefined;
  const references = origin?.isMember ? findReferences(view, origin) : undefined;
  const member = references && traceAssignedMember(view, references);
  if (!member) return undefined;
  const items = [...occurrencesOf(references), ...member.uses].map((use) => ({
    ...locateOccurrence(view, use),
    isDeclaration: declares(use),
  }));
  const untraced = member.untraced.map(({ path, start }) => `${path}:${view.snapshot.document(path).lineAt(start)}`);
  const doubts =
    untraced.length > 0 ? [`These may be uses too, on objects that could not be traced: ${listSome(untraced)}.`] : [];
  return { items: inPlaceOrder(items), warnings: [...doubts, ...blindSpots(view, references.name)] };
}
