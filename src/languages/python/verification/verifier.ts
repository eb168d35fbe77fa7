import type { Verifier } from "../../api/verifier.js";
import { findRebindings } from "../../shared/server/rebindings.js";
import { serverVerifier } from "../../shared/server/verifier.js";
import { pythonProfile } from "../projects/profile.js";
import { mayHaveCaused } from "./causes.js";
import { dependentsOf } from "./dependents.js";
import { proveAlike } from "./proof/proof.js";
import { findScopeRebindings } from "./rebindings.js";

export const pythonVerifier: Verifier = {
  ...serverVerifier({ ...pythonProfile, dependentsOf }),
  mayHaveCaused,
  proveAlike,
  async findRebindings(comparison, draft, files) {
    if (!draft.boundFiles) return findScopeRebindings(comparison, draft, files);
    // A rename of a global or a member lists the files that it searched. Its name may be an attribute, which needs types.
    const doubted = (await proveAlike(comparison))?.doubted;
    const asked = doubted ? files.filter((path) => doubted.includes(path)) : files;
    return findRebindings(pythonProfile, comparison, draft, asked);
  },
};
