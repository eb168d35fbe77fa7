import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, topLevelOf } from "../../syntax/nodes.js";
import { type Origin, originsOf } from "./origins.js";

/** Calls that give an equal value each time, or one that serves just as well. */
const INTERCHANGEABLE =
  /^(\w+\.get_?[lL]ogger|re\.compile|typing(_extensions)?\.(TypeVar|ParamSpec|TypeVarTuple)|datetime\.(timedelta|date)|decimal\.Decimal|pathlib\.\w*Path|django\.contrib\.auth\.get_user_model)$/;
const MUTABLE = ["list", "set", "dictionary", "list_comprehension", "set_comprehension", "dictionary_comprehension"];

/** Whether two origins are one, or definitions of which either serves, as `log = logging.getLogger(__name__)`. */
export function areAlike(
  [ours, a]: readonly [SourceFile["project"], Origin],
  [theirs, b]: readonly [SourceFile["project"], Origin],
  depth = 0,
): boolean {
  if (typeof a === "string" || typeof b === "string") return a === b;
  if (a.path === b.path && a.offset === b.offset && (ours === theirs || a.offset < 0)) return true;
  if (a.offset < 0 || b.offset < 0 || depth > 3) return false;
  const [home, other] = [ours.file(a.path), theirs.file(b.path)];
  const [first, second] = [definitionAt(home, a.offset), definitionAt(other, b.offset)];
  if (!first || !second || spellingOf(first) !== spellingOf(second)) return false;
  const globalsIn = (file: SourceFile, node: TreeNode): Variable[] =>
    file.names
      .within(node)
      .map(({ variable }) => variable)
      .filter(
        ({ scope, writes }) => scope === file.names.module && !writes.some((each) => topLevelOf(each.node) === node),
      );
  return globalsIn(home, first).every((variable) => {
    const counterparts = originsOf(other, other.names.resolve(other.names.module, variable.name));
    return (
      variable.name !== "__file__" &&
      originsOf(home, variable).every((x) => counterparts.some((y) => areAlike([ours, x], [theirs, y], depth + 1)))
    );
  });
}

/** The only statement that binds a name, if that makes a plain function or a value without state of its own. */
function definitionAt(file: SourceFile, offset: number): TreeNode | undefined {
  const name = file.root.at(offset);
  const statement = topLevelOf(name);
  if (file.names.at(name)?.variable.writes.length !== 1) return undefined;
  const isFunction = statement.is("function_definition") && statement.field("name") === name;
  const value = isFunction ? statement.field("parameters") : assignedValueOf(name);
  if (!value || (!isFunction && name.parent?.parent !== statement)) return undefined;
  const hasState = value
    .descendants("call", ...MUTABLE)
    .some((each) => !each.closest("type") && !INTERCHANGEABLE.test(libraryNameOf(file, each.field("function")) ?? ""));
  return hasState ? undefined : statement;
}

function spellingOf({ text }: TreeNode): string {
  return text.replaceAll("\r", "");
}
