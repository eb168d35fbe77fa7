import type { Framework, LoadRule } from "./framework.js";

const tests = (...files: string[]): LoadRule => ({ role: "a test", files, isCollected: true });
/** A mock of a package lies at the top, and is found by the package's name. */
const PACKAGE_MOCKS: LoadRule = { role: "a mock", files: ["**/__mocks__/**/*"], isCollected: true };

export const vitest: Framework = {
  name: "Vitest",
  docs: "https://vitest.dev/config/",
  dependencies: ["vitest"],
  configs: ["vitest.config"],
  settings: ["vite.config"],
  commands: ["vitest"],
  collects: {
    files: ["**/*.{test,spec}"],
    folders: ["test.dir"],
    include: "test.include",
    exclude: "test.exclude",
    failsWithoutTest: true,
  },
  loads: [
    { role: "a setup file", named: { keys: ["setupFiles"] }, exports: [] },
    { role: "its global setup", named: { keys: ["globalSetup"] }, exports: ["default", "setup", "teardown"] },
    tests("**/*.{test,spec,test-d,spec-d,bench,benchmark}"),
    PACKAGE_MOCKS,
  ],
};

const JEST_TESTS = ["**/__tests__/**/*", "**/{,*.}{test,spec}"];

export const jest: Framework = {
  name: "Jest",
  docs: "https://jestjs.io/docs/configuration",
  dependencies: ["jest", "react-scripts"],
  configs: ["jest.config", "jest.config.json"],
  settings: ["package.json"],
  commands: ["jest"],
  collects: {
    files: JEST_TESTS,
    folders: ["roots", "rootDir"],
    include: "testMatch",
    includeRegex: "testRegex",
    excludeRegex: "testPathIgnorePatterns",
    failsWithoutTest: true,
  },
  loads: [
    { role: "a setup file", named: { keys: ["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown"] } },
    tests(...JEST_TESTS),
    PACKAGE_MOCKS,
  ],
};

export const mocha: Framework = {
  name: "Mocha",
  docs: "https://mochajs.org/",
  dependencies: ["mocha"],
  configs: [".mocharc", ".mocharc.json", ".mocharc.jsonc", ".mocharc.yml", ".mocharc.yaml"],
  commands: ["mocha"],
  loads: [{ role: "a root hook", named: { keys: ["require"] }, exports: ["mocha*"] }, tests("test/*")],
};

export const playwright: Framework = {
  name: "Playwright",
  docs: "https://playwright.dev/docs/test-configuration",
  dependencies: ["@playwright/test", "playwright", "@playwright/experimental-ct-*"],
  configs: ["playwright.config"],
  commands: ["playwright"],
  collects: { files: ["**/*.{test,spec}"], folders: ["testDir"], include: "testMatch", exclude: "testIgnore" },
  loads: [
    { role: "its global setup", named: { keys: ["globalSetup", "globalTeardown"] }, exports: ["default"] },
    { role: "the entry of component tests", files: ["playwright/index"] },
    tests("**/*.{test,spec}"),
  ],
};

export const cypress: Framework = {
  name: "Cypress",
  docs: "https://docs.cypress.io/app/references/configuration",
  dependencies: ["cypress"],
  configs: ["cypress.config"],
  commands: ["cypress"],
  loads: [{ role: "a support file", files: ["cypress/support/{e2e,component}"] }, tests("**/*.cy")],
};
