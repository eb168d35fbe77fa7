import { Draft } from "../../../plan/draft.js";
import type { GapCode } from "../../../plan/gap.js";
import type { Subject, SymbolSubject } from "../../../plan/subject.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import { type GapFinder, GapSearch } from "../../api/gaps.js";
import type { Context } from "../../api/language.js";
import type { Problem, Verifier } from "../../api/verifier.js";
import { isSourceFile } from "../syntax/file-types.js";
import { FollowedChanges, projectChanges } from "./changes.js";
import { missesProp } from "./closed-props.js";
import { labelAt } from "./labels.js";
import { contains, toSource, toVirtualSpan } from "./positions.js";
import { type Projection, projectionOf } from "./projection.js";
import { citationInSource, gapInSource } from "./refactorings.js";
import { searchHyphenatedNames, searchOtherNames, searchUnmappedNames, searchUnmappedPaths } from "./unmapped.js";

/** TypeScript's syntax in a JavaScript file, which generated code uses. */
const NOT_JAVASCRIPT = /^80\d\d$/;

export function inVirtual<Inner extends Context>(context: Inner, projection: Projection | undefined): Inner {
  return projection ? { ...context, snapshot: projection.virtual } : context;
}

/** `files`, and the sources whose templates are among them. */
export function withOwners(projection: Projection | undefined, files: readonly string[]): string[] {
  const owners = files.flatMap((path) => (isSourceFile(path) ? [] : (projection?.codesFor(path) ?? [])));
  return [...new Set([...files, ...owners.map(({ path }) => path)])];
}

/** The errors that a user can act on, at their places in the files. */
export function errorsInSource<Found extends FileSpan & { code?: string | number | undefined }>(
  projection: Projection,
  errors: readonly Found[],
): Found[] {
  const seen = new Set<string>();
  return errors.flatMap((error) => {
    const code = projection.codeOf(error.path);
    if (!code) return error;
    const number = String(error.code).replace("TS", "");
    const isInTail = code.isGenerated(error.start);
    const isIgnored = code.ignoredErrors[isInTail ? "generated" : "script"].has(Number(number));
    const source = isIgnored || (isInTail && NOT_JAVASCRIPT.test(number)) ? undefined : toSource(projection, error);
    const key = `${number} ${source?.start} ${source?.path}`;
    return source && !seen.has(key) && seen.add(key) ? { ...error, ...source } : [];
  });
}

export function verifierOnVirtualCode(verifier: Verifier): Verifier {
  return {
    async dependentsOf({ before, after }, touched) {
      const [old, fresh] = [await projectionOf(before), await projectionOf(after)];
      const regenerated = fresh
        ? [...fresh.virtual.layer.files.keys()].filter((path) => !fresh.real.layer.files.has(path))
        : [];
      const comparison = { before: inVirtual(before, old), after: inVirtual(after, fresh) };
      return verifier.dependentsOf(comparison, [...touched, ...regenerated]);
    },

    async diagnose(context, files) {
      const projection = await projectionOf(context);
      if (!projection) return verifier.diagnose(context, files);
      // No step knows which files its edits make a framework read anew.
      const regenerated = projection.virtual
        .changes()
        .filter(({ path, exists }) => exists && context.snapshot.isListed(path) && projection.codeOf(path));
      const sources = withOwners(projection, [...files, ...regenerated.map(({ path }) => path)]);
      const { problems, gaps } = await verifier.diagnose(inVirtual(context, projection), sources);
      const unparsed = sources
        .flatMap((path) => projection.codeOf(path)?.errors ?? [])
        .map((error): Problem => ({ ...error, check: "syntax", code: "template" }));
      return {
        problems: [...unparsed, ...errorsInSource(projection, problems)],
        gaps: gaps.flatMap((gap) => gapInSource(projection, gap) ?? []),
      };
    },

    async findRebindings(comparison, draft, files) {
      const [before, after] = [await projectionOf(comparison.before), await projectionOf(comparison.after)];
      if (!before || !after) return (await verifier.findRebindings?.(comparison, draft, files)) ?? [];
      const changes = new FollowedChanges(draft.changes, before, after);
      const places = await verifier.findRebindings?.(
        { before: inVirtual(comparison.before, before), after: inVirtual(comparison.after, after) },
        Object.assign(new Draft(before.virtual), draft, { changes }),
        files,
      );
      return (places ?? [])
        .filter(({ path, offset }) => toSource(before, { path, start: offset, end: offset + 1 }))
        .map((place) => ({ ...citationInSource(before, place), reason: reasonInSource(after, place.reason) }));
    },
  };
}

