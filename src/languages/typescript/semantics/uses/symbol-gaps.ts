import * as ts from "typescript/ast";
import { type Checker, TypeFlags } from "typescript/sync";
import type { GapCode } from "../../../../plan/gap.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import type { GapSearch } from "../../../api/gaps.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { twinsIn } from "../../modules/twins.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { hasModifier, isParameterProperty, isQuoted, unwrap } from "../../syntax/nodes.js";
import { asKey, indexMentions } from "../bindings/occurrences.js";
import { occurrenceAt } from "../bindings/references.js";
import { onlyDescribes } from "../class-rules.js";
import type { Export } from "./aliases.js";
import { escapesOf, moduleLookupsAt } from "./escapes.js";
import { staysExported } from "./exposed.js";
import { isKeyOfOutsideData, textUsesOfKey } from "./key-values.js";
import { loadedParametersOf } from "./loaded-parameters.js";
import { isArgument, type Lookup, type LookupKind } from "./lookups.js";
import { reportMentions } from "./mentions.js";
import { nameReadsOf } from "./name-reads.js";
import { isOpaque } from "./opaque-types.js";
import { decoratorsOf, outsideCallersOf, registrarsOf } from "./outside-callers.js";
import { searchOfRename, searchUses, type Uses } from "./search.js";
import { exportsOneValue, moduleUsesOf } from "./whole-modules.js";

const LOOKUPS: Record<LookupKind, [code: GapCode, what: string]> = {
  index: ["computed_key", "is indexed by a computed key"],
  keys: ["enumerated", "has its keys listed"],
  values: ["enumerated", "has its values listed"],
  print: ["enumerated", "is printed or serialized"],
  fill: ["enumerated", "is filled from another object, which may read or set any of its fields"],
  library: ["handed_on", "is handed to a library that may go by its keys"],
  unknown: ["handed_on", "is handed on whole, to code that may go by its keys"],
  double: ["twin_file", "stands in for other code in a test, and is read by the names of that code"],
  payload: ["handed_on", "is passed on without its type, to code that may serialize it"],
  recast: ["untyped_use", "may lose its type, and be taken for another type with a member of that name"],
  parse: ["untyped_use", "is made from untyped data, which keeps its keys"],
};

/** The places in TypeScript and JavaScript that may depend on these symbols, and that no checker follows. */
export async function findSymbolGaps(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const view = viewOf(search);
  // An inlined declaration that stays is as reachable as it was.
  const changed = subjects.filter(({ change, site }) => change !== "inlined" || search.isEdited(site));
  const names = changed.map(({ name }) => name);
  indexMentions(view, names);
  for (const [index, subject] of changed.entries()) {
    if (index % 50 === 49) await search.task.checkpoint(`Looking for hidden uses of ${changed.length} symbols`);
    const uses = usesOfSubject(view, subject);
    if (!uses) continue;
    const report = (code: GapCode, node: ts.Node, message: string): void => {
      const span = view.spanOf(node);
      if (!span || (isTakenAway(subject) && search.isEdited(span))) return;
      search.gap(subject, { code, message, path: span.path, span: { start: span.start, end: span.end } });
    };
    const lookups = subject.change === "moved" ? lookupsOfMove(search, uses, subject) : escapesOf(uses);
    // A twin is compared with the module that it stands in for.
    const isOfTwin = ({ kind, node }: Lookup): boolean =>
      kind === "double" &&
      twinsIn(search)
        .of(view.spanOf(node)?.path ?? "")
        .some((twin) => twin.kind !== "snapshot");
    const bearing = lookups.filter((lookup) => bearsOn(lookup, subject, uses) && !isOfTwin(lookup));
    for (const { node, kind } of new Map(bearing.map((each) => [each.node, each])).values()) {
      const [code, what] = LOOKUPS[kind];
      report(code, node, `What holds ${subject.name} ${what}.`);
    }
    for (const use of subject.change === "renamed" ? textUsesOfKey(search, uses) : [])
      report("name_in_string", use, `The key ${subject.name} may be used as text here.`);
    reportMentions(search, subject, uses, lookups.length > 0);
    if (subject.change !== "moved") reportOutsideCallers(subject, uses, report);
    for (const read of subject.change === "renamed" ? nameReadsOf(uses) : [])
      report("name_in_string", read, `The name of ${subject.name} is read as a string at run time.`);
    for (const { node, loading } of subject.change === "renamed" ? loadedParametersOf(search, uses) : [])
      report("loaded_by_convention", node, `${loading}, and fills this parameter with ${subject.name} by that name.`);
    if (uses.shapes.isCut) {
      const message = `Types that may hold ${subject.name} nest deeper than they were followed.`;
      report("analysis_bound", uses.references.origin.node, message);
    }
  }
}

