import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { frameOf, isMisreadAssignment, type Variable } from "../../syntax/names.js";
import { calledNameOf, decoratorsOf, ownDescendants, withBrackets } from "../../syntax/nodes.js";
import { ancestryOf, classesNamedBy } from "../scopes/classes.js";
import { isTarget, membersNamed } from "../scopes/members.js";
import {
  AMBIGUOUS_METHODS,
  CONSUMERS,
  CONTAINER_MUTATORS,
  FACTORIES,
  FACTORY_METHODS,
  QUIET_LIBRARY,
  VALUE_FUNCTIONS,
  VALUE_METHODS,
} from "./built-ins.js";
import { specialMethodsOf } from "./special-methods.js";
import {
  CONTAINER_DISPLAYS,
  checksItsInput,
  isArithmetic,
  isBuiltInValue,
  isCollection,
  isPrivateContainer,
  mayBeMutable,
} from "./values.js";

/**
 * A part of the program's state: a variable; `.name`, that attribute of any object; `items`, what any container
 * holds; `items of x`, where only x leads to the container; `output`; or `anything` that other code can reach.
 * What may raise reads `exception`: it must stay on its side of each change that outlasts the function.
 */
type State = Variable | string;

export interface Effect {
  node: TreeNode;
  state: State;
  changes: boolean;
}

const ANYTHING = "anything";
export const EXCEPTION = "exception";
const DEEPEST_CALL = 4;
const OPERATORS = [
  "binary_operator",
  "comparison_operator",
  "boolean_operator",
  "not_operator",
  "unary_operator",
  "interpolation",
  "conditional_expression",
];

/** All that evaluating a node may read or change. */
export function effectsOf(file: SourceFile, node: TreeNode, depth = 0): Effect[] {
  const parts = node.is("function_definition", "lambda")
    ? node.parts.filter((part) => part !== node.field("body"))
    : node.parts;
  return [
    ...parts.flatMap((part) => (part.is("type") && !isMisreadAssignment(node) ? [] : effectsOf(file, part, depth))),
    ...ownEffectsOf(file, node, depth),
  ];
}

/** What a node does once its parts have been evaluated. */
export function ownEffectsOf(file: SourceFile, node: TreeNode, depth = 0): Effect[] {
  const effects = stateEffectsOf(file, node, depth);
  return checksItsInput(file, node) ? [...effects, { node, state: EXCEPTION, changes: false }] : effects;
}

function stateEffectsOf(file: SourceFile, node: TreeNode, depth: number): Effect[] {
  const effect = (state: State, changes = false): Effect[] => [{ node, state, changes }];
  const { names } = file;
  switch (node.kind) {
    case "identifier": {
      const occurrence = names.at(node);
      if (!occurrence || occurrence.access === "declare" || occurrence.variable.scope.kind === "comprehension")
        return [];
      return effect(occurrence.variable, occurrence.access !== "read");
    }
    case "attribute":
      return isTarget(node) ? storeEffects(file, node) : attributeEffects(file, node, depth);
    case "subscript":
      return [
        ...effect(itemsOf(file, node.parts[0]), isTarget(node)),
        ...specialEffects(file, node, node.parts[0] ?? node, depth),
      ];
    case "augmented_assignment":
      return node.parts.some((part) => part.is(...CONTAINER_DISPLAYS)) ||
        (node.parts[0]?.is("identifier") && mayBeMutable(names, node.parts[0]))
        ? effect(itemsOf(file, node.parts[0]), true)
        : [];
    case "call":
    case "decorator":
      return (node.is("decorator") && node.child("call") ? madeDecoratorEffects : callEffects)(file, node, depth).map(
        (each) => ({ ...each, node }),
      );
    case "class_definition":
      return subclassingEffects(file, node, depth);
    case "for_in_clause":
      return iterationEffects(file, node, node.parts[1]);
    case "list_splat":
    case "dictionary_splat":
      return node.is("list_splat") ? iterationEffects(file, node, node.parts[0]) : effect("items");
    case "await":
    case "yield":
    case "with_item":
    case "with_statement":
    case "print_statement":
      return effect(ANYTHING, true);
    default:
      return node.is(...OPERATORS) ? node.parts.flatMap((part) => operandEffects(file, node, part, depth)) : [];
  }
}

/**
 * What an operation does to one of its operands. `file` is the operand's, which need not be the operation's: an
 * argument may be about to take the place of a parameter.
 */
