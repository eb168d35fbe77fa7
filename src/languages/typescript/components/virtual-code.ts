// Virtual code has two parts. The first is the file itself, at its own offsets, with all but its scripts blanked.
// The second is generated, and says in TypeScript what the template does.
//
//   <script>let n = 1;</script>          let n = 1;
//   <b>{{ n + 1 }}</b>
//                                function __template() { (n + 1); }

import type { Declaration } from "../../../model/declaration.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { Host } from "./framework.js";

/** Opens the generated part, for those who have only its text. */
export const GENERATED = "{/*generated*/}";

/** Turns the new text of a generated name into that of its source. Undefined where it cannot be written there. */
export type Spelling = (newText: string) => string | undefined;

/** A piece of generated code, and the source that it stands for. */
export interface Mapping extends Span {
  source: FileSpan;
  /**
   * - `copy`: the same characters, so any part can be edited.
   * - `name`: one name in another spelling, which can be edited only as a whole.
   * - `glue`: what the source leaves unsaid inside an expression, such as `this.`. Its source is empty.
   * - `anchor`: it is reported at its source, and cannot be edited.
   * - `derived`: it follows from other code, such as an automatic import. An edit is dropped, since it is made anew.
   */
  kind: "copy" | "name" | "glue" | "anchor" | "derived";
  /** For a `name`. For a `copy`, it sees each text that is written there, and may escape or refuse it. */
  spell?: Spelling | undefined;
  /** For an `anchor`: why an edit cannot be made there. */
  reason?: string | undefined;
}

/** A name that the framework imports by itself. */
export interface AutomaticImport {
  name: string;
  /** As between `import` and `from`. */
  clause: string;
  target: string;
  /** What the framework calls it in another state, where the two files are at these paths. */
  nameIn(host: Host, user: string, target: string): string | undefined;
}

/** Code that looks as if it ran once, and that the framework runs again when one of `names` that it reads changes. */
export interface Tracked extends Span {
  names: readonly string[];
  /** A read counts also inside a function that it calls. */
  followsCalls: boolean;
}

/** A name that a framework matches as text, such as a selector. No symbol of the compiler stands for it. */
export interface Label extends FileSpan {
  /** The same for its declarations and all of its uses. */
  id: string;
  name: string;
  kind: "element" | "attribute" | "alias";
  /** The other names at this place, which it must not take. */
  taken: readonly string[];
  /** Why a new name here may change more than the label. */
  doubt: string | undefined;
  /** Only on a declaration: the other names of its owner, one of which a file spells if it uses an alias. */
  context?: readonly string[];
}

/** A word that may mean a declaration in plain code, as the key `onPicked` means the event `picked`. */
export interface OtherName {
  name: string;
  word: string;
  isUse(text: string, offset: number, path: string): boolean;
}

/** A fault that the framework's parser found. */
export interface ParseError extends FileSpan {
  message: string;
  /** The code parses, but the framework's compiler does not allow it. */
  isRule?: boolean;
}

/** Whether an unmapped part of `text` may use a variable or member, as a style sheet, front matter or a link cannot. */
export function isCode(text: string, { start }: Span): boolean {
  return (
    !/^(<(style|i18n|docs)\b|---|\][(:])/.test(text.slice(start, start + 7)) &&
    !/<style\b[^>]*>$/.test(text.slice(Math.max(0, start - 200), start))
  );
}

/** Builds the virtual code of one file. Generated text with no mapping is never edited, and its errors are dropped. */
export class VirtualCode {
  readonly path: string;
  readonly source: string;
  /** The parts of the file that are code as they stand. Imports are added to the first, unless one has some. */
  readonly scripts: readonly Span[];
  /** Of the generated part, in its order. */
  readonly mappings: Mapping[] = [];
  /** The parts of `scripts` that were overwritten. */
  readonly patches: Span[] = [];
  /** What may use names and is not mapped, such as a Pug template. It is searched as text. */
  readonly unmapped: FileSpan[] = [];
  /** The strings of a script that the generated part says in full, so that no name in them is in doubt. */
  readonly followed: Span[] = [];
  /** Where members are declared whose object the component never hands on. `owner` is the class that has them. */
  readonly closedProps: (Span & { owner?: string })[] = [];
  /** The names of declarations that the framework's compiler must find in this file, each with the reason. */
  readonly pinned: (Span & { reason: string })[] = [];
  readonly errors: ParseError[] = [];
  readonly tracked: Tracked[] = [];
  readonly labels: Label[] = [];
  /** What the outline shows besides the declarations of the scripts, such as a snippet. */
  readonly declarations: Declaration[] = [];
  /** By the offset of a generated name, another that the same word of a template stands for. */
  readonly companions = new Map<number, Span & { spell: Spelling }>();
  readonly automaticImports: AutomaticImport[] = [];
  /** By the offset of a declaration, or else of each use. */
  readonly otherNames = new Map<number, OtherName>();
  /** The name by which a framework offers this component to others. */
  automaticName: string | undefined;
  /** Or the config by which it may get such a name, in a way that is not known. */
  namingConfig: string | undefined;
  /** The text of the other files that mappings lead into, such as an external template. */
  readonly templates = new Map<string, string>();
  /** The compiler's codes that mean nothing here, in scripts and in generated code. */
  readonly ignoredErrors = { script: new Set<number>(), generated: new Set<number>() };
  /** The script that runs once for each instance of a component. Any other runs once, as a module does. */
  instanceScript: Span | undefined;
  /** The file is sound TypeScript as it is written, and its virtual code only makes its types say more. */
  isOptional = false;
  /** Its generated part follows from its declarations and serves nothing else, so a move needs only the written text. */
  movesAsWritten = false;
  /** For a component, whose name does not tell the dialect of its scripts. */
  isJsx = false;
  isJavaScript = false;
  #head: string;
  #tail = "";
  #text: string | undefined;
  readonly #lineEnd: string;

