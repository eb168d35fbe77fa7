import type { Draft } from "../../../plan/draft.js";
import type { SymbolSubject } from "../../../plan/subject.js";
import type { Context } from "../../api/language.js";
import type { Verifier } from "../../api/verifier.js";
import { findRebindings } from "../../shared/server/rebindings.js";
import { serverVerifier } from "../../shared/server/verifier.js";
import { pythonProfile } from "../projects/profile.js";
import { projectOf } from "../projects/project.js";
import { findNewEarlyNeed } from "../semantics/effects/set-up.js";
import { membersNamed } from "../semantics/scopes/members.js";
import { mayHaveCaused } from "./causes.js";
import { dependentsOf } from "./dependents.js";
import { proveAlike } from "./proof/proof.js";
import { findScopeRebindings } from "./rebindings.js";

export const pythonVerifier: Verifier = {
  ...serverVerifier({ ...pythonProfile, dependentsOf }),
  mayHaveCaused,
  proveAlike,
  findBrokenRules({ before, after }) {
    const need = findNewEarlyNeed(projectOf(before.snapshot), projectOf(after.snapshot));
    return need
      ? [{ check: "syntax", code: "framework", ...need.file.span(need.node), message: need.problem, isRule: true }]
      : [];
  },
  async findRebindings(comparison, draft, files) {
    if (!draft.boundFiles) return findScopeRebindings(comparison, draft, files);
    // A rename of a global or a member lists the files that it searched. Its name may be an attribute, which needs types.
    const doubted = (await proveAlike(comparison))?.doubted;
    const asked = doubted ? files.filter((path) => doubted.includes(path)) : files;
    return findRebindings({ ...pythonProfile, mayGainImplementations }, comparison, draft, asked);
  },
};

/** An implementation is a member of the same name in a class of the workspace, so one must have the new name already. */
function mayGainImplementations({ snapshot }: Context, { subjects, guarantee }: Draft): boolean {
  const isTaken = ({ newName }: SymbolSubject): boolean =>
    newName === undefined || membersNamed(projectOf(snapshot), newName).length > 0;
  return guarantee !== "only respells" || subjects.length === 0 || subjects.some(isTaken);
}
