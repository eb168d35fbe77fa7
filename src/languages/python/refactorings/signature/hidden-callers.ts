import type { Citation } from "../../../../plan/draft.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { libraryBaseWith } from "../../semantics/scopes/classes.js";
import { originsOf } from "../../semantics/scopes/origins.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { isRunByName } from "../../semantics/uses/test-runner.js";
import { parameterNameOf } from "../../syntax/names.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";
import { argumentsOf, parametersOf } from "../../syntax/signature.js";
import { passedParametersOf } from "./layout.js";

/** They leave a function's arguments alone. */
const TRANSPARENT = /^((static|class|abstract)method|overload|override|final|(lru_)?cache|(async)?contextmanager)$/;
/** They pass arguments by name, so only the order is free. */
const BY_NAME = /^(fixture|parametrize)$/;

/** What passes arguments without a call that can be changed. */
export function hiddenCallersOf({ file, node }: FunctionSite, onlyReorders: boolean): Citation[] {
  const name = node.field("name") ?? node;
  const owner = classOf(node);
  const isConstructor = name.text === "__init__";
  if (owner && !isConstructor && /^__\w+__$/.test(name.text)) return [file.cite(name, "Python calls it by position")];
  const library = owner && !isConstructor ? libraryBaseWith({ file, node: owner }, name.text) : undefined;
  if (library) return [file.cite(name, `${library} calls it by position`)];
  if (!onlyReorders && name.text.startsWith("test") && isRunByName(file, node))
    return [file.cite(name, "the test runner calls it, and finds each argument by its name")];
  const isHarmless = (decorator: TreeNode): boolean =>
    TRANSPARENT.test(calledNameOf(decorator)) ||
    (onlyReorders && BY_NAME.test(calledNameOf(decorator))) ||
    onlyPassesOn(file, decorator);
  return decoratorsOf(node)
    .filter((each) => !isHarmless(each))
    .map((each) => file.cite(each, "this decorator may pass it arguments of its own"));
}

/** Whether all that a function takes is `*args, **kwargs`, and all that it does with them is to pass them on. */
export function forwardsEverything(definition: TreeNode): boolean {
  const [rest, keywords, ...more] = passedParametersOf(definition);
  if (rest?.kind !== "rest" || keywords?.kind !== "keywords" || more.length > 0) return false;
  return (definition.field("body")?.descendants("identifier") ?? [])
    .filter(({ text }) => text === rest.name || text === keywords.name)
    .every(({ parent }) => parent?.is("list_splat", "dictionary_splat"));
}

/** Whether a call passes `*args, **kwargs` and nothing else, apart from a receiver. */
export function isForwarding(call: TreeNode, receivers: number): boolean {
  const [rest, keywords, ...more] = argumentsOf(call).slice(receivers);
  return more.length === 0 && rest?.is("list_splat") === true && keywords?.is("dictionary_splat") === true;
}

/** A decorator of the workspace whose wrapper calls the function with just what it was given. */
function onlyPassesOn(file: SourceFile, decorator: TreeNode): boolean {
  const variable = file.names.at(decorator.parts[0])?.variable;
  const [origin, ...others] = variable ? originsOf(file, variable) : [];
  if (typeof origin !== "object" || origin.offset < 0 || others.length > 0) return false;
  const home = file.project.file(origin.path);
  const definition = home.root.at(origin.offset).parent;
  if (!definition?.is("function_definition")) return false;
  const wrapped = home.names.at(parameterNameOf(parametersOf(definition)[0]?.node))?.variable;
  const isPassedOn = (node: TreeNode): boolean => {
    if (node.fills("attribute", "object")) return /^__(name|qualname|doc|module)__$/.test(calledNameOf(node.parent));
    if (!node.parent || !node.fills("call", "function")) return calledNameOf(node.parent?.parent) === "wraps";
    const wrapper = node.closest("function_definition");
    return wrapper !== undefined && forwardsEverything(wrapper) && isForwarding(node.parent, 0);
  };
  return wrapped?.occurrences.slice(1).every(({ node }) => isPassedOn(node)) ?? false;
}
