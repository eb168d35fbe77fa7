import type * as ts from "typescript/ast";
import type { Place } from "../../../../../plan/change-set.js";
import type { WarningCode } from "../../../../../plan/warning.js";
import type { DraftContext } from "../../../../api/language.js";
import type { Module, Modules, Origin } from "../../../modules/modules.js";
import { mainTarget } from "../../../modules/resolution.js";
import { specifierCandidates, specifierFor, styleOfSpecifier } from "../../../modules/specifiers.js";
import { ImportEditor } from "../../../rewrite/import-editor.js";
import { spanOf } from "../../../syntax/nodes.js";
import type { MovingCode } from "./moving-code.js";

/** What the parts of one symbol move share. */
export class Job {
  readonly context: DraftContext;
  readonly modules: Modules;
  readonly moving: MovingCode;
  readonly source: Module;
  readonly path: string;
  /** Undefined where the file is new. */
  readonly destination: Module | undefined;
  /** The names that the source did not export, and now must. */
  readonly exposed = new Set<string>();
  /** The names under which the destination exports what moves. */
  readonly offered = new Set<string>();
  /** The files that the moved code loads. */
  readonly needed = new Set<string>();
  /** Whether the source goes on exporting what moves. */
  keepsExports = false;
  /** Whether the same move is made in each mock and variant of the source. */
  movesTwins = false;
  /** Whether something replaces a moved export on the source's module object. */
  isPatched = false;
  /** Whether the moved code must run before the destination's own, as it did. */
  runsFirst = false;
  /** Where the moved code goes in the destination. */
  offset = Number.POSITIVE_INFINITY;
  readonly #editors = new Map<Module, ImportEditor>();

  constructor(context: DraftContext, modules: Modules, moving: MovingCode, path: string) {
    this.context = context;
    this.modules = modules;
    this.moving = moving;
    this.source = moving.source;
    this.path = path;
    this.destination = modules.find(path);
  }

  editorOf(module: Module): ImportEditor {
    const editor =
      this.#editors.get(module) ??
      new ImportEditor(this.context, module.path, module.sourceFile, this.source.sourceFile);
    this.#editors.set(module, editor);
    return editor;
  }

  commit(): void {
    for (const [module, editor] of this.#editors)
      editor.commit({ gainsExport: module === this.destination || (module === this.source && this.exposed.size > 0) });
  }

  /** The moved declaration that the source exports under a name. */
  localBehind(exported: string): string | undefined {
    const entry = this.moving.exports.find((each) => each.exported === exported);
    return entry && (entry.local ?? exported);
  }

  /** The name under which the destination offers an export of the source. Undefined for one that stays. */
  nameAfter(exported: string): string | undefined {
    const local = this.localBehind(exported);
    return local === undefined ? (this.moving.isWholeFile ? exported : undefined) : this.exportNameOf(local);
  }

  /** The moved declaration that an origin stands for. */
  localAt(origin: Origin | undefined): string | undefined {
    return origin?.module === this.source && this.moving.names.has(origin.local ?? "") ? origin.local : undefined;
  }

  /** A default export stays one, unless the destination has its own. */
  exportNameOf(local: string): string {
    const isTaken = this.destination?.exports.some(({ exported }) => exported === "default");
    const isDefault = this.moving.moved.some(
      ({ names, statement }) =>
        names.includes(local) &&
        !this.source.isCommonJs &&
        this.source.exports.some((each) => each.exported === "default" && each.statement === statement),
    );
    return isDefault && !isTaken ? "default" : local;
  }

  /** How a module names the destination: as it already does, or else as it names the source. */
  specifierFrom(module: Module, replaced?: string): string {
    const isModule = ({ kind }: { kind: string }): boolean => kind !== "url" && kind !== "directive";
    const existing = module.references.find((each) => isModule(each) && mainTarget(each.targets) === this.path);
    if (existing) return existing.specifier;
    const { layout } = this.modules;
    const style =
      replaced === undefined
        ? undefined
        : styleOfSpecifier(layout, { path: module.path, specifier: replaced, kind: "import" }, this.source.path);
    if (!style || style.route?.includes("*") === false) return specifierFor(this.context, module.path, this.path);
    return specifierCandidates(layout, module.path, this.path, style)[0] as string;
  }
}

/** A gap at code of the source whose behaviour may change, with the warning that names the kind of change. */
export function doubt({ context: { draft }, source }: Job, warning: WarningCode, node: ts.Node, message: string): void {
  draft.warn(warning, message, placeOf(source, node));
  draft.gaps.push({ code: "unknown_effect", message, path: source.path, span: spanOf(node) });
}

export function placeOf({ path }: Module, node: ts.Node): Place {
  return { path, offset: node.getStart() };
}
