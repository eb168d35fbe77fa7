// Removes the imported names that a file does not use.
//
//   import "./boot.js";                         import "./boot.js";
//   import { saw, awl } from "./tools.js";      import { awl } from "./tools.js";
//   import type { Kit } from "./kit.js";        use(awl);
//   use(awl);

import type { DraftContext } from "../../../api/language.js";
import type { CleanUpRequest } from "../../../api/refactorings.js";
import { unusedImportsOf, whyLoadingIsUnknown } from "../../dead-code/unused-imports.js";
import { linkFiles } from "../../modules/resolution.js";
import { guardProjectsOf } from "../../projects/guards.js";
import { layoutOf } from "../../projects/layouts.js";
import { LoadEffects } from "../../semantics/effects/load-effects.js";
import { removeCode } from "./remove-code.js";
import { unusedSharedRequires } from "./shared-requires.js";

export async function deleteUnusedImports(context: DraftContext, request: CleanUpRequest): Promise<void> {
  await context.task.checkpoint("Looking for unused imports");
  const files = linkFiles(context, request.files);
  const effects = new LoadEffects(context, files);
  for (const file of files) {
    const imports = unusedImportsOf(layoutOf(context), file).filter(({ local, name, statement }) => {
      const reference = file.references.find(({ node }) => node === statement);
      const doubt = reference && whyLoadingIsUnknown(layoutOf(context), effects, reference);
      if (doubt)
        context.draft.warn("kept_uncertain", `${local} is kept: ${doubt}.`, {
          path: file.path,
          offset: name.getStart(),
        });
      return !doubt;
    });
    const nodes = unusedSharedRequires(layoutOf(context), effects, file);
    if (imports.length + nodes.length === 0) continue;
    await context.task.checkpoint();
    removeCode(context, effects, file, { nodes, imports });
    guardProjectsOf(context, [file.path]);
  }
}
