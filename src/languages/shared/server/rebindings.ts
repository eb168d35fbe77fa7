import type * as lsp from "vscode-languageserver-protocol";
import { openServer, type ServerView } from "../../../lsp/server-view.js";
import type { Place } from "../../../plan/change-set.js";
import type { Citation, Draft } from "../../../plan/draft.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import type { Comparison } from "../../api/verifier.js";
import { textKindAt } from "../tree/text-kinds.js";
import { carriedOver, type Destination, keyOf } from "./destination.js";
import type { ServerProfile } from "./profile.js";
import { wordAt } from "./symbol-at.js";

const DEFINITION = "textDocument/definition";
const IMPLEMENTATION = "textDocument/implementation";
/** A method that newly overrides another changes no definition, but it does change one of these. */
const KINSHIP = [IMPLEMENTATION, "textDocument/declaration", "textDocument/references"];

/** One thing to ask about a mention, before the change and at each place where it is afterwards. */
interface Question {
  name: string;
  method: string;
  place: Place;
  placesAfter: Place[];
}

/** The mentions of `draft.boundNames` that would lead to a declaration to which they did not lead before. */
export async function findRebindings(
  profile: ServerProfile,
  { before, after }: Comparison,
  draft: Draft,
  files: readonly string[],
): Promise<Citation[]> {
  const asksImplementations = profile.mayGainImplementations?.(before, draft) ?? true;
  const questions = (await questionsAbout(profile, { before, after }, draft, files)).filter(
    ({ method }) => asksImplementations || method !== IMPLEMENTATION,
  );
  // All of one state first, since each change of state makes the server think again.
  const old = await answer(before, profile, questions, ({ place }) => [place]);
  const fresh = await answer(after, profile, questions, ({ placesAfter }) => placesAfter);

  return questions.flatMap(({ name, method, place }, index) => {
    const had = old[index] ?? [];
    const known = new Set(had.flatMap((each) => carriedOver(draft.changes, each)).map(keyOf));
    const gained = fresh[index]?.find((each) => !known.has(keyOf(each)));
    // Where the old declaration is rewritten without a trace, there is nothing to compare with.
    if (!gained || had.some((each) => carriedOver(draft.changes, each).length === 0)) return [];
    const relation = method === DEFINITION ? "would also or only mean the declaration" : "would be tied to the method";
    return [{ ...place, reason: `${name} ${relation} ${describe(after.snapshot, gained)}` }];
  });
}

async function questionsAbout(
  { grammar }: ServerProfile,
  { before, after }: Comparison,
  { boundNames, changes }: Draft,
  files: readonly string[],
): Promise<Question[]> {
  const spellingAt = ({ path, offset }: Place): string => {
    const span = wordAt(after.snapshot.document(path), offset);
    return after.snapshot.text(path).slice(span?.start ?? 0, span?.end ?? 0);
  };
  const questions: Question[] = [];
  for (const path of files) {
    const document = before.snapshot.document(path);
    for (const name of boundNames) {
      for (const offset of findWord(document.text, name)) {
        const place = { path, offset };
        const placesAfter = changes.placesAfter(place);
        // Two spellings are a shorthand that was spelled out: it had two meanings, and each now has one.
        const isComparable = new Set(placesAfter.map(spellingAt)).size === 1;
        if (!isComparable || textKindAt(grammar, document, offset) === "comment") continue;
        const isMethod = (await symbolsOf(before, path)).withNameAt(offset)?.kind === "Method";
        for (const method of [DEFINITION, ...(isMethod ? KINSHIP : [])]) {
          questions.push({ name, method, place, placesAfter });
        }
      }
    }
  }
  return questions;
}

async function answer(
  context: Context,
  { spec }: ServerProfile,
  questions: readonly Question[],
  placesOf: (question: Question) => Place[],
): Promise<Destination[][]> {
  if (questions.length === 0) return [];
  const server = await openServer(context, spec);
  const answers: Destination[][] = [];
  for (const question of questions) {
    const found: Destination[] = [];
    for (const place of placesOf(question)) found.push(...(await destinations(server, question.method, place)));
    answers.push(found);
  }
  return answers;
}

async function destinations(server: ServerView, method: string, place: Place): Promise<Destination[]> {
  if (method !== DEFINITION && !(await server.supports(method))) return [];
  const params = { ...server.at(place), context: { includeDeclaration: true } };
  const found = await server.tryRequest<lsp.Location | (lsp.Location | lsp.LocationLink)[]>(method, params);
  return [found ?? []].flat().flatMap((entry): Destination[] => {
    const [uri, range] =
      "targetUri" in entry ? [entry.targetUri, entry.targetSelectionRange] : [entry.uri, entry.range];
    const location = server.pathOf(uri) === undefined ? undefined : server.locate(uri, range);
    // Each process unpacks a library's source into a folder of its own.
    if (!location) return [`${uri.replace(/\?.*/, "").replace(/.*\//, "")}:${range.start.line + 1}`];
    // A module is declared by its file, whatever comes first in it.
    const isWholeFile = location.start === 0 && (location.end === 0 || range.end.line > 0);
    return [{ path: location.path, offset: isWholeFile ? -1 : location.start }];
  });
}

function describe(snapshot: Snapshot, destination: Destination): string {
  if (typeof destination === "string") return `in the library file ${destination}`;
  return `at ${destination.path}:${snapshot.document(destination.path).lineAt(Math.max(0, destination.offset))}`;
}
