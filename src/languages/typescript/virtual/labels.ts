// A label is no symbol of the compiler, so it is found and renamed here. Renaming the selector app-tag to app-price:
//
//   selector: "app-tag"          selector: "app-price"
//   <app-tag></app-tag>          <app-price></app-price>
//   app-tag { margin: 0 }        app-price { margin: 0 }

import type { Place } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { Context, DraftContext } from "../../api/language.js";
import type { Label } from "../components/virtual-code.js";
import { mentionsOfLabel } from "./label-mentions.js";
import type { Projection } from "./projection.js";

const NOUNS = { element: "selector", attribute: "selector", alias: "alias" };

const VALID_NAMES: Record<Label["kind"], [RegExp, string]> = {
  element: [/^[a-z][a-z\d]*(?:-[a-z\d]+)+$/, "lower-case words with a hyphen between them, such as app-price"],
  attribute: [/^[a-z][\w-]*$/i, "letters, digits, _ and -"],
  alias: [/^[a-z_$][\w$-]*$/i, "letters, digits, _, $ and -"],
};

export function labelAt(projection: Projection | undefined, { path, offset }: Place): Label | undefined {
  return projection
    ?.codesFor(path)
    .flatMap(({ labels }) => labels)
    .find((label) => label.path === path && label.start <= offset && offset < label.end);
}

/** Its declarations and its uses, each place once. */
export function placesOfLabel(projection: Projection, { id }: Label): Label[] {
  const all = projection.codes.flatMap(({ labels }) => labels.filter((label) => label.id === id));
  const byPlace = new Map<string, Label>();
  for (const label of all) if (!byPlace.get(keyOf(label))?.doubt) byPlace.set(keyOf(label), label);
  return [...byPlace.values()];
}

function keyOf({ path, start }: Label): string {
  return `${start}:${path}`;
}

export function renameLabel(context: DraftContext, projection: Projection, label: Label, newName: string): void {
  const { draft } = context;
  const [pattern, shape] = VALID_NAMES[label.kind];
  if (!pattern.test(newName) || newName === label.name) {
    const message = `${JSON.stringify(newName)} cannot be the new ${NOUNS[label.kind]}. Choose another name of ${shape}.`;
    throw new MortiseError("E_INVALID_NAME", message, { name: newName });
  }
  const places = placesOfLabel(projection, label);
  objectToTakenName(context, projection, places, newName);
  for (const { path, start, end, doubt, context: declaredWith } of places) {
    if (!doubt || declaredWith) draft.changes.replace({ path, start, end }, newName);
    if (doubt) draft.gaps.push({ code: "name_in_template", message: doubt, path, span: { start, end } });
  }
  for (const { path, start, end, isCertain } of mentionsOfLabel(context, projection, places)) {
    const message = `This may mean the ${NOUNS[label.kind]} ${label.name}.`;
    if (isCertain) draft.changes.replace({ path, start, end }, newName);
    else draft.gaps.push({ code: "name_in_string", message, path, span: { start, end } });
  }
}

/** A selector would also take over each tag or attribute that has the new name already. */
function objectToTakenName(context: DraftContext, projection: Projection, places: Label[], newName: string): void {
  const isElement = places.some(({ kind }) => kind === "element");
  const isSelector = isElement || places.some(({ kind }) => kind === "attribute");
  const clashes = [
    ...places.filter(({ taken }) => !isElement && taken.includes(newName)),
    ...(isSelector ? namesakesOf(context, projection, newName, isElement) : []),
  ];
  if (clashes.length === 0) return;
  context.draft.object({
    name: "E_NAME_CONFLICT",
    problem: `${newName} is in use already.`,
    remedy: "Choose another name.",
    places: clashes.map(({ path, start }) => ({ path, offset: start, reason: `${newName} is taken here` })),
  });
}

function namesakesOf({ snapshot }: Context, { codes }: Projection, name: string, isElement: boolean) {
  const pattern = new RegExp(`(?<=${isElement ? "<" : "<[a-z][^<>]*\\s[[(*]*"})${name}(?![\\w-])`, "g");
  const declared = codes.flatMap(({ labels }) => labels.filter((each) => each.name === name && each.kind !== "alias"));
  const paths = new Set(codes.flatMap(({ path, templates }) => [path, ...templates.keys()]));
  const written = [...paths].flatMap((path) =>
    [...snapshot.text(path).matchAll(pattern)].map(({ index }) => ({ path, start: index })),
  );
  return declared.length > 0 ? declared : written;
}
