// What notices that a definition is in another module. That it still runs, and when, is seen to by the move itself.

import type { Gap } from "../../../../plan/gap.js";
import { isWithin, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, contentOf, decoratorsOf, isMainGuard, statementOf, topLevelOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { readLoadStep } from "../effects/loading.js";
import { identifiersIn } from "../scopes/members.js";
import { folderExpressionAt } from "../scopes/own-folder.js";
import { foldersFoundFrom, ruleOfBase, ruleOfDecorator, storageOf } from "./conventions.js";
import type { Doubt } from "./inquiry.js";
import { isThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";
import { moduleAt } from "./look-ups.js";
import { isOnlyTest } from "./test-runner.js";
import { allUsesOf } from "./users.js";
import { packageVocabularyOf } from "./vocabulary.js";

export const moduleIdentity: Doubt = ({ search, subject, file, node }) => {
  if (subject.change !== "moved") return;
  for (const gap of moduleIdentityGaps(file, topLevelOf(node), subject.destination ?? file.path))
    search.gap(subject, gap);
};

/** `reload(till)` no longer runs the moved code again, and `Till.__module__` is another. */
export const watchersOfModule: Doubt = ({ subject, file, name, variable, report }) => {
  if (subject.change !== "moved" || !variable) return;
  for (const user of file.project.mentioning("reload")) {
    for (const word of identifiersIn(user, "reload")) {
      const call = word.closest("call");
      const module = call && calledNameOf(call) === "reload" ? moduleAt(user, argumentsOf(call)[0]) : undefined;
      if (call && module !== "any" && module?.file === file.path)
        report("computed_path", user, call, `This runs the module again, and would no longer reach ${name}.`);
    }
  }
  for (const { file: user, node } of allUsesOf(file, variable).uses) {
    const read =
      node.fills("attribute", "object") && calledNameOf(node.parent) === "__module__" ? node.parent : undefined;
    const compared = read?.parent?.is("comparison_operator", "argument_list") ? read.parent.parts : [];
    const spelled = compared
      .map(contentOf)
      .find((each) => each?.text === file.project.modules.nameOf(stemOf(file.path)));
    if (spelled) report("name_in_string", user, spelled, `This expects the name of the module that defines ${name}.`);
  }
};

/** In moved code, `__file__`, `__name__` and `globals()` are those of the new module. */
export function moduleIdentityGaps(file: SourceFile, statement: TreeNode, destination: string): Gap[] {
  const gaps: Gap[] = [];
  const keepsFolder = parentOf(destination) === parentOf(file.path);
  const isHarmless = (used: string, use: TreeNode): boolean => {
    const folders = used === "__name__" ? foldersFoundFrom(file, use) : undefined;
    if (folders) return keepsFolder || folders.length === 0;
    if (used === "__name__")
      return /^get_?logger$/i.test(calledNameOf(use.closest("call"))) || isMainGuard(statementOf(use));
    if (used === "__package__") return keepsFolder;
    const isSibling = keepsFolder && /with_name/.test(statementOf(use).text);
    return used === "__file__" && (isSibling || folderExpressionAt(file, use, destination) !== undefined);
  };
  for (const { name: used, start, end, node: use, variable } of file.names.within(statement)) {
    if (
      variable.writes.length > 0 ||
      use.fills("assignment", "left") ||
      !/^(globals|__(file|name|package|path)__)$/.test(used) ||
      isHarmless(used, use)
    )
      continue;
    const message = `The moved code reads ${used}, which will be that of its new module.`;
    const code = used === "globals" ? "computed_key" : "computed_path";
    gaps.push({ code, message, path: file.path, span: { start, end } });
  }
  return gaps;
}

export const moduleNameReaders: Doubt = ({ subject, file, definition, name, reportHere }) => {
  const { change, destination = file.path } = subject;
  if (change !== "moved" || !definition) return;
  const reader = moduleNameReaderOf(file, definition);
  if (reader) reportHere("registered", `${reader} may go by the name of the module that defines ${name}.`);
  // Django takes a model's app, and so its table, from the package around its module.
  const app = parentOf(file.path.replace(/\/models\/.*/, "/models.py"));
  if (storageOf({ file, node: definition })?.rule.derives && !isWithin(destination, app))
    reportHere("needs_migration", `${name} leaves its app, which gives it another table.`);
};

/** A decorator or a base class that may go by `__module__`. What a known framework makes of that is followed. */
export function moduleNameReaderOf(file: SourceFile, definition: TreeNode): string | undefined {
  if (isOnlyTest(file, definition)) return undefined;
  for (const decorator of decoratorsOf(definition).filter((each) => !ruleOfDecorator(file, each))) {
    const steps = [decorator, ...decorator.parts.filter((each) => each.is("call"))];
    if (steps.some((step) => mayReadModuleName(file, step, [originOf(file, decorator)].filter(isThirdParty))))
      return `The decorator ${calledNameOf(decorator)}`;
  }
  if (!definition.is("class_definition")) return undefined;
  const bases = thirdPartyBasesOf({ file, node: definition });
  const isStated = bases.length > 0 && bases.every(ruleOfBase);
  return !isStated &&
    mayReadModuleName(
      file,
      definition,
      bases.map(({ name }) => name),
    )
    ? (bases[0]?.name ?? "A base class")
    : undefined;
}

function mayReadModuleName(file: SourceFile, step: TreeNode, libraries: readonly string[]): boolean {
  const { readsModuleName, isUnread } = readLoadStep(file, step);
  const mayRead = (library: string): boolean =>
    packageVocabularyOf(file.project, library)?.members.has("__module__") ?? true;
  return readsModuleName || (isUnread && libraries.some(mayRead));
}
