// The workspace's code that a decorated function may be handed to.
//
//   def nightly(): return job("night")          what `job` does with a function, `nightly` does too

import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, callTaking } from "../../syntax/nodes.js";
import { argumentsOf, hasReceiver, parametersOf } from "../../syntax/signature.js";
import { identifiersIn } from "../scopes/members.js";
import { originOf } from "./libraries.js";
import type { Use } from "./users.js";

/** Of the definitions with this name, and of those that they delegate to. Undefined if there is none. */
export function codeOfDecorator(project: Project, name: string): string | undefined {
  return project.remember(`code of decorator ${name}`, () => {
    const names = new Set([name]);
    const texts: string[] = [];
    for (const each of names) {
      for (const definition of definitionsNamed(project, each)) {
        texts.push(definition.node.text);
        for (const callee of delegatesOf(definition)) names.add(callee);
      }
    }
    return texts.length > 0 ? texts.join("\n") : undefined;
  });
}

/** The same for a call that is given a value, as `register(job)` is. */
export function codeGiven({ file, node }: Use): string | undefined {
  const call = node.fills("call", "function") ? undefined : callTaking(node);
  const name = call && calleeNameOf(file, call);
  return name ? codeOfDecorator(file.project, name) : undefined;
}

function definitionsNamed(project: Project, name: string): Use[] {
  return project.mentioning(name).flatMap((file) =>
    identifiersIn(file, name).flatMap((each) => {
      const isName = each.fills("function_definition", "name") || each.fills("class_definition", "name");
      return isName && each.parent ? { file, node: each.parent } : [];
    }),
  );
}

/** What it calls with the function, and what a factory of decorators returns the result of. */
function delegatesOf({ file, node: definition }: Use): string[] {
  const isFunction = (value: TreeNode): boolean => {
    const variable = file.names.at(value.field("value") ?? value)?.variable;
    const owner = variable?.scope.node;
    if (!owner?.is("function_definition")) return owner?.is("lambda") === true;
    const given = parametersOf(owner).slice(Number(hasReceiver(owner)));
    // A nested function with more parameters is a wrapper, which runs only with the function.
    return (
      given[0]?.name === variable?.name &&
      given[0]?.kind !== "keywords" &&
      (owner === definition || given.length === 1 || owner.field("name")?.text === "__init__")
    );
  };
  const isReturned = (call: TreeNode): boolean =>
    call.parent?.is("return_statement") === true && call.closest("function_definition") === definition;
  return definition
    .descendants("call")
    .filter((call) => isReturned(call) || argumentsOf(call).some(isFunction))
    .flatMap((call) => calleeNameOf(file, call) ?? []);
}

function calleeNameOf(file: SourceFile, call: TreeNode): string | undefined {
  let callee = call.parts[0];
  while (callee?.is("call")) callee = callee.parts[0];
  const isLocal = file.names.at(callee)?.variable.scope.kind === "function";
  const name = calledNameOf(callee);
  return isLocal || name.startsWith("__") || originOf(file, callee) ? undefined : name || undefined;
}

/** Where a string is a command line's spelling of a parameter, as `"--dry-run"`, `"--on / --off"` and `"SOURCE"` are. */
export function offsetsAsOption(text: string, name: string): number[] {
  if (/\s/.test(text) && !/^-[\w-]+\s*[/;]/.test(text)) return [];
  const spelled = text.replaceAll(/(?<=\w)-/g, "_");
  return findWord(/^(-|[A-Z_\d]+$)/.test(spelled) && !spelled.includes(name) ? spelled.toLowerCase() : spelled, name);
}
