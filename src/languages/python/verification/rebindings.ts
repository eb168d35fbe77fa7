// Compares what each name means before and after a step, by Python's rules of scope and through imports. It asks no
// server, so attributes are left to the type check.

import type { Place } from "../../../plan/change-set.js";
import type { Citation, Draft } from "../../../plan/draft.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Comparison } from "../../api/verifier.js";
import { carriedOver, keyOf } from "../../shared/server/destination.js";
import { type Project, projectOf, type SourceFile } from "../projects/project.js";
import { areAlike } from "../semantics/scopes/alike.js";
import { type Origin, originsOf } from "../semantics/scopes/origins.js";
import type { Occurrence } from "../syntax/names.js";
import { statementOf } from "../syntax/nodes.js";

export function findScopeRebindings({ before, after }: Comparison, draft: Draft, files: readonly string[]): Citation[] {
  const { changes } = draft;
  const [old, fresh] = [projectOf(before.snapshot), projectOf(after.snapshot)];
  const sources = new Set(fresh.sources);
  const written = [...changes.writtenSpans()].filter(({ path }) => sources.has(path));
  const arrivals = written.flatMap((span) => namesIn(fresh, span));
  const names = new Set([...draft.boundNames, ...arrivals.map(({ occurrence }) => occurrence.name)]);
  const isWritten = (origin: Origin): boolean =>
    typeof origin !== "string" &&
    written.some(({ path, start, end }) => path === origin.path && start <= origin.offset && origin.offset < end);

  const found: Citation[] = [];
  const followed = new Set<Occurrence>();
  for (const file of files.filter((path) => old.sources.includes(path)).map((path) => old.file(path))) {
    const uses = [...names].flatMap((name) => file.names.named(name)).sort((a, b) => a.start - b.start);
    for (const use of uses.filter(({ access }) => access === "read")) {
      const had = originsOf(file, use.variable);
      const kept = new Set(had.flatMap((each) => carriedOver(changes, each)).map(keyOf));
      for (const place of changes.placesAfter({ path: file.path, offset: use.start })) {
        const home = sources.has(place.path) ? fresh.file(place.path) : undefined;
        const now = home?.names.at(home.root.at(place.offset));
        if (!home || !now) continue;
        followed.add(now);
        const has = originsOf(home, now.variable);
        if (had.length === 0 || has.length === 0 || has.some((each) => kept.has(keyOf(each)))) continue;
        if (had.every((x) => has.some((y) => areAlike([old, x], [fresh, y])))) continue;
        // A new parameter or assignment may carry a variable's value, where the use or its assignment was moved.
        const isRelayed = isWritten(place) || had.some((each) => typeof each !== "string" && changes.isEditedAt(each));
        if (!isRelayed || !has.some(isWritten)) found.push(file.cite(use, reasonFor(fresh, use.name, has)));
      }
    }
  }

  // Text without a trace, such as an inlined body, comes from what the step replaced or was aimed at.
  const models = [
    ...files.flatMap((path) => changes.editedSpans(path).map(({ start, end }) => ({ path, start, end }))),
    ...draft.subjects.map(({ site }) => old.file(site.path).span(statementOf(old.file(site.path).root.covering(site)))),
  ].flatMap((span) => (old.sources.includes(span.path) ? namesIn(old, span) : []));
  for (const { file, occurrence } of arrivals) {
    if (occurrence.access !== "read" || followed.has(occurrence)) continue;
    const alike = models.filter((model) => model.occurrence.name === occurrence.name);
    const has = originsOf(file, occurrence.variable);
    const had = alike.map((model) => originsOf(model.file, model.occurrence.variable));
    const kept = new Set(
      had
        .flat()
        .flatMap((each) => carriedOver(changes, each))
        .map(keyOf),
    );
    const isSame = has.some((each) => isWritten(each) || kept.has(keyOf(each)));
    if (alike[0] && !isSame && [has, ...had].every((origins) => origins.length > 0))
      found.push(alike[0].file.cite(alike[0].occurrence, reasonFor(fresh, occurrence.name, has)));
  }
  return found;
}

function namesIn(project: Project, span: FileSpan): { file: SourceFile; occurrence: Occurrence }[] {
  const file = project.file(span.path);
  return file.names.within(span).map((occurrence) => ({ file, occurrence }));
}

function reasonFor({ snapshot }: Project, name: string, [origin]: readonly Origin[]): string {
  const describe = ({ path, offset }: Place): string =>
    offset < 0 ? `the module ${path}` : `the declaration at ${path}:${snapshot.document(path).lineAt(offset)}`;
  if (origin === `builtins.${name}`) return `${name} would mean a built-in, or nothing`;
  return `${name} would mean ${typeof origin === "object" ? describe(origin) : origin}`;
}
