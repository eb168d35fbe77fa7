import type { Context, DraftContext } from "../languages/language.js";
import { searchableFiles, warnOfLeftovers } from "../languages/leftovers.js";
import { languageOf, languagesPresent, optionalCapability } from "../languages/lookup.js";
import { isRelative, movedPath, relativePath } from "../languages/relative-paths.js";
import type { Move, Place } from "../plan/change-set.js";
import { ancestorsOf, baseName, extensionOf, joinPaths, parentOf } from "../workspace/paths.js";

const PATH_CHARACTERS = /[\p{ID_Continue}$@~./\\-]*/uy;
const QUOTED_PATH = /(?<=["'(])[\w@./-]{1,200}\.\w+(?=["')?#])/g;
const LONGEST_PATH = 300;

/** The files in which an old path may linger, without any language's build output. */
export async function filesToSearch(context: Context): Promise<string[]> {
  const outputs: string[] = [];
  for (const language of languagesPresent(context)) {
    const outputDirectories = await optionalCapability(language, "outputDirectories");
    outputs.push(...((await outputDirectories?.(context)) ?? []));
  }
  return searchableFiles(context.snapshot, outputs);
}

/** Warns of the mentions of a moved path that no language mended. A word that is merely its name does not count. */
export async function warnOfOldPaths(context: DraftContext): Promise<void> {
  const files = await filesToSearch(context);
  warnOfOwnPaths(context, files);
  for (const move of context.draft.changes.moves) {
    const isFile = context.snapshot.isFile(move.from);
    const stems = isFile ? { from: withoutExtension(move.from), to: withoutExtension(move.to) } : move;
    const word = baseName(stems.from);
    warnOfLeftovers(context, {
      word,
      files,
      classify: (place) => isOldPath(context, place, stems, isFile) && "a path",
    });
  }
}

/** Style sheets, pages and configs are not mended, so the relative paths in one that moves need a look. */
function warnOfOwnPaths({ workspace, snapshot, draft }: DraftContext, files: readonly string[]): void {
  for (const path of files.filter((file) => draft.changes.pathAfter(file) !== file && !languageOf(workspace, file))) {
    const folder = parentOf(movedPath(draft.changes, path));
    const edited = draft.changes.editedSpans(path);
    for (const { 0: written, index } of snapshot.tryDocument(path)?.text.matchAll(QUOTED_PATH) ?? []) {
      const place = joinPaths(parentOf(path), written);
      const target = movedPath(draft.changes, place);
      const isSound =
        joinPaths(folder, written) === target || edited.some(({ start, end }) => start <= index && index < end);
      if (isSound || place.startsWith("..") || !snapshot.isFile(place)) continue;
      draft.warn(
        "leftover_mention",
        `${written} would no longer lead to ${target}. Write ${relativePath(folder, target)}.`,
        { path, offset: index },
      );
    }
  }
}

/** A link's text is not changed, so it breaks when either end moves without the other. */
export function warnOfBrokenLinks({ snapshot, draft }: DraftContext): void {
  const moved = (path: string): string => movedPath(draft.changes, path);
  for (const [link, target] of snapshot.disk.listing.links) {
    if (relativePath(parentOf(link), target) === relativePath(parentOf(moved(link)), moved(target))) continue;
    const message = `The symbolic link ${moved(link)} will no longer lead to ${moved(target)}. Make it again.`;
    draft.warn("broken_link", message);
    draft.unchecked.push(`What is reached through the symbolic link ${moved(link)} was not checked.`);
  }
}

function isOldPath(
  { snapshot, draft }: DraftContext,
  { path, offset }: Place,
  { from, to }: Move,
  isFile: boolean,
): boolean {
  const text = snapshot.text(path);
  const end = offset + baseName(from).length;
  const lead =
    text
      .slice(Math.max(0, offset - LONGEST_PATH), offset)
      .split(/[^\p{ID_Continue}$@~./\\-]/u)
      .at(-1) ?? "";
  PATH_CHARACTERS.lastIndex = end;
  const rest = (PATH_CHARACTERS.exec(text)?.[0] ?? "").replace(/\.$/, "");
  if (!(isFile ? /^(\.d)?(\.\w+)?$/ : /^($|[/\\])/).test(rest)) return false;

  const written = (lead + baseName(from)).replaceAll("\\", "/");
  if (isRelative(written)) {
    const folder = parentOf(path);
    if (joinPaths(folder, written) === from) return joinPaths(parentOf(movedPath(draft.changes, path)), written) !== to;
    // A script's paths start from the root, unless they name something beside it.
    return joinPaths(written) === from && !snapshot.files().some((file) => file.startsWith(joinPaths(folder, written)));
  }
  const shared = sharedTail(written, from);
  if (shared <= sharedTail(written, to)) return false;
  const tail = `/${from.split("/").slice(-shared).join("/")}`;
  // In a monorepo, src/index.ts means the nearest one.
  const isNearest = [...ancestorsOf(path)].some((folder) => folder + tail === from || `/${from}` === tail);
  const isRival = (file: string): boolean => !file.startsWith(from) && `/${file}`.includes(tail + (isFile ? "." : "/"));
  if (!isNearest && snapshot.files().some(isRival)) return false;
  if (shared > 1 || (lead !== "" && parentOf(from) === "" && rest !== "")) return true;
  if (lead !== "") return false;
  // On its own, `cart.total` is code and `cart.ts` is a file.
  if (isFile) return rest !== "" && draft.changes.moves.some((move) => isSameKind(extensionOf(move.from), rest));
  return rest !== "" || (parentOf(from) === "" && /^(["'`])\1$/.test(text.charAt(offset - 1) + text.charAt(end)));
}

/** A source may be mentioned by the name of its output, which differs in a letter: a.js for a.ts. */
function isSameKind(extension: string, written: string): boolean {
  return extension === written || extension.replace(/tsx?$/, "js") === written;
}

/** How many parts two paths have in common at their ends. */
function sharedTail(a: string, b: string): number {
  const [left, right] = [a.split("/").reverse(), b.split("/").reverse()];
  const differs = left.findIndex((part, index) => part !== right[index]);
  return differs === -1 ? left.length : differs;
}

function withoutExtension(file: string): string {
  return file.slice(0, file.length - extensionOf(file).length);
}
