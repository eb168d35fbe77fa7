// Mocks and variants of a module, which must offer the same names as it does.

import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { parseFile } from "../../compiler/parse.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { linkFiles } from "../../modules/resolution.js";
import { twinsIn } from "../../modules/twins.js";
import { layoutOf } from "../../projects/layouts.js";
import { nameChildOf, walk } from "../../syntax/nodes.js";
import { type Exposed, keyOf, spellingIn, withBarrels } from "./exposed.js";
import { importersOf } from "./importers.js";

const MOCK_CALL = /\b(mock|doMock|module|unstable_mockModule|setMock)\s*\(/;

export function inTwins(
  search: GapSearch,
  { subject, path, exported, isSpelled, isInner }: Exposed,
  removed: ReadonlySet<string>,
): void {
  const twins = twinsIn(search.snapshot, layoutOf(search));
  const { name, change, site } = subject;
  for (const twin of twins.of(path)) {
    if (twin.kind === "snapshot" || removed.has(keyOf(twin.path, name))) continue;
    if (twin.kind === "conditional target" && isSpelled) inUsersOfTwin(search, subject, twin.path);
    const place = spellingIn(search, twin.path, isSpelled ? name : exported);
    if (
      !place ||
      (!isInner && !exportEntriesOf(parseFile(search, twin.path)).some((each) => each.exported === exported))
    )
      continue;
    if (change !== "removed") {
      const message = `${twin.path} stands in for ${path} as a ${twin.kind}, or the reverse, and has ${name} too.`;
      search.gap(subject, { code: "twin_file", message, path: twin.path, span: place });
    } else if (twins.placeOf(path).kind !== undefined || twin.kind === "conditional target") {
      // The uses of a variant are those of the module that the compiler sees. What a variant has too much does no harm.
      const message = `${path} is loaded in the place of ${twin.path}, which keeps ${name}.`;
      search.gap(subject, { code: "twin_file", message, path, span: site });
    }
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
  const mayMock = (text = ""): boolean =>
    changed.some(({ subject }) => subject.change === "moved" || text.includes(subject.name)) && MOCK_CALL.test(text);
  const files = layoutOf(search).sources.filter((file) => mayMock(search.snapshot.tryDocument(file)?.text));
  for (const { path, kind, node, targets, start, end } of linkFiles(search, files).flatMap(
    ({ references }) => references,
  )) {
    if (kind !== "mock" || !ts.isCallExpression(node) || !MOCK_CALL.test(`${nameChildOf(node.expression)?.getText()}(`))
      continue;
    const factory = node.arguments[1];
    for (const { subject, path: home, isInner } of changed) {
      const isDirect = targets.includes(home);
      const place = factory && keyIn(search, path, factory, subject.name);
      if (place && (isDirect || targets.some((target) => withBarrels(search, home).has(target)))) {
        const message = `A mock of ${home} gives its own ${subject.name}.`;
        search.gap(subject, {
          code: "twin_file",
          message,
          path,
          span: place,
          remedy: "Change the mock in the same way.",
        });
      } else if (isDirect && !isInner && !factory && /^(moved|inlined)$/.test(subject.change)) {
        const message = `The mock of ${home} would no longer cover ${subject.name}.`;
        search.gap(subject, {
          code: "twin_file",
          message,
          path,
          span: { start, end },
          remedy: "Check what the test mocks.",
        });
      }
    }
  }
}

function keyIn(search: GapSearch, path: string, factory: ts.Node, name: string): ReturnType<typeof spellingIn> {
  let found: ReturnType<typeof spellingIn>;
  walk(factory, (node) => {
    const key = ts.isObjectLiteralExpression(node.parent) || ts.isClassElement(node) ? nameChildOf(node) : undefined;
    if (key?.getText().replace(/["']/g, "") === name) found ??= spellingIn(search, path, name, key);
  });
  return found;
}
