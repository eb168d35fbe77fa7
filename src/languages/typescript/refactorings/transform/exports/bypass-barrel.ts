// The importers of a barrel take each name from the module that declares it. The barrel itself stays.
//
//   import { add, type Cart } from "./shop/index.js";     →     import { add } from "./shop/math.js";
//                                                               import type { Cart } from "./shop/cart.js";

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../../model/test-conventions.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import type { DraftContext } from "../../../../api/language.js";
import type { BypassBarrelRequest } from "../../../../api/refactorings.js";
import { isRelative } from "../../../../shared/text/relative-paths.js";
import { isValueUse } from "../../../modules/decorator-metadata.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { modulesNaming, stemOf } from "../../../modules/importers.js";
import { loadsAtOnce } from "../../../modules/loads.js";
import { isNamespace, memberUsesOf } from "../../../modules/member-uses.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { mainTarget, type ResolvedReference, splitQuery } from "../../../modules/resolution.js";
import { MODULE_ENDING, specifierCandidates, specifierFor, styleOfSpecifier } from "../../../modules/specifiers.js";
import { guardMentions, guardProjectsOf } from "../../../projects/guards.js";
import { ImportEditor } from "../../../rewrite/import-editor.js";
import { escapeSpecifier, type NewImport } from "../../../rewrite/import-text.js";
import { checkLoading } from "../../../rewrite/load-changes.js";
import { isCallee } from "../../../scopes/access.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { isInside } from "../../../scopes/nesting.js";
import { freshName, isReassigned, type Variable, variableOf } from "../../../scopes/variables.js";
import { effectsOnLoad } from "../../../semantics/effects/load-behaviour.js";
import { spanOf } from "../../../syntax/nodes.js";

/** Where a barrel gets a name: from a file of its package, or else by a specifier that works anywhere in it. */
interface Source {
  path: string | undefined;
  specifier: string;
  imported: string;
  isTypeOnly: boolean;
}

/** One name that leaves a statement. */
interface Rerouting {
  source: Source;
  name: NewImport;
  remove(keepLoading: boolean): void;
}

export async function bypassBarrel(context: DraftContext, { path }: BypassBarrelRequest): Promise<void> {
  const { draft } = context;
  const modules = new Modules(context);
  const barrel = modules.find(path);
  const passesOn = barrel?.exports.some(({ exported }) => exported === "*" || sourceOf(modules, barrel, exported));
  if (!barrel || !passesOn)
    throw new MortiseError("E_INVALID_ARGUMENT", `${path} re-exports nothing. Give the path of a barrel.`, { path });

  const references = modulesNaming(context, modules, path).flatMap((user) =>
    user.references.filter(({ targets }) => mainTarget(targets) === path).map((reference) => ({ user, reference })),
  );
  const editors = new Map<Module, ImportEditor>();
  for (const { user, reference } of references.filter(({ reference }) => reference.kind !== "mock")) {
    const editor = editors.get(user) ?? new ImportEditor(context, user.path, user.sourceFile);
    editors.set(user, editor);
    const reason = new Bypass(context, modules, barrel, editor, reference).run();
    const place = { path: user.path, offset: reference.start };
    if (reason) draft.warn("use_kept", `This still goes through ${path}, since it ${reason}.`, place);
  }
  for (const editor of editors.values()) editor.commit();

  const edited = draft.changes.editedFiles();
  for (const { user, reference } of references.filter(({ reference }) => reference.kind === "mock")) {
    const loaded = modules.closureOf([user.path, ...user.references.flatMap(({ targets }) => targets)]);
    // A file that only mocks may be a setup file, whose mocks hold in every test.
    const isTest =
      isTestPath(user.path) && user.references.some(({ kind, targets }) => kind !== "mock" && targets.length > 0);
    if (edited.length === 0 || (isTest && !edited.some((file) => loaded.has(file)))) continue;
    const message = `This mock of ${path} no longer covers the imports that bypass it.`;
    const span = { start: reference.start, end: reference.end };
    draft.gaps.push({ code: "twin_file", message, remedy: "Mock the declaring modules.", path: user.path, span });
  }
  checkLoading(context, edited, "Break the cycle of imports, or move that code into a function, first.");
  guardMentions(context, [stemOf(path)]);
  guardProjectsOf(context, [path, ...edited]);
}

