// rust-analyzer inlines. This prepares what it would get wrong, and refuses a body that leaves its function early.
//
//   let mask: u8 = 1;                 println!("{}", !1u8);
//   println!("{}", !mask);

import type { FileSymbol } from "../../model/file-symbols.js";
import { declarationOf } from "../../model/target.js";
import { ChangeSet } from "../../plan/change-set.js";
import { findMentions, findWord } from "../../workspace/mentions.js";
import type { DraftContext } from "../api/language.js";
import type { InlineRequest } from "../api/refactorings.js";
import { symbolsOf } from "../api/symbols.js";
import { jumpsIn } from "../shared/server/actions/evaluation.js";
import { serverInline } from "../shared/server/actions/inline.js";
import { ServerNavigator } from "../shared/server/navigator.js";
import { sourcesOf } from "../shared/text/sources.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { callLikeMacrosIn, refactorPrepared, showAsCall } from "./macro-calls.js";
import { pinMeanings } from "./pin-meanings.js";
import { rustProfile } from "./profile.js";
import { rustAnalyzer } from "./server.js";

export async function inline(context: DraftContext, request: InlineRequest): Promise<void> {
  const { snapshot } = context;
  const { target } = request;
  const symbol = declarationOf(target);
  const { path, name, nameSpan } = symbol;
  const declaration = treeOf("rust", snapshot.document(path)).covering(symbol.span);
  objectToEarlyExits(context, symbol, declaration);

  const preparation = new ChangeSet(snapshot);
  const isEvery = target.atDeclaration || request.inlineAll;
  const uses = isEvery
    ? (await new ServerNavigator(rustAnalyzer).references(context, { path, offset: nameSpan.start })).items
    : [target.site];
  for (const file of findMentions(snapshot, symbol.isLocal ? [path] : sourcesOf(snapshot, rustAnalyzer), name).keys()) {
    for (const macro of callLikeMacrosIn(treeOf("rust", snapshot.document(file)))) {
      const isUse = (at: number): boolean => uses.some((use) => use.path === file && use.start === macro.start + at);
      if (findWord(macro.text, name).some(isUse)) showAsCall(preparation, file, macro, name);
    }
  }

  await refactorPrepared(context, preparation, async (unmasked, followFirst) => {
    const starts = uses.map((use) => followFirst({ path: use.path, offset: use.start }));
    const declared = followFirst({ path, offset: nameSpan.start });
    await refactorPrepared(unmasked, pinMeanings(unmasked.snapshot, declared, starts), async (prepared, follow) => {
      const start = follow(followFirst({ path: target.site.path, offset: target.site.start })).offset;
      const moved = (await symbolsOf(prepared, path)).withNameAt(follow(declared).offset);
      const site = { ...target.site, start, end: start + name.length };
      await serverInline(rustProfile)(prepared, { ...request, target: { ...target, site, symbol: moved } });
    });
  });
}

function objectToEarlyExits({ draft }: DraftContext, { path, name }: FileSymbol, declaration: TreeNode): void {
  const body = declaration.is("function_item") ? declaration.field("body") : undefined;
  const exits = body ? jumpsIn(body).filter((jump) => jump.is("return_expression", "try_expression")) : [];
  if (exits.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `Inlined, a return or a ? of ${name} would leave its caller.`,
    remedy: "Keep the function, or first make its body one expression.",
    places: exits.map(({ start }) => ({ path, offset: start, reason: "this leaves the function" })),
  });
}
