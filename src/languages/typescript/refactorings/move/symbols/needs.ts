import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import type { Splice } from "../../../../../plan/replay.js";
import { baseName } from "../../../../../workspace/paths.js";
import { emitsMetadata, isValueUse } from "../../../modules/decorator-metadata.js";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { keepsEveryImport } from "../../../modules/loads.js";
import { isNamespace, memberReadFrom } from "../../../modules/member-uses.js";
import { isPureType, type Module, type Origin } from "../../../modules/modules.js";
import { mainTarget, type ResolvedReference } from "../../../modules/resolution.js";
import { specifierFor } from "../../../modules/specifiers.js";
import { escapeSpecifier, type NewImport } from "../../../rewrite/import-text.js";
import { isCallee } from "../../../scopes/access.js";
import { isInside } from "../../../scopes/nesting.js";
import { declaredIn, freshName, lookUp, type Use, usesIn, type Variable } from "../../../scopes/variables.js";
import { mayBeBuiltIn } from "../../../semantics/effects/built-ins.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import { nameChildOf, spanOf, unwrap } from "../../../syntax/nodes.js";
import { warnOfDependency } from "../boundaries.js";
import { carriedSpecifier } from "./carried-specifier.js";
import { ownExportReadAt } from "./commonjs-exports.js";
import { type Job, placeOf } from "./job.js";
import { isAmbient } from "./units.js";

/** What the moved code needs in order to mean the same in the destination. */
export class Needs {
  readonly imports: NewImport[] = [];
  /** Changes to the moved text, by offsets in the source. */
  readonly splices: Splice[] = [];
  /** The destination's own declarations that the moved code uses. */
  readonly neighbours = new Set<string>();
  /** The private helpers that get another name, since theirs is taken in the destination. */
  readonly renamed = new Set<string>();
  readonly conflicts: Citation[] = [];
  readonly #job: Job;
  readonly #freshNames = new Set<string>();

  /** `exported` are the moved names that other files will use. */
  constructor(job: Job, exported: ReadonlySet<string>) {
    this.#job = job;
    const { source, moving } = job;
    const byName = new Map<string, Use[]>();
    for (const use of moving.written.flatMap(({ uses }) => uses))
      if (!byName.get(use.node.text)?.push(use)) byName.set(use.node.text, [use]);
    // Imports keep their order, which is the order in which their modules run.
    const position = (name: string): number => source.variable(name)?.declarations[0]?.pos ?? 0;
    for (const [name, uses] of [...byName].sort(([a], [b]) => position(a) - position(b))) {
      const variable = uses.find((use) => use.variable)?.variable;
      const binding = source.bindingOf(variable);
      if (!variable) this.#keepGlobal(name, uses);
      else if (binding) this.#carryImport(binding, uses);
      else if (moving.present.has(name)) continue;
      else if (!moving.names.has(name) && !moving.copied.has(name)) this.#importFromSource(variable, uses);
      else if (!exported.has(name)) this.#makeRoomFor(name, uses);
    }
    this.#redirectOwnExports(["exports", "module"].flatMap((name) => byName.get(name) ?? []));
    for (const reference of source.references) {
      const isMoved = moving.written.some(({ node }) => node.pos <= reference.start && reference.end <= node.end);
      if (!isMoved || reference.kind === "directive") continue;
      const text = escapeSpecifier(
        carriedSpecifier(this.#job, reference),
        source.sourceFile.text.charAt(reference.end),
      );
      this.splices.push({ start: reference.start, end: reference.end, text });
    }
  }

  /** A class or function shows its name to whoever gets hold of it, and `declare` speaks of a global, so those keep their names. */
  #makeRoomFor(helper: string, uses: readonly Use[]): void {
    const { destination, moving } = this.#job;
    if (!destination || !isTakenIn(destination, helper)) return;
    const units = moving.written.filter(({ names }) => names.includes(helper));
    const declared = units.flatMap(({ node }) => namesDeclaredBy(node)).filter(({ text }) => text === helper);
    const hasName = declared.some(({ parent }) => {
      const value = ts.isVariableDeclaration(parent) && parent.initializer ? unwrap(parent.initializer) : parent;
      return ts.isFunctionLikeDeclaration(value) || ts.isClassLikeDeclaration(value);
    });
    const showsName = hasName && uses.some(({ node, inType }) => !inType && !isJustCalled(node));
    if (showsName || units.some(isAmbient) || declared.some(({ parent }) => ts.isClassDeclaration(parent))) return;
    const name = this.#freshName(helper, destination);
    this.renamed.add(helper);
    for (const node of new Set([...declared, ...uses.map((use) => use.node)])) this.#rename(node, name);
  }

