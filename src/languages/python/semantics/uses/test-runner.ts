// What pytest and unittest find by its name, or by the module that holds it.

import { baseName, isWithin, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isAmong, type Names } from "../../frameworks/framework.js";
import { pytest } from "../../frameworks/pytest.js";
import { isTestFile } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { classOf, decoratorsOf } from "../../syntax/nodes.js";
import { ancestryOf, heirsOf, libraryBasesOf } from "../scopes/classes.js";
import { frameworksOf, keywordOf, ruleOfDecorator } from "./conventions.js";
import { fixtureGivenTo, fixtureMarkOf, fixturesIn } from "./fixtures.js";
import type { Doubt } from "./inquiry.js";
import { thirdPartyBasesOf } from "./libraries.js";
import { allUsesOf } from "./users.js";

/** These count in the module that has them. */
const HOOKS =
  /^(pytest_\w+|pytestmark|collect_ignore(_glob)?|load_tests|(setup|teardown)_(module|function|class|method)|(setUp|tearDown)Module)$/;
const TEST_PREFIX = /^(test|Test)/;
const PYTEST_CONFIGS = ["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"];
const UNITTEST_FILES = "test*.py";

function isConftest(path: string): boolean {
  return baseName(path) === "conftest.py";
}

/** The runner collects no module that only lies in a folder of tests. */
function isCollected(path: string): boolean {
  return /^(test.*|.*_test)\.py$/.test(baseName(path));
}

/** The patterns by which the project's runner finds this module. Undefined if none does. */
export function patternsCollecting(file: SourceFile): Names | undefined {
  const { project, path } = file;
  const configured = project.remember("python_files", () =>
    PYTEST_CONFIGS.flatMap((config) => {
      const value = /^python_files\s*=\s*(\[[^\]]*|.*(\n[ \t]+\S.*)*)/m.exec(
        project.snapshot.tryDocument(config)?.text ?? "",
      );
      return value?.[1]?.match(/[\w*]+\.py/g) ?? [];
    }).join(" "),
  );
  const hasCases = file.root.descendants("class_definition").some((node) => isCase(file, node));
  const usesPytest = configured !== "" || frameworksOf(project).includes(pytest);
  const own = configured || "test_*.py *_test.py";
  const runners = !hasCases ? [own] : usesPytest ? [own, UNITTEST_FILES] : [UNITTEST_FILES, own];
  return runners.find((patterns) => isAmong(patterns, baseName(path)));
}

/** By its usual name, or by a pattern that the project sets. */
function holdsTests(file: SourceFile): boolean {
  return isTestFile(file.path) || patternsCollecting(file) !== undefined;
}

export function isCase(file: SourceFile, node: TreeNode): boolean {
  const site = { file, node };
  return (
    node.is("class_definition") &&
    [...libraryBasesOf(site), ...thirdPartyBasesOf(site)].some(({ name }) => name.endsWith("TestCase"))
  );
}

function isTest(file: SourceFile, node: TreeNode): boolean {
  if (TEST_PREFIX.test(node.field("name")?.text ?? "")) return true;
  return isCase(file, node) && ancestryOf({ file, node }).some((site) => /\bdef test/.test(site.node.text));
}

function isAutomatic(fixture: TreeNode): boolean {
  return keywordOf(fixtureMarkOf(fixture)?.child("call"), "autouse") !== undefined;
}

/** Whether the fixtures and hooks of the module at `home` serve the one at `path`. */
function serves(home: string, path: string): boolean {
  return home === path || (isConftest(home) && isWithin(path, parentOf(home)));
}

/** Whether the runner would miss a top-level name at the destination, unless its old module imports it. */
export function isMissedByRunner(file: SourceFile, { name, writes }: Variable, destination: string): boolean {
  const { path } = file;
  const patterns = patternsCollecting(file);
  if (!isConftest(path) && !isCollected(path) && !patterns) return false;
  const definition = writes[0]?.node.parent;
  if (HOOKS.test(name) || (definition && fixtureMarkOf(definition))) return !serves(destination, path);
  const isLost = patterns ? !isAmong(patterns, baseName(destination)) : isCollected(path) && !isCollected(destination);
  return isLost && definition !== undefined && isTest(file, definition);
}

