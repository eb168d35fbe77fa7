import * as ts from "typescript/ast";
import { isTestPath } from "../../../model/test-conventions.js";
import type { Subject } from "../../../plan/subject.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import { nodeAt } from "../syntax/nodes.js";
import { contains } from "./positions.js";
import type { Projection } from "./projection.js";

/** What a test or a wrapper reads the props of a component from. */
const HOLDS_PROPS = /props|attrs|args|\bvm\b|refs?\b|parent|instance|component/i;

/**
 * Whether an untyped use of a name cannot mean a prop. Only its component holds the object of such a prop, so
 * `post.title` elsewhere reads something else. A key may still be on its way to a tag, unless a slot is given it.
 */
export function missesProp(virtual: Context, projection: Projection, subject: Subject, place: FileSpan): boolean {
  if (subject.kind !== "symbol" || place.path === subject.site.path) return false;
  const closed = projection.codeOf(subject.site.path)?.closedProps.find((span) => contains(span, subject.site));
  if (!closed) return false;
  // A file that names a class may hold one of its instances.
  if (closed.owner !== undefined && virtual.snapshot.text(place.path).includes(closed.owner)) return false;
  const { parent } = nodeAt(parseFile(virtual, place.path), place.start);
  if (ts.isPropertyAccessExpression(parent))
    return !parent.expression.getText().startsWith("__") && !HOLDS_PROPS.test(parent.expression.getText());
  if (ts.isBindingElement(parent)) {
    const holder = parent.parent.parent;
    return ts.isVariableDeclaration(holder) && !!holder.initializer && !HOLDS_PROPS.test(holder.initializer.getText());
  }
  if (closed.owner !== undefined && isTestPath(place.path) && ts.isObjectLiteralElement(parent)) return true;
  const call = parent.parent?.parent;
  return call !== undefined && ts.isCallExpression(call) && /\bslots\b/.test(call.expression.getText());
}
