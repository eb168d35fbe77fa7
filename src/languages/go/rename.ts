// gopls renames a method only from its interface, and only in the types that it sees assigned to that. It does not
// know that files for other platforms declare the same thing. So those declarations are added here.

import type { FileSymbol } from "../../model/file-symbols.js";
import type { Place } from "../../plan/change-set.js";
import type { DraftContext } from "../api/language.js";
import type { RenameRequest } from "../api/refactorings.js";
import { symbolsOf, targetAt } from "../api/symbols.js";
import { declarationsTiedTo, mentionsOfAll } from "../shared/server/actions/family.js";
import { serverRename } from "../shared/server/rename.js";
import { renameExamples } from "./examples.js";
import { isExported } from "./packages.js";
import { goProfile } from "./profile.js";

export async function rename(context: DraftContext, request: RenameRequest): Promise<void> {
  const { symbol, name } = request.target;
  const { own } = symbol ? await declarationsTiedTo(context, goProfile, symbol) : { own: [] };
  const abstract = await interfaceMethodAmong(context, own);
  const finishRename = async (): Promise<void> => {
    const { changes } = context.draft;
    const isLeft = (place: Place): boolean => !changes.isEditedAt(place);
    for (const place of (await mentionsOfAll(context, goProfile, name, own.filter(isLeft))).filter(isLeft)) {
      const { path, offset: start } = place;
      changes.replace({ path, start, end: start + name.length }, { text: request.newName, origin: place });
    }
    await renameExamples(context, request);
    mindImplicitUses(context, request);
  };
  await serverRename({ ...goProfile, finishRename })(
    context,
    abstract ? { ...request, target: targetAt(abstract) } : request,
  );
}

async function interfaceMethodAmong(context: DraftContext, places: readonly Place[]): Promise<FileSymbol | undefined> {
  for (const { path, offset } of places) {
    const symbol = (await symbolsOf(context, path)).withNameAt(offset);
    if (symbol?.parent?.kind === "Interface") return symbol;
  }
  return undefined;
}

function mindImplicitUses({ draft }: DraftContext, { target: { name, symbol, site }, newName }: RenameRequest): void {
  const place = { path: site.path, offset: site.start };
  if (symbol?.kind === "Function" && [name, newName].some((each) => each === "init" || each === "main")) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "Go calls init and main by their names, so the rename may change what runs.",
      remedy: "Leave those two names as they are.",
      places: [{ ...place, reason: `${name} is named here` }],
    });
  }
  if (symbol?.kind === "Field" && isExported(name)) {
    const message = `Encoders and templates find ${name} by reflection, and will see ${newName} unless a tag names it.`;
    draft.warn("reflected_name", message, place);
  }
}