/** Undefined for a name that the module declares itself, or that only a dependency's star can give. */
function sourceOf(modules: Modules, module: Module, name: string, seen = new Set<Module>()): Source | undefined {
  const { layout } = modules;
  const entry = module.exports.find(({ exported }) => exported === name);
  const star = module.exports.find(
    ({ exported, specifier }) => exported === "*" && modules.originOf(modules.find(module.targetOf(specifier)), name),
  );
  const link = module.bindingOf(entry?.local === undefined ? undefined : module.variable(entry.local)) ?? entry ?? star;
  if (link?.specifier === undefined || (!entry && name === "default") || seen.has(module)) return undefined;
  // `export default value` and CommonJS copy a value, which a later assignment would leave behind.
  if (module.isCommonJs || link.imported === "=") return undefined;
  const copied = entry && ts.isExportAssignment(entry.statement) ? variableBehind(modules, module, name) : undefined;
  if (copied && isReassigned(copied)) return undefined;
  if (ts.isImportDeclaration(link.statement) && link.statement.attributes) return undefined;
  const imported = entry ? (link.imported ?? name) : name;
  const isTypeOnly = link.isTypeOnly || (entry?.isTypeOnly ?? false);
  const target = module.targetOf(link.specifier);
  const next = layout.packageOf(target ?? "") === layout.packageOf(module.path) ? modules.find(target) : undefined;
  if (!next && isRelative(link.specifier))
    return target === undefined ? undefined : { path: target, specifier: link.specifier, imported, isTypeOnly };
  const onward = next && imported !== "*" ? sourceOf(modules, next, imported, seen.add(module)) : undefined;
  if (onward) return { ...onward, isTypeOnly: onward.isTypeOnly || isTypeOnly };
  return { path: next?.path, specifier: link.specifier, imported, isTypeOnly };
}

function variableBehind(modules: Modules, module: Module, name: string): Variable | undefined {
  const origin = modules.originOf(module, name);
  return origin?.local === undefined ? undefined : origin.module.variable(origin.local);
}

/** Called as `ns.f()`, a function has the namespace as `this`. */
function readsThis(variable: Variable | undefined): boolean {
  return (variable?.declarations ?? []).some(({ parent }) => {
    const value = ts.isVariableDeclaration(parent) ? parent.initializer : parent;
    const body = value && ts.isFunctionLikeDeclaration(value) && value.body;
    return body && contextUsesOf(body).this.length > 0;
  });
}

/** The rewriting of one reference to the barrel. */
class Bypass {
  readonly #context: DraftContext;
  readonly #modules: Modules;
  readonly #barrel: Module;
  readonly #editor: ImportEditor;
  readonly #reference: ResolvedReference;
  readonly #user: Module;

  constructor(
    context: DraftContext,
    modules: Modules,
    barrel: Module,
    editor: ImportEditor,
    reference: ResolvedReference,
  ) {
    this.#context = context;
    this.#modules = modules;
    this.#barrel = barrel;
    this.#editor = editor;
    this.#reference = reference;
    this.#user = modules.find(editor.path) as Module;
  }

