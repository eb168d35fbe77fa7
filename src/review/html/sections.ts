import type { Snapshot } from "../../workspace/snapshot.js";
import type { Content, FileDiff } from "../file-diffs.js";
import { byFolder, GROUP_TITLES, type Group } from "../groups.js";
import { type DiffLine, hunksOf } from "../hunks.js";
import { isAbout, type Note } from "../notes.js";
import { describeFile } from "../review.js";

/** One file of the page: one that is changed, or one that there is only something to say about. */
export interface Section {
  id: string;
  path: string;
  title: string;
  /** What happens to it, in a word or two. */
  labels: string[];
  diff: FileDiff | undefined;
  content: Content;
  notes: Note[];
  isOpen: boolean;
}

export interface Chapter extends Pick<Group, "kind" | "title" | "hint"> {
  sections: Section[];
}

/** `disk` holds the files that no group has. */
export function chaptersOf(
  disk: Snapshot,
  groups: readonly Group[],
  notes: readonly Note[],
  labelsOf: (file: FileDiff) => string[],
): Chapter[] {
  const files = groups.flatMap((group) => group.files);
  const sides = {
    before: new Map(files.flatMap((file) => (file.change.kind === "created" ? [] : [[file.oldPath, file]]))),
    after: new Map(files.map((file) => [file.path, file])),
  };
  const owned = new Map<FileDiff | string, Note[]>();
  for (const note of notes) {
    if (note.path === undefined) continue;
    const owner =
      sides[note.side].get(note.path) ?? sides.after.get(note.path) ?? sides.before.get(note.path) ?? note.path;
    owned.set(owner, [...(owned.get(owner) ?? []), note]);
  }
  const noted =
    (own: readonly Note[]) =>
    (line: DiffLine): boolean =>
      own.some((note) => isAbout(note, line));

  const chapters: Chapter[] = groups.map(({ files: own, isFolded, ...group }) => ({
    ...group,
    sections: own.map((diff): Section => {
      const notes = owned.get(diff) ?? [];
      const content = notes.length > 0 ? diff.contentWith(noted(notes)) : diff.content;
      const isOpen = !isFolded || notes.length > 0;
      return {
        id: "",
        path: diff.path,
        title: describeFile(diff),
        labels: labelsOf(diff),
        diff,
        content,
        notes,
        isOpen,
      };
    }),
  }));

  const untouched = [...owned].flatMap(([path, notes]): Section[] => {
    // A plan may come from anyone, so only files that the workspace lists are quoted.
    if (typeof path !== "string" || !disk.isListed(path)) return [];
    const text = disk.tryDocument(path)?.text ?? "";
    const content = { hunks: hunksOf(text, text, noted(notes)) };
    return [{ id: "", path, title: path, labels: ["unchanged"], diff: undefined, content, notes, isOpen: true }];
  });
  const isDoubtful = (section: Section): boolean => section.notes.some(({ level }) => level !== "warning");
  if (chapters[0]?.kind !== "doubtful")
    chapters.unshift({ kind: "doubtful", title: GROUP_TITLES.doubtful, sections: [] });
  chapters[0]?.sections.push(...untouched.filter(isDoubtful).sort(byFolder));
  const warned = untouched.filter((section) => !isDoubtful(section)).sort(byFolder);
  chapters.push({ kind: "warned", title: "Warnings in unchanged files", sections: warned });

  for (const [index, section] of chapters.flatMap(({ sections }) => sections).entries())
    section.id = `file-${index + 1}`;
  return chapters.filter(({ sections }) => sections.length > 0);
}
