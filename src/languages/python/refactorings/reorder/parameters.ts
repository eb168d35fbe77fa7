// Reorders a function's parameters, in its overloads and overrides too, and the arguments of every call.
//
//   def leg(start, end): ...          def leg(end, start): ...
//   leg("a", "b")                     leg("b", "a")
//   leg(pop(), pop())                 leg(start=pop(), end=pop())

import { declarationOf } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { ReorderParametersRequest } from "../../../api/refactorings.js";
import { guardMentions } from "../../../shared/text/sources.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { projectOf } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { libraryBaseWith } from "../../semantics/scopes/classes.js";
import { callableOf, type FunctionSite, requireFunction } from "../../semantics/uses/callable.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";
import { hasReceiver, isPositional, type Parameter, parametersOf } from "../../syntax/signature.js";
import { reorderArguments, swapsEffects } from "./arguments.js";
import { Shuffle } from "./shuffle.js";

/** They leave a function's arguments alone, or pass them by name. */
const TRANSPARENT_DECORATORS =
  /^((static|class|abstract)method|overload|override|final|(lru_)?cache|(async)?contextmanager|fixture|parametrize)$/;

export async function reorderParameters(
  context: DraftContext,
  { target, order }: ReorderParametersRequest,
): Promise<void> {
  const { draft, snapshot } = context;
  const symbol = declarationOf(target);
  const file = projectOf(snapshot).file(symbol.path);
  const definition = requireFunction(file, file.root.covering(symbol.nameSpan));
  objectIfUnparsed(context, file, definition);
  const parameters = passedParametersOf(definition);
  const reordered = inOrder(parameters, order, parametersOf(definition)[0]?.name);
  if (reordered.every((each, index) => each === parameters[index])) {
    draft.action = `Leaves the parameters of ${target.name} in the order that they have`;
    return;
  }

  const shuffle = new Shuffle(draft.changes);
  const obstacles = swapDeclared(shuffle, { file, node: definition }, parameters, reordered);
  const all = reordered.filter(isPositional).map((each) => parameters.indexOf(each));
  const sources = all.slice(0, all.findLastIndex((source, index) => source !== index) + 1);
  // Callers cannot tell in which order keyword-only parameters are declared.
  if (sources.length > 0)
    obstacles.push(...(await reorderUsers(context, shuffle, { file, node: definition }, sources)));
  else draft.affected = new Set();
  shuffle.commit();
  checkBindingsOfEdits(context);
  if (obstacles.length === 0) return;
  const remedy = "Change those places first, so that each calls it directly and spells out its arguments.";
  objectAsUnsafe(context, `Not every use of ${target.name} can follow the new order.`, remedy, ...obstacles);
}

