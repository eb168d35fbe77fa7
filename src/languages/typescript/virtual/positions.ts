import type { Place } from "../../../plan/change-set.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { Mapping, VirtualCode } from "../components/virtual-code.js";
import { isComponentFile } from "../components/virtual-files.js";
import type { Projection } from "./projection.js";

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function mappingAt({ mappings }: VirtualCode, offset: number): Mapping | undefined {
  return mappings.find(({ start, end }) => start <= offset && offset < end);
}

/** Those that stand for text of the source. */
export function isWritten({ kind }: Mapping): boolean {
  return kind === "copy" || kind === "name";
}

/** The source of a generated span that is one stretch of a template, and so can be edited or copied. */
export function exactSource(code: VirtualCode, span: Span): { source: FileSpan; pieces: Mapping[] } | undefined {
  const touching = code.mappings.filter((each) =>
    span.start < span.end ? overlaps(each, span) : contains(each, span),
  );
  const pieces = span.start < span.end ? touching : touching.filter(({ kind }) => kind !== "name").slice(0, 1);
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last || first.start > span.start || last.end < span.end) return undefined;
  const isExact = pieces.every((piece, index) => {
    const previous = pieces[index - 1];
    // The two names of a shorthand share their source.
    const isShorthand = previous?.kind === "name" && piece.kind === "name" && contains(previous.source, piece.source);
    const follows =
      !previous || isShorthand || (previous.end === piece.start && previous.source.end === piece.source.start);
    return (
      follows && (piece.kind === "copy" || piece.kind === "glue" || (piece.kind === "name" && contains(span, piece)))
    );
  });
  return isExact ? { source: { ...sourceOf(first, span), end: sourceOf(last, span).end }, pieces } : undefined;
}

function sourceOf({ kind, start, end, source }: Mapping, span: Span): FileSpan {
  if (kind !== "copy") return source;
  const at = (offset: number): number => source.start + Math.min(Math.max(offset, start), end) - start;
  return { path: source.path, start: at(span.start), end: at(span.end) };
}

/** Where a span of virtual code is reported. Undefined for code that no user wrote. */
export function toSource(projection: Projection, span: FileSpan): FileSpan | undefined {
  const { path, start, end } = span;
  const code = projection.codeOf(path);
  if (!code) return { path, start, end };
  if (!code.isGenerated(start)) {
    const isPatch = code.patches.some((patch) => contains(patch, span));
    return isPatch ? undefined : { path, start, end: Math.min(end, code.source.length) };
  }
  const exact = exactSource(code, span)?.source;
  if (exact && exact.start < exact.end) return exact;
  const wide = { start, end: Math.max(end, start + 1) };
  const mapping = code.mappings.find((each) => (isWritten(each) || each.kind === "anchor") && overlaps(each, wide));
  return mapping && sourceOf(mapping, span);
}

/** For what must be said somewhere, such as the reason for a refusal. */
export function nearestSource(projection: Projection, { path, offset }: Place): FileSpan {
  const exact = toSource(projection, { path, start: offset, end: offset + 1 });
  const code = projection.codeOf(path);
  if (exact || !code || !code.isGenerated(offset)) return exact ?? { path, start: offset, end: offset };
  const mapping = code.mappings.find(({ end }) => offset < end) ?? code.mappings.at(-1);
  return mapping?.source ?? { path, start: 0, end: 0 };
}

/** Each place in generated code that stands for a place in a file. Of a shorthand, the key comes first. */
export function generatedPlaces(projection: Projection, { path, offset }: Place, atEnd = false): Place[] {
  return projection.codesFor(path).flatMap((code) =>
    code.mappings
      .filter((mapping) => isWritten(mapping) && mapping.source.path === path)
      .filter(({ source }) => source.start <= offset && offset < source.end + Number(atEnd))
      .map(({ kind, start, source }) => ({
        path: code.path,
        offset: kind === "copy" ? start + offset - source.start : start,
      })),
  );
}

/** The place to ask the compiler at. */
export function toVirtual(projection: Projection, place: Place): Place {
  // A component itself is declared at the start of its file.
  const code = place.offset === 0 && isComponentFile(place.path) ? projection.codeOf(place.path) : undefined;
  const exported = code?.text.lastIndexOf("export default") ?? -1;
  if (code?.isGenerated(exported) && !code.scripts.some(({ start }) => start === 0))
    return { ...place, offset: exported };
  return generatedPlaces(projection, place)[0] ?? generatedPlaces(projection, place, true)[0] ?? place;
}

/** A name keeps its length in the compiler's spelling. */
export function toVirtualSpan(projection: Projection, span: FileSpan): FileSpan {
  const [place] = generatedPlaces(projection, { path: span.path, offset: span.start });
  const code = place && projection.codeOf(place.path);
  const mapping = place && code && mappingAt(code, place.offset);
  if (!place || !mapping) return span;
  const end = mapping.kind === "name" ? mapping.end : place.offset + span.end - span.start;
  return { path: place.path, start: place.offset, end };
}
