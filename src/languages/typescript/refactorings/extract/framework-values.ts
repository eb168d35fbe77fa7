import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { isListed } from "../../frameworks/framework.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { dottedName, moduleReferencesIn } from "../../modules/module-references.js";
import { isInside } from "../../scopes/nesting.js";
import { objectTo } from "../../semantics/objections.js";
import { isQuoted } from "../../syntax/nodes.js";

const HOISTED_BY_TEST_RUNNERS = /^(jest|vi)\.(mock|unmock|hoisted)$/;
const COMPONENT_MACROS = /^(define[A-Z]\w*|withDefaults)$/;

/** A bundler follows only a specifier that is written out, and a hoisted call runs before any declaration. */
export function isReadByTools(node: ts.Node, isComponent: boolean): boolean {
  const isHoisted = (each: ts.Node): boolean => {
    const callee = (ts.isCallExpression(each) && dottedName(each.expression)) || "";
    return HOISTED_BY_TEST_RUNNERS.test(callee) || (isComponent && COMPONENT_MACROS.test(callee));
  };
  return (
    ts.findAncestor(node, isHoisted) !== undefined ||
    (isQuoted(node) &&
      moduleReferencesIn(node.getSourceFile()).some(({ start }) => node.getStart() <= start && start < node.end))
  );
}

/** A framework that reads `export const revalidate = 60` from the text does not follow a name to its value. */
export function objectToValueReadFromText(context: DraftContext, path: string, node: ts.Node): void {
  for (const loading of loadedFilesIn(context).needed(path)) {
    const entry = exportEntriesOf(node.getSourceFile()).find(
      ({ exported, statement }) => isListed(exported, loading.rule.inPlace) && isInside(node, statement),
    );
    if (!entry) continue;
    const problem = `${describeLoading(path, loading)}, and reads ${entry.exported} from its text without running it.`;
    objectTo(context, { problem, remedy: "Leave the value written out." }, [node, "must stay a literal"]);
  }
}
