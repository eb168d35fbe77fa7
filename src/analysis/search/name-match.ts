const WORDS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;

/** How well a name matches, where 0 is best. Undefined for no match. */
export function matchRank(name: string, query: string): number | undefined {
  if (name === query) return 0;
  const [lowerName, lowerQuery] = [name.toLowerCase(), query.toLowerCase()];
  if (lowerName === lowerQuery) return 1;
  if (lowerName.startsWith(lowerQuery)) return 2;
  const isInside = lowerName.includes(lowerQuery);
  if (!isInside && !holdsInOrder(lowerName, lettersOf(query))) return undefined;
  const isByWords = startsWords(name, lettersOf(query));
  if (isInside) return isByWords ? 3 : 4;
  return isByWords ? 5 : undefined;
}

/** A quick test that is true of any text in which a name could match, so that other files need no parsing. */
export function textFilterFor(query: string): (text: string) => boolean {
  const letters = [...lettersOf(query)];
  if (letters.length === 0) return (text) => text.includes(query.trim());
  // Each gap stops at the next wanted letter, so the search never backtracks far.
  const gaps = letters.map((letter, index) => (index === 0 ? letter : `[^${letter}\\n]{0,40}${letter}`));
  const pattern = new RegExp(gaps.join(""), "iu");
  return (text) => pattern.test(text);
}

function lettersOf(query: string): string {
  return query.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function holdsInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** Whether the letters are the beginnings of consecutive words, as `gubi` and `user_by` are of `getUserById`. */
function startsWords(name: string, letters: string): boolean {
  let matched = new Set<number>();
  for (const word of name.match(WORDS) ?? []) {
    const lower = word.toLowerCase();
    const next = new Set<number>();
    for (const from of [0, ...matched]) {
      for (let length = 0; length < lower.length && lower[length] === letters[from + length]; length++)
        next.add(from + length + 1);
    }
    if (next.has(letters.length)) return true;
    matched = next;
  }
  return false;
}
