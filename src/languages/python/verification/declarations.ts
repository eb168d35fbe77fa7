import { findWord } from "../../../workspace/mentions.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import { itemText } from "../modules/read-imports.js";
import type { SourceFile } from "../projects/project.js";
import { isTarget } from "../semantics/scopes/members.js";
import { classOf, docstringOf, IMPORTS } from "../syntax/nodes.js";
import { parametersOf } from "../syntax/signature.js";

/** A top-level statement, or one item of an import, as other files see it. */
export interface Declaration {
  names: string[];
  text: string;
}

export function declarationsOf(file: SourceFile): Declaration[] {
  const { root, names, imports } = file;
  return root.parts
    .filter((statement) => statement !== docstringOf(root))
    .flatMap((statement): Declaration[] => {
      if (statement.is(...IMPORTS)) {
        return imports
          .filter((entry) => entry.statement === statement)
          .map((entry) => ({
            names: entry.name === undefined || entry.from === "__future__" ? [] : [entry.name],
            text: `${entry.from ?? ""} import ${itemText(entry)}`,
          }));
      }
      const bound = names
        .within(statement)
        .filter(({ access, variable }) => access !== "read" && variable.scope === names.module);
      return [{ names: [...new Set(bound.map(({ name }) => name))], text: withoutSealedBodies(statement) }];
    });
}

function withoutSealedBodies(statement: TreeNode): string {
  let text = "";
  let { start } = statement;
  for (const definition of statement.descendants("function_definition")) {
    const [list, body] = [definition.field("parameters"), definition.field("body")];
    if (!list || !body || definition.start < start) continue;
    const parameters = list.parts.map((each) => each.text).join(", ");
    text += `${statement.source.slice(start, list.start)}(${parameters})${statement.source.slice(list.end, body.start)}`;
    if (!isSealed(definition, body)) text += body.text;
    start = body.end;
  }
  return text + statement.source.slice(start, statement.end);
}

/** Whether a type checker takes nothing from a body: no result, no attribute, no global, and no sign of being abstract. */
function isSealed(definition: TreeNode, body: TreeNode): boolean {
  const receiver = classOf(definition) ? parametersOf(definition)[0]?.name : undefined;
  const declaresAttribute = findWord(body.text, receiver ?? "").some((offset) => {
    const { parent } = body.at(body.start + offset);
    return parent?.is("attribute") && isTarget(parent);
  });
  const isAbstract = /^(\.\.\.|pass|raise NotImplemented|[rR]?["'])/.test(body.parts.at(-1)?.text ?? "");
  return (
    definition.field("return_type") !== undefined &&
    !declaresAttribute &&
    !isAbstract &&
    !/\b(global|yield)\b/.test(body.text)
  );
}
