import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import type { Names, Occurrence, Variable } from "../../syntax/names.js";
import { COMPREHENSIONS } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, withoutBrackets } from "../../syntax/nodes.js";
import { membersNamed } from "../scopes/members.js";
import {
  CHECKING_FUNCTIONS,
  CHECKING_METHODS,
  CONSUMERS,
  CONTAINER_MUTATORS,
  FACTORIES,
  VALUE_FUNCTIONS,
  VALUE_LIBRARY,
  VALUE_METHODS,
} from "./built-ins.js";

// What the code around a variable shows about its value, since types are seldom written.

export const CONTAINER_DISPLAYS = [
  "list",
  "set",
  "dictionary",
  "list_comprehension",
  "set_comprehension",
  "dictionary_comprehension",
];
const LITERALS = ["integer", "float", "string", "concatenated_string", "true", "false", "none"];
const SCALAR_TYPE = /^(int|float|complex|str|bytes|bool)( \| None)?$/;
const COLLECTION_TYPE = /^(\w+\.)?(list|tuple|dict|set|frozenset|str|bytes|range|Sequence|Mapping|Collection)\b/i;

/** The type that is written for a variable, where it is declared. */
export function annotationOf({ occurrences }: Variable): TreeNode | undefined {
  const holders = occurrences.flatMap(({ node, access }) => (access !== "read" && node.parent ? node.parent : []));
  return holders
    .find((each) => each.is("typed_parameter", "typed_default_parameter", "assignment") && each.field("type"))
    ?.field("type");
}

/** Whether an expression may be an object that changes while the names in it stay bound as they are. */
export function mayBeMutable(names: Names, expression: TreeNode, seen = new Set<Variable>()): boolean {
  const node = withoutBrackets(expression);
  if (node.is(...LITERALS, "comparison_operator", "not_operator", "unary_operator")) return false;
  if (node.is("binary_operator") && !/^[+*|&^-]$/.test(node.field("operator")?.text ?? "")) return false;
  if (isArithmetic(node))
    return node.parts.some((part) => !part.is("attribute", "subscript", "call") && mayBeMutable(names, part, seen));
  if (node.is("binary_operator", "boolean_operator", "conditional_expression", "tuple", "expression_list"))
    return node.parts.some((part) => mayBeMutable(names, part, seen));
  if (node.is("call"))
    return !(
      VALUE_FUNCTIONS.has(calledNameOf(node)) ||
      /^(sum|min|max|any|all|join|upper|lower|strip|format)$/.test(calledNameOf(node))
    );
  const variable = names.at(node)?.variable;
  if (!variable) return true;
  if (seen.has(variable) || SCALAR_TYPE.test(annotationOf(variable)?.text ?? "")) return false;
  seen.add(variable);
  const values = variable.writes.map((write) => assignedValueOf(write.node));
  if (values.length > 0 && values.every((value) => value && !mayBeMutable(names, value, seen))) return false;
  return (
    annotationOf(variable) !== undefined ||
    values.some((value) => value?.is(...CONTAINER_DISPLAYS)) ||
    variable.occurrences.some(isHandledAsObject)
  );
}

/** An operation whose operands are numbers, unless something shows that they are not. */
export function isArithmetic(node: TreeNode): boolean {
  if (!node.is("binary_operator", "comparison_operator")) return false;
  const isSum = node.child("+") && node.child("integer", "float", "string");
  return (isSum ?? node.child("*", "-", "/", "//", "**", "<", ">", "<=", ">=")) !== undefined;
}

