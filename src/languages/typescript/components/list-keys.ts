// The conventions by which the lists and trees of libraries read the data that they are given.

export const HOLDS_ITEMS = /(items|options|suggestions)$/i;

/** What they read from each item, unless they are told otherwise. */
export const USUAL_KEYS = ["label", "value", "title", "text", "key", "children", "disabled"];

/** A string that a call is given along with an object counts as a key of that object. */
export const LOOK_UP = "function __lookUp(__keys: string[], __data: unknown): void {}";

/** Opens such a call, for the keys that a framework itself reads from an object. */
export function lookUpOf(keys: readonly string[]): string {
  return `__lookUp(${JSON.stringify(keys)}, `;
}
