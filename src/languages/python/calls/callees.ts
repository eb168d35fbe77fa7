import type { Context } from "../../language.js";
import type { TreeNode } from "../../tree-sitter/tree.js";
import { ancestryOf, type ClassSite, classesNamedBy } from "../behaviour/classes.js";
import { definitionsAt } from "../behaviour/definitions.js";
import { classesReaching } from "../behaviour/inference.js";
import { membersNamed } from "../behaviour/members.js";
import { libraryNameOf } from "../modules/library-name.js";
import type { SourceFile } from "../project.js";
import { assignedValueOf, calledNameOf } from "../syntax/nodes.js";
import type { FunctionSite } from "./callable.js";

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
    if (callee.is("subscript")) return this.of(file, callee.parts[0]);
    const variable = file.names.at(callee)?.variable;
    const owner = callee.closest("class_definition");
    const own = owner ? ancestryOf({ file, node: owner }) : [];
    if (/^(type\(self\)|self\.__class__)$/.test(callee.text)) return constructorsAmong(own);
    if (/^super\(.*\)\.__(init|new)__$/.test(callee.text)) return constructorsAmong(own.slice(1));
    if (!callee.is("identifier", "attribute") || libraryNameOf(file, callee)) return [];
    if (variable?.writes.length === 0 && !file.imports.some(({ imported }) => imported === "*")) return [];

    const found: FunctionSite[] = [];
    for (const { path, start, isExternal } of await definitionsAt(
      this.#context,
      file,
      callee.field("attribute") ?? callee,
    )) {
      if (isExternal || !file.project.sources.includes(path)) continue;
      const home = file.project.file(path);
      const name = home.root.at(start);
      const isSameName = name.text === calledNameOf(callee);
      // For a member that it does not know, the server answers with the call around it.
      if (
        callee.is("attribute") &&
        !isSameName &&
        !file.names.at(file.root.at(callee.start))?.variable.writes.some(({ node }) => file.importBinding(node))
      )
        continue;
      if (name.parent && name.fills("function_definition", "name")) found.push({ file: home, node: name.parent });
      else if (name.parent && name.fills("class_definition", "name"))
        found.push(...constructorsOf({ file: home, node: name.parent }));
      else found.push(...(await this.of(home, assignedValueOf(name))));
    }
    return found.length > 0 ? found : untypedCalleesOf(file, callee);
  }
}

/** Where the server knows nothing: by the values that reach it, or else by its name. */
function untypedCalleesOf(file: SourceFile, callee: TreeNode): FunctionSite[] {
  const classesAt = (node: TreeNode | undefined): ClassSite[] =>
    node ? classesReaching(file, node).filter((site) => site !== "library") : [];
  const methods = (callee.is("attribute") ? membersNamed(file.project, calledNameOf(callee)) : []).flatMap(
    ({ file: home, name, role, owner }) =>
      role === "method" && name.parent ? { file: home, node: name.parent, owner } : [],
  );
  if (methods.length === 0) return [...classesNamedBy(file, callee), ...classesAt(callee)].flatMap(constructorsOf);
  const reaching = classesReaching(file, callee.parts[0] ?? callee);
  const owners = classesAt(callee.parts[0]).flatMap(ancestryOf);
  return methods.filter(({ owner }) => reaching.length === 0 || owners.some(({ node }) => node === owner));
}

function constructorsOf(site: ClassSite): FunctionSite[] {
  return constructorsAmong(ancestryOf(site));
}

/** The nearest `__new__` and `__init__`, with their overloads. */
function constructorsAmong(ancestry: readonly ClassSite[]): FunctionSite[] {
  return ["__new__", "__init__"].flatMap((name) => {
    const declared = ancestry.map(({ file, node }) =>
      (file.names.scopeAt(node.field("body") ?? node).variables.get(name)?.writes ?? []).flatMap((write) =>
        write.node.parent?.is("function_definition") ? { file, node: write.node.parent } : [],
      ),
    );
    return declared.find((sites) => sites.length > 0) ?? [];
  });
}
