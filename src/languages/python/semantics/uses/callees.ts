import type { Context } from "../../../api/language.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, classOf, DEFINITIONS } from "../../syntax/nodes.js";
import { argumentsOf, hasReceiver, isDecoratedWith, parametersOf } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite, classesNamedBy } from "../scopes/classes.js";
import { identifiersIn, isTarget, membersNamed } from "../scopes/members.js";
import { callableOf, type FunctionSite } from "./callable.js";
import { definitionsAt, isLibraryMethod } from "./definitions.js";
import { classesReaching } from "./inference.js";
import type { Use } from "./users.js";

/** The functions of the workspace that calls are seen to run. */
export class Callees {
  readonly #context: Context;
  readonly #known = new Map<TreeNode, FunctionSite[]>();

  constructor(context: Context) {
    this.#context = context;
  }

  async of(file: SourceFile, callee: TreeNode | undefined): Promise<FunctionSite[]> {
    if (!callee) return [];
    const known = this.#known.get(callee);
    if (known) return known;
    // It ends a chain of assignments that leads back here.
    this.#known.set(callee, []);
    const found = await this.#search(file, callee);
    this.#known.set(callee, found);
    return found;
  }

  async #search(file: SourceFile, callee: TreeNode): Promise<FunctionSite[]> {
    const owner = callee.closest("class_definition");
    const own = owner ? ancestryOf({ file, node: owner }) : [];
    const variable = file.names.at(callee)?.variable;
    const isOwnClass =
      callee.text === "cls"
        ? variable?.writes[0]?.node.previous?.is("(")
        : /^(type\(self\)|self\.__class__)$/.test(callee.text);
    if (owner && isOwnClass) return constructorsAmong(own);
    if (/^super\(.*\)\.__(init|new)__$/.test(callee.text)) return constructorsAmong(own.slice(1));
    if (callee.is("lambda")) return [{ file, node: callee }];
    if (callee.is("subscript", "parenthesized_expression")) return this.of(file, callee.parts[0]);
    if (callee.is("dictionary", "list", "tuple")) {
      const held: FunctionSite[] = [];
      for (const item of callee.parts) held.push(...(await this.of(file, item.is("pair") ? item.parts[1] : item)));
      return held;
    }
    if (callee.is("call")) {
      if (calledNameOf(callee) === "partial") return this.of(file, argumentsOf(callee)[0]);
      return classesNamedBy(file, callee.parts[0]).flatMap((site) => nearestMethods(ancestryOf(site), "__call__"));
    }
    if (!callee.is("identifier", "attribute") || libraryNameOf(file, callee)) return [];

