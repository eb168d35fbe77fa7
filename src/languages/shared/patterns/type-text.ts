/** Splits the text of a type at a separator, except within brackets or quotes. */
export function splitTypeList(text: string, separator: "|" | ","): string[] {
  const items = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|'[^']*'|=>|->|[\s\S]/g)) {
    depth += Number("<([{".includes(token)) - Number(">)]}".includes(token));
    if (token === separator && depth === 0) items.push("");
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim());
}
