// Files that a bundler or test runner puts in the place of a module, or finds beside it.

import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, extensionOf, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { angular } from "../frameworks/angular.js";
import { PLATFORM_SUFFIXES, reactNative } from "../frameworks/expo.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { declaredEntries, leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile, isSourceFile } from "../syntax/file-types.js";
import { loadedFilesIn } from "./loaded-files.js";
import { translate } from "./routes.js";
import { MODULE_ENDING } from "./specifiers.js";

/** Metro picks a@2x.png for "./a.png" on a denser screen. */
const DENSITY = /@[\d.]+x(?=\.\w+$)/;
const MOCK_FOLDER = /(?<=^|\/)__mocks__\/(?=[^/]+$)/;
const SNAPSHOT = /^(.*?)(?:__snapshots__\/)?([^/]+?)(?:\.snap|\.snapshot|-snapshots\/.+)$/;

export type TwinKind = "mock" | "snapshot" | "platform variant" | "conditional target";

/** What a file stands beside, as a path without its extension. A plain module gives its own, and no kind. */
export function placeOf(file: string, suffixes: readonly string[] = []): { stem: string; kind?: TwinKind } {
  const [, folder = "", test] = SNAPSHOT.exec(file) ?? [];
  if (test !== undefined) return { stem: (folder + test).replace(MODULE_ENDING, ""), kind: "snapshot" };
  const stem = file.replace(MODULE_ENDING, "");
  if (MOCK_FOLDER.test(stem)) return { stem: stem.replace(MOCK_FOLDER, ""), kind: "mock" };
  const suffix = [...PLATFORM_SUFFIXES, ...suffixes].find((each) => each !== "" && stem.endsWith(each));
  return suffix && isSourceFile(file) ? { stem: stem.slice(0, -suffix.length), kind: "platform variant" } : { stem };
}

export interface Twin {
  path: string;
  /** How the two are tied. */
  kind: TwinKind;
  /** Where two targets with a `*` tie them: that of the other file, and its own. */
  patterns?: [other: string, own: string] | undefined;
}

interface ConditionalTarget {
  path: string;
  pattern?: string | undefined;
}

export class Twins {
  readonly #suffixes: string[];
  readonly #byStem = new Map<string, string[]>();
  readonly #conditional: ConditionalTarget[][];
  readonly #hasDensities: boolean;

  constructor(context: Context) {
    const { snapshot } = context;
    const layout = layoutOf(context);
    this.#suffixes = layout.configs.flatMap(({ options }) => leavesOf(options.moduleSuffixes));
    const snapshots = snapshot.files().filter((file) => file.includes("snap") && SNAPSHOT.test(file));
    this.#hasDensities = loadedFilesIn(context).tools.some(({ framework }) => framework === reactNative);
    const scaled = this.#hasDensities ? snapshot.files().filter((file) => DENSITY.test(file)) : [];
    const images = [
      ...scaled,
      ...scaled.map((file) => file.replace(DENSITY, "")).filter((file) => snapshot.isFile(file)),
    ];
    for (const file of new Set([
      ...layout.sources.filter((each) => !isDeclarationFile(each)),
      ...snapshots,
      ...images,
    ])) {
      const { stem } = this.placeOf(file);
      if (!this.#byStem.get(stem)?.push(file)) this.#byStem.set(stem, [file]);
    }
    // Typings may take the place of the plain file beside its variants.
    for (const file of layout.sources.filter(isDeclarationFile)) {
      const group = this.#byStem.get(this.placeOf(file).stem);
      if (group?.every((each) => this.placeOf(each).kind === "platform variant")) group.push(file);
    }
    this.#conditional = [
      ...layout.packages.flatMap((each) => conditionalTargetsOf(layout, each)),
      ...replacementsIn(context),
    ];
  }

  placeOf(file: string): ReturnType<typeof placeOf> {
    if (this.#hasDensities && DENSITY.test(file)) return { stem: file.replace(DENSITY, ""), kind: "platform variant" };
    return placeOf(file, this.#suffixes);
  }

  of(file: string): Twin[] {
    const own = this.placeOf(file);
    const group = this.#byStem.get(own.stem) ?? [];
    const beside = isDeclarationFile(file) && !group.includes(file) ? [] : group;
    const byPlace = beside.flatMap((path): Twin[] => {
      const kind = this.placeOf(path).kind ?? own.kind;
      return kind && path !== file && !(kind === "snapshot" && own.kind === "snapshot") ? [{ path, kind }] : [];
    });
    const byCondition = this.#conditional.flatMap((targets) => {
      const self = targets.find(({ path }) => path === file);
      return (self ? targets : []).flatMap(({ path, pattern }): [string, Twin][] => {
        const patterns: Twin["patterns"] = self?.pattern && pattern ? [self.pattern, pattern] : undefined;
        return path === file ? [] : [[path, { path, kind: "conditional target", patterns }]];
      });
    });
    return [...byPlace, ...new Map(byCondition).values()];
  }
}

