import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import type { Occurrence } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf } from "../../syntax/nodes.js";
import { originsOf } from "./origins.js";

/** The mentions of type variables in a type. An alias of that type takes them in the order of their first mention. */
export function typeVariablesIn(file: SourceFile, type: TreeNode): Occurrence[] {
  return file.names.within(type).filter(({ variable }) =>
    originsOf(file, variable).some((origin) => {
      if (typeof origin === "string") return /\bAnyStr$/.test(origin);
      const value =
        origin.offset < 0 ? undefined : assignedValueOf(file.project.file(origin.path).root.at(origin.offset));
      return value?.is("call") === true && /^(TypeVar(Tuple)?|ParamSpec)$/.test(calledNameOf(value));
    }),
  );
}
