// Sorts imports within their groups, each with its comments. Blank lines and other code part the groups.
//
//   import sys  # for argv          import os
//   import os                       import sys  # for argv

import type { Span } from "../../../workspace/text-file.js";
import { compareText } from "../../../workspace/wording.js";
import type { Refactoring, SortImportsRequest } from "../../api/refactorings.js";
import { startsLine } from "../text/indentation.js";
import { endsLine } from "../text/removal.js";
import type { TreeNode } from "../tree/tree.js";
import { commentedSpanOf } from "./trivia.js";
import type { UsageRules } from "./usage/rules.js";

interface Line extends Span {
  key: string;
  holdsItsPlace: boolean;
}

export function sortImports(rules: UsageRules): Refactoring<SortImportsRequest> {
  return async ({ snapshot, draft }, { path }) => {
    const { imports, description } = rules;
    const text = snapshot.text(path);
    const lines = new Map<TreeNode, Line>();
    for (const entry of imports.read(snapshot, path)) {
      // Go lists its imports in one statement, a line each.
      const node = entry.node.parent?.is("import_spec_list") ? entry.node : entry.statement;
      const span = commentedSpanOf(description, node);
      const line = lines.get(node) ?? {
        ...span,
        key: imports.sortKeyOf?.(entry) ?? entry.module,
        holdsItsPlace: false,
      };
      line.holdsItsPlace ||=
        !startsLine(text, span.start) ||
        !endsLine(text, span.end) ||
        imports.holdsItsPlace?.({ snapshot, path, entry }) === true;
      lines.set(node, line);
    }

    const groups: Line[][] = [];
    let previous: { node: TreeNode; line: Line } | undefined;
    for (const [node, line] of lines) {
      const isAdjacent =
        previous &&
        previous.node.parent === node.parent &&
        /^[ \t]*(\r\n|\n|\r)[ \t]*$/.test(text.slice(previous.line.end, line.start));
      if (isAdjacent && !line.holdsItsPlace && !previous?.line.holdsItsPlace) groups.at(-1)?.push(line);
      else groups.push([line]);
      previous = { node, line };
    }
    for (const group of groups) {
      for (const [index, line] of group.toSorted((a, b) => compareText(a.key, b.key)).entries()) {
        const { start, end } = group[index] ?? line;
        if (start !== line.start) draft.changes.replace({ path, start, end }, draft.changes.copyOf({ path, ...line }));
      }
    }
    if (!draft.changes.touches(path)) draft.action = `Finds the imports of ${path} sorted`;
    draft.affected = new Set();
  };
}
