import { withinAny } from "../../../workspace/mentions.js";
import { isProtected } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import type { LoadedProject } from "../compiler/loaded-project.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { stringsIn } from "../projects/tsconfig.js";
import { hasNoCheck, isSourceFile } from "../syntax/file-types.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";

/**
 * The git-ignored sources that a project loads, such as generated code, and that a change leaves behind: each imports
 * a file that is gone, or imports one of `affected` and now has an error. No plan edits them.
 */
export function strandedSources(
  context: Context,
  { program, spec }: LoadedProject,
  affected: ReadonlySet<string>,
): string[] {
  const { snapshot } = context;
  if (snapshot === snapshot.base || snapshot.unlisted().every(isProtected)) return [];
  const view = viewOf(context);
  const isOutput = withinAny(view.layout.outputDirectories);
  // A framework writes the typings of routes anew, into a folder of `rootDirs`.
  const isRouteOutput = withinAny(
    stringsIn(spec.config?.options.rootDirs).filter((folder) => /(^|\/)\.\w/.test(folder)),
  );
  const ignored = program
    .getSourceFileNames()
    .flatMap((fileName) => view.pathOf(fileName) ?? [])
    .filter((path) => isSourceFile(path) && !view.layout.ownerOf(path) && !isProtected(path) && !isOutput(path))
    .filter((path) => !isRouteOutput(path));
  return ignored.filter((file) => {
    // Its framework writes it anew, and its virtual code is up to date already.
    if (virtualCodeIn(snapshot, file)) return false;
    const requests = roughSpecifiers(snapshot.tryDocument(file)).map((specifier) => ({ file, specifier }));
    const targets = viewOf({ ...context, snapshot: snapshot.base })
      .graph.resolveAll(requests, spec)
      .flat();
    if (targets.some((target) => !snapshot.isFile(target))) return true;
    if (!targets.some((target) => affected.has(target))) return false;
    return (
      hasNoCheck(snapshot.text(file)) || program.getSemanticDiagnostics(view.compiler.names.absolute(file)).length > 0
    );
  });
}
