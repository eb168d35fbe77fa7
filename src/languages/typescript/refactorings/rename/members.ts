import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { Citation } from "../../../../plan/draft.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../language.js";
import { findMeetings } from "../../bindings/flows.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import { occurrencesOf, type References, widenSearch } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";
import { Trials } from "../../trials.js";

/** Above this much dependent source, only the files that name the member or something that holds it are searched. */
const FULL_SEARCH_BYTES = 1_500_000;

/** The language calls these by name, with no call in the source to follow. */
const PROTOCOL_METHODS = ["toString", "valueOf", "toJSON", "then"];

/**
 * Adds to the family the members that meet it by shape alone, and objects where it would newly meet one that has the
 * new name. Returns the files that were searched, which are also those that the rename can break.
 */
export async function followShapes(context: DraftContext, references: References, newName: string): Promise<string[]> {
  const { name, family, isFileLocal } = references;
  if (isFileLocal) return [];
  const view = viewOf(context);
  const searched = new Set<string>();
  const meetings = [];
  // A member that joins the family brings its own users along.
  for (
    let files = filesToSearch(view, references);
    files.length > 0;
    files = filesToSearch(view, references).filter((file) => !searched.has(file))
  ) {
    await context.task.checkpoint(`Following values with a ${name} through ${files.length} files`);
    for (const file of files) searched.add(file);
    for (const meeting of findMeetings(view, files, [name, newName])) {
      meetings.push(meeting);
      const [given, wanted] = [meeting.source.get(name), meeting.target.get(name)];
      if (given && wanted) family.link([...given, ...wanted]);
    }
    widenSearch(view, references);
  }

  const places: Citation[] = meetings
    .filter(({ source, target }) =>
      [[source, target] as const, [target, source] as const].some(
        ([ours, theirs]) => family.includes(ours.get(name) ?? []) && theirs.has(newName),
      ),
    )
    .map(({ place }) => ({ ...place, reason: `a type with ${name} meets one that has ${newName}` }));
  if (places.length > 0) {
    context.draft.object({
      name: "E_NAME_CONFLICT",
      problem: `Renamed to ${newName}, the member would receive or fill another of that name.`,
      remedy: "Choose another name.",
      places,
    });
  }
  return [...searched];
}

function filesToSearch({ graph, layout, snapshot }: CompilerView, references: References): string[] {
  const homes = references.family.members.flatMap(({ path }) => path ?? []);
  const dependents = [...graph.dependentsOf(homes)]
    .filter((file) => layout.ownerOf(file) && snapshot.tryDocument(file))
    .sort();
  if (dependents.reduce((bytes, file) => bytes + (snapshot.sizeOf(file) ?? 0), 0) <= FULL_SEARCH_BYTES)
    return dependents;
  const words = new Set([references.name, ...occurrencesOf(references).flatMap(holderNamesOf)]);
  return [...new Set([...words].flatMap((word) => [...findMentions(snapshot, dependents, word).keys()]))].sort();
}

/** The name of the top-level declaration around an occurrence. */
function holderNamesOf({ node }: Occurrence): string[] {
  const statement = ts.findAncestor(
    node,
    ({ parent }) => parent && (ts.isSourceFile(parent) || ts.isModuleBlock(parent)),
  );
  const declarations =
    statement && ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : [statement ?? node];
  return declarations.map(nameChildOf).flatMap((name) => (name && ts.isIdentifier(name) ? [name.text] : []));
}

export function objectToProtocolNames({ draft }: DraftContext, { name, origin }: References, newName: string): void {
  const method = PROTOCOL_METHODS.find((each) => each === name || each === newName);
  if (method === undefined) return;
  const type = origin.project.checker.getTypeAtLocation(origin.node);
  if (!(type.flags & TypeFlags.Any) && type.getNonNullableType().getCallSignatures().length === 0) return;
  draft.object({
    name: method === name ? "E_UNSAFE_REFACTORING" : "E_NAME_CONFLICT",
    problem: `JavaScript calls a method named ${method} by itself, so ${method === name ? "losing" : "gaining"} that name changes what the program does.`,
    remedy: "Keep that name out of the rename, or pass force if this is what you want.",
    places: [{ path: origin.path, offset: origin.start, reason: `${name} would become ${newName}` }],
  });
}

/**
 * A string such as the one in `pluck(user, "name")` names the member only if the types say so. So the rename is
 * tried without them, and each string that the compiler then refuses is renamed too.
 */
export async function followKeyStrings(
  context: DraftContext,
  { candidates }: References,
  newName: string,
): Promise<void> {
  const { changes } = context.draft;
  const strings = candidates.filter(({ node, local }) => isQuoted(node) && local.length === 0);
  if (strings.length === 0) return;
  const { errors } = await new Trials(context).run(
    changes,
    strings.map(({ path }) => path),
  );
  const refused = strings.filter(({ path, node }) =>
    blamedStarts(node)
      .flatMap((offset) => changes.placesAfter({ path, offset }))
      .some(({ offset }) => errors.some((error) => error.path === path && error.start === offset)),
  );
  for (const occurrence of refused) changes.replace(occurrence, newName);
}

/** Where the compiler may report a string that does not fit: at the string, or at what it is a part of. */
function blamedStarts(literal: ts.Node): number[] {
  const { parent } = literal;
  let whole: ts.Node | undefined = nameChildOf(ts.isJsxExpression(parent) ? parent.parent : parent);
  if (ts.isBinaryExpression(parent)) whole = parent;
  if (ts.isLiteralTypeNode(parent)) whole = ts.findAncestor(parent, (node) => !ts.isUnionTypeNode(node.parent));
  return [literal.getStart(), ...(whole ? [whole.getStart()] : [])];
}
