import type { GapFinder } from "../../../api/gaps.js";
import { projectOf } from "../../project.js";
import { computedKeys, derivedNames, handedModules, moduleIdentity } from "./computed-gaps.js";
import { declaredAt } from "./declared.js";
import { type Doubt, inquire } from "./inquiry.js";
import {
  libraryMembers,
  loadedByConvention,
  patternsBesideFunction,
  registeringBases,
  registeringDecorators,
} from "./outside-gaps.js";
import {
  computedImports,
  dottedNames,
  type ModuleDoubt,
  ownPaths,
  spelledPaths,
  strayImports,
  unimportedModules,
} from "./path-gaps.js";
import { strings } from "./string-gaps.js";
import {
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
  unresolvedImports,
  stubsOnMocks,
  untypedReceivers,
  untypedKeywords,
  unionReceivers,
  looseModules,
  libraryKeywords,
  computedKeys,
  handedModules,
  derivedNames,
  moduleIdentity,
  strings,
  patternsBesideFunction,
  libraryMembers,
  registeringDecorators,
  registeringBases,
  loadedByConvention,
];

const MODULE_DOUBTS: readonly ModuleDoubt[] = [dottedNames, computedImports, strayImports, unimportedModules, ownPaths];

export const pythonGaps: GapFinder = {
  exposureOf: async ({ snapshot }, { site }) => declaredAt(snapshot, site).exposure,

  async ofSymbols(search, subjects) {
    for (const subject of subjects) {
      await search.task.checkpoint();
      const inquiry = inquire(search, subject, declaredAt(search.snapshot, subject.site));
      if (!inquiry.node.is("identifier")) continue;
      for (const doubt of inquiry.exposure === "local" ? [strings] : SYMBOL_DOUBTS) await doubt(inquiry);
    }
  },

  async ofPaths(search, subjects) {
    const project = projectOf(search.snapshot);
    const sources = new Set(project.sources);
    for (const subject of subjects) {
      await search.task.checkpoint();
      spelledPaths(search, subject, project);
      if (!sources.has(subject.path) || !search.snapshot.tryDocument(subject.path)) continue;
      for (const doubt of MODULE_DOUBTS) doubt(search, subject, project.file(subject.path));
    }
  },
};
