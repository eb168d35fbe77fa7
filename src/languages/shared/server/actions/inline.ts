// Inlines through a server's code actions: all uses at once where it can, else one use after the other.
//
//   let rate = base * 2;           charge(base * 2);
//   charge(rate);

import type { FileSymbol } from "../../../../model/file-symbols.js";
import { declarationOf } from "../../../../model/target.js";
import type { Place } from "../../../../plan/change-set.js";
import { type Citation, Draft } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Context, DraftContext } from "../../../api/language.js";
import { capabilityFor } from "../../../api/lookup.js";
import { inPlaceOrder } from "../../../api/navigation.js";
import type { InlineRequest, Refactoring } from "../../../api/refactorings.js";
import { symbolsOf, targetAt } from "../../../api/symbols.js";
import { guardMentions } from "../../text/sources.js";
import { textKindAt } from "../../tree/text-kinds.js";
import { contains, type TreeNode, treeOf } from "../../tree/tree.js";
import { ServerNavigator } from "../navigator.js";
import type { ServerProfile } from "../profile.js";
import { runCodeAction, warnOfBehaviour } from "./code-action.js";
import { codeBefore, hasEffect, isClosure, isWrite, jumpsIn, nodesIn, runsWithin, statementOf } from "./evaluation.js";
import { Interference, namesWrittenBy } from "./interference.js";
import { Rehearsal } from "./rehearsal.js";

/** What a request comes to. */
export interface Inlining {
  symbol: FileSymbol;
  kind: InlineRequest["kind"];
  /** All of them, in source order. */
  uses: Place[];
  chosen: Place[];
  removesDeclaration: boolean;
}

/** `check` objects to what the server is known to get wrong. */
export function serverInline(
  profile: ServerProfile,
  check?: (context: DraftContext, inlining: Inlining) => Promise<void>,
): Refactoring<InlineRequest> {
  return async (context, request) => {
    const { spec } = profile;
    const inlining = await readInlining(context, profile, request);
    const { symbol, kind, uses, chosen, removesDeclaration } = inlining;
    await check?.(context, inlining);
    const { one, all } = profile.inlineActions?.[kind] ?? {};
    const rehearsal = new Rehearsal(context);
    const run = ({ path, offset }: Place, title: RegExp): Promise<void> =>
      runCodeAction(rehearsal, spec, {
        span: { path, start: offset, end: offset },
        title,
        goal: `inline ${symbol.name}`,
        remedy: "Inline the other uses one by one, or edit this one with text_edit_plan.",
      });

    const declaration = { path: symbol.path, offset: symbol.nameSpan.start };
    const isOnlyUse = uses.length === 1 && symbol.isLocal;
    if (all && (removesDeclaration || (!one && isOnlyUse))) await run(declaration, all);
    else if (one) {
      // From the end, so that a use in the arguments of another is inlined first.
      for (const use of chosen.toReversed()) {
        const place = rehearsal.follow(use);
        if (place) await run(place, one);
      }
      const left = removesDeclaration ? rehearsal.follow(declaration) : undefined;
      const unused = left && (await symbolsOf(rehearsal.context, left.path)).withNameAt(left.offset);
      if (unused) await deleteInlined(context, rehearsal, unused);
    } else {
      const remedy = all ? "It inlines all uses at once: set inline_all." : "Edit it with text_edit_plan.";
      throw new MortiseError("E_NOT_SUPPORTED", `${spec.name} cannot inline this use of a ${kind}. ${remedy}`);
    }
    rehearsal.finish();
    warnOfBehaviour(context.draft);
  };
}

/** As a safe delete does it: with the imports of it and those that only it used, unless it is needed after all. */
async function deleteInlined({ draft }: DraftContext, rehearsal: Rehearsal, symbol: FileSymbol): Promise<void> {
  const { context } = rehearsal;
  const deletion = new Draft(context.snapshot);
  const deleteSymbol = await capabilityFor(context.workspace, symbol.path, "deleteSymbol");
  await deleteSymbol({ ...context, draft: deletion }, { target: targetAt(symbol) });
  if (deletion.objections.length === 0) rehearsal.apply(deletion.changes);
  else draft.warn("declaration_kept", `The declaration stays. ${deletion.objections[0]?.problem}`);
}

