import { isWithin, rebase } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { FileSpan, Span } from "../workspace/text-file.js";
import { type Edit, type Place, Relocations, type Trace } from "./relocations.js";
import { inTextOrder } from "./replay.js";
import type { DocumentChange, TextEdit, WorkspaceEdit } from "./schema.js";
import { toWorkspaceUri } from "./uri.js";

export type { Place };

/**
 * Text that stands for source text at `origin`: a copy of it, or a new spelling of the name that starts there.
 * The verifier follows these to check that each name still means what it meant.
 */
export interface TracedText {
  text: string;
  origin: Place;
}

/** Line ends in plain strings become the file's own. Traced text is written as it is. */
export type NewText = string | TracedText | readonly (string | TracedText)[];

export interface Move {
  from: string;
  to: string;
}

/** An edit as it was given. */
export interface DraftedEdit extends FileSpan {
  pieces: (string | TracedText)[];
  createsFile: boolean;
}

/** The edits of one refactoring. All paths and offsets refer to the snapshot that it was made on, moves or not. */
export class ChangeSet {
  readonly snapshot: Snapshot;
  readonly #edits = new Map<string, Edit[]>();
  readonly #created = new Set<string>();
  readonly #moves: Move[] = [];
  readonly #deleted = new Set<string>();
  /** The latest text for each replaced span, to spot a repeat. */
  readonly #replacements = new Map<string, string>();
  #relocations: Relocations | undefined;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
  }

  get moves(): readonly Move[] {
    return this.#moves;
  }

  /** Files and folders. */
  get deleted(): ReadonlySet<string> {
    return this.#deleted;
  }

  /** The files that get text edits, by their old paths, and the new files. */
  editedFiles(): string[] {
    return [...this.#edits.keys()];
  }

  /** The source text of a span, to be written somewhere else. */
  copyOf({ path, start, end }: FileSpan): TracedText {
    return { text: this.snapshot.text(path).slice(start, end), origin: { path, offset: start } };
  }

  /** An exact repeat of a replacement is dropped; any other overlap fails when the edits are replayed. */
  replace({ path, start, end }: FileSpan, newText: NewText): void {
    const edit = { start, end, ...render(newText, this.snapshot.document(path).lineEnd) };
    const edits = this.#edits.get(path) ?? [];
    const key = `${start}:${end}:${path}`;
    if (start < end && this.#replacements.get(key) === edit.text) return;
    this.#replacements.set(key, edit.text);
    edits.push(edit);
    this.#edits.set(path, edits);
    this.#relocations = undefined;
  }

  /** Like `replace`, but line ends are written as given. */
  replaceVerbatim(span: FileSpan, text: string): void {
    this.replace(span, { text, origin: NOWHERE });
  }

  insert({ path, offset }: Place, newText: NewText): void {
    this.replace({ path, start: offset, end: offset }, newText);
  }

  remove(span: FileSpan): void {
    this.replace(span, "");
  }

  /** Without `lineEnd` the text is written as given. */
  createFile(path: string, newText: NewText, lineEnd?: string): void {
    this.#created.add(path);
    this.#edits.set(path, [{ start: 0, end: 0, ...render(newText, lineEnd) }]);
    this.#relocations = undefined;
  }

  /** A file or a folder. */
  move(from: string, to: string): void {
    this.#moves.push({ from, to });
    this.#relocations = undefined;
  }

  /** A file or a folder. */
  delete(path: string): void {
    this.#deleted.add(path);
    this.#relocations = undefined;
  }

  /** For repeating the edits on another snapshot. */
  *edits(): Iterable<DraftedEdit> {
    for (const [path, edits] of this.#edits) {
      for (const { start, end, text, traces } of edits) {
        let done = 0;
        const pieces = traces.flatMap(({ origin, at, length }) => {
          const plain = text.slice(done, at);
          done = at + length;
          return [plain, { text: text.slice(at, done), origin }];
        });
        yield { path, start, end, pieces: [...pieces, text.slice(done)], createsFile: this.#created.has(path) };
      }
    }
  }

  /** The spans that are replaced in a file. */
  editedSpans(path: string): readonly Span[] {
    return this.#edits.get(path) ?? [];
  }

  /** Whether the character at a place is replaced or removed. */
  isEditedAt({ path, offset }: Place): boolean {
    return this.editedSpans(path).some(({ start, end }) => start <= offset && offset < end);
  }

  /** Whether an edit changes any of a span, or inserts text inside it. */
  overlapsEdit({ path, start, end }: FileSpan): boolean {
    return this.editedSpans(path).some((edit) => edit.start < end && start < edit.end);
  }

  /** Whether a file of the snapshot is edited, moved or deleted. */
  touches(path: string): boolean {
    return this.#edits.has(path) || this.pathAfter(path) !== path;
  }

  /** Whether a file of the result is edited, created or moved there. */
  produces(path: string): boolean {
    return this.#edits.has(path) || this.#moves.some(({ to }) => isWithin(path, to));
  }

  /** Where a file is afterwards; undefined if it is deleted. */
  pathAfter(path: string): string | undefined {
    if (this.#created.has(path)) return path;
    for (const deleted of this.#deleted) if (isWithin(path, deleted)) return undefined;
    return this.#moves.reduce((now, { from, to }) => (isWithin(now, from) ? rebase(now, from, to) : now), path);
  }

  /** Where the character at a place is afterwards: nowhere if it is removed, in several places if it is copied. */
  placesAfter(place: Place): Place[] {
    this.#relocations ??= new Relocations(this.snapshot, this.#edits, (path) => this.pathAfter(path));
    return this.#relocations.placesAfter(place);
  }

  /** What a span becomes in its file, widened to all of each edit that it overlaps. */
  spanAfter({ path, start, end }: FileSpan): Span {
    const result = { start, end };
    for (const edit of inTextOrder(this.#edits.get(path) ?? [])) {
      if (edit.start >= end) break;
      const growth = edit.text.length - (edit.end - edit.start);
      if (edit.end <= start) result.start += growth;
      else if (edit.start < start) result.start -= start - edit.start;
      result.end += growth + Math.max(0, edit.end - end);
    }
    return result;
  }

  /** Where the new text of each edit is afterwards. */
  *writtenSpans(): Iterable<FileSpan> {
    for (const [edited, edits] of this.#edits) {
      const path = this.pathAfter(edited);
      if (path === undefined) continue;
      let shift = 0;
      for (const { start, end, text } of inTextOrder(edits)) {
        yield { path, start: start + shift, end: start + shift + text.length };
        shift += text.length - (end - start);
      }
    }
  }

  /** Text edits come first, at the old paths; then deletes, moves and new files. */
  toWorkspaceEdit(): WorkspaceEdit {
    const existing = [...this.#edits.keys()].filter(
      (path) => !this.#created.has(path) && this.pathAfter(path) !== undefined,
    );
    const documentChanges: DocumentChange[] = [
      ...existing.sort().flatMap((path) => textChange(path, this.#textEdits(path))),
      ...[...this.#deleted].sort().map((path) => this.#deletion(path)),
      ...this.#moves.map(({ from, to }) => ({
        kind: "rename" as const,
        oldUri: toWorkspaceUri(from),
        newUri: toWorkspaceUri(to),
      })),
      ...[...this.#created].sort().flatMap((path) => this.#creation(path)),
    ];
    return { documentChanges };
  }

  #textEdits(path: string): TextEdit[] {
    const document = this.snapshot.document(path);
    return inTextOrder(this.#edits.get(path) ?? [])
      .map((edit) => ({
        range: document.lspRange(edit),
        newText: edit.text,
        oldText: document.text.slice(edit.start, edit.end),
      }))
      .filter(({ oldText, newText }) => oldText !== newText);
  }

  #deletion(path: string): DocumentChange {
    const options = this.snapshot.isFile(path) ? {} : { options: { recursive: true } };
    return { kind: "delete", uri: toWorkspaceUri(path), ...options };
  }

  #creation(path: string): DocumentChange[] {
    const newText = this.#edits.get(path)?.[0]?.text;
    const start = { line: 0, character: 0 };
    const edits = newText ? [{ range: { start, end: start }, newText, oldText: "" }] : [];
    return [{ kind: "create", uri: toWorkspaceUri(path) }, ...textChange(path, edits)];
  }
}

const NOWHERE: Place = { path: "", offset: 0 };

/** The characters that a NewText spells. */
export function plainText(newText: NewText): string {
  return render(newText, undefined).text;
}

function render(newText: NewText, lineEnd: string | undefined): Pick<Edit, "text" | "traces"> {
  let text = "";
  const traces: Trace[] = [];
  for (const piece of [newText].flat()) {
    if (typeof piece === "string") {
      text += lineEnd === undefined ? piece : piece.replace(/\r\n|\n/g, lineEnd);
    } else {
      traces.push({ origin: piece.origin, length: piece.text.length, at: text.length });
      text += piece.text;
    }
  }
  return { text, traces };
}

function textChange(path: string, edits: TextEdit[]): DocumentChange[] {
  return edits.length === 0 ? [] : [{ textDocument: { uri: toWorkspaceUri(path), version: null }, edits }];
}
