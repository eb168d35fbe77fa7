// What notices that a definition is in another module. That it still runs, and when, is seen to by the move itself.

import { isWithin, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { baseRuleOf, decoratorRuleOf } from "../../frameworks/frameworks.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, decoratorsOf, isMainGuard, statementOf, topLevelOf } from "../../syntax/nodes.js";
import { readLoadStep } from "../effects/loading.js";
import { folderExpressionAt } from "../scopes/own-folder.js";
import type { Doubt } from "./inquiry.js";
import { isThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";

/** In moved code, `__file__`, `__name__` and `globals()` are those of the new module. */
export const moduleIdentity: Doubt = ({ search, subject, file, node, name }) => {
  const { change, destination = file.path } = subject;
  if (change !== "moved") return;
  const keepsFolder = parentOf(destination) === parentOf(file.path);
  const isHarmless = (used: string, use: TreeNode): boolean => {
    if (used === "__name__")
      return /^get_?logger$/i.test(calledNameOf(use.closest("call"))) || isMainGuard(statementOf(use));
    if (used === "__package__") return keepsFolder;
    const isSibling = keepsFolder && /with_name/.test(statementOf(use).text);
    return used === "__file__" && (isSibling || folderExpressionAt(file, use, destination) !== undefined);
  };
  for (const { name: used, start, end, node: use, variable } of file.names.within(topLevelOf(node))) {
    if (variable.writes.length > 0 || !/^(globals|__(file|name|package|path)__)$/.test(used) || isHarmless(used, use))
      continue;
    const message = `${name} reads ${used}, which will be that of its new module.`;
    const code = used === "globals" ? "computed_key" : "computed_path";
    search.gap(subject, { code, message, path: file.path, span: { start, end } });
  }
};

/** A decorator or a base class that goes by `__module__`, as Celery does for the name of a task. */
export const moduleNameReaders: Doubt = (inquiry) => {
  const { subject, file, definition, name } = inquiry;
  const { change, destination = file.path } = subject;
  if (change !== "moved" || !definition) return;
  const report = (reader: string): void =>
    inquiry.reportHere("registered", `${reader} may go by the name of the module that defines ${name}.`);
  for (const decorator of decoratorsOf(definition)) {
    const origin = originOf(file, decorator);
    const rule = decoratorRuleOf(origin, calledNameOf(decorator));
    const steps = [decorator, ...decorator.parts.filter((each) => each.is("call"))];
    const namesTask = rule?.label?.kind === "task" && !decorator.text.includes(`${rule.label.keyword}=`);
    if (rule ? namesTask : steps.some((step) => mayReadModuleName(file, step, isThirdParty(origin))))
      return report(`The decorator ${calledNameOf(decorator)}`);
  }
  if (!definition.is("class_definition")) return;
  const bases = thirdPartyBasesOf({ file, node: definition });
  const rules = bases.map((base) => baseRuleOf(base.name, calledNameOf(base.node)));
  // Django takes a model's app, and so its table, from the package around its module.
  const app = parentOf(file.path.replace(/\/models\/.*/, "/models.py"));
  const model = bases.find((base, index) => rules[index]?.stores === "database" && base.name.startsWith("django."));
  if (model && !isWithin(destination, app)) return report(model.name);
  const isStated = rules.length > 0 && rules.every(Boolean);
  if (!isStated && mayReadModuleName(file, definition, bases.length > 0)) report(bases[0]?.name ?? "A base class");
};

function mayReadModuleName(file: SourceFile, step: TreeNode, isLibrary: boolean): boolean {
  const { readsModuleName, isUnread } = readLoadStep(file, step);
  return readsModuleName || (isUnread && isLibrary);
}
