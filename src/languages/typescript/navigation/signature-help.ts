import * as ts from "typescript/ast";
import { type Checker, type Signature, SignatureKind } from "typescript/sync";
import type { SignatureHelp } from "../../api/navigation.js";
import type { OpenFile } from "../compiler/view.js";
import { isAlias } from "../semantics/bindings/declaration-refs.js";
import { nameChildOf, nodeAt } from "../syntax/nodes.js";
import { documentationOf } from "./hover.js";

type CallNode = ts.CallExpression | ts.NewExpression;

const NO_SIGNATURES: SignatureHelp = { signatures: [], activeSignature: 0, activeParameter: 0 };

export function signatureHelpAt({ sourceFile, project: { checker } }: OpenFile, offset: number): SignatureHelp {
  const call = callAround(sourceFile, offset);
  if (!call?.arguments) return NO_SIGNATURES;
  const isConstruction = ts.isNewExpression(call) || call.expression.kind === ts.SyntaxKind.SuperKeyword;
  const type = checker.getNonNullableType(checker.getTypeAtLocation(call.expression));
  const signatures = checker.getSignaturesOfType(type, isConstruction ? SignatureKind.Construct : SignatureKind.Call);
  if (signatures.length === 0) return NO_SIGNATURES;

  // An argument's `pos` is just past the comma before it.
  const starts = [...call.arguments].slice(1).map(({ pos }) => pos);
  if (call.arguments.hasTrailingComma) starts.push(call.arguments.end);
  const argument = starts.filter((start) => start <= offset).length;
  const takesIt = ({ parameters, hasRestParameter }: Signature): boolean =>
    hasRestParameter || argument < Math.max(1, parameters.length);
  const resolved = checker.getResolvedSignature(call).declaration?.index;
  const chosen = signatures.findIndex((each) => each.declaration?.index === resolved && takesIt(each));
  const activeSignature = chosen === -1 ? Math.max(0, signatures.findIndex(takesIt)) : chosen;
  const active = signatures[activeSignature];

  const name = nameChildOf(call.expression) ?? call.expression;
  const named = checker.getSymbolAtLocation(name);
  const documentation = documentationOf(checker, isAlias(named) ? checker.getAliasedSymbol(named) : named);
  return {
    signatures: signatures.map((signature) => ({
      label: (ts.isIdentifier(name) ? name.text : "") + checker.signatureToString(signature, call),
      documentation,
      parameters: parametersOf(checker, signature, call),
    })),
    activeSignature,
    activeParameter: active?.hasRestParameter ? Math.min(argument, active.parameters.length - 1) : argument,
  };
}

/** The innermost call whose brackets hold the offset. One that is still being typed has no closing bracket. */
function callAround(sourceFile: ts.SourceFile, offset: number): CallNode | undefined {
  const lastTyped = sourceFile.text.slice(0, offset).trimEnd().length - 1;
  return ts.findAncestor(nodeAt(sourceFile, lastTyped), (node): node is CallNode => {
    if (!(ts.isCallExpression(node) || ts.isNewExpression(node)) || !node.arguments) return false;
    const isClosed = node.end > node.arguments.end;
    return node.arguments.pos <= offset && (offset < node.end || !isClosed);
  });
}

function parametersOf(
  checker: Checker,
  signature: Signature,
  call: CallNode,
): SignatureHelp["signatures"][number]["parameters"] {
  return signature.getParameters().map((parameter) => {
    const node = parameter.valueDeclaration?.resolve();
    const declared = node && ts.isParameterDeclaration(node) ? node : undefined;
    const isRest = declared?.dotDotDotToken !== undefined;
    const mark = declared && !isRest && checker.isOptionalParameter(declared) ? "?" : "";
    const type = checker.typeToString(checker.getTypeOfSymbol(parameter), call);
    const name = declared?.name.getText() ?? parameter.name;
    return {
      label: `${isRest ? "..." : ""}${name}${mark}: ${type}`,
      documentation: documentationOf(checker, parameter),
    };
  });
}
