import * as ts from "typescript/ast";
import type { Citation } from "../../../../plan/draft.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../language.js";
import { findMeetings } from "../../bindings/flows.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import { occurrencesOf, type References, widenSearch } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";

/** Above this much dependent source, only the files that name the member or something that holds it are searched. */
const FULL_SEARCH_BYTES = 1_500_000;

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

const NAMESPACE_IMPORT = /(?<=\*\s*as\s+)[\w$]+(?=\s+from\b)|[\w$]+(?=\s*=\s*require\()/g;

/**
 * An export is a member too, of its module, where a user hands that on whole. That matters only where some member
 * or string has the name. It errs towards yes.
 */
export function mayActAsMember({ graph, snapshot }: CompilerView, references: References): boolean {
  const { candidates, isFileLocal } = references;
  if (isFileLocal || !candidates.some(({ isMember, node }) => isMember || isQuoted(node))) return false;
  const exporters = new Set(occurrencesOf(references).map(({ path }) => path));
  for (const path of exporters)
    for (const importer of graph.importersOf(path))
      if (/\bexport\s*\*/.test(snapshot.text(importer))) exporters.add(importer);
  return [...new Set([...exporters].flatMap((path) => graph.importersOf(path)))].some((path) => {
    const text = snapshot.text(path);
    return [...text.matchAll(NAMESPACE_IMPORT)].some(([name]) => {
      const asValue = `^(?![ \\t]*(?:/?\\*|//)).*(?<![\\w$]|[^.]\\.)${name.replaceAll("$", "\\$")}[ \\t]*(?:[,;)\\]}[]|$)`;
      return new RegExp(asValue, "m").test(text);
    });
  });
}
