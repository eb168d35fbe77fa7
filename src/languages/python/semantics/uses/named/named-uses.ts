// The one search for the strings, keywords and templates that name a declaration. A rename edits those that are
// `ours`, references lists them, and a delete or clean-up keeps what they name.

import type { Context } from "../../../../api/language.js";
import { isMigration } from "../conventions.js";
import type { Declared } from "../declared.js";
import { isModel } from "../models.js";
import { constructorOptions } from "./constructor-options.js";
import { dispatchedMethods, fieldHooks, modelLabels } from "./derived-names.js";
import { inDoctests, inExpectedOutput } from "./doctests.js";
import { inDottedPaths } from "./dotted-paths.js";
import { fieldsByName } from "./fields.js";
import { filtersInTemplates, membersInTemplates, tagKeywords } from "./in-templates.js";
import { type NamedUse, type NameFinder, namedUse } from "./named-use.js";
import { endpoints, routeParameters } from "./routes.js";
import { settingsByName } from "./settings.js";

/** A migration describes a model as it was, under the names that it had then. */
const inMigrations: NameFinder = (_, declared) => {
  const { file, node, name, member, definition } = declared;
  const owner = member?.owner ?? (definition?.is("class_definition") ? definition : undefined);
  if (!owner || !isModel({ file, node: owner })) return [];
  return file.project
    .holding(name)
    .filter((other) => isMigration(file.project, other.path))
    .flatMap((other) =>
      [...other.root.source.matchAll(new RegExp(name, "g"))].map(({ index }) => ({ other, start: index })),
    )
    .filter(({ other, start }) => other.root.at(start) !== node)
    .map(({ other, start }) => namedUse(declared, { path: other.path, start }, "other", "a migration"));
};

/** Where two judge one place, the earlier one holds. */
const FINDERS: readonly NameFinder[] = [
  inMigrations,
  inDottedPaths,
  settingsByName,
  endpoints,
  routeParameters,
  constructorOptions,
  inDoctests,
  inExpectedOutput,
  modelLabels,
  fieldsByName,
  fieldHooks,
  dispatchedMethods,
  membersInTemplates,
  filtersInTemplates,
  tagKeywords,
];

export function namedUsesOf(context: Context, declared: Declared): Promise<NamedUse[]> {
  return declared.file.remember(`named uses ${declared.node.start}`, async () => {
    const found = new Map<string, NamedUse>();
    // Of what is local, only a view that is declared inside a function can be named.
    const finders =
      declared.exposure !== "local"
        ? FINDERS
        : declared.definition
          ? [endpoints, filtersInTemplates, dispatchedMethods]
          : [];
    for (const find of finders)
      for (const use of await find(context, declared))
        if (!found.has(`${use.start}:${use.path}`)) found.set(`${use.start}:${use.path}`, use);
    return [...found.values()];
  });
}