/** Whether running through an expression leaves it as it was, which is not so for an iterator. */
export function isCollection(names: Names, expression: TreeNode, seen = new Set<Variable>()): boolean {
  const node = withoutBrackets(expression);
  if (
    node.is(...CONTAINER_DISPLAYS, ...LITERALS, "tuple", "expression_list", "binary_operator", "generator_expression")
  )
    return seen.size === 0 || !node.is("generator_expression");
  if (node.is("call")) {
    const name = calledNameOf(node);
    if (/^(enumerate|zip|reversed)$/.test(name))
      return seen.size === 0 && !!node.parts[1]?.parts.every((each) => isCollection(names, each));
    return /^(range|list|tuple|dict|set|sorted|items|keys|values|split|splitlines|copy)$/.test(name);
  }
  const variable = names.at(node)?.variable;
  if (!variable) return node.is("attribute", "subscript");
  if (seen.has(variable) || COLLECTION_TYPE.test(annotationOf(variable)?.text ?? "")) return true;
  seen.add(variable);
  const isIndexed = ({ node: use }: Occurrence): boolean =>
    use.fills("subscript", "value") || calledNameOf(use.parent?.parent) === "len";
  const holdsCollection = (write: Occurrence): boolean => {
    const values = valuesBoundBy(names, write.node);
    return values.length > 0 && values.every((value) => value !== undefined && isCollection(names, value, seen));
  };
  return variable.occurrences.some(isIndexed) || (variable.writes.length > 0 && variable.writes.every(holdsCollection));
}

/** A list, set or dict that one function makes, and that no other name or function can reach. */
export function isPrivateContainer(variable: Variable): boolean {
  const staysPrivate = ({ node, access, scope }: Occurrence): boolean => {
    if (scope !== variable.scope) return false;
    if (access === "write")
      return (
        assignedValueOf(node)?.is(...CONTAINER_DISPLAYS) === true &&
        node.parent?.parent?.is("expression_statement") === true
      );
    if (node.parent?.is("argument_list")) return isInspector(node.parent.parent);
    if (node.fills("attribute", "object")) return CONTAINER_MUTATORS.has(calledNameOf(node.parent));
    return (
      node.fills("subscript", "value") || node.parent?.is("return_statement", "for_statement", "interpolation") === true
    );
  };
  return variable.writes.length > 0 && variable.scope.kind === "function" && variable.occurrences.every(staysPrivate);
}

/** The value of an assignment; for a parameter of a plain function, what each use of it in the file passes. */
function valuesBoundBy(names: Names, target: TreeNode): (TreeNode | undefined)[] {
  const list = target.parent;
  if (!list?.is("parameters")) return [assignedValueOf(target)];
  const uses =
    names.at(list.parent?.field("name"))?.variable.occurrences.filter(({ access }) => access === "read") ?? [];
  return uses.map(({ node }) =>
    node.fills("call", "function") && node.next?.is("argument_list")
      ? node.next.parts[list.parts.indexOf(target)]
      : undefined,
  );
}

function isHandledAsObject({ node }: Occurrence): boolean {
  const holder = node.parent?.is("keyword_argument") ? node.parent.parent : node.parent;
  if (holder?.is("argument_list"))
    return !isInspector(holder.parent) && !CONTAINER_MUTATORS.has(calledNameOf(holder.parent));
  if (node.fills("attribute", "object"))
    return !VALUE_METHODS.has(calledNameOf(holder)) || /^(get|items|keys|values)$/.test(calledNameOf(holder));
  const isSearched = holder?.is("comparison_operator") && node.previous?.is("in", "not in");
  return (
    isSearched ||
    node.fills("subscript", "value") ||
    node.fills("for_statement", "right") ||
    node.fills("for_in_clause", "right")
  );
}

function isInspector(call: TreeNode | undefined): boolean {
  const name = calledNameOf(call);
  return name === "print" || VALUE_FUNCTIONS.has(name) || CONSUMERS.has(name);
}

/** Whether evaluating an expression twice gives two objects that can be told apart. */
export function isFresh(file: SourceFile, expression: TreeNode): boolean {
  const node = withoutBrackets(expression);
  if (node.is(...CONTAINER_DISPLAYS, ...COMPREHENSIONS, "lambda")) return true;
  if (node.is("call")) {
    const name = calledNameOf(node);
    const isValue = node.parts[0]?.is("attribute")
      ? VALUE_METHODS.has(name)
      : VALUE_FUNCTIONS.has(name) || (CONSUMERS.has(name) && !FACTORIES.has(name));
    return (
      !(isValue || VALUE_LIBRARY.test(libraryNameOf(file, node.parts[0]) ?? "")) ||
      (name === "get" && !!node.parts[1]?.parts.some((each) => isFresh(file, each)))
    );
  }
  if (node.is("subscript")) return node.child("slice") !== undefined && mayBeMutable(file.names, node.parts[0] ?? node);
  if (
    node.is("binary_operator") &&
    node.parts.some((part) => part.is("identifier") && isCollection(file.names, part) && mayBeMutable(file.names, part))
  )
    return true;
  return (
    node.is("tuple", "expression_list", "binary_operator", "boolean_operator", "conditional_expression") &&
    node.parts.some((part) => isFresh(file, part))
  );
}