const known = new WeakMap<Snapshot, Twins>();

export function twinsIn(context: Context): Twins {
  const twins = known.get(context.snapshot) ?? new Twins(context);
  known.set(context.snapshot, twins);
  return twins;
}

/** Where a twin of `from` belongs once that is at `to`. Undefined where its place follows from no rule. */
export function twinPlace(twins: Twins, { path, kind, patterns }: Twin, from: string, to: string): string | undefined {
  if (patterns) return translate(to, ...patterns);
  const [own, next, other] = [twins.placeOf(from), twins.placeOf(to), twins.placeOf(path)];
  if (kind === "conditional target" || own.kind !== next.kind || (own.kind && own.kind !== "platform variant"))
    return undefined;
  if (other.kind === "snapshot") {
    const [before, ...after] = rebase(path, parentOf(from), "").split(baseName(from));
    return after.length > 0 ? joinPaths(parentOf(to), before + baseName(to) + after.join(baseName(from))) : undefined;
  }
  if (!isSourceFile(from)) return next.stem.replace(/(?=\.\w+$)/, DENSITY.exec(path)?.[0] ?? "");
  if (!isSourceFile(to)) return undefined;
  if (other.kind !== "mock") return next.stem + path.slice(other.stem.length);
  // Runners look for a mock under the whole name of its module.
  const extension = extensionOf(extensionOf(path) === extensionOf(from) ? to : path);
  return joinPaths(parentOf(to), "__mocks__", baseName(next.stem) + extension);
}

/** The files that a build puts in one another's place, as with Angular's `fileReplacements`. */
function replacementsIn(context: Context): ConditionalTarget[][] {
  const groups = new Map<string, string[]>();
  for (const tool of loadedFilesIn(context).tools.filter(({ framework }) => framework === angular)) {
    const substitutes = tool.settingsOf("with");
    for (const [index, { value }] of tool.settingsOf("replace").entries()) {
      const next = substitutes[index];
      const replaced = joinPaths(tool.folder, value);
      if (next) groups.set(replaced, [...(groups.get(replaced) ?? [replaced]), joinPaths(tool.folder, next.value)]);
    }
  }
  return [...groups.values()].map((group) =>
    group.flatMap((path) => (layoutOf(context).ownerOf(path) ? { path } : [])),
  );
}

/** The groups of sources that one specifier may mean, under the conditions of `imports`, `exports` or `browser`. */
function conditionalTargetsOf(layout: ProjectLayout, { manifest, directory }: WorkspacePackage): ConditionalTarget[][] {
  const { imports, browser } = manifest;
  const groups = [
    ...declaredEntries(manifest).map(([subpath, targets]) => [...targets, ...(subpath === "." ? [browser] : [])]),
    ...Object.values(isRecord(imports) ? imports : {}).map(leavesOf),
    ...Object.entries(isRecord(browser) ? browser : {}),
  ];
  return groups.flatMap((group) => {
    const entries = group.filter((each) => typeof each === "string").map((each) => joinPaths(directory, each));
    const [pattern] = entries.filter((entry) => entry.includes("*"));
    const fillings = pattern === undefined ? [""] : new Set(entries).size > 1 ? fillingsOf(layout, pattern) : [];
    return fillings
      .map((filling) =>
        entries.flatMap((entry) => {
          const filled = entry.replace("*", () => filling);
          const path = layout.tracer.traceFile(directory, filled);
          return path === undefined ? [] : { path, pattern: path === filled && path !== entry ? entry : undefined };
        }),
      )
      .filter((targets) => new Set(targets.map(({ path }) => path)).size > 1);
  });
}

/** What the `*` of a pattern stands for in the sources that it matches. */
function fillingsOf({ sources }: ProjectLayout, pattern: string): string[] {
  return sources.flatMap((file) => translate(file, pattern, "*") ?? []);
}
