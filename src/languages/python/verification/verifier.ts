import type { Verifier } from "../../api/verifier.js";
import { findRebindings } from "../../shared/server/rebindings.js";
import { serverVerifier } from "../../shared/server/verifier.js";
import { pythonProfile } from "../projects/profile.js";
import { mayHaveCaused } from "./causes.js";
import { dependentsOf } from "./dependents.js";
import { findScopeRebindings } from "./rebindings.js";

export const pythonVerifier: Verifier = {
  ...serverVerifier({ ...pythonProfile, dependentsOf }),
  mayHaveCaused,
  // A rename through the server lists the files that it searched. Its name may be an attribute, which needs types.
  findRebindings: async (comparison, draft, files) =>
    draft.boundFiles
      ? findRebindings(pythonProfile, comparison, draft, files)
      : findScopeRebindings(comparison, draft, files),
};
