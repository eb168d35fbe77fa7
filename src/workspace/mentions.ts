import { ancestorsOf, extensionOf } from "./paths.js";
import type { Snapshot } from "./snapshot.js";

/** Which files a search for a word looks at. */
export interface FileFilter {
  extensions: readonly string[];
  /** Folders to skip, such as build output. */
  exclude: readonly string[];
}

const WORD_CHARACTER = /[\p{ID_Continue}$]/u;

/** The offsets at which `word` stands whole, and not as part of a longer name. */
export function findWord(text: string, word: string): number[] {
  const offsets: number[] = [];
  if (word === "") return offsets;
  const joins = (inside: string, outside: string): boolean =>
    WORD_CHARACTER.test(outside) && WORD_CHARACTER.test(inside);
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + word.length)) {
    const end = at + word.length;
    if (!joins(text.charAt(at), text.charAt(at - 1)) && !joins(text.charAt(end - 1), text.charAt(end)))
      offsets.push(at);
  }
  return offsets;
}

export function filterFiles(snapshot: Snapshot, { extensions, exclude }: FileFilter): string[] {
  const wanted = new Set(extensions);
  const isExcluded = withinAny(exclude);
  return snapshot.files().filter((file) => !isExcluded(file) && wanted.has(extensionOf(file)));
}

/** A test for being one of `paths` or lying below one, which is quick for runs of files from one folder. */
export function withinAny(paths: readonly string[]): (file: string) => boolean {
  const set = new Set(paths);
  const answers = new Map<string, boolean>();
  return (file) => {
    const parent = file.slice(0, file.lastIndexOf("/") + 1);
    let answer = answers.get(parent);
    if (answer === undefined) {
      answer = [...ancestorsOf(file)].some((ancestor) => set.has(ancestor));
      answers.set(parent, answer);
    }
    return answer || set.has(file);
  };
}

/** Each of `files` that holds `word`, with the offsets. */
export function findMentions(snapshot: Snapshot, files: Iterable<string>, word: string): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const file of files) {
    const offsets = findWord(snapshot.tryDocument(file)?.text ?? "", word);
    if (offsets.length > 0) found.set(file, offsets);
  }
  return found;
}
