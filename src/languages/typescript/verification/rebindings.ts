import * as ts from "typescript/ast";
import type { ChangeSet, Place } from "../../../plan/change-set.js";
import type { Citation, Draft } from "../../../plan/draft.js";
import { baseName } from "../../../workspace/paths.js";
import type { Comparison } from "../../api/verifier.js";
import { viewOf } from "../compiler/compiler.js";
import type { CompilerView } from "../compiler/view.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { bindingsOfStatement, topLevelStatementOf } from "../modules/import-bindings.js";
import { useOf, variableOf } from "../scopes/variables.js";
import type { DeclarationRef } from "../semantics/bindings/declaration-refs.js";
import { findOccurrences, type Occurrence } from "../semantics/bindings/occurrences.js";
import { nameChildOf, nameSpanOf } from "../syntax/nodes.js";

/** Follows each occurrence of the draft's bound names into the result, and cites those that mean something else there. */
export async function findRebindings(
  comparison: Comparison,
  draft: Draft,
  files: readonly string[],
): Promise<Citation[]> {
  const { changes, boundNames } = draft;
  const [before, after] = [viewOf(comparison.before), viewOf(comparison.after)];
  const occurrencesOf = (view: CompilerView, name: string, paths: Iterable<string>): Occurrence[] => {
    const all = findOccurrences(view, name, paths);
    if (!draft.boundVariables.has(name)) return all;
    return all
      .filter(({ node }) => variableOf(node) ?? useOf(node))
      .map((each) => ({ ...each, meanings: each.meanings.slice(0, 1) }));
  };
  const followed = [...boundNames]
    .flatMap((name) => occurrencesOf(before, name, files))
    .filter(isCode)
    .map((occurrence) => ({
      occurrence,
      places: changes.placesAfter({ path: occurrence.path, offset: occurrence.start }),
    }));

  const filesAfter = new Set(followed.flatMap(({ places }) => places.map(({ path }) => path)));
  const occurrencesAfter = new Map(
    [...boundNames]
      .flatMap((name) => occurrencesOf(after, name, filesAfter))
      .map((each) => [placeKey({ path: each.path, offset: each.start }), each]),
  );
  const declarations = new DeclarationTracker(changes, before, after);
  return followed.flatMap(({ occurrence, places }) => {
    const successors = places.flatMap((place) => occurrencesAfter.get(placeKey(place)) ?? []);
    if (isRequiredAnew(occurrence, successors)) return [];
    const reason = successors.length > 0 ? declarations.compare(occurrence, successors) : undefined;
    return reason ? [{ path: occurrence.path, offset: occurrence.start, reason }] : [];
  });
}

/** A link in a doc comment changes no behaviour. In JavaScript the tags that give types do. */
function isCode({ node }: Occurrence): boolean {
  if (!(node.flags & ts.NodeFlags.JSDoc)) return true;
  return (
    Boolean(node.flags & ts.NodeFlags.JavaScriptFile) && ts.findAncestor(node, ts.isJSDocTypeExpression) !== undefined
  );
}

const TYPE_ONLY = [ts.SyntaxKind.InterfaceDeclaration, ts.SyntaxKind.TypeAliasDeclaration];
const VALUE_ONLY = [ts.SyntaxKind.VariableDeclaration, ts.SyntaxKind.BindingElement, ts.SyntaxKind.FunctionDeclaration];

/** A type and a value of one name are one symbol to the compiler, but neither changes the other. */
function canCoexist({ meanings: [own = []] }: Occurrence, { handle }: DeclarationRef): boolean {
  const isOnly = (kinds: ts.SyntaxKind[]): boolean =>
    own.length > 0 && own.every((ref) => kinds.includes(ref.handle.kind));
  return (
    (TYPE_ONLY.includes(handle.kind) && isOnly(VALUE_ONLY)) || (VALUE_ONLY.includes(handle.kind) && isOnly(TYPE_ONLY))
  );
}