/** Whether something shows that an expression is a string or a built-in collection. */
export function isBuiltInValue(file: SourceFile, expression: TreeNode, seen = new Set<TreeNode>()): boolean {
  const node = withoutBrackets(expression);
  if (seen.has(node) || node.is(...CONTAINER_DISPLAYS, ...LITERALS, "tuple")) return true;
  seen.add(node);
  if (node.is("call")) {
    const name = calledNameOf(node);
    const receiver = node.parts[0]?.field("object");
    if (!receiver) return /^(str|repr|bytes|list|tuple|dict|set|sorted|defaultdict|Counter|OrderedDict)$/.test(name);
    return /^(copy|join|replace)$/.test(name)
      ? isBuiltInValue(file, receiver, seen)
      : /^(\w?strip|lower|upper|title|\w?split|splitlines)$/.test(name);
  }
  if (libraryNameOf(file, node) === "os.environ") return true;
  const variable = file.names.at(node)?.variable;
  if (variable && COLLECTION_TYPE.test(annotationOf(variable)?.text ?? "")) return true;
  const values = node.is("attribute")
    ? membersNamed(file.project, calledNameOf(node)).map(({ file: home, name }) => {
        const target = name.fills("attribute", "attribute") ? (name.parent ?? name) : name;
        return { home, value: assignedValueOf(target), type: target.parent?.field("type") };
      })
    : (variable?.writes ?? []).flatMap((write) =>
        valuesBoundBy(file.names, write.node).map((value) => ({ home: file, value, type: undefined })),
      );
  return (
    values.length > 0 &&
    values.every(
      ({ home, value, type }) => COLLECTION_TYPE.test(type?.text ?? "") || (value && isBuiltInValue(home, value, seen)),
    )
  );
}

/** Whether a node itself raises on values that a working program may well meet: `int(text)`, `table[key]`, `a / b`. */
export function checksItsInput(file: SourceFile, node: TreeNode): boolean {
  if (node.is("subscript")) return !node.child("slice") && !node.closest("type") && !isTypeName(node.parts[0]);
  if (node.is("binary_operator"))
    return node.child("/", "//") !== undefined && !node.parts[1]?.is("integer", "float", "string");
  if (!node.is("call") || freeNamesIn(file, node.parts[1] ?? node).length === 0) return false;
  const name = calledNameOf(node);
  return CHECKING_FUNCTIONS.has(name) || (CHECKING_METHODS.has(name) && node.parts[0]?.is("attribute") === true);
}

function isTypeName(node: TreeNode | undefined): boolean {
  return /^([A-Z][a-z]\w*|list|dict|set|tuple|type)$/.test(calledNameOf(node));
}

/** Whether an expression is known to raise no exception. */
export function cannotFail(node: TreeNode): boolean {
  if (
    node.is("binary_operator") &&
    /^(\/\/?|%|\*\*|<<|>>)$/.test(node.field("operator")?.text ?? "") &&
    !/^[1-9][\d._]*$/.test(node.parts[1]?.text ?? "")
  )
    return false;
  return (
    node.is("lambda") ||
    (!node.is("call", "subscript", "attribute", "await", "yield", "for_in_clause", "list_splat") &&
      node.parts.every(cannotFail))
  );
}

/** The names in an expression that are bound outside it. */
export function freeNamesIn({ names }: SourceFile, node: TreeNode): Occurrence[] {
  return names.within(node).filter(({ variable }) => !variable.scope.node.lineage().includes(node));
}
