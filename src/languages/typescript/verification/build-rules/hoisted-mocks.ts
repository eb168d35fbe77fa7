// Jest and Vitest move `vi.mock(…)` and its kin above the imports of a test, where no variable has its value yet.
//
//   const user = { id: 1 };
//   vi.mock("./session", () => ({ user }));          // throws as soon as an import loads ./session

import * as ts from "typescript/ast";
import { dottedName } from "../../modules/module-references.js";
import { isCallee } from "../../scopes/access.js";
import { functionOf } from "../../scopes/nesting.js";
import { declaratorOf, freeUsesIn, type Use, type Variable } from "../../scopes/variables.js";
import { hasModifier, unwrap, walk } from "../../syntax/nodes.js";
import type { BuildRule, Violation } from "./rule.js";

const TEST_RUNNERS = /^(vitest|@jest\/globals)$/;
/** With none of these, Jest compiles with Babel. Next.js brings SWC. */
const OTHER_COMPILERS = ["ts-jest", "@swc/jest", "next", "jest-preset-angular", "esbuild-jest"];

export function isHoistedCall(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && /^(jest|vi)\.(mock|unmock|hoisted)$/.test(dottedName(node.expression) ?? "");
}

export const hoistedMockRules: BuildRule = {
  sign: /\b(jest|vi)\s*\.(mock|unmock|hoisted)\b/,
  check(sourceFile, dependencies) {
    const calls: ts.CallExpression[] = [];
    walk(sourceFile, (node) => {
      if (isHoistedCall(node) && ts.isSourceFile(functionOf(node))) calls.push(node);
    });
    const usesBabel = !OTHER_COMPILERS.some((name) => dependencies.has(name));
    const importsCode = sourceFile.statements.some(
      (each) => ts.isImportDeclaration(each) && !TEST_RUNNERS.test(each.moduleSpecifier.getText().slice(1, -1)),
    );
    return calls.flatMap((call): Violation[] => {
      const name = call.expression.getText();
      const isBabel = usesBabel && name === "jest.mock";
      // A factory waits for the first import of its module.
      const early = eagerUsesIn(call, importsCode || name === "vi.hoisted").filter(
        ({ variable }) => variable && isUnsetEarly(variable) && !(isBabel && isHoistedByBabel(variable)),
      );
      const foreign = isBabel ? freeUsesIn(call.arguments.slice(1)).filter(isRejectedByBabel) : [];
      return [
        ...early.map(({ node }): Violation => [node, `${name} runs first in its file, before ${node.text} is set.`]),
        ...foreign.map(
          ({ node }): Violation => [node, `A factory of ${name} can use ${node.text} only if it is named mock….`],
        ),
        ...checkExport(call),
      ];
    });
  },
};

/** What the arguments read at once, also through the functions of the file that they call. */
function eagerUsesIn(call: ts.CallExpression, runsFactory: boolean): Use[] {
  const given = call.arguments.map(unwrap).filter((each) => runsFactory || !ts.isFunctionLike(each));
  const reached = new Set<ts.Node>(given);
  const uses: Use[] = [];
  for (const code of reached) {
    const runner = ts.isFunctionLike(code) ? code : functionOf(code);
    for (const use of freeUsesIn(code).filter(({ node, inType }) => !inType && functionOf(node) === runner)) {
      uses.push(use);
      const isRun = isCallee(use.node) || given.includes(use.node);
      if (isRun && use.variable?.kind === "function") reached.add(use.variable.declarations.at(-1)?.parent ?? code);
    }
  }
  return uses;
}

function isUnsetEarly(variable: Variable): boolean {
  const value = initializerOf(variable);
  return (
    ts.isSourceFile(variable.scope) &&
    /^(const|let|var|class|enum)$/.test(variable.kind) &&
    !(value && isHoistedCall(ts.isAwaitExpression(value) ? value.expression : value))
  );
}

function isRejectedByBabel({ node, variable, inType }: Use): boolean {
  return !inType && !!variable && !/^(mock|jest$)/i.test(node.text) && !isHoistedByBabel(variable);
}

/** Babel takes a constant along if its value is made without running anything. */
function isHoistedByBabel(variable: Variable): boolean {
  const value = variable.kind === "const" && !/^mock/i.test(variable.name) ? initializerOf(variable) : undefined;
  let isPure = value !== undefined;
  if (value)
    walk(value, (node) => {
      const runs = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isAccessExpression(node);
      isPure &&= !runs && !ts.isJsxOpeningLikeElement(node);
      return !ts.isFunctionLike(node);
    });
  return isPure;
}

function initializerOf(variable: Variable): ts.Node | undefined {
  const initializer = declaratorOf(variable)?.initializer;
  return initializer && unwrap(initializer);
}

function checkExport(call: ts.CallExpression): Violation[] {
  const statement = ts.findAncestor(call, ts.isVariableStatement);
  const isExported = statement && hasModifier(statement, ts.SyntaxKind.ExportKeyword);
  return isExported ? [[call, "The value of vi.hoisted cannot be exported where it is declared."]] : [];
}
