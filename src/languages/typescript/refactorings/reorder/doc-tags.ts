import * as ts from "typescript/ast";
import type { Rewriter, Stretch } from "../../rewrite/rewriter.js";
import { isInJavaScript } from "../../rewrite/typing.js";
import { valueParametersOf } from "../../semantics/uses/callbacks.js";

const PARAMETER_TAG = /^(?:param|arg|argument)$/;
const TAG_NAME = /^@\w+\s+(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}[\s*]*)?\[?(?:\.\.\.)?([\w$]+)/;

/** A `@param` tag with its description, and the tags of its properties. */
interface Tag extends Stretch {
  name: string;
}

/** Puts the `@param` tags of a signature in the order of `sources`. Other tags keep their places. */
export function reorderParameterTags(
  rewriter: Rewriter,
  signature: ts.SignatureDeclaration,
  sources: readonly number[],
  lastRequired: number,
): void {
  const names = valueParametersOf(signature).map(({ name }) => name.getText());
  for (const tags of docCommentsOf(signature).flatMap(tagRunsOf)) {
    // The tag of a destructured parameter may have any name, and goes by its position.
    const rankOf = (tag: Tag): number =>
      sources.indexOf(names.includes(tag.name) ? names.indexOf(tag.name) : tags.indexOf(tag));
    const texts = tags
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .map((tag) => {
        const text = tag.file.text.slice(tag.start, tag.end).replace(/\n[ \t]*(?=\*)/g, "\n");
        return isInJavaScript(signature) && rankOf(tag) < lastRequired ? asRequired(text) : text;
      });
    for (const [index, tag] of tags.entries()) rewriter.replace(tag, texts[index] ?? "");
  }
}

/** In JavaScript the tag is the type, and `[a]` cannot stand before a required parameter. */
function asRequired(tag: string): string {
  return tag
    .replace(/^(@\w+\s+\{)([^\n]*?)\}(\s+)\[([\w$]+)(?:\s*=[^\]]*)?\]/, "$1$2=}$3$4")
    .replace(/^(@\w+\s+\{)([^\n]*?)=\}/, (_, start: string, type: string) => {
      return `${start}${type.includes("=>") ? `(${type})` : type} | undefined}`;
    });
}

/** Those of the signature, and of the variable, property or statement that holds it. */
function docCommentsOf(signature: ts.Node): ts.Node[] {
  const comments: ts.Node[] = [];
  for (let node = signature; ; node = node.parent) {
    comments.push(...(node.jsDoc ?? []));
    if (ts.isStatement(node) || ts.isClassOrTypeElement(node) || ts.isObjectLiteralElement(node)) return comments;
  }
}

/** Each `@overload` in a comment has a run of its own. */
function tagRunsOf(comment: ts.Node): Tag[][] {
  const file = comment.getSourceFile();
  const offset = file.text.indexOf("/**", comment.pos);
  const text = file.text.slice(offset, comment.end - 2);
  const marks = [...text.matchAll(/(?<=[\s*])@(\w+)/g)].filter(({ index }) => isTagStart(text, index));
  const runs: Tag[][] = [[]];
  for (const [at, { index, 1: word = "" }] of marks.entries()) {
    const written = withoutBlankEnd(text.slice(index, marks[at + 1]?.index));
    const name = PARAMETER_TAG.test(word) ? TAG_NAME.exec(written)?.[1] : undefined;
    const run = runs.at(-1) as Tag[];
    const [previous, end] = [run.at(-1), offset + index + written.length];
    if (word === "overload") runs.push([]);
    else if (name !== undefined && previous?.name === name) previous.end = end;
    else if (name !== undefined) run.push({ file, start: offset + index, end, name });
  }
  return runs;
}

function withoutBlankEnd(text: string): string {
  const lines = text.split("\n");
  while (lines.length > 1 && /^\s*\*?\s*$/.test(lines.at(-1) ?? "")) lines.pop();
  return lines.join("\n").trimEnd();
}

/** In a comment of several lines a tag starts its line. An `@` in running text is not one. */
function isTagStart(text: string, index: number): boolean {
  return (
    !text.includes("\n") || /^(?:\/\*\*|[ \t]*\*?)[ \t]*$/.test(text.slice(text.lastIndexOf("\n", index) + 1, index))
  );
}
