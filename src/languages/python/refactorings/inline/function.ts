// Replaces the calls of a function with its body.
//
//   def fee(hours):                 def bill(job):
//       rate = hours * 2                hours = job.close()
//       return rate + hours             rate = hours * 2
//                                       return (rate + hours) * 3
//   def bill(job):
//       return fee(job.close()) * 3

import type { Citation } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { libraryBaseWith } from "../../semantics/scopes/classes.js";
import { frameCountersIn, reflectionIn } from "../../semantics/scopes/reflection.js";
import { type Callable, callableOf, requireFunction } from "../../semantics/uses/callable.js";
import { calledNameOf, classOf, decoratorsOf, ownDescendants, statementOf } from "../../syntax/nodes.js";
import { Body } from "./body.js";
import { Expander } from "./expander.js";
import { retire, scopeOf } from "./scope.js";
import { isInLazyPart } from "./timing.js";

export async function inlineFunction(
  context: DraftContext,
  file: SourceFile,
  name: TreeNode,
  request: InlineRequest,
): Promise<void> {
  const definition = requireFunction(file, name);
  objectIfUnparsed(context, file, definition);
  const callable = await callableOf(context, file, definition);
  const body = new Body(file, definition);
  const variable = file.names.at(definition.field("name"))?.variable;
  const places = obstaclesIn(body, callable);
  if (!variable || places.length > 0) {
    throw refusal(context.snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `The body of ${name.text} would not do the same in the place of a call.`,
      remedy: "Keep the function, or change these places first.",
      places,
    });
  }

  const { uses, removes } = scopeOf(context, request, { file, variable }, callable.calls);
  const [remaining] = [
    ...callable.obstacles,
    ...callable.untyped.map((call) => call.file.cite(call.node, "an object of unknown type may call it here")),
  ];
  if (remaining && uses.length === 0)
    objectAsUnsafe(
      context,
      `${name.text} has no call to inline, and is still needed.`,
      "Keep the function.",
      remaining,
    );
  else if (remaining && removes)
    context.draft.warn("declaration_kept", `${name.text} stays, since ${remaining.reason}.`, remaining);
  const editors = new ImportEditors(context.draft.changes);
  for (const caller of new Set(uses.map((use) => use.file))) {
    const expander = new Expander(context, body, editors.of(caller));
    expander.expandAll(uses.filter((use) => use.file === caller));
  }
  const statement = statementOf(definition);
  retire(context, { file, variable, statement }, { uses, removes: removes && !remaining }, editors);
  editors.commit();
}

function obstaclesIn(body: Body, { definitions, calls }: Callable): Citation[] {
  const { file, definition, scope, block } = body;
  const name = definition.field("name") ?? definition;
  const owner = classOf(definition);
  const cite = (nodes: readonly { start: number; end: number }[], reason: string): Citation[] =>
    nodes.map((node) => file.cite(node, reason));
  const inside = file.names.within(block);
  const isHook = owner && (/^__\w+__$/.test(name.text) || libraryBaseWith({ file, node: owner }, name.text));
  return [
    ...cite(isHook ? [name] : [], "Python or its library calls it"),
    ...definitions.slice(1).map((other) => other.file.cite(other.node, "a call may run this one instead")),
    ...cite(
      decoratorsOf(definition).filter((each) => !/^(staticmethod|final)$/.test(calledNameOf(each))),
      "this decorator changes what a call does",
    ),
    ...cite(
      calls.filter((call) => call.file === file && contains(definition, call.node)).map(({ node }) => node),
      "it calls itself",
    ),
    ...cite(ownDescendants(block, "yield"), "it is a generator"),
    ...cite(block.descendants("global_statement", "nonlocal_statement"), "this holds only in its function"),
    ...cite(block.descendants("relative_import", "import_statement"), "this import would bind a name in the caller"),
    ...cite(
      body.parameters.filter(({ kind }) => kind === "rest" || kind === "keywords").map(({ node }) => node),
      "it takes any number of arguments",
    ),
    ...cite(
      inside.filter(({ name: used }) => used === "super" || used === "__class__"),
      "this works only in its own method",
    ),
    ...cite(
      inside.filter(
        (each) => each.variable.scope === scope && (body.isInInnerFunction(each) || isInLazyPart(each.node)),
      ),
      "this runs later, with the variables of one call",
    ),
    ...cite(
      inside.filter(({ variable }) => variable.scope.kind === "types" && variable.scope.node === definition),
      "this type parameter exists only in its function",
    ),
    ...reflectionIn(file, block),
    ...frameCountersIn(file, [block]),
  ];
}
