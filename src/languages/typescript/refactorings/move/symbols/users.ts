import * as ts from "typescript/ast";
import { isRelative } from "../../../../shared/text/relative-paths.js";
import { isValueUse } from "../../../modules/decorator-metadata.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { isNamespace, memberUsesOf } from "../../../modules/member-uses.js";
import { mockAt } from "../../../modules/mocks.js";
import { isPureType, type Module } from "../../../modules/modules.js";
import { mainTarget, type ResolvedReference } from "../../../modules/resolution.js";
import { escapeSpecifier } from "../../../rewrite/import-text.js";
import { accessOf } from "../../../scopes/access.js";
import { freshName, lookUp, variableOf } from "../../../scopes/variables.js";
import { isQuoted, type NameNode, spanOf } from "../../../syntax/nodes.js";
import type { Job } from "./job.js";
import { keepElidedLoad, wouldLoseEffects } from "./lost-effects.js";
import { followMock } from "./mocks.js";
import { bindingsAt, namesTakenTogether } from "./taken-names.js";

/** One module's reference to the source. */
export interface Usage {
  user: Module;
  reference: ResolvedReference;
  together: string[] | "all";
}

export function usagesOf(source: Module, importers: readonly Module[]): Usage[] {
  return importers.flatMap((user) =>
    user.references
      .filter(({ targets }) => mainTarget(targets) === source.path)
      .map((reference) => ({ user, reference, together: namesTakenTogether(user, reference, source) })),
  );
}

/** Whether a reference can be served only by a source that still exports what moves. */
export function needsOldExports(job: Job, usage: Usage): boolean {
  const { together, user, reference } = usage;
  if (together === "all" || isOutOfReach(job, usage)) return true;
  const takesMoved = together.some((name) => job.localBehind(name) !== undefined);
  return (
    takesMoved && (user === job.destination || bindingsAt(user, reference).length > 0 || !movesUnchanged(job, together))
  );
}

/** Whether a user replaces a moved export on the module object, as tests do. Those who read it there must go on so. */
export function patchesExport(job: Job, { user, reference }: Usage): boolean {
  const objects = bindingsAt(user, reference)
    .filter((binding) => isNamespace(binding) || binding.imported === "default")
    .flatMap(({ name }) => variableOf(name)?.uses.map(({ node }): ts.Node => node) ?? []);
  return [reference.node, ...objects].some((object) => {
    const { parent } = object;
    if (!parent) return false;
    const isAssigned = ts.isPropertyAccessExpression(parent) && accessOf(parent).writes;
    const isStubbed = ts.isCallExpression(parent) && parent.arguments[0] === object;
    const key = isAssigned ? parent.name : isStubbed ? parent.arguments[1] : undefined;
    return key !== undefined && (isAssigned || isQuoted(key)) && job.localBehind((key as NameNode).text) !== undefined;
  });
}

