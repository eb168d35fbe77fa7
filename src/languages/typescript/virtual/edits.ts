// Edits that were drafted on virtual code, as edits of the files. One lands only where the map is exact.

import { type ChangeSet, type DraftedEdit, plainText, type TracedText } from "../../../plan/change-set.js";
import type { Draft } from "../../../plan/draft.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { VirtualCode } from "../components/virtual-code.js";
import { isComponentFile } from "../components/virtual-files.js";
import { indentedImports, indentOf, outdented, type Piece } from "./indentation.js";
import { contains, exactSource, nearestSource, overlaps } from "./positions.js";
import type { Projection } from "./projection.js";

interface Landing {
  span: FileSpan;
  pieces: Piece[];
}

const NOT_FOR_TEMPLATES = {
  name: "E_UNSAFE_REFACTORING",
  problem: "The new code cannot be written in the syntax of a template.",
  remedy: "Edit that place with text_edit_plan first, or leave the code as it is.",
} as const;
const UNKNOWN_TO_TEMPLATES = /^(Parser Error|Property '.*' does not exist|Cannot find name)/;

const IMPORTS = /^\s*import\s/;
const LEADING_IMPORTS = /^(?:(?:\s|\/\/.*)*import\s[^"']*["'][^"'\r\n]*["'].*)*[ \t]*(?:\r?\n)?/;

/** `known` are the edits that `drafted` began with, which the draft has already. */
export function landEdits(projection: Projection, drafted: ChangeSet, known: ReadonlySet<string>, draft: Draft): void {
  const { changes } = draft;
  const landed = new Map<string, string>();
  const written = new Set<string>();
  for (const edit of drafted.edits()) {
    if (known.has(keyOf(edit))) continue;
    const { path, start } = edit;
    const pieces = edit.pieces
      .map((piece) => (typeof piece === "string" ? piece : tracedInSource(projection, piece)))
      .flatMap((piece) => (typeof piece === "string" || isComponentFile(path) ? piece : outdented(projection, piece)));
    if (edit.createsFile) {
      if (isComponentFile(path))
        throw new MortiseError(
          "E_NOT_SUPPORTED",
          `${path} would be a new component. Choose a module, such as a .ts file.`,
        );
      changes.createFile(path, pieces);
      continue;
    }
    const code = projection.codeOf(path);
    if (code && isDerived(code, edit)) continue;
    const landing = code ? landingOf(code, edit, pieces) : { span: edit, pieces };
    const key = landing && `${landing.span.start}:${landing.span.end}:${landing.span.path}`;
    const text = plainText(landing?.pieces ?? "");
    // One stretch of a template may be in the virtual code twice, and must then get the same edit twice.
    const earlier = code && key && (code.isGenerated(start) || edit.start < edit.end) ? landed.get(key) : undefined;
    if (landing && key && earlier === undefined) {
      landed.set(key, text);
      changes.replace(landing.span, landing.pieces);
      if (
        code?.isGenerated(start) &&
        start < code.text.length &&
        draft.guarantee !== "only respells" &&
        /[^\w$]/.test(text) &&
        !IMPORTS.test(text)
      )
        written.add(landing.span.path);
    } else if (earlier !== text) {
      const { path: file, ...span } = landing?.span ?? nearestSource(projection, { path, offset: start });
      const wanted = plainText(edit.pieces).trim().slice(0, 60);
      const reason = code?.mappings.find((each) => each.reason && overlaps(each, edit))?.reason;
      const message =
        reason ??
        `This place needs an edit that the component's syntax cannot take as it is: ${wanted || "a removal"}.`;
      // A name can be respelled by a later step. Code that was to take the place of other code would be lost.
      if (reason || draft.guarantee === "only respells" || /^[\w$]*$/.test(wanted))
        draft.gaps.push({ code: "name_in_template", message, path: file, span });
      else
        draft.object({
          ...NOT_FOR_TEMPLATES,
          places: [{ path: file, offset: span.start, reason: `would become ${wanted}` }],
        });
    }
  }
  // A template knows less syntax than a script, and few of its globals.
  if (written.size > 0)
    draft.foreseen = {
      advice: NOT_FOR_TEMPLATES.problem,
      explains: ({ path, message }) => written.has(path) && UNKNOWN_TO_TEMPLATES.test(message),
    };
}

export function keyOf({ path, start, end, pieces }: DraftedEdit): string {
  return `${start}:${end}:${path}\n${plainText(pieces)}`;
}

/** Generated text is made anew from the result. A new import beside an automatic one is still written. */
function isDerived(code: VirtualCode, edit: DraftedEdit): boolean {
  if (IMPORTS.test(plainText(edit.pieces)) && edit.start === edit.end) return false;
  const isRemoved = plainText(edit.pieces).trim() === "" && code.isGenerated(edit.start);
  if (isRemoved && code.isOptional) return true;
  const isName = /^[\w$]+$/.test(code.text.slice(edit.start, edit.end));
  if (isName && code.patches.some((patch) => patch.start < edit.start && contains(patch, edit))) return true;
  const derived = code.mappings.filter(({ kind }) => kind === "derived");
  if (derived.some((mapping) => contains(mapping, edit))) return true;
  const touched = code.mappings.filter((mapping) => overlaps(mapping, edit));
  return code.isGenerated(edit.start) && edit.start < edit.end && touched.every(({ kind }) => kind === "derived");
}

function landingOf(code: VirtualCode, edit: DraftedEdit, pieces: Piece[]): Landing | undefined {
  const { path, start, end } = edit;
  const isWhole = (patch: Span): boolean => !overlaps(patch, edit) || contains(edit, patch);
  if (!code.patches.every(isWhole)) return undefined;
  const within = code.scripts.find((script) => contains(script, edit));
  if (within)
    return aheadOfKeyword(code, edit, pieces) ?? { span: edit, pieces: indentedImports(code, within, edit, pieces) };
  if (code.unmapped.some((part) => part.path === path && contains(part, edit))) return { span: edit, pieces };
  if (code.isGenerated(start)) {
    const inTemplate = landingInTemplate(code, edit, pieces);
    const isAtTop = IMPORTS.test(plainText(pieces)) || start === code.text.length;
    return inTemplate ?? (start === end && isAtTop ? insertionInScript(code, edit, pieces) : undefined);
  }
  if (start === end) return insertionInScript(code, edit, pieces);
  // What is removed with the empty lines around it may reach into the blanks.
  const [script, second] = code.scripts.filter((each) => overlaps(each, edit));
  if (!script || second || code.mappings.some((mapping) => overlaps(mapping, edit))) return undefined;
  const opening = /^\r?\n/.exec(code.source.slice(script.start, script.start + 2))?.[0].length ?? 0;
  return { span: { path, start: Math.max(start, script.start + opening), end: Math.min(end, script.end) }, pieces };
}

/** The `export` of a Svelte function reads as blanks, and a statement that goes ahead of the function must precede it. */
function aheadOfKeyword(code: VirtualCode, { path, start, end }: DraftedEdit, pieces: Piece[]): Landing | undefined {
  const keyword = code.patches.find((each) => each.end === start && code.text.slice(each.start, start).trim() === "");
  if (!keyword || start < end || !/(\n[ \t]*|; )$/.test(plainText(pieces))) return undefined;
  const blanks = new RegExp(`(?<=\\n\\t*) {${start - keyword.start}}`, "g");
  return {
    span: { path, start: keyword.start, end: keyword.start },
    pieces: pieces.map((piece) => (typeof piece === "string" ? piece.replace(blanks, "") : piece)),
  };
}

function landingInTemplate(code: VirtualCode, edit: DraftedEdit, given: Piece[]): Landing | undefined {
  const exact = exactSource(code, edit);
  const [first] = exact?.pieces ?? [];
  // The edit keeps a receiver that the template leaves unsaid.
  const kept = first?.kind === "glue" && edit.start < first.end ? code.text.slice(first.start, edit.start) : "";
  if (!exact || (kept !== "" && kept !== "this")) return undefined;
  const pieces = withoutReceivers(code, kept ? [kept, ...given] : given);
  const { source } = exact;
  const name = exact.pieces.find((mapping) => mapping.kind === "name" && contains(mapping, edit));
  if (name) {
    const text = name.spell?.(plainText(edit.pieces));
    return text === undefined
      ? undefined
      : { span: source, pieces: [{ text, origin: { ...source, offset: source.start } }] };
  }
  const spell = exact.pieces.find(({ kind }) => kind === "copy")?.spell;
  if (!spell) return { span: source, pieces };
  const whole = spell(plainText(pieces));
  if (whole === undefined) return undefined;
  if (whole === `"${plainText(pieces)}"`) return { span: source, pieces: ['"', ...pieces, '"'] };
  const spelled = pieces.map((piece) =>
    typeof piece === "string" ? (spell(piece) ?? "") : { ...piece, text: spell(piece.text) ?? "" },
  );
  return { span: source, pieces: plainText(spelled) === whole ? spelled : [whole] };
}

/** `this.size` becomes `size`, unless the template has a variable of that name. */
function withoutReceivers(code: VirtualCode, given: Piece[]): Piece[] {
  const pieces = given.filter((piece) => plainText([piece]) !== "");
  const isReceiver = (index: number): boolean => {
    const name = pieces[index] === "this" ? /^\.([\w$]+)/.exec(plainText(pieces.slice(index + 1)))?.[1] : undefined;
    return name !== undefined && !code.text.includes(`const ${name}`, code.source.length);
  };
  return pieces.flatMap((piece, index): Piece | [] => {
    if (isReceiver(index)) return [];
    if (!isReceiver(index - 1)) return piece;
    if (typeof piece === "string") return piece.slice(1);
    return { text: piece.text.slice(1), origin: { ...piece.origin, offset: piece.origin.offset + 1 } };
  });
}

/** The top and the end of the virtual file are those of its script. */
function insertionInScript(code: VirtualCode, { path, start }: DraftedEdit, pieces: Piece[]): Landing | undefined {
  const text = plainText(pieces);
  if (IMPORTS.test(text)) return importLanding(code, text.trim(), pieces);
  const script = code.scripts.findLast((each) => each.end <= start);
  const at = script?.end ?? code.scripts[0]?.start;
  return at === undefined ? undefined : { span: { path, start: at, end: at }, pieces };
}

/** After the imports that the first script has. */
export function importLanding(
  code: VirtualCode,
  statements: string,
  pieces: Piece[] = [statements],
): Landing | undefined {
  const [script] = code.scripts;
  if (!script) return undefined;
  const lead = LEADING_IMPORTS.exec(code.source.slice(script.start, script.end))?.[0] ?? "";
  const at = script.start + lead.length;
  const gap = lead.includes("import") || /^\s*\n\s*\n|^\r?\n/.test(code.source.slice(at, at + 4)) ? "\n" : "\n\n";
  const isOnOwnLine = at === 0 || lead.endsWith("\n");
  const trimmed = pieces.map((piece, index) => {
    if (typeof piece !== "string") return piece;
    const started = index === 0 ? piece.trimStart() : piece;
    return index === pieces.length - 1 ? started.trimEnd() : started;
  });
  return {
    span: { path: code.path, start: at, end: at },
    pieces: [isOnOwnLine ? "" : "\n", indentOf(code.source, script), ...trimmed, gap],
  };
}

/** A copy of virtual code becomes a copy of its source, without what the generator added. */
function tracedInSource(projection: Projection, piece: TracedText): Piece {
  const { text, origin } = piece;
  const code = projection.codeOf(origin.path);
  if (!code) return piece;
  const isCopy = code.text.startsWith(text, origin.offset);
  const span = { start: origin.offset, end: origin.offset + (isCopy ? text.length : 1) };
  if (!code.isGenerated(origin.offset)) {
    const script = code.scripts.find((each) => overlaps(each, span));
    if (!isCopy || !script) return piece;
    const offset = Math.max(span.start, script.start);
    return { text: code.source.slice(offset, Math.min(span.end, script.end)), origin: { ...origin, offset } };
  }
  const source = exactSource(code, span)?.source;
  if (!source) return text;
  const written = isCopy ? projection.real.text(source.path).slice(source.start, source.end) : text;
  // A template leaves `this` unsaid, but may say it, and must where a dot is written after it.
  if (text === "this" && written === "") return text;
  return { text: written, origin: { path: source.path, offset: source.start } };
}
