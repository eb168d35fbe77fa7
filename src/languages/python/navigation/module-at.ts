import type { Capabilities } from "../../api/language.js";
import { isPackageFile } from "../modules/modules.js";
import { projectOf } from "../projects/project.js";
import { moduleAt } from "../semantics/uses/look-ups.js";

/** An alias is a variable of its own, so `sums` in `import sums as s` names the module and `s` does not. */
export const moduleNamedAt: Capabilities["moduleNamedAt"] = async ({ snapshot }, { path, offset }) => {
  const file = projectOf(snapshot).file(path);
  const node = file.root.at(offset);
  const entry = file.imports.find((each) => each.node.start <= offset && offset < each.node.end);
  const from = node.closest("import_from_statement")?.field("module_name");
  const dotted = from && offset < from.end ? from : entry?.from === undefined ? entry?.node : undefined;
  if (!node.is("identifier") || node.fills("aliased_import", "alias")) return undefined;
  const module = dotted
    ? file.moduleOf({ module: file.root.source.slice(dotted.start, node.end) })
    : entry
      ? file.submoduleOf(entry)
      : moduleAt(file, node.fills("attribute", "attribute") ? node.parent : node);
  const variable = file.names.at(node)?.variable;
  const isAlias = variable && !file.importsOf(variable).some(({ alias }) => alias === undefined);
  if (!module || module === "any" || isAlias) return undefined;
  if (module.file && !isPackageFile(module.file)) return { kind: "file", path: module.file };
  return snapshot.isDirectory(module.stem) ? { kind: "directory", path: module.stem } : undefined;
};
