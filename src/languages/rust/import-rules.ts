import { findMentions, findWord } from "../../workspace/mentions.js";
import { baseName, parentOf } from "../../workspace/paths.js";
import type { Context } from "../api/language.js";
import { capabilityFor } from "../api/lookup.js";
import type { ImportEntry } from "../shared/syntactic/description.js";
import { attributesOf } from "../shared/syntactic/trivia.js";
import type { ImportRules, ImportSite } from "../shared/syntactic/usage/rules.js";
import { treeOf } from "../shared/tree/tree.js";
import { rustDescription } from "./description.js";
import { folderFor } from "./modules.js";
import { leavesOf, nameBoundBy } from "./paths.js";

export const rustImports: ImportRules = {
  read: (snapshot, path) =>
    treeOf("rust", snapshot.document(path))
      .descendants("use_declaration")
      .flatMap((statement) =>
        leavesOf(statement).map((leaf): ImportEntry => {
          const name = nameBoundBy(leaf);
          return {
            statement,
            node: leaf.node,
            module: leaf.segments.map(({ text }) => text).join("::"),
            name: name === "_" ? undefined : name,
          };
        }),
      ),

  /** A module's private imports are visible to the modules in it, through `super` or `crate`. */
  isWanted({ snapshot, path, entry: { statement, name = "" } }) {
    if (
      statement.child("visibility_modifier") ||
      attributesOf(rustDescription, statement).some(({ text }) => text.includes("unused"))
    )
      return true;
    const folder = /^(main|lib)\.rs$/.test(baseName(path)) ? parentOf(path) : folderFor(path);
    const below = snapshot.filesIn(folder).filter((file) => file !== path && file.endsWith(".rs"));
    const inherits = new RegExp(
      `\\b(super|crate)::(\\*|${name}\\b|\\{[^;]*(\\*|[{,]\\s*${name}\\b)|\\{\\s*${name}\\b)`,
    );
    return [path, ...findMentions(snapshot, below, name).keys()].some((file) =>
      file === path
        ? new RegExp(`\\b(super|self|crate)::${name}\\b`).test(statement.source.replace(statement.text, ""))
        : inherits.test(snapshot.text(file)),
    );
  },

  doubtAbout: traitDoubt,
  sortKeyOf: ({ statement }) =>
    (statement.field("argument")?.text ?? "")
      .replace(/^(self|super|crate)\b/, (word) => `!${["self", "super", "crate"].indexOf(word)}`)
      .replaceAll("::", " "),
};

/** A trait is used by calling its methods, without its name. */
async function traitDoubt(
  { path, entry: { node, name = "" } }: ImportSite,
  context: Context,
): Promise<string | undefined> {
  if (!/^\p{Lu}/u.test(name)) return undefined;
  const navigator = await capabilityFor(context.workspace, path, "navigation");
  const { items } = await navigator.definitions(context, { path, offset: node.end - 1 });
  if (items.length === 0) return "it may be a trait, whose methods are called without its name";
  // The library's own source has syntax that the grammar does not know, such as `const trait`, so it is read as text.
  const members = items.flatMap(({ document: { text }, start }) => {
    const line = text.slice(text.lastIndexOf("\n", start) + 1, start);
    if (!/\btrait\s+$/.test(line)) return [];
    const indent = /^\s*/.exec(line)?.[0];
    const end = text.indexOf(`\n${indent}}`, start);
    const body = text.slice(start, end < 0 ? undefined : end).replace(/\/\/.*/g, "");
    // A macro that is indented further is called in a method's body, and declares no member.
    const declared = new RegExp(`\\b(?:fn|const|type)\\s+(?!fn\\b)(\\w+)|^${indent}(?:\\t| {1,4})\\w+!`, "gm");
    return [...body.matchAll(declared)].map(([, member]) => member ?? "");
  });
  const isCalled = (member: string): boolean =>
    findWord(node.source, member).some((offset) => /[.:]/.test(node.source.charAt(offset - 1))) ||
    (member === "write_fmt" && /\bwrite(ln)?!/.test(node.source));
  // A macro may declare any member.
  const used = members.find((member) => member === "" || isCalled(member));
  return used === undefined ? undefined : `it is a trait, and the file may call its ${used || "methods"}`;
}
