// Completes the server's rename with what it leaves out: overrides and their parameters, calls on objects without a
// written type, `__all__`, `__slots__`, the targets of `patch`, and code for other platforms or versions.
//
//   def bill(till):                 def bill(till):
//       return till.total(n=2)          return till.price(n=2)

import { baseName } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../language.js";
import type { RenameRequest } from "../../../refactorings.js";
import { membersNamed } from "../../behaviour/members.js";
import { type Project, projectOf } from "../../project.js";
import { CONFIG_FILES, moduleStringsIn } from "../move/mend-names-in-text.js";
import { renameMember } from "./members.js";
import { renameParameter } from "./parameters.js";
import { Renaming } from "./renaming.js";

export async function finishRename(context: DraftContext, { target, newName }: RenameRequest): Promise<void> {
  const { symbol, site, name } = target;
  const project = projectOf(context.snapshot);
  const file = project.file(symbol?.path ?? site.path);
  const declaration = file.root.covering(symbol?.nameSpan ?? site);
  const renaming = new Renaming(context, name, newName);
  const variable = file.names.at(declaration)?.variable;
  const parameter = declaration.lineage().find((each) => each.parent?.is("parameters"));
  if (!symbol?.isLocal || declaration.closest("class_definition")) {
    if (membersNamed(project, name).some((member) => member.name === declaration))
      return renameMember(renaming, project, declaration);
  }
  if (!variable) return;
  renaming.renameVariable(file, variable);
  const isNamed =
    parameter?.parent?.parent &&
    !parameter.text.startsWith("*") &&
    !parameter.parent.parts.some((each) => each.is("positional_separator") && each.start > parameter.start);
  if (isNamed && !/^(self|cls)$/.test(name)) await renameParameter(renaming, file, variable.scope.node);
  if (variable.scope === file.names.module) renameInText(renaming, project);
}

/** `patch("shop.till.change")`, and entry points such as `shop.cli:main`. */
function renameInText(renaming: Renaming, project: Project): void {
  const { name, newName, context } = renaming;
  const isRenamedIn = (importer: string, spelled: string): boolean => {
    const path = project.modules.resolve(importer, spelled)?.file;
    const names = path === undefined ? undefined : project.file(path).names;
    return names !== undefined && renaming.hasRenamed(names.resolve(names.module, name));
  };
  const dotted = new RegExp(`^([\\w.]+)\\.${name}(\\.|$)`);
  for (const file of project.mentioning(name)) {
    for (const content of moduleStringsIn(file)) {
      const module = dotted.exec(content.text)?.[1];
      if (module && isRenamedIn(file.path, module)) renaming.rename(file, { start: content.start + module.length + 1 });
    }
  }
  for (const path of context.snapshot.files().filter((each) => CONFIG_FILES.test(baseName(each)))) {
    const text = context.snapshot.tryDocument(path)?.text ?? "";
    for (const { 1: module = "", index } of text.matchAll(new RegExp(`([\\w.]+):${name}\\b`, "g"))) {
      const start = index + module.length + 1;
      if (isRenamedIn(path, module)) context.draft.changes.replace({ path, start, end: start + name.length }, newName);
    }
  }
}
