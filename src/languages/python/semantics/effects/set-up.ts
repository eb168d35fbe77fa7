// Django imports its settings and the package of each app before it is set up. Until then, to define a model raises.

import type { TreeNode } from "../../../shared/tree/tree.js";
import { isAmong, type SetUpRule } from "../../frameworks/framework.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, isMainGuard, topLevelOf } from "../../syntax/nodes.js";
import { frameworksOf, ruleOfModule, storageOf } from "../uses/conventions.js";
import { originOf } from "../uses/libraries.js";
import { isModel } from "../uses/models.js";
import { packagesAround } from "./import-run.js";
import { stepsIn } from "./load-calls.js";
import { loadedWith, runsOnImport } from "./loading.js";

/** Code that needs the framework, and that runs when `entry` is imported. */
export interface EarlyNeed {
  entry: string;
  file: SourceFile;
  node: TreeNode;
  problem: string;
}

/** A need that only the later state has. One that was there before shows that the rule does not hold for that module. */
export function findNewEarlyNeed(before: Project, after: Project): EarlyNeed | undefined {
  const needs = earlyNeedsOf(after);
  const known = needs.length > 0 ? earlyNeedsOf(before) : [];
  const isKnown = ({ entry }: EarlyNeed): boolean =>
    known.some((old) => old.entry === entry || !after.snapshot.isFile(old.entry));
  return needs.find((need) => !isKnown(need));
}

function earlyNeedsOf(project: Project): EarlyNeed[] {
  return project.remember("early needs", () =>
    frameworksOf(project).flatMap(({ name, setUp: rule }) => {
      if (!rule) return [];
      return earlyModulesOf(project, rule).flatMap((entry) => {
        const need = firstNeedOf(project.file(entry), rule);
        if (!need) return [];
        const through = need.file.path === entry ? "it" : `it would import ${need.file.path}, which`;
        return { entry, ...need, problem: `${entry} loads before ${name} is set up, and ${through} needs that.` };
      });
    }),
  );
}

function earlyModulesOf(project: Project, rule: SetUpRule): string[] {
  const inApps = project.sources.filter((path) => ruleOfModule(project, path)?.labelsApp);
  const settings = project.mentioning(rule.settings).filter(({ names }) => names.global(rule.settings)?.writes.length);
  const derived = settings.flatMap(({ path }) => project.starImportersOf(path.replace(/\.py$/, "")));
  const starters = project.mentioning(...rule.starts.split(" ")).filter((file) => startOf(file, rule) !== undefined);
  const own = [
    ...inApps.filter((path) => ruleOfModule(project, path)?.findsHeirsOf),
    ...[...settings, ...derived, ...starters].map(({ path }) => path),
    ...[...settings, ...derived].flatMap((file) => modulesNamedIn(file, rule.namesEarlyCode)),
  ];
  const packages = [...inApps, ...own].flatMap((path) => packagesAround(project, path));
  // The models of an app may be a package, which loads in its turn.
  return [...new Set([...packages, ...own])].filter(
    (path) => path.endsWith(".py") && (own.includes(path) || !ruleOfModule(project, path)),
  );
}

/** The modules that the dotted paths in a setting lead into. */
function modulesNamedIn(file: SourceFile, setting: string): string[] {
  const text = (file.names.global(setting)?.writes ?? []).map(({ node }) => topLevelOf(node).text).join();
  return [...text.matchAll(/["'](?:class|\(\))["']\s*:\s*["']([\w.]+)\.\w+["']/g)].flatMap(
    ([, spelled = ""]) => file.project.modules.resolve(file.path, spelled)?.file ?? [],
  );
}

/** The statement that sets the framework up. That of a script comes after all its imports. */
function startOf(file: SourceFile, rule: SetUpRule): TreeNode | undefined {
  const isStart = (call: TreeNode): boolean =>
    isAmong(rule.starts, calledNameOf(call)) && (originOf(file, call)?.startsWith(rule.package) ?? false);
  const starts = (statement: TreeNode): boolean => statement.descendants("call").some(isStart);
  const guard = file.root.parts.find(isMainGuard);
  return (
    file.root.parts.find((each) => stepsIn(each).some(isStart)) ?? (file.root.parts.some(starts) ? guard : undefined)
  );
}

function firstNeedOf(entry: SourceFile, rule: SetUpRule): Pick<EarlyNeed, "file" | "node"> | undefined {
  const { project } = entry;
  const end = (entry.text.includes(rule.package) && startOf(entry, rule)?.start) || entry.text.length;
  const isLate = (each: PythonImport): boolean => each.statement.start >= end && entry.imports.includes(each);
  for (const path of loadedWith(project, [entry.path], isLate)) {
    if (!project.snapshot.tryDocument(path)) continue;
    const file = project.file(path);
    const node = file.remember("needs set-up", () => needIn(file, rule));
    if (node && !(file === entry && node.start >= end)) return { file, node };
  }
  return undefined;
}

function needIn(file: SourceFile, rule: SetUpRule): TreeNode | undefined {
  const importsModels = (each: PythonImport): boolean =>
    runsOnImport(each) && [each.module, `${each.module}.${each.imported}`].some((name) => isAmong(rule.modules, name));
  const needs = (step: TreeNode): boolean =>
    step.is("class_definition")
      ? storageOf({ file, node: step })?.framework.setUp === rule && isModel({ file, node: step })
      : step.is("call") && isAmong(rule.calls, originOf(file, step) ?? "");
  const steps = file.root.parts.filter((each) => !isMainGuard(each)).flatMap(stepsIn);
  return file.imports.find(importsModels)?.node ?? steps.find(needs);
}
