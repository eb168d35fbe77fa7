// How the assertions of Jest, Vitest, Jasmine, Chai, AVA, Deno and Node compare what a test expects.

export interface Matcher {
  name: RegExp;
  /** What its argument stands for: the actual value, an element or a key of that, or what that was called with. */
  compares: "value" | "element" | "key" | "arguments";
  /** How many arguments come before the expected ones. */
  skips?: number;
}

/** Those that follow `expect(actual)`. */
export const MATCHERS: readonly Matcher[] = [
  { name: /^(toEqual|toStrictEqual|toMatchObject|eqls?|equals?)$/, compares: "value" },
  { name: /^toContainEqual$/, compares: "element" },
  { name: /^toHaveProperty$/, compares: "key" },
  { name: /^(toBe|toHaveBeen)?(Last|last)?(C|c)alled(Once|ExactlyOnce)?With$/, compares: "arguments" },
  { name: /^(toHaveBeenN|n)thCalledWith$/, compares: "arguments", skips: 1 },
];

/** The functions that take the actual value and then the expected one. */
export const ASSERTS_EQUAL = /^((partialD|d)eep(Strict)?Equal|assert(Equals|ObjectMatch))$/;

/** The functions that make a double from the names of its members, which may follow a label. */
export const MAKES_DOUBLE = /(^|\.)createSpyObj$/;

/** These stand for a value that has at least what they are given. */
export const PARTIAL_MATCHER = /^(expect|jasmine)\.(object|array)Containing$/;
