// Inside brackets a line of Python may have any indentation, but the grammar takes a smaller one for the end of a block.

const TOKENS =
  /#[^\n]*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^\\"\n])*"|'(?:\\[\s\S]|[^\\'\n])*'|\\\r?\n|[()[\]{}]|\n[ \t]*/g;

/** The text with each such line joined to the one before by blanks, which keeps every offset. */
export function joinDedentedLines(text: string): string {
  const pieces: string[] = [];
  let [copied, depth, indent] = [0, 0, 0];
  // The comments and line ends since the last code.
  let gap = { start: 0, end: 0 };
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
    else if (/^[#\n]/.test(token)) {
      const isNew = text.slice(gap.end, index).trim() !== "";
      gap = { start: isNew ? index : gap.start, end: index + token.length };
      if (token.startsWith("#")) continue;
      if (depth === 0) indent = token.length;
      const start = Math.max(copied, gap.start);
      const followsOperator = !/[([{,]\s*$/.test(text.slice(Math.max(0, gap.start - 80), gap.start));
      if (token.length >= indent || !followsOperator) continue;
      pieces.push(text.slice(copied, start), " ".repeat(gap.end - start));
      copied = gap.end;
    }
  }
  return pieces.join("") + text.slice(copied);
}
