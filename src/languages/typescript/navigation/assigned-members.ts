import type { Place } from "../../../plan/change-set.js";
import { type Answer, inPlaceOrder, type Reference } from "../../api/navigation.js";
import type { CompilerView } from "../compiler/view.js";
import { declares } from "../semantics/bindings/assigned-members.js";
import { occurrenceAt } from "../semantics/bindings/references.js";
import { searchUses } from "../semantics/uses/search.js";
import { isJavaScript } from "../syntax/file-types.js";
import { locateOccurrence } from "./subject.js";

/** Undefined unless the name is of a member that JavaScript makes by assignment. */
export function assignedMemberReferences(view: CompilerView, place: Place): Answer<Reference> | undefined {
  const origin = isJavaScript(place.path) ? occurrenceAt(view, place) : undefined;
  const uses = origin?.isMember ? searchUses(view, origin) : undefined;
  if (!uses?.assigned) return undefined;
  const items = [...new Set([...uses.named, ...uses.traced])].map((use) => ({
    ...locateOccurrence(view, use),
    isDeclaration: declares(use),
  }));
  return { items: inPlaceOrder(items), warnings: [] };
}
