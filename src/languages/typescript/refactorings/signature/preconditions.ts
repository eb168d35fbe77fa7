import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import type { Arrangement } from "../../../api/signature.js";
import { viewOf } from "../../compiler/compiler.js";
import { namesDeclaredBy } from "../../modules/export-entries.js";
import { effectsIn } from "../../rewrite/typing.js";
import { contextUsesOf, thisOwnerOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { declaredIn, freeUsesIn, usesIn, variableOf } from "../../scopes/variables.js";
import { canSwap, type Effects, hasSideEffects } from "../../semantics/effects/effects.js";
import { type Evidence, gapAt, objectTo, warnAt } from "../../semantics/objections.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";
import { findUses } from "../../semantics/uses/symbol-uses.js";
import { childrenOf, isParameterProperty, isPrologue } from "../../syntax/nodes.js";
import { doubtUnstartedServices } from "./injected.js";

const STILL_USED = {
  problem: "A parameter to remove is still used.",
  remedy: "Remove those uses first, and plan on that step's base_plan_id.",
};

/** Objects to what keeps one signature from changing. `dropped` are the arguments that go from calls. */
export function checkSignature(
  context: DraftContext,
  signature: ts.SignatureDeclaration,
  arrangement: Arrangement,
  dropped: readonly ts.Node[],
): void {
  const parameters = valueParametersOf(signature);
  const isStaying = (index: number): boolean => !arrangement.removed.includes(index);
  const rest = parameters.slice(0, arrangement.reach).find(({ dotDotDotToken }) => dotDotDotToken);
  const isGone =
    rest && parameters.indexOf(rest) === arrangement.names.length - 1 && !isStaying(parameters.indexOf(rest));
  if (rest && !(isGone && arrangement.removesRest)) {
    const problem = "A rest parameter gathers arguments that would change places.";
    objectTo(context, { problem, remedy: "Name those parameters first." }, [rest, "gathers them"]);
  }
  const body = ts.isFunctionLikeDeclaration(signature) ? signature.body : undefined;
  for (const use of body ? contextUsesOf([...parameters, body]).arguments : []) {
    if (thisOwnerOf(use) !== signature) continue;
    const problem = "The function reads its arguments by position.";
    objectTo(context, { problem, remedy: "Replace `arguments` with named parameters first." }, [use, "is read here"]);
  }
  checkOrder(context, parameters, arrangement, body !== undefined);
  const removed = parameters.filter((_, index) => !isStaying(index));
  for (const parameter of removed) checkRemoval(context, parameter, [...removed, ...dropped]);
  if (body && !arrangement.onlyReorders) checkNewParameters(context, signature, body, arrangement, removed);
  if (body) checkDecorator(context, signature, arrangement);
  doubtUnstartedServices(context, removed);
}

function checkOrder(
  context: DraftContext,
  parameters: readonly ts.ParameterDeclaration[],
  arrangement: Arrangement,
  runs: boolean,
): void {
  // A decorator runs with the class, and not with a call.
  const effectsOf = (parameter: ts.Node): Effects =>
    effectsIn(
      context,
      isDecorated(parameter) ? childrenOf(parameter).filter((each) => !ts.isDecorator(each)) : parameter,
    );
  for (const [later, parameter] of parameters.entries()) {
    for (const earlier of parameters.slice(0, later).filter((_, index) => arrangement.inverts(index, later))) {
      const isNeeded = usesIn(parameter).some(
        ({ variable, inType }) => !inType && variable?.declarations.some((name) => isInside(name, earlier)),
      );
      if (isNeeded || (runs && !canSwap(effectsOf(earlier), effectsOf(parameter)))) {
        const concern = {
          problem: "A default value depends on a parameter that would come after it.",
          remedy: "Keep those two in their order, or move the default into the body.",
        };
        objectTo(context, concern, [parameter, `has to follow ${earlier.name.getText()}`]);
      }
      if (isParameterProperty(earlier) && isParameterProperty(parameter)) {
        const message = "These properties are now created in another order, which Object.keys and JSON.stringify show.";
        warnAt(context, "property_order", [parameter.parent, message]);
      }
    }
  }
}

function checkRemoval(context: DraftContext, parameter: ts.ParameterDeclaration, going: readonly ts.Node[]): void {
  for (const name of namesDeclaredBy(parameter.name)) {
    const uses = (variableOf(name)?.uses ?? []).filter(({ node }) => !isInside(node, going));
    for (const { node } of uses) objectTo(context, STILL_USED, [node, `uses ${name.text}`]);
  }
  const { initializer } = parameter;
  if (initializer && hasSideEffects(effectsIn(context, initializer))) {
    const problem = "The default of a parameter to remove has a side effect.";
    objectTo(context, { problem, remedy: "Move it into the body first." }, [initializer, "would no longer run"]);
  }
}

function checkNewParameters(
  context: DraftContext,
  signature: ts.SignatureDeclaration,
  body: ts.Node,
  { added, gathered }: Arrangement,
  removed: readonly ts.Node[],
): void {
  const code = [...signature.parameters, body];
  for (const { name } of added) {
    const hidden = freeUsesIn(code).filter(({ node, inType }) => node.text === name && !inType);
    const declared = declaredIn(code)
      .filter((each) => each.name === name && (each.scope === body || each.scope === signature))
      .flatMap(({ declarations }) => declarations.filter((node) => !isInside(node, removed)));
    const places = [
      ...hidden.map(({ node }): Evidence => [node, `would mean the new parameter`]),
      ...declared.map((node): Evidence => [node, `declares ${name} too`]),
    ];
    const concern = {
      name: "E_NAME_CONFLICT",
      problem: `The name ${name} is taken.`,
      remedy: "Choose another name.",
    } as const;
    if (places.length > 0) objectTo(context, concern, ...places);
  }
  const strict =
    ts.isBlock(body) && body.statements.find((each) => isPrologue(each) && /use strict/.test(each.getText()));
  if (strict && (gathered.length > 0 || added.some((each) => each.default !== undefined))) {
    const problem = 'A function with "use strict" in it can have neither defaults nor patterns.';
    objectTo(context, { problem, remedy: "Move the directive to the top of the file." }, [strict, "forbids them"]);
  }
}

/** A framework calls what is decorated. It finds an argument by its own decorator or type, or else by its place. */
function checkDecorator(
  context: DraftContext,
  signature: ts.SignatureDeclaration,
  { added, gathered }: Arrangement,
): void {
  const isConstructor = ts.isConstructorDeclaration(signature);
  const decorator = childrenOf(isConstructor ? signature.parent : signature).find(ts.isDecorator);
  const shifts = !isConstructor && !signature.parameters.every(isDecorated);
  if (decorator && (shifts || gathered.length > 0 || added.length > 0))
    gapAt(context, "registered", [
      decorator,
      "What this decorator registers it with may call it with the old arguments.",
    ]);
}

export function isDecorated(node: ts.Node): boolean {
  return childrenOf(node).some(ts.isDecorator);
}

/** A parameter property is a member too, which other code may read. */
export async function checkRemovedProperties(
  context: DraftContext,
  signatures: readonly ts.SignatureDeclaration[],
  { removed }: Arrangement,
): Promise<void> {
  const parameters = signatures.flatMap((each) =>
    valueParametersOf(each).filter((_, index) => removed.includes(index)),
  );
  for (const { name } of parameters.filter(isParameterProperty)) {
    const site = viewOf(context).spanOf(name);
    if (!site) continue;
    const { uses } = await findUses(context, site);
    for (const use of uses.filter((each) => !ts.isIdentifier(each) || !variableOf(each)))
      objectTo(context, STILL_USED, [use, `uses the property ${name.getText()}`]);
    context.draft.subjects.push({ kind: "symbol", change: "removed", name: name.getText(), site });
    warnAt(context, "shape_changed", [name, `Objects of this class lose the property ${name.getText()}.`]);
  }
}
