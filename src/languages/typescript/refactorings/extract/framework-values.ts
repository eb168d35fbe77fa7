import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { type InitializerCall, initializerCallsIn } from "../../components/angular/initializers.js";
import { isListed } from "../../frameworks/framework.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { dottedName, moduleReferencesIn } from "../../modules/module-references.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { objectTo } from "../../semantics/objections.js";
import { isQuoted, walk } from "../../syntax/nodes.js";

const HOISTED_BY_TEST_RUNNERS = /^(jest|vi)\.(mock|unmock|hoisted)$/;
const SETUP_MACROS = /^(define(Props|Emits|Slots|Expose|Model|Options|PageMeta)|withDefaults)$/;
const RUNES = /^\$(state(\.raw)?|derived(\.by)?|props|bindable)$/;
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

/** A component's compiler replaces these calls where they stand, and no function can make them for it. */
export function objectToMovedMacros(context: DraftContext, nodes: readonly ts.Node[]): void {
  const concern = {
    problem: "A compiler macro or rune cannot be called from a function.",
    remedy: "Select only the code in its arguments.",
  };
  for (const node of nodes)
    walk(node, (each) => {
      const callee = ts.isCallExpression(each) ? each.expression : undefined;
      const isRune = callee && RUNES.test(callee.getText()) && (each === node || ts.isSourceFile(functionOf(each)));
      if (callee && (isRune || SETUP_MACROS.test(callee.getText())))
        objectTo(context, concern, [each, "must stay where it is"]);
    });
}

/** A framework that reads `export const revalidate = 60` from the text does not follow a name to its value. */
export function objectToValueReadFromText(context: DraftContext, path: string, node: ts.Node): void {
  const isRead = ({ call, settings }: InitializerCall): boolean =>
    isInside(call, node) ||
    ts.findAncestor(node, (each) => (ts.isFunctionLike(each) ? "quit" : settings.includes(each))) !== undefined;
  const initializer = initializerCallsIn(node.getSourceFile()).find(isRead);
  if (initializer) {
    const problem = `Angular reads the call of ${initializer.call.expression.getText()} from the text of its field.`;
    objectTo(context, { problem, remedy: "Leave it written out." }, [node, "must stay where it is"]);
  }
  for (const loading of loadedFilesIn(context).needed(path)) {
    const entry = exportEntriesOf(node.getSourceFile()).find(
      ({ exported, statement }) => isListed(exported, loading.rule.inPlace) && isInside(node, statement),
    );
    if (!entry) continue;
    const problem = `${describeLoading(path, loading)}, and reads ${entry.exported} from its text without running it.`;
    objectTo(context, { problem, remedy: "Leave the value written out." }, [node, "must stay a literal"]);
  }
}