/** Points a reference's share of the moved names at the destination. */
export function redirect(job: Job, usage: Usage): void {
  const { user, reference, together } = usage;
  const { draft } = job.context;
  const isMockedToo = user.references.some(({ kind, targets }) => kind === "mock" && mainTarget(targets) === job.path);
  const movesValue = job.moving.exports.some(
    ({ local, exported }) => !isPureType(job.source.variable(local ?? exported)),
  );
  const mock = mockAt(reference);
  const isMock = mock !== undefined || reference.kind === "mock";
  if (isMock && movesValue && !isMockedToo && !(mock && followMock(job, user, mock))) {
    const message = `This mock of ${job.source.path} no longer covers what moves to ${job.path}. Mock that file too if the test needs it.`;
    draft.warn("mock_not_moved", message, { path: user.path, offset: reference.start });
    const span = { start: reference.start, end: reference.end };
    draft.gaps.push({
      code: "twin_file",
      message,
      remedy: `Mock ${job.path} in this test too.`,
      path: user.path,
      span,
    });
  }
  if (isOutOfReach(job, usage)) return;
  const bindings = bindingsAt(user, reference);
  const reexports = user.exports.filter(({ statement, imported }) => statement === reference.node && imported !== "*");
  const listed = [...bindings, ...reexports].map(({ imported = "" }) => imported);
  const names = listed.length > 0 ? listed : together === "all" ? [] : together;
  const movedBindings = bindings.filter(({ imported }) => job.nameAfter(imported) !== undefined);
  const movedReexports = reexports.filter(({ imported = "" }) => job.nameAfter(imported) !== undefined);
  const namespaces = job.isPatched || job.moving.isWholeFile ? [] : bindings.filter(isNamespace);
  const isWhole = names.length > 0 && !(job.isPatched && listed.length === 0) && movesUnchanged(job, names);
  if (!isWhole && movedBindings.length + movedReexports.length + namespaces.length === 0) return;

  const specifier = job.specifierFrom(user, reference.specifier);
  const keepLoading = (): boolean => wouldLoseEffects(job, user, reference);
  const canMerge = user.references.some((each) => each.specifier === specifier && each.kind === reference.kind);
  if (isWhole && (listed.length === 0 || (!canMerge && !keepLoading()))) {
    if (listed.length === 0 && reference.kind !== "import-type" && wouldLoseEffects(job, user, reference, true))
      job.keepsExports = true;
    else draft.changes.replace(reference, escapeSpecifier(specifier, user.sourceFile.text.charAt(reference.end)));
    return;
  }
  const editor = job.editorOf(user);
  const nameAfter = (imported = ""): string => job.nameAfter(imported) ?? imported;
  for (const binding of movedBindings) {
    editor.remove(binding, { keepLoading: movedBindings.length === bindings.length && keepLoading() });
    editor.add(
      { ...binding, specifier, imported: nameAfter(binding.imported), syntax: syntaxOf(binding) },
      binding.statement,
    );
  }
  if (movedBindings.length > 0)
    keepElidedLoad(
      job,
      user,
      reference,
      movedBindings.map(({ name }) => name),
    );
  for (const { node, statement, imported, exported, isTypeOnly } of movedReexports) {
    editor.removeNode(node, { keepLoading: movedReexports.length === reexports.length && keepLoading() });
    editor.add({ syntax: "export", specifier, imported: nameAfter(imported), local: exported, isTypeOnly }, statement);
  }
  for (const binding of namespaces) redirectMembers(job, user, binding, specifier, keepLoading);
}

/** `ns.moved` goes through the destination's namespace if the file has one, and else becomes a named import. */
function redirectMembers(
  job: Job,
  user: Module,
  binding: ImportBinding,
  specifier: string,
  keepLoading: () => boolean,
): void {
  const moved = memberUsesOf(binding).filter(({ name }) => job.localBehind(name) !== undefined);
  if (moved.length === 0) return;
  const { changes, boundFiles } = job.context.draft;
  const editor = job.editorOf(user);
  const other = user.bindings.find((each) => isNamespace(each) && !each.isTypeOnly && each.specifier === specifier);
  for (const [name, uses] of groupByName(moved)) {
    const declared = job.localBehind(name) ?? name;
    const imported = job.exportNameOf(declared);
    const isVisible = other && uses.every(({ node }) => lookUp(other.local, node) === variableOf(other.name));
    const isTag = uses.some(({ node }) => ts.isJsxOpeningLikeElement(node.parent));
    const wanted =
      declared === "default"
        ? `${binding.local}Default`
        : isTag
          ? declared.replace(/^./, (first) => first.toUpperCase())
          : declared;
    const local = isVisible ? `${other.local}.${imported}` : freshName(wanted, user.sourceFile);
    const isTypeOnly =
      binding.isTypeOnly || (!user.isCommonJs && !uses.some((use) => isValueUse(job.modules.layout, user.path, use)));
    if (!isVisible)
      editor.add({ specifier, imported, local, isTypeOnly, syntax: syntaxOf(binding) }, binding.statement);
    for (const { node } of uses) changes.replace({ path: user.path, ...spanOf(node) }, local);
  }
  if (moved.length === variableOf(binding.name)?.uses.length) editor.remove(binding, { keepLoading: keepLoading() });
  boundFiles?.add(user.path);
}

function groupByName<Item extends { name: string }>(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(item.name)?.push(item)) groups.set(item.name, [item]);
  return groups;
}

function syntaxOf({ statement }: ImportBinding): "import" | "require" {
  return ts.isVariableStatement(statement) ? "require" : "import";
}

function movesUnchanged(job: Job, names: readonly string[]): boolean {
  return names.every((name) => job.nameAfter(name) === name);
}

/** A user in another package that reaches the source by name, and has no such way to the destination. */
export function isOutOfReach(job: Job, { user, reference }: Usage): boolean {
  const { layout } = job.modules;
  if (isRelative(reference.specifier) || layout.packageOf(user.path) === layout.packageOf(job.path)) return false;
  return isRelative(job.specifierFrom(user, reference.specifier));
}