function usesOfSubject(view: CompilerView, { change, name, site, isTwin, isKey }: SymbolSubject): Uses | undefined {
  const renamed = change === "renamed" && !isTwin ? searchOfRename(view, name) : undefined;
  if (renamed || !view.layout.ownerOf(site.path)) return renamed;
  const origin = occurrenceAt(view, { path: site.path, offset: site.start });
  return origin && searchUses(view, isKey ? asKey(origin) : origin);
}

function isTakenAway({ change }: SymbolSubject): boolean {
  return change === "removed" || change === "inlined";
}

/** A move keeps the exports of barrels as they are, so only the two modules themselves lose or gain a key. */
function lookupsOfMove(search: GapSearch, uses: Uses, { name, site, destination }: SymbolSubject): Lookup[] {
  // After `module.exports = value`, the module is that value, whose keys stay as they are.
  const isKey = ({ path, name: exported }: Export): boolean =>
    path === site.path && !(exported === "default" && exportsOneValue(uses.view, path));
  const isLost = uses.exports.some(isKey) && !staysExported(search, site.path, name);
  return [...(isLost ? [site.path] : []), ...(destination === undefined ? [] : [destination])]
    .map((path) => moduleUsesOf(uses.view, path))
    .flatMap(({ whole, ofBarrels }) => whole.filter((node) => !ofBarrels.has(node)))
    .flatMap((node) => moduleLookupsAt(uses, node));
}

/** Whether a change can make a lookup find something else. */
function bearsOn({ kind, node, key }: Lookup, { change }: SymbolSubject, uses: Uses): boolean {
  const { declarations, references } = uses;
  if (declarations.length > 0 && declarations.every(isType)) return false;
  const isRenamed = change === "renamed" || change === "searched";
  if (kind === "index") return !isRenamed || !key || !isCheckedKey(uses, node, key) || isKeyOfOutsideData(uses);
  const isCalled = declarations.some(isFunction);
  if (!references.origin.isMember) return change !== "signature" || (kind !== "print" && kind !== "keys");
  if (kind === "unknown" || kind === "recast" || kind === "double") return true;
  if (kind === "library") return isCalled || isRenamed || declarations.some(makesKey);
  if (kind === "parse") return isRenamed && !isCalled;
  if (kind === "payload") return !isCalled && (isRenamed || declarations.some(makesKey));
  if (kind === "fill")
    return isRenamed ? !isCalled && isFilledWithoutType(uses, node) : declarations.some(ts.isSetAccessorDeclaration);
  // The methods and accessors of a class are keys of its prototype, and not of its instances.
  if (kind === "keys" && /\.prototype\b|getPrototypeOf/.test(node.getText())) return change !== "signature";
  const keys = declarations.filter((each) => !ts.isFunctionLike(each) || !ts.isClassLikeDeclaration(each.parent));
  if (keys.length === 0 || (kind === "print" && isCalled)) return false;
  if (isRenamed) return kind !== "values" || keys.some(leadsBackToName);
  return change === "signature" ? kind !== "print" : keys.some(makesKey);
}

/** In `Object.assign(target, source)`, a source that has a type meets the target by its shape. */
function isFilledWithoutType({ view }: Uses, target: ts.Node): boolean {
  const [, ...sources] = (withWrappers(target).parent as ts.CallExpression).arguments;
  return view
    .projectOf(view.spanOf(target)?.path ?? "")
    .checker.getTypeAtLocation(sources.filter((each) => !ts.isObjectLiteralExpression(each)))
    .some(isOpaque);
}

