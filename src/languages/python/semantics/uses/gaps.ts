import { ChangeSet } from "../../../../plan/change-set.js";
import type { Gap } from "../../../../plan/gap.js";
import { MortiseError } from "../../../../workspace/errors.js";
import { type GapFinder, GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { keyedByClassName } from "./class-names.js";
import { isPassedOnlyInSight } from "./closed-calls.js";
import { computedKeys, computedPaths, derivedNames, handedModules } from "./computed-gaps.js";
import { placedData } from "./data-folder-gaps.js";
import { declaredAt } from "./declared.js";
import { enumsUsedWhole, namedEnumMembers } from "./enum-gaps.js";
import { membersOfHandedClass, optionsBesidePath, parametersOfCallback } from "./handed-gaps.js";
import { type Doubt, inquire } from "./inquiry.js";
import { dumpedFields, inspectedParameters, keywordsOnMocks } from "./keyword-gaps.js";
import { keywordsOfFactories, mirroredMembers } from "./mirror-gaps.js";
import { moduleIdentity, moduleNameReaders, watchersOfModule } from "./moved-gaps.js";
import {
  callsInDoctests,
  labelsInTemplates,
  matchedFields,
  namedUses,
  operationIds,
  routesOfActions,
  sentFields,
  settingsOfLibraries,
  storedNames,
  variablesInTemplates,
} from "./named-gaps.js";
import {
  appliedDecorators,
  libraryMembers,
  loadedByConvention,
  patternsBesideFunction,
  registeringBases,
  registeringDecorators,
} from "./outside-gaps.js";
import {
  computedImports,
  dottedNames,
  importsInDoctests,
  type ModuleDoubt,
  ownPaths,
  spelledPaths,
  strayImports,
} from "./path-gaps.js";
import { placedModules, registeredByModule } from "./place-gaps.js";
import { printedHome, printedModule } from "./printed-names.js";
import { recordedModules, recordedTests } from "./recordings.js";
import { argumentsOnMocks, methodsOfFakes } from "./stand-in-gaps.js";
import { strings, stringsNamingModule } from "./string-gaps.js";
import { orderOfModules, orderOfTests } from "./test-order.js";
import { namedForRunner, surroundingsOfTest } from "./test-runner.js";
import {
  dispatchedKeywords,
  libraryKeywords,
  looseModules,
  stubsOnMocks,
  unionReceivers,
  unparsedCode,
  unresolvedImports,
  untypedKeywords,
  untypedReceivers,
} from "./untyped-gaps.js";

/** Where two doubts fall on one place, the earlier one is reported. */
const SYMBOL_DOUBTS: readonly Doubt[] = [
  unparsedCode,
  namedUses,
  labelsInTemplates,
  variablesInTemplates,
  routesOfActions,
  operationIds,
  callsInDoctests,
  storedNames,
  matchedFields,
  sentFields,
  settingsOfLibraries,
  mirroredMembers,
  keywordsOfFactories,
  unresolvedImports,
  stubsOnMocks,
  untypedReceivers,
  untypedKeywords,
  dispatchedKeywords,
  keywordsOnMocks,
  argumentsOnMocks,
  methodsOfFakes,
  inspectedParameters,
  dumpedFields,
  unionReceivers,
  looseModules,
  libraryKeywords,
  computedKeys,
  computedPaths,
  handedModules,
  derivedNames,
  keyedByClassName,
  moduleIdentity,
  moduleNameReaders,
  watchersOfModule,
  printedHome,
  strings,
  patternsBesideFunction,
  libraryMembers,
  membersOfHandedClass,
  parametersOfCallback,
  optionsBesidePath,
  namedEnumMembers,
  enumsUsedWhole,
  registeringDecorators,
  appliedDecorators,
  registeringBases,
  namedForRunner,
  recordedTests,
  orderOfTests,
  surroundingsOfTest,
  loadedByConvention,
];

const MODULE_DOUBTS: readonly ModuleDoubt[] = [
  printedModule,
  dottedNames,
  importsInDoctests,
  computedImports,
  strayImports,
  placedModules,
  registeredByModule,
  recordedModules,
  orderOfModules,
  ownPaths,
];

const SERVER_FAILURES = ["E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT"];

function isServerFailure(error: unknown): error is MortiseError {
  return error instanceof MortiseError && SERVER_FAILURES.includes(error.name);
}

/** The search for the gaps of the symbol reports that. */
function unlessServerFailed(error: unknown): false {
  if (isServerFailure(error)) return false;
  throw error;
}

export const pythonGaps: GapFinder = {
  async exposureOf(context, { site, change }) {
    const declared = declaredAt(context.snapshot, site);
    const isHidden = change === "renamed" && (await isPassedOnlyInSight(context, declared).catch(unlessServerFailed));
    return isHidden ? "local" : declared.exposure;
  },

  async ofSymbols(search, subjects) {
    for (const subject of subjects) {
      await search.task.checkpoint();
      const inquiry = inquire(search, subject, declaredAt(search.snapshot, subject.site));
      if (!inquiry.node.is("identifier")) continue;
      try {
        for (const doubt of inquiry.exposure === "local" ? [namedUses, strings] : SYMBOL_DOUBTS) await doubt(inquiry);
      } catch (error) {
        if (!isServerFailure(error)) throw error;
        inquiry.reportHere("not_checked", `The uses of ${subject.name} were not searched. ${error.message}`);
      }
    }
  },

  async ofPaths(search, subjects) {
    const project = projectOf(search.snapshot);
    const sources = new Set(project.sources);
    for (const subject of subjects) {
      await search.task.checkpoint();
      spelledPaths(search, subject, project);
      placedData(search, subject, project);
      if (!sources.has(subject.path) || !search.snapshot.tryDocument(subject.path)) continue;
      for (const doubt of MODULE_DOUBTS) doubt(search, subject, project.file(subject.path));
    }
  },
};

/** Where code may take a name from the module that imports it. The other doubts are about a declaration. */
export async function gapsOfImport(context: Context, file: SourceFile, binding: TreeNode): Promise<Gap[]> {
  const search = new GapSearch(context, new ChangeSet(context.snapshot));
  const subject = { kind: "symbol", change: "removed", name: binding.text, site: file.span(binding) } as const;
  const inquiry = inquire(search, subject, declaredAt(context.snapshot, subject.site));
  if (inquiry.exposure === "export")
    for (const doubt of [looseModules, computedKeys, stringsNamingModule]) await doubt(inquiry);
  return search.gaps;
}