export function operandEffects(file: SourceFile, operation: TreeNode, operand: TreeNode, depth = 0): Effect[] {
  const isIdentityTest = operation.parts.length === 2 && operation.child("is", "is not");
  if (isIdentityTest || operand.is("format_specifier", "type_conversion")) return [];
  const called = specialEffects(file, operation, operand, depth);
  const isNumber =
    (isArithmetic(operation) || operation.is("unary_operator")) && operand.is("attribute", "subscript", "call");
  const isFixed = (operand.is(...CONTAINER_DISPLAYS) && !operation.is("call")) || !mayBeMutable(file.names, operand);
  return isNumber || isFixed ? called : [...called, ...contentEffects(file, operation, operand)];
}

function specialEffects(file: SourceFile, operation: TreeNode, operand: TreeNode, depth: number): Effect[] {
  return specialMethodsOf(file, operation, operand)
    .flatMap((method) => bodyEffects(method.file, method.node, depth))
    .map((each) => ({ ...each, node: operation }));
}

/** The operator, conversion, index or call that takes the value of a node. */
export function operationOn(operand: TreeNode): TreeNode | undefined {
  const { parent } = withBrackets(operand);
  if (parent?.is("argument_list")) return parent.parent;
  return parent?.is(...OPERATORS, "subscript") ? parent : undefined;
}

/** The first of `others` that cannot swap places with `effects`. */
export function firstClash(effects: readonly Effect[], others: readonly Effect[]): Effect | undefined {
  const overlap = (a: State, b: State): boolean =>
    a === b ||
    isOvertaken(a, b) ||
    isOvertaken(b, a) ||
    (a === ANYTHING && isShared(b)) ||
    (b === ANYTHING && isShared(a));
  return others.find((other) =>
    effects.some((each) => (each.changes || other.changes) && overlap(each.state, other.state)),
  );
}

function isOvertaken(raised: State, changed: State): boolean {
  return raised === EXCEPTION && typeof changed === "string" && isShared(changed);
}

/** Defining a class runs its metaclass, and the `__init_subclass__` of its bases. */
function subclassingEffects(file: SourceFile, node: TreeNode, depth: number): Effect[] {
  if (!node.field("superclasses")) return [];
  return ancestryOf({ file, node }).flatMap((site) => {
    const metaclass = site.node.field("superclasses")?.parts.find((each) => each.field("name")?.text === "metaclass");
    const makers = classesNamedBy(site.file, metaclass?.field("value")).flatMap(ancestryOf);
    const hooks = [
      ...(site.node === node ? [] : [{ site, pattern: /^__init_subclass__$/ }]),
      ...makers.map((maker) => ({ site: maker, pattern: /^__(new|init|prepare)__$/ })),
    ];
    return hooks.flatMap(({ site: owner, pattern }) =>
      owner.node
        .descendants("function_definition")
        .filter((each) => pattern.test(each.field("name")?.text ?? "") && !onlySetsUpClass(each))
        .flatMap((hook) => bodyEffects(owner.file, hook, depth))
        .map((each) => ({ ...each, node })),
    );
  });
}

