import type { Place } from "../../../../plan/change-set.js";
import { isPackageFile, type Module, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf } from "../../syntax/nodes.js";

/** A place that binds a value, a whole module (offset -1), or the name of something from outside the workspace. */
export type Origin = Place | string;

/** What a variable stands for, at the end of every chain of imports. */
export function originsOf(file: SourceFile, variable: Variable, seen = new Set<Variable>()): Origin[] {
  if (seen.has(variable)) return [];
  seen.add(variable);
  const inModule = (module: Module | undefined, name: string): Origin[] => {
    const home = module?.file && file.project.snapshot.tryDocument(module.file) && file.project.file(module.file);
    return home ? originsOf(home, home.names.resolve(home.names.module, name), seen) : [];
  };
  if (variable.writes.length === 0) {
    // In a package, `from .till import total` binds `till` too.
    const stem = isPackageFile(file.path) ? `${stemOf(file.path)}/${variable.name}` : undefined;
    const modules = stem === undefined ? [] : file.imports.map((entry) => file.moduleOf(entry));
    const path = modules.find((each) => each?.stem === stem)?.file;
    if (path) return [{ path, offset: -1 }];
    const starred = file.imports
      .filter(({ imported }) => imported === "*")
      .flatMap((entry) => inModule(file.moduleOf(entry), variable.name));
    const own = `builtins.${variable.name}`;
    return starred.some((each) => each !== own) ? starred.filter((each) => each !== own) : [own];
  }
  return variable.writes.flatMap(({ node, start }): Origin[] => {
    const entry = file.importBinding(node);
    // `str = str` passes a built-in on.
    if (!entry && variable.scope === file.names.module && assignedValueOf(node)?.text === variable.name)
      return variable.writes[0]?.node === node ? [`builtins.${variable.name}`] : [];
    if (!entry) return [{ path: file.path, offset: start }];
    const bound = file.boundModuleOf(entry);
    if (bound) return bound.file ? [{ path: bound.file, offset: -1 }] : [];
    const module = file.moduleOf(entry);
    if (module) return inModule(module, entry.imported);
    return [entry.from ? `${entry.from}.${entry.imported}` : entry.alias ? entry.imported : variable.name];
  });
}
