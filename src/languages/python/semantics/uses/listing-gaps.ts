// A new name shows where code lists all the names of its module or class, as `vars(module)` and `dir(Till)` do.

import type { Gap } from "../../../../plan/gap.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf } from "../../syntax/nodes.js";
import { ancestryOf, classesNamedBy } from "../scopes/classes.js";
import { fits } from "./key-patterns.js";
import { type LookUp, loadersIn, lookUpsIn, moduleAt } from "./look-ups.js";

/** For a name that is added to a module, or to its class `owner`. */
export function gapsOfNewName(home: SourceFile, name: string, owner?: TreeNode): Gap[] {
  const holder = owner?.field("name")?.text ?? baseName(stemOf(home.path));
  const listsHolder = ({ file, node, receiver, seesOnlyFields }: LookUp): boolean => {
    if (!receiver) return !owner && file === home && calledNameOf(node) === "globals";
    const module = moduleAt(file, receiver);
    if (!owner || module) return !owner && module !== "any" && module?.file === home.path;
    if (receiver.closest("class_definition") === owner && /^(self|cls)$/.test(receiver.text))
      return !seesOnlyFields || receiver.text === "cls";
    return classesNamedBy(file, receiver).some((site) => ancestryOf(site).some((each) => each.node === owner));
  };
  return lookUpsIn(home.project, (file) => (file === home || findWord(file.text, holder).length > 0 ? "all" : "none"))
    .filter((each) => each.keys === undefined && listsHolder(each))
    .map(({ file, node: { start, end } }) => ({
      code: "enumerated",
      message: `The names of ${holder} are listed here, and ${name} would be among them.`,
      path: file.path,
      span: { start, end },
    }));
}

/** For a module that is added to a package, which `pkgutil` may list. */
export function gapsOfNewModule(project: Project, path: string): Gap[] {
  const dotted = project.modules.nameOf(stemOf(path));
  return loadersIn(project)
    .filter(({ listsPackage, keys }) => listsPackage && keys.some((key) => fits(key, dotted)))
    .map(({ file, node: { start, end } }) => ({
      code: "enumerated",
      message: `The modules of a package are listed here, and ${dotted} may be among them.`,
      path: file.path,
      span: { start, end },
    }));
}
