import type { FileSymbol } from "../../../../model/file-symbols.js";
import { Draft } from "../../../../plan/draft.js";
import { replay } from "../../../../plan/replay.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { RenameRequest } from "../../../api/refactorings.js";
import { symbolsOf } from "../../../api/symbols.js";
import { assertValidName } from "../../../shared/server/names.js";
import { serverRename } from "../../../shared/server/rename.js";
import { guardMentions } from "../../../shared/text/sources.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { pythonProfile } from "../../projects/profile.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { identifiersIn, membersNamed } from "../../semantics/scopes/members.js";
import { reflectionIn } from "../../semantics/scopes/reflection.js";
import { isMigration } from "../../semantics/uses/conventions.js";
import { declaredAt } from "../../semantics/uses/declared.js";
import { fixtureGivenTo, fixtureNamedAfter } from "../../semantics/uses/fixtures.js";
import { allUsesOf } from "../../semantics/uses/users.js";
import { isMangled, type Variable } from "../../syntax/names.js";
import { calledNameOf, classOf } from "../../syntax/nodes.js";
import { proveAlike } from "../../verification/proof/proof.js";
import { finishRename } from "./finish.js";
import { parameterAt } from "./fixtures.js";
import { objectToFrameworkNames } from "./named-uses.js";
import { Renaming } from "./renaming.js";

/**
 * Scopes tell exactly what a local, a parameter, an alias or a `__private` member is. The server would be asked about each of the thousands of
 * variables that share a name such as `ctx`.
 */
export async function rename(context: DraftContext, request: RenameRequest): Promise<void> {
  const { target, newName, keepExportedName } = request;
  const { symbol, name } = target;
  const file = projectOf(context.snapshot).file(symbol?.path ?? target.site.path);
  const declaration = file.root.covering(symbol?.nameSpan ?? target.site);
  const variable = symbol && file.names.at(declaration)?.variable;
  const fixture = await fixtureAskedBy(context, file, declaration);
  if (fixture) return renameFixture(context, request, fixture);
  const entry = file.importBinding(declaration);
  const owner = isMangled(name)
    ? membersNamed(file.project, name).find((each) => each.name === declaration)?.owner
    : undefined;
  const isOwn = entry ? entry.alias !== undefined : variable && !["module", "class"].includes(variable.scope.kind);
  const isGlobal = variable?.scope === file.names.module;
  if (keepExportedName && !isGlobal)
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `keep_exported_name is for the top-level names of a module, and ${name} is none. Leave it out.`,
    );
  // The server would edit every use.
  const keepsName = isGlobal && (keepExportedName || isUsedByMigration(file, variable));
  const scope = owner ? file.names.scopeAt(owner.field("body") ?? owner) : (isOwn || keepsName) && variable?.scope;
  if (symbol && newName !== name)
    objectToFrameworkNames(context, declaredAt(context.snapshot, file.span(declaration)), newName);
  if (!scope && isGlobal && !entry && (await scopesSuffice(context, file, variable, newName)))
    return renameGlobal(context, request);
  if (!scope || newName === name) {
    if (variable?.scope.kind === "module") shieldArguments(context, file.project, name);
    return serverRename({ ...pythonProfile, finishRename })(context, request);
  }

  assertValidName(pythonProfile, newName);
  objectIfUnparsed(context, file, declaration);
  const reflection = scope.kind === "class" || keepsName ? [] : reflectionIn(file, scope.node);
  if (reflection.length > 0)
    objectAsUnsafe(context, `${name} may be looked up by its name.`, "Pass force if it is not.", ...reflection);
  await finishRename(context, request);
  checkBindingsOfEdits(context);

  const isParameter = symbol?.noun === "parameter";
  const callee = (symbol?.parent?.kind === "Constructor" ? symbol.parent.parent : symbol?.parent)?.name;
  // Only a keyword or an override can depend on a parameter's name.
  const mayDepend = (other: SourceFile): boolean =>
    identifiersIn(other, name).some(
      (each) =>
        each.fills("keyword_argument", "name") ||
        (classOf(scope.node) && each.closest("parameters")?.parent?.field("name")?.text === callee),
    );
  const callers = isParameter && callee ? file.project.mentioning(callee).filter(mayDepend) : [];
  context.draft.affected = new Set((keepsName ? file.project.mentioning(name) : callers).map(({ path }) => path));
  if (isParameter || scope.kind === "module" || owner) guardMentions(context, basedpyright, [name, newName]);
}