  /** `exports.b()` becomes `source.b()`, which still looks `b` up at each call, or `b()` where that moves too. */
  #redirectOwnExports(uses: readonly Use[]): void {
    const job = this.#job;
    let local: string | undefined;
    for (const use of uses) {
      const read = use.variable ? undefined : ownExportReadAt(job, use.node);
      const moved = read && job.localBehind(read.name);
      if (!read) continue;
      if (moved !== undefined) {
        this.#rename(read.node, moved);
        continue;
      }
      if (local === undefined) {
        const stem = baseName(job.source.path).replace(/\..*/, "");
        local = this.#freshName(/^[A-Za-z]\w*$/.test(stem) ? `${stem}Module` : "source", job.destination ?? job.source);
        this.imports.push({ specifier: this.#toSource(), imported: "=", local, isTypeOnly: false, syntax: "require" });
        job.needed.add(job.source.path);
      }
      this.#rename(read.object, local);
    }
  }

  #freshName(base: string, destination: Module): string {
    const { moving, source } = this.#job;
    const taken = new Set([
      ...this.#freshNames,
      ...moving.names,
      ...moving.moved.flatMap(({ node }) => declaredIn(node).map((each) => each.name)),
      ...moving.moved.flatMap(({ uses }) => uses.map(({ node }) => node.text)),
      ...source.bindings.map(({ local }) => local),
    ]);
    const name = freshName(base, destination.sourceFile, taken);
    this.#freshNames.add(name);
    return name;
  }

  #keepGlobal(name: string, uses: readonly Use[]): void {
    const { source, destination, path } = this.#job;
    const [{ node, inType }] = uses as [Use];
    if (isJavaScript(source.path) && inType) this.#carryDocType(name);
    else if (
      destination &&
      lookUp(name, destination.sourceFile, inType && ts.isTypeReferenceNode(node.parent) ? "type" : "value")
    )
      this.conflicts.push({ ...placeOf(source, node), reason: `the global ${name} would mean the ${name} of ${path}` });
  }

  /** A type that a doc comment of the source defines or imports. */
  #carryDocType(name: string): void {
    const { source, destination } = this.#job;
    const namedIn = (module: Module | undefined): ts.Node | undefined =>
      module?.references.flatMap(({ node }) => {
        const list = ts.isJSDocImportTag(node) ? node.importClause?.namedBindings : undefined;
        return list && ts.isNamedImports(list) ? list.elements.filter((each) => each.name.text === name) : [];
      })[0];
    const item = namedIn(source);
    const reference = item && source.references.find(({ node }) => isInside(item, node));
    const definition = source.sourceFile.text.search(
      new RegExp(`@(typedef|callback)\\s+(\\{[^@]*\\}\\s*)?${name.replaceAll("$", "\\$")}\\b`),
    );
    const isCarried = this.#job.moving.written.some(
      ({ node }) => node.getStart() <= definition && definition < node.end,
    );
    const isDefined = definition !== -1 && !isCarried;
    if (
      namedIn(destination) ||
      (!reference && !isDefined) ||
      (reference && mainTarget(reference.targets) === this.#job.path)
    )
      return;
    const imported = item && ts.isImportSpecifier(item) ? (item.propertyName ?? item.name).text : name;
    this.imports.push({
      specifier: reference ? carriedSpecifier(this.#job, reference) : this.#toSource(),
      imported,
      local: name,
      isTypeOnly: true,
    });
  }

  #importFromSource(variable: Variable, uses: readonly Use[]): void {
    const job = this.#job;
    const entries = job.source.exports.filter(({ local, exported }) => local === variable.name && exported !== "=");
    const entry = entries.find(({ exported }) => exported === variable.name) ?? entries[0];
    if (!entry) job.exposed.add(variable.name);
    if (uses[0] && hidesExport(job, variable))
      this.conflicts.push({
        ...placeOf(job.source, uses[0].node),
        reason: `${job.source.path} exports another ${variable.name}`,
      });
    const isTypeOnly = isPureType(job.source.variable(variable.name)) || servesOnlyTypes(job, uses);
    const name = {
      specifier: this.#toSource(),
      imported: entry?.exported ?? variable.name,
      local: variable.name,
      isTypeOnly,
    };
    this.#bring(name, uses, { module: job.source, local: variable.name, isTypeOnly }, job.source.path);
  }

  #carryImport(binding: ImportBinding, uses: readonly Use[]): void {
    const { source, destination, modules, context, path } = this.#job;
    const target = source.targetOf(binding.specifier);
    const origin = modules.originOf(modules.find(target), binding.imported);
    if (destination && origin?.module === destination) {
      const local = (use: Use): [ts.Node, string | undefined] => {
        const member = isNamespace(binding) || origin.local === "*" ? memberReadFrom(use.node) : undefined;
        return member ? [member.node, modules.originOf(destination, member.name)?.local] : [use.node, origin.local];
      };
      const renames = uses.map(local);
      if (renames.every(([, name]) => name !== undefined && name !== "*")) {
        for (const [node, name = ""] of renames) {
          this.neighbours.add(name);
          this.#rename(node, name);
        }
        return;
      }
    }
    const reference = source.references.find(({ node }) => isInside(node, binding.statement)) as ResolvedReference;
    const specifier = carriedSpecifier(this.#job, reference);
    const attributes = ts.isImportDeclaration(binding.statement) ? binding.statement.attributes?.getText() : undefined;
    const syntax = ts.isVariableStatement(binding.statement) ? "require" : "import";
    const { imported, local, isTypeOnly } = binding;
    const loads =
      keepsEveryImport(modules.layout, path) ||
      uses.some((use) => isValueUse(modules.layout, this.#job.source.path, use));
    this.#bring(
      { specifier, imported, local, isTypeOnly, attributes, syntax },
      uses,
      origin,
      loads ? target : undefined,
    );
    if (modules.layout.packageOf(path) !== modules.layout.packageOf(source.path))
      warnOfDependency(context.draft, modules.layout, { from: path, specifier, target }, placeOf(source, binding.name));
  }

  /** Imports a name, unless the destination already has it. Where the name is taken there, it gets another. */
  #bring(name: NewImport, uses: readonly Use[], origin: Origin | undefined, loaded: string | undefined): void {
    const job = this.#job;
    const { destination, modules } = job;
    if (loaded !== undefined && !name.isTypeOnly) job.needed.add(loaded);
    if (!destination) return void this.imports.push(name);
    const existing = destination.bindings.find(({ local, specifier, imported }) => {
      if (local !== name.local) return false;
      const other = modules.originOf(modules.find(destination.targetOf(specifier)), imported);
      const isSameOrigin =
        origin?.local !== undefined && other?.module === origin.module && other.local === origin.local;
      return isSameOrigin || (specifier === name.specifier && imported === name.imported);
    });
    if (existing) {
      if (
        !existing.isTypeOnly ||
        name.isTypeOnly ||
        !uses.some((use) => isValueUse(job.modules.layout, job.source.path, use))
      )
        return;
      job.editorOf(destination).remove(existing);
      return void this.imports.push(name);
    }
    if (!isTakenIn(destination, name.local)) return void this.imports.push(name);
    const local = this.#freshName(name.local, destination);
    this.imports.push({ ...name, local });
    for (const { node } of uses) this.#rename(node, local);
  }

  #rename(node: ts.Node, name: string): void {
    if (node.getText() === name) return;
    const { source } = this.#job;
    const rival = lookUp(name, node);
    if (rival && rival.scope !== source.sourceFile)
      this.conflicts.push({ ...placeOf(source, node), reason: `${name} is declared nearer here` });
    this.splices.push({ ...spanOf(node), text: respelled(node, name) });
  }

  #toSource(): string {
    const { context, path, source } = this.#job;
    return specifierFor(context, path, source.path, [path, source.path]);
  }
}

