// The parts of a module that belong to no definition: what opens it, and its `__all__`.

import type { ChangeSet } from "../../../../plan/change-set.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { indentAt, startsLine } from "../../../shared/text/indentation.js";
import type { SourceFile } from "../../projects/project.js";
import { pythonDescription } from "../../syntax/description.js";
import { docstringOf, exportEntriesOf, IMPORTS, listedExports } from "../../syntax/nodes.js";
import type { MovedCode } from "./moved-code.js";

/** The comments and docstring that open a module which goes. Below other code, the docstring becomes a comment. */
export function preambleOf({ root }: SourceFile, opensFile: boolean): string {
  const docstring = docstringOf(root);
  const first = root.parts[0];
  const end =
    docstring?.end ?? (!first || first.is(...IMPORTS) ? first?.start : commentedSpanOf(pythonDescription, first).start);
  const text = root.source.slice(0, opensFile ? end : (docstring?.start ?? end)).replace(/\r\n?/g, "\n");
  if (opensFile) return text.trim() && `${text.trim()}\n\n`;
  const prose = docstring
    ?.descendants("string_content")
    .map((each) => each.text)
    .join("")
    .trim();
  const lines = [
    ...text.split("\n").filter((line) => /^#(?!!|.*coding[:=])/.test(line)),
    ...(prose ? prose.split(/\r\n?|\n/).map((line) => `# ${line}`.trimEnd()) : []),
  ];
  return lines.length > 0 ? `${lines.join("\n")}\n\n` : "";
}

/** A name that the old module lists is listed by the new one too, if that keeps a list. */
export function listExports(changes: ChangeSet, { source, variables }: MovedCode, file: SourceFile): void {
  const last = listedExports(file.root)?.at(-1);
  if (!last?.parent?.is("list", "tuple")) return;
  const quote = last.text.slice(-1);
  const separator = startsLine(last.source, last.start) ? `,\n${indentAt(last.source, last.start)}` : ", ";
  for (const { name } of variables)
    if (exportEntriesOf(source.root, name).length > 0 && exportEntriesOf(file.root, name).length === 0)
      changes.insert({ path: file.path, offset: last.end }, separator + quote + name + quote);
}
