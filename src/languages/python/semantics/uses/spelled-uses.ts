import { findWord } from "../../../../workspace/mentions.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type Module, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, contentOf } from "../../syntax/nodes.js";

const TAKES_MODULE_NAME =
  /^(import_module|__import__|find_spec|run_module|importorskip|patch|setattr|delattr|modules|getLogger)$/;
export const TAKES_ATTRIBUTE_NAME = /^((get|set|has|del)attr|object)$/;

/** The strings in which code names a module or something in one, such as `patch("shop.till.change")`. */
export function moduleStringsIn({ root }: SourceFile): TreeNode[] {
  return root
    .descendants("string")
    .flatMap((string) => contentOf(string) ?? [])
    .filter(namesModule);
}

export function namesModule({ parent: string }: TreeNode): boolean {
  const list = string?.parent;
  const holder = list?.is("argument_list") && list.parts[0] === string ? list.parent : list;
  return holder?.is("call", "subscript") === true && TAKES_MODULE_NAME.test(calledNameOf(holder));
}

/** A string that names a variable of a module. */
export interface SpelledUse {
  file: SourceFile;
  /** Of the name alone. */
  span: Span;
}

/** `patch("shop.till.change")`, and `setattr(shop.till, "change", …)` with its kin. */
export function spelledUsesOf(home: SourceFile, name: string): SpelledUse[] {
  const { project } = home;
  return project.mentioning(name).flatMap((file) =>
    findWord(file.root.source, name).flatMap((start) => {
      const span = { start, end: start + name.length };
      if (!/["'.]/.test(file.root.source.charAt(start - 1))) return [];
      const content = contentOf(file.root.at(start).parent);
      if (!content) return [];
      const prefix = file.root.source.slice(content.start, start - 1);
      const module =
        content.text === name
          ? moduleAskedFor(file, content)
          : namesModule(content) && project.modules.resolve(file.path, prefix);
      return module && module.file === home.path ? { file, span } : [];
    }),
  );
}

function moduleAskedFor(file: SourceFile, { parent: string }: TreeNode): Module | undefined {
  const [receiver, second] = string?.parent?.parts ?? [];
  if (receiver?.text === "globals()" && second === string) return { stem: stemOf(file.path), file: file.path };
  if (!receiver || second !== string || !TAKES_ATTRIBUTE_NAME.test(calledNameOf(string?.parent?.parent)))
    return undefined;
  const head = file.names.at(file.root.at(receiver.start));
  const [bound] = head ? file.importsOf(head.variable).flatMap((entry) => file.boundModuleOf(entry) ?? []) : [];
  const path = head && bound && file.modulePathAt(head, bound);
  return path?.end === receiver.end ? path.module : undefined;
}
