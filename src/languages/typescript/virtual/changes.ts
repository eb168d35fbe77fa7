import { ChangeSet, type Place, plainText } from "../../../plan/change-set.js";
import type { Mapping, VirtualCode } from "../components/virtual-code.js";
import { contains, generatedPlaces, isWritten, mappingAt, overlaps } from "./positions.js";
import type { Projection } from "./projection.js";

/** Repeats a step's moves, deletes and edits on the virtual snapshot. */
export function projectChanges(
  projection: Projection,
  real: ChangeSet,
  into = new ChangeSet(projection.virtual),
): ChangeSet {
  for (const { from, to } of real.moves) into.move(from, to);
  for (const path of real.deleted) into.delete(path);
  for (const edit of real.edits()) {
    const { path, start, end, pieces } = edit;
    if (edit.createsFile) {
      into.createFile(path, pieces);
      continue;
    }
    const own = projection.codeOf(path);
    const isRead =
      !own || [...own.scripts, ...own.unmapped].some((part) => overlaps(part, edit) || contains(part, edit));
    const isScript = !own || own.scripts.some((script) => overlaps(script, edit) || contains(script, edit));
    if (isRead) into.replaceVerbatim(edit, isScript ? plainText(pieces) : " ");
    for (const code of projection.codesFor(path)) {
      for (const mapping of code.mappings) {
        const { kind, source } = mapping;
        if (!isWritten(mapping) || source.path !== path || !overlaps(source, edit)) continue;
        const shift = mapping.start - source.start;
        const span =
          kind === "name"
            ? mapping
            : { start: Math.max(start, source.start) + shift, end: Math.min(end, source.end) + shift };
        const text = source.start <= start ? plainText(pieces) : "";
        into.replaceVerbatim(
          { path: code.path, start: span.start, end: span.end },
          kind === "name" ? asName(text) : text,
        );
      }
    }
  }
  return into;
}

function asName(text: string): string {
  return text.replace(/[^\w$]/g, "_");
}

/** Follows places from the virtual code before a step to the virtual code after it, by way of the real edits. */
export class FollowedChanges extends ChangeSet {
  readonly #real: ChangeSet;
  readonly #before: Projection;
  readonly #after: Projection;

  constructor(real: ChangeSet, before: Projection, after: Projection) {
    super(before.virtual);
    this.#real = real;
    this.#before = before;
    this.#after = after;
    projectChanges(before, real, this);
  }

  override touches(path: string): boolean {
    return this.#real.touches(path) || this.#isRegenerated(path);
  }

  override produces(path: string): boolean {
    return this.#real.produces(path) || this.#isRegenerated(path);
  }

  override placesAfter(place: Place): Place[] {
    const code = this.#before.codeOf(place.path);
    if (!code?.isGenerated(place.offset))
      return this.#real.placesAfter(place).flatMap((now) => (this.#isInScript(now) ? now : this.#generatedAt(now)));
    const mapping = mappingAt(code, place.offset);
    if (mapping?.kind === "name") return this.#nameAfter(code, mapping);
    if (mapping?.kind === "derived" && mapping.start === place.offset) return this.#derivedAfter(code, mapping);
    if (mapping?.kind !== "copy") return [];
    const source = { path: mapping.source.path, offset: mapping.source.start + place.offset - mapping.start };
    const twins = generatedPlaces(this.#before, source);
    const rank = twins.findIndex(({ path, offset }) => path === place.path && offset === place.offset);
    return this.#real.placesAfter(source).flatMap((now) => {
      const places = this.#generatedAt(now);
      return places.length === twins.length ? places.slice(rank, rank + 1) : places.length > 0 ? places : now;
    });
  }

  /** A declaration that is made from a name in a script, such as a prop, is made again from that name. */
  #derivedAfter(code: VirtualCode, { start, end, source }: Mapping): Place[] {
    if (source.path !== code.path || code.text.slice(start, end) !== code.source.slice(source.start, source.end))
      return [];
    return this.#real
      .placesAfter({ path: source.path, offset: source.start })
      .flatMap(({ path, offset }) =>
        (this.#after.codeOf(path)?.mappings ?? [])
          .filter((each) => each.kind === "derived" && each.source.path === path && each.source.start === offset)
          .map((each) => ({ path, offset: each.start })),
      );
  }

  #isRegenerated(path: string): boolean {
    return this.#before.codeOf(path) !== this.#after.codeOf(path);
  }

  #isInScript({ path, offset }: Place): boolean {
    const code = this.#after.codeOf(path);
    if (!code) return this.#after.codesFor(path).length === 0;
    return offset < 0 || code.scripts.some(({ start, end }) => start <= offset && offset < end);
  }

  #generatedAt(place: Place): Place[] {
    return generatedPlaces(this.#after, place);
  }

  /** The names of a shorthand share a source, and are told apart by their order, also once it is spelled out. */
  #nameAfter(code: VirtualCode, mapping: Mapping): Place[] {
    const { source } = mapping;
    const [path, owner] = [this.#real.pathAfter(source.path), this.#real.pathAfter(code.path)];
    const now = owner === undefined ? undefined : this.#after.codeOf(owner);
    if (!now || this.#real.placesAfter({ path: source.path, offset: source.start }).length === 0) return [];
    const span = this.#real.spanAfter(source);
    const twins = code.mappings.filter(
      (each) => isWritten(each) && each.source.path === source.path && overlaps(each.source, source),
    );
    const heirs = now.mappings.filter(
      (each) => isWritten(each) && each.source.path === path && overlaps(each.source, span),
    );
    const heir = heirs.length === twins.length ? heirs[twins.indexOf(mapping)] : undefined;
    if (!heir) return [];
    const lead = heir.kind === "copy" ? Math.max(0, span.start - heir.source.start) : 0;
    // A spelled-out shorthand is one copy, whose last name is the value.
    const text = now.text.slice(
      heir.start + lead,
      heir.kind === "copy" ? heir.start + span.end - heir.source.start : heir.end,
    );
    const isValue = twins.length > 1 && twins.at(-1) === mapping && heir.kind === "copy";
    const inner = isValue ? Math.max(0, text.slice(0, heir.end - heir.start - lead).search(/[\w$]+\W*$/)) : 0;
    return [{ path: now.path, offset: heir.start + lead + inner }];
  }
}