/** Finds the uses, and objects where a variable's value would not be the same at one of them. */
export async function readInlining(
  context: DraftContext,
  profile: ServerProfile,
  request: InlineRequest,
): Promise<Inlining> {
  const { target, inlineAll } = request;
  const isOutlined = profile.grammar !== undefined || target.symbol !== undefined;
  const symbol = isOutlined ? declarationOf(target) : localAt(request);
  const isCallable = ["Function", "Method"].includes(symbol.kind);
  if (isCallable !== (request.kind === "function")) {
    throw new MortiseError("E_INVALID_ARGUMENT", `${symbol.name} is not a ${request.kind}. Leave out the kind.`);
  }
  const kind = isCallable ? "function" : symbol.isLocal ? "variable" : "constant";
  const uses = await usesOf(context, profile, symbol);
  if (uses.length === 0) {
    throw new MortiseError("E_UNSAFE_REFACTORING", `${symbol.name} has no use to inline. Remove it with delete_plan.`);
  }
  const inner = uses.filter(
    ({ path, offset }) => path === symbol.path && contains(symbol.span, { start: offset, end: offset }),
  );
  if (isCallable && inner.length > 0 && (target.atDeclaration || inlineAll)) {
    throw refusal(context.snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${symbol.name} calls itself, so not all of its calls can be inlined.`,
      remedy: "Point at one call instead.",
      places: inner.map((use) => ({ ...use, reason: "the recursive call" })),
    });
  }
  const isEvery = target.atDeclaration || inlineAll === true;
  const chosen = isEvery ? uses : [{ path: target.site.path, offset: target.site.start }];
  const removesDeclaration = target.atDeclaration ? inlineAll !== false : isEvery;
  const inlining = { symbol, kind, uses, chosen, removesDeclaration } as const;
  if (kind === "variable") await objectToChangedValue(context, profile, inlining);
  if (!symbol.isLocal) guardMentions(context, profile.spec, [symbol.name]);
  return inlining;
}

/** A server's outline has no locals, so the name that the caller pointed at stands for the declaration. */
function localAt({ target: { name, kind, site } }: InlineRequest): FileSymbol {
  const address = { path: site.path, qualifiedName: name, nodeId: "", container: undefined, parent: undefined };
  return { ...address, name, kind, span: site, nameSpan: site, isLocal: true, children: [] };
}

async function usesOf(context: Context, { spec, grammar }: ServerProfile, symbol: FileSymbol): Promise<Place[]> {
  const declaration = { path: symbol.path, offset: symbol.nameSpan.start };
  const { items } = await new ServerNavigator(spec).references(context, declaration);
  const uses: Place[] = [];
  for (const { path, start, document, isDeclaration, isExternal } of inPlaceOrder(items)) {
    if (isDeclaration || isExternal || textKindAt(grammar, document, start) === "comment") continue;
    if (!(await symbolsOf(context, path)).withNameAt(start)) uses.push({ path, offset: start });
  }
  return uses;
}

/** The expression after `=` or `:=` in a declaration. */
export function initializerOf(root: TreeNode, { nameSpan }: FileSymbol): TreeNode | undefined {
  const parts = root
    .covering(nameSpan)
    .lineage()
    .slice(1)
    .slice(0, 2)
    .flatMap((node) => node.children);
  const sign = parts.find((part) => ["=", ":="].includes(part.text));
  return sign?.parent?.parts.find((part) => part.start >= sign.end);
}

/** Whether a local that is declared after `from` is in scope at an offset. */
function hidesAt(root: TreeNode, { isLocal, noun, span, nameSpan }: FileSymbol, from: number, offset: number): boolean {
  if (!isLocal || nameSpan.start < from || span.end > offset) return false;
  const holders = root.at(nameSpan.start).lineage();
  const scope = holders.find((node) =>
    noun === "parameter"
      ? isClosure(node)
      : /^(block|match_arm|(for|if|while)_(statement|expression))$/.test(node.kind),
  );
  return scope !== undefined && offset < scope.end;
}

async function objectToChangedValue(context: DraftContext, profile: ServerProfile, inlining: Inlining): Promise<void> {
  const { snapshot, draft } = context;
  const { symbol, uses, chosen, removesDeclaration } = inlining;
  const root = profile.grammar && treeOf(profile.grammar, snapshot.document(symbol.path));
  const value = root && initializerOf(root, symbol);
  if (!root || !value) return;
  const interference = await Interference.of(context, profile, symbol.path);
  const statement = statementOf(value);
  const block = statement.parent ?? statement;
  const later = block.parts.filter((node) => node.start >= statement.end);
  const write = later.flatMap(nodesIn).find((node) => isWrite(node) && namesWrittenBy(node).includes(symbol.name));
  const symbols = await symbolsOf(context, symbol.path);
  const names = nodesIn(value).flatMap(({ kind, text, previous }) =>
    kind === "identifier" && previous?.text !== "." ? text : [],
  );
  const quote = ({ text }: TreeNode): string => text.replace(/\s+/g, " ").slice(0, 60);

  const reasonAt = async ({ offset }: Place): Promise<string | undefined> => {
    const use = root.at(offset);
    if (write) return `${quote(write)} changes the variable`;
    const hiding = symbols.all.find(
      (other) => names.includes(other.name) && hidesAt(root, other, statement.end, offset),
    );
    if (hiding) return `${hiding.name} means another variable here`;
    const runs = runsWithin(use, block);
    const isMovedOnce = runs === "once" && uses.length === 1 && removesDeclaration;
    if (hasEffect(value) && !isMovedOnce) return "its value may have an effect, which would not happen exactly once";
    const isDeferred = use.lineage().some((node) => isClosure(node) && node.start >= statement.end);
    const between =
      runs === "repeatedly"
        ? later.filter(({ start }) => isDeferred || start <= offset)
        : codeBefore(use, block).filter(({ start }) => start >= statement.end);
    const obstacle =
      (await interference.findConflict(between, value)) ??
      (interference.acts(value) ? between.flatMap(jumpsIn)[0] : undefined);
    return obstacle && `its value would be computed after ${quote(obstacle)}, and not before`;
  };
  const places: Citation[] = [];
  for (const use of chosen) {
    const reason = await reasonAt(use);
    if (reason) places.push({ ...use, reason });
  }
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `Inlining ${symbol.name} could change what the program does.`,
    remedy: "Keep the variable.",
    places,
  });
}