/** A key of type `keyof T` stops compiling where it spells the old name, unless something on the way is a cast. */
function isCheckedKey({ view }: Uses, object: ts.Node, key: ts.Node): boolean {
  const path = view.spanOf(key)?.path;
  if (path === undefined || isJavaScript(path) || isCast(unwrap(object))) return false;
  const declaration = variableOf(key)?.declarations[0]?.parent;
  const value = (declaration && ts.isVariableDeclaration(declaration) && declaration.initializer) || key;
  if (unwrap(key) !== key || (unwrap(value) !== value && !value.getText().endsWith("as const"))) return false;
  const { checker } = view.projectOf(path);
  if (declaration && isGivenAnything(checker, declaration)) return false;
  const type = checker.getTypeAtLocation(key);
  const bound = type.isTypeParameter() ? (type.getConstraint() ?? type) : type;
  const keys = bound.isUnionType() ? bound.getTypes() : [bound];
  const isByKey =
    !ts.isObjectLiteralExpression(object) && checker.getTypeAtLocation(object).getStringIndexType() !== undefined;
  return !isByKey && keys.every((each) => each.isStringLiteralType() || each.isIndexType());
}

/** As in `text.replace(pattern, (_, key: keyof Values) => …)`, where the annotation is a cast. */
function isGivenAnything(checker: Checker, parameter: ts.Node): boolean {
  if (!ts.isParameterDeclaration(parameter) || !parameter.type || !isArgument(parameter.parent)) return false;
  const callback = parameter.parent as ts.ArrowFunction;
  const [expected] = checker.getContextualType(callback)?.getNonNullableType().getCallSignatures() ?? [];
  const given = expected && checker.getParameterType(expected, callback.parameters.indexOf(parameter));
  return given !== undefined && (given.flags & (TypeFlags.Any | TypeFlags.String)) !== 0;
}

function isCast({ parent }: ts.Node): boolean {
  const isTransparent = ts.isParenthesizedExpression(parent) || ts.isNonNullExpression(parent);
  return isTransparent ? isCast(parent) : ts.isAssertionExpression(parent);
}

/** A numeric enum also has its names among its values. */
function leadsBackToName(declaration: ts.Node): boolean {
  return ts.isEnumMember(declaration) && !(declaration.initializer && isQuoted(declaration.initializer));
}

function isType(declaration: ts.Node): boolean {
  if (ts.isImportOrExportSpecifier(declaration)) return true;
  return ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
}

function isFunction(declaration: ts.Node): boolean {
  const { initializer, type } = declaration as { initializer?: ts.Node; type?: ts.Node };
  if (ts.isAccessorDeclaration(declaration)) return false;
  return [declaration, initializer, type].some((node) => node && ts.isFunctionLike(node));
}

/** Whether the objects have the key because of this declaration. */
function makesKey(declaration: ts.Node): boolean {
  if (ts.isPropertyDeclaration(declaration)) return declaration.initializer !== undefined;
  if (ts.isObjectLiteralExpression(declaration.parent)) return true;
  return isParameterProperty(declaration) || !ts.isClassOrTypeElement(declaration);
}

function reportOutsideCallers(
  subject: SymbolSubject,
  uses: Uses,
  report: (code: GapCode, node: ts.Node, message: string) => void,
): void {
  const { name, change } = subject;
  for (const declaration of uses.declarations) {
    const isRespelled = change === "renamed" || change === "searched";
    const isOwnConcern = change === "signature" || hasModifier(declaration, ts.SyntaxKind.DeclareKeyword);
    const decorators = isRespelled
      ? registrarsOf(uses, declaration)
      : isOwnConcern
        ? []
        : decoratorsOf(declaration).filter((each) => !onlyDescribes(each));
    for (const decorator of decorators.slice(0, 1))
      report("registered", decorator, `A decorator may register ${name} under its name.`);
    if (!uses.references.origin.isMember) continue;
    for (const { node, kind } of outsideCallersOf(uses, declaration).slice(0, 1)) {
      const who = kind === "base" ? node.getText() : "A library that is given its class";
      report("library_member", node, `${who} may call ${name} by its name.`);
    }
  }
}
