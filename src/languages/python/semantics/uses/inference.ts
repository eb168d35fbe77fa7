import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { type Occurrence, parameterNameOf } from "../../syntax/names.js";
import {
  assignedValueOf,
  calledNameOf,
  classOf,
  decoratorsOf,
  ownDescendants,
  withoutBrackets,
} from "../../syntax/nodes.js";
import { type ClassSite, classesNamedBy } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";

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
 * where the search stops at its bound.
 */
export function classesReaching(file: SourceFile, expression: TreeNode): (ClassSite | "library")[] {
  const inference = new Inference();
  const values = inference.valuesOf(file, expression);
  // What was found before the bound says nothing about the rest.
  return (inference.hasStopped ? [] : values).map(({ of, depth }) => (depth === 0 ? of : "library"));
}

class Inference {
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
    if (node.is("attribute")) {
      return membersNamed(file.project, calledNameOf(node)).flatMap(({ file: home, name }) =>
        this.#assignedTo(home, name.fills("attribute", "attribute") ? (name.parent ?? name) : name),
      );
    }
    const variable = file.names.at(node)?.variable;
    const added = variable?.occurrences.flatMap((use) => this.#addedTo(file, use.node)) ?? [];
    return [...added, ...(variable?.writes.flatMap((write) => this.#boundBy(file, write)) ?? [])];
  }

  #assignedTo(file: SourceFile, target: TreeNode): Value[] {
    const owner = target.is("attribute") ? target.closest("class_definition") : undefined;
    const uses = identifiersIn(file, calledNameOf(target)).flatMap(({ parent }) =>
      owner && parent?.text === target.text && contains(owner, parent) ? parent : [],
    );
    return [...this.valuesOf(file, assignedValueOf(target)), ...uses.flatMap((use) => this.#addedTo(file, use))];
  }

  /** What `container.append(x)` and `container[key] = x` put in. */
  #addedTo(file: SourceFile, { parent }: TreeNode): Value[] {
    if (parent?.is("subscript")) return nested(this.valuesOf(file, assignedValueOf(parent)), 1);
    const isAdding = parent?.fills("call", "function") && /^(append|add)$/.test(calledNameOf(parent));
    return isAdding ? nested(this.valuesOf(file, parent?.next?.parts[0]), 1) : [];
  }

  #boundBy(file: SourceFile, { node }: Occurrence): Value[] {
    if (node.fills("for_statement", "left") || node.fills("for_in_clause", "left"))
      return nested(this.valuesOf(file, node.parent?.field("right")), -1);
    const entry = file.importBinding(node);
    const home = entry?.from === undefined ? undefined : file.moduleOf(entry)?.file;
    if (entry && home) {
      const other = file.project.file(home);
      return (
        other.names
          .global(entry.imported)
          ?.writes.flatMap((write) => this.valuesOf(other, assignedValueOf(write.node))) ?? []
      );
    }
    if (node.fills("class_definition", "name") && node.parent) return [{ of: { file, node: node.parent }, depth: 0 }];
    const parameter = node.lineage().find((each) => each.parent?.is("parameters"));
    return parameter ? this.#passedTo(file, parameter) : this.valuesOf(file, assignedValueOf(node));
  }

  #passedTo(file: SourceFile, parameter: TreeNode): Value[] {
    const definition = parameter.parent?.parent ?? parameter;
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
        return nested(
          given.flatMap((each) => this.valuesOf(caller, each)),
          Number(isRest),
        );
      }),
    );
  }

  #resultsOf(file: SourceFile, call: TreeNode): Value[] {
    const [callee, list] = call.parts;
    const name = calledNameOf(call);
    const classes = classesNamedBy(file, callee);
    if (classes.length > 0) return classes.map((of) => ({ of, depth: 0 }));
    if (/^(list|tuple|sorted|reversed|set)$/.test(name))
      return [LIBRARY, ...this.valuesOf(file, list?.parts[0]).filter(({ depth }) => depth > 0)];
    if (callee?.is("attribute") && /^(values|get|pop)$/.test(name))
      return nested(this.valuesOf(file, callee.parts[0]), name === "values" ? 0 : -1);
    if (file.names.at(callee)?.variable.writes.length === 0 && /^(dict|str|open|int|bytes)$/.test(name))
      return [LIBRARY];
    return file.project
      .mentioning(name)
      .flatMap((home) => returnsOf(home, name).flatMap((statement) => this.valuesOf(home, statement.parts[0])));
  }
}

/** The `return` statements of a file's functions of one name. */
function returnsOf(file: SourceFile, name: string): TreeNode[] {
  return file.remember(`returns ${name}`, () =>
    identifiersIn(file, name)
      .flatMap((each) => (each.fills("function_definition", "name") && each.parent?.field("body")) || [])
      .flatMap((body) => ownDescendants(body, "return_statement")),
  );
}

function nested(values: readonly Value[], by: number): Value[] {
  return values.map(({ of, depth }) => ({ of, depth: depth + by })).filter(({ depth }) => depth >= 0);
}
