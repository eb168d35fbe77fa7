import * as ts from "typescript/ast";
import { isTestPath } from "../../../model/test-conventions.js";
import type { Subject } from "../../../plan/subject.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import { isAssignment, nodeAt } from "../syntax/nodes.js";
import { stemOf } from "./component-symbol.js";
import { contains } from "./positions.js";
import type { Projection } from "./projection.js";

/** What a test or a wrapper reads the props of a component from. */
const HOLDS_PROPS = /props|attrs|args|\bvm\b|refs?\b|parent|instance|component/i;

/** What is given an object that goes to no tag: a slot, or a server. */
const TAKES_DATA = /\bslots\b|\b(?:http\w*|axios)\.(?:get|post|put|patch|delete)$|^\$?fetch$/i;

/**
 * Whether an untyped use of a name cannot mean a prop. Only its component holds the object of such a prop, so
 * `post.title` elsewhere reads something else. A key may still be on its way to a tag.
 */
export function missesProp(virtual: Context, projection: Projection, subject: Subject, place: FileSpan): boolean {
  if (subject.kind !== "symbol" || place.path === subject.site.path) return false;
  const closed = projection.codeOf(subject.site.path)?.closedProps.find((span) => contains(span, subject.site));
  if (!closed) return false;
  // A test reaches into what it names.
  const isTest = isTestPath(place.path);
  if (isTest && virtual.snapshot.text(place.path).includes(closed.owner ?? stemOf(subject.site.path))) return false;
  const { parent } = nodeAt(parseFile(virtual, place.path), place.start);
  if (ts.isObjectLiteralElement(parent)) {
    const call = parent.parent.parent;
    return (isTest && !!closed.owner) || (ts.isCallExpression(call) && TAKES_DATA.test(call.expression.getText()));
  }
  // The instance of a class also reaches code that does not name it, such as a route's guard.
  const object = isTest || !closed.owner ? objectReadBy(parent)?.getText() : undefined;
  return object !== undefined && !/^__(?!first\()/.test(object) && !HOLDS_PROPS.test(object);
}

function objectReadBy(read: ts.Node): ts.Node | undefined {
  const { parent } = read;
  if (ts.isPropertyAccessExpression(read))
    return isAssignment(parent) && parent.left === read ? undefined : read.expression;
  return ts.isBindingElement(read) && ts.isVariableDeclaration(parent.parent) ? parent.parent.initializer : undefined;
}
