import * as ts from "typescript/ast";
import type { Slot } from "../../../api/signature.js";
import type { Rewriter, Stretch } from "../../rewrite/rewriter.js";
import { isInJavaScript } from "../../rewrite/typing.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";

/** All of a tag up to its name. */
const TAG_HEAD = String.raw`@(?:param|arg|argument)\s+(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}[\s*]*)?\[?(?:\.\.\.)?`;
const TAG_HEADS = new RegExp(TAG_HEAD, "g");
const TAG_NAME = new RegExp(`^${TAG_HEAD}([\\w$]+)`);

/** A `@param` tag with its description, and the tags of its properties. */
interface Tag extends Stretch {
  name: string;
}

/** The new parameters of one signature. */
interface Layout {
  slots: readonly Slot[];
  lastRequired: number;
  /** Of the parameter that gathers others. */
  objectName: string;
}

/** Makes the `@param` tags of a signature follow its parameters. Other tags keep their places. */
export function rewriteParameterTags(rewriter: Rewriter, signature: ts.SignatureDeclaration, layout: Layout): void {
  const names = valueParametersOf(signature).map(({ name }) => name.getText());
  const isTyped = isInJavaScript(signature);
  for (const tags of docCommentsOf(signature).flatMap(tagRunsOf)) {
    const [first] = tags;
    if (!first) continue;
    // The tag of a destructured parameter may have any name, and goes by its position.
    const positionOf = (tag: Tag): number => (names.includes(tag.name) ? names.indexOf(tag.name) : tags.indexOf(tag));
    const textsAt = (from: number): string[] => tags.filter((tag) => positionOf(tag) === from).map(textOf);
    const hasTypes = /^@\w+\s+\{/.test(textOf(first));
    const newTag = (type: string, name: string): string => `@param ${hasTypes ? `{${type}} ` : ""}${name}`;
    const texts = layout.slots.flatMap((slot, index) => {
      const isOptional = index > layout.lastRequired;
      if (slot.kind === "kept")
        return textsAt(slot.from).map((text) => (isTyped && index < layout.lastRequired ? asRequired(text) : text));
      const bracketed = (name: string): string => (hasTypes && isOptional ? `[${name}]` : name);
      if (slot.kind === "added") return [newTag(slot.parameter.type ?? "*", bracketed(slot.parameter.name))];
      const members = slot.from.flatMap((from) => {
        const own = textsAt(from).map((text) => text.replace(TAG_HEADS, `$&${layout.objectName}.`));
        return own.length > 0 || !isTyped || !hasTypes ? own : [newTag("*", `[${layout.objectName}.${names[from]}]`)];
      });
      return [newTag("object", bracketed(layout.objectName)), ...members];
    });
    refillTags(rewriter, tags, [...texts, ...tags.filter((tag) => positionOf(tag) >= names.length).map(textOf)]);
  }
}

function textOf({ file, start, end }: Tag): string {
  return file.text.slice(start, end).replace(/\n[ \t]*(?=\*)/g, "\n");
}

/** The last tag takes all the texts that are left, and one without a text goes with its line. */
function refillTags(rewriter: Rewriter, tags: readonly Tag[], texts: readonly string[]): void {
  for (const [index, tag] of tags.entries()) {
    const { text } = tag.file;
    const lead = /\r?\n[ \t]*(\*?[ \t]*)$/.exec(text.slice(Math.max(0, tag.start - 200), tag.start));
    const taken = texts.slice(index, index === tags.length - 1 ? undefined : index + 1);
    if (taken.length > 0) rewriter.replace(tag, taken.join(lead ? `\n${lead[1]}` : " "));
    else rewriter.replace({ ...tag, start: tag.start - (lead?.[0].length ?? 0) }, "");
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
    const name = TAG_NAME.exec(written)?.[1];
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
