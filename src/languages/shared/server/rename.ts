// Renames a symbol through a language server, whose edit is taken as a proposal: the name is checked first, uses
// that it missed are added, and the verifier then compares where each mention of either name leads.

import { DefinitionRequest, RenameRequest as RenameMethod } from "vscode-languageserver-protocol";
import { openServer, type ServerView } from "../../../lsp/server-view.js";
import { addProposedEdit, type ProposedEdit, readWorkspaceEdit } from "../../../lsp/workspace-edit.js";
import type { Target } from "../../../model/target.js";
import type { ChangeSet, NewText, Place } from "../../../plan/change-set.js";
import type { Splice } from "../../../plan/replay.js";
import { MortiseError } from "../../../workspace/errors.js";
import { findMentions, findWord } from "../../../workspace/mentions.js";
import type { DraftContext } from "../../api/language.js";
import type { Refactoring, RenameRequest } from "../../api/refactorings.js";
import { symbolsOf } from "../../api/symbols.js";
import { guardMentions, sourcesOf } from "../text/sources.js";
import { likelyTextKindAt, textKindAt } from "../tree/text-kinds.js";
import { readLocations } from "./answers.js";
import { assertValidName } from "./names.js";
import { narrowSplices } from "./narrow-edits.js";
import type { ServerProfile } from "./profile.js";

const REASON_IS_CONFLICT = /conflict|shadow|already (exists|declare|define|use)|would (be )?hid|duplicate/i;

export function serverRename(profile: ServerProfile): Refactoring<RenameRequest> {
  return async (context, request) => {
    const { snapshot, draft, task } = context;
    const { target, newName } = request;
    checkRequest(profile, request);
    const sources =
      target.symbol?.isLocal && !isParameter(target) ? [target.site.path] : sourcesOf(snapshot, profile.spec);
    const mentions = findMentions(snapshot, sources, target.name);

    await task.checkpoint(`Finding the uses of ${target.name}`);
    const server = await openServer(context, profile.spec);
    const proposed = await propose(server, request);
    for (const [path, splices] of proposed.splices) {
      for (const splice of narrowSplices(snapshot.document(path), splices))
        respell(draft.changes, path, splice, request);
    }
    addProposedEdit(draft.changes, { ...proposed, splices: new Map() });
    assertDeclarationIsRenamed(context, server, target);
    const unresolved = await renameMissedUses(context, server, profile, request, mentions);
    await renameInBlindSpots(context, profile, request, unresolved, mentions.keys());
    objectToProtocolNames(context, profile, request);
    await profile.finishRename?.(context, request);

    const searched = new Set([...mentions.keys(), ...findMentions(snapshot, sources, newName).keys()]);
    draft.boundNames.add(target.name).add(newName);
    draft.boundFiles = searched;
    draft.affected = searched;
    await doubtUnresolved(context, profile, target, unresolved);
    if (sources.length > 1 || !target.symbol?.isLocal) guardMentions(context, profile.spec, [target.name, newName]);
  };
}

/** Callers in other files may pass it by name. */
function isParameter({ symbol }: Target): boolean {
  return symbol?.noun === "parameter";
}

function checkRequest(profile: ServerProfile, { target, newName, keepExportedName }: RenameRequest): void {
  assertValidName(profile, newName);
  if (newName === target.name) {
    throw new MortiseError("E_INVALID_NAME", `The symbol is already called ${newName}. Choose another name.`, {
      name: newName,
    });
  }
  if (keepExportedName) {
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      "keep_exported_name works only for TypeScript, JavaScript and Python. Leave it out, and add an alias with text_edit_plan.",
    );
  }
}

async function propose(server: ServerView, { target, newName }: RenameRequest): Promise<ProposedEdit> {
  const params = { ...server.at({ path: target.site.path, offset: target.site.start }), newName };
  try {
    return readWorkspaceEdit(server, (await server.request(RenameMethod.type, params)) ?? {});
  } catch (error) {
    if (error instanceof MortiseError && error.name === "E_OUTSIDE_WORKSPACE") {
      throw new MortiseError(
        "E_RENAME_REJECTED",
        `${target.name} is also declared or used outside the workspace, as by a library. Keep the name, or choose a root that holds that code too.`,
        { server: server.spec.name },
      );
    }
    if (!(error instanceof MortiseError) || typeof error.details.reason !== "string") throw error;
    const reason = error.details.reason.replace(/\s+/g, " ").replace(/\.$/, "");
    const isConflict = REASON_IS_CONFLICT.test(reason);
    throw new MortiseError(
      isConflict ? "E_NAME_CONFLICT" : "E_RENAME_REJECTED",
      `${server.spec.name} will not rename ${target.name} to ${newName}: ${reason}. ${isConflict ? "Choose another name, or first rename the other declaration." : "Mend that first, or choose another name."}`,
      { server: server.spec.name, reason },
    );
  }
}

/** Each name in the new text is traced to the old name that it stands for, so that its meaning can be compared. */
function respell(changes: ChangeSet, path: string, splice: Splice, { target, newName }: RenameRequest): void {
  const source = changes.snapshot.text(path);
  const isNameAt = (offset: number): boolean => offset >= 0 && source.startsWith(target.name, offset);
  let { start, end, text } = splice;
  // A shorthand is spelled out by an insertion beside it: `Point { x }` becomes `Point { y: x }`.
  if (start === end && findWord(text, newName).length > 0) {
    if (isNameAt(end)) [end, text] = [end + target.name.length, text + target.name];
    else if (isNameAt(start - target.name.length)) [start, text] = [start - target.name.length, target.name + text];
  }
  const isOneName = source.slice(start, end) === target.name;
  const pieces: NewText = text
    .split(/([\p{ID_Continue}$]+)/u)
    .map((piece) =>
      isOneName && [target.name, newName].includes(piece) ? { text: piece, origin: { path, offset: start } } : piece,
    );
  changes.replace({ path, start, end }, pieces);
}

