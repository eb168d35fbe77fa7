import { findWord } from "../../../workspace/mentions.js";
import type { ImportEntry } from "../../shared/syntactic/description.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import { IMPORTS } from "../syntax/nodes.js";

/** What one item of an import says: `from <from> import <imported> as <alias>`. */
export interface ImportSpec {
  from: string | undefined;
  imported: string;
  alias: string | undefined;
}

export interface PythonImport extends ImportEntry, ImportSpec {
  /** The identifier that it binds. */
  binding: TreeNode | undefined;
}

/** Every import of a file, those in functions too, in source order. */
export function readImports(root: TreeNode): PythonImport[] {
  // To look for the keyword spares a walk over the whole tree.
  const keywords = findWord(root.source, "import").map((offset) => root.at(offset));
  const statements = keywords.flatMap(({ kind, parent }) =>
    kind === "import" && parent?.is(...IMPORTS) ? parent : [],
  );
  return statements.flatMap((statement) => {
    const from = statement.is("future_import_statement") ? "__future__" : spellingOf(statement.field("module_name"));
    const star = statement.child("wildcard_import");
    return (star ? [star] : statement.fields("name")).map((node) => {
      const alias = node.field("alias");
      const imported = spellingOf(node.field("name") ?? node) ?? "";
      const binding = alias ?? node.parts[0];
      return {
        statement,
        node,
        module: from ?? imported,
        name: binding?.text,
        from,
        imported,
        alias: alias?.text,
        binding,
      };
    });
  });
}

/** Whether an import may spell one of these words after its `import`, judged without parsing. */
export function mayImportAny(text: string, words: readonly string[]): boolean {
  const lists =
    text.match(/\bimport\b(?:[ \t]|\\\r?\n)*(?:\((?:#.*|[^)#])*|(?:\\\r?\n|(?!\bimport\b).)*)/g)?.join("\n") ?? "";
  return words.some((word) => findWord(lists, word).length > 0);
}

/** What follows `from` in each `import *`, and in text that only looks like one. */
export function starredModulesIn(text: string): string[] {
  if (!/\bimport[\s\\]*\*/.test(text)) return [];
  const found = text.matchAll(/\bfrom\b((?:(?!\bfrom\b)[\p{ID_Continue}. \t]|\\\r?\n)*)\bimport[\s\\]*\*/gu);
  return [...found].map(([, module = ""]) => module.replace(/[\s\\]/g, ""));
}

export function itemText({ imported, alias }: ImportSpec): string {
  return alias === undefined ? imported : `${imported} as ${alias}`;
}

export function boundNameOf({ imported, alias }: ImportSpec): string {
  return alias ?? imported.replace(/\..*/, "");
}

function spellingOf(node: TreeNode | undefined): string | undefined {
  return node?.text.replace(/[\s\\]/g, "");
}
