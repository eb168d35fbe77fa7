// Moves types to another file. They keep their namespace, so no use of them changes.

import { MortiseError } from "../../workspace/errors.js";
import type { DraftContext } from "../api/language.js";
import type { MoveSymbolsRequest } from "../api/refactorings.js";
import { appendTo, cutDeclarations, topLevelSymbols } from "../shared/server/declaration-text.js";
import { indentAt } from "../shared/text/indentation.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { csharpDescription } from "./description.js";

export async function moveSymbols({ snapshot, draft }: DraftContext, request: MoveSymbolsRequest): Promise<void> {
  const { destination } = request;
  const { changes } = draft;
  const symbols = topLevelSymbols(request.targets);
  const { path } = symbols[0];
  const document = snapshot.document(path);
  const root = treeOf("csharp", document);
  const [namespace = "", other] = new Set(symbols.map(({ span }) => namespaceAt(root, span.start)));
  if (other !== undefined) {
    throw new MortiseError("E_INVALID_ARGUMENT", "The types are in several namespaces. Move those of one at a time.");
  }
  const spans = cutDeclarations(
    changes,
    csharpDescription,
    path,
    symbols.map(({ span }) => span),
  );
  const types = spans.flatMap((span, index) => [
    index > 0 ? "\n\n" : "",
    indentAt(document.text, span.start),
    changes.copyOf({ path, ...span }),
  ]);
  const inBlock = namespace === "" ? types : [`namespace ${namespace}\n{\n`, ...types, "\n}"];
  const usingsOf = (tree: TreeNode): string[] =>
    tree
      .descendants("using_directive")
      .map(({ text }) => text)
      .filter((text) => !text.startsWith("global"));
  const header = (usings: string[]): string => (usings.length > 0 ? `${usings.join("\n")}\n` : "");

  if (!snapshot.isFile(destination)) {
    const usings = header(usingsOf(root));
    const body = root.child("file_scoped_namespace_declaration") ? [`namespace ${namespace};\n\n`, ...types] : inBlock;
    changes.createFile(destination, [usings, usings && "\n", ...body, "\n"], document.lineEnd);
    return;
  }
  const target = treeOf("csharp", snapshot.document(destination));
  const scoped = target.child("file_scoped_namespace_declaration");
  if (scoped && scoped.field("name")?.text !== namespace) {
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `All of ${destination} is in the namespace ${scoped.field("name")?.text}, and the type is not. Choose a new file.`,
    );
  }
  const missing = usingsOf(root).filter((text) => !usingsOf(target).includes(text));
  const first = target.parts.find((part) => !part.text.startsWith("global using"));
  changes.insert({ path: destination, offset: first?.is("using_directive") ? first.start : 0 }, header(missing));
  appendTo(changes, destination, scoped ? types : inBlock);
}

function namespaceAt(root: TreeNode, offset: number): string {
  const blocks = root
    .at(offset)
    .lineage()
    .filter((node) => node.is("namespace_declaration"))
    .reverse();
  return [root.child("file_scoped_namespace_declaration"), ...blocks]
    .flatMap((node) => node?.field("name")?.text ?? [])
    .join(".");
}
