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
import { nameConflicts, obstaclesOfPlace } from "./obstacles.js";
import { occurrencesOf } from "./occurrences.js";
import { isSettledField } from "./settled-fields.js";
import { draftSpellings } from "./spellings.js";
import { analyzeVariable, scopeAt } from "./variable-analysis.js";

export async function extractVariable(
  context: DraftContext,
  file: OpenFile,
  expression: ts.Node,
  name: string,
  allOccurrences = false,
): Promise<void> {
  const place = withBrackets(expression);
  const { checker } = file.project;
  const shared = allOccurrences ? occurrencesOf(context, file, place) : undefined;
  const { anchor, scope, obstacles } = shared
    ? { anchor: shared.anchor, scope: scopeAt(shared.anchor), obstacles: obstaclesOfPlace(place) }
    : analyzeVariable(place, checker, (access) => isSettledField(context, file, access));
  const places = shared?.places ?? [place];
  for (const word of [name, ...freeUsesIn(place).map(({ node }) => node.text)]) context.draft.boundNames.add(word);

  const write = (rewriter: ExtractRewriter, typing: Typing, replaced: readonly ts.Node[]): void => {
    const isInList = ts.isVariableDeclaration(anchor);
    const declaration = declarationOf(rewriter, { name, expression: place, typing, isInList });
    if (!shared && ts.isExpressionStatement(place.parent) && isStatementList(place.parent.parent)) {
      rewriter.replace(place, declaration);
      return;
    }
    for (const each of replaced) rewriter.standIn(each, named(name));
    const gap = startsLine(file.sourceFile.text, anchor.getStart()) ? "\n" : " ";
    if (isInList) rewriter.insert(anchor.getStart(), indentOf(anchor), [declaration, `,${gap}`]);
    else rewriter.putAhead(anchor, statement(declaration, anchor));
  };
  const typings = typingsFor(context, file, place, scope);
  // A copy that the compiler has narrowed may compile only as it is.
  const alike = shared
    ? places.filter((each) => checker.getTypeAtLocation(each) === checker.getTypeAtLocation(place))
    : places;
  const groups = (alike.length < places.length ? [places, alike] : [places]).map((replaced) => ({
    spellings: typings.map((typing) => (rewriter: ExtractRewriter) => write(rewriter, typing, replaced)),
  }));
  await draftSpellings(context, file, place, groups, [
    ...places.flatMap((each) => nameConflicts(file, name, scope, each)).slice(0, 1),
    ...obstacles,
  ]);
}
