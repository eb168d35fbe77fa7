import * as ts from "typescript/ast";
import { functionOf, isInside } from "../../../scopes/nesting.js";
import { freshName } from "../../../scopes/variables.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import type { ExtractRewriter } from "../extract-rewriter.js";
import type { Crossing } from "./data-flow.js";
import type { Design } from "./design.js";
import { NEXT, type Outcome, type Protocol } from "./outcomes.js";

/** The call, with its `await` or `yield*`. */
export function callText(design: Design, name: string, rewriter: ExtractRewriter): string {
  const { facts, placement, receiver, parameters, typeParameters, hasTypeArguments } = design;
  const canSpell = hasTypeArguments && !receiver && !isJavaScript(rewriter.file.sourceFile.fileName);
  const typeArguments = canSpell ? `<${typeParameters.map((each) => each.name.text).join(", ")}>` : "";
  const args = [...(receiver ? ["this"] : []), ...parameters.map(({ argument }) => argument)].join(", ");
  const callee = placement.form === "method" ? `this.${name}` : receiver ? `${name}.call` : name;
  return `${facts.isGenerator ? "yield* " : facts.isAsync ? "await " : ""}${callee}${typeArguments}(${args})`;
}

/** The statements that take the selection's place. One that has several lines is indented from column 0. */
export function callStatements(design: Design, protocol: Protocol, name: string, rewriter: ExtractRewriter): string[] {
  const { semicolon: end, quote, indentUnit } = rewriter.style;
  const { facts, keys } = design;
  const [site] = facts.code.nodes;
  const call = callText(design, name, rewriter);
  const result = freshName("result", site, new Set([name]));
  const keep = `const ${result} = ${call}${end}`;
  const act = ({ action, hasValue }: Outcome, value: string): string[] =>
    action === NEXT ? [] : [`${action}${hasValue ? ` ${value}` : ""}${end}`];
  const receive = (outcome: Outcome): string[] => [
    ...unpack(design, outcome.outputs, result, rewriter),
    ...act(outcome, `${result}.${keys.value}`),
  ];
  const when = (condition: string, statements: string[]): string =>
    statements.length === 1
      ? `if (${condition}) ${statements[0]}`
      : [`if (${condition}) {`, ...statements.map((each) => indentUnit + each), "}"].join("\n");

  switch (protocol.form) {
    case "never":
      return [`${endsFlowByItself(design) ? "" : "return "}${call}${end}`];
    case "flag":
      return [when(call, act(protocol.other, ""))];
    case "value-or-next":
      return [keep, when(`${result} !== undefined`, act(protocol.other, result))];
    case "box-or-next":
      return [keep, when(result, receive(protocol.other))];
    case "outputs-or-exit":
      return [keep, when(`!${result}`, act(protocol.other, "")), ...receive(protocol.next)];
    case "tagged": {
      const test = ({ action }: Outcome): string => `${result}.${keys.exit} === ${quote}${action}${quote}`;
      const returns = protocol.outcomes.filter(({ action }) => action === "return");
      const stays = protocol.outcomes.filter((outcome) => !returns.includes(outcome));
      const common = stays[0]?.outputs.filter((each) => stays.every(({ outputs }) => outputs.includes(each))) ?? [];
      const rest = stays.map((each) => ({
        ...each,
        outputs: each.outputs.filter((output) => !common.includes(output)),
      }));
      return [
        keep,
        ...returns.map((each) => when(test(each), receive(each))),
        ...unpack(design, common, result, rewriter),
        ...rest.flatMap((each) => (each === rest.at(-1) ? receive(each) : when(test(each), receive(each)))),
      ];
    }
    case "single": {
      const { outcome, isBoxed } = protocol;
      if (outcome.hasValue) return isBoxed ? [keep, ...receive(outcome)] : act(outcome, call);
      const isMixed = new Set(outcome.outputs.map(({ isDeclared }) => isDeclared)).size > 1;
      if (isMixed) return [keep, ...receive(outcome)];
      return [receiveDirectly(design, protocol, call, rewriter) + end, ...act(outcome, "")];
    }
  }
}

/** The compiler knows that a plain call of a function declared as `never` does not come back. */
function endsFlowByItself({ facts, placement, result, receiver }: Design): boolean {
  const isDeclared =
    result !== undefined && placement.form !== "arrow" && !receiver && !facts.isAsync && !facts.isGenerator;
  const owner = functionOf(facts.code.nodes[0]);
  return isDeclared || !ts.isFunctionLikeDeclaration(owner) || ts.isSetAccessorDeclaration(owner);
}

/** Where the outputs are all declared here, or all assigned. */
function receiveDirectly(
  design: Design,
  { outcome: { outputs }, isBoxed }: { outcome: Outcome; isBoxed: boolean },
  call: string,
  rewriter: ExtractRewriter,
): string {
  const [first] = outputs;
  if (!first) return call;
  const names = outputs.map(({ variable }) => variable.name).join(", ");
  if (!first.isDeclared) return isBoxed ? `({ ${names} } = ${call})` : `${names} = ${call}`;
  const widened = isBoxed || isJavaScript(rewriter.file.sourceFile.fileName) ? undefined : design.widened.get(first);
  return `${sharedKeyword(design, outputs)} ${isBoxed ? `{ ${names} }` : names}${widened ? `: ${rewriter.use(widened)}` : ""} = ${call}`;
}

function unpack(design: Design, outputs: readonly Crossing[], result: string, { style }: ExtractRewriter): string[] {
  const declared = outputs.filter(({ isDeclared }) => isDeclared);
  const names = declared.map(({ variable }) => variable.name).join(", ");
  return [
    ...(declared.length > 0 ? [`${sharedKeyword(design, declared)} { ${names} } = ${result}`] : []),
    ...outputs.filter(({ isDeclared }) => !isDeclared).map(({ variable: { name } }) => `${name} = ${result}.${name}`),
  ].map((statement) => statement + style.semicolon);
}

function sharedKeyword(design: Design, declared: readonly Crossing[]): string {
  const keywords = declared.map((each) => keywordOf(design, each));
  return ["var", "let"].find((keyword) => keywords.includes(keyword)) ?? "const";
}

function keywordOf({ facts }: Design, { variable }: Crossing): string {
  if (variable.kind === "var") return "var";
  return variable.uses.some(({ node, writes }) => writes && !isInside(node, facts.code.nodes)) ? "let" : "const";
}
