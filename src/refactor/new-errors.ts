import type { Comparison, Problem, Verifier } from "../languages/api/verifier.js";
import { documentChangesOf } from "../plan/document-changes.js";
import type { Gap } from "../plan/gap.js";
import type { WorkspaceEdit } from "../plan/schema.js";
import type { SymbolSubject } from "../plan/subject.js";
import type { Snapshot } from "../workspace/snapshot.js";

const WORDS = /[\p{ID_Continue}$]+/gu;
const QUOTED_PATHS = /(["'`])[^"'`\s]*\/[^"'`\s]*\1/g;

/** A problem described without its position, which an edit may have shifted. */
interface Fingerprint {
  problem: Problem;
  /** Its file's path in the earlier state. */
  file: string;
  isTouched: boolean;
  message: string;
  line: string;
  subject: string;
}

/** The faulty code was moved or copied, maybe to another file. */
const sameCode = ({ message, subject, isTouched }: Fingerprint): string | undefined =>
  isTouched ? `${message}\n${subject}` : undefined;

/** Ever looser ways in which an old and a new problem are the same one. Undefined does not match. */
const LIKENESSES: ((print: Fingerprint) => string | undefined)[] = [
  ({ file, message, line }) => `${file}\n${message}\n${line}`,
  // The compiler may print a type differently from run to run.
  ({ file, line, subject }) => `${file}\n${line}\n${subject}`,
  ({ file, message, isTouched }) => (isTouched ? `${file}\n${message}` : undefined),
  sameCode,
  // Such as a value that did not fit as an argument, and now does not fit as a member.
  ({ file, problem }) => problem.cause && `${file}\n${problem.cause}`,
  // The lines that explain an error spell out types, of which the edits may have inlined or extracted one.
  ({ file, message, subject, isTouched }) => (isTouched ? `${file}\n${message.split("\n")[0]}\n${subject}` : undefined),
  // Or they name the module that the line has left.
  ({ message, line, isTouched }) => (isTouched ? `${message.split("\n")[0]}\n${line}` : undefined),
];

export interface ErrorSearch extends Comparison {
  verifier: Verifier;
  /** Paths of the later state. */
  files: readonly string[];
  /** Touched files that the earlier state has and the later one lacks. */
  removed: readonly string[];
  edits: readonly WorkspaceEdit[];
  /** The edits write existing code in several places, and its errors with it. */
  copiesCode: boolean;
  /** Given if the edits only respell these names and moved paths. */
  respelled?: readonly SymbolSubject[] | undefined;
}

/** The errors of `after` that `before`, the disk, did not have. Clean files, the usual case, are checked once. */
export async function findNewErrors(search: ErrorSearch): Promise<{ problems: Problem[]; gaps: Gap[] }> {
  const { verifier, before, after, files, respelled } = search;
  const { problems: all, gaps } = await verifier.diagnose(after, files);
  const problems = all.filter((each) => !respelled || (verifier.mayHaveCaused?.(search, respelled, each) ?? true));
  if (problems.length === 0) return { problems, gaps };

  await after.task.checkpoint("Comparing with the errors that were already there");
  const asked = new Set<string>();
  let known: Problem[] = [];
  let unexplained = problems;
  let copies: Problem[] = [];
  for (const round of placesToLook(search, problems)) {
    const paths = [...new Set(round)].filter((path) => before.snapshot.isFile(path) && !asked.has(path));
    if (unexplained.length === 0 || paths.length === 0) continue;
    for (const path of paths) asked.add(path);
    // A compiler may report on files that it was not asked about, and no old error may count twice.
    const reported = new Set(known.map(({ path }) => path));
    known = known.concat((await verifier.diagnose(before, paths)).problems.filter(({ path }) => !reported.has(path)));
    [unexplained, copies] = withoutKnown(search, problems, known);
  }
  const gapAt = ({ path, start, end, message }: Problem, code: Gap["code"], reason: string): Gap => {
    return { code, message: `${reason}: ${message}`, path, span: { start, end } };
  };
  const copied = copies.map((each) => gapAt(each, "copied_error", "The copied code already had an error"));
  const silenced = unexplained.flatMap((each) =>
    each.silencedBy ? gapAt(each, "silenced_error", `${each.silencedBy} hides a new error`) : [],
  );
  return { problems: unexplained.filter((each) => !each.silencedBy), gaps: [...gaps, ...copied, ...silenced] };
}

/** Old paths, in two rounds. Most errors were in their own file before, which spares checking the others. */
function placesToLook({ after: { snapshot }, files, removed }: ErrorSearch, problems: readonly Problem[]): string[][] {
  const originsOf = (paths: Iterable<string>): string[] => [...paths].flatMap((path) => snapshot.originOf(path) ?? []);
  const isTouched = (path: string): boolean => snapshot.layer.files.has(path);
  // One file is enough to show that a package was missing before.
  const witnesses = new Map(problems.map((each) => [each.isMissingPackage ? each.message : each, each.path]));
  const faulty = problems.map(({ path }) => path);
  const suspects = faulty.some(isTouched) ? [...faulty, ...files.filter(isTouched)] : faulty;
  return [originsOf(witnesses.values()), [...originsOf(suspects), ...removed]];
}

/** The new problems, and apart from them the further copies of old ones. */
function withoutKnown(
  search: ErrorSearch,
  problems: readonly Problem[],
  known: readonly Problem[],
): [Problem[], Problem[]] {
  const { before, after } = search;
  const blur = blurring(search.edits);
  const fingerprint = (snapshot: Snapshot, problem: Problem): Fingerprint => {
    const { path, start, end } = problem;
    const document = snapshot.tryDocument(path);
    return {
      problem,
      file: snapshot.originOf(path) ?? `new:${path}`,
      isTouched: after.snapshot.layer.files.has(path),
      message: blur(problem.message),
      line: blur(document?.preview(start, 400) ?? ""),
      subject: blur(document?.text.slice(start, Math.min(end, start + 200)) ?? "").replace(/\s+/g, " "),
    };
  };
  const missing = new Set(known.filter(({ isMissingPackage }) => isMissingPackage).map(({ message }) => message));
  let old = known.map((problem) => fingerprint(before.snapshot, problem));
  let fresh = problems
    .filter(({ message }) => !missing.has(message))
    .map((problem) => fingerprint(after.snapshot, problem));
  const copied = new Set(search.copiesCode ? old.flatMap((print) => sameCode(print) ?? []) : []);
  for (const likeness of LIKENESSES) [old, fresh] = cancelOut(old, fresh, likeness);
  const where = (isCopy: boolean): Problem[] =>
    fresh.filter((print) => copied.has(sameCode(print) ?? "") === isCopy).map(({ problem }) => problem);
  return [where(false), where(true)];
}

/** Drops pairs that are alike, each old problem excusing one new one. */
function cancelOut(
  old: Fingerprint[],
  fresh: Fingerprint[],
  likeness: (print: Fingerprint) => string | undefined,
): [Fingerprint[], Fingerprint[]] {
  const keyOf = (print: Fingerprint): string | undefined => {
    const key = likeness(print);
    return key === undefined ? undefined : `${print.problem.cause ? "" : print.problem.code}\n${key}`;
  };
  const waiting = new Map<string | undefined, Fingerprint[]>();
  for (const print of old) {
    const key = keyOf(print);
    if (!waiting.get(key)?.push(print)) waiting.set(key, [print]);
  }
  const unmatched = fresh.filter((print) => {
    const key = keyOf(print);
    return key === undefined || !waiting.get(key)?.pop();
  });
  return [[...waiting.values()].flat(), unmatched];
}

/** Hides what the edits respelled, so that an old error is recognised under a new name or path. */
function blurring(edits: readonly WorkspaceEdit[]): (text: string) => string {
  const respelled = new Set<string>();
  for (const change of documentChangesOf(edits)) {
    for (const { oldText, newText } of "edits" in change ? change.edits : []) {
      const oldWords = oldText.match(WORDS) ?? [];
      const newWords = newText.match(WORDS) ?? [];
      // At most three words: "a" may become "b", "a: b" or "b as a".
      if (oldWords.length === 1 && newWords.length <= 3)
        for (const word of [...oldWords, ...newWords]) respelled.add(word);
    }
  }
  return (text) =>
    text.replace(QUOTED_PATHS, "<path>").replace(WORDS, (word) => (respelled.has(word) ? "<name>" : word));
}