/** Whether the runner finds a function or method by its name, where it stands. */
export function isRunByName(file: SourceFile, definition: TreeNode): boolean {
  const name = definition.field("name")?.text ?? "";
  if (fixtureMarkOf(definition)) return true;
  return (HOOKS.test(name) || name.startsWith("test")) && isSeenByRunner(file, classOf(definition) ?? definition);
}

/** A test, or a class of tests. Whatever decorates it, only the runner calls it, and only recordings keep its name. */
export function isOnlyTest(file: SourceFile, definition: TreeNode): boolean {
  if (definition.parent?.closest("function_definition") || fixtureMarkOf(definition)) return false;
  const owner = classOf(definition);
  // A test module may also hold the tasks and routes that it tests, under such names.
  const isRegistered = decoratorsOf(definition).some((each) => ruleOfDecorator(file, each)?.effect === "registers");
  const variable = owner ? undefined : file.names.at(definition.field("name"))?.variable;
  const isUsed = definition.is("function_definition") && variable && allUsesOf(file, variable).uses.length > 0;
  return !isRegistered && !isUsed && patternsCollecting(file) !== undefined && isTest(file, definition);
}

/** The runner also collects what a test module imports, or inherits from. */
function isSeenByRunner(file: SourceFile, node: TreeNode): boolean {
  if (holdsTests(file)) return true;
  const heirs = node.is("class_definition") ? heirsOf({ file, node }) : [{ file, node }];
  return heirs.some((site) => {
    const variable = site.file.names.at(site.node.field("name"))?.variable;
    const importers = variable ? allUsesOf(site.file, variable).imports : [];
    return (
      (isCase(site.file, site.node) || isTest(site.file, site.node)) &&
      [site, ...importers].some((each) => holdsTests(each.file))
    );
  });
}

/** A test that loses its prefix, a hook that loses its name, and a parameter that a hook is given by name. */
export const namedForRunner: Doubt = ({ file, name, exposure, definition, subject, reportHere }) => {
  if (!/^(renamed|removed)$/.test(subject.change) || exposure === "local") return;
  if (!holdsTests(file) && !(definition && isRunByName(file, definition))) return;
  const prefix = definition && subject.change === "renamed" && TEST_PREFIX.exec(name)?.[0];
  const isLost =
    exposure === "parameter"
      ? definition?.field("name")?.text.startsWith("pytest_")
      : HOOKS.test(name) || (prefix && !subject.newName?.startsWith(prefix));
  if (isLost) reportHere("loaded_by_convention", `The test runner finds ${name} by its name.`);
};

/** A moved test or fixture meets the fixtures, marks and hooks of its new module. */
export const surroundingsOfTest: Doubt = ({ file, name, definition, subject, report, reportHere }) => {
  const { change, destination = file.path } = subject;
  if (change !== "moved" || !definition || !holdsTests(file)) return;
  const { project } = file;
  const staysCollected = isCollected(destination) || isAmong(patternsCollecting(file), baseName(destination));
  if (fixtureMarkOf(definition)) {
    if (isAutomatic(definition) && (isConftest(destination) || staysCollected))
      reportHere("loaded_by_convention", `${name} is used automatically, and would be by other tests too.`);
    return;
  }
  if (!staysCollected || !isTest(file, definition)) return;

  const asked = definition
    .descendants("parameters")
    .flatMap(({ parts }) => parts.flatMap((each) => fixtureGivenTo(file, each) ?? []));
  const marked = (definition.parent?.is("decorated_definition") ? definition.parent : definition)
    .descendants("string_content")
    .map(({ text }) => text);
  const homes = project.sources.filter((path) => serves(path, file.path) !== serves(path, destination));
  for (const home of homes.map((path) => project.file(path))) {
    const message = (what: string): string => `${name} would ${serves(home.path, file.path) ? "lose" : "get"} ${what}.`;
    for (const { name: own = "", node } of fixturesIn(home).filter((each) => !each.node.closest("class_definition"))) {
      const isUsed = isAutomatic(node) || marked.includes(own) || asked.some((each) => each.node === node);
      if (isUsed) report("loaded_by_convention", home, node.field("name") ?? node, message(`the fixture ${own}`));
    }
    for (const { name: hook, writes } of home.names.module.variables.values())
      if (HOOKS.test(hook) && writes[0]) report("loaded_by_convention", home, writes[0], message(hook));
  }
};
