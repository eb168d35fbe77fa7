//   return Math.round(Math.PI * r * r);     →     const area = Math.PI * r * r;
//                                                 return Math.round(area);

import * as ts from "typescript/ast";
import { startsLine } from "../../../indentation.js";
import type { DraftContext } from "../../../language.js";
import { isStatementList } from "../../behaviour/scopes.js";
import { freeUsesIn } from "../../behaviour/variables.js";
import type { OpenFile } from "../../compiler/view.js";
import { indentOf } from "../../syntax/indentation.js";
import { spanOf } from "../../syntax/nodes.js";
import { declarationOf, type Typing, typingsFor } from "./annotations.js";
import { nameConflicts } from "./obstacles.js";
import { type Rewrite, withBrackets } from "./rewrite.js";
import { isSettledField } from "./settled-fields.js";
import { draftSpellings } from "./trial.js";
import { analyzeVariable } from "./variable-analysis.js";

export async function extractVariable(
  context: DraftContext,
  file: OpenFile,
  expression: ts.Node,
  name: string,
): Promise<void> {
  const place = withBrackets(expression);
  const { anchor, scope, obstacles } = analyzeVariable(place, file.project.checker, (access) =>
    isSettledField(context, file, access),
  );
  for (const word of [name, ...freeUsesIn(place).map(({ node }) => node.text)]) context.draft.boundNames.add(word);

  const write = (rewrite: Rewrite, typing: Typing): void => {
    const isInList = ts.isVariableDeclaration(anchor);
    const indent = isInList ? indentOf(anchor) : rewrite.indentAhead(anchor);
    const declaration = declarationOf(context, rewrite, { name, expression: place, typing, indent, isInList });
    if (ts.isExpressionStatement(place.parent) && isStatementList(place.parent.parent)) {
      rewrite.replace(spanOf(place), declaration);
      return;
    }
    rewrite.replaceExpression(place, name);
    const gap = startsLine(file.sourceFile.text, anchor.getStart()) ? `\n${indent}` : " ";
    if (isInList) rewrite.surround(spanOf(anchor), [...declaration, `,${gap}`], "");
    else rewrite.insertBefore(anchor, [...declaration, rewrite.style.semicolon]);
  };
  const spellings = typingsFor(context, file, place, scope).map(
    (typing) => (rewrite: Rewrite) => write(rewrite, typing),
  );
  await draftSpellings(
    context,
    file,
    place,
    [{ spellings }],
    [...nameConflicts(file, name, scope, place), ...obstacles],
  );
}
