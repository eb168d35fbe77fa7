// In `order.total`, the checker can take `total` from a module only if some code uses that module as a value. In most
// projects none does, and then a member that shares its name with a global is no reason to check a file.

import { baseName, parentOf } from "../../../../workspace/paths.js";
import { stemOf } from "../../modules/modules.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { escapesOfStem } from "../../semantics/uses/module-escapes.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";

const MOST_MODULES = 150;

/** Whether a value may be a module that offers a word, or from which attributes lead to such a module. */
export function mayValueOffer(project: Project, word: string): boolean {
  return project.remember(`a value may offer ${word}`, () => {
    const binders = project.mentioning(word).filter(({ names }) => names.global(word));
    const packages = project.sources.map(stemOf).flatMap((stem) => packageAbove(stem, word) ?? []);
    const stems = new Set([...binders.map(({ path }) => stemOf(path)), ...packages]);
    for (const stem of stems) {
      if (stem === "") continue;
      if (stems.size > MOST_MODULES || escapesOfStem(project, stem).length > 0) return true;
      const mentioners = project.mentioning(baseName(stem));
      if (mentioners.some((file) => isPassedOn(file, stem))) return true;
      const holders = mentioners.filter((file) => file.imports.some((each) => file.boundModuleOf(each)?.stem === stem));
      for (const { path } of [...holders, ...project.starImportersOf(stem)]) stems.add(stemOf(path));
      stems.add(parentOf(stem));
    }
    return false;
  });
}

function packageAbove(stem: string, name: string): string | undefined {
  const at = `/${stem}/`.lastIndexOf(`/${name}/`);
  return at > 0 ? stem.slice(0, at - 1) : undefined;
}

/** Whether a file gets or gives a module otherwise than by a plain import, so that its uses as a value are not seen. */
function isPassedOn(file: SourceFile, stem: string): boolean {
  const { names, imports, path } = file;
  const name = baseName(stem);
  const isParent = stemOf(path) === parentOf(stem);
  // A package has its submodules as names, and `import *` may take them.
  if (isParent && file.project.starImportersOf(parentOf(stem)).length > 0) return true;
  const isImplicit = isParent || imports.some((each) => each.imported === "*" && file.moduleOf(each));
  const implicit = names.resolve(names.module, name);
  if (isImplicit && implicit.writes.length === 0 && implicit.occurrences.length > 0) return true;
  return imports.some((entry) => {
    const variable = file.boundModuleOf(entry)?.stem === stem ? names.at(entry.binding)?.variable : undefined;
    if (!variable) return false;
    if (variable.scope.kind === "class" || file.importsOf(variable).length < variable.writes.length) return true;
    const taken = variable.scope === names.module ? outsideUsesOf(file, variable.name) : [];
    return taken.length > 0 && !(isParent && variable.name === name);
  });
}
