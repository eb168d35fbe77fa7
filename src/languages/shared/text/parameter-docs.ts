import type { Span } from "../../../workspace/text-file.js";
import type { ListEditor } from "./list-editor.js";

/** The line that starts a parameter's entry, in the styles of Sphinx, Epytext, Javadoc and C#. */
const TAGGED =
  /^\s*(?::(?:param|arg|keyword|type)\s+(?:[^:]*\s)?\\?\**(\w+)\s*:|(?:\*\s*)?@(?:param|type)\s+(\w+)|\/\/\/\s*<param name="(\w+)")/;
/** In Google's and NumPy's styles, an entry is a name under a heading. */
const HEADING = /^\s*(?:(?:Keyword )?(?:Args|Arguments):|(?:Other )?Parameters:?)\s*$/;
const NAMED = /^\s*\**(\w+)\s*(?:\(.*\)\s*)?(?::.*)?$/;

interface Entry extends Span {
  name: string;
}

/**
 * Makes the entries for parameters in a doc comment follow a new list of names. An entry whose name is in `gone` is
 * removed, and one that neither list has keeps its place. A comment that has entries gains one for each of `added`.
 */
export function editParameterDocs(
  editor: ListEditor,
  { path, text }: { path: string; text: string },
  comment: Span,
  order: readonly string[],
  gone: readonly string[],
  added: readonly { name: string; type?: string | undefined }[],
): void {
  const all = entriesIn(text, comment);
  const staying = all.filter(({ name }) => order.includes(name));
  const sorted = staying.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const textOf = ({ start, end }: Span): string => text.slice(start, end).replaceAll("\r", "");
  const [model] = all;
  const newBetween = (left: Entry | undefined, right: Entry | undefined): string[] => {
    const names = order.slice(left ? order.indexOf(left.name) + 1 : 0, right && order.indexOf(right.name));
    const fresh = names.flatMap((name) => added.filter((each) => each.name === name));
    return model ? fresh.map(({ name, type }) => entryLike(textOf(model), name, type)) : [];
  };
  for (const [index, entry] of staying.entries()) {
    const own = sorted[index] ?? entry;
    const [before, after] = [index === 0 ? newBetween(undefined, own) : [], newBetween(own, sorted[index + 1])];
    if (own !== entry || before.length + after.length > 0)
      editor.replace(path, entry, [...before, own === entry ? entry : textOf(own), ...after]);
  }
  for (const [index, entry] of all.filter(({ name }) => gone.includes(name)).entries())
    editor.replace(path, entry, staying.length + index === 0 ? newBetween(undefined, undefined) : []);
}

/** An entry with no description, in the style of another. */
function entryLike(model: string, name: string, type: string | undefined): string {
  const [, lead = "", line = ""] = /^(\n\s*(?:\*\s+|\/\/\/\s*)?)(.*)/.exec(model) ?? [];
  if (line.startsWith("<")) return `${lead}<param name="${name}"></param>`;
  if (line.startsWith(":")) return `${lead}:param ${name}:`;
  if (line.startsWith("@")) return `${lead}@param ${name}${/^@\w+\s+\w+:/.test(line) ? ":" : ""}`;
  const isNumPy = /^\**\w+(\s+:|\s*$)/.test(line);
  if (isNumPy) return lead + name + (type ? ` : ${type}` : "");
  return `${lead}${name}${type && /^\**\w+\s*\(/.test(line) ? ` (${type})` : ""}:`;
}

/** Each starts at the line break before it, and takes in the deeper lines that follow. */
function entriesIn(text: string, { start, end }: Span): Entry[] {
  const entries: Entry[] = [];
  let open: { entry: Entry; depth: number } | undefined;
  let section: { depth?: number } | undefined;
  for (const { 0: whole, 1: written = "", index } of text.slice(start, end).matchAll(/\r?\n([^\r\n]*)/g)) {
    // The quotes or the mark that close the comment may end the line.
    const line = written.replace(/\s*(?:"""|'''|\*\/)$/, "");
    const lineEnd = start + index + whole.length - (written.length - line.length);
    const depth = /^\s*(?:\*(?=\s|$)|\/\/\/)?\s*/.exec(line)?.[0].length ?? 0;
    if (depth === line.length || /^\s*-+$/.test(line)) continue;
    const isUnclosed =
      open && /^\s*\/\/\/(?![\s\S]*(?:<\/param>|\/>)\s*$)/.test(text.slice(open.entry.start, open.entry.end));
    if (open && (depth > open.depth || isUnclosed)) {
      open.entry.end = lineEnd;
      continue;
    }
    if (section) section.depth ??= depth;
    const named = section?.depth === depth ? NAMED.exec(line)?.[1] : undefined;
    const isUnderlined = /^\r?\n\s*---/.test(text.slice(lineEnd, lineEnd + 80));
    if (named === undefined || isUnderlined) section = undefined;
    if (HEADING.test(line)) section = {};
    const name = TAGGED.exec(line)?.slice(1).find(Boolean) ?? (section?.depth === undefined ? undefined : named);
    open = name === undefined ? undefined : { entry: { name, start: start + index, end: lineEnd }, depth };
    if (open) entries.push(open.entry);
  }
  return entries;
}