  /** Returns why the reference stays, where that is worth saying. */
  run(): string | undefined {
    const [user, reference] = [this.#user, this.#reference];
    const { node } = reference;
    const { layout } = this.#modules;
    if (layout.packageOf(user.path) !== layout.packageOf(this.#barrel.path) && !isRelative(reference.specifier))
      return "is in another package";
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return "is no import declaration";
    const bindings = user.bindings.filter(({ statement }) => isInside(node, statement));
    const reexports = user.exports.filter(({ statement }) => statement === node);
    const reroutings = [
      ...bindings.flatMap((binding) => (isNamespace(binding) ? this.#members(binding) : this.#binding(binding))),
      ...reexports.flatMap(({ node, imported = "*", exported: local, isTypeOnly }) =>
        this.#reroute(imported, { local, isTypeOnly, syntax: "export" }, (keepLoading) =>
          this.#editor.removeNode(node, { keepLoading }),
        ),
      ),
    ];
    const isWhole = bindings.some(isNamespace) || reexports.some(({ imported }) => imported === "*");
    if (reroutings.length === 0) return isWhole ? "takes the whole module" : undefined;

    const keepLoading = this.#wouldChangeEffects(reroutings);
    const [{ name: first }] = reroutings as [Rerouting];
    const listed = [...bindings, ...reexports];
    const isSameList =
      reroutings.length === listed.length &&
      reroutings.every(
        ({ name }, at) =>
          name.specifier === first.specifier &&
          name.imported === listed[at]?.imported &&
          name.isTypeOnly === listed[at]?.isTypeOnly,
      );
    const canJoin = user.references.some(
      (each) =>
        each !== reference &&
        each.kind === reference.kind &&
        [first.specifier, reference.specifier].includes(each.specifier),
    );
    if (isSameList && !canJoin && !keepLoading) {
      const specifier = escapeSpecifier(first.specifier, user.sourceFile.text.charAt(reference.end));
      this.#context.draft.changes.replace(reference, specifier);
      return undefined;
    }
    for (const { name, remove } of reroutings) {
      remove(keepLoading);
      this.#editor.add(name, node);
    }
    return keepLoading ? "loads modules that act when they load" : undefined;
  }

  #binding(binding: ImportBinding): Rerouting[] {
    const { imported, local, isTypeOnly } = binding;
    return this.#reroute(imported, { local, isTypeOnly }, (keepLoading) =>
      this.#editor.remove(binding, { keepLoading }),
    );
  }

  /** `ns.a` becomes `a`, where every use of the namespace can. */
  #members(binding: ImportBinding): Rerouting[] {
    const members = memberUsesOf(binding);
    const { sourceFile, path } = this.#user;
    const isPlain = ({ node, name }: (typeof members)[number]): boolean =>
      !(/^[a-z]/.test(name) && ts.isJsxOpeningLikeElement(node.parent)) &&
      !(isCallee(node) && readsThis(variableBehind(this.#modules, this.#barrel, name)));
    if (members.length !== variableOf(binding.name)?.uses.length || !members.every(isPlain)) return [];
    const names = [...new Set(members.map(({ name }) => name))];
    const reroutings = names.flatMap((name) => {
      const uses = members.filter((each) => each.name === name);
      const local = freshName(name === "default" ? `${binding.local}Default` : name, sourceFile);
      const isTypeOnly = binding.isTypeOnly || !uses.some((use) => isValueUse(this.#modules.layout, path, use));
      return this.#reroute(name, { local, isTypeOnly }, (keepLoading) => {
        this.#editor.remove(binding, { keepLoading });
        for (const { node } of uses) {
          const origin = { path, offset: node.end - name.length };
          this.#context.draft.changes.replace({ path, ...spanOf(node) }, { text: local, origin });
        }
      });
    });
    return reroutings.length === names.length ? reroutings : [];
  }

  #reroute(
    imported: string,
    name: Omit<NewImport, "specifier" | "imported">,
    remove: Rerouting["remove"],
  ): Rerouting[] {
    const source = imported === "*" ? undefined : sourceOf(this.#modules, this.#barrel, imported);
    if (!source || source.path === this.#user.path) return [];
    // A namespace that a barrel makes is declared nowhere else.
    if (source.imported !== "*") this.#context.draft.boundNames.add(name.local);
    const isTypeOnly = name.isTypeOnly || source.isTypeOnly;
    const specifier = this.#specifierOf(source);
    return [{ source, remove, name: { ...name, specifier, imported: source.imported, isTypeOnly } }];
  }

  /** As the file names that module already, or else as it names the barrel. */
  #specifierOf({ path: target, specifier }: Source): string {
    if (target === undefined) return specifier;
    const { layout } = this.#modules;
    const { path, references } = this.#user;
    const written = references.find(({ kind, targets }) => kind === "import" && mainTarget(targets) === target);
    const [, query] = splitQuery(specifier);
    if (written) return splitQuery(written.specifier)[0] + query;
    const style = styleOfSpecifier(layout, this.#reference, this.#barrel.path);
    const hasOwnAlias = style.route?.includes("*") === false;
    if (hasOwnAlias && MODULE_ENDING.test(target)) return specifierFor(this.#context, path, target) + query;
    // A component or an asset is found only with its extension.
    const ending = MODULE_ENDING.test(target) ? style.ending : "source";
    const route = hasOwnAlias ? undefined : style.route;
    return specifierCandidates(layout, path, target, { ...style, route, ending })[0] + query;
  }

  /** Whether the modules that the new imports load do other things than those behind the barrel. */
  #wouldChangeEffects(reroutings: readonly Rerouting[]): boolean {
    const modules = this.#modules;
    const { path } = this.#user;
    if (!loadsAtOnce(modules.layout, this.#reference)) return false;
    const dependencies = modules.dependenciesOf(path);
    const started = [path, ...modules.runOrder(dependencies.slice(0, dependencies.indexOf(this.#barrel.path)), [path])];
    const acting = (paths: readonly string[]): string =>
      modules
        .runOrder(paths, started)
        .filter((each) => effectsOnLoad(modules, each).length > 0)
        .join();
    const loaded = reroutings.flatMap(({ source, name }) => (name.isTypeOnly ? [] : (source.path ?? [])));
    return acting([this.#barrel.path]) !== acting(loaded);
  }
}
