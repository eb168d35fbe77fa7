// Renames the same export in the files that stand in for its module, and in the factories that mock it.
//
//   mail.ts              export function send() {}              export function post() {}
//   __mocks__/mail.ts    export const send = vi.fn();           export const post = vi.fn();
//   mail.test.ts         vi.mock("./mail", () => ({ send }))    vi.mock("./mail", () => ({ post: send }))

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { findPageImports } from "../../modules/embedded-imports.js";
import { exportEntriesOf, namesDeclaredBy } from "../../modules/export-entries.js";
import { loadedFilesIn } from "../../modules/loaded-files.js";
import { exportsOfMock, findMocks, findReadsInTests, propertyOf } from "../../modules/mocks.js";
import { twinsIn } from "../../modules/twins.js";
import { occurrenceAt, occurrencesOf } from "../../semantics/bindings/references.js";
import { searchUses, type Uses } from "../../semantics/uses/search.js";
import { assignmentIn, nameChildOf, nameSpanOf, walk } from "../../syntax/nodes.js";
import { isRespelled, respell } from "./respell.js";

/** Call it last: it adds to the files that the draft has the verifier check. */
export function renameInTwins(context: DraftContext, uses: Uses, newName: string): void {
  if (uses.references.isFileLocal || uses.renaming?.keepsExportedName) return;
  const { draft } = context;
  const { view, name } = uses;
  const twins = twinsIn(context);
  const homes = new Set(uses.exports.map(({ path }) => path));
  const wanted = [...homes].map((path) => ({ path, keys: [name] }));
  for (const declaration of uses.references.origin.isMember ? uses.declarations : []) {
    const path = view.spanOf(declaration)?.path;
    if (path !== undefined) wanted.push({ path, keys: keysTo(declaration) });
  }
  for (const { path, keys } of wanted) {
    for (const twin of twins.of(path).filter(({ kind }) => kind !== "snapshot")) {
      const node =
        view.snapshot.tryDocument(twin.path)?.text.includes(name) && nameAtKeys(view.open(twin.path).sourceFile, keys);
      const origin = node && occurrenceAt(view, { path: twin.path, offset: nameSpanOf(node).start });
      if (!origin || isRespelled(draft.changes, origin)) continue;
      const { references, exports } = searchUses(view, origin);
      // What a twin takes from a library, or declares by assignment, stays a gap.
      if (references.family.members.length === 0 || references.family.members.some((each) => each.path === undefined))
        continue;
      for (const each of occurrencesOf(references))
        if (!isRespelled(draft.changes, each)) respell(draft.changes, each, references.family, newName);
      draft.subjects.push({
        kind: "symbol",
        change: "renamed",
        name,
        newName,
        site: { path: twin.path, ...nameSpanOf(node) },
        isTwin: true,
      });
      for (const each of references.candidates) if (draft.affected !== "dependents") draft.affected.add(each.path);
      for (const each of references.candidates) draft.boundFiles?.add(each.path);
      for (const each of exports) if (each.name === name) homes.add(each.path);
    }
  }
  if (homes.size === 0) return;
  renameInMocks(context, homes, name, newName);
  renameHandlers(context, homes, name, newName);
  for (const { key, hasAlias, targets } of findPageImports(context, name))
    if (targets.some((target) => homes.has(target)))
      draft.changes.replace(key, hasAlias ? newName : `${newName} as ${name}`);
}

function renameInMocks(context: DraftContext, homes: ReadonlySet<string>, name: string, newName: string): void {
  const { changes, affected } = context.draft;
  const isOfHome = ({ targets }: { targets: string[] }): boolean => targets.some((target) => homes.has(target));
  const given = findMocks(context, (text) => text.includes(name))
    .filter(isOfHome)
    .flatMap((mock) =>
      exportsOfMock(mock).flatMap((literal) => {
        const property = propertyOf(literal, name);
        const key = property && nameChildOf(property);
        return key && !propertyOf(literal, newName) ? { path: mock.path, key } : [];
      }),
    );
  for (const { path, key } of [...given, ...findReadsInTests(context, [name]).filter(isOfHome)]) {
    const span = { path, ...nameSpanOf(key) };
    if (changes.editedSpans(path).some(({ start }) => start === span.start)) continue;
    const renamed = { text: newName, origin: { path, offset: span.start } };
    const { parent } = key;
    const isShorthand =
      ts.isShorthandPropertyAssignment(parent) || (ts.isBindingElement(parent) && !parent.propertyName);
    changes.replace(span, isShorthand ? [renamed, ": ", changes.copyOf(span)] : renamed);
    if (affected !== "dependents") affected.add(path);
  }
}

/** `handler: src/jobs.run` in the config of a host of functions. */
function renameHandlers(context: DraftContext, homes: ReadonlySet<string>, name: string, newName: string): void {
  const { changes } = context.draft;
  for (const { naming } of [...homes].flatMap((home) => loadedFilesIn(context).of(home))) {
    if (naming?.handler !== name || !naming.isLiteral) continue;
    changes.replace({ path: naming.path, start: naming.end + 1, end: naming.end + 1 + name.length }, newName);
  }
}

/** The names from the top of a file down to a declaration, as `Mailer`, `send`. */
function keysTo(declaration: ts.Node): string[] {
  const keys: string[] = [];
  for (let node = declaration; node.parent; node = node.parent) {
    const isNamed = node === declaration || !ts.isExpression(node);
    const key = isNamed ? nameChildOf(node)?.getText().replace(/["']/g, "") : undefined;
    if (key !== undefined) keys.unshift(key);
  }
  return keys;
}

function nameAtKeys(sourceFile: ts.SourceFile, keys: readonly string[]): ts.Node | undefined {
  const [top] = keys;
  const entry = exportEntriesOf(sourceFile).find(
    ({ exported, local }) => exported === top || (keys.length > 1 && local === top),
  );
  if (!entry) return undefined;
  if (keys.length === 1) {
    const { node } = entry;
    const assigned = assignmentIn(node)?.left;
    return ts.isExportSpecifier(node) || assigned || node !== entry.statement
      ? nameChildOf(assigned ?? node)
      : namesDeclaredBy(node).find(({ text }) => text === top);
  }
  let found: ts.Node | undefined;
  walk(sourceFile, (node) => {
    const isMember = ts.isClassOrTypeElement(node) || ts.isObjectLiteralElement(node) || ts.isEnumMember(node);
    if (isMember && nameChildOf(node) && String(keysTo(node)) === String(keys)) found ??= nameChildOf(node);
    return !ts.isBlock(node);
  });
  return found;
}
