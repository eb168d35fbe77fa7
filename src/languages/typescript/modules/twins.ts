// Files that a bundler or test runner puts in the place of a module, or finds beside it.

import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, extensionOf, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { angular } from "../frameworks/angular.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { declaredEntries, leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile, isSourceFile } from "../syntax/file-types.js";
import { loadedFilesIn } from "./loaded-files.js";
import { translate } from "./routes.js";
import { MODULE_ENDING } from "./specifiers.js";

const PLATFORM = /\.(ios|android|native|web|windows|macos|tv|tvos|visionos|electron)$/;
const MOCK_FOLDER = /(?<=^|\/)__mocks__\/(?=[^/]+$)/;
const SNAPSHOT = /^(.*?)(?:__snapshots__\/)?([^/]+?)(?:\.snap|\.snapshot|-snapshots\/.+)$/;

export type TwinKind = "mock" | "snapshot" | "platform variant" | "conditional target";

/** What a file stands beside, as a path without its extension. A plain module gives its own, and no kind. */
export function placeOf(file: string, suffixes: readonly string[] = []): { stem: string; kind?: TwinKind } {
  const [, folder = "", test] = SNAPSHOT.exec(file) ?? [];
  if (test !== undefined) return { stem: (folder + test).replace(MODULE_ENDING, ""), kind: "snapshot" };
  const stem = file.replace(MODULE_ENDING, "");
  if (MOCK_FOLDER.test(stem)) return { stem: stem.replace(MOCK_FOLDER, ""), kind: "mock" };
  const suffix = PLATFORM.exec(stem)?.[0] ?? suffixes.find((each) => each !== "" && stem.endsWith(each));
  return suffix && isSourceFile(file) ? { stem: stem.slice(0, -suffix.length), kind: "platform variant" } : { stem };
}

export interface Twin {
  path: string;
  /** How the two are tied. */
  kind: TwinKind;
}

export class Twins {
  readonly #suffixes: string[];
  readonly #byStem = new Map<string, string[]>();
  readonly #conditional: string[][];

  constructor(context: Context) {
    const { snapshot } = context;
    const layout = layoutOf(context);
    this.#suffixes = layout.configs.flatMap(({ options }) => leavesOf(options.moduleSuffixes));
    const snapshots = snapshot.files().filter((file) => file.includes("snap") && SNAPSHOT.test(file));
    for (const file of new Set([...layout.sources.filter((each) => !isDeclarationFile(each)), ...snapshots])) {
      const { stem } = this.placeOf(file);
      if (!this.#byStem.get(stem)?.push(file)) this.#byStem.set(stem, [file]);
    }
    this.#conditional = [
      ...layout.packages.flatMap((each) => conditionalTargetsOf(layout, each)),
      ...replacementsIn(context),
    ];
  }

  placeOf(file: string): ReturnType<typeof placeOf> {
    return placeOf(file, this.#suffixes);
  }

  of(file: string): Twin[] {
    const own = this.placeOf(file);
    const beside = isDeclarationFile(file) ? [] : (this.#byStem.get(own.stem) ?? []);
    const byPlace = beside.flatMap((path): Twin[] => {
      const kind = this.placeOf(path).kind ?? own.kind;
      return kind && path !== file && !(kind === "snapshot" && own.kind === "snapshot") ? [{ path, kind }] : [];
    });
    const byCondition = this.#conditional.filter((group) => group.includes(file)).flat();
    const others = [...new Set(byCondition)].filter((path) => path !== file);
    return [...byPlace, ...others.map((path): Twin => ({ path, kind: "conditional target" }))];
  }
}

const known = new WeakMap<Snapshot, Twins>();

export function twinsIn(context: Context): Twins {
  const twins = known.get(context.snapshot) ?? new Twins(context);
  known.set(context.snapshot, twins);
  return twins;
}

/** Where a twin of `from` belongs once that is at `to`. Undefined where its place follows from no rule. */
export function twinPlace(twins: Twins, { path, kind }: Twin, from: string, to: string): string | undefined {
  const [own, next, other] = [twins.placeOf(from), twins.placeOf(to), twins.placeOf(path)];
  if (kind === "conditional target" || own.kind !== next.kind || (own.kind && own.kind !== "platform variant"))
    return undefined;
  if (other.kind === "snapshot") {
    const [before, ...after] = rebase(path, parentOf(from), "").split(baseName(from));
    return after.length > 0 ? joinPaths(parentOf(to), before + baseName(to) + after.join(baseName(from))) : undefined;
  }
  if (!isSourceFile(to)) return undefined;
  if (other.kind !== "mock") return next.stem + path.slice(other.stem.length);
  // Runners look for a mock under the whole name of its module.
  const extension = extensionOf(extensionOf(path) === extensionOf(from) ? to : path);
  return joinPaths(parentOf(to), "__mocks__", baseName(next.stem) + extension);
}

/** The files that a build puts in one another's place, as with Angular's `fileReplacements`. */
function replacementsIn(context: Context): string[][] {
  const groups = new Map<string, string[]>();
  for (const tool of loadedFilesIn(context).tools.filter(({ framework }) => framework === angular)) {
    const substitutes = tool.settingsOf("with");
    for (const [index, { value }] of tool.settingsOf("replace").entries()) {
      const next = substitutes[index];
      const replaced = joinPaths(tool.folder, value);
      if (next) groups.set(replaced, [...(groups.get(replaced) ?? [replaced]), joinPaths(tool.folder, next.value)]);
    }
  }
  return [...groups.values()].map((group) => group.filter((file) => layoutOf(context).ownerOf(file)));
}

/** The groups of sources that one specifier may mean, under the conditions of `imports`, `exports` or `browser`. */
function conditionalTargetsOf(layout: ProjectLayout, { manifest, directory }: WorkspacePackage): string[][] {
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
        entries.map((entry) =>
          layout.tracer.traceFile(
            directory,
            entry.replace("*", () => filling),
          ),
        ),
      )
      .map((sources) => [...new Set(sources.flatMap((source) => source ?? []))])
      .filter((sources) => sources.length > 1);
  });
}

/** What the `*` of a pattern stands for in the sources that it matches. */
function fillingsOf({ sources }: ProjectLayout, pattern: string): string[] {
  return sources.flatMap((file) => translate(file, pattern, "*") ?? []);
}