/** Whether a hook does no more than call `super` and set attributes of the new class to plain values. */
function onlySetsUpClass(hook: TreeNode): boolean {
  const isPlain = /^(super\(\)\.\w+\([^()]*\)|return super\(\)\.\w+\([^()]*\)|cls\.\w+ = [^()]*|pass|["'].*)$/s;
  return hook.field("body")?.parts.every(({ text }) => isPlain.test(text)) === true;
}

/** Whether a function that is called could see or change it. */
function isShared(state: State): boolean {
  if (typeof state === "string") return !state.startsWith("items of");
  const elsewhere = state.occurrences.filter(({ scope }) => frameOf(scope) !== frameOf(state.scope));
  return elsewhere.some(({ access }) => access !== "read") || (elsewhere.length > 0 && state.writes.length > 1);
}

function itemsOf({ names }: SourceFile, container: TreeNode | undefined): string {
  const variable = names.at(container)?.variable;
  return variable && isPrivateContainer(variable) ? `items of ${variable.name}` : "items";
}

/** Comparing or printing an object may read all that it holds. */
function contentEffects(file: SourceFile, node: TreeNode, value: TreeNode): Effect[] {
  const isPlain = !value.is("identifier") || isCollection(file.names, value);
  return [...new Set([itemsOf(file, value), isPlain ? "items" : ANYTHING])].map((state) => ({
    node,
    state,
    changes: false,
  }));
}

function iterationEffects(file: SourceFile, node: TreeNode, iterable: TreeNode | undefined): Effect[] {
  if (!iterable) return [];
  return [{ node, state: itemsOf(file, iterable), changes: !isCollection(file.names, iterable) }];
}

/** What running through the iterables of `for` statements does. */
export function loopEffectsIn(file: SourceFile, node: TreeNode): Effect[] {
  return node.descendants("for_statement").flatMap((loop) => iterationEffects(file, loop, loop.field("right")));
}

function storeEffects({ project }: SourceFile, node: TreeNode): Effect[] {
  const name = calledNameOf(node);
  const hasSetter = membersNamed(project, name).some(({ role }) => role === "property");
  return [{ node, state: hasSetter ? ANYTHING : `.${name}`, changes: true }];
}

function attributeEffects(file: SourceFile, node: TreeNode, depth: number): Effect[] {
  const name = calledNameOf(node);
  const members = membersNamed(file.project, name);
  const getters = members.filter(
    ({ role, name: { parent } }) =>
      role === "property" && parent && !decoratorsOf(parent).some((each) => /setter|deleter/.test(each.text)),
  );
  const computed = getters
    .flatMap((getter) => bodyEffects(getter.file, getter.name.parent, depth))
    .map((each) => ({ ...each, node }));
  const isStored = members.some(
    ({ role, name: at }) =>
      role === "store" ||
      (role === "initial" && at.closest("function_definition") === node.closest("function_definition")),
  );
  const isKnown =
    members.length > 0 ||
    node.fills("call", "function") ||
    /^(math|os|string|re)\.(?!environ)/.test(libraryNameOf(file, node) ?? "");
  return isKnown && !isStored ? computed : [...computed, { node, state: `.${name}`, changes: false }];
}

function callEffects(file: SourceFile, node: TreeNode, depth: number): Effect[] {
  const [callee, list] = node.parts;
  const name = calledNameOf(node);
  const values = list?.is("argument_list") ? list.parts : [];
  const unknown = [{ node, state: ANYTHING, changes: true }];
  if (!callee) return unknown;
  const definition = definitionOf(file, callee);
  if (definition) return definition.flatMap((each) => bodyEffects(each.file, each.node, depth));

  const receiver = callee.is("attribute") ? callee.parts[0] : undefined;
  const library = libraryNameOf(file, callee);
  const reads = [...values, ...(receiver && !library ? [receiver] : [])].flatMap((each) =>
    operandEffects(file, node, each.is("keyword_argument") ? (each.parts[1] ?? each) : each, depth),
  );
  if (library !== undefined) return QUIET_LIBRARY.test(library) ? reads : unknown;
  const callsBack = values.some(
    (each) =>
      each.is("lambda") || (each.field("name")?.text === "key" && !VALUE_FUNCTIONS.has(each.parts[1]?.text ?? "")),
  );
  const called = values
    .flatMap((each) => each.descendants("lambda"))
    .flatMap((lambda) => bodyEffects(file, lambda, depth));
  if ((callsBack && !values.some((each) => each.descendants("lambda").length > 0)) || /^(map|filter)$/.test(name))
    return unknown;
  const consumed =
    CONSUMERS.has(name) && (values.length === 1 || !/^m(in|ax)$/.test(name))
      ? iterationEffects(file, node, values[0]?.is("keyword_argument") ? undefined : values[0])
      : [];
  if (receiver) {
    if (/^(setter|getter|deleter)$/.test(name) && node.is("decorator")) return [];
    if (membersNamed(file.project, name).length > 0 && !isCollection(file.names, receiver)) return unknown;
    if (CONTAINER_MUTATORS.has(name) && receiver.is("identifier") && isCollection(file.names, receiver))
      return [...called, ...consumed, { node, state: itemsOf(file, receiver), changes: true }];
    // Only a string's `replace` takes two values, and only a collection's `count` or `index` takes one without a name.
    const isToldByArguments =
      values.filter((each) => !each.is("keyword_argument")).length >= (name === "replace" ? 2 : 1);
    const isTold = /^(replace|count|index)$/.test(name) && isToldByArguments;
    if (AMBIGUOUS_METHODS.has(name) && !isTold && !isBuiltInValue(file, receiver)) return unknown;
    return VALUE_METHODS.has(name) || FACTORY_METHODS.has(name) ? [...reads, ...consumed] : unknown;
  }
  if (file.names.at(callee)?.variable.writes.length !== 0) return unknown;
  if (name === "print") return [...reads, { node, state: "output", changes: true }];
  if (/^(get|has)attr$/.test(name)) return [{ node, state: ANYTHING, changes: false }];
  const isQuiet =
    [VALUE_FUNCTIONS, CONSUMERS, FACTORIES].some((known) => known.has(name)) || /(Error|Exception)$/.test(name);
  return isQuiet ? [...reads, ...called, ...consumed] : unknown;
}

/** `@route("/")` also runs what `route` returns. Where that call itself is not read, it stands for both. */
function madeDecoratorEffects(file: SourceFile, decorator: TreeNode, depth: number): Effect[] {
  const unknown = [{ node: decorator, state: ANYTHING, changes: true }];
  const factory = decorator.child("call")?.parts[0];
  const makers = factory && definitionOf(file, factory);
  if (makers?.length === 0) return unknown;
  return (makers ?? []).flatMap(({ file: home, node }) => {
    const results = ownDescendants(node?.field("body") ?? decorator, "return_statement").map(({ parts }) => {
      const [write, ...others] = home.names.at(parts[0])?.variable.writes ?? [];
      return others.length === 0 && write?.node.fills("function_definition", "name") ? write.node.parent : undefined;
    });
    return results.length === 0
      ? unknown
      : results.flatMap((made) => (made ? bodyEffects(home, made, depth) : unknown));
  });
}

/** The functions of the workspace that a call may run, where its name settles that. */
function definitionOf(
  file: SourceFile,
  callee: TreeNode,
): { file: SourceFile; node: TreeNode | undefined }[] | undefined {
  if (callee.is("attribute") && callee.parts[0]?.text === "self") {
    const members = membersNamed(file.project, calledNameOf(callee));
    const areMethods = members.length > 0 && members.every(({ role }) => role === "method");
    return areMethods ? members.map((member) => ({ file: member.file, node: member.name.parent })) : undefined;
  }
  const [write, ...others] = file.names.at(callee)?.variable.writes ?? [];
  if (!write || others.length > 0) return undefined;
  const entry = file.importBinding(write.node);
  const path = entry?.from === undefined ? undefined : file.moduleOf(entry)?.file;
  const home = path === undefined ? file : file.project.file(path);
  const writes = entry && path ? (home.names.global(entry.imported)?.writes ?? []) : [write];
  const definition = writes.length === 1 ? writes[0]?.node.parent : undefined;
  if (definition?.is("function_definition") && definition.field("name") === writes[0]?.node)
    return [{ file: home, node: definition }];
  if (!definition?.is("class_definition") || definition.field("superclasses")) return undefined;
  const methods = definition.descendants("function_definition");
  return methods
    .filter((each) => /^__(new|init|post_init)__$/.test(calledNameOf(each.field("name"))))
    .map((node) => ({ file: home, node }));
}

/** What calling a function does, as its caller sees it. Each state is named once, since calls of calls multiply. */
function bodyEffects(file: SourceFile, definition: TreeNode | undefined, depth: number): Effect[] {
  if (!definition) return [];
  return file.remember(`effects ${definition.start} ${depth}`, () => withoutRepeats(readBody(file, definition, depth)));
}

function withoutRepeats(effects: readonly Effect[]): Effect[] {
  const strongest = new Map<State, Effect>();
  for (const each of effects) if (!strongest.get(each.state)?.changes) strongest.set(each.state, each);
  return [...strongest.values()];
}

function readBody(file: SourceFile, definition: TreeNode, depth: number): Effect[] {
  const body = definition.field("body");
  if (!body) return [];
  const isWrapped = decoratorsOf(definition).some(
    (each) => !/^(property|staticmethod|classmethod|override)$/.test(calledNameOf(each)),
  );
  if (depth >= DEEPEST_CALL || isWrapped || body.descendants("raise_statement", "assert_statement").length > 0)
    return [{ node: definition, state: ANYTHING, changes: true }];
  const isConstructor = /^__(post_)?init__$/.test(definition.field("name")?.text ?? "");
  return [...loopEffectsIn(file, body), ...effectsOf(file, body, depth + 1)].filter(({ state, node }) =>
    typeof state === "string"
      ? !state.startsWith("items of") &&
        !(isConstructor && node.is("attribute") && node.parts[0]?.text === "self" && state !== ANYTHING)
      : !state.scope.node.lineage().includes(definition),
  );
}
