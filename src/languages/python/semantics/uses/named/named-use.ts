import type { GapCode } from "../../../../../plan/gap.js";
import { findMentions, findWord } from "../../../../../workspace/mentions.js";
import type { FileSpan } from "../../../../../workspace/text-file.js";
import type { Context } from "../../../../api/language.js";
import { fileKindOf } from "../../../../shared/text/file-kinds.js";
import { markupRoleAt } from "../../../../shared/text/markup.js";
import { textAround } from "../../../../shared/text/word-search.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../../projects/project.js";
import { frameworksOf } from "../conventions.js";
import type { Declared } from "../declared.js";

/** `ours` is known to mean the declaration, and `other` not to. */
export type Verdict = "ours" | "other" | "unknown";

/** A place that spells a declaration's name where no scope or type binds it. The span is of the name alone. */
export interface NamedUse extends FileSpan {
  verdict: Verdict;
  /** Such as "a dotted path". */
  where: string;
  code: GapCode;
}

export type NameFinder = (context: Context, declared: Declared) => NamedUse[] | Promise<NamedUse[]>;

export function namedUse(
  { name }: Pick<Declared, "name">,
  { path, start }: Pick<FileSpan, "path" | "start">,
  verdict: Verdict,
  where: string,
  code: GapCode = fileKindOf(path) === "template" ? "name_in_template" : "name_in_string",
): NamedUse {
  return { path, start, end: start + name.length, verdict, where, code };
}

export interface Spelled {
  path: string;
  start: number;
  /** The text around the word: the rest of its string, or of its line in a template. */
  before: string;
  after: string;
}

export type InString = Spelled & { file: SourceFile; content: TreeNode };

/** Where a word stands in the strings of the sources. */
export function inStrings(project: Project, word: string): InString[] {
  return project.remember(`in strings ${word}`, () =>
    project.mentioning(word).flatMap((file) =>
      findWord(file.root.source, word).flatMap((start) => {
        const content = file.root.at(start);
        if (!content.is("string_content")) return [];
        const { source } = content;
        const [before, after] = [source.slice(content.start, start), source.slice(start + word.length, content.end)];
        return { file, path: file.path, content, start, before, after };
      }),
    ),
  );
}

/** The templates that the workspace's Python renders. Other pages may use the same braces for a script's values. */
export function templatesOf(project: Project): string[] {
  return project.remember("templates", () => {
    const isRendered = (path: string): boolean =>
      fileKindOf(path) === "template" && /(^|\/)(templates|jinja2)\/|\.(jinja2?|j2|djhtml)$/.test(path);
    const paths = project.snapshot.files().filter(isRendered);
    return paths.length > 0 && frameworksOf(project).some((each) => each.rendersTemplates) ? paths : [];
  });
}

/** Where a word stands in the code of those templates. `before` and `after` reach as far as its tag does. */
export function inTemplates(project: Project, word: string): Spelled[] {
  const { snapshot } = project;
  return [...findMentions(snapshot, templatesOf(project), word)].flatMap(([path, offsets]) => {
    const document = snapshot.document(path);
    const { text } = document;
    return offsets.flatMap((start) => {
      const lead = text.slice(0, start);
      const opening = Math.max(lead.lastIndexOf("{{"), lead.lastIndexOf("{%"));
      const isOpen = opening >= 0 && !/\}\}|%\}/.test(lead.slice(opening));
      const block = [...lead.matchAll(/\{%-?\s*(end)?(?:raw|verbatim)\b/g)].at(-1);
      if (!isOpen || (block && !block[1]) || markupRoleAt(path, document, start) !== "expression") return [];
      const after = textAround(text, start, word.length).after.replace(/(\}\}|%\}).*/, "");
      return { path, start, before: lead.slice(opening), after };
    });
  });
}
