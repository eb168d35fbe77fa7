import type { PathSubject } from "../../../plan/subject.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { GapSearch } from "../../api/gaps.js";
import { assetReferences, brokenBy, isLeftBehind } from "../assets/references.js";

/** Reports the paths in style sheets and pages that a step breaks. Returns all those whose fate is now known. */
export async function searchAssets(search: GapSearch, subjects: readonly PathSubject[]): Promise<FileSpan[]> {
  const { snapshot, changes } = search;
  const byPath = new Map(subjects.filter(({ kind }) => kind === "file").map((subject) => [subject.path, subject]));
  const references = (await assetReferences(search, [...byPath.keys()])).filter(
    ({ path }) => byPath.get(path)?.change !== "removed",
  );
  const broken = new Set((await brokenBy(search, changes, references)).map(({ reference }) => reference));
  return references.filter((reference) => {
    const { path, start, end, resolved } = reference;
    const [subject, holder] = [resolved && byPath.get(resolved.target), byPath.get(path)];
    if (subject && (subject.change === "removed" || broken.has(reference))) {
      search.mention(subject, reference, "a path", "path_in_text");
    } else if (holder && (broken.has(reference) || (isLeftBehind(changes, reference) && !search.isEdited(reference)))) {
      const message = `${snapshot.text(path).slice(start, end)} starts from this file's folder, which changes.`;
      search.gap(holder, { code: "path_in_text", message, path, span: { start, end } });
    } else return resolved !== undefined;
    return true;
  });
}
