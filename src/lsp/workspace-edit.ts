import type {
  CreateFile,
  DeleteFile,
  RenameFile,
  TextDocumentEdit,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type { ChangeSet, Move } from "../plan/change-set.js";
import { inTextOrder, type Splice } from "../plan/replay.js";
import { PLAIN_UTF8 } from "../workspace/codec.js";
import { MortiseError } from "../workspace/errors.js";
import { isWithin, rebase } from "../workspace/paths.js";
import { TextFile } from "../workspace/text-file.js";
import type { Coordinates } from "./coordinates.js";

/** A server's edit in the terms of a ChangeSet: each path and offset refers to the snapshot before any of it. */
export interface ProposedEdit {
  splices: Map<string, Splice[]>;
  /** With their text. */
  created: Map<string, string>;
  moves: Move[];
  deleted: string[];
}

/** Reads both shapes of WorkspaceEdit. Several edits, as a command may send, apply one after the other. */
export function readWorkspaceEdit(server: Coordinates, ...edits: readonly WorkspaceEdit[]): ProposedEdit {
  const reader = new EditReader(server);
  for (const { documentChanges, changes } of edits) {
    if (!documentChanges) for (const [uri, list] of Object.entries(changes ?? {})) reader.edit(uri, list);
    for (const change of documentChanges ?? []) {
      if ("textDocument" in change) reader.edit(change.textDocument.uri, change.edits);
      else if (change.kind === "create") reader.create(change);
      else if (change.kind === "rename") reader.move(change);
      else reader.delete(change);
    }
  }
  return reader.result;
}

export function addProposedEdit(changes: ChangeSet, { splices, created, moves, deleted }: ProposedEdit): void {
  for (const [path, list] of splices)
    for (const { start, end, text } of list) changes.replace({ path, start, end }, text);
  for (const [path, text] of created) changes.createFile(path, text);
  for (const { from, to } of moves) changes.move(from, to);
  for (const path of deleted) changes.delete(path);
}

class EditReader {
  readonly result: ProposedEdit = { splices: new Map(), created: new Map(), moves: [], deleted: [] };
  readonly #server: Coordinates;

  constructor(server: Coordinates) {
    this.#server = server;
  }

  edit(uri: string, edits: TextDocumentEdit["edits"]): void {
    const { created, splices } = this.result;
    const path = this.#pathOf(uri);
    const fresh = created.get(path);
    if (fresh !== undefined) {
      created.set(path, spliced(fresh, this.#splicesOn(plainDocument(fresh), edits)));
      return;
    }
    const origin = this.#originOf(path);
    const document = this.#server.snapshot.document(origin);
    const earlier = splices.get(origin);
    if (!earlier) {
      splices.set(origin, this.#splicesOn(document, edits));
      return;
    }
    // A second round refers to the text after the first, so the two become one replacement.
    const between = spliced(document.text, earlier);
    const after = spliced(between, this.#splicesOn(plainDocument(between), edits));
    splices.set(origin, [difference(document.text, after)]);
  }

  create({ uri, options }: CreateFile): void {
    const path = this.#pathOf(uri);
    const { created, splices } = this.result;
    const exists = this.#filesAt(path).length > 0;
    if (exists && !options?.overwrite) {
      if (options?.ignoreIfExists) return;
      const message = `The language server wants to create ${path}, which exists. Move that file away, or choose another name.`;
      throw new MortiseError("E_ALREADY_EXISTS", message, { path });
    }
    if (!exists || created.has(path)) {
      created.set(path, "");
      return;
    }
    const origin = this.#originOf(path);
    splices.set(origin, [{ start: 0, end: this.#server.snapshot.text(origin).length, text: "" }]);
  }

  move({ oldUri, newUri, options }: RenameFile): void {
    const { created, moves } = this.result;
    const [from, to] = [this.#pathOf(oldUri), this.#pathOf(newUri)];
    if (from === to) return;
    if (this.#filesAt(to).length > 0) {
      if (options?.overwrite) this.#remove(to);
      else if (options?.ignoreIfExists) return;
    }
    if (!created.has(from)) moves.push({ from, to });
    for (const [path, text] of [...created].filter(([path]) => isWithin(path, from))) {
      created.delete(path);
      created.set(rebase(path, from, to), text);
    }
  }

  delete({ uri, options }: DeleteFile): void {
    const path = this.#pathOf(uri);
    const files = this.#filesAt(path);
    if (files.length === 0 && options?.ignoreIfNotExists) return;
    if (!options?.recursive && files.some((file) => file !== path)) {
      const message = `The language server wants to delete the folder ${path} but not the files in it. Move or delete those first.`;
      throw new MortiseError("E_LANGUAGE_SERVER", message, { path });
    }
    this.#remove(path);
  }

  #remove(path: string): void {
    const { created, deleted } = this.result;
    if (!created.has(path)) deleted.push(this.#originOf(path));
    for (const file of created.keys()) if (isWithin(file, path)) created.delete(file);
  }

  /** The file at a path, or those below it, after the operations so far. */
  #filesAt(path: string): string[] {
    const { created, deleted, moves } = this.result;
    const { snapshot } = this.#server;
    const origin = this.#originOf(path);
    const remaining = (snapshot.isFile(origin) ? [origin] : snapshot.filesIn(origin))
      .filter((file) => !deleted.some((gone) => isWithin(file, gone)))
      .map((file) => moves.reduce((now, { from, to }) => (isWithin(now, from) ? rebase(now, from, to) : now), file));
    return [...remaining, ...created.keys()].filter((file) => isWithin(file, path));
  }

  #splicesOn(document: TextFile, edits: TextDocumentEdit["edits"]): Splice[] {
    return edits.map((edit) => {
      if ("newText" in edit) return { ...this.#server.span(document, edit.range), text: edit.newText };
      throw new MortiseError(
        "E_LANGUAGE_SERVER",
        "The language server sent a snippet, which only an editor can fill in.",
      );
    });
  }

  #originOf(path: string): string {
    return this.result.moves.reduceRight(
      (now, { from, to }) => (isWithin(now, to) ? rebase(now, to, from) : now),
      path,
    );
  }

  #pathOf(uri: string): string {
    const path = this.#server.pathOf(uri);
    if (path !== undefined) return path;
    throw new MortiseError(
      "E_OUTSIDE_WORKSPACE",
      `The language server wants to change ${uri}, which is outside the workspace. Choose a root that holds it.`,
      { uri },
    );
  }
}

function plainDocument(text: string): TextFile {
  return new TextFile({ text, encoding: PLAIN_UTF8 });
}

function spliced(text: string, splices: readonly Splice[]): string {
  return inTextOrder(splices).reduceRight(
    (rest, edit) => rest.slice(0, edit.start) + edit.text + rest.slice(edit.end),
    text,
  );
}

/** The one replacement that turns `before` into `after`, in whole lines so that it splits no character or CRLF. */
function difference(before: string, after: string): Splice {
  const [old, now] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const most = Math.min(old.length, now.length);
  let head = 0;
  while (head < most && old[head] === now[head]) head++;
  let tail = 0;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const start = old.slice(0, head).join("").length;
  const kept = old.slice(old.length - tail).join("").length;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}
