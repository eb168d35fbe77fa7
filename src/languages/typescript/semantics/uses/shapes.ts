import fs from "node:fs";
import * as ts from "typescript/ast";
import { findMentions } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { hasModifier, nameChildOf } from "../../syntax/nodes.js";
import { type Erasure, findMeetings, type Meeting } from "../bindings/flows.js";
import type { Occurrence } from "../bindings/occurrences.js";
import { occurrencesOf, type References, widenSearch } from "../bindings/references.js";
import { filesWithHolder } from "./holder-files.js";

/** Above this much dependent source, the files that name the member or something that holds it are searched first. */
const FULL_SEARCH_BYTES = 1_500_000;

/** How far into the members of two types to look, where a missed meeting would fail to compile, and where it would not. */
const [SHALLOW, DEEP] = [6, 12];

/** Where the types that have a member meet others. */
export interface Shapes {
  /** The files that were searched. */
  files: readonly string[];
  meetings: readonly Meeting[];
  erasures: readonly Erasure[];
  /** The dependents that were not searched. A meeting there is of required members, so the checker sees it break. */
  skipped: readonly string[];
  /** Types nest deeper than was followed, and a meeting down there could break without an error. */
  isCut: boolean;
}

export const NO_SHAPES: Shapes = { files: [], meetings: [], erasures: [], skipped: [], isCut: false };

/** Adds to the family the members that meet it by shape alone. The meetings include those with `newName`. */
export function followShapes(view: CompilerView, references: References, newName = ""): Shapes {
  if (references.isFileLocal || isPrivate(references)) return NO_SHAPES;
  const names = [references.name, newName];
  const mayBeSilent = (): boolean => hasOptionalRival(view, references, newName);
  const depth = mayBeSilent() ? DEEP : SHALLOW;
  let shapes = search(view, references, names, false, depth);
  if (shapes.skipped.length > 0 && (mayBeSilent() || isOptionalInLibrary(references, names)))
    shapes = search(view, references, names, true, depth);
  return { ...shapes, isCut: shapes.isCut && depth === DEEP && mayBeSilent() };
}

function search(view: CompilerView, references: References, names: string[], isFull: boolean, depth: number): Shapes {
  const { name, family } = references;
  const searched = new Set<string>();
  const meetings: Meeting[] = [];
  let erasures: Erasure[] = [];
  let isCut = false;
  // A member that joins the family brings its own users along.
  for (;;) {
    const homes = family.members.flatMap(({ path }) => path ?? []);
    const rest = filesWithHolder(view, references, [...homes, ...homesOfFilled(references)]).filter(
      (file) => !searched.has(file),
    );
    const files =
      isFull || isSmall(view, [...searched, ...rest]) ? rest : thatNameHolder(view, occurrencesOf(references), rest);
    if (files.length === 0) return { files: [...searched], meetings, erasures, skipped: rest, isCut };
    for (const file of files) searched.add(file);
    const found = findMeetings(view, files, names, depth);
    isCut ||= found.isCut;
    erasures = erasures.concat(found.erasures);
    for (const meeting of found.meetings) {
      meetings.push(meeting);
      const [given, wanted] = [meeting.source.get(name), meeting.target.get(name)];
      if (given && wanted) family.link([...given, ...wanted]);
    }
    widenSearch(view, references);
  }
}

/** A subclass may fill an optional member wherever its base is handed on, in files that never see the subclass. */
function homesOfFilled(references: References): string[] {
  const hasBase = ({ node: { parent } }: Occurrence): boolean =>
    ts.isClassElement(parent) &&
    ts.isClassLikeDeclaration(parent.parent) &&
    parent.parent.heritageClauses?.[0]?.token === ts.SyntaxKind.ExtendsKeyword;
  if (!occurrencesOf(references).some(hasBase)) return [];
  return rivalsOf(references).flatMap((each) =>
    isOptional(each.node.getSourceFile().text, each.end) ? each.path : [],
  );
}

function isOptional(text: string, end: number): boolean {
  return /^["']?\?\s*[:(<;=]/.test(text.slice(end, end + 8));
}

/** The erasures in the files that can see these members, which are not of the family. */
export function erasuresAround(view: CompilerView, members: readonly Occurrence[], searched: Shapes): Erasure[] {
  const known = new Set(searched.files);
  const rest = [...view.graph.dependentsOf(members.map(({ path }) => path))].filter(
    (file) => !known.has(file) && view.layout.ownerOf(file) && view.snapshot.tryDocument(file),
  );
  const files = isSmall(view, rest) ? rest : thatNameHolder(view, members, rest);
  const names = members.slice(0, 1).map(({ node }) => node.text);
  return [...searched.erasures, ...findMeetings(view, files, names, SHALLOW).erasures];
}

function isSmall({ snapshot }: CompilerView, files: readonly string[]): boolean {
  return files.reduce((sum, file) => sum + (snapshot.sizeOf(file) ?? 0), 0) <= FULL_SEARCH_BYTES;
}

/** JavaScript is always searched, since no error would show there. */
function thatNameHolder(
  { snapshot }: CompilerView,
  members: readonly Occurrence[],
  files: readonly string[],
): string[] {
  const words = new Set(members.flatMap((each) => [each.node.text, ...holderNamesOf(each)]));
  const naming = new Set([...words].flatMap((word) => [...findMentions(snapshot, files, word).keys()]));
  return files.filter((file) => naming.has(file) || isJavaScript(file));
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

/** A private member fits no other type's. */
function isPrivate({ family: { members } }: References): boolean {
  return (
    members.length > 0 &&
    members.every(({ handle }) => {
      const node = handle.resolve() as ts.Node | undefined;
      return node !== undefined && hasModifier(node, ts.SyntaxKind.PrivateKeyword);
    })
  );
}

/** The other members of the same name, where they are declared. */
export function rivalsOf({ candidates, family }: References): Occurrence[] {
  return candidates.filter((each) => declaresMember(each) && !family.includes([...each.local, ...each.outer]));
}

function declaresMember({ node, isMember, shorthand }: Occurrence): boolean {
  const isName = nameChildOf(node.parent) === node && !ts.isPropertyAccessExpression(node.parent);
  return isName && (isMember || shorthand === "property");
}

/** Whether it could meet another member, where one of the two may be absent. Only such a meeting breaks silently. */
function hasOptionalRival(view: CompilerView, references: References, newName: string): boolean {
  const { snapshot, layout } = view;
  const declared = references.candidates.filter(declaresMember);
  return (
    (rivalsOf(references).length > 0 && declared.some(({ path, end }) => isOptional(snapshot.text(path), end))) ||
    [...findMentions(snapshot, layout.sources, newName)].some(([path, offsets]) =>
      offsets.some((offset) => isOptional(snapshot.text(path), offset + newName.length)),
    )
  );
}

function isOptionalInLibrary({ origin }: References, names: readonly string[]): boolean {
  const declarations = names.flatMap((name) => (name ? [` ${name}?`, `\t${name}?`] : []));
  return origin.project.program.getSourceFileNames().some((file) => {
    if (!/\/node_modules\/|\/lib\.[\w.]*d\.ts$/.test(file) || !fs.existsSync(file)) return false;
    const bytes = fs.readFileSync(file);
    return declarations.some((text) => bytes.includes(text));
  });
}
