// A snapshot may record a name that the build derives from what a step changes, without spelling that:
//
//   <div class="Loader__Frame-sc-5z440p-0" />          <p data-v-7ba5bd90="" />

import * as ts from "typescript/ast";
import { pathOfSubject, type Subject, type SymbolSubject } from "../../../../plan/subject.js";
import type { GapSearch } from "../../../api/gaps.js";
import { parseFile } from "../../compiler/parse.js";
import { realSnapshots } from "../../components/virtual-files.js";
import { STYLE_SCOPES, type StyleScope } from "../../frameworks/style-scopes.js";
import { twinsIn } from "../../modules/twins.js";
import { layoutOf } from "../../projects/layouts.js";
import { nodeAt } from "../../syntax/nodes.js";
import { testsThatLoad } from "./importers.js";

const REMEDY = "After applying, update the snapshots with the test runner, and check that only such names changed.";

export function inSnapshots(search: GapSearch, subjects: readonly Subject[]): void {
  for (const subject of subjects) {
    const file = pathOfSubject(subject);
    const cause = causeOf(subject);
    const scopes = STYLE_SCOPES.filter(({ files, madeFrom }) => cause && madeFrom.includes(cause) && files.test(file));
    const styled = scopes.filter((scope) => isDeclaredBy(search, subject, scope));
    for (const path of styled.length > 0 ? snapshotsThatRender(search, file) : []) {
      const text = search.snapshot.tryDocument(path)?.text ?? "";
      const [found] = styled.flatMap(({ tool, printed }) =>
        [...text.matchAll(printed)]
          .filter(([made]) => cause !== "name" || made.split(/-|__/).includes((subject as SymbolSubject).name))
          .map(({ 0: made, index: start }) => ({ tool, made, span: { start, end: start + made.length } })),
      );
      if (!found) continue;
      const message = `${found.tool} makes names such as ${found.made}, which this change to ${file} may alter.`;
      search.gap(subject, { code: "twin_file", message, remedy: REMEDY, path, span: found.span });
    }
  }
}

function causeOf({ kind, change }: Subject): StyleScope["madeFrom"][number] | undefined {
  if (kind !== "symbol") return kind === "file" && change === "moved" ? "path" : undefined;
  if (change === "renamed") return "name";
  return change === "searched" || change === "signature" ? undefined : "order";
}

function isDeclaredBy(search: GapSearch, subject: Subject, { declared }: StyleScope): boolean {
  const file = pathOfSubject(subject);
  const written = realSnapshots.get(search.snapshot) ?? search.snapshot;
  if (!declared.test(written.tryDocument(file)?.text ?? "")) return false;
  if (subject.kind !== "symbol") return true;
  const declaration = layoutOf(search).ownerOf(file) && nodeAt(parseFile(search, file), subject.site.start).parent;
  return !!declaration && ts.isVariableDeclaration(declaration) && declared.test(declaration.getText());
}

/** The snapshot files, and the tests with inline ones, of all tests that load a file. */
function snapshotsThatRender(search: GapSearch, file: string): string[] {
  return testsThatLoad(search, file).flatMap((test) => [
    ...(search.snapshot.tryDocument(test)?.text.includes("InlineSnapshot") ? [test] : []),
    ...twinsIn(search)
      .of(test)
      .flatMap(({ kind, path }) => (kind === "snapshot" ? path : [])),
  ]);
}
