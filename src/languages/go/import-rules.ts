import { parentOf } from "../../workspace/paths.js";
import type { ImportRules } from "../shared/syntactic/usage/rules.js";
import { importsOf, qualifiersIn } from "./imports.js";
import { folderOf, goFilesOf, modulesOf } from "./packages.js";

export const goImports: ImportRules = {
  read(snapshot, path) {
    const modules = modulesOf(snapshot);
    return importsOf(snapshot, modules, path).map(({ node, importPath, name, isAliased }) => ({
      statement: node.closest("import_declaration") ?? node,
      node,
      module: importPath,
      name: name === "." ? undefined : name,
      isNameGuessed: !isAliased && /^[^/]*\./.test(importPath) && folderOf(modules, importPath) === undefined,
    }));
  },
  filesOf({ snapshot, entry }) {
    const folder = folderOf(modulesOf(snapshot), entry.module);
    return goFilesOf(snapshot).filter((file) => parentOf(file) === folder && !file.endsWith("_test.go"));
  },
  usesOf: ({ entry }) => qualifiersIn(entry.node.root).flatMap(({ text, start }) => (text === entry.name ? start : [])),
  isWanted: ({ entry }) => entry.name === "_" || entry.module === "C",
  unusedDiagnostic: /^UnusedImport:/,
  // The comment above `import "C"` is C code, and must stay a statement of its own.
  holdsItsPlace: ({ entry }) => entry.module === "C",
};
