// Mends what refers to Python files that move. The server gives an empty edit for a move to another folder.
//
//   shop/till.py → bank/till.py
//   from shop import cart, till        from shop import cart
//   import shop.till                   from bank import till
//   shop.till.change(9)                import bank.till
//                                      bank.till.change(9)

import type { ChangeSet } from "../../../../plan/change-set.js";
import { Draft } from "../../../../plan/draft.js";
import { ancestorsOf, baseName, extensionOf, isWithin, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { isPackageFile, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { CONFIG_FILES } from "../../projects/sources.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { findLoadChange } from "../../semantics/effects/load-changes.js";
import { loadedWith, runsOnImport } from "../../semantics/effects/loading.js";
import { folderExpressionAt } from "../../semantics/scopes/own-folder.js";
import { ImportMender } from "./mend-imports.js";
import { mendConfig, mendDottedPaths, mendJoinedPaths, mendStrings } from "./mend-names-in-text.js";
import { Relocation } from "./relocation.js";

export async function movePaths(context: DraftContext): Promise<void> {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const project = projectOf(snapshot);
  moveStubsAlong(context);
  const moved = project.sources.filter((path) => changes.pathAfter(path) !== path);
  if (moved.length === 0) {
    draft.affected = new Set();
    return;
  }

  const created = newPackageFiles(context, project, moved);
  for (const path of created) changes.createFile(path, "");
  const relocation = new Relocation(project, changes, created);
  const stems = changes.moves.flatMap(({ from, to }) => [stemOf(from), stemOf(to)]);
  const words = [...new Set([...stems, ...moved.filter(isPackageFile).map(stemOf)].map(baseName))];
  // `from . import x` names a package without mentioning it.
  const inMovedPackages = project.sources.filter((path) => stems.some((stem) => path.startsWith(`${stem}/`)));
  const files = new Set([
    ...[...moved, ...inMovedPackages].filter((path) => snapshot.tryDocument(path)).map((path) => project.file(path)),
    ...project.mentioning(...words),
  ]);
  const sorts = maySortImports(context, [...files], relocation, created);
  for (const file of files) {
    objectToChangedMeaning(context, file, relocation);
    new ImportMender(context, file, relocation, sorts).mend();
    if (!CONFIG_FILES.test(baseName(file.path))) {
      mendStrings(context, file, relocation);
      mendJoinedPaths(context, file);
    }
    objectToNewCycle(context, file, relocation);
    mendOwnFolder(context, file);
  }
  for (const path of snapshot.files().filter((each) => CONFIG_FILES.test(baseName(each))))
    mendConfig(context, path, relocation);
  mendDottedPaths(context, project, words, relocation);

  checkBindingsOfEdits(context);
  guardMentions(context, basedpyright, words);
  draft.affected = new Set([...files].map(({ path }) => path));
}

/** Whether respelled imports can go to their sorted places, and each module still load as it did. */
function maySortImports(
  context: DraftContext,
  files: SourceFile[],
  relocation: Relocation,
  created: string[],
): boolean {
  const [unsorted, sorted] = [false, true].map((sorts) => {
    const draft = new Draft(context.snapshot);
    for (const { from, to } of context.draft.changes.moves) draft.changes.move(from, to);
    for (const path of created) draft.changes.createFile(path, "");
    for (const file of files) new ImportMender({ ...context, draft }, file, relocation, sorts).mend();
    return draft.changes;
  }) as [ChangeSet, ChangeSet];
  const entries = files
    .map(({ path }) => path)
    .filter((path) => JSON.stringify(sorted.editedSpans(path)) !== JSON.stringify(unsorted.editedSpans(path)));
  return entries.length > 0 && findLoadChange({ changes: sorted, entries }) === undefined;
}

/** A module that leaves its folder must go on finding what lies there. */
function mendOwnFolder({ draft: { changes } }: DraftContext, file: SourceFile): void {
  const destination = changes.pathAfter(file.path) ?? file.path;
  const folder = parentOf(file.path);
  if (parentOf(destination) === folder || changes.pathAfter(folder) !== folder) return;
  for (const use of file.names.resolve(file.names.module, "__file__").occurrences) {
    const found = folderExpressionAt(file, use.node, destination);
    if (found) changes.replace(file.span(found.node), found.text);
  }
}

/** A stub that stayed behind would describe a module that is gone. */
function moveStubsAlong({ snapshot, draft: { changes } }: DraftContext): void {
  for (const { from, to } of [...changes.moves]) {
    const stub = `${from}i`;
    const isLeftBehind = extensionOf(from) === ".py" && snapshot.isFile(stub) && changes.pathAfter(stub) === stub;
    if (isLeftBehind && extensionOf(to) === ".py" && !snapshot.isFile(`${to}i`)) changes.move(stub, `${to}i`);
  }
}

/** A new folder becomes a regular package where the file comes from one, since build tools find only those. */
function newPackageFiles({ snapshot, draft: { changes } }: DraftContext, project: Project, moved: string[]): string[] {
  const arriving = new Set(moved.map((path) => changes.pathAfter(path)));
  const isInPackage = (path: string): boolean =>
    snapshot.isFile(joinPaths(path, "__init__.py")) || snapshot.isFile(joinPaths(parentOf(path), "__init__.py"));
  const folders = changes.moves
    .filter(({ from }) => isInPackage(from) && moved.some((path) => path.startsWith(from)))
    .flatMap(({ to }) => newFoldersAbove(project, to));
  return [...new Set(folders)].map((folder) => joinPaths(folder, "__init__.py")).filter((path) => !arriving.has(path));
}

export function newFoldersAbove({ snapshot, modules }: Project, path: string): string[] {
  return [...ancestorsOf(path)].filter(
    (folder) => folder !== "" && !snapshot.isDirectory(folder) && !modules.roots.includes(folder),
  );
}

function objectToChangedMeaning({ draft }: DraftContext, file: SourceFile, relocation: Relocation): void {
  for (const entry of file.imports) {
    const module = file.submoduleOf(entry) ?? file.moduleOf(entry);
    const target = module?.file && relocation.pathAfter(module.file);
    const found = module
      ? target && relocation.after.at(stemOf(target))?.file
      : relocation.after.resolve(relocation.pathAfter(file.path), entry.module)?.file;
    if (found === target || (!found && !target)) continue;
    draft.object({
      name: found ? "E_NAME_CONFLICT" : "E_STILL_REFERENCED",
      problem: found
        ? `${found} would hide the module that is imported as ${entry.module}.`
        : `${target} would not be a Python module.`,
      remedy: "Choose another name.",
      places: [file.cite(entry.node, "it is imported here")],
    });
  }
}

/**
 * A package is always loaded before its modules. Once a module has left, it can be loaded first, and then fails if it
 * imports the package, and the package takes a name from it.
 */
function objectToNewCycle({ draft }: DraftContext, file: SourceFile, relocation: Relocation): void {
  const { project, path } = file;
  const isLeft = (folder: string): boolean => !isWithin(relocation.pathAfter(path), relocation.pathAfter(folder));
  const folder = [...ancestorsOf(path)].find((each) => each !== "" && isLeft(each) && project.modules.at(each)?.file);
  const init = folder && project.modules.at(folder)?.file;
  if (!init || init === path) return;
  const staysInPackage = (each: string): boolean => isWithin(relocation.pathAfter(each), folder);
  const back = file.imports.find(
    (entry) => runsOnImport(entry) && file.filesOf(entry).some((each) => each !== path && staysInPackage(each)),
  );
  const takesName = (user: SourceFile): PythonImport | undefined =>
    user.imports.find(
      (entry) => runsOnImport(entry) && entry.from !== undefined && user.moduleOf(entry)?.file === path,
    );
  const taker = back && [...loadedWith(project, [init])].map((each) => project.file(each)).find(takesName);
  if (!back || !taker) return;
  const problem = `${relocation.pathAfter(path)} and the package ${folder} would import each other, which fails if the module is imported first.`;
  const places = project.mentioning(baseName(stemOf(path))).flatMap((user) => {
    const first = isWithin(user.path, folder)
      ? undefined
      : user.imports.find((entry) => user.filesOf(entry).some((each) => isWithin(each, folder)));
    return first && user.filesOf(first).includes(path) ? user.cite(first.node, "this would import it first") : [];
  });
  if (places.length === 0)
    draft.gaps.push({
      code: "not_checked",
      message: problem,
      remedy: `Import ${folder} before it, or move what it takes from there.`,
      path,
      span: { start: back.statement.start, end: back.statement.end },
    });
  else
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem,
      remedy: `Move what it imports from ${folder} first, or stop ${taker.path} from importing it.`,
      places: [...places, file.cite(back.node, "it imports the package")],
    });
}
