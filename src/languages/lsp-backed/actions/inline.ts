// Inlines through a server's code actions: all uses at once where it can, else one use after the other.
//
//   let rate = base * 2;           charge(base * 2);
//   charge(rate);

import type { FileSymbol } from "../../../model/file-symbols.js";
import { declarationOf } from "../../../model/target.js";
import { ChangeSet, type Place } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { Context, DraftContext } from "../../language.js";
import { inPlaceOrder } from "../../navigation.js";
import type { InlineRequest, Refactoring } from "../../refactorings.js";
import { symbolsOf } from "../../symbols.js";
import { type TreeNode, treeOf } from "../../tree-sitter/tree.js";
import { cutDeclarations } from "../declaration-text.js";
import { ServerNavigator } from "../navigator.js";
import type { ServerProfile } from "../profile.js";
import { guardMentions } from "../sources.js";
import { textKindAt } from "../text-kinds.js";
import { runCodeAction, warnOfBehaviour } from "./code-action.js";
import { hasEffect, isEffect, isWrite, nodesIn, readsState, runsWithin, statementOf } from "./evaluation.js";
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

export function serverInline(profile: ServerProfile): Refactoring<InlineRequest> {
  return async (context, request) => {
    const { spec, description } = profile;
    const { symbol, kind, uses, chosen, removesDeclaration } = await readInlining(context, profile, request);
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
      if (unused && description) {
        const changes = new ChangeSet(rehearsal.context.snapshot);
        cutDeclarations(changes, description, unused.path, [unused.span]);
        rehearsal.apply(changes);
      }
    } else {
      const remedy = all ? "It inlines all uses at once: set inline_all." : "Edit it with text_edit_plan.";
      throw new MortiseError("E_NOT_SUPPORTED", `${spec.name} cannot inline this use of a ${kind}. ${remedy}`);
    }
    rehearsal.finish();
    warnOfBehaviour(context.draft, spec);
  };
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
  const isEvery = target.atDeclaration || inlineAll === true;
  const chosen = isEvery ? uses : [{ path: target.site.path, offset: target.site.start }];
  const removesDeclaration = target.atDeclaration ? inlineAll !== false : isEvery;
  const inlining = { symbol, kind, uses, chosen, removesDeclaration } as const;
  if (kind === "variable") objectToChangedValue(context, profile, inlining);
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

function objectToChangedValue({ snapshot, draft }: DraftContext, { grammar }: ServerProfile, inlining: Inlining): void {
  const { symbol, uses, chosen, removesDeclaration } = inlining;
  const root = grammar && treeOf(grammar, snapshot.document(symbol.path));
  const value = root && initializerOf(root, symbol);
  if (!root || !value) return;
  const statement = statementOf(value);
  const block = statement.parent ?? statement;
  const later = nodesIn(block).filter((node) => node.start >= statement.end);
  const names = new Set(nodesIn(value).flatMap((node) => (node.children.length === 0 ? node.text : [])));
  const written = (node: TreeNode): string[] => node.parts[0]?.text.match(/[\p{ID_Continue}$]+/gu) ?? [];
  const writes = later.filter(isWrite);

  const reasonAt = ({ offset }: Place): string | false | undefined => {
    const runs = runsWithin(root.covering({ start: offset, end: offset + 1 }), block);
    const mayPrecede = (node: TreeNode): boolean => runs === "repeatedly" || node.end <= offset;
    const write = writes.find((node) =>
      written(node).some((name) => name === symbol.name || (names.has(name) && mayPrecede(node))),
    );
    if (write) return `${write.text.slice(0, 60)} changes the variable or what it was computed from`;
    const isMovedOnce = runs === "once" && uses.length === 1 && removesDeclaration;
    if (hasEffect(value) && !isMovedOnce) return "its value may have an effect, which would not happen exactly once";
    const mayChangeValue = (node: TreeNode): boolean =>
      hasEffect(value) ||
      (!isWrite(node) && nodesIn(node).some((part) => part.children.length === 0 && names.has(part.text)));
    const isSensitive = hasEffect(value) || readsState(value);
    const between = isSensitive && later.find((node) => isEffect(node) && node.end <= offset && mayChangeValue(node));
    return between && `its value would be computed after ${between.text.slice(0, 60)}, and not before`;
  };
  const places = chosen.flatMap((use) => {
    const reason = reasonAt(use);
    return reason ? [{ ...use, reason }] : [];
  });
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `Inlining ${symbol.name} could change what the program does.`,
    remedy: "Keep the variable.",
    places,
  });
}
