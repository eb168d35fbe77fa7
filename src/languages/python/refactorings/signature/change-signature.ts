// Adds, removes, reorders and gathers a function's parameters, in its overloads and overrides too, and at every call.
//
//   def leg(start, end, old): ...     def leg(end, start, via="-"): ...
//   leg("a", "b", 0)                  leg("b", "a", via="x")
//   leg(pop(), pop(), 0)              leg(start=pop(), end=pop(), via="x")

import { declarationOf } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import type { SignatureRequest } from "../../../api/signature.js";
import { ListEditor } from "../../../shared/text/list-editor.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { projectOf } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { type Callable, callableOf, requireFunction } from "../../semantics/uses/callable.js";
import { classOf } from "../../syntax/nodes.js";
import { ArgumentRewriter } from "./arguments.js";
import { Dataclass } from "./dataclass.js";
import { DefinitionRewriter } from "./definitions.js";
import { forwardsEverything, hiddenCallersOf } from "./hidden-callers.js";
import { Layout } from "./layout.js";
import { Supplier } from "./supplier.js";

export async function changeSignature(context: DraftContext, request: SignatureRequest): Promise<void> {
  const { draft, snapshot } = context;
  const { target, toObject } = request;
  const symbol = declarationOf(target);
  const file = projectOf(snapshot).file(symbol.path);
  const definition = requireFunction(file, file.root.covering(symbol.nameSpan));
  objectIfUnparsed(context, file, definition);
  const supplier = new Supplier(context, file, request.add ?? []);
  const layout = new Layout(definition, request);
  const { arrangement } = layout;
  arrangement.describeTo(draft, layout.leastAffected);
  if (layout.changesNothing) {
    draft.action = `Leaves the parameters of ${target.name} in the order that they have`;
    return;
  }

  const own = { file, node: definition };
  // Callers cannot tell in which order keyword-only parameters are declared.
  const isPrivate = layout.onlyReorders && layout.keepsPositions;
  const callable: Callable = isPrivate
    ? { definitions: [own], calls: [], obstacles: [], untyped: [] }
    : await callableOf(context, file, definition, { byName: !layout.onlyReorders });
  const forwarders = callable.definitions.filter(({ node }) => node !== definition && forwardsEverything(node));
  const definitions = callable.definitions.filter((site) => !forwarders.includes(site));
  supplier.growing = definitions.map(({ node }) => node);
  const lists = new ListEditor(draft.changes, "#");
  const dataclass = toObject && new Dataclass(context, toObject, layout, definitions, supplier);
  const calls = new ArgumentRewriter(lists, layout, definitions, supplier, dataclass);
  const obstacles = callable.calls.flatMap((call) => calls.rewrite(call, forwarders));
  const declarations = new DefinitionRewriter(context, lists, layout, supplier, dataclass);
  obstacles.push(...definitions.flatMap((site) => declarations.rewrite(site, calls.dropped)));
  if (layout.keepsCallsWorking(definitions)) {
    if (calls.hasEdits) doubtUnfollowed(context, callable);
  } else if (!isPrivate) {
    const hidden = callable.definitions.flatMap((site) => hiddenCallersOf(site, layout.onlyReorders));
    obstacles.push(...callable.obstacles, ...hidden);
  }
  dataclass?.declare();
  lists.commit();
  supplier.commit([...definitions, ...callable.calls].map((site) => site.file));

  const name = definition.field("name")?.text ?? "";
  const called = name === "__init__" ? (classOf(definition)?.field("name")?.text ?? name) : name;
  if (!isPrivate) guardMentions(context, basedpyright, [called]);
  draft.affected = new Set(isPrivate ? [] : file.project.mentioning(called).map(({ path }) => path));
  draft.isAuthored ||= supplier.mayAct;
  checkBindingsOfEdits(context);
  for (const each of [called, ...arrangement.names, ...arrangement.added.map((added) => added.name)])
    draft.boundNames.add(each);
  if (obstacles.length === 0) return;
  const remedy = "Change those places first, so that each calls it directly and spells out its arguments.";
  objectAsUnsafe(context, `Not every use of ${target.name} can follow the new parameters.`, remedy, ...obstacles);
}

/** Old calls still work, so a use that cannot be followed only misses the value. But a stand-in may not take it. */
function doubtUnfollowed({ draft, snapshot }: DraftContext, { obstacles, definitions }: Callable): void {
  const doubt = (code: "handed_on" | "registered", { path, offset }: Citation, message: string): void => {
    const { start, end } = projectOf(snapshot).file(path).root.at(offset);
    draft.gaps.push({ code, message, path, span: { start, end } });
  };
  for (const place of obstacles) {
    const node = projectOf(snapshot).file(place.path).root.at(place.offset);
    const isReplaced = node.is("string_content") || node.lineage().some((each) => each.fills("assignment", "left"));
    if (isReplaced)
      doubt("handed_on", place, "What is put in the function's place here may not expect the new argument.");
    else
      draft.warn("default_applies", `The calls that come of this use get the default, since ${place.reason}.`, place);
  }
  for (const place of definitions.flatMap((site) => hiddenCallersOf(site, false)))
    doubt("registered", place, `The new argument may not get through, since ${place.reason}.`);
}
