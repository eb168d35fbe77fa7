import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { FileContent } from "../workspace/file-content.js";
import { relativeToRoot } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { FileSpan, Position, Range, Span, TextFile } from "../workspace/text-file.js";

/** A span with the text that it is in. */
export interface Location extends FileSpan {
  document: TextFile;
  /** It lies outside the workspace, as a standard library does, and `path` is absolute. */
  isExternal?: boolean | undefined;
}

export function uriIn(directory: string, file: string): string {
  return pathToFileURL(path.join(directory, file)).href;
}

/** Undefined for a URI that names no file, such as one into an archive. */
export function absolutePathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** A server's message with its paths made relative. */
export function withoutDirectory(message: string, directory: string): string {
  // Servers that follow VS Code write a drive's letter in lower case.
  const spellings = new Set([directory, directory.replace(/^[A-Z](?=:)/, (drive) => drive.toLowerCase())]);
  return [...spellings].reduce((rest, spelled) => {
    const prefixes = [`${pathToFileURL(spelled).href}/`, spelled + path.sep];
    return prefixes.reduce((text, prefix) => text.replaceAll(prefix, ""), rest).replaceAll(spelled, ".");
  }, message);
}

/** Translates between a snapshot's paths and offsets and one server's URIs and positions. */
export class Coordinates {
  readonly snapshot: Snapshot;
  /** The folder that the server takes for the root. */
  readonly directory: string;
  readonly #encoding: string;
  readonly #external = new Map<string, TextFile | undefined>();

  constructor(snapshot: Snapshot, directory: string, encoding = "utf-16") {
    this.snapshot = snapshot;
    this.directory = directory;
    this.#encoding = encoding;
  }

  uriOf(file: string): string {
    return uriIn(this.directory, file);
  }

  /** Undefined outside the workspace. */
  pathOf(uri: string): string | undefined {
    const absolute = absolutePathOf(uri);
    if (absolute === undefined) return undefined;
    return relativeToRoot(this.directory, absolute) ?? relativeToRoot(this.snapshot.root, absolute);
  }

  /** For a server's message that goes into a plan, which holds no absolute path. */
  withRelativePaths(message: string): string {
    return withoutDirectory(message, this.directory);
  }

  position(document: TextFile, offset: number): Position {
    const { line, character } = document.lspPosition(offset);
    if (this.#encoding === "utf-16") return { line, character };
    const before = document.text.slice(offset - character, offset);
    return { line, character: this.#encoding === "utf-8" ? Buffer.byteLength(before) : [...before].length };
  }

  offset(document: TextFile, position: Position): number {
    if (this.#encoding === "utf-16") return document.lspOffset(position);
    let units = 0;
    let character = 0;
    for (const point of document.lineText(position.line + 1)) {
      if (units >= position.character) break;
      units += this.#encoding === "utf-8" ? Buffer.byteLength(point) : 1;
      character += point.length;
    }
    return document.lspOffset({ line: position.line, character });
  }

  range({ path: file, start, end }: FileSpan): Range {
    const document = this.snapshot.document(file);
    return { start: this.position(document, start), end: this.position(document, end) };
  }

  span(document: TextFile, { start, end }: Range): Span {
    return { start: this.offset(document, start), end: this.offset(document, end) };
  }

  /** The parameters of a request about one place. */
  at({ path: file, offset }: { path: string; offset: number }): { textDocument: { uri: string }; position: Position } {
    return { textDocument: { uri: this.uriOf(file) }, position: this.position(this.snapshot.document(file), offset) };
  }

  /** Undefined where there is no text to point into: the file is gone, or inside an archive. */
  locate(uri: string, range: Range): Location | undefined {
    const file = this.pathOf(uri);
    if (file !== undefined) {
      const document = this.snapshot.tryDocument(file);
      return document && { path: file, document, ...this.span(document, range) };
    }
    const absolute = absolutePathOf(uri);
    if (absolute === undefined) return undefined;
    const document = this.#readExternal(absolute);
    // The server may have been given a library through a temporary link.
    return (
      document && {
        path: this.snapshot.disk.fs.realpathSync(absolute),
        document,
        isExternal: true,
        ...this.span(document, range),
      }
    );
  }

  #readExternal(absolute: string): TextFile | undefined {
    if (!this.#external.has(absolute)) {
      const { fs, maxFileBytes } = this.snapshot.disk;
      const stats = fs.statSync(absolute, { throwIfNoEntry: false });
      const isReadable = stats?.isFile() && stats.size <= maxFileBytes;
      this.#external.set(absolute, isReadable ? new FileContent(fs.readFileSync(absolute)).document : undefined);
    }
    return this.#external.get(absolute);
  }
}
