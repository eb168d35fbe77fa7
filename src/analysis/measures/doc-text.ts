// Reads the prose of a comment. The conventions overlap so far that one reader serves every language.

const MARKS = /^\s*(\/\*+!?|\/\/[/!]?|#:?|\*(?!\/)|[rub]?("""|'''|"|'))?\s?|\s*(\*+\/|"""|''')\s*$/gi;
const SECTION =
  /^\s*(@\w|:\w+[^:]*:|<(?!\/?(summary|para|see|c\b|p\b))\w|- (Param|Returns|Throws)|(Args|Returns|Raises|Examples?):|>>>|```|#+ )/;
const PARAMETER_TAGS = [
  /@param\s+(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}\s+)?\[?(?:\.\.\.)?([\w$]+)(?![\w$]*[.[])/g,
  /:param\s+(?:[^:\n]*\s)?\**(\w+):/g,
  /<param\s+name="(\w+)"/g,
  /- Parameter (\w+):/g,
];
const EXAMPLE = /@example\b|>>>|```|<example>|<code>|<pre>|\{@snippet|^\s*(#+\s*)?(Examples?|Usage):?\s*$/im;

export interface DocText {
  /** Without the comment's marks. */
  text: string;
  /** The first paragraph, ahead of any tag. */
  summary: string;
  /** Those that it has an entry for. */
  parameters: string[];
  hasExample: boolean;
  /** It points to documentation elsewhere, or says that this is no part of the interface. */
  defers: boolean;
}

export function readDoc(comment: string): DocText {
  const lines = comment.split(/\r\n|\n|\r/).map((line) => line.replace(MARKS, ""));
  const text = lines.join("\n").trim();
  const prose = text
    .replace(/<\/?summary>/g, "")
    .trim()
    .split("\n");
  const end = prose.findIndex((line) => line.trim() === "" || SECTION.test(line));
  return {
    text,
    summary: prose
      .slice(0, end === -1 ? undefined : end)
      .map((line) => line.trim())
      .join(" ")
      .replace(/["']$/, ""),
    parameters: [
      ...PARAMETER_TAGS.flatMap((tag) => [...text.matchAll(tag)].map(([, name = ""]) => name)),
      ...listedArguments(lines),
    ],
    hasExample: EXAMPLE.test(text),
    defers: /[@<]inheritdoc|@(internal|deprecated|see|ignore|type|hidden)\b/i.test(text),
  };
}

/** The entries of an `Args:` section, which are those at the indentation of its first. */
function listedArguments(lines: readonly string[]): string[] {
  const heading = lines.findIndex((line) => line.trim() === "Args:");
  if (heading === -1) return [];
  const indentOf = (line = ""): number => line.length - line.trimStart().length;
  const entries = lines.slice(heading + 1).filter((line) => line.trim() !== "");
  const end = entries.findIndex((line) => indentOf(line) < indentOf(entries[0]));
  return entries
    .slice(0, end === -1 ? undefined : end)
    .filter((line) => indentOf(line) === indentOf(entries[0]))
    .flatMap((line) => /^\s*\**(\w+)\s*(\(.*\))?:/.exec(line)?.[1] ?? []);
}
