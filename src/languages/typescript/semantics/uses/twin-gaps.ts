// Mocks and variants of a module, which must offer the same names as it does.

import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import { parseFile } from "../../compiler/parse.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { CHECK_MOCKS, exportsOfMock, findMocks, findReadsInTests } from "../../modules/mocks.js";
import { linkFiles } from "../../modules/resolution.js";
import { findStubs } from "../../modules/stub-tables.js";
import { type Twin, twinsIn } from "../../modules/twins.js";
import { isQuoted, nameChildOf, nameSpanOf, nodeAt, unwrap, walk } from "../../syntax/nodes.js";
import { type Exposed, keyOf, resultOf, spellingIn, staysExported, withBarrels } from "./exposed.js";
import { importersOf, isImportedByProgram } from "./importers.js";
import { isInType } from "./loaded-exports.js";

export function inTwins(
  search: GapSearch,
  { subject, path, exported, isSpelled, isInner }: Exposed,
  removed: ReadonlySet<string>,
): void {
  const twins = twinsIn(search);
  const { name, change, site } = subject;
  const isSeen = (twin: Twin): boolean => twin.kind === "platform variant" && isImportedByProgram(search, twin.path);
  for (const twin of twins.of(path)) {
    if (twin.kind === "snapshot" || removed.has(keyOf(twin.path, name))) continue;
    if (
      !isInner &&
      search.changes.touches(twin.path) &&
      !staysExported(search, twin.path, exported) &&
      change !== "signature"
    )
      continue;
    if (twin.kind === "conditional target" && isSpelled) inUsersOfTwin(search, subject, twin.path);
    const isDefault = !isSpelled && exported === "default";
    const place = isDefault
      ? { path: twin.path, start: 0, end: 0 }
      : spellingIn(search, twin.path, isSpelled ? name : exported);
    // `module.exports = fake` may give any name.
    const mayExport = (each: { exported: string }): boolean => each.exported === exported || each.exported === "=";
    if (!place || (!isInner && !exportEntriesOf(parseFile(search, twin.path)).some(mayExport))) continue;
    if (change !== "removed") {
      const message = `${twin.path} stands in for ${path} as a ${twin.kind}, or the reverse, and has ${isDefault ? "a default export" : name} too.`;
      search.gap(subject, { code: "twin_file", message, path: twin.path, span: place });
    } else if (twins.placeOf(path).kind !== undefined || twin.kind === "conditional target" || isSeen(twin)) {
      // The uses of a variant are those of the module that the compiler sees. What a variant has too much does no harm.
      const message = `${path} is loaded in the place of ${twin.path}, which keeps ${name}.`;
      search.gap(subject, { code: "twin_file", message, path, span: site });
    }
  }
}

/** Whatever takes the place of a destination must offer what moves there too. */
export function inTwinsOfDestination(search: GapSearch, subject: SymbolSubject): void {
  const { change, name, destination } = subject;
  if (change !== "moved" || destination === undefined || !search.snapshot.isFile(destination)) return;
  const result = resultOf(search);
  const users = importersOf(result, destination).filter(
    (file) => findWord(result.snapshot.text(file), name).length > 0,
  );
  if (users.length === 0 || isInType(search, subject)) return;
  for (const { path, kind } of twinsIn(search).of(destination)) {
    const message = `${path} is a ${kind} of ${destination}, or the reverse, and would lack ${name}.`;
    if (kind !== "snapshot" && !search.changes.touches(path)) search.gap(subject, { code: "twin_file", message, path });
  }
  const stem = baseName(
    twinsIn(search)
      .placeOf(destination)
      .stem.replace(/\/index$/, ""),
  );
  const mocks = findMocks(search, (text) => text.includes(stem));
  for (const mock of mocks.filter(({ targets }) => targets.includes(destination))) {
    const { path, factory, start, end } = mock;
    const keepsRealCode = exportsOfMock(mock).some(({ properties }) => properties.some(ts.isSpreadAssignment));
    const mocksSource = mocks.some((each) => each.path === path && each.targets.includes(subject.site.path));
    if (mocksSource ? !factory : keepsRealCode) continue;
    const message = `This mock of ${destination} would now cover ${name}.`;
    search.gap(subject, { code: "twin_file", message, path, span: { start, end }, remedy: CHECK_MOCKS });
  }
}