/** A reason may name a line of generated code. */
function reasonInSource(projection: Projection, reason: string): string {
  return reason.replace(/ at (.+):(\d+):(\d+)$/, (_, path: string, line: string, character: string) => {
    const start = projection.virtual
      .document(path)
      .lspOffset({ line: Number(line) - 1, character: Number(character) - 1 });
    const source = toSource(projection, { path, start, end: start + 1 });
    return source ? ` at ${source.path}:${projection.real.document(source.path).lineAt(source.start)}` : ` in ${path}`;
  });
}

export function gapFinderOnVirtualCode(finder: GapFinder): GapFinder {
  const exposureOf: GapFinder["exposureOf"] = async (context, subject) => {
    const projection = await projectionOf(context);
    // The rename of a label searches for itself.
    if (isLabel(projection, subject)) return "local";
    return finder.exposureOf(
      inVirtual(context, projection),
      projection ? virtualSubject(projection, subject) : subject,
    );
  };
  return {
    ...finder,
    exposureOf,
    async ofSymbols(search, all) {
      const projection = await projectionOf(search);
      const subjects = all.filter((subject) => !isLabel(projection, subject));
      await searchVirtualCode(search, subjects, finder.ofSymbols);
      await searchOtherNames(search, subjects);
      await searchHyphenatedNames(search, subjects);
      await searchUnmappedNames(search, subjects, (subject) => exposureOf(search, subject));
    },
    async ofPaths(search, subjects) {
      await searchVirtualCode(search, subjects, finder.ofPaths);
      await searchUnmappedPaths(search, subjects);
    },
  };
}

function isLabel(projection: Projection | undefined, { site }: SymbolSubject): boolean {
  return labelAt(projection, { path: site.path, offset: site.start }) !== undefined;
}

function virtualSubject<Sought extends Subject>(projection: Projection, subject: Sought): Sought {
  return subject.kind === "symbol" ? { ...subject, site: toVirtualSpan(projection, subject.site) } : subject;
}

/** Whether it lies in a string, such as an inline template, that the generated code speaks for. */
function isFollowed(projection: Projection, span: FileSpan): boolean {
  const { followed = [], unmapped = [] } = projection.codeOf(span.path) ?? {};
  const holds = (part: Span): boolean => contains(part, span);
  return followed.some(holds) && !unmapped.some((part) => part.path === span.path && holds(part));
}

async function searchVirtualCode<Sought extends Subject>(
  search: GapSearch,
  subjects: readonly Sought[],
  find: (search: GapSearch, subjects: readonly Sought[]) => Promise<void>,
): Promise<void> {
  const projection = await projectionOf(search);
  if (!projection) return find(search, subjects);
  const inner = new GapSearch(inVirtual(search, projection), projectChanges(projection, search.changes));
  const asked = new Map<Subject, Sought>(subjects.map((subject) => [virtualSubject(projection, subject), subject]));
  await find(inner, [...asked.keys()] as Sought[]);
  const isStranger = (code: GapCode | undefined, subject: Subject, place: FileSpan): boolean =>
    code === "untyped_use" && missesProp(inner, projection, asked.get(subject) ?? subject, place);
  for (const objection of inner.objections)
    search.objections.push({
      ...objection,
      places: objection.places.map((each) => citationInSource(projection, each)),
    });
  const reworded = new Map<string, string>();
  for (const mention of inner.mentions) {
    const source = toSource(projection, mention);
    if (!source || isFollowed(projection, mention) || isStranger(mention.gap, mention.subject, mention)) continue;
    const preview = projection.real.document(source.path).preview(source.start, 100);
    const message = projection.codeOf(mention.path)
      ? mention.message.replace(/: .*/s, () => `: ${preview}`)
      : mention.message;
    reworded.set(mention.message, message);
    search.mentions.push({ ...mention, ...source, message, subject: asked.get(mention.subject) ?? mention.subject });
  }
  for (const { subject, ...found } of inner.gaps) {
    const place = found.span && { ...found.span, path: found.path };
    if (place && (isFollowed(projection, place) || isStranger(found.code, subject, place))) continue;
    const gap = gapInSource(projection, found);
    if (gap) search.gap(asked.get(subject) ?? subject, { ...gap, message: reworded.get(gap.message) ?? gap.message });
  }
}
