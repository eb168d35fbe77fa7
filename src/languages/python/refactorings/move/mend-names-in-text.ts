import { findWord } from "../../../../workspace/mentions.js";
import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import { stemOf } from "../../modules/modules.js";
import type { Project, SourceFile } from "../../projects/project.js";
import type { Replacement } from "../../rewrite/layout.js";
import { warnOfTaskName } from "../../rewrite/task-names.js";
import { doctestsWith } from "../../semantics/uses/named/doctests.js";
import { dottedPathsWith } from "../../semantics/uses/named/dotted-paths.js";
import { moduleStringsIn } from "../../semantics/uses/spelled-uses.js";
import type { Variable } from "../../syntax/names.js";
import { calledNameOf, contentOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import type { Relocation } from "./relocation.js";

const LISTS_MODULES = /^(packages|py[-_]modules|modules?|module-name|include|source(_pkgs)?|known[-_]first[-_]party)$/;

export function mendStrings({ draft }: DraftContext, file: SourceFile, relocation: Relocation): void {
  for (const content of moduleStringsIn(file)) {
    const isRelative = content.text.startsWith(".") && /__(package|name)__/.test(content.closest("call")?.text ?? "");
    const mended = isRelative || /^\w/.test(content.text) ? respell(relocation, file.path, content.text) : undefined;
    if (mended !== undefined) draft.changes.replace(file.span(content), mended);
  }
}

/** `root.joinpath("shop", "till.py")`, whose last arguments spell a moved file's whole path. */
export function mendJoinedPaths({ draft: { changes } }: DraftContext, file: SourceFile): void {
  for (const call of /\.pyi?["']/.test(file.root.source) ? file.root.descendants("call") : []) {
    const given = /^(join|joinpath|Path)$/.test(calledNameOf(call)) ? argumentsOf(call) : [];
    const strings = given.slice(given.findLastIndex((each) => !/^\w/.test(contentOf(each)?.text ?? "")) + 1);
    const [first, last] = [strings[0], strings.at(-1)];
    const path = strings.map((each) => contentOf(each)?.text).join("/");
    if (!first || !last || first === last || !file.project.sources.includes(path)) continue;
    const now = changes.pathAfter(path) ?? path;
    const quote = last.text.slice(-1);
    const text = now.split("/").map((name) => quote + name + quote);
    if (now !== path) changes.replace(file.span({ start: first.start, end: last.end }), text.join(", "));
  }
}

/** The dotted paths and doctests that are left. `words` are the last names of what moves. */
export function mendDottedPaths(
  { draft }: DraftContext,
  project: Project,
  words: readonly string[],
  relocation: Relocation,
): void {
  const { changes } = draft;
  const mend = (path: string, start: number, spelled: string): void => {
    const mended = respell(relocation, path, spelled);
    const end = start + spelled.length;
    if (mended !== undefined && !changes.overlapsEdit({ path, start, end }))
      changes.replace({ path, start, end }, mended);
  };
  for (const word of words) {
    for (const { path, start, spelled } of dottedPathsWith(project, word)) mend(path, start, spelled);
    for (const doctest of doctestsWith(project, word))
      for (const { from, imported, alias, statement, node, binding } of doctest.imports) {
        const start = doctest.offsetInFile((statement.field("module_name") ?? node).start);
        if ((from ?? alias) !== undefined && !from?.startsWith(".")) mend(doctest.path, start, from ?? imported);
        // After a plain `import a.b`, the uses spell the module too. One of another part of `a` needs it as it is.
        const uses = (from ?? alias) === undefined ? (doctest.names.at(binding)?.variable.occurrences ?? []) : [];
        const spells = (at: number): boolean => findWord(doctest.root.source, imported).includes(at);
        if (uses.every((use) => spells(use.start)))
          for (const use of uses) mend(doctest.path, doctest.offsetInFile(use.start), imported);
      }
  }
  for (const path of project.sources.filter((each) => relocation.pathAfter(each) !== each)) {
    const isRenamed =
      relocation.before.nameOf(stemOf(path)) !== relocation.after.nameOf(stemOf(relocation.pathAfter(path)));
    const file = isRenamed && project.snapshot.tryDocument(path)?.text.includes("task") && project.file(path);
    if (file) for (const node of file.root.descendants("function_definition")) warnOfTaskName(draft, file, node);
  }
}

/** `"shop.tasks.send"` follows `send` to another module. A patch of the old module's name is no use of it. */
export function mendPathsOfSymbols(
  { draft }: DraftContext,
  source: SourceFile,
  variables: readonly Variable[],
  destination: string,
): void {
  for (const { text, ...span } of respelledPathsOf(source, variables, destination))
    if (!draft.changes.isEditedAt({ path: span.path, offset: span.start })) draft.changes.replace(span, text);
  for (const { node } of variables.flatMap(({ writes }) => writes)) warnOfTaskName(draft, source, node.parent ?? node);
}

export function respelledPathsOf(
  source: SourceFile,
  variables: readonly Variable[],
  destination: string,
): (Replacement & { path: string })[] {
  const { project } = source;
  return variables.flatMap(({ name }) =>
    dottedPathsWith(project, name).flatMap(({ path, start, spelled, module, rest, content }) => {
      if (module.file !== source.path || rest[0] !== name) return [];
      if (content && rest.length === 1 && moduleStringsIn(project.file(path)).includes(content)) return [];
      // The edit takes in the name, so that the search for gaps sees it as followed.
      const end = start + spelled.length + 1 + name.length;
      const tail = project.snapshot.text(path).slice(start + spelled.length, end);
      return { path, start, end, text: project.modules.nameOf(stemOf(destination), module.root) + tail };
    }),
  );
}

/** Entry points, lists of packages and paths, in a file that configures a build or a tool. */
export function mendConfig({ snapshot, draft }: DraftContext, path: string, relocation: Relocation): void {
  const text = snapshot.tryDocument(path)?.text ?? "";
  const isCode = baseName(path) === "setup.py";
  let key = "";
  for (const { 0: token, 1: newKey, index } of text.matchAll(/#.*|^\[.*\]$|([\w.-]+)["']?[ \t]*=(?!=)|[\w./-]+/gm)) {
    key = newKey ?? key;
    if (
      newKey !== undefined ||
      /^[#[]/.test(token) ||
      (isCode && /^\s*(from|import) /.test(snapshot.document(path).preview(index)))
    )
      continue;
    const [before, after] = [text.charAt(index - 1), text.slice(index + token.length, index + token.length + 2)];
    if (
      (isCode && !/["'= ]/.test(before)) ||
      before === ":" ||
      (isCode && before !== '"' && before !== "'" && after[0] !== ":")
    )
      continue;
    const isModule =
      /^:\w/.test(after) ||
      LISTS_MODULES.test(key) ||
      (token.includes(".") && !/^(name|description|readme)$/.test(key));
    const file = joinPaths(parentOf(path), token);
    const isPath =
      /\/|\.pyi?$/.test(token) &&
      !file.startsWith("..") &&
      !token.startsWith("/") &&
      relocation.pathAfter(file) !== file;
    const folder = parentOf(relocation.pathAfter(path));
    const mended = isPath
      ? relocation.pathAfter(file).slice(folder === "" ? 0 : folder.length + 1) + (token.endsWith("/") ? "/" : "")
      : isModule && /^\w[\w.]*$/.test(token)
        ? respell(relocation, path, token)
        : undefined;
    if (mended !== undefined && mended !== token)
      draft.changes.replace({ path, start: index, end: index + token.length }, mended);
  }
}

/** A dotted name whose longest start that is a module has been given its new spelling. Undefined if it stays. */
function respell(relocation: Relocation, importer: string, dotted: string): string | undefined {
  for (let end = dotted.length; end > 0; end = dotted.lastIndexOf(".", end - 1)) {
    const spelled = dotted.slice(0, end);
    const module = relocation.before.resolve(importer, spelled);
    if (!module || !relocation.before.at(module.stem) || spelled.endsWith(".")) continue;
    const isUnmoved = relocation.stemAfter(module) === module.stem && !spelled.startsWith(".");
    const mended = isUnmoved ? spelled : relocation.spell(module, importer, spelled);
    return mended === spelled ? undefined : mended + dotted.slice(end);
  }
  return undefined;
}