/** Imports are resolved to one of a specifier's conditional targets, and another may be the one that has the name. */
function inUsersOfTwin(search: GapSearch, subject: SymbolSubject, twin: string): void {
  if (findWord(search.snapshot.tryDocument(twin)?.text ?? "", subject.name).length > 0) return;
  const users = importersOf(search, twin).filter((path) => search.snapshot.text(path).includes(subject.name));
  for (const { path, references } of linkFiles(search, users)) {
    const byName = references.find(({ specifier, targets }) => !specifier.startsWith(".") && targets.includes(twin));
    const span = byName && spellingIn(search, path, subject.name);
    const message = `"${byName?.specifier}" leads to ${subject.site.path} under some conditions, and was not followed there.`;
    if (span && !search.changes.touches(path)) search.gap(subject, { code: "twin_file", message, path, span });
  }
}

/** `vi.mock("./mail.js", () => ({ send }))` gives the module's exports anew, and no compiler ties the two. */
export function inMockFactories(search: GapSearch, exposed: readonly Exposed[]): void {
  const changed = exposed.filter(
    ({ subject, isSpelled }) => isSpelled && /^(renamed|moved|inlined|searched)$/.test(subject.change),
  );
  if (changed.length === 0) return;
  const mayMatter = (text: string): boolean =>
    changed.some(({ subject }) => /^(moved|inlined)$/.test(subject.change) || text.includes(subject.name));
  for (const { path, factory, targets, start, end } of findMocks(search, mayMatter)) {
    for (const { subject, path: home, isInner } of changed) {
      const isDirect = targets.includes(home);
      const isOfBarrel = (): boolean => targets.some((target) => withBarrels(search, home).has(target));
      const place = factory && keyIn(search, path, factory, subject.name);
      if (place && (isDirect || isOfBarrel())) {
        const message = `A mock of ${home} gives its own ${subject.name}.`;
        search.gap(subject, {
          code: "twin_file",
          message,
          path,
          span: place,
          remedy: "Change the mock in the same way.",
        });
      } else if (!isInner && !factory && losesCover(search, subject, path)) {
        // What moves is still passed on by its barrel, but what is inlined is not.
        if (!isDirect && !(subject.change === "inlined" && isOfBarrel())) continue;
        const message = `The mock of ${isDirect ? home : targets[0]} would no longer cover ${subject.name}.`;
        search.gap(subject, { code: "twin_file", message, path, span: { start, end }, remedy: CHECK_MOCKS });
      }
    }
  }
}

export function inStubs(search: GapSearch, exposed: readonly Exposed[]): void {
  const changed = exposed.filter(({ subject, isSpelled }) => isSpelled && subject.change !== "removed");
  for (const { path, target, value } of changed.length > 0 ? findStubs(search) : []) {
    for (const { subject, path: home } of changed) {
      const span = keyIn(search, path, value, subject.name);
      const message = `A stub of ${target} gives its own ${subject.name}.`;
      if (span && withBarrels(search, home).has(target))
        search.gap(subject, { code: "twin_file", message, path, span, remedy: "Change the stub in the same way." });
    }
  }
}

/** What a test reads from `jest.requireActual("./mail.js")` and the like, which have no type of the module. */
export function inReadsOfTests(search: GapSearch, exposed: readonly Exposed[]): void {
  const lost = exposed.filter(({ isSpelled, isInner }) => isSpelled && !isInner);
  for (const { path, targets, name, key } of findReadsInTests(
    search,
    lost.map(({ exported }) => exported),
  )) {
    for (const { subject, path: home, exported } of lost) {
      if (exported !== name || !targets.some((target) => withBarrels(search, home).has(target))) continue;
      const span = { path, ...nameSpanOf(key) };
      const message = `This test reads ${name} from ${home}, where no type ties the two.`;
      if (!search.isEdited(span)) search.gap(subject, { code: "twin_file", message, path, span });
    }
  }
}

/** A move that edits a test has mocked its destination there too, or says that it could not. */
function losesCover(search: GapSearch, subject: SymbolSubject, test: string): boolean {
  const { change, site } = subject;
  if (change === "moved") return !search.changes.touches(test);
  if (change !== "inlined" || isInType(search, subject)) return false;
  // An automatic mock keeps strings and numbers as they are.
  const { parent } = nodeAt(parseFile(search, site.path), site.start);
  const value = ts.isVariableDeclaration(parent) && parent.initializer && unwrap(parent.initializer);
  return !value || !(isQuoted(value) || ts.isNumericLiteral(value));
}

function keyIn(search: GapSearch, path: string, factory: ts.Node, name: string): ReturnType<typeof spellingIn> {
  let found: ReturnType<typeof spellingIn>;
  walk(factory, (node) => {
    const key = ts.isObjectLiteralExpression(node.parent) || ts.isClassElement(node) ? nameChildOf(node) : undefined;
    if (key?.getText().replace(/["']/g, "") === name) found ??= spellingIn(search, path, name, key);
  });
  return found;
}
