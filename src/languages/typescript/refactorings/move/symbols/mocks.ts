// A test that mocked the source goes on mocking what moves out of it.
//
//   vi.mock("./mail.js", () => ({ send: vi.fn(), sign: vi.fn() }));     vi.mock("./mail.js", () => ({ sign: vi.fn() }));
//                                                                       vi.mock("./post.js", () => ({ send: vi.fn() }));

import * as ts from "typescript/ast";
import type { TracedText } from "../../../../../plan/change-set.js";
import { isNamespace, memberUsesOf } from "../../../modules/member-uses.js";
import { CHECK_MOCKS, exportsOfMock, findSpies, type Mock, propertyOf } from "../../../modules/mocks.js";
import { isPureType, type Module } from "../../../modules/modules.js";
import { twinsIn } from "../../../modules/twins.js";
import { escapeSpecifier } from "../../../rewrite/import-text.js";
import { functionOf, isInside } from "../../../scopes/nesting.js";
import { variableOf } from "../../../scopes/variables.js";
import { spanOf, walk } from "../../../syntax/nodes.js";
import { removeNodes } from "../../../syntax/removal.js";
import type { Job } from "./job.js";
import { usesLeftBehind } from "./source.js";

/** Returns whether the test sees the same afterwards. */
export function followMock(job: Job, user: Module, mock: Mock): boolean {
  const { source, moving, destination, context } = job;
  const names = moving.exports
    .filter(({ local, exported }) => !isPureType(source.variable(local ?? exported)))
    .map(({ exported }) => exported);
  const leftBehind = [...usesLeftBehind(job).values()].flat().filter(({ inType }) => !inType);
  // A mock of a file that exists would cover its other exports too.
  const canAdd = !destination && ts.isExpressionStatement(mock.call.parent) && !isLoadedAnotherWay(job, user, mock);
  if (names.some((name) => job.exportNameOf(job.localBehind(name) ?? name) !== name)) return false;

  if (!mock.factory) {
    const hasManualMock = twinsIn(context)
      .of(source.path)
      .some(({ kind }) => kind === "mock");
    // To make an automatic mock, the runner loads the source, which would now read a mocked value.
    const isReadOnLoad = leftBehind.some(({ node }) => ts.isSourceFile(functionOf(node)));
    if (!canAdd || isReadOnLoad || (hasManualMock && !job.movesTwins)) return false;
    addMock(job, user, mock, []);
    return true;
  }

  const [literal, other] = exportsOfMock(mock);
  if (!literal || other || !ts.isFunctionLikeDeclaration(mock.factory)) return false;
  const properties = names.flatMap((name) => propertyOf(literal, name) ?? []);
  const keepsRealCode = /\b(importOriginal|importActual|requireActual)\b/.test(mock.factory.getText());
  if (keepsRealCode || mock.factory.parameters.length > 0 || literal.properties.some(ts.isSpreadAssignment)) {
    // Real code that called a neighbour directly would reach it through a mock.
    if (properties.length === 0) return !job.needed.has(source.path) && job.exposed.size === 0;
    if (properties.length < names.length || leftBehind.length > 0) return false;
  }
  if (!canAdd || properties.some((property) => usesLocalOf(mock, property))) return false;
  const { changes } = context.draft;
  const marker = propertyOf(literal, "__esModule");
  const kept = [...(marker ? [marker] : []), ...properties].flatMap((node, index) => [
    index > 0 ? ", " : " ",
    changes.copyOf({ path: user.path, ...spanOf(node) }),
  ]);
  addMock(job, user, mock, [", () => ({", ...kept, kept.length > 0 ? " })" : "})"]);
  if (!job.keepsExports) removeNodes(changes, user.path, properties);
  return true;
}

/** A spy on an export is seen by other modules, and not by its own. So code that moves in or out sees another function. */
export function checkSpies({ source, moving, path, context }: Job): void {
  if (source.isCommonJs) return;
  const used = moving.moved.flatMap(({ uses }) =>
    uses.flatMap(({ variable, inType }) => (inType ? [] : (variable ?? []))),
  );
  const leftBehind = source.exports
    .filter(({ local }) => used.some(({ name }) => name === local && !moving.names.has(name)))
    .map(({ exported }) => exported);
  const joined = used
    .flatMap((variable) => source.bindingOf(variable) ?? [])
    .filter(({ specifier }) => source.targetOf(specifier) === path)
    .flatMap((binding) => (isNamespace(binding) ? memberUsesOf(binding).map(({ name }) => name) : binding.imported));
  for (const [module, names, effect] of [
    [source.path, leftBehind, "now"],
    [path, joined, "no longer"],
  ] as const)
    for (const { path: test, name, key } of findSpies(context, module, names))
      context.draft.gaps.push({
        code: "twin_file",
        message: `The moved code would ${effect} reach this spy on ${name}.`,
        remedy: CHECK_MOCKS,
        path: test,
        span: spanOf(key),
      });
}

function addMock(job: Job, user: Module, mock: Mock, factory: readonly (string | TracedText)[]): void {
  const { text } = user.sourceFile;
  const statement = mock.call.parent;
  const start = statement.getStart();
  const indentation = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start) + 1, start))?.[0] ?? "";
  const specifier = escapeSpecifier(job.specifierFrom(user, mock.specifier), text.charAt(mock.end));
  const head = text.slice(start, mock.start) + specifier + text.slice(mock.end, mock.call.arguments[0]?.end);
  const end = statement.getText().endsWith(";") ? ");" : ")";
  const offset = ts.getTrailingCommentRanges(text, statement.end)?.at(-1)?.end ?? statement.end;
  job.context.draft.changes.insert({ path: user.path, offset }, [`\n${indentation}${head}`, ...factory, end]);
}

/** As with `vi.unmock` or `jest.requireMock`, which would need the same for the destination. */
function isLoadedAnotherWay({ source }: Job, user: Module, mock: Mock): boolean {
  return user.references.some(
    ({ kind, node, targets }) =>
      kind === "mock" && targets.includes(source.path) && node !== mock.call && !isInside(node, mock.call),
  );
}

function usesLocalOf({ call }: Mock, property: ts.Node): boolean {
  let found = false;
  walk(property, (node) => {
    const declaration = ts.isIdentifier(node) ? variableOf(node)?.declarations[0] : undefined;
    found ||= declaration !== undefined && isInside(declaration, call) && !isInside(declaration, property);
  });
  return found;
}