/** Whether `import type` will do. Decorator metadata turns the types of members into values. */
export function servesOnlyTypes({ modules, source }: Job, uses: readonly Use[]): boolean {
  return uses.every(({ inType }) => inType) && !emitsMetadata(modules.layout, source.path);
}

/** Whether the source would have to export a private declaration under a name that stands for something else there. */
export function hidesExport({ source, modules }: Job, variable: Variable | undefined): boolean {
  if (!variable || source.bindingOf(variable) || source.exports.some(({ local }) => local === variable.name))
    return false;
  return modules.originOf(source, variable.name) !== undefined;
}

function isJustCalled(use: ts.Node): boolean {
  const { parent } = use;
  if (isCallee(use) || /^(call|apply)$/.test(memberReadFrom(use)?.name ?? "")) return true;
  if (!ts.isCallExpression(parent)) return false;
  return mayBeBuiltIn((nameChildOf(parent.expression) ?? parent.expression).getText(), ({ calls }) => calls);
}

function isTakenIn(module: Module, name: string): boolean {
  return module.variable(name) !== undefined || usesGlobal(module, name) !== undefined;
}

export function usesGlobal({ sourceFile }: Module, name: string): Use | undefined {
  return sourceFile.text.includes(name)
    ? usesIn(sourceFile).find(({ node, variable }) => !variable && node.text === name)
    : undefined;
}

/** The text that makes a use say `name`, where a shorthand must keep its key. */
export function respelled(node: ts.Node, name: string): string {
  const { parent } = node;
  const isKeyToo =
    ts.isBindingElement(parent) &&
    parent.name === node &&
    !parent.propertyName &&
    !parent.dotDotDotToken &&
    ts.isObjectBindingPattern(parent.parent);
  if (isKeyToo || ts.isShorthandPropertyAssignment(parent)) return `${node.getText()}: ${name}`;
  return ts.isExportSpecifier(parent) && !parent.propertyName ? `${name} as ${node.getText()}` : name;
}
