import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { type Occurrence, parameterNameOf } from "../../syntax/names.js";
import {
  assignedValueOf,
  calledNameOf,
  callTaking,
  classOf,
  decoratorsOf,
  ownDescendants,
  withoutBrackets,
} from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite, classesNamedBy, heirsOf } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import { keywordOf } from "./conventions.js";
import { fixtureGivenTo } from "./fixtures.js";
import { moduleAt } from "./look-ups.js";
import { fetchOf, inherits, modelsOfQuery, modelsPassedTo, targetsOfRelation } from "./models.js";

/** An instance of a workspace class, or else of a library's, inside `depth` containers. */
interface Value {
  of: ClassSite | "library";
  depth: number;
}

const MOST_STEPS = 400;
const LIBRARY: Value = { of: "library", depth: 0 };

/**
 * The classes whose instances are seen to reach an expression through assignments, calls and containers. The server
 * knows nothing about a parameter without a type; its callers often tell. The answer may be incomplete, and is empty
 * where the search stops at its bound. With `containers`, it is about the items that lie that deep in the value.
 */
export function classesReaching(file: SourceFile, expression: TreeNode, containers = 0): (ClassSite | "library")[] {
  const inference = new Inference();
  const values = inference.valuesOf(file, expression);
  // What was found before the bound says nothing about the rest, nor does a list that one caller passes.
  const isUntelling =
    inference.hasStopped || (inference.hasUnknownArgument && values.every(({ of }) => of === "library"));
  return nested(isUntelling ? [] : values, -containers).map(({ of, depth }) => (depth === 0 ? of : "library"));
}

class Inference {
  /** Some call passes a value of which nothing is known. */
  hasUnknownArgument = false;
  readonly #open = new Set<TreeNode>();
  #steps = 0;

  get hasStopped(): boolean {
    return this.#steps > MOST_STEPS;
  }

  valuesOf(file: SourceFile, expression: TreeNode | undefined): Value[] {
    if (!expression || this.#open.has(expression) || this.#steps++ > MOST_STEPS) return [];
    this.#open.add(expression);
    const values = this.#evaluate(file, withoutBrackets(expression));
    this.#open.delete(expression);
    return values;
  }

  #evaluate(file: SourceFile, node: TreeNode): Value[] {
    const of = (...parts: readonly (TreeNode | undefined)[]): Value[] =>
      parts.flatMap((part) => this.valuesOf(file, part));
    const [first, second, third] = node.parts;
    const known = node.is("call") ? this.#madeByFramework(file, node) : [];
    if (known.length > 0) return known;
    if (libraryNameOf(file, node)) return [LIBRARY];
    if (node.is("call") && libraryNameOf(file, first)) {
      // It may hand back what it was given, as `copy` does, or an item of that, as `choice` does.
      const given = of(...(second?.parts ?? []));
      return [LIBRARY, ...given, ...nested(given, -1)];
    }
    if (node.is("string", "integer", "float")) return [LIBRARY];
    if (node.is("list", "tuple", "set", "expression_list")) return [LIBRARY, ...nested(of(...node.parts), 1)];
    if (node.is("list_comprehension", "set_comprehension", "generator_expression"))
      return [LIBRARY, ...nested(of(first), 1)];
    if (node.is("dictionary")) return [LIBRARY, ...nested(of(...node.parts.map((pair) => pair.field("value"))), 1)];
    if (node.is("boolean_operator", "await")) return of(first, second);
    if (node.is("conditional_expression")) return of(first, third);
    if (node.is("subscript")) return nested(of(first), node.child("slice") ? 0 : -1);
    if (node.is("call")) return this.#resultsOf(file, node);
    if (node.is("attribute")) return this.#attributeOf(file, node);
    const variable = file.names.at(node)?.variable;
    const added = variable?.occurrences.flatMap((use) => this.#addedTo(file, use.node)) ?? [];
    return [...added, ...(variable?.writes.flatMap((write) => this.#boundBy(file, write)) ?? [])];
  }

  /** The rows of a query, the model that a relation gives, and the class that a mock is specified by. */
  #madeByFramework(file: SourceFile, call: TreeNode): Value[] {
    const name = calledNameOf(call);
    if (/Mock$|^create_autospec$/.test(name)) {
      const spec = keywordOf(call, "spec") ?? keywordOf(call, "spec_set") ?? argumentsOf(call)[0];
      return this.valuesOf(file, spec).filter(({ of }) => of !== "library");
    }
    const count = fetchOf(file.project, name);
    const models = count ? modelsOfQuery(file, call) : targetsOfRelation(file, call);
    const isMany = count ? count === "many" : name === "ManyToManyField";
    return models.map((of) => ({ of, depth: Number(isMany) }));
  }

  #attributeOf(file: SourceFile, node: TreeNode): Value[] {
    const all = membersNamed(file.project, calledNameOf(node));
    const owner = node.parts[0]?.text === "self" ? node.closest("class_definition") : undefined;
    const related = owner && all.length > 1 ? heirsOf({ file, node: owner }).flatMap(ancestryOf) : [];
    const own = all.filter((member) => !member.owner || related.some((site) => site.node === member.owner));
    const members = own.some((member) => member.owner) ? own : all;
    if (members.length === 0 && moduleAt(file, node.parts[0]))
      return classesNamedBy(file, node).map((of) => ({ of, depth: 0 }));
    return members.flatMap(({ file: home, name, role }) => {
      if (role === "property") return this.#resultOf(home, name.parent ?? name);
      return this.#assignedTo(home, name.fills("attribute", "attribute") ? (name.parent ?? name) : name);
    });
  }

  /** What a call of a function gives. A generator gives a container of what it yields. */
  #resultOf(file: SourceFile, definition: TreeNode): Value[] {
    const body = definition.field("body");
    const [returns = [], yields = []] = file.remember(`results ${definition.start}`, () =>
      ["return_statement", "yield"].map((kind) => (body ? ownDescendants(body, kind) : [])),
    );
    return [
      ...returns.flatMap((statement) => this.valuesOf(file, statement.parts[0])),
      ...yields.flatMap((each) => nested(this.valuesOf(file, each.parts[0]), each.child("from") ? 0 : 1)),
    ];
  }

  #assignedTo(file: SourceFile, target: TreeNode): Value[] {
    const owner = target.is("attribute") ? target.closest("class_definition") : undefined;
    const name = target.is("attribute") ? calledNameOf(target) : target.text;
    const home = owner ?? classOf(target);
    const heirs = home ? heirsOf({ file, node: home }) : [];
    // Any code may fill the container, and only `self` says whose it is.
    const mayBeIt = (access: TreeNode): boolean =>
      access.parts[0]?.text !== "self" ||
      heirs.some(({ node }) => node.source === access.source && contains(node, access));
    const added = file.project
      .mentioning(name)
      .flatMap((user) =>
        identifiersIn(user, name).flatMap((each) =>
          each.fills("attribute", "attribute") && each.parent && mayBeIt(each.parent)
            ? this.#addedTo(user, each.parent)
            : [],
        ),
      );
    return [...this.valuesOf(file, assignedValueOf(target)), ...added];
  }

