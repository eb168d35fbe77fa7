import { declarationOf, type Target } from "../../../model/target.js";
import { type Citation, Draft } from "../../../plan/draft.js";
import type { Gap } from "../../../plan/gap.js";
import { type CitedPlace, refusal } from "../../../plan/refusal.js";
import { MortiseError } from "../../../workspace/errors.js";
import { isRecord } from "../../../workspace/jsonc.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import type { PackageExtractor } from "../../api/package-system.js";
import type { MergeFilesRequest, MoveSymbolsRequest, Refactoring, RenameRequest } from "../../api/refactorings.js";
import { isComponentFile } from "../components/virtual-files.js";
import { followAutomaticImports } from "./automatic-imports.js";
import { projectChanges } from "./changes.js";
import { isComponentItself } from "./component-symbol.js";
import { keyOf, landEdits } from "./edits.js";
import { reportInferredNames } from "./inferred-names.js";
import { objectToSharedState } from "./instance-state.js";
import { labelAt, renameLabel } from "./labels.js";
import { objectToPinnedDeclarations, objectToStrayRunes, refuseStatementsInTemplates } from "./limits.js";
import { contains, mappingAt, nearestSource, overlaps, toSource, toVirtualSpan } from "./positions.js";
import { type Projection, projectionOf } from "./projection.js";

/**
 * Runs a refactoring on the virtual snapshot, and writes its draft in terms of the files. `extended` takes its place
 * there, and may be aimed at a whole component.
 */
export function onVirtualCode<Request>(
  refactoring: Refactoring<Request>,
  extended?: () => Promise<Refactoring<Request>>,
): Refactoring<Request> {
  return async (context, request) => {
    const projection = (await projectionOf(context))?.withoutOptionalCode(filesOfMove(request));
    if (!projection) return refactoring(context, request);
    const { changes, warnings, objections, guards, gaps, subjects, followUps, ...settings } = context.draft;
    const inner = Object.assign(new Draft(projection.virtual), settings, { guards });
    projectChanges(projection, changes, inner.changes);
    const known = new Set([...inner.changes.edits()].map(keyOf));
    try {
      await ((await extended?.()) ?? refactoring)(
        { ...context, snapshot: projection.virtual, draft: inner },
        virtualRequest(projection, request, extended !== undefined),
      );
    } catch (error) {
      throw error instanceof MortiseError ? errorInSource(projection, error) : error;
    }
    objectToSharedState({ ...context, snapshot: projection.virtual, draft: inner }, projection);
    objectToPinnedDeclarations({ ...context, draft: inner }, projection);
    objectToStrayRunes({ ...context, draft: inner });
    adopt(projection, inner, known, context);
    await followAutomaticImports(projection, context, inner.changes);
    reportInferredNames(context);
  };
}

export function renamingLabels(rename: Refactoring<RenameRequest>): Refactoring<RenameRequest> {
  return async (context, request) => {
    const { path, start } = request.target.site;
    const projection = await projectionOf(context);
    const label = labelAt(projection, { path, offset: start });
    if (projection && label) renameLabel(context, projection, label, request.newName);
    else await rename(context, request);
  };
}

export function extractorOnVirtualCode(extractor: PackageExtractor): PackageExtractor {
  return {
    ...extractor,
    stages: (request) =>
      extractor.stages(request).map((stage) => (context) => onVirtualCode(stage)(context, undefined)),
  };
}

/** The files that code is moved between, which must be copied as it is written. */
function filesOfMove(request: unknown): string[] {
  const { destination, path, targets = [] } = (request ?? {}) as Partial<MoveSymbolsRequest & MergeFilesRequest>;
  if (destination === undefined) return [];
  return [destination, ...(path === undefined ? targets.map((each) => declarationOf(each).path) : [path])];
}