/** `sources` has the old position of each new one, up to the last that changes. Returns what stands in the way. */
async function reorderUsers(
  context: DraftContext,
  shuffle: Shuffle,
  { file, node: definition }: FunctionSite,
  sources: readonly number[],
): Promise<Citation[]> {
  const { draft } = context;
  const { definitions, calls, obstacles } = await callableOf(context, file, definition);
  const lists = definitions.map(({ node }) => passedParametersOf(node).filter(isPositional));
  for (const [index, site] of definitions.entries()) {
    const list = lists[index] ?? [];
    obstacles.push(...hiddenCallersOf(site));
    if (index === 0 || /^\(\w*,? ?\*\w+[^,]*, \*\*/.test(site.node.field("parameters")?.text ?? "")) continue;
    if (list.length < sources.length) obstacles.push(site.file.cite(site.node, "this has other parameters"));
    else
      obstacles.push(
        ...swapDeclared(
          shuffle,
          site,
          list,
          list.map((each, at) => list[sources[at] ?? at] ?? each),
        ),
      );
  }
  const keywordAt = (position: number): string | undefined => {
    const name = lists[0]?.[position]?.name;
    return lists.every((list) => list[position]?.kind === "plain" && list[position].name === name) ? name : undefined;
  };
  for (const call of calls) obstacles.push(...reorderArguments(shuffle, call, sources, keywordAt));

  const name = definition.field("name")?.text ?? "";
  const called = name === "__init__" ? (classOf(definition)?.field("name")?.text ?? name) : name;
  guardMentions(context, basedpyright, [called]);
  draft.affected = new Set(file.project.mentioning(called).map(({ path }) => path));
  return obstacles;
}

function passedParametersOf(definition: TreeNode): Parameter[] {
  const all = parametersOf(definition);
  return hasReceiver(definition) && all[0]?.kind !== "rest" ? all.slice(1) : all;
}

/** The order need not name `self`, `*args` or `**options`, which cannot move. */
function inOrder(parameters: readonly Parameter[], order: readonly string[], first: string | undefined): Parameter[] {
  const isFixed = ({ kind }: Parameter): boolean => kind === "rest" || kind === "keywords";
  const movable = parameters.filter((each) => !isFixed(each));
  const names = movable.map(({ name }) => name);
  const ignored = ["", "/", first, ...parameters.filter(isFixed).map(({ name }) => name)];
  const given = order
    .map((name) => name.replace(/^\*+/, ""))
    .filter((name) => names.includes(name) || !ignored.includes(name));
  const invalid = (message: string): MortiseError =>
    new MortiseError("E_INVALID_ARGUMENT", message, { order, parameters: names });
  if (first !== undefined && !names.includes(first) && order.indexOf(first) > 0 && first !== parameters[0]?.name)
    throw invalid(`${first} has to stay first.`);
  if (given.length !== names.length || !names.every((name) => given.includes(name))) {
    const has = names.length > 0 ? `The parameters are ${names.join(", ")}.` : "There are no parameters.";
    throw invalid(`The order must name each parameter exactly once. ${has}`);
  }
  return parameters.map((old) => {
    const arriving = movable.find(({ name }) => name === given[movable.indexOf(old)]) ?? old;
    if (arriving.kind === old.kind) return arriving;
    throw invalid(`${arriving.name} cannot pass the / or * of the signature. Keep it on its side.`);
  });
}

function swapDeclared(
  shuffle: Shuffle,
  { file }: FunctionSite,
  before: readonly Parameter[],
  after: readonly Parameter[],
): Citation[] {
  for (const [index, { node }] of before.entries()) shuffle.put(file, node, after[index]?.node ?? node);
  const firstOptional = after.findIndex(({ fallback }) => fallback);
  const stranded = after.find((each, index) => isPositional(each) && !each.fallback && index > firstOptional);
  if (stranded && firstOptional >= 0)
    return [file.cite(stranded.node, `${stranded.name} has no default, and would follow a parameter that has one`)];
  const defaultsOf = (list: readonly Parameter[]): TreeNode[] => list.flatMap(({ fallback }) => fallback ?? []);
  const [first] = defaultsOf(before);
  return first && swapsEffects(file, defaultsOf(before), defaultsOf(after))
    ? [file.cite(first, "the defaults would be evaluated in another order")]
    : [];
}

/** What passes arguments by position without a call that can be changed. */
function hiddenCallersOf({ file, node }: FunctionSite): Citation[] {
  const name = node.field("name") ?? node;
  const owner = classOf(node);
  const isConstructor = name.text === "__init__";
  if (owner && !isConstructor && /^__\w+__$/.test(name.text)) return [file.cite(name, "Python calls it by position")];
  const library = owner && !isConstructor ? libraryBaseWith({ file, node: owner }, name.text) : undefined;
  if (library) return [file.cite(name, `${library} calls it by position`)];
  return decoratorsOf(node)
    .filter((each) => !TRANSPARENT_DECORATORS.test(calledNameOf(each)))
    .map((each) => file.cite(each, "this decorator may pass it arguments by position"));
}
