import type { Span } from "../../../../workspace/text-file.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import { exportEntriesOf, listedExports } from "../../syntax/nodes.js";
import { spelledUsesOf } from "./spelled-uses.js";

/** How another file gets at a name of a module. */
export type OutsideUse = { file: SourceFile; entry: PythonImport } & (
  | { by: "import" }
  /** `module.name`. The span is all of it, and `head` its first name. */
  | { by: "attribute"; span: Span; head: Occurrence }
  | { by: "star"; occurrences: Occurrence[] }
);

/** The places in other files that take `name` straight from this module. */
export function outsideUsesOf(home: SourceFile, name: string, via: readonly SourceFile[] = []): OutsideUse[] {
  const { project } = home;
  const stem = stemOf(home.path);
  const isStarred = listedExports(home.root) ? exportEntriesOf(home.root, name).length > 0 : !name.startsWith("_");
  const uses: OutsideUse[] = [];
  // A package that imports `*` passes a name on without mentioning it.
  const isPassedOn = (file: SourceFile): boolean =>
    !via.includes(file) &&
    project.modules.at(stemOf(file.path))?.file === file.path &&
    outsideUsesOf(file, name, [...via, home]).length > 0;
  for (const file of new Set([...project.mentioning(name), ...project.starImportersOf(stem)])) {
    if (file === home) continue;
    const followed = new Set<Occurrence>();
    const mayTakeAttribute = file.followsDot(name) && file.mayBindModule(stem);
    for (const entry of file.imports) {
      if (entry.from !== undefined && file.moduleOf(entry)?.stem === stem) {
        if (entry.imported === name) uses.push({ by: "import", file, entry });
        const variable = entry.imported === "*" && isStarred ? file.names.resolve(file.names.module, name) : undefined;
        if (
          variable?.writes.length === 0 &&
          (variable.occurrences.length + exportEntriesOf(file.root, name).length > 0 || isPassedOn(file))
        )
          uses.push({ by: "star", file, entry, occurrences: variable.occurrences });
      }
      const module = mayTakeAttribute ? file.boundModuleOf(entry) : undefined;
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

export interface Use {
  file: SourceFile;
  /** The name, or `module.name`. */
  node: TreeNode;
}

export interface Uses {
  uses: Use[];
  imports: { file: SourceFile; entry: PythonImport }[];
}

/** The uses of a variable in every file, through any chain of imports. */
export function allUsesOf(file: SourceFile, variable: Variable, seen = new Set<Variable>()): Uses {
  const found: Uses = { uses: [], imports: [] };
  if (seen.has(variable)) return found;
  const isImported = seen.size > 0;
  seen.add(variable);
  for (const { node, access } of variable.occurrences) {
    if (access === "read" || (isImported && !file.importBinding(node))) found.uses.push({ file, node });
  }
  if (variable.scope !== file.names.module) return found;
  for (const use of spelledUsesOf(file, variable.name))
    found.uses.push({ file: use.file, node: use.file.root.covering(use.span) });
  if (isImported)
    found.uses.push(
      ...exportEntriesOf(file.root, variable.name).map((entry) => ({ file, node: entry.parts[1] ?? entry })),
    );
  for (const use of outsideUsesOf(file, variable.name)) {
    const { names, root } = use.file;
    if (use.by === "attribute") found.uses.push({ file: use.file, node: root.covering(use.span) });
    else {
      if (use.by === "import") found.imports.push(use);
      const imported = names.at(use.entry.binding)?.variable ?? names.resolve(names.module, variable.name);
      const { uses, imports } = allUsesOf(use.file, imported, seen);
      found.uses.push(...uses);
      found.imports.push(...imports);
    }
  }
  return found;
}
