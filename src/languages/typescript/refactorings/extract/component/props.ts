import * as ts from "typescript/ast";
import type { Type } from "typescript/sync";
import type { DraftContext } from "../../../../api/language.js";
import type { OpenFile } from "../../../compiler/view.js";
import { topLevelStatementOf } from "../../../modules/import-bindings.js";
import { dottedName } from "../../../modules/module-references.js";
import { nameFor, namesIn } from "../../../rewrite/new-names.js";
import { isCallee } from "../../../scopes/access.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { functionOf, isInside, walkCode } from "../../../scopes/nesting.js";
import { freeUsesIn, type Use, type Variable } from "../../../scopes/variables.js";
import { cannot } from "../../../semantics/objections.js";
import { isValidName } from "../../../syntax/names.js";
import { TypeWriter, type WrittenType } from "../type-writer.js";
import type { Markup } from "./markup.js";

export interface Prop {
  key: string;
  /** Its name in the new component. */
  local: string;
  /** A variable of the old component, and its uses in the markup. */
  variable?: Variable;
  uses: Use[];
  /** Or else a hook's call or a member of `this`, which is still worked out where it was. */
  call?: ts.Node;
}

/** React keeps these for itself. */
const RESERVED: Readonly<Record<string, string>> = { key: "itemKey", ref: "innerRef" };

/** In the order of their first use. */
export function propsOf({ form, nodes, key }: Markup): Prop[] {
  const taken = namesIn(nodes);
  const claim = (wanted: string): string => {
    let name = wanted;
    for (let number = 2; taken.has(name) || Object.hasOwn(RESERVED, name) || !isValidName(name, "variable"); number++)
      name = `${wanted}${number}`;
    taken.add(name);
    return name;
  };
  const staying = [...(form === "statements" ? [] : hookCallsIn(nodes)), ...membersOfThis(nodes)].filter(
    (node, _, all) => !(key && isInside(node, key)) && !all.some((other) => other !== node && isInside(node, other)),
  );
  const props: Prop[] = [];
  for (const use of freeUsesIn(nodes)) {
    const { variable, node } = use;
    if (!variable || ts.isSourceFile(variable.scope) || use.inType || isInside(node, key ? [key, ...staying] : staying))
      continue;
    const known = props.find((each) => each.variable === variable);
    const reserved = Object.hasOwn(RESERVED, node.text) ? RESERVED[node.text] : undefined;
    if (known) known.uses.push(use);
    else props.push({ key: reserved ? claim(reserved) : node.text, local: node.text, variable, uses: [use] });
  }
  for (const call of staying) {
    const hook = ts.isCallExpression(call) ? /use([A-Z]\w*)$/.exec(call.expression.getText())?.[1] : undefined;
    const local = claim(hook?.replace(/^./, (first) => first.toLowerCase()) ?? nameFor(call));
    props.push({ key: local, local, call, uses: [] });
  }
  return props;
}

/** A hook belongs to the component that calls it, and keeps its state while that is mounted. */
export function hookCallsIn(nodes: readonly ts.Node[]): ts.Node[] {
  const calls: ts.Node[] = [];
  walkCode(nodes, (node) => {
    if (ts.isCallExpression(node) && /(^|\.)use[A-Z]\w*$/.test(dottedName(node.expression) ?? "")) calls.push(node);
    return !ts.isFunctionLike(node);
  });
  return calls;
}

/** `this.props.title` and `this.onSave`, where they are read at once and are not called. */
function membersOfThis(nodes: readonly ts.Node[]): ts.Node[] {
  return contextUsesOf(nodes).this.flatMap((self) => {
    const { parent } = self;
    if (!ts.isPropertyAccessExpression(parent) || functionOf(self) !== functionOf(nodes[0] as ts.Node)) return [];
    const goesOn = /^(props|state)$/.test(parent.name.text) && ts.isPropertyAccessExpression(parent.parent);
    const member = goesOn ? parent.parent : parent;
    return isCallee(member) && !goesOn ? [] : [member];
  });
}

/** The ways to type the props, best first: as the markup sees each, and as each is declared. */
export function typesOfProps(context: DraftContext, file: OpenFile, props: readonly Prop[]): WrittenType[][] {
  const { checker } = file.project;
  const site = props[0]?.call ?? props[0]?.uses[0]?.node ?? file.sourceFile;
  const writer = new TypeWriter(context, file, site);
  const isTopLevel = (type: WrittenType | undefined): boolean =>
    type !== undefined &&
    !type.mentionsThis &&
    type.names.every(({ kind, scope }) => kind === "type-parameter" || ts.isSourceFile(scope));
  const widen = (type: Type): Type =>
    type.isUnionType() || type.getAliasSymbol() ? type : checker.getBaseTypeOfLiteralType(type);
  const typeOf = ({ call, variable, uses, local }: Prop, way: "seen" | "exact" | "declared"): WrittenType => {
    const declaration = variable?.declarations[0];
    const symbol = declaration && checker.getSymbolAtLocation(declaration);
    const declared = symbol ? checker.getTypeOfSymbol(symbol) : checker.getTypeAtLocation(call ?? site);
    // The type of a tag's name, or of a shorthand, is not that of its variable.
    const plain = uses.filter(
      ({ node }) => !ts.isJsxOpeningLikeElement(node.parent) && !ts.isJsxClosingElement(node.parent),
    );
    const seen = plain.map(({ node }) => checker.getTypeAtLocation(node));
    const widest = seen.find((type) => seen.every((other) => checker.isTypeAssignableTo(other, type)));
    const type = way === "declared" || declared.isTypeParameter() ? declared : (widest ?? declared);
    const annotation = (declaration?.parent as { type?: ts.TypeNode } | undefined)?.type;
    const written = writer.writeAs(
      way === "exact" ? type : widen(type),
      declaration && !ts.isFunctionLike(declaration.parent) ? annotation : undefined,
    );
    if (written && isTopLevel(written)) return written;
    const concern = {
      problem: `The type of ${local} cannot be named outside of ${topLevelName(site)}.`,
      remedy: "Declare or import that type at the top of the file first.",
    };
    throw cannot(context, concern, [call ?? declaration ?? site, "would become a prop"]);
  };
  return (["seen", "exact", "declared"] as const).map((way) => props.map((prop) => typeOf(prop, way)));
}

function topLevelName(node: ts.Node): string {
  return /(?:function|class|const)\s+([\w$]+)/.exec(topLevelStatementOf(node).getText())?.[1] ?? "its function";
}
