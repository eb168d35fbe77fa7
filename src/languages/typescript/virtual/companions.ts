import { plainText } from "../../../plan/change-set.js";
import type { Refactoring, RenameRequest } from "../../api/refactorings.js";
import { virtualCodeIn } from "../components/virtual-files.js";

/** Where one word of a template names two members, as `[(size)]` names `size` and `sizeChange`, both are renamed. */
export function renamingCompanions(rename: Refactoring<RenameRequest>): Refactoring<RenameRequest> {
  return async (context, request) => {
    await rename(context, request);
    const { snapshot, draft } = context;
    for (const { path, start, pieces } of [...draft.changes.edits()]) {
      const code = virtualCodeIn(snapshot, path);
      const companion = code?.companions.get(start);
      const newName = companion?.spell(plainText(pieces));
      if (!code || !companion || newName === undefined) continue;
      const site = { path, start: companion.start, end: companion.end };
      if (draft.changes.editedSpans(path).some((edit) => edit.start === site.start)) continue;
      const { boundFiles = [], affected } = draft;
      const name = code.text.slice(site.start, site.end);
      await rename(context, { ...request, target: { ...request.target, name, site, atDeclaration: false }, newName });
      draft.subjects.push({ kind: "symbol", change: "renamed", name, site, newName });
      draft.boundFiles = new Set([...boundFiles, ...(draft.boundFiles ?? [])]);
      if (affected !== "dependents" && draft.affected !== "dependents")
        draft.affected = new Set([...affected, ...draft.affected]);
    }
  };
}
