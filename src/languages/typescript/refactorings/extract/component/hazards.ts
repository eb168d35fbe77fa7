// A component runs later than the code that makes its element, and is another kind of element than what it renders.

import * as ts from "typescript/ast";
import { SymbolFlags } from "typescript/sync";
import type { DraftContext } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import type { OpenFile } from "../../../compiler/view.js";
import { withWrappers } from "../../../scopes/access.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { functionOf, isInside, walkCode } from "../../../scopes/nesting.js";
import { declaredIn, isCaptured, variableOf } from "../../../scopes/variables.js";
import { effectsOf, isUnchangedBy } from "../../../semantics/effects/effects.js";
import { evaluationOf } from "../../../semantics/flow/order.js";
import { gapAt, objectTo } from "../../../semantics/objections.js";
import { walk } from "../../../syntax/nodes.js";
import { type Obstacle, obstacle } from "../obstacles.js";
import { attributeOf, isElement, type Markup, openingOf } from "./markup.js";
import { hookCallsIn, type Prop } from "./props.js";

/** It may as well be read a moment later, in the same pass of rendering. */
const READS_CLOCK = /^(new Date\(\)(\.\w+\(\))*|Date\.now\(\))$/;

const INSPECTS_CHILDREN =
  /\b(cloneElement|isValidElement|Children\.|children\??\.(props|type|key|length|map|filter|forEach)\b|children\[)/;
const ONLY_RENDERS = /(^|\.)(Fragment|Suspense|StrictMode|Profiler|\w*Provider|Link|NavLink)$/;

export function obstaclesToRendering(
  { project: { checker } }: OpenFile,
  { nodes, key, form }: Markup,
  props: readonly Prop[],
): Obstacle[] {
  const [first] = nodes;
  const owner = functionOf(first);
  const staying = [...(key ? [key] : []), ...props.flatMap(({ call }) => call ?? [])];
  const found: Obstacle[] = [];
  const add = (problem: string, remedy: string, places: readonly ts.Node[], reason: string): void => {
    if (places.length > 0) found.push(obstacle(problem, remedy, places, reason));
  };
  const ties = Object.values(contextUsesOf(nodes))
    .flat()
    .filter((node) => !isInside(node, staying));
  add(
    "The markup depends on the function that it is in.",
    "Put that value in a variable first.",
    ties,
    "would mean something else",
  );

  const changing = props.flatMap(({ variable }) =>
    (variable?.uses ?? [])
      .filter((use) => use.writes && (isCaptured(use) || use.node.pos >= first.pos))
      .map(({ node }) => node),
  );
  const isDeferred = (prop: Prop): boolean =>
    prop.uses.some(({ node, writes }) => writes || functionOf(node) !== owner);
  const shared = changing.filter((node) =>
    props.some((prop) => prop.variable === variableOf(node) && isDeferred(prop)),
  );
  add(
    "A prop is a copy, and would not share assignments with its variable.",
    "Keep that value in state or a ref first.",
    shared,
    "assigns it",
  );
  const late = props.flatMap(({ variable }) =>
    variable && variable.kind !== "function"
      ? variable.declarations.filter(
          (name) => functionOf(name) === owner && (name.pos > first.pos || isInside(first, name.parent)),
        )
      : [],
  );
  add("A prop would be read before it is declared.", "Move the declaration up first.", late, "comes after the markup");
  const conditional = props.flatMap(({ call }) =>
    call &&
    ts.isCallExpression(call) &&
    nodes.some((node) => isInside(call, node) && evaluationOf(call, node).barriers.length > 0)
      ? call
      : [],
  );
  add(
    "A hook is called under a condition.",
    "Call it at the top of the component first.",
    conditional,
    "would always run",
  );
  if (form === "statements") {
    const outside = declaredIn(nodes).flatMap(({ uses }) =>
      uses.flatMap(({ node }) => (isInside(node, nodes) ? [] : node)),
    );
    add("Code that stays uses a name that would move.", "Select that code too.", outside, "uses it");
    return found;
  }

  const parts = partsRunAtOnce(nodes).filter((node) => !isInside(node, staying));
  const acting = parts.filter((node) => {
    const { writes, writesProperties, outputs } = effectsOf(node, checker);
    return (
      hookCallsIn([node]).length === 0 &&
      ((outputs && !READS_CLOCK.test(node.getText())) ||
        writesProperties.size > 0 ||
        [...writes].some(({ scope }) => !isInside(scope, node)))
    );
  });
  add(
    "The markup has side effects, which would happen later, when React renders it.",
    "Put that value in a variable first.",
    acting,
    "acts",
  );
  const read = { ...effectsOf(parts, checker), runsUnknownCode: false };
  // A prop keeps the value that its variable had.
  read.reads = new Set([...read.reads].filter((variable) => !props.some((prop) => prop.variable === variable)));
  const later = statementsAfter(first, owner).filter(
    (node) => !isUnchangedBy(read, { ...effectsOf(node, checker), runsUnknownCode: false, suspends: false }),
  );
  add(
    "The markup would be rendered after code that changes what it reads.",
    "Put what it reads in variables first.",
    later,
    "runs in between",
  );
  return found;
}

/** The expressions in braces, outside of functions. */
function partsRunAtOnce(nodes: readonly ts.Node[]): ts.Node[] {
  const parts: ts.Node[] = [];
  walkCode(nodes, (node) => {
    const expression = ts.isJsxExpression(node) || ts.isJsxSpreadAttribute(node) ? node.expression : undefined;
    if (expression) parts.push(expression);
    return !expression;
  });
  return parts;
}

/** What its function may still run once it has made an element, later rounds of a loop included. */
function statementsAfter(node: ts.Node, owner: ts.Node): ts.Node[] {
  const after: ts.Node[] = [];
  for (let child = node; child !== owner && !ts.isReturnStatement(child); child = child.parent) {
    const { parent } = child;
    if (ts.isBlock(parent)) after.push(...parent.statements.filter(({ pos }) => pos >= child.end));
    if (ts.isIterationStatement(parent, false)) after.push(parent);
  }
  return after;
}

/** What looks at the element itself would now see the new component. */
export function checkSurroundings(context: DraftContext, file: OpenFile, markup: Markup): void {
  const [first] = markup.nodes;
  const parent = receiverOf(first);
  const opening = parent && openingOf(parent);
  const tag = opening?.tagName.getText() ?? "";
  if (parent && opening && !/^[a-z][^.]*$/.test(tag) && !ONLY_RENDERS.test(tag)) {
    const remedy = `Select all of ${tag}, or what is inside the element.`;
    const source = sourceOfTag(context, file, opening.tagName);
    if (attributeOf(parent, "asChild") || INSPECTS_CHILDREN.test(source ?? ""))
      objectTo(context, { problem: `${tag} looks at the elements that it is given, and would find another.`, remedy }, [
        opening,
        "receives it",
      ]);
    else if (source === undefined && !rendersPlainly(markup))
      gapAt(
        context,
        "handed_on",
        [opening.tagName, `${tag} is a library's, and may look at the element that it is given.`],
        remedy,
      );
  }
  const twin = markup.form === "element" ? twinOf(first) : undefined;
  if (twin && holdsState(first)) {
    const message =
      "React kept the state of this element when it took the place of the extracted one, and will now mount it anew.";
    gapAt(context, "unknown_effect", [openingOf(twin) ?? twin, message], "Extract the whole choice between them.");
  }
}

/** Text and a choice in braces are nothing that a parent could clone or pick out. */
function rendersPlainly({ nodes }: Markup): boolean {
  let hasElement = false;
  walkCode(nodes, (node) => {
    hasElement ||= isElement(node);
  });
  return !hasElement;
}

/** The element whose child or attribute a node becomes, through choices and `map`. */
function receiverOf(node: ts.Node): ts.Node | undefined {
  for (let child = node; child.parent; child = child.parent) {
    const { parent } = child;
    if (ts.isJsxElement(parent) || ts.isJsxSelfClosingElement(parent)) return parent;
    if (
      ts.isFunctionLikeDeclaration(parent) &&
      !/\.(map|flatMap)$/.test(ts.isCallExpression(parent.parent) ? parent.parent.expression.getText() : "")
    )
      return undefined;
    if (ts.isVariableDeclaration(parent) || ts.isJsxFragment(parent)) return undefined;
  }
  return undefined;
}

/** The text of a component of the workspace. Undefined for a library's, or for another name for one. */
function sourceOfTag(context: DraftContext, { project: { checker } }: OpenFile, tag: ts.Node): string | undefined {
  const symbol = checker.getSymbolAtLocation(tag);
  const [handle] =
    (symbol && symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  const declaration = handle && viewOf(context).sourcePathOf(handle.path) !== undefined ? handle.resolve() : undefined;
  const text = declaration?.getText();
  return text !== undefined && /=>|\b(function|class)\b/.test(text) ? text : undefined;
}

/** An element of the same kind that is rendered in the same place at other times. */
function twinOf(element: ts.Node): ts.Node | undefined {
  const tagOf = (node: ts.Node): string | undefined =>
    attributeOf(node, "key") ? undefined : openingOf(node)?.tagName.getText();
  const placeOf = (node: ts.Node): ts.Node => {
    const { parent } = withWrappers(node);
    return ts.isConditionalExpression(parent)
      ? placeOf(parent)
      : ts.isReturnStatement(parent)
        ? functionOf(parent)
        : withWrappers(node);
  };
  let twin: ts.Node | undefined;
  walk(placeOf(element), (node) => {
    if (
      node !== element &&
      tagOf(node) !== undefined &&
      tagOf(node) === tagOf(element) &&
      placeOf(node) === placeOf(element)
    )
      twin ??= node;
  });
  return twin && holdsState(twin) ? twin : undefined;
}

function holdsState(root: ts.Node): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= /^([A-Z]|(input|textarea|select|video|audio|iframe|details)$)/.test(
      openingOf(node)?.tagName.getText() ?? "",
    );
  });
  return found;
}
