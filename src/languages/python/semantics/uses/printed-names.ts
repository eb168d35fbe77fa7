// A traceback, a `repr` and a log show the name of the module that defines something, and tests compare them.
//
//   assert caught.exconly() == "shop.till.Empty: no coins"

import { findWord } from "../../../../workspace/mentions.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import { isTestFile, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { DEFINITIONS, isBareString, statementOf } from "../../syntax/nodes.js";
import type { Doubt } from "./inquiry.js";
import { doctestsWith, isExpectedOutput } from "./named/doctests.js";
import { inStrings } from "./named/named-use.js";
import type { ModuleDoubt } from "./path-gaps.js";

const WHERE = "text that expects its printed name";

/** Where a test or a doctest spells a module's dotted name inside some longer text, and the name that follows it. */
function expectationsOf({ project, path }: SourceFile): (FileSpan & { next: string | undefined })[] {
  const dotted = project.modules.nameOf(stemOf(path));
  const last = dotted.replace(/.*\./, "");
  const read = (file: string, offset: number) => {
    const text = project.snapshot.text(file);
    const [end, start] = [offset + last.length, offset + last.length - dotted.length];
    if (start < 0 || !text.startsWith(dotted, start) || /[\w./-]/.test(text.charAt(start - 1))) return [];
    const next = /^\.(\w+)/.exec(text.slice(end, end + 200))?.[1];
    return [{ path: file, start, end: end + (next ? next.length + 1 : 0), next }];
  };
  const strings = inStrings(project, last).filter(({ content }) => /\s|:.*:/.test(content.text));
  const isOutput = (text: string, start: number, at: number): boolean => isExpectedOutput(text.slice(start, at));
  const spelledIn = (keeps: (each: (typeof strings)[number]) => boolean) =>
    strings.filter(keeps).flatMap(({ path: file, start }) => read(file, start));
  // What the program spells out itself stays the same.
  const own = spelledIn(({ path: file, content }) => !isTestFile(file) && !isBareString(statementOf(content)));
  const inTests = spelledIn(({ path: file, content, start }) =>
    isBareString(statementOf(content)) ? isOutput(content.source, content.start, start) : isTestFile(file),
  );
  const inTexts = doctestsWith(project, last).flatMap(({ path: file, file: source }) => {
    const text = source ? "" : project.snapshot.text(file);
    return findWord(text, last).flatMap((at) => (isOutput(text, 0, at) ? read(file, at) : []));
  });
  return [...inTests, ...inTexts].filter(({ next }) => !own.some((each) => each.next === next));
}

export const printedModule: ModuleDoubt = (search, subject, file) => {
  const { modules } = file.project;
  const { path, destination } = subject;
  if (destination === undefined || modules.nameOf(stemOf(path)) === modules.nameOf(stemOf(destination))) return;
  const defines = (name: string): boolean =>
    file.names.global(name)?.writes.some(({ node }) => node.parent?.is(...DEFINITIONS)) === true;
  const namesLogger = /get_?logger\(__name__/i.test(file.text) && modules.nameOf(stemOf(path)).includes(".");
  for (const { next, ...place } of expectationsOf(file)) {
    if (!(next === undefined ? namesLogger : defines(next))) continue;
    search.mention(subject, place, WHERE, "name_in_string");
    search.settle(subject, place);
  }
};

export const printedHome: Doubt = ({ search, subject, file, name, exposure, definition }) => {
  if (!/^(moved|renamed)$/.test(subject.change) || exposure !== "export" || !definition) return;
  for (const { next, path, end } of expectationsOf(file)) {
    const place = { path, start: end - name.length, end };
    if (next !== name) continue;
    search.mention(subject, place, WHERE, "name_in_string");
    search.settle(subject, place);
  }
};
