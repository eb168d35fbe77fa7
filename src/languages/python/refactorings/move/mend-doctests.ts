// Has the examples after `>>>` take moved names from their new module. No line is added, so their outputs stay in place.
//
//   >>> from shop.till import fee, Till        >>> from shop.till import Till; from shop.fees import fee
//   >>> import shop.till                       >>> import shop.till; import shop.fees
//   >>> shop.till.fee(2)                       >>> shop.fees.fee(2)

import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import { itemText, type PythonImport } from "../../modules/read-imports.js";
import { type Doctest, doctestsWith, leadsTo } from "../../semantics/uses/named/doctests.js";
import type { Move } from "./moved-code.js";

export function mendDoctests(context: DraftContext, move: Move): void {
  const { source, variables } = move.code;
  const all = variables.flatMap(({ name }) => doctestsWith(source.project, name));
  for (const doctest of new Map(all.map((each) => [`${each.offsetInFile(0)}:${each.path}`, each])).values()) {
    // The text of the moved code has been copied already.
    const start = doctest.offsetInFile(0);
    if (doctest.file !== source || !move.code.holds({ start, end: start })) mendDoctest(context, move, doctest);
  }
}

function mendDoctest({ draft: { changes } }: DraftContext, { code, destination }: Move, doctest: Doctest): void {
  const { source, variables } = code;
  const { path, root, imports, names } = doctest;
  const { modules } = source.project;
  const module = modules.nameOf(stemOf(destination));
  const isMoved = (use: TreeNode): boolean =>
    variables.some(({ writes }) => writes.some(({ node }) => leadsTo(doctest, use, source, node)));
  const replace = ({ start, end }: Span, text: string): void =>
    changes.replace({ path, start: doctest.offsetInFile(start), end: doctest.offsetInFile(end) }, text);
  const isOfSource = (entry: PythonImport): boolean => modules.resolve(path, entry.module)?.file === source.path;
  const isOfDeleted = (entry: PythonImport): boolean =>
    changes.pathAfter(source.path) === undefined &&
    (isOfSource(entry) || modules.resolve(path, `${entry.module}.${entry.imported}`)?.file === source.path);
  const uses = root.descendants("identifier", "attribute").filter(isMoved);

  for (const statement of new Set(imports.map((entry) => entry.statement))) {
    const entries = imports.filter((entry) => entry.statement === statement);
    const leaving = entries.filter((entry) => isOfSource(entry) && uses.includes(root.at(entry.node.start)));
    const staying = entries.filter((entry) => !leaving.includes(entry) && !isOfDeleted(entry));
    const starred = entries.some((entry) => entry.imported === "*" && isOfSource(entry))
      ? uses.filter((use) => names.at(use)?.variable.writes.length === 0).map(({ text }) => text)
      : [];
    const dotted = uses.filter(
      (use) =>
        use.is("attribute") &&
        names.at(root.at(use.start))?.variable.writes[0]?.node.closest(statement.kind) === statement,
    );
    const taken = [...new Set([...leaving.map(itemText), ...starred])];
    if (taken.length + dotted.length === 0) continue;
    const from = entries[0]?.from;
    const parts = [
      staying.length > 0 && `${from === undefined ? "" : `from ${from} `}import ${staying.map(itemText).join(", ")}`,
      taken.length > 0 && `from ${module} import ${taken.join(", ")}`,
      dotted.length > 0 && `import ${module}`,
    ];
    replace(statement, parts.filter(Boolean).join("; "));
    for (const use of dotted) replace(use, `${module}.${use.field("attribute")?.text}`);
  }
}
