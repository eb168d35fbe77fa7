// Code that dispatches on the name of a class.
//
//   SIGNS[type(shape).__name__]                           with the key "Circle"
//   getattr(self, shape.__class__.__name__.lower())       with the method `circle`

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, callTaking, statementOf } from "../../syntax/nodes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import type { Doubt } from "./inquiry.js";
import { inStrings } from "./named/named-use.js";

const IS_CLASS = /^(type\(.*\)|.*\.__class__|cls|klass)$/s;

interface Dispatch {
  /** It is the name of an attribute, and no key of some data. */
  isAttribute: boolean;
  isLowered: boolean;
}

function dispatchesIn(project: Project): Dispatch[] {
  return project.remember("dispatches by class name", () =>
    project.holding(".__name__").flatMap((file) =>
      identifiersIn(file, "__name__").flatMap(({ parent: read }) => {
        if (!read?.is("attribute") || !IS_CLASS.test(read.parts[0]?.text ?? "")) return [];
        const isLowered = read.fills("attribute", "object") && /^(lower|casefold)$/.test(calledNameOf(read.parent));
        const value = (isLowered && read.parent?.parent) || read;
        return copiesOf(file, value).flatMap((key) => {
          const called = calledNameOf(callTaking(key));
          const isAttribute = /^(get|has)attr$/.test(called);
          const isKey =
            key.fills("subscript", "subscript") ||
            key.parent?.is("comparison_operator", "match_statement") ||
            /^(get|pop)$/.test(called);
          return isAttribute || isKey ? { isAttribute, isLowered } : [];
        });
      }),
    ),
  );
}

/** A value, and the uses of the variable that it is assigned to. */
function copiesOf(file: SourceFile, value: TreeNode): TreeNode[] {
  const target = value.fills("assignment", "right") ? file.names.at(value.parent?.parts[0]) : undefined;
  return [value, ...(target?.variable.occurrences.map(({ node }) => node) ?? [])];
}

export const keyedByClassName: Doubt = ({ search, file: { project }, name, definition, subject, report }) => {
  if (subject.change !== "renamed" || !definition?.is("class_definition")) return;
  for (const { isAttribute, isLowered } of dispatchesIn(project)) {
    const key = isLowered ? name.toLowerCase() : name;
    const message = `${key} may be found by the name of the class ${name}.`;
    if (isAttribute) {
      for (const { file, name: node, owner } of membersNamed(project, key))
        if (owner) report("computed_key", file, node, message);
      continue;
    }
    for (const { file, content } of inStrings(project, key)) {
      const isData =
        content.text === key && !file.names.at(content) && !statementOf(content).text.startsWith("__all__");
      if (!isData) continue;
      report("name_in_string", file, content, message);
      search.settle(subject, file.span(content));
    }
  }
};
