/** Controls other than tab, and the marks that reorder or hide text, with which source could disguise itself. */
const UNPRINTABLE = /[^\P{Cc}\t]|[\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu;

/** One line of anyone's text, made safe to show: each control character becomes a visible escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

/** Like `printable`, but line ends stay line ends. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}