async function fixtureAskedBy(
  context: DraftContext,
  file: SourceFile,
  name: TreeNode,
): Promise<FileSymbol | undefined> {
  const parameter = parameterAt(name);
  const fixture = parameter && fixtureGivenTo(file, parameter);
  const own = fixture && fixtureNamedAfter(fixture.file, fixture.node)?.node.field("name");
  return own && (await symbolsOf(context, fixture.file.path)).withNameAt(own.start);
}

/** A parameter that asks for a fixture is a use of it. */
function renameFixture(context: DraftContext, request: RenameRequest, symbol: FileSymbol): Promise<void> {
  const { name, path, nameSpan } = symbol;
  const site = { path, ...nameSpan };
  const message = `The fixture ${name} is renamed too, since pytest gives it by this name.`;
  context.draft.warn("related_member", message, { path, offset: site.start });
  context.draft.subjects.push({ kind: "symbol", change: "renamed", name, site, newName: request.newName });
  return rename(context, { ...request, target: { ...request.target, site, symbol, kind: symbol.kind } });
}

/** Whether scopes and imports alone give a rename that is proven right, so that no server need be started. */
async function scopesSuffice(
  context: DraftContext,
  file: SourceFile,
  variable: Variable,
  newName: string,
): Promise<boolean> {
  if (newName === variable.name || file.importsOf(variable).length > 0) return false;
  assertValidName(pythonProfile, newName);
  const draft = new Draft(context.snapshot);
  new Renaming({ ...context, draft }, variable.name, newName).renameVariable(file, variable);
  if (draft.objections.length > 0) return false;
  const after = { ...context, snapshot: replay(context.snapshot, [draft.changes.toWorkspaceEdit()]) };
  return (await proveAlike({ before: context, after }))?.doubted.length === 0;
}

async function renameGlobal(context: DraftContext, request: RenameRequest): Promise<void> {
  const { snapshot, draft } = context;
  const names = [request.target.name, request.newName];
  await finishRename(context, request);
  for (const name of names) draft.boundNames.add(name);
  const mentioners = projectOf(snapshot).mentioning(...names);
  draft.boundFiles = new Set(mentioners.map(({ path }) => path));
  draft.affected = draft.boundFiles;
  guardMentions(context, basedpyright, names);
}

function isUsedByMigration(file: SourceFile, variable: Variable): boolean {
  const { project } = file;
  const isInMigration = (other: SourceFile): boolean => other !== file && isMigration(project, other.path);
  return (
    project.mentioning(variable.name).some(isInMigration) &&
    allUsesOf(file, variable).uses.some((use) => isInMigration(use.file))
  );
}

/**
 * In `total(order.total)` the server takes a member that it does not know for the function that is called. An edit
 * that changes nothing marks such a place as settled.
 */
function shieldArguments({ draft: { changes } }: DraftContext, project: Project, name: string): void {
  for (const file of project.mentioning(name)) {
    for (const node of identifiersIn(file, name)) {
      if (!node.fills("attribute", "attribute") && !node.fills("keyword_argument", "name")) continue;
      const head = node.parent?.is("attribute") ? file.names.at(file.root.at(node.parent.start))?.variable : undefined;
      const mayBeModule = head !== undefined && file.importsOf(head).length > 0;
      const isArgument = node
        .lineage()
        .some((each) => each.fills("call", "arguments") && calledNameOf(each.parent) === name);
      if (isArgument && !mayBeModule) changes.replace(file.span(node), changes.copyOf(file.span(node)));
    }
  }
}
