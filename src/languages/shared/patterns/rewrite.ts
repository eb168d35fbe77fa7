// Replaces all code that fits a pattern.
//
//   find: pad($T, $W)          pad(name, 8)
//   replace: align($W, $T)     align(8, name)

import { MortiseError } from "../../../workspace/errors.js";
import { findWord } from "../../../workspace/mentions.js";
import type { DraftContext } from "../../api/language.js";
import { describeRewrite, type RewriteRequest } from "../../api/rewrite.js";
import { CaptureEffects } from "./capture-effects.js";
import { type Dialect, textOf } from "./dialect.js";
import { isCapturing, Pattern, spellingOf } from "./pattern.js";
import { Renderer } from "./renderer.js";
import { type FileMatches, findMatches } from "./search.js";

/** Braces, a function or an assignment. */
const MAY_DECLARE = /[{]|=>|\blambda\b|(?<![=!<>])=(?!=)/;

export async function rewriteWith<Native>(
  dialect: Dialect<Native>,
  context: DraftContext,
  request: RewriteRequest,
): Promise<void> {
  const { draft, snapshot } = context;
  const find = new Pattern(dialect, "find", request.find, request.names);
  const replace =
    request.replace === undefined ? undefined : new Pattern(dialect, "replace", request.replace, request.names);
  checkPatterns(dialect, find, replace, request);

  const { files, nearest } = await findMatches(context, dialect, find, request);
  const total = files.reduce((sum, { matches }) => sum + matches.length, 0);
  draft.metadata.matches = total;
  draft.action = describeRewrite(request, total);
  if (total === 0) {
    const hint = nearest ? `The nearest is here, but ${nearest.reason}.` : "No code comes near it.";
    draft.warn("no_match", `Nothing matches the pattern. ${hint}`, nearest);
  }
  if (replace) write(dialect, context, find, replace, files);
  for (const { file, matches, uses } of files) {
    const { path } = file;
    const preview = (offset: number): string => snapshot.document(path).preview(offset, 100);
    for (const { node } of replace ? [] : matches)
      draft.warn("match", preview(node.start), { path, offset: node.start });
    const matched = new Set(matches.flatMap(({ named }) => named));
    for (const { name, node } of uses.filter((use) => !matched.has(use.node))) {
      const message = `This use of ${name} does not fit the pattern: ${preview(node.start)}`;
      draft.warnUntilMended("not_rewritten", message, { path, start: node.start, end: node.end });
    }
  }
}

function write<Native>(
  dialect: Dialect<Native>,
  { draft }: DraftContext,
  find: Pattern<Native>,
  replace: Pattern<Native>,
  files: readonly FileMatches<Native>[],
): void {
  const isPlain = ({ root }: Pattern<Native>): boolean =>
    root?.isExpression === true && !MAY_DECLARE.test(textOf(root));
  const declaresNothing =
    [find, replace].every(isPlain) &&
    files.every(({ matches }) => matches.every(({ node }) => !MAY_DECLARE.test(textOf(node))));
  if (declaresNothing) draft.guarantee = "keeps declarations";
  const effects = new CaptureEffects(dialect, find, replace);
  const places = files.flatMap(({ file, matches }) => matches.flatMap((match) => effects.faultsOf(file, match)));
  if (places.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The replacement would change how often, or in what order, captured code runs.",
      remedy: "Extract that code into a variable first, leave its file out with filter, or pass force.",
      places,
    });
  }
  for (const { file, matches } of files.filter((each) => each.matches.length > 0)) {
    const renderer = new Renderer(dialect, file, replace, draft.changes, matches);
    file.prepare?.((offset) => renderer.survives(offset), replace.plainNames);
    renderer.write();
    // A name that the replacement declares could capture one in the code that it wraps.
    const captured = matches.flatMap(({ captures }) => captures.flatMap(({ nodes }) => nodes.map(textOf))).join(" ");
    for (const word of replace.declaredNames) if (findWord(captured, word).length > 0) draft.boundNames.add(word);
  }
  dialect.finish?.();
}

function checkPatterns<Native>(
  dialect: Dialect<Native>,
  find: Pattern<Native>,
  replace: Pattern<Native> | undefined,
  { names, types }: RewriteRequest,
): void {
  const invalid = (message: string): MortiseError => new MortiseError("E_INVALID_ARGUMENT", message);
  if (names.size + types.size > 0 && !dialect.filesNaming) {
    const message = "names and types work for TypeScript, JavaScript and Python. Leave them out, to match by syntax.";
    throw new MortiseError("E_NOT_SUPPORTED", message);
  }
  if (!find.root) throw invalid("find must be one expression or statement. Rewrite several in steps of their own.");
  if (find.holes.some(({ node, kind }) => node === find.root && kind !== "name"))
    throw invalid("find is only a metavariable, which would match all code. Write the code around it too.");
  const unbound = replace?.holes.find(
    (hole) => hole.kind !== "name" && (!isCapturing(hole) || find.usesOf(hole.name)[0]?.kind !== hole.kind),
  );
  if (unbound) throw invalid(`replace uses ${spellingOf(unbound)}, which find does not capture. Use it in find too.`);
  const untyped = [...types.keys()].find((name) => find.usesOf(name).length === 0);
  if (untyped !== undefined) throw invalid(`types names $${untyped}, which is not in find. Correct its name.`);
  const used = [...find.holes, ...(replace?.holes ?? [])].flatMap(({ kind, name }) => (kind === "name" ? name : []));
  const idle = replace && [...names.keys()].find((name) => !used.includes(name));
  if (idle)
    throw invalid(`names has ${idle}, which neither pattern uses as a plain name. Correct it, or leave it out.`);
}