/** Requests name their places in `target`, `targets` and `selection`. */
function virtualRequest<Request>(projection: Projection, request: Request, takesComponents: boolean): Request {
  if (!isRecord(request)) return request;
  const { target, targets, selection } = request as { target?: Target; targets?: Target[]; selection?: FileSpan };
  const scripts = selection && projection.codeOf(selection.path)?.scripts;
  if (selection && scripts && !scripts.some((script) => contains(script, selection))) {
    const message =
      "The selection is not inside a script of the component. Select code there, or edit the template with text_edit_plan.";
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: selection.path });
  }
  // The compiler reads other text there, such as a declaration in the place of `defineProps`.
  const cuts = ({ start, end }: Span): boolean =>
    [selection?.start, selection?.end].some((offset) => offset !== undefined && start < offset && offset < end);
  if (selection && projection.codeOf(selection.path)?.patches.some(cuts)) {
    const message = "The selection starts or ends inside a compiler macro or a declaration. Select whole code.";
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: selection.path });
  }
  const { destination } = request;
  if (typeof destination === "string" && isComponentFile(destination)) {
    const message = `${destination} is a component, which offers no names to import. Choose a module, such as a .ts file.`;
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: destination });
  }
  const whole = [target, ...(targets ?? [])].find((each) => each && isComponentItself(each));
  if (whole && !takesComponents) {
    const { path } = whole.site;
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${whole.name} is all of ${path}. Move that file, or name a symbol in it.`,
      { path },
    );
  }
  if (target && labelAt(projection, { path: target.site.path, offset: target.site.start })) {
    const message = `${target.name} is a name in a decorator's text, which can only be renamed. Name its class or member.`;
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: target.site.path });
  }
  const project = (each: Target): Target => ({ ...each, site: toVirtualSpan(projection, each.site) });
  return { ...request, ...(target && { target: project(target) }), ...(targets && { targets: targets.map(project) }) };
}

function adopt(projection: Projection, inner: Draft, known: ReadonlySet<string>, { draft }: DraftContext): void {
  const { changes, warnings, objections, guards: _, gaps, subjects, followUps, ...settings } = inner;
  Object.assign(draft, settings);
  for (const { from, to } of changes.moves.slice(draft.changes.moves.length)) draft.changes.move(from, to);
  for (const path of changes.deleted) draft.changes.delete(path);
  refuseStatementsInTemplates(projection, changes);
  landEdits(projection, changes, known, draft);
  for (const followUp of followUps) draft.followUps.push((next) => onVirtualCode(followUp)(next, undefined));
  for (const objection of objections) {
    const places = objection.places.filter((place) => !isScaffolding(projection, place));
    if (places.length > 0 || objection.places.length === 0)
      draft.object({ ...objection, places: places.map((each) => citationInSource(projection, each)) });
  }
  draft.gaps.push(...gaps.flatMap((gap) => gapInSource(projection, gap) ?? []));
  for (const subject of subjects) {
    const site = toSource(projection, subject.site);
    if (site) draft.subjects.push({ ...subject, site });
  }
  for (const warning of warnings) {
    const { path = "", line = 0 } = warning;
    if (!projection.codeOf(path) || line <= projection.real.document(path).lineCount) draft.warnings.push(warning);
    else {
      const place = nearestSource(projection, { path, offset: projection.virtual.document(path).lineSpan(line).start });
      draft.warnings.push({
        ...warning,
        path: place.path,
        line: projection.real.document(place.path).lineAt(place.start),
      });
    }
  }
}

/** Whether it is generated text that stands for nothing in a file. */
function isScaffolding(projection: Projection, { path, offset }: Citation): boolean {
  const code = projection.codeOf(path);
  if (!code?.isGenerated(offset)) return false;
  // A call or an operand starts a little before the name in it.
  const line = { start: offset, end: offset + Math.max(0, code.text.slice(offset).search(/[{;\n]/)) };
  return !code.mappings.some((mapping) => overlaps(mapping, line));
}

export function citationInSource(projection: Projection, citation: Citation): Citation {
  const { path, start } = nearestSource(projection, citation);
  return { path, offset: start, reason: citation.reason };
}

/** Undefined where the doubt is about code that no user wrote. */
export function gapInSource<Found extends Gap>(projection: Projection, gap: Found): Found | undefined {
  if (!gap.span) return gap;
  const source = toSource(projection, { path: gap.path, start: gap.span.start, end: gap.span.end });
  const code = projection.codeOf(gap.path);
  const message = (code && mappingAt(code, gap.span.start)?.reason) ?? gap.message;
  return source && { ...gap, message, path: source.path, span: { start: source.start, end: source.end } };
}

/** A refusal that was thrown has its places in its text already, so it is worded again. */
function errorInSource(projection: Projection, error: MortiseError): MortiseError {
  const cited = (error.details?.places ?? []) as CitedPlace[];
  if (!cited.some(({ path }) => projection.codeOf(path))) return error;
  const places = cited.map(({ path, line, character, reason }) => {
    const offset = projection.virtual.tryDocument(path)?.lspOffset({ line: line - 1, character }) ?? 0;
    return citationInSource(projection, { path, offset, reason });
  });
  const lines = error.message.split("\n");
  return refusal(projection.real, { name: error.name, problem: lines[0] ?? "", remedy: lines.at(-1) ?? "", places });
}
