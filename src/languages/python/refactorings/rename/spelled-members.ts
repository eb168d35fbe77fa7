import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { type ClassSite, heirsOf, libraryBasesOf } from "../../semantics/scopes/classes.js";
import { definitionsAt, typeDefinitionsAt } from "../../semantics/uses/definitions.js";
import type { Family } from "../../semantics/uses/family.js";
import { assignedValueOf, calledNameOf, contentOf } from "../../syntax/nodes.js";
import { objectToBuiltMemberNames } from "./names-as-data.js";
import type { Renaming } from "./renaming.js";

/** Follows a member into the strings by which Python finds it. */
export async function renameSpellings(
  renaming: Renaming,
  project: Project,
  family: Family,
  classes: readonly ClassSite[],
): Promise<void> {
  for (const site of classes) renameListings(renaming, site);
  objectToBuiltMemberNames(renaming, classes);
  const isTypedDict = classes.some((site) => libraryBasesOf(site).some(({ name }) => name.endsWith(".TypedDict")));
  for (const file of project.mentioning(renaming.name)) {
    for (const start of findWord(file.root.source, renaming.name)) {
      const content = file.root.at(start);
      if (!content.is("string_content")) continue;
      let isOurs: boolean | undefined = false;
      if (isInAttributePath(content, start))
        isOurs = family.judge({ file, name: content, meanings: [] }) === "assumed" || undefined;
      else if (isTypedDict && content.text === renaming.name) isOurs = await isKeyOf(renaming, file, content, classes);
      if (isOurs) renaming.rename(file, { start });
      else if (isOurs === undefined && !renaming.isRenamed(file, { start })) {
        const message = `This string may name ${renaming.name} on an object of unknown type.`;
        const span = { start, end: start + renaming.name.length };
        renaming.context.draft.gaps.push({ code: "name_in_string", message, path: file.path, span });
      }
    }
  }
}

/** `__slots__` and `__match_args__` name attributes in strings. */
export function renameListings(renaming: Renaming, { file, node }: ClassSite): void {
  const listings = node.field("body")?.parts.filter(({ text }) => /^__(slots|match_args)__\b/.test(text)) ?? [];
  for (const statement of listings) {
    const value = assignedValueOf(statement.parts[0]?.parts[0] ?? statement);
    for (const content of value?.descendants("string").map(contentOf) ?? [])
      if (content?.text === renaming.name) renaming.rename(file, content);
  }
}

/** `attrgetter("size")`, or `"{0.size}".format(box)`. */
function isInAttributePath({ parent: string, source, start: contentStart }: TreeNode, start: number): boolean {
  if (string?.fills("attribute", "object") && /^format(_map)?$/.test(calledNameOf(string.parent)))
    return /\{[\w.[\]]*\.$/.test(source.slice(contentStart, start));
  const call = string?.parent?.parent;
  const called = call?.is("call") ? calledNameOf(call) : "";
  return called === "attrgetter" || (called === "methodcaller" && string?.parent?.parts[0] === string);
}

/** Whether a string is a key of one of these typed dictionaries. Undefined where the type is unknown. */
async function isKeyOf(
  { context }: Renaming,
  file: SourceFile,
  content: TreeNode,
  classes: readonly ClassSite[],
): Promise<boolean | undefined> {
  const string = content.parent ?? content;
  const call = string.parent?.parts[0] === string ? string.parent.parent : undefined;
  const dictionary = string.parent?.is("subscript")
    ? string.parent.parts[0]
    : /^(in|not in)$/.test(string.next?.kind ?? "")
      ? string.next?.next
      : /^(get|pop|setdefault)$/.test(calledNameOf(call)) && call?.parts[0]?.field("object");
  if (!dictionary && !string.fills("pair", "key")) return false;
  let found = (await definitionsAt(context, file, content)).filter(
    ({ document, start, end }) => document.text.slice(start, end) === content.text,
  );
  if (found.length === 0 && dictionary)
    found = await typeDefinitionsAt(context, file, { start: dictionary.end - 1, end: dictionary.end });
  if (found.length === 0) return undefined;
  return found.some(({ path, start }) =>
    classes
      .flatMap(heirsOf)
      .some(({ file: home, node }) => home.path === path && node.start <= start && start < node.end),
  );
}
