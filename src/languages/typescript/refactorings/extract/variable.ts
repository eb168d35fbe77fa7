//   return Math.round(Math.PI * r * r);     →     const area = Math.PI * r * r;
//                                                 return Math.round(area);

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { startsLine } from "../../../shared/text/indentation.js";
import type { OpenFile } from "../../compiler/view.js";
import { indentOf } from "../../rewrite/indentation.js";
import { statement } from "../../rewrite/statements.js";
import { named, withBrackets } from "../../rewrite/values.js";
import { isStatementList } from "../../scopes/nesting.js";
import { freeUsesIn } from "../../scopes/variables.js";
import { declarationOf, type Typing, typingsFor } from "./annotations.js";
import type { ExtractRewriter } from "./extract-rewriter.js";
import { nameConflicts } from "./obstacles.js";
import { isSettledField } from "./settled-fields.js";
import { draftSpellings } from "./spellings.js";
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

  const write = (rewriter: ExtractRewriter, typing: Typing): void => {
    const isInList = ts.isVariableDeclaration(anchor);
    const declaration = declarationOf(rewriter, { name, expression: place, typing, isInList });
    if (ts.isExpressionStatement(place.parent) && isStatementList(place.parent.parent)) {
      rewriter.replace(place, declaration);
      return;
    }
    rewriter.standIn(place, named(name));
    const gap = startsLine(file.sourceFile.text, anchor.getStart()) ? "\n" : " ";
    if (isInList) rewriter.insert(anchor.getStart(), indentOf(anchor), [declaration, `,${gap}`]);
    else rewriter.putAhead(anchor, statement(declaration, anchor));
  };
  const spellings = typingsFor(context, file, place, scope).map(
    (typing) => (rewriter: ExtractRewriter) => write(rewriter, typing),
  );
  await draftSpellings(
    context,
    file,
    place,
    [{ spellings }],
    [...nameConflicts(file, name, scope, place), ...obstacles],
  );
}
