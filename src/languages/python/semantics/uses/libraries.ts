// What can be told about code from outside the workspace and outside Python's own library.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Module } from "../../modules/modules.js";
import { hasStandardMember, isStandardModule } from "../../modules/standard-library.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, classOf, ownDescendants } from "../../syntax/nodes.js";
import { argumentsOf, parametersOf } from "../../syntax/signature.js";
import { ancestryOf, type ClassSite } from "../scopes/classes.js";
import { membersNamed } from "../scopes/members.js";
import { moduleAt } from "./look-ups.js";
import { allUsesOf } from "./users.js";

export type ThirdPartyBase = ClassSite & {
  name: string;
  /** The keywords in the heading of the class that inherits from it. */
  options: string[];
};

const DEEPEST_ALIAS = 7;

export function isThirdParty(qualified: string | undefined): qualified is string {
  return qualified !== undefined && !isStandardModule(qualified) && !qualified.startsWith("typing_extensions.");
}

/** The bases of a class that come from such a library, also by way of a value, as `db.Model` does. */
export function thirdPartyBasesOf(site: ClassSite): ThirdPartyBase[] {
  return site.file.remember(`third-party bases ${site.node.start}`, () => {
    const options = site.node.field("superclasses")?.parts.flatMap((each) => each.field("name")?.text ?? []) ?? [];
    return ancestryOf(site).flatMap(({ file, node }) =>
      (node.field("superclasses")?.parts ?? []).flatMap((base) => {
        const name = originOf(file, base.field("name")?.text === "metaclass" ? base.field("value") : base);
        return isThirdParty(name) ? { file, node: base, name, options } : [];
      }),
    );
  });
}

/** The library's name that an expression starts from, through assignments and imports: `flask.Flask` for `app.route`. */
export function originOf(file: SourceFile, node: TreeNode | undefined, depth = 0): string | undefined {
  if (!node || depth > DEEPEST_ALIAS) return undefined;
  const direct = libraryNameOf(file, node);
  if (direct) return direct;
  const inModule = (module: Module | "any" | undefined, name: string): string | undefined => {
    const home = module !== "any" && module?.file ? file.project.file(module.file) : undefined;
    return home && originOf(home, home.names.global(name)?.writes[0]?.node, depth + 1);
  };
  if (node.is("attribute"))
    return inModule(moduleAt(file, node.parts[0]), calledNameOf(node)) ?? originOf(file, node.parts[0], depth);
  if (node.is("call", "subscript", "decorator")) return originOf(file, node.parts[0], depth);
  const write = file.names.at(node)?.variable.writes[0]?.node;
  const entry = write && file.importBinding(write);
  if (entry) return inModule(file.moduleOf(entry), entry.imported);
  if (write?.closest("parameters") && node.closest("decorator")) return originOfParameter(file, write, depth + 1);
  // A factory such as `create_app` stands for what it returns.
  const body = node.fills("call", "function") || depth > 0 ? write?.parent?.field("body") : undefined;
  const returned = body && write?.fills("function_definition", "name") && ownDescendants(body, "return_statement");
  const made = returned && returned.length === 1 ? returned[0]?.child("identifier") : undefined;
  // A decorator gives a function of its own, and not what that one returns.
  if (file.names.at(made)?.variable.writes[0]?.node.fills("function_definition", "name")) return undefined;
  const value = made ?? (write && assignedValueOf(write));
  return originOf(file, value, depth + 1);
}

/** `app` in `def add_routes(app)` is what its annotation says, or what all the callers pass. */
function originOfParameter(file: SourceFile, name: TreeNode, depth: number): string | undefined {
  const written = name.parent?.field("type")?.parts[0];
  if (written) return originOf(file, written, depth);
  const definition = name.closest("function_definition");
  const variable = definition && !classOf(definition) && file.names.at(definition.field("name"))?.variable;
  if (!variable) return undefined;
  const index = parametersOf(definition).findIndex((each) => each.name === name.text);
  const origins = allUsesOf(file, variable).uses.map(({ file: user, node }) => {
    const given = node.fills("call", "function") && node.parent ? argumentsOf(node.parent) : [];
    const byName = given.find((each) => each.field("name")?.text === name.text)?.field("value");
    return originOf(user, byName ?? given[index], depth);
  });
  return new Set(origins).size === 1 ? origins[0] : undefined;
}

/** Whether a call runs such a library's code, or a method that nothing in sight declares. */
export function mayCallThirdParty(file: SourceFile, call: TreeNode): boolean {
  const origin = originOf(file, call);
  const name = calledNameOf(call);
  const isKnown = (): boolean =>
    membersNamed(file.project, name).length > 0 ||
    /^assert/.test(name) ||
    hasStandardMember(["builtins", "typing", "logging"], name);
  if (origin !== undefined) return isThirdParty(origin) && !/^pytest\./.test(origin);
  return call.parts[0]?.is("attribute") === true && !moduleAt(file, call.parts[0].parts[0]) && !isKnown();
}
