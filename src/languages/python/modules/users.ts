import type { Span } from "../../../workspace/text-file.js";
import type { SourceFile } from "../project.js";
import type { Occurrence } from "../syntax/names.js";
import { exportEntriesOf, listedExports } from "../syntax/nodes.js";
import { stemOf } from "./modules.js";
import type { PythonImport } from "./read-imports.js";

/** How another file gets at a name of a module. */
export type OutsideUse = { file: SourceFile; entry: PythonImport } & (
  | { by: "import" }
  /** `module.name`. The span is all of it, and `head` its first name. */
  | { by: "attribute"; span: Span; head: Occurrence }
  | { by: "star"; occurrences: Occurrence[] }
);

/** The places in other files that take `name` straight from this module. */
export function outsideUsesOf(home: SourceFile, name: string): OutsideUse[] {
  const stem = stemOf(home.path);
  const isStarred = listedExports(home.root) ? exportEntriesOf(home.root, name).length > 0 : !name.startsWith("_");
  const uses: OutsideUse[] = [];
  for (const file of home.project.mentioning(name).filter((each) => each !== home)) {
    const followed = new Set<Occurrence>();
    for (const entry of file.imports) {
      if (entry.from !== undefined && file.moduleOf(entry)?.stem === stem) {
        if (entry.imported === name) uses.push({ by: "import", file, entry });
        const variable = entry.imported === "*" && isStarred ? file.names.resolve(file.names.module, name) : undefined;
        if (variable?.writes.length === 0 && variable.occurrences.length + exportEntriesOf(file.root, name).length > 0)
          uses.push({ by: "star", file, entry, occurrences: variable.occurrences });
      }
      const module = file.boundModuleOf(entry);
      for (const head of (module && file.names.at(entry.binding)?.variable.occurrences) ?? []) {
        if (!module || head.access !== "read" || followed.has(head)) continue;
        followed.add(head);
        const path = file.modulePathAt(head, module);
        const member = /^\s*\.\s*(\p{ID_Continue}+)/u.exec(
          file.root.source.slice(path.end, path.end + name.length + 80),
        );
        if (path.module.stem === stem && member?.[1] === name)
          uses.push({
            by: "attribute",
            file,
            entry,
            head,
            span: { start: head.start, end: path.end + member[0].length },
          });
      }
    }
  }
  return uses;
}
