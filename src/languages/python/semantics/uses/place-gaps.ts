// Modules that a framework or tool finds by their place, or whose name it keeps.

import { baseName, isWithin, parentOf } from "../../../../workspace/paths.js";
import { isAmong } from "../../frameworks/framework.js";
import { isPackageFile, isTestFile, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, callGiven, isMainGuard, ownDescendants } from "../../syntax/nodes.js";
import { packagesAround } from "../effects/import-run.js";
import { ruleOfModule, SETTINGS_FILE } from "./conventions.js";
import { isOpen } from "./key-patterns.js";
import { thirdPartyBasesOf } from "./libraries.js";
import { type Loader, loadersIn } from "./look-ups.js";
import { moduleNameReaderOf } from "./moved-gaps.js";
import { dottedPathsWith } from "./named/dotted-paths.js";
import { inStrings } from "./named/named-use.js";
import { isImported, registrarsOf } from "./outside-gaps.js";
import { type ModuleDoubt, namesOf } from "./path-gaps.js";
import { patternsCollecting } from "./test-runner.js";

export const placedModules: ModuleDoubt = (search, subject, file) => {
  const { path, destination } = subject;
  const { project } = file;
  const keepsName = destination !== undefined && baseName(destination) === baseName(path);
  const report = (message: string): void => search.gap(subject, { code: "loaded_by_convention", message, path });
  const rule = ruleOfModule(project, path);
  if (rule) {
    // The folder above what the rule matches is the app's, and gives the app its label.
    const app = path.replace(rule.path, "");
    const newApp = destination?.replace(rule.path, "") ?? "";
    const becomesPackage = destination !== undefined && stemOf(destination) === stemOf(path);
    const keepsPlace =
      destination !== undefined && stemOf(destination.slice(newApp.length)) === stemOf(path.slice(app.length));
    if (
      becomesPackage ||
      (keepsPlace && search.changes.pathAfter(app) === newApp && baseName(app) === baseName(newApp))
    )
      return;
    if (!keepsPlace || search.changes.pathAfter(app) !== newApp)
      report(`${rule.framework} finds ${rule.role} by its name and place.`);
    else if (rule.labelsApp)
      report(`${rule.framework} takes the label of an app, and its tables' names, from its folder.`);
    return;
  }
  if (keepsName && search.changes.pathAfter(parentOf(path)) === parentOf(destination)) return;
  if (baseName(path) === "manage.py") return report("People and tools run it by its name and place.");
  if (baseName(path) === "conftest.py") {
    if (!keepsName || !isWithin(path, parentOf(destination))) report("pytest applies it by its name and folder.");
    return;
  }
  const patterns = patternsCollecting(file);
  // `settings/test.py` holds no tests.
  if (patterns || (isTestFile(path) && !SETTINGS_FILE.test(path))) {
    const isFound = (to: string): boolean => (patterns ? isAmong(patterns, baseName(to)) : isTestFile(to));
    if (destination !== undefined && !isFound(destination)) report("The test runner finds it by its name.");
    return;
  }
  if (destination !== undefined && staysAmongTests(file, destination)) return;
  // `autodiscover_modules("hooks")` imports the module of that name from each app.
  const name = baseName(stemOf(path));
  for (const { file: user, content } of inStrings(project, name))
    if (content.text === name && /discover/.test(calledNameOf(callGiven(content))))
      search.mention(subject, user.span(content), "a search for modules", "name_in_string");
  if (isPackageFile(path) || file.root.parts.some(isMainGuard) || isImported(file)) return;
  // A dotted path is how it is loaded. If that is not respelled, it is a gap itself.
  if (dottedPathsWith(project, baseName(stemOf(path))).some(({ module }) => module.file === path)) return;
  const isForLibrary = file.root
    .descendants("class_definition", "function_definition")
    .some(
      (node) =>
        thirdPartyBasesOf({ file, node }).length > 0 || registrarsOf(file, node).some(({ code }) => code === undefined),
    );
  // A package that imports by a name of which nothing is known may load any of its modules that has no importer.
  const top = packagesAround(project, path)[0];
  const mayLoad = ({ file: loader, keys }: Loader): boolean =>
    top !== undefined && isWithin(loader.path, parentOf(top)) && !isTestFile(loader.path) && keys.some(isOpen);
  if (isForLibrary || loadersIn(project).some(mayLoad) || SETTINGS_FILE.test(path) || baseName(path) === "__main__.py")
    report("Nothing imports this module, so a library or tool may load it by its name or place.");
};

/** `e2e_test_login.py` is found by a pattern of the project's own, which goes by the start of its name. */
function staysAmongTests(file: SourceFile, destination: string): boolean {
  const prefix = /^\w*?test_/.exec(baseName(file.path))?.[0];
  const bases = file.root.descendants("class_definition").flatMap((node) => thirdPartyBasesOf({ file, node }));
  return (
    prefix !== undefined &&
    baseName(destination).startsWith(prefix) &&
    isWithin(destination, parentOf(file.path)) &&
    bases.length > 0 &&
    bases.every(({ name }) => name.endsWith("TestCase"))
  );
}

/** `@task` keeps a function under the name of its module, which a move of the file changes. */
export const registeredByModule: ModuleDoubt = (search, subject, file) => {
  const [dotted, dottedAfter] = namesOf(file.project, subject);
  if (dottedAfter === undefined || dotted === dottedAfter) return;
  for (const node of ownDescendants(file.root, "class_definition", "function_definition")) {
    const [reader, name] = [moduleNameReaderOf(file, node), node.field("name")];
    if (!reader || !name) continue;
    const message = `${reader} may go by the name of the module that defines ${name.text}.`;
    return search.gap(subject, {
      code: "registered",
      message,
      path: file.path,
      span: { start: name.start, end: name.end },
    });
  }
};
