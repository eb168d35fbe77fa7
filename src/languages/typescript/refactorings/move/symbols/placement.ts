import * as ts from "typescript/ast";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { bindingsOfStatement, topLevelStatementOf } from "../../../modules/import-bindings.js";
import { isNamespace, memberReadFrom } from "../../../modules/member-uses.js";
import type { Module } from "../../../modules/modules.js";
import { isTypeOnly } from "../../../scopes/nesting.js";
import { type Use, usesIn, variableOf } from "../../../scopes/variables.js";
import { eagerUsesOf } from "../../../semantics/effects/eager-uses.js";
import { isPrologue, isReparsed, walk } from "../../../syntax/nodes.js";
import { wholeExportOf } from "./commonjs-exports.js";
import type { Job } from "./job.js";

/**
 * An import is ready before its module runs, and a declaration only once it is reached. So the moved code goes before
 * the first statement that may come to need it, after what it needs itself. Undefined is the end of the file.
 */
export function statementAfterMovedCode(
  job: Job,
  destination: Module,
  isMoved: (binding: ImportBinding) => boolean,
): ts.Statement | undefined {
  const { modules, source, moving } = job;
  const statements = destination.sourceFile.statements.filter((each) => !isReparsed(each));
  const whole = wholeExportOf(destination);
  const surelyNeeds = (statement: ts.Statement): boolean =>
    statement === whole ||
    eagerUsesOf(modules, destination, statement).some(
      ({ declared }) => declared?.module === source && moving.names.has(declared.variable.name),
    );
  const isHoisted = moving.written.every(({ node }) => ts.isFunctionDeclaration(node) || isTypeOnly(node));
  const users = isHoisted ? new Set() : statementsLeadingTo(destination, isMoved);
  const earliest = endOfPrerequisites(job, destination);
  if (job.runsFirst) {
    const isHead = (each: ts.Statement): boolean =>
      isPrologue(each) || ts.isImportDeclaration(each) || bindingsOfStatement(each).length > 0;
    return statements.find((each) => each.pos >= earliest && !isHead(each));
  }
  return statements.find((each) => (each.pos >= earliest && users.has(each) && runsCode(each)) || surelyNeeds(each));
}

/** Those that name what moves, and those that name their declarations in turn. */
function statementsLeadingTo(destination: Module, isMoved: (binding: ImportBinding) => boolean): Set<ts.Statement> {
  const leadsThere = ({ node, variable, inType }: Use): boolean => {
    const binding = inType ? undefined : destination.bindingOf(variable);
    const member = binding && isNamespace(binding) ? memberReadFrom(node)?.name : undefined;
    return binding !== undefined && isMoved({ ...binding, imported: member ?? binding.imported });
  };
  const uses = usesIn(destination.sourceFile);
  const statements = new Set(uses.filter(leadsThere).map(({ node }) => topLevelStatementOf(node)));
  for (const statement of statements) {
    for (const { node } of namesDeclaredBy(statement).flatMap((name) => variableOf(name)?.uses ?? []))
      statements.add(topLevelStatementOf(node));
  }
  return statements;
}

/** The end of the last declaration or `require` of the destination that the moved code reads as it loads. */
function endOfPrerequisites({ modules, source, moving }: Job, destination: Module): number {
  const declarations = moving.written
    .flatMap(({ node }) => eagerUsesOf(modules, source, node))
    .flatMap(({ use, declared }) => {
      const own = declared?.module === destination ? declared.variable : undefined;
      const variable = own ?? destination.variable(use.node.text);
      const isRequired = !own && destination.bindingOf(variable) !== undefined;
      return (own && own.kind !== "function") || isRequired ? (variable?.declarations ?? []) : [];
    });
  return Math.max(0, ...declarations.map((name) => topLevelStatementOf(name).end));
}

function runsCode(statement: ts.Statement): boolean {
  let found = false;
  walk(statement, (node) => {
    found ||= ts.isCallLikeExpression(node) || ts.isAwaitExpression(node);
    return !ts.isFunctionLikeDeclaration(node);
  });
  return found;
}