/** The compiler takes `const a = require("x").a` for a variable, though moved code imports it anew like any name. */
function isRequiredAnew(occurrence: Occurrence, successors: readonly Occurrence[]): boolean {
  const importOf = ({ node }: Occurrence): string | undefined => {
    const name = variableOf(node)?.declarations[0];
    const binding = name && bindingsOfStatement(topLevelStatementOf(name)).find((each) => each.name === name);
    return binding && `${baseName(binding.specifier)} ${binding.imported}`;
  };
  const { local, meanings } = occurrence;
  const isVariable =
    local[0]?.handle.kind === ts.SyntaxKind.VariableDeclaration && meanings[0]?.[0]?.key === local[0].key;
  const imported = isVariable ? importOf(occurrence) : undefined;
  return imported !== undefined && successors.every((each) => importOf(each) === imported);
}

function placeKey({ path, offset }: Place): string {
  return `${path}@${offset}`;
}

/** Recognises a declaration of the earlier state in the later one. */
class DeclarationTracker {
  readonly #changes: ChangeSet;
  readonly #before: CompilerView;
  readonly #after: CompilerView;

  constructor(changes: ChangeSet, before: CompilerView, after: CompilerView) {
    this.#after = after;
    this.#changes = changes;
    this.#before = before;
  }

  /** What is wrong, if the successors do not lead to exactly what the occurrence led to. */
  compare(occurrence: Occurrence, successors: readonly Occurrence[]): string | undefined {
    const expected = occurrence.meanings.map((meaning) => meaning.flatMap((ref) => this.#identitiesAfter(ref)));
    // The step rewrote the declaration without tracing it, so there is nothing to recognise.
    if (expected.some((identities, side) => identities.length === 0 && occurrence.meanings[side]?.length))
      return undefined;

    const actual = new Map(
      successors.flatMap(({ meanings }) => meanings.flat()).map((ref) => [this.#identityOf(ref), ref]),
    );
    const allowed = new Set(expected.flat());
    const name = successors.at(-1)?.node.text;
    const [, stranger] =
      [...actual].find(([identity, ref]) => !allowed.has(identity) && !canCoexist(occurrence, ref)) ?? [];
    const isLost = expected.some(
      (identities) => identities.length > 0 && !identities.some((identity) => actual.has(identity)),
    );
    if (!stranger) return isLost ? `${name} would no longer lead to its declaration` : undefined;

    // Code that moves to another project may see more declarations of a global such as `Map`.
    const isForeign = ({ path }: DeclarationRef): boolean => path === undefined;
    if (!isLost && allowed.size > 0 && [...actual.values()].every(isForeign)) return undefined;

    const other = this.#describe(stranger);
    if (isLost || allowed.size === 0) return `${name} would mean ${other}`;
    return `${name} would override, implement or merge with ${other}`;
  }

  #identitiesAfter(ref: DeclarationRef): string[] {
    if (ref.path === undefined || !this.#changes.touches(ref.path)) return [ref.key];
    const place = namePlaceOf(ref);
    return place ? this.#changes.placesAfter(place).map(placeKey) : [];
  }

  /** Node numbers shift in an edited file, so a declaration there goes by the position of its name. */
  #identityOf(ref: DeclarationRef): string {
    const place = ref.path !== undefined && this.#changes.produces(ref.path) ? namePlaceOf(ref) : undefined;
    return place ? placeKey(place) : ref.key;
  }

  #describe(ref: DeclarationRef): string {
    const node = ref.handle.resolve();
    if (ref.path === undefined || !node) {
      const path = this.#before.pathOf(ref.handle.path);
      return `the declaration in ${path ?? ref.handle.path.replace(/.*\//, "")}`;
    }
    const isComponent = virtualCodeIn(this.#after.snapshot, ref.path) !== undefined;
    const { line, character } = node
      .getSourceFile()
      .getLineAndCharacterOfPosition(namePlaceOf(ref)?.offset ?? node.pos);
    return `the declaration at ${ref.path}:${line + 1}${isComponent ? `:${character + 1}` : ""}`;
  }
}

/** Where a declaration's name starts, or the declaration itself if it has none. A module is at -1. */
export function namePlaceOf({ path, handle }: DeclarationRef): Place | undefined {
  const node = path === undefined ? undefined : (handle.resolve() as ts.Node | undefined);
  if (path === undefined || !node) return undefined;
  if (ts.isSourceFile(node)) return { path, offset: -1 };
  const named = ts.isBinaryExpression(node) ? node.left : node;
  const name = nameChildOf(named) ?? (ts.isElementAccessExpression(named) ? named.argumentExpression : named);
  return { path, offset: nameSpanOf(ts.isComputedPropertyName(name) ? name.expression : name).start };
}
