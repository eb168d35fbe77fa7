// Angular's compiler reads its decorators, `input()` and their kin from the text, so they work only as they are
// usually written.

import * as ts from "typescript/ast";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { isCallee } from "../../scopes/access.js";
import { type Use, variableOf } from "../../scopes/variables.js";
import { isQuoted, nameChildOf, unwrap } from "../../syntax/nodes.js";
import { type BuildRule, callsImportedFrom, type ImportedCall, type Violation } from "./rule.js";

const CORE = /^@angular\/core(\/|$)/;
const INITIALIZER = /^(input|model|output|outputFromObservable|(view|content)Child(ren)?)(\.required)?$/;
const CLASS_DECORATOR = /^(Component|Directive|Pipe|Injectable|NgModule)$/;
const QUERY = /^(view|content)Child/i;
const DECORATOR =
  /^(Component|Directive|Pipe|Injectable|NgModule|Input|Output|Host(Binding|Listener)|(View|Content)Child(ren)?)$/;
/** These are also values, as in `deps: [[Optional, Token]]`. */
const PARAMETER_DECORATOR = /^(Inject|Optional|Self|SkipSelf|Host|Attribute)$/;

export interface InitializerCall extends ImportedCall {
  /** The arguments that the compiler reads. The first of `input(1)` is any expression. */
  settings: ts.Node[];
}

export function initializerCallsIn(sourceFile: ts.SourceFile): InitializerCall[] {
  return callsImportedFrom(sourceFile, CORE)
    .filter(({ name }) => INITIALIZER.test(name))
    .map(({ call, name }) => {
      const takesValue = /^(input|model|outputFromObservable)$/.test(name);
      return { call, name, settings: call.arguments.slice(takesValue ? 1 : 0) };
    });
}

export const angularRules: BuildRule = {
  sign: /@angular\/core/,
  check: (sourceFile) => [
    ...initializerCallsIn(sourceFile).flatMap(checkInitializer),
    ...callsImportedFrom(sourceFile, CORE).flatMap(checkDecorator),
    ...checkIndirectUses(sourceFile),
  ],
};

function checkInitializer({ call, name, settings }: InitializerCall): Violation[] {
  const holder = ts.findAncestor(call.parent, (node) => unwrap(node) !== call);
  if (!holder || !ts.isPropertyDeclaration(holder))
    return [[call, `${name} can be called only as the initial value of a field.`]];
  const options = settings[QUERY.test(name) ? 1 : 0];
  const alias = options && ts.isObjectLiteralExpression(options) ? propertyOf(options, "alias") : undefined;
  const isComputed = alias && !(ts.isPropertyAssignment(alias) && isQuoted(alias.initializer));
  const faulty = options && !ts.isObjectLiteralExpression(options) ? options : isComputed ? alias : undefined;
  return faulty ? [[faulty, `The options of ${name} must be written out.`]] : [];
}

/** The compiler knows `@Input()` and `input()` by their import, and follows no variable or function to them. */
function checkIndirectUses(sourceFile: ts.SourceFile): Violation[] {
  const named = importBindingsOf(sourceFile).filter(({ specifier }) => CORE.test(specifier));
  return named.flatMap(({ imported, name }) => {
    const isDecorator = DECORATOR.test(imported);
    const isOfParameter = PARAMETER_DECORATOR.test(imported);
    if (!isDecorator && !isOfParameter && !INITIALIZER.test(imported)) return [];
    const isIndirect = ({ node, inType }: Use): boolean => {
      const callee = ts.isPropertyAccessExpression(node.parent) && !isDecorator ? node.parent : node;
      if (inType || ts.isExportSpecifier(node.parent)) return false;
      if (!isCallee(callee)) return !isOfParameter || ts.isVariableDeclaration(node.parent);
      // A test may compile a class as it runs, with `Component({ … })(Host)`.
      const call = callee.parent;
      return (
        !INITIALIZER.test(imported) && ts.isCallExpression(call) && !ts.isDecorator(call.parent) && !isCallee(call)
      );
    };
    const message = `Angular's compiler finds ${imported} only where it is written in its usual place.`;
    return (variableOf(name)?.uses ?? []).filter(isIndirect).map(({ node }): Violation => [node, message]);
  });
}

/** The values in the object may be constants, or calls of functions that only return. */
function checkDecorator({ call, name }: ImportedCall): Violation[] {
  if (!ts.isDecorator(call.parent) || !(CLASS_DECORATOR.test(name) || QUERY.test(name))) return [];
  const given = call.arguments[QUERY.test(name) ? 1 : 0];
  const options = given && unwrap(given);
  if (!options) return [];
  if (!ts.isObjectLiteralExpression(options)) return [[options, `The options of @${name} must be written out.`]];
  const deps = name === "Injectable" ? propertyOf(options, "deps") : undefined;
  const isListed = !deps || (ts.isPropertyAssignment(deps) && ts.isArrayLiteralExpression(deps.initializer));
  return isListed ? [] : [[deps, "The deps of @Injectable must be written out."]];
}

function propertyOf({ properties }: ts.ObjectLiteralExpression, name: string): ts.Node | undefined {
  return properties.find((each) => nameChildOf(each)?.getText() === name);
}