  /** Without `scripts`, the whole file is one. */
  constructor(path: string, source: string, scripts: readonly Span[] = [{ start: 0, end: source.length }]) {
    this.path = path;
    this.source = source;
    this.scripts = scripts;
    this.#lineEnd = /\r?\n/.exec(source)?.[0] ?? "\n";
    let head = "";
    for (const { start, end } of scripts.toSorted((a, b) => a.start - b.start))
      head += blanked(source.slice(head.length, start), head) + source.slice(start, end);
    this.#head = head + blanked(source.slice(head.length), head);
    this.write(`\n{}\n${GENERATED}\n`);
  }

  /** Whether an offset lies after the file's own text. */
  isGenerated(offset: number): boolean {
    return offset > this.source.length;
  }

  /** Reports code of the file itself that the framework's compiler rejects. */
  reject({ start, end }: Span, message: string): void {
    this.errors.push({ path: this.path, start, end, message, isRule: true });
  }

  get text(): string {
    this.#text ??= this.#head + this.#tail;
    return this.#text;
  }

  /** Overwrites text of a script, such as a macro's name, with text of the same length. */
  patch(start: number, text: string): this {
    this.#head = this.#head.slice(0, start) + text + this.#head.slice(start + text.length);
    this.#text = undefined;
    this.patches.push({ start, end: start + text.length });
    return this;
  }

  /** Offers a name in the file as a target. It counts as local, so that it is found only where nothing else has it. */
  declare({ start, end }: Span, kind: Declaration["kind"], noun: string): this {
    const span = { start, end };
    const name = this.source.slice(start, end);
    this.declarations.push({ name, kind, noun, span, nameSpan: span, children: [], isLocal: true });
    return this;
  }

  /** The offset at which the next text is written. */
  get length(): number {
    return this.source.length + this.#tail.length;
  }

  /** Call it before mapping into another file. */
  addTemplate(path: string, text: string): this {
    this.templates.set(path, text);
    return this;
  }

  /** Start the names that it declares with `__`. */
  write(text: string): this {
    return this.#append(text.replace(/\r?\n/g, this.#lineEnd));
  }

  copy(source: Span | FileSpan, spell?: Spelling): this {
    const text = ("path" in source ? this.templates.get(source.path) : undefined) ?? this.source;
    return this.#map("copy", text.slice(source.start, source.end), source, spell);
  }

  /** `unitPrice` for `unit-price`. For a shorthand, map each of its two names to it, with a `spell` that expands it. */
  name(text: string, source: Span | FileSpan, spell: Spelling = (newText) => newText): this {
    return this.#map("name", text, source, spell);
  }

  glue(text: string, offset: number, path = this.path): this {
    return this.#map("glue", text, { path, start: offset, end: offset });
  }

  anchor(text: string, source: Span | FileSpan, reason?: string): this {
    return this.#map("anchor", text, source, undefined, reason);
  }

  /** `source` is the use that it is there for. */
  derived(text: string, source: Span | FileSpan): this {
    return this.#map("derived", text, source);
  }

  #map(kind: Mapping["kind"], text: string, span: Span | FileSpan, spell?: Spelling, reason?: string): this {
    const start = this.length;
    const source = { path: "path" in span ? span.path : this.path, start: span.start, end: span.end };
    if (text !== "") this.mappings.push({ kind, start, end: start + text.length, source, spell, reason });
    return this.#append(text);
  }

  #append(text: string): this {
    this.#tail += text;
    this.#text = undefined;
    return this;
  }
}

/**
 * An empty block ends the script before it, and keeps the closing tag's line from being taken for an empty one. A
 * semicolon would become part of the last statement, so it is used only where no line ends between them.
 */
function blanked(text: string, before: string): string {
  const blank = text.replace(/[^\r\n]/g, " ");
  if (before === "") return blank;
  return /\n[ \t]*$/.test(before.slice(-200)) || /^\r?\n/.test(blank)
    ? blank.replace("  ", "{}")
    : blank.replace(" ", ";");
}
