import type { Place } from "../../../plan/change-set.js";
import type { Citation } from "../../../plan/draft.js";
import type { Context } from "../../api/language.js";
import { isConfined } from "../../shared/syntactic/usage/declarations.js";
import {
  attributeDoubt,
  type DeclarationSite,
  type ImplicitUse,
  type UsageRules,
} from "../../shared/syntactic/usage/rules.js";
import { isTestFile } from "../modules/modules.js";
import { hasStandardClassMember } from "../modules/standard-library.js";
import { libraryNameOf } from "../projects/library-name.js";
import { projectOf, type SourceFile } from "../projects/project.js";
import { isProgram, sideEffectOf } from "../semantics/effects/loading.js";
import { ancestryOf } from "../semantics/scopes/classes.js";
import { reflectionIn } from "../semantics/scopes/reflection.js";
import { SETTINGS_FILE } from "../semantics/uses/conventions.js";
import { declaredAt } from "../semantics/uses/declared.js";
import { INERT_DECORATORS } from "../semantics/uses/outside-gaps.js";
import { findUses, nameIn } from "../semantics/uses/search.js";
import { allUsesOf } from "../semantics/uses/users.js";
import { pythonDescription } from "../syntax/description.js";
import { DEFINITIONS, decoratorsOf, exportEntriesOf, listedExports } from "../syntax/nodes.js";
import { pythonImports } from "./import-rules.js";

export const pythonUsage: UsageRules = {
  description: pythonDescription,
  imports: pythonImports,
  importsAreComplete: true,

  isPublic(site) {
    const file = fileOf(site);
    const { name, parent } = site.symbol;
    if (parent) return !name.startsWith("_");
    return listedExports(file.root)
      ? exportEntriesOf(file.root, name).length > 0
      : !name.startsWith("_") && !isProgram(file);
  },

  implicitUseOf,

  effects(site) {
    const { node } = site;
    // A decorator is a doubt of its own, and declaring `self.x` is no effect.
    const running = node.is("decorated_definition")
      ? node.field("definition")
      : node.is(...DEFINITIONS)
        ? node
        : node.parts[0]?.field("right");
    return running && sideEffectOf(fileOf(site), running);
  },

  companionsOf(site) {
    const file = fileOf(site);
    const variable = file.names.at(site.symbol.nameSpan)?.variable;
    return variable?.scope === file.names.module ? exportEntriesOf(file.root, variable.name) : [];
  },

  exactUsesOf,

  async referencesOf(context: Context, site): Promise<Citation[]> {
    const file = fileOf(site);
    const { name, nameSpan } = site.symbol;
    const { uses } = await findUses(context, declaredAt(context.snapshot, file.span(nameSpan)));
    return uses.map((use) =>
      use.file.cite(nameIn(use), use.verdict === "ours" ? `${name} is used here` : `this may be a use of ${name}`),
    );
  },
};

function fileOf({ snapshot, symbol }: DeclarationSite): SourceFile {
  return projectOf(snapshot).file(symbol.path);
}

/** Scopes and imports tell the uses of all but attributes. */
function exactUsesOf(site: DeclarationSite): Place[] | undefined {
  const file = fileOf(site);
  const variable = file.names.at(site.symbol.nameSpan)?.variable;
  if (!variable || variable.scope.kind === "class") return undefined;
  const { uses, imports } = allUsesOf(file, variable);
  const rebindings = variable.occurrences.filter(
    ({ access, node }) => access !== "read" && !node.parent?.is(...DEFINITIONS),
  );
  return [
    ...rebindings.map(({ start }) => ({ path: file.path, offset: start })),
    ...uses.map((use) => ({ path: use.file.path, offset: use.node.start })),
    ...imports.map((each) => ({ path: each.file.path, offset: each.entry.node.start })),
  ];
}

function implicitUseOf(site: DeclarationSite): ImplicitUse | undefined {
  const file = fileOf(site);
  const { name, path, parent, kind, nameSpan } = site.symbol;
  const definition = file.root.covering(nameSpan).parent;
  if (file.isBroken) return { as: "doubt", reason: "its file does not parse" };
  if (isConfined(site.symbol)) {
    const scope = file.names.at(nameSpan)?.variable.scope.node;
    const isSeen = (scope && reflectionIn(file, scope).length > 0) || name.startsWith("__");
    return isSeen
      ? { as: "hook", reason: "its function's variables are looked at by name" }
      : attributeDoubt(site, INERT_DECORATORS);
  }
  if (/^__\w+__$|^_\w+_$/.test(name)) return { as: "hook", reason: "Python uses it by its name" };
  if (isTestFile(path) && /^(test|Test|pytest|setup|teardown|setUp|tearDown|collect_)/.test(name))
    return { as: "entry", reason: "the test runner finds it by its name" };
  if (!parent && (SETTINGS_FILE.test(path) || path.endsWith(".pyi")))
    return { as: "entry", reason: "a tool reads the names of this file" };

  const owner = parent ? site.node.parent?.closest("class_definition") : undefined;
  const ancestry = owner ? ancestryOf({ file, node: owner }) : [];
  const bases = ancestry.flatMap(
    (each) =>
      each.node
        .field("superclasses")
        ?.parts.flatMap((base) => libraryNameOf(each.file, base.is("subscript") ? base.parts[0] : base) ?? []) ?? [],
  );
  const overridden = bases.find((base) => hasStandardClassMember(base, name));
  if (overridden) return { as: "hook", reason: `it overrides a member of ${overridden}` };
  if (
    owner &&
    kind === "Field" &&
    (decoratorsOf(owner).length > 0 || bases.length > 0) &&
    site.node.parent === owner.field("body")
  )
    return { as: "hook", reason: "a decorator or base class makes a field of it" };
  if (bases.some((base) => !/^(abc|typing)\./.test(base)))
    return { as: "doubt", reason: "a base class from a library may use it" };

  const lookUp = parent
    ? /\bgetattr\([^,]+,\s*(?!["']\w+["']\s*[,)])/
    : /\b(globals\(\)|eval\(|sys\.modules\[__name__\])/;
  if (lookUp.test(file.root.source)) return { as: "doubt", reason: "its file looks names up in text" };
  const isRegistered =
    definition?.is("class_definition") &&
    ancestryOf({ file, node: definition }).some(
      ({ node }) =>
        /__init_subclass__|metaclass=(?!(abc\.)?ABCMeta)/.test(node.text) &&
        (node !== definition || /metaclass=/.test(node.text)),
    );
  const isEnumerated =
    definition?.field("superclasses") !== undefined && file.project.mentioning("__subclasses__").length > 0;
  return isRegistered || isEnumerated
    ? { as: "doubt", reason: "its base class may keep track of its subclasses" }
    : attributeDoubt(site, INERT_DECORATORS);
}
