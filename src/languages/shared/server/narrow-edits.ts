import { diffArrays } from "diff";
import type { Splice } from "../../../plan/replay.js";
import type { TextFile } from "../../../workspace/text-file.js";

const TOKEN = /[\p{ID_Continue}$]+|\r\n|./gsu;
const WORD_CHARACTER = /[\p{ID_Continue}$]/u;
/** Beyond this many changed tokens a diff takes too long, and the splice stays whole. */
const LONGEST_DIFF = 4000;

/**
 * The same change as splices of whole tokens, none of which is kept. One server replaces all from the first use of
 * a name to the last, and another only the letters that differ. Line ends become the file's own.
 */
export function narrowSplices(document: TextFile, splices: readonly Splice[]): Splice[] {
  return wholeWords(document.text, splices).flatMap((splice) => {
    const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];
    const isLineEnd = (token: string): boolean => /^[\r\n]/.test(token);
    const parts = diffArrays(tokensOf(document.text.slice(splice.start, splice.end)), tokensOf(splice.text), {
      comparator: (a, b) => a === b || (isLineEnd(a) && isLineEnd(b)),
      maxEditLength: LONGEST_DIFF,
    });
    if (!parts) return [splice];
    const old = tokensOf(document.text.slice(splice.start, splice.end));
    const narrow: Splice[] = [];
    let [offset, index] = [splice.start, 0];
    for (const { added, removed, value } of parts) {
      const length = added ? 0 : old.slice(index, index + value.length).join("").length;
      if (added || removed) {
        if (narrow.at(-1)?.end !== offset) narrow.push({ start: offset, end: offset, text: "" });
        const current = narrow.at(-1) as Splice;
        current.end += length;
        if (added) current.text += value.join("");
      }
      offset += length;
      if (!added) index += value.length;
    }
    return narrow;
  });
}

/** Widens each splice to the words that it touches, and joins those that then meet. */
function wholeWords(text: string, splices: readonly Splice[]): Splice[] {
  const isInWord = (offset: number): boolean => WORD_CHARACTER.test(text.charAt(offset));
  const groups: { start: number; end: number; members: Splice[] }[] = [];
  const unique = new Map(splices.map((each, index) => [each.start < each.end ? JSON.stringify(each) : index, each]));
  for (const splice of [...unique.values()].sort((a, b) => a.start - b.start || a.end - b.end)) {
    let { start, end } = splice;
    while (isInWord(start - 1)) start--;
    while (isInWord(end)) end++;
    const last = groups.at(-1);
    if (last && start <= last.end) {
      last.end = Math.max(last.end, end);
      last.members.push(splice);
    } else groups.push({ start, end, members: [splice] });
  }
  return groups.map(({ start, end, members }) => {
    const pieces = members.map((each, index) => text.slice(members[index - 1]?.end ?? start, each.start) + each.text);
    return { start, end, text: pieces.join("") + text.slice(members.at(-1)?.end, end) };
  });
}
