import { withinAny } from "../../workspace/mentions.js";
import { isWithin, joinPaths, parentOf, rebase } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { DraftContext } from "../api/language.js";
import { movedPath } from "../shared/text/relative-paths.js";
import { goFilesOf } from "./packages.js";

const DIRECTIVE = /^[ \t]*\/\/go:embed[ \t].*/gm;
const PATTERN = /(?<=[ \t]["`]?(?:all:)?)(?!all:|\/\/go:embed)[^\s"`]+/g;

const embeddable = new WeakMap<Snapshot, string>();

/** The files that a `//go:embed` may reach, as one text. A server's copy of the project must follow them too. */
export function embeddableFilesOf(snapshot: Snapshot): string {
  if (!embeddable.has(snapshot)) {
    const folders = goFilesOf(snapshot).flatMap((path) =>
      snapshot.text(path).includes("//go:embed") ? parentOf(path) : [],
    );
    embeddable.set(
      snapshot,
      snapshot
        .files()
        .filter(withinAny(folders))
        .filter((path) => !path.endsWith(".go"))
        .join("\n"),
    );
  }
  return embeddable.get(snapshot) ?? "";
}

/** Keeps each `//go:embed` naming the same files. It can reach only those below its own folder. */
export function mendEmbeds({ snapshot, draft }: DraftContext): void {
  const { changes } = draft;
  for (const path of goFilesOf(snapshot)) {
    const home = parentOf(movedPath(changes, path));
    for (const { 0: directive, index: lineStart } of snapshot.text(path).matchAll(DIRECTIVE)) {
      for (const { 0: written, index } of directive.matchAll(PATTERN)) {
        const start = lineStart + index;
        const target = movedPath(changes, joinPaths(parentOf(path), written));
        if (target === joinPaths(home, written)) continue;
        if (isWithin(target, home)) {
          changes.replace({ path, start, end: start + written.length }, rebase(target, home, ""));
          continue;
        }
        draft.object({
          name: "E_UNSAFE_REFACTORING",
          problem: "A Go file can embed only what is below its own folder.",
          remedy: "Keep the two together: move the folder that holds both.",
          places: [{ path, offset: start, reason: `${target} would be out of reach` }],
        });
      }
    }
  }
}