/** A server that has not loaded the project answers with an empty edit. */
function assertDeclarationIsRenamed({ draft }: DraftContext, server: ServerView, { name, site }: Target): void {
  if (draft.changes.isEditedAt({ path: site.path, offset: site.start })) return;
  throw new MortiseError(
    "E_RENAME_REJECTED",
    `${server.spec.name} found nothing to rename for ${name} in ${site.path}. It may be declared outside the workspace, or the file may be in no project that builds.`,
    { server: server.spec.name, path: site.path },
  );
}

/**
 * Asks where each mention that the server left leads. One that leads to a renamed declaration is renamed too, as in
 * a file that is built only for another platform. Returns those that lead nowhere.
 */
async function renameMissedUses(
  { snapshot, draft }: DraftContext,
  server: ServerView,
  { grammar, isBlindSpot }: ServerProfile,
  request: RenameRequest,
  mentions: ReadonlyMap<string, number[]>,
): Promise<Place[]> {
  const { changes } = draft;
  const { name } = request.target;
  // After a shorthand is spelled out, the old name lives on there.
  const isRenamed = (place: Place): boolean => changes.isEditedAt(place) && changes.placesAfter(place).length === 1;
  const unresolved: Place[] = [];
  for (const [path, offsets] of mentions) {
    for (const offset of offsets) {
      const place = { path, offset };
      if (changes.isEditedAt(place) || textKindAt(grammar, snapshot.document(path), offset) !== "code") continue;
      const { items, warnings } = readLocations(
        server,
        await server.tryRequest(DefinitionRequest.type, server.at(place)),
      );
      // Asked about a member that it does not know, a server may answer with the call around it.
      const isMisled =
        snapshot.text(path).charAt(offset - 1) === "." &&
        items.every(({ document, start, end }) => start > 0 && !document.text.slice(start, end).includes(name));
      if (items.length + warnings.length === 0) unresolved.push(place);
      else if (isMisled && warnings.length === 0 && !isBlindSpot?.(snapshot.document(path), offset))
        unresolved.push(place);
      else if (items.length > 0 && items.every((item) => isRenamed({ path: item.path, offset: item.start }))) {
        respell(changes, path, { start: offset, end: offset + name.length, text: request.newName }, request);
      }
    }
  }
  return unresolved;
}

async function renameInBlindSpots(
  context: DraftContext,
  profile: ServerProfile,
  request: RenameRequest,
  unresolved: readonly Place[],
  files: Iterable<string>,
): Promise<void> {
  const { snapshot, draft } = context;
  const { name, symbol } = request.target;
  const hidden = unresolved.filter(({ path, offset }) => profile.isBlindSpot?.(snapshot.document(path), offset));
  if (hidden.length === 0 || symbol?.isLocal) return;
  for (const path of files) {
    const namesakes = (await symbolsOf(context, path)).matching(name).filter((each) => !each.isLocal && !each.isImport);
    if (namesakes.some(({ nameSpan }) => !draft.changes.isEditedAt({ path, offset: nameSpan.start }))) return;
  }
  for (const place of hidden) {
    const splice = { start: place.offset, end: place.offset + name.length, text: request.newName };
    respell(draft.changes, place.path, splice, request);
    draft.warn(
      "renamed_by_name",
      `${profile.spec.name} cannot resolve ${name} here. It is renamed by its spelling.`,
      place,
    );
  }
}

function objectToProtocolNames({ draft }: DraftContext, profile: ServerProfile, request: RenameRequest): void {
  const { target, newName } = request;
  const name = [target.name, newName].find((each) => profile.protocolNames?.test(each));
  if (name === undefined || !["Method", "Function"].includes(target.symbol?.kind ?? "")) return;
  draft.object({
    name: name === newName ? "E_NAME_CONFLICT" : "E_UNSAFE_REFACTORING",
    problem: `The language or its library calls ${name} by that name, so the rename may change what the program does.`,
    remedy: name === newName ? "Choose another name." : "Keep the name, and have it call a new function.",
    places: [{ path: target.site.path, offset: target.site.start, reason: `${target.name} is named here` }],
  });
}

/** A mention that leads nowhere, as in a macro or in code for another platform, may be a use. */
async function doubtUnresolved(
  context: DraftContext,
  profile: ServerProfile,
  target: Target,
  unresolved: Place[],
): Promise<void> {
  const { snapshot, draft } = context;
  const { symbol, name } = target;
  const scope = symbol?.isLocal ? symbol.parent?.span : undefined;
  for (const place of unresolved) {
    const { path, offset } = place;
    const document = snapshot.document(path);
    if (scope && (path !== symbol?.path || offset < scope.start || offset >= scope.end)) continue;
    if (draft.changes.isEditedAt(place) || likelyTextKindAt(profile.grammar, document, offset) !== "code") continue;
    const declared = (await symbolsOf(context, path)).withNameAt(offset);
    if (declared && !declared.isImport) continue;
    const message = `${name} is still mentioned in code that ${profile.spec.name} could not resolve: ${document.preview(offset, 100)}`;
    const remedy = "If it means what was renamed, mend it with text_edit_plan on this plan's base_plan_id.";
    draft.warn("leftover_mention", message, place);
    if (profile.findsOwnGaps) continue;
    draft.gaps.push({ code: "untyped_use", message, remedy, path, span: { start: offset, end: offset + name.length } });
  }
}
