import { ImplementationRequest, ReferencesRequest, RenameRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../../../lsp/server-view.js";
import { readWorkspaceEdit } from "../../../../lsp/workspace-edit.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { Context, DraftContext } from "../../../api/language.js";
import { readLocations } from "../answers.js";
import { narrowSplices } from "../narrow-edits.js";
import type { ServerProfile } from "../profile.js";

/** The declarations that must keep one signature with a function, and all uses of them. */
export async function familyOf(context: DraftContext, profile: ServerProfile, symbol: FileSymbol): Promise<Place[]> {
  const { snapshot, draft } = context;
  const { spec } = profile;
  const declaration = { path: symbol.path, offset: symbol.nameSpan.start };
  const { own, inLibraries } = await declarationsTiedTo(context, profile, symbol);
  if (inLibraries.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `An interface ties ${symbol.name} to a library, whose parameters cannot change.`,
      remedy: "Keep its parameters as they are.",
      places: inLibraries,
    });
  }
  const places = await mentionsOfAll(context, profile, symbol.name, own);
  // A rename reaches what a method overrides, which references need not. For a constructor it reaches too far.
  if (symbol.kind === "Method") {
    const server = await openServer(context, spec);
    const params = { ...server.at(declaration), newName: `${symbol.name}Reordered` };
    const edit = await server.tryRequest(RenameRequest.type, params);
    for (const [path, splices] of readWorkspaceEdit(server, edit ?? {}).splices) {
      places.push(...narrowSplices(snapshot.document(path), splices).map(({ start }) => ({ path, offset: start })));
    }
  }
  return unique(places);
}

/**
 * A declaration, its variants for other builds, and the methods that an interface ties it to. gopls answers for a
 * method with the interfaces that it serves.
 */
export async function declarationsTiedTo(
  context: Context,
  { spec, variantsOf }: ServerProfile,
  symbol: FileSymbol,
): Promise<{ own: Place[]; inLibraries: Citation[] }> {
  const server = await openServer(context, spec);
  const first = [
    { path: symbol.path, offset: symbol.nameSpan.start },
    ...((await variantsOf?.(context, symbol)) ?? []),
  ];
  const found = new Map(first.map((place) => [keyOf(place), place]));
  const inLibraries = new Map<string, Citation>();
  for (const place of symbol.kind === "Method" ? found.values() : []) {
    const { items } = readLocations(server, await server.tryRequest(ImplementationRequest.type, server.at(place)));
    for (const { path, start: offset, document, isExternal } of items) {
      if (!document.text.startsWith(symbol.name, offset)) continue;
      if (isExternal)
        inLibraries.set(keyOf(place), { ...place, reason: `it matches ${document.preview(offset, 100)}` });
      else found.set(keyOf({ path, offset }), { path, offset });
    }
  }
  return { own: [...found.values()], inLibraries: [...inLibraries.values()] };
}

/** The declarations and their references. A call of a constructor need not spell its name. */
export async function mentionsOfAll(
  context: Context,
  { spec }: ServerProfile,
  name: string,
  declarations: readonly Place[],
): Promise<Place[]> {
  const server = await openServer(context, spec);
  const places = [...declarations];
  for (const each of declarations) {
    const params = { ...server.at(each), context: { includeDeclaration: true } };
    // A variant may be in a file that no build here includes, which makes the plan partial.
    const { items } = readLocations(server, await server.tryRequest(ReferencesRequest.type, params));
    for (const { path, start, end, document } of items.filter(({ isExternal }) => !isExternal))
      places.push({ path, offset: start + (findWord(document.text.slice(start, end), name)[0] ?? 0) });
  }
  return unique(places);
}

function keyOf({ path, offset }: Place): string {
  return `${path}:${offset}`;
}

function unique(places: readonly Place[]): Place[] {
  return [...new Map(places.map((place) => [keyOf(place), place])).values()];
}
