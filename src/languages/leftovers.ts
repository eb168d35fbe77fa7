import type { Place } from "../plan/change-set.js";
import { isOwnDocument } from "../plan/own-documents.js";
import { findWord, withinAny } from "../workspace/mentions.js";
import { extensionOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { DraftContext } from "./language.js";
import { fileKindOf } from "./shared/text/file-kinds.js";

const MAX_SEARCHED_BYTES = 1024 * 1024;

/** The text files in which an old name or path may linger, without the given build output. */
export function searchableFiles(snapshot: Snapshot, outputDirectories: readonly string[]): string[] {
  const isOutput = withinAny(outputDirectories);
  return snapshot
    .files()
    .filter(
      (file) =>
        !isOutput(file) &&
        !["generated", "history"].includes(fileKindOf(file)) &&
        (snapshot.sizeOf(file) ?? 0) <= MAX_SEARCHED_BYTES,
    )
    .filter((file) => !isOwnDocument(snapshot, file));
}

export interface LeftoverSearch {
  word: string;
  files: readonly string[];
  /** What kind of place a mention is in, such as "a string"; false for one that is known to be something else. */
  classify?(place: Place): string | false | undefined;
}

/** Warns, once for each line, of the mentions of a word that the draft's edits do not cover. Code comes first. */
export function warnOfLeftovers({ snapshot, draft }: DraftContext, { word, files, classify }: LeftoverSearch): void {
  const found: { place: Place; where: string; isCode: boolean }[] = [];
  for (const path of files) {
    const edited = draft.changes.editedSpans(path);
    for (const offset of findWord(snapshot.tryDocument(path)?.text ?? "", word)) {
      if (edited.some(({ start, end }) => start <= offset && offset < end)) continue;
      const isUnanalysed = ["component", "template"].includes(fileKindOf(path));
      const where =
        classify?.({ path, offset }) ?? (isUnanalysed ? `a ${extensionOf(path)} file, which is not analysed` : "text");
      if (where) found.push({ place: { path, offset }, where, isCode: isUnanalysed || where.includes("code") });
    }
  }
  for (const { place, where } of found.sort((a, b) => Number(b.isCode) - Number(a.isCode))) {
    draft.warn(
      "leftover_mention",
      `${word} is still mentioned in ${where}: ${snapshot.document(place.path).preview(place.offset, 100)}`,
      place,
    );
  }
}
