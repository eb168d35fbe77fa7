import { baseName } from "../../../../workspace/paths.js";
import { stemOf } from "../../modules/modules.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf } from "../../syntax/nodes.js";
import type { Use } from "./users.js";

/** Calls that take a module and keep no hold of it. Those that look into it are found as look-ups. */
const ONLY_INSPECTS =
  /^((get|set|has|del)attr|object|dict|vars|dir|getmembers|reload|testmod|DocTestSuite|print|isinstance|spy|files|get(source)?file|assert\w*)$/;

/** The places where a module is used as a value, so that its names may be taken from it anywhere. */
export function escapesOf({ project, path }: SourceFile): Use[] {
  return escapesOfStem(project, stemOf(path));
}

/** Also for a package that has no file of its own. */
export function escapesOfStem(project: Project, stem: string): Use[] {
  const segments = stem.split("/");
  return project.remember(`escapes of ${stem}`, () =>
    project.mentioning(baseName(stem)).flatMap((file) =>
      (file.mayBindModule(stem) ? file.imports : []).flatMap((entry) => {
        if (!segments.some((segment) => entry.imported.includes(segment))) return [];
        const module = file.boundModuleOf(entry);
        if (!module || !`${stem}/`.startsWith(`${module.stem}/`)) return [];
        return (file.names.at(entry.binding)?.variable.occurrences ?? []).flatMap((head) => {
          const path = file.modulePathAt(head, module);
          if (head.access !== "read" || head.isQuoted || path.module.stem !== stem) return [];
          const node = file.root.covering(path);
          const isInspected = node.parent?.is("argument_list") && ONLY_INSPECTS.test(calledNameOf(node.parent.parent));
          const isKept = node.parent?.is("attribute", "member_type", "dotted_name", "comparison_operator");
          return isInspected || isKept ? [] : { file, node };
        });
      }),
    ),
  );
}
