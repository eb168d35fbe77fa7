import { parentOf } from "../../../../../workspace/paths.js";
import type { DraftContext } from "../../../../api/language.js";
import { movedPath, relativePath } from "../../../../shared/text/relative-paths.js";
import { pathPatternsIn } from "../../../modules/path-patterns.js";
import { layoutOf } from "../../../projects/layouts.js";

/** A glob that starts in a folder which moves follows it, as `entities: ["src/db/*.entity.ts"]` does. */
export function mendPatterns(context: DraftContext): void {
  const {
    snapshot,
    draft: { changes },
  } = context;
  if (changes.moves.every(({ from }) => snapshot.isFile(from))) return;
  const layout = layoutOf(context);
  for (const pattern of layout.sources.flatMap((path) => pathPatternsIn(context, path))) {
    const { path, start, end, kind, readings } = pattern;
    const [reading, rival] = readings.filter(({ folder }) => snapshot.isDirectory(folder));
    // The keys of what a loader gives are its paths, and would change with it.
    if (kind === "loader" || kind === "computed" || !reading || rival || context.draft.changes.overlapsEdit(pattern))
      continue;
    const { folder, rest, isFromOwnFolder } = reading;
    const home = layout.packageOf(path)?.directory ?? "";
    const [base, baseAfter] = isFromOwnFolder
      ? [parentOf(path), parentOf(movedPath(changes, path))]
      : [home, movedPath(changes, home)];
    const way = (from: string, to: string): string => relativePath(from, to).replace(/^\.\//, "");
    const [was, is] = [way(base, folder), way(baseAfter, movedPath(changes, folder))];
    if (movedPath(changes, folder) === folder || was === is || /[^\w./@-]/.test(is)) continue;
    const text = snapshot.text(path).slice(start, end);
    const at = text.indexOf(`${was}/${rest}`);
    if (at !== -1 && /(["'`}>]|\.)[!/]*$/.test(text.slice(0, at)))
      changes.replace({ path, start: start + at, end: start + at + was.length }, is);
  }
}
