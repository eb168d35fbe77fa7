// Snapshots, cassettes and baseline images are found by the name of a test, or of its module.
//
//   tests/__snapshots__/test_till.ambr          tests/cassettes/TestTill.test_open.yaml

import { findWord } from "../../../../workspace/mentions.js";
import { baseName, extensionOf, isWithin, parentOf } from "../../../../workspace/paths.js";
import { stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import type { Doubt } from "./inquiry.js";
import type { ModuleDoubt } from "./path-gaps.js";
import { isOnlyTest, patternsCollecting } from "./test-runner.js";

/** The files that are no Python, and have a word as a part of their path. */
function filesNamedAfter({ project }: SourceFile, word: string): string[] {
  return project.snapshot.files().filter((path) => !/\.py[ic]?$/.test(path) && findWord(path, word).length > 0);
}

function recordingsOfModule(file: SourceFile): string[] {
  const name = baseName(stemOf(file.path));
  // `tests.py` shares its name with too much.
  if (!name.includes("_") || !patternsCollecting(file)) return [];
  return filesNamedAfter(file, name).filter((path) => isWithin(path, parentOf(file.path)));
}

export const recordedModules: ModuleDoubt = (search, subject, file) => {
  const { path, destination } = subject;
  if (destination === undefined) return;
  const folder = parentOf(path);
  const staysInReach = (recording: string): boolean =>
    baseName(destination) === baseName(path) &&
    search.changes.pathAfter(recording) === parentOf(destination) + recording.slice(folder.length);
  const lost = recordingsOfModule(file).find((each) => !staysInReach(each));
  if (lost) search.gap(subject, { code: "loaded_by_convention", message: messageFor(lost, baseName(path)), path });
};

export const recordedTests: Doubt = ({ file, name, exposure, definition, subject, reportHere }) => {
  if (!/^(renamed|moved)$/.test(subject.change) || exposure === "parameter") return;
  if (!definition || !isOnlyTest(file, definition)) return;
  const { snapshot } = file.project;
  const holdsName = (path: string): boolean =>
    extensionOf(path) === ".ambr" && findWord(snapshot.tryDocument(path)?.text ?? "", name).length > 0;
  const lost =
    (/^tests?$/i.test(name) ? undefined : filesNamedAfter(file, name)[0]) ?? recordingsOfModule(file).find(holdsName);
  if (lost) reportHere("loaded_by_convention", messageFor(lost, name));
};

function messageFor(recording: string, name: string): string {
  return `A plugin of the test runner may find ${recording} by the name and place of ${name}.`;
}