    const found: FunctionSite[] = [];
    const { declarations, isOfLibrary } = await this.#declarationsOf(file, callee);
    for (const { file: home, node: name } of declarations) {
      const { parent } = name;
      if (parent && name.fills("function_definition", "name")) found.push({ file: home, node: parent });
      else if (parent && name.fills("class_definition", "name"))
        found.push(...constructorsOf({ file: home, node: parent }));
      else if (name.closest("parameters")) found.push(...(await this.#passedTo(home, name)));
      else if (name.fills("for_statement", "left") || name.fills("for_in_clause", "left"))
        found.push(...(await this.of(home, parent?.field("right"))));
      else found.push(...(await this.of(home, assignedValueOf(parent?.is("attribute") ? parent : name))));
    }
    return found.length > 0 || variable ? found : untypedCalleesOf(file, callee, isOfLibrary);
  }

  /** Scopes tell those of a name, unless it is imported. */
  async #declarationsOf(file: SourceFile, callee: TreeNode): Promise<{ declarations: Use[]; isOfLibrary: boolean }> {
    const variable = file.names.at(callee)?.variable;
    const mayBeStarred = variable?.writes.length === 0 && file.imports.some(({ imported }) => imported === "*");
    if (variable && !mayBeStarred && file.importsOf(variable).length === 0)
      return { declarations: variable.writes.map(({ node }) => ({ file, node })), isOfLibrary: false };
    const head = file.names.at(file.root.at(callee.start))?.variable;
    const mayBeAlias = variable !== undefined || (head !== undefined && file.importsOf(head).length > 0);
    const locations = await definitionsAt(this.#context, file, callee.field("attribute") ?? callee);
    const declarations = locations
      .filter(({ path }) => file.project.sources.includes(path))
      .map(({ path, start }) => ({ file: file.project.file(path), node: file.project.file(path).root.at(start) }))
      // For a member that it does not know, the server answers with the call around it.
      .filter(({ node }) => mayBeAlias || node.text === calledNameOf(callee));
    return { declarations, isOfLibrary: locations.some((each) => isLibraryMethod(file, each, calledNameOf(callee))) };
  }

  /** The functions that callers give to a parameter. */
  async #passedTo(file: SourceFile, name: TreeNode): Promise<FunctionSite[]> {
    const definition = name.closest("function_definition");
    if (!definition) return [];
    const parameters = parametersOf(definition);
    const index = parameters.findIndex((each) => each.name === name.text);
    const found = [...(await this.of(file, parameters[index]?.fallback))];
    for (const { file: caller, node, passesReceiver } of (await callableOf(this.#context, file, definition)).calls) {
      const given = argumentsOf(node);
      const byName = given.find((each) => each.field("name")?.text === name.text)?.field("value");
      const byPosition = given[index - Number(hasReceiver(definition) && !passesReceiver)];
      found.push(...(await this.of(caller, byName ?? byPosition)));
    }
    return found;
  }
}

/** Whether a callee may be something other than the function or class of its name. It asks no server. */
export function mayHoldAnyFunction(file: SourceFile, callee: TreeNode): boolean {
  const variable = file.names.at(callee)?.variable;
  if (variable) {
    const isItsName = (node: TreeNode): boolean =>
      node.parent?.is(...DEFINITIONS) === true ||
      (file.importBinding(node) !== undefined && !node.parent?.is("aliased_import"));
    return !variable.writes.every(({ node }) => isItsName(node));
  }
  const name = calledNameOf(callee);
  const isStored = (node: TreeNode): boolean =>
    isTarget(node.fills("attribute", "attribute") ? (node.parent ?? node) : node);
  return !callee.is("attribute") || /^__\w+__$/.test(name) || identifiersIn(file, name).some(isStored);
}

/** Where the server knows no function of the workspace: by the values that reach it, or else by its name. */
function untypedCalleesOf(file: SourceFile, callee: TreeNode, isOfLibrary: boolean): FunctionSite[] {
  const classesAt = (node: TreeNode | undefined): ClassSite[] =>
    node ? classesReaching(file, node).filter((site) => site !== "library") : [];
  const methods = (callee.is("attribute") ? membersNamed(file.project, calledNameOf(callee)) : []).flatMap(
    ({ file: home, name, role, owner }) =>
      role === "method" && name.parent ? { file: home, node: name.parent, owner } : [],
  );
  if (methods.length === 0) return [...classesNamedBy(file, callee), ...classesAt(callee)].flatMap(constructorsOf);
  const reaching = classesReaching(file, callee.parts[0] ?? callee);
  const owners = classesAt(callee.parts[0]).flatMap(ancestryOf);
  return methods.filter(
    ({ owner }) => (reaching.length === 0 && !isOfLibrary) || owners.some(({ node }) => node === owner),
  );
}

export function constructorsOf(site: ClassSite): FunctionSite[] {
  return constructorsAmong(ancestryOf(site));
}

/** The nearest `__new__` and `__init__`. Where that is generated from fields, the classes stand for it. */
function constructorsAmong(ancestry: readonly ClassSite[]): FunctionSite[] {
  const written = nearestMethods(ancestry, "__init__");
  const nearer = ancestry.slice(
    0,
    ancestry.findIndex(({ node }) => written[0] && classOf(written[0].node) === node),
  );
  const isGenerated = written.length === 0 || nearer.some(({ node }) => isDecoratedWith(node, "dataclass"));
  return [...nearestMethods(ancestry, "__new__"), ...(isGenerated ? ancestry : written)];
}

/** With their overloads. */
function nearestMethods(ancestry: readonly ClassSite[], name: string): FunctionSite[] {
  const declared = ancestry.map(({ file, node }) =>
    (file.names.scopeAt(node.field("body") ?? node).variables.get(name)?.writes ?? []).flatMap((write) =>
      write.node.parent?.is("function_definition") ? { file, node: write.node.parent } : [],
    ),
  );
  return declared.find((sites) => sites.length > 0) ?? [];
}
