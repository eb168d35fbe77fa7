import type * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { isListed } from "../../frameworks/framework.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { isInside } from "../../scopes/nesting.js";
import { objectTo } from "../../semantics/objections.js";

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
