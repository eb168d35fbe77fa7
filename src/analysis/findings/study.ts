import type { FactReader } from "../../languages/api/analysis.js";
import type { Context, Language } from "../../languages/api/language.js";
import { capabilityFor, languageOf, languagesPresent, sourceFilesOf } from "../../languages/api/lookup.js";
import { symbolsOf } from "../../languages/api/symbols.js";
import type { DeclarationFacts, ImportFacts, TestFacts } from "../../model/code-facts.js";
import { MortiseError } from "../../workspace/errors.js";
import { groupBy } from "../../workspace/group-by.js";
import { isWithin } from "../../workspace/paths.js";
import type { Span, TextFile } from "../../workspace/text-file.js";
import { compareText, count, listSome } from "../../workspace/wording.js";
import { type MeasuredFile, measureFile } from "../measures/functions.js";
import type { GapResult } from "../navigation/gaps.js";
import { scanSources, unreadableFolderWarnings } from "../navigation/outlines.js";
import { type Category, DEFAULT_THRESHOLDS, type KindOf, type Thresholds } from "./catalog.js";
import type { Metrics, Observation } from "./finding.js";

/** Nobody maintains these by hand. They are skipped below the path that was asked for. */
const NOT_OWN_CODE = /(^|\/)(dist|vendor|third_party)\/|[.-]min\.js$|^\/?build\//;

export interface Subject {
  /** A resolved file or folder. */
  path: string;
  /** Of one symbol in that file. */
  span?: Span | undefined;
}

const measurements = new WeakMap<TextFile, MeasuredFile>();

/** The files of one report, and what has been read from them. */
export class Study {
  readonly warnings = new Set<string>();
  /** The places that may use code which looks unused. */
  gaps: GapResult[] = [];
  /** Figures about the whole scope. */
  readonly totals: Metrics = {};
  symbolsAnalyzed = 0;
  /** Those in the scope. */
  readonly files: readonly string[];
  readonly #asked = new Map<string, Promise<unknown>>();

  private constructor(
    readonly context: Context,
    readonly subject: Subject,
    /** Of the whole workspace, for what depends on other files. */
    readonly allFiles: readonly string[],
    readonly thresholds: Thresholds,
    /** The kinds that are asked for together, so that two do not report the same. */
    readonly kinds: readonly string[],
  ) {
    this.files = allFiles.filter((file) => isWithin(file, subject.path));
  }

  static async open(
    context: Context,
    subject: Subject,
    thresholds = DEFAULT_THRESHOLDS,
    kinds: readonly string[] = [],
  ): Promise<Study> {
    const { snapshot, workspace } = context;
    const isFile = snapshot.isFile(subject.path);
    if (isFile) {
      await capabilityFor(workspace, subject.path, "facts");
      snapshot.document(subject.path);
    }
    const isOwn = (file: string): boolean =>
      !NOT_OWN_CODE.test(isWithin(file, subject.path) ? file.slice(subject.path.length) : file);
    const all = new Set(isFile ? [subject.path] : []);
    const left: { language: Language; file: string }[] = [];
    for (const language of languagesPresent(context)) {
      const files = (await sourceFilesOf(context, language)).filter(isOwn);
      const file = files.find((each) => isWithin(each, subject.path));
      if (language.capabilities.facts) for (const each of files) all.add(each);
      else if (language.capabilities.symbolAt && file !== undefined) left.push({ language, file });
    }
    const study = new Study(context, subject, [...all].sort(compareText), thresholds, kinds);
    if (study.files.length === 0) {
      if (left[0]) await capabilityFor(workspace, left[0].file, "facts");
      study.warnings.add(
        `${subject.path || "The workspace"} holds no source files, apart from build output and ignored ones.`,
      );
    }
    for (const { language } of left)
      study.warnings.add(`${language.name} files were left out: they cannot be analysed.`);
    for (const warning of unreadableFolderWarnings(context)) study.warnings.add(warning);
    return study;
  }

  document(path: string): TextFile {
    return this.context.snapshot.document(path);
  }

  textOf(path: string, { start, end }: Span): string {
    return this.document(path).text.slice(start, end);
  }

  countSymbols(amount: number): void {
    this.symbolsAnalyzed = Math.max(this.symbolsAnalyzed, amount);
  }

  /** Reads something from each file. One that cannot be read becomes a warning, unless none can. */
  async read<Result>(
    files: readonly string[],
    read: (reader: FactReader, path: string) => Result | Promise<Result>,
  ): Promise<Map<string, Result>> {
    const { workspace } = this.context;
    const readers = new Map<Language, FactReader>();
    const { results, warnings } = await scanSources(this.context, files, "facts", async (path, language) => {
      const reader = readers.get(language) ?? (await capabilityFor(workspace, path, "facts"));
      readers.set(language, reader);
      return read(reader, path);
    });
    if (results.size === 0 && warnings.length > 0) throw new MortiseError("E_NOT_SUPPORTED", warnings.join(" "));
    for (const warning of warnings) this.warnings.add(warning);
    return results;
  }

  measured(files = this.files): Promise<MeasuredFile[]> {
    return this.#once(`measured ${files.length}`, async () => {
      const results = await this.read(files, (reader, path) => measureWith(reader, this.context, path));
      const measured = [...results.values()];
      const broken = measured.filter(({ facts }) => facts.isBroken).map(({ path }) => path);
      if (broken.length > 0)
        this.warnings.add(
          `${count(broken.length, "file")} could not be parsed in full, so the figures may be off: ${listSome(broken, 3)}.`,
        );
      return measured;
    });
  }

  declarations(files = this.files): Promise<Map<string, DeclarationFacts[]>> {
    return this.#once(`declarations ${files.length}`, () =>
      this.read(files, async (reader, path) =>
        reader.declarations(this.context, path, await symbolsOf(this.context, path)),
      ),
    );
  }

  tests(files = this.files): Promise<Map<string, TestFacts>> {
    return this.#once(`tests ${files.length}`, () =>
      this.read(files, (reader, path) => reader.tests(this.context, path)),
    );
  }

  /** Of the whole workspace, by file. */
  imports(): Promise<Map<string, ImportFacts[]>> {
    return this.#once("imports", async () => {
      const readable = [...(await this.read(this.allFiles, (_reader, path) => this.document(path))).keys()];
      const imports = new Map<string, ImportFacts[]>(readable.map((path) => [path, []]));
      for (const files of this.byLanguage(readable).values()) {
        await this.context.task.checkpoint("Resolving imports");
        const reader = await capabilityFor(this.context.workspace, files[0] ?? "", "facts");
        for (const each of reader.imports(this.context, files)) imports.get(each.path)?.push(each);
      }
      return imports;
    });
  }

  byLanguage(files = this.files): Map<Language | undefined, string[]> {
    return groupBy(files, (path) => languageOf(this.context.workspace, path));
  }

  /** The scope is part of the workspace, so the two differ in number wherever they differ. */
  #once<Result>(key: string, compute: () => Promise<Result>): Promise<Result> {
    if (!this.#asked.has(key)) this.#asked.set(key, compute());
    return this.#asked.get(key) as Promise<Result>;
  }
}

export function measureWith(reader: FactReader, context: Context, path: string): MeasuredFile {
  const document = context.snapshot.document(path);
  const known = measurements.get(document);
  const measured = known?.path === path ? known : measureFile(path, document, reader.code(context, path));
  measurements.set(document, measured);
  return measured;
}

export type Check = (study: Study) => Promise<Observation[]>;
export type Checks<Name extends Category> = Record<KindOf<Name>, Check>;
