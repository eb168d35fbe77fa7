// The naming habits that test frameworks share, across languages.

const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|__tests__|[^/]*\.tests?)\//i;
const TEST_FILE = /(^|\/)(test_[^/]*|conftest|tests?|[^/]*([._-](test|spec|test-d|e2e|cy)|Tests?))\.\w+$/;
const ASSERTING = /^(_|debug_|xct)?(assert|expect|verify|should)|^fail$/i;
const ASSERTING_RECEIVER = /^(\w*assert(ions)?|require|expect|should|must)(\.\w+)?$/i;

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** Whether a call like `receiver.name(…)` checks something. */
export function isAssertionName(receiver: string, name: string): boolean {
  return ASSERTING.test(name) || ASSERTING_RECEIVER.test(receiver);
}
