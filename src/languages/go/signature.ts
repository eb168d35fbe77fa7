import type { DraftContext } from "../api/language.js";
import type { SignatureRequest } from "../api/signature.js";
import { serverSignature } from "../shared/server/actions/signature.js";
import { followWithImports } from "./imports.js";
import { missingImportsOf } from "./missing-imports.js";
import { goProfile } from "./profile.js";

/** The imports follow, since in Go an unused one is an error just as a missing one is. */
export async function changeGoSignature(context: DraftContext, request: SignatureRequest): Promise<void> {
  await serverSignature(goProfile, { write: (name, type) => `${name} ${type}` })(context, request);
  const { changes } = context.draft;
  if (!request.add?.length && !request.remove?.length) return;
  for (const path of changes.editedFiles()) followWithImports(changes, path, await missingImportsOf(context, path));
}
