// What kind of text surrounds an offset in Markdown, reStructuredText or a doc comment.

import type { Span } from "../../../workspace/text-file.js";

const FENCE = /^[ \t>*]*(`{3,}|~{3,})[ \t]*\{?([\w+#-]*).*\r?\n([\s\S]*?)^[ \t>*]*\1/gm;
/** `::` or a code directive, and the lines that are indented below it. */
const LITERAL_BLOCK =
  /^([ \t]*)(?:\.\. (?:code(?:-block)?|sourcecode|doctest|testcode)::[ \t]*(\S*)|(?![ \t]|\.\. ).*::)[ \t]*\r?\n((?:(?:\1[ \t]+.*|[ \t]*)(?:\r?\n|$(?![\s\S])))+)/gm;
const SESSION = /^(?:[ \t]*(?:>>>|\.\.\.)(?: .*)?\r?\n)+/gm;

/** The extension of the language that a block says it is in. */
const TAGS: Record<string, string> = {
  python: ".py",
  python3: ".py",
  pycon: ".py",
  typescript: ".ts",
  javascript: ".js",
  rust: ".rs",
  golang: ".go",
  csharp: ".cs",
  "c#": ".cs",
};

export interface CodeBlock extends Span {
  /** Undefined where it does not say. */
  extension: string | undefined;
}

export function codeBlocksIn(text: string): CodeBlock[] {
  const blockOf = (match: RegExpExecArray, tag: string, body: string): CodeBlock => {
    const start = match.index + match[0].indexOf("\n") + 1;
    const name = tag.toLowerCase();
    const extension = name === "" ? undefined : Object.hasOwn(TAGS, name) ? TAGS[name] : `.${name}`;
    return { start, end: start + body.length, extension };
  };
  return [
    ...[...text.matchAll(FENCE)].map((match) => blockOf(match, match[2] ?? "", match[3] ?? "")),
    ...[...text.matchAll(LITERAL_BLOCK)].map((match) => blockOf(match, match[2] ?? "", match[3] ?? "")),
    ...[...text.matchAll(SESSION)].map(({ 0: lines, index }) => ({
      start: index,
      end: index + lines.length,
      extension: ".py",
    })),
  ];
}

/** Whether the text before a dotted name on its line makes that a cross-reference. */
export function opensReference(before: string): boolean {
  const role = /(:|\{)(py:|js:)?(func|meth|class|attr|data|const|exc|obj|mod|type|deco|any)(:|\})`([^`<]*<)?[~!.]*$/;
  const directive =
    /^\s*(\.\. (py:|js:)?(auto)?(function|method|class|attribute|property|data|exception|decorator)::|:::)\s+$/;
  return role.test(before) || directive.test(before) || /\{@link(code|plain)?\s+$|\bcref="$|\]\[$/.test(before);
}

export function isInInlineCode(before: string, after: string): boolean {
  return (before.match(/`+/g)?.length ?? 0) % 2 === 1 && after.includes("`");
}

/** The module that Sphinx takes an unqualified name at an offset to be in. */
export function currentModuleAt(text: string, offset: number): string | undefined {
  return [...text.slice(0, offset).matchAll(/^\s*\.\. (?:py:)?(?:current|auto)?module::\s*([\w.]+)/gm)].at(-1)?.[1];
}

/** The class whose directive most recently opened, which Sphinx takes a member to be of. */
export function currentClassAt(text: string, offset: number): string | undefined {
  return [...text.slice(0, offset).matchAll(/^\s*\.\. (?:py:)?(?:auto)?(?:class|exception)::\s*(?:\w+\.)*(\w+)/gm)].at(
    -1,
  )?.[1];
}

/** Whether a line of code is within a string or a comment where `before` ends. */
export function isInStringOrComment(before: string): boolean {
  const rest = before.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, "");
  return /["']|(^|\s)(\/\/|#\s)/.test(rest.replace(/^\s*(\/\/[/!]?|\*)\s/, ""));
}
