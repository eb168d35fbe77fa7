/**
 * Controls other than tab, and the marks that reorder text or take no room, with which source could disguise itself.
 * The selector that follows an emoji only picks its look.
 */
export const UNPRINTABLE =
  /[^\P{Cc}\t]|[\u2028\u2029]|(?!(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f])\p{Default_Ignorable_Code_Point}/gu;

/** One line of anyone's text, made safe to show: each control character becomes a visible escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const digits = (character.codePointAt(0) ?? 0).toString(16);
    if (digits.length <= 2) return `\\x${digits.padStart(2, "0")}`;
    return digits.length <= 4 ? `\\u${digits.padStart(4, "0")}` : `\\u{${digits}}`;
  });
}

/** Like `printable`, but line ends stay line ends. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}
