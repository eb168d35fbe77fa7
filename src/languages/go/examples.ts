import { parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { RenameRequest } from "../api/refactorings.js";
import { symbolsOf } from "../api/symbols.js";
import { goFilesOf } from "./packages.js";

/** `go test` checks that `ExampleTill_Total` names something that exists, so it is renamed with that. */
export async function renameExamples(context: DraftContext, { target, newName }: RenameRequest): Promise<void> {
  const { snapshot, draft } = context;
  const { name } = target;
  const files = goFilesOf(snapshot);
  const folders = new Set(draft.changes.editedFiles().map(parentOf));
  for (const folder of folders) {
    const own = files.filter((path) => parentOf(path) === folder);
    const prefixes: string[] = [];
    for (const path of own.filter((each) => draft.changes.touches(each))) {
      for (const { isLocal, isImport, nameSpan, qualifiedName } of (await symbolsOf(context, path)).matching(name))
        if (!isLocal && !isImport && draft.changes.isEditedAt({ path, offset: nameSpan.start }))
          prefixes.push(`Example${qualifiedName.slice(0, -name.length).replace(".", "_")}`);
    }
    for (const path of own.filter((each) => each.endsWith("_test.go"))) {
      for (const prefix of new Set(prefixes)) {
        const example = new RegExp(`(?<=^(?:func|//) ${prefix.replace(/\W/g, "")})${name}(?=[_( ])`, "gm");
        for (const { index: start } of snapshot.text(path).matchAll(example))
          draft.changes.replace({ path, start, end: start + name.length }, newName);
      }
    }
  }
}
