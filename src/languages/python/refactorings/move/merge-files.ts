// Moves all of a module into another, and deletes it.
//
//   # coins.py          # till.py                     # till.py
//   def change(): ...   from coins import change  →   def sell(): change()
//                       def sell(): change()          def change(): ...

import type { DraftContext } from "../../../api/language.js";
import type { MergeFilesRequest } from "../../../api/refactorings.js";
import { isPackageFile } from "../../modules/modules.js";
import { projectOf } from "../../projects/project.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { isMainGuard } from "../../syntax/nodes.js";
import { writeBestLayout } from "./layout.js";
import { finishMove, writeMove } from "./move-symbols.js";
import { codeStatementsOf, MovedCode } from "./moved-code.js";

export async function mergeFiles(context: DraftContext, { path, destination }: MergeFilesRequest): Promise<void> {
  const project = projectOf(context.snapshot);
  const [source, target] = [project.file(path), project.file(destination)];
  for (const file of [source, target]) for (const each of file.root.parts) objectIfUnparsed(context, file, each);
  const guard = source.root.parts.find(isMainGuard);
  if (guard)
    objectAsUnsafe(
      context,
      `${path} is run as a program, and ${destination} would run that code instead.`,
      "Move its definitions with symbols, and keep the file.",
      source.cite(guard, "this runs it"),
    );
  if (isPackageFile(path) || context.snapshot.isFile(`${path}i`))
    objectAsUnsafe(
      context,
      isPackageFile(path) ? `${path} makes its folder a package.` : `${path}i would describe a module that is gone.`,
      "Move its definitions with symbols, and keep the file.",
      source.cite(source.root, "this file"),
    );
  const code = new MovedCode(source, codeStatementsOf(source));
  const move = { code, destination, keepsNames: false };
  const deletes = true;
  await writeBestLayout(
    context,
    [{ deletes, sorts: true }, { deletes }, { deletes, defers: true }],
    (attempt, layout) => writeMove(attempt, move, layout),
  );
  finishMove(context, move);
}
