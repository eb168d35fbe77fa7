// The parts of components that no generator maps, such as a Pug template, are searched as text. Style sheets
// have a search of their own.

import type { PathSubject, SymbolSubject } from "../../../plan/subject.js";
import { findMentions, findWord } from "../../../workspace/mentions.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import { type Exposure, GapSearch } from "../../api/gaps.js";
import { searchPaths } from "../../shared/gaps/old-paths.js";
import { camelCase, kebabCase } from "../components/spellings.js";
import { isCode, type OtherName } from "../components/virtual-code.js";
import { layoutOf } from "../projects/layouts.js";
import { contains } from "./positions.js";
import { type Projection, projectionBehind, projectionOf } from "./projection.js";

export async function searchUnmappedNames(
  search: GapSearch,
  subjects: readonly SymbolSubject[],
  exposureOf: (subject: SymbolSubject) => Promise<Exposure>,
): Promise<void> {
  await searchUnmapped(search, async (inner, parts) => {
    for (const { path, start, end } of parts) {
      const text = inner.snapshot.text(path);
      for (const subject of subjects.filter(({ change }) => change !== "moved")) {
        for (const word of new Set([subject.name, kebabCase(subject.name)])) {
          const offsets = findWord(text.slice(start, end), word);
          // A template sees even the locals of its own script.
          if (offsets.length === 0 || (path !== subject.site.path && (await exposureOf(subject)) === "local")) continue;
          for (const at of offsets) {
            const place = { path, start: start + at, end: start + at + word.length };
            inner.mention(subject, place, "a part of a component that is not analysed", "name_in_template");
          }
        }
      }
    }
  });
}

/** As in `h(PriceTag, { onPicked })`, where no type ties the key to the event. */
export async function searchOtherNames(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const projection = await projectionOf(search);
  for (const subject of subjects) {
    const other = projection && otherNameOf(search, projection, subject);
    if (!projection || !other) continue;
    const { word, isUse } = other;
    const virtual = { ...search, snapshot: projection.virtual };
    for (const [path, offsets] of findMentions(search.snapshot, layoutOf(virtual).sources, word)) {
      for (const start of offsets.filter((offset) => isUse(search.snapshot.text(path), offset, path)))
        search.mention(subject, { path, start, end: start + word.length }, "the key of a listener", "untyped_use");
    }
  }
}

function otherNameOf(search: GapSearch, projection: Projection, subject: SymbolSubject): OtherName | undefined {
  const { name, change, site } = subject;
  const own = projection.codeOf(site.path)?.otherNames.get(site.start);
  // A member that goes along with its type keeps its name.
  if (change === "removed")
    return search.changes.placesAfter({ path: site.path, offset: site.start }).length === 0 ? own : undefined;
  if (change !== "renamed") return undefined;
  const atEditedUses = search.changes
    .editedFiles()
    .flatMap((path) =>
      [...(projection.codeOf(path)?.otherNames ?? [])].filter(
        ([start, other]) => camelCase(other.name) === name && search.isEdited({ path, start, end: start + 1 }),
      ),
    );
  return own ?? atEditedUses[0]?.[1];
}

/** Virtual code has `unitPrice` where a template says `unit-price`, so no search finds a key that is declared so. */
export async function searchHyphenatedNames(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const projection = await projectionOf(search);
  for (const subject of subjects.filter(({ name, change }) => name.includes("-") && change !== "moved")) {
    const word = camelCase(subject.name);
    for (const { text, mappings } of projection?.codes ?? []) {
      for (const { source } of mappings.filter(
        ({ kind, start, end }) => kind === "name" && text.slice(start, end) === word,
      ))
        search.mention(subject, source, "a template", "name_in_template");
    }
  }
}

export async function searchUnmappedPaths(search: GapSearch, subjects: readonly PathSubject[]): Promise<void> {
  await searchUnmapped(search, async (inner, parts) =>
    searchPaths(inner, subjects, [...new Set(parts.map(({ path }) => path))], new Set(), []),
  );
}

async function searchUnmapped(
  search: GapSearch,
  find: (inner: GapSearch, parts: FileSpan[]) => Promise<void>,
): Promise<void> {
  const projection = (await projectionOf(search)) ?? projectionBehind(search);
  const parts = (projection?.codes.flatMap(({ unmapped }) => unmapped) ?? []).filter((part) =>
    isCode(projection?.real.text(part.path) ?? "", part),
  );
  if (!projection || parts.length === 0) return;
  const inner = new GapSearch({ ...search, snapshot: projection.real }, search.changes);
  await find(inner, parts);
  const isUnmapped = (span: FileSpan): boolean => parts.some((part) => part.path === span.path && contains(part, span));
  search.mentions.push(...inner.mentions.filter(isUnmapped));
  search.gaps.push(...inner.gaps.filter(({ path, span }) => span && isUnmapped({ ...span, path })));
}
