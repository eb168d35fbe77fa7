import type { Assertion, TestCase, TestFacts } from "../../../model/code-facts.js";
import { isAssertionName } from "../../../model/test-conventions.js";
import { descendantsOfKind, kindOf, type SyntaxNode, spanOf } from "../tree/parse.js";
import { bodyOf } from "./code.js";
import { type FactRules, partsOf } from "./rules.js";

const LITERALS = ["true", "false", "boolean_literal"];
/** The methods by which Go's `testing.T` and `pytest` fail a test. */
const REPORTS_FAILURE = /^(t|b|f|tb|tt|pytest)\.((Error|Fatal)f?|Fail(Now)?|raises|warns)$/;

export function testFactsOf(rules: FactRules, root: SyntaxNode, path: string): TestFacts {
  const cases = descendantsOfKind(root, ...rules.functions).flatMap((node): TestCase[] => {
    const name = node.field("name")?.text();
    const test = name === undefined ? undefined : rules.testOf(node, name, path);
    if (name === undefined || !test) return [];
    const body = bodyOf(rules, node);
    const group = node
      .ancestors()
      .flatMap((each) => each.field("name")?.text() ?? [])
      .reverse()
      .join(".");
    return [{ ...spanOf(node), ...test, name, group, body: body ? spanOf(body) : undefined, isFocused: false }];
  });

  const isLiteral = (node: SyntaxNode): boolean =>
    [...LITERALS, ...rules.numbers].includes(kindOf(node)) ||
    (/argument$|^(binary_expression|comparison_operator|equality_expression)$/.test(kindOf(node)) &&
      partsOf(node).every(isLiteral));
  const nodes = descendantsOfKind(root, ...rules.assertions, ...Object.keys(rules.calls));
  const assertions = nodes.flatMap((node): Assertion[] => {
    const callee = rules.calls[kindOf(node)]?.(node);
    const [receiver, name] = [callee?.receiver?.text() ?? "", callee?.name?.text() ?? ""];
    const delegates = callee?.arguments.some((each) => each.text() === rules.testHandle);
    if (callee && !delegates && !isAssertionName(receiver, name) && !REPORTS_FAILURE.test(`${receiver}.${name}`))
      return [];
    const given = callee?.arguments ?? partsOf(node);
    // `assert False` marks a line that must not be reached.
    const isConstant = given.length > 0 && given.every(isLiteral) && !/^false$/i.test(given[0]?.text() ?? "");
    return [{ ...spanOf(node), isConstant }];
  });
  return { cases, assertions };
}
