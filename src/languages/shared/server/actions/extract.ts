// Extracts through a server's code action. The server makes up a name, so a checked rename follows it.
//
//   return price * 12 / 100        tax := price * 12
//                                  return tax / 100

import type { FileSymbol } from "../../../../model/file-symbols.js";
import type { Target } from "../../../../model/target.js";
import type { ChangeSet } from "../../../../plan/change-set.js";
import { Draft } from "../../../../plan/draft.js";
import { MortiseError } from "../../../../workspace/errors.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { Context, DraftContext } from "../../../api/language.js";
import type { ExtractRequest, Refactoring } from "../../../api/refactorings.js";
import { symbolsOf, targetAt } from "../../../api/symbols.js";
import { treeOf } from "../../tree/tree.js";
import { assertValidName } from "../names.js";
import type { ServerProfile } from "../profile.js";
import { findRebindings } from "../rebindings.js";
import { serverRename } from "../rename.js";
import { runCodeAction, warnOfBehaviour } from "./code-action.js";
import { codeBefore, hasEffect, isClosure, mayFail, nodesIn, runsWithin, statementOf } from "./evaluation.js";
import { Interference } from "./interference.js";
import { changedLines, Rehearsal } from "./rehearsal.js";

const BEFORE_PARAMETERS = /[\p{ID_Continue}$]+(?=\()/gu;
const BEFORE_VALUE = /[\p{ID_Continue}$]+(?=\s*=[^=])/gu;

/** `mend` puts right what the server is known to get wrong in the declaration that it made. */
export function serverExtract(
  profile: ServerProfile,
  mend?: (context: Context, extracted: FileSymbol) => Promise<ChangeSet>,
): Refactoring<ExtractRequest> {
  return async (context, request) => {
    const { kind, selection, name } = request;
    const { spec } = profile;
    const title = profile.extractActions?.[kind];
    if (!title) {
      throw new MortiseError("E_NOT_SUPPORTED", `${spec.name} cannot extract a ${kind}. Choose another kind.`);
    }
    assertValidName(profile, name);
    if (kind !== "function") await objectToHoisting(context, profile, request);

    const rehearsal = new Rehearsal(context);
    const remedy = kind === "function" ? "Select whole statements of one block." : "Select one whole expression.";
    await runCodeAction(rehearsal, spec, { span: selection, title, goal: `extract this as a ${kind}`, remedy });
    let placeholder = await findPlaceholder(context, rehearsal.context, profile, request);
    if (mend && placeholder.symbol) {
      rehearsal.apply(await mend(rehearsal.context, placeholder.symbol));
      placeholder = await findPlaceholder(context, rehearsal.context, profile, request);
    }
    if (placeholder.name !== name) await renamePlaceholder(context, rehearsal, profile, request, placeholder);
    rehearsal.finish();

    const { draft } = context;
    // Only the new name can take a mention over. The rename has compared those on the lines that are rewritten.
    draft.boundNames.add(name);
    draft.boundFiles = new Set([selection.path]);
    draft.affected = new Set();
    warnOfBehaviour(draft);
  };
}

/** Servers put the variable before its statement, whatever guards the expression or runs before it. */
async function objectToHoisting(context: DraftContext, profile: ServerProfile, request: ExtractRequest): Promise<void> {
  const { snapshot, draft } = context;
  const { selection } = request;
  if (!profile.grammar) return;
  const interference = await Interference.of(context, profile, selection.path);
  const expression = treeOf(profile.grammar, snapshot.document(selection.path)).covering(selection);
  const statement = statementOf(expression);
  const runs = runsWithin(expression, statement);
  const varies = hasEffect(expression) || interference.changes(statement, expression);
  const isDeferred = expression.lineage().some((node) => isClosure(node) && node.start >= statement.start);
  const readsNames = nodesIn(expression).some((node) => node.kind.endsWith("identifier"));
  const canFail = mayFail(expression);
  const earlier = await interference.findConflict(codeBefore(expression, statement), expression);
  const reason =
    (runs === "repeatedly" &&
      (varies || (isDeferred && readsNames)) &&
      "it is evaluated again and again here, and would be only once") ||
    (runs !== "once" &&
      (hasEffect(expression) || canFail) &&
      "it is evaluated only under a condition here, and would always be") ||
    (earlier && `it would run before ${earlier.text.slice(0, 60)}, and now runs after it`);
  if (!reason) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "A variable would change when the expression is evaluated.",
    remedy: "Extract a function instead.",
    places: [{ path: selection.path, offset: selection.start, reason }],
  });
}

async function findPlaceholder(
  before: Context,
  after: Context,
  { spec, grammar }: ServerProfile,
  { kind, selection: { path } }: ExtractRequest,
): Promise<Target> {
  const [old, text] = [before.snapshot.text(path), after.snapshot.text(path)];
  if (grammar) {
    const [known, symbols] = [await symbolsOf(before, path), await symbolsOf(after, path)];
    const added = changedLines(text, old);
    const symbol = symbols.all.find(
      ({ qualifiedName, nameSpan, isImport, kind: symbolKind }) =>
        !isImport &&
        ["Function", "Method"].includes(symbolKind) === (kind === "function") &&
        symbols.withQualifiedName(qualifiedName).length > known.withQualifiedName(qualifiedName).length &&
        added.some(({ start, end }) => start <= nameSpan.start && nameSpan.start < end),
    );
    if (symbol) return targetAt(symbol);
  } else {
    // Such an outline has no locals. The new name is the one that the file lacked, and now declares and uses.
    for (const { 0: word, index } of text.matchAll(kind === "function" ? BEFORE_PARAMETERS : BEFORE_VALUE)) {
      const isNew = findWord(old, word).length === 0 && findWord(text, word).length >= 2;
      const site = { path, start: index, end: index + word.length };
      if (isNew)
        return { name: word, kind: "Variable", site, symbol: undefined, atDeclaration: true, resolvedVia: "position" };
    }
  }
  throw new MortiseError(
    "E_UNSAFE_REFACTORING",
    `${spec.name} declared no new ${kind} for this selection. Select other code.`,
  );
}

async function renamePlaceholder(
  { draft }: DraftContext,
  rehearsal: Rehearsal,
  profile: ServerProfile,
  { name, selection }: ExtractRequest,
  target: Target,
): Promise<void> {
  const before = rehearsal.context;
  const renaming = new Draft(before.snapshot);
  await serverRename(profile)({ ...before, draft: renaming }, { target, newName: name, keepExportedName: false });
  rehearsal.apply(renaming.changes);
  const files = [...(renaming.boundFiles ?? [])];
  const rebound = await findRebindings(profile, { before, after: rehearsal.context }, renaming, files);
  const reasons = [...rebound.map(({ reason }) => reason), ...renaming.objections.map(({ problem }) => problem)];
  if (reasons.length === 0) return;
  draft.object({
    name: "E_NAME_CONFLICT",
    problem: `The name ${name} would clash with another, or hide it.`,
    remedy: "Choose another name.",
    places: reasons.map((reason) => ({ path: selection.path, offset: selection.start, reason })),
  });
}