  /** What `container.append(x)`, `container += [x]` and `container[key] = x` put in. */
  #addedTo(file: SourceFile, container: TreeNode): Value[] {
    const { parent } = container;
    if (parent?.is("subscript")) return nested(this.valuesOf(file, assignedValueOf(parent)), 1);
    const items = (list: TreeNode | undefined): Value[] => this.valuesOf(file, list).filter(({ depth }) => depth > 0);
    if (container.fills("augmented_assignment", "left")) return items(parent?.field("right"));
    const method = parent?.fills("call", "function") ? calledNameOf(parent) : "";
    const last = parent?.next?.parts.at(-1);
    if (/^(extend|update)$/.test(method)) return items(last);
    return /^(append(left)?|add|insert|setdefault)$/.test(method) ? nested(this.valuesOf(file, last), 1) : [];
  }

  #boundBy(file: SourceFile, { node }: Occurrence): Value[] {
    if (node.fills("for_statement", "left") || node.fills("for_in_clause", "left"))
      return nested(this.valuesOf(file, node.parent?.field("right")), -1);
    if (node.parent?.is("named_expression")) return this.valuesOf(file, node.parent.field("value"));
    if (node.parent?.is("pattern_list", "tuple_pattern")) return this.#unpacked(file, node);
    if (node.closest("with_item") && node.parent?.is("as_pattern_target"))
      return this.#entered(file, node.parent.parent?.parts[0]);
    const entry = file.importBinding(node);
    const home = entry?.from === undefined ? undefined : file.moduleOf(entry)?.file;
    if (entry && home) {
      const other = file.project.file(home);
      return other.names.global(entry.imported)?.writes.flatMap((write) => this.valuesOf(other, write.node)) ?? [];
    }
    if (node.fills("class_definition", "name") && node.parent) return [{ of: { file, node: node.parent }, depth: 0 }];
    if (node.parent?.is("lambda_parameters") && node.parent.parent)
      return this.#passedToLambda(file, node.parent.parent);
    const parameter = node.lineage().find((each) => each.parent?.is("parameters"));
    return parameter ? this.#passedTo(file, parameter) : this.valuesOf(file, assignedValueOf(node));
  }

  /** `a, b = x, y`, and the item in `for n, item in enumerate(…)`, `zip(…)` and `….items()`. */
  #unpacked(file: SourceFile, name: TreeNode): Value[] {
    const index = name.parent?.parts.indexOf(name) ?? 0;
    const holder = name.parent?.parent;
    const value = holder?.field("right");
    if (holder?.is("assignment"))
      return value?.is("expression_list", "tuple") ? this.valuesOf(file, value.parts[index]) : [];
    const [called, given] = [calledNameOf(value), value?.is("call") ? argumentsOf(value) : []];
    const second = called === "enumerate" ? given[0] : called === "items" ? value?.parts[0]?.parts[0] : undefined;
    return nested(this.valuesOf(file, called === "zip" ? given[index] : index === 1 ? second : undefined), -1);
  }

  /** What `with` binds: what a generator yields, or what the object's `__enter__` returns. */
  #entered(file: SourceFile, manager: TreeNode | undefined): Value[] {
    return this.valuesOf(file, manager).flatMap(({ of, depth }) => {
      if (depth > 0 || of === "library") return { of, depth: Math.max(0, depth - 1) };
      const hooks = ["__enter__", "__aenter__"]
        .flatMap((name) => membersNamed(file.project, name))
        .filter(({ owner }) => inherits(of, owner));
      // Without one of its own, a base or a wrapper such as `closing` gives the object itself.
      if (hooks.length === 0) return { of, depth };
      return hooks.flatMap((member) => this.#resultOf(member.file, member.name.parent ?? member.name));
    });
  }

  #passedTo(file: SourceFile, parameter: TreeNode): Value[] {
    const definition = parameter.parent?.parent ?? parameter;
    const fixture = fixtureGivenTo(file, parameter);
    if (fixture) {
      const isGenerator = ownDescendants(fixture.node.field("body") ?? fixture.node, "yield").length > 0;
      return nested(this.#resultOf(fixture.file, fixture.node), -Number(isGenerator));
    }
    const rows = modelsPassedTo(file, definition, parameterNameOf(parameter)?.text ?? "");
    if (rows.length > 0) return rows.map((of) => ({ of, depth: 0 }));
    const owner = classOf(definition);
    const isBound =
      owner !== undefined && !decoratorsOf(definition).some((each) => calledNameOf(each) === "staticmethod");
    const index = (parameter.parent?.parts.indexOf(parameter) ?? 0) - Number(isBound);
    if (owner && index < 0) return [{ of: { file, node: owner }, depth: 0 }];
    const own = definition.field("name")?.text ?? "";
    const called = (own === "__init__" && owner?.field("name")?.text) || own;
    const isRest = parameter.is("list_splat_pattern");
    return file.project.mentioning(called).flatMap((caller) =>
      identifiersIn(caller, called).flatMap((name) => {
        const callee = name.fills("attribute", "attribute") ? name.parent : name;
        const list =
          callee?.fills("call", "function") && (own === "__init__" || !owner || callee !== name)
            ? (callee.next?.parts ?? [])
            : [];
        const byName = list.find(
          (each) => each.is("keyword_argument") && each.parts[0]?.text === parameterNameOf(parameter)?.text,
        );
        const given = isRest ? list.slice(index) : [byName?.parts[1] ?? list[index]];
        const values = given.flatMap((each) => this.valuesOf(caller, each));
        this.hasUnknownArgument ||= values.length === 0 && given.some((each) => each && !this.#isEmpty(caller, each));
        return nested(values, Number(isRest));
      }),
    );
  }

  /** Whether an argument can bring nothing new: it is a constant, or a variable whose values are being looked for. */
  #isEmpty(file: SourceFile, argument: TreeNode): boolean {
    const uses = file.names.at(argument)?.variable.occurrences ?? [];
    return argument.is("none", "true", "false", "keyword_argument") || uses.some(({ node }) => this.#open.has(node));
  }

  /** The items that `sorted`, `map` and their kin pass to a lambda. */
  #passedToLambda(file: SourceFile, lambda: TreeNode): Value[] {
    const call = callTaking(lambda);
    const [first, second] = call ? argumentsOf(call) : [];
    const name = calledNameOf(call);
    const isKeyed = /^(sorted|min|max|groupby)$/.test(name);
    const items =
      name === "sort" ? call?.parts[0]?.parts[0] : isKeyed ? first : /^(map|filter)$/.test(name) ? second : undefined;
    return nested(this.valuesOf(file, items), -1);
  }

  #resultsOf(file: SourceFile, call: TreeNode): Value[] {
    const [callee, list] = call.parts;
    const name = calledNameOf(call);
    const classes = classesNamedBy(file, callee);
    if (classes.length > 0) return classes.map((of) => ({ of, depth: 0 }));
    if (/^(list|tuple|sorted|reversed|set|iter)$/.test(name))
      return [LIBRARY, ...this.valuesOf(file, list?.parts[0]).filter(({ depth }) => depth > 0)];
    if (callee?.text === "cls") return this.valuesOf(file, callee);
    if (/^(next|min|max)$/.test(callee?.text ?? "")) return nested(this.valuesOf(file, list?.parts[0]), -1);
    if (callee?.is("attribute") && /^(values|get|pop)$/.test(name))
      return nested(this.valuesOf(file, callee.parts[0]), name === "values" ? 0 : -1);
    if (file.names.at(callee)?.variable.writes.length === 0 && /^(dict|str|open|int|bytes)$/.test(name))
      return [LIBRARY];
    return file.project
      .mentioning(name)
      .flatMap((home) =>
        identifiersIn(home, name).flatMap((each) =>
          each.fills("function_definition", "name") && each.parent ? this.#resultOf(home, each.parent) : [],
        ),
      );
  }
}

function nested(values: readonly Value[], by: number): Value[] {
  return values.map(({ of, depth }) => ({ of, depth: depth + by })).filter(({ depth }) => depth >= 0);
}
