import type { Disk } from "../../../workspace/disk.js";
import { isRecord, parseJsonc } from "../../../workspace/jsonc.js";
import { copyLayer } from "../../../workspace/layer.js";
import { baseName, extensionOf } from "../../../workspace/paths.js";
import { Snapshot } from "../../../workspace/snapshot.js";
import type { Workspace } from "../../../workspace/workspace.js";
import type { Context } from "../../api/language.js";
import { Compiler } from "../compiler/compiler.js";
import type { Framework, Generator, Host } from "../components/framework.js";
import { FRAMEWORKS } from "../components/frameworks.js";
import type { VirtualCode } from "../components/virtual-code.js";
import { generatedFilesIn, isComponentFile, realSnapshots, VirtualContent } from "../components/virtual-files.js";
import { isDeclarationFile, isSourceFile } from "../syntax/file-types.js";
import { Generated, State } from "./generated.js";

type Site = Pick<Context, "workspace" | "snapshot">;

interface Active {
  framework: Framework;
  /** It has a say in plain sources too. */
  readsSources: boolean;
}

/** What outlives a call. */
class Projections {
  readonly generated = new Generated();
  readonly generators = new Map<Framework, Generator>();
  readonly active = new WeakMap<Snapshot, Active[]>();
  readonly bySnapshot = new WeakMap<Snapshot, Projection>();
  readonly byVirtualDisk = new WeakMap<Disk, Projection>();
}

/** Undefined where the workspace has no components, or the snapshot is virtual already. */
export async function projectionOf(site: Site): Promise<Projection | undefined> {
  const { generators, byVirtualDisk } = site.workspace.resource(Projections);
  if (byVirtualDisk.has(site.snapshot.disk)) return undefined;
  for (const { framework } of activeIn(site))
    if (!generators.has(framework)) generators.set(framework, await framework.load());
  return loadedProjectionOf(site);
}

/** For callers that cannot wait. It knows only the frameworks that `projectionOf` has loaded. */
export function loadedProjectionOf(site: Site): Projection | undefined {
  const { workspace, snapshot } = site;
  const { bySnapshot, byVirtualDisk, generators } = workspace.resource(Projections);
  if (byVirtualDisk.has(snapshot.disk)) return undefined;
  const active = activeIn(site);
  if (active.length === 0 || !active.every(({ framework }) => generators.has(framework))) return undefined;
  const projection = bySnapshot.get(snapshot) ?? new Projection(workspace, snapshot);
  bySnapshot.set(snapshot, projection);
  return projection;
}

/** For a virtual snapshot, the projection of the disk that it lies on. */
export function projectionBehind({ workspace, snapshot }: Site): Projection | undefined {
  return workspace.resource(Projections).byVirtualDisk.get(snapshot.disk);
}

export async function templatesIn(site: Site): Promise<string[]> {
  const projection = (await projectionOf(site)) ?? projectionBehind(site);
  return projection?.codes.flatMap(({ templates }) => [...templates.keys()]) ?? [];
}

/** A plan that removes the last component is still checked as the disk is. */
function activeIn({ workspace, snapshot }: Site): Active[] {
  const known = workspace.resource(Projections).active;
  let active = known.get(snapshot);
  if (!active) {
    const states = [...new Set([snapshot.base, snapshot])];
    const extensions = new Set(states.flatMap((state) => state.files().filter(isComponentFile).map(extensionOf)));
    const dependencies = new Set(states.flatMap(dependenciesIn));
    active = FRAMEWORKS.flatMap((framework) => {
      const isDependency = framework.dependencies?.some((name) => dependencies.has(name)) ?? false;
      const isPresent = isDependency || framework.extensions.some((end) => extensions.has(end));
      return isPresent ? { framework, readsSources: isDependency || framework.readsSources === true } : [];
    });
    known.set(snapshot, active);
  }
  return active;
}

function dependenciesIn(snapshot: Snapshot): string[] {
  const wanted = FRAMEWORKS.flatMap(({ dependencies = [] }) => dependencies);
  const installed = wanted.filter((name) => snapshot.disk.stat(`node_modules/${name}/package.json`));
  const declared = snapshot.files().flatMap((file) => {
    const document = baseName(file) === "package.json" ? snapshot.tryDocument(file) : undefined;
    const manifest = document && wanted.some((name) => document.text.includes(name)) && parseJsonc(document).value;
    if (!isRecord(manifest)) return [];
    const { dependencies, devDependencies, peerDependencies } = manifest;
    return [dependencies, devDependencies, peerDependencies].filter(isRecord).flatMap(Object.keys);
  });
  return [...installed, ...declared];
}

/** A snapshot, and its twin in which each component reads as its virtual TypeScript. */
export class Projection {
  readonly real: Snapshot;
  readonly #workspace: Workspace;
  readonly #state: State;
  readonly #contents = new Map<string, VirtualContent | undefined>();
  #isReduced = false;
  #virtual: Snapshot | undefined;
  #codes: VirtualCode[] | undefined;

  constructor(workspace: Workspace, real: Snapshot) {
    this.real = real;
    this.#workspace = workspace;
    const compiler = workspace.resource(Compiler);
    this.#state = new State(real, workspace.resource(Projections).generated, (text, isJsx) => {
      const [tree] = compiler.parse([{ path: isJsx ? "script.tsx" : "script.ts", text }]);
      return tree as NonNullable<typeof tree>;
    });
  }

  get virtual(): Snapshot {
    this.#virtual ??= this.real === this.real.base && !this.#isReduced ? this.#virtualDisk() : this.#virtualLayer();
    realSnapshots.set(this.#virtual, this.real);
    return this.#virtual;
  }

  /** Of every file that has virtual code. */
  get codes(): readonly VirtualCode[] {
    this.#codes ??= this.#candidates().flatMap((path) => this.codeOf(path) ?? []);
    return this.#codes;
  }

  codeOf(path: string): VirtualCode | undefined {
    return this.#contentOf(path)?.code;
  }

  /** The virtual code that speaks for a file: its own, or that of each class whose template it is. */
  codesFor(path: string): VirtualCode[] {
    const own = this.codeOf(path);
    if (own || isSourceFile(path)) return own ? [own] : [];
    return this.codes.filter(({ templates }) => templates.has(path));
  }

  /** A projection in which those of these files that need no virtual code read as they are written. */
  withoutOptionalCode(paths: readonly string[]): Projection {
    const optional = paths.filter((path) => this.codeOf(path)?.movesAsWritten);
    if (optional.length === 0) return this;
    const reduced = new Projection(this.#workspace, this.real);
    reduced.#isReduced = true;
    for (const path of optional) reduced.#contents.set(path, undefined);
    return reduced;
  }

  ask<Answer>(question: (host: Host) => Answer): Answer {
    return this.#state.record(question).value;
  }

  #candidates(): string[] {
    return [...this.real.files(), ...generatedFilesIn(this.real)].filter((path) => this.#generatorsOf(path).length > 0);
  }

  #generatorsOf(path: string): Generator[] {
    const isComponent = isComponentFile(path);
    if (!isComponent && (!isSourceFile(path) || path.includes("node_modules/"))) return [];
    if (isDeclarationFile(path) && this.real.isListed(path)) return [];
    const { generators } = this.#workspace.resource(Projections);
    return activeIn({ workspace: this.#workspace, snapshot: this.real })
      .filter(({ framework, readsSources }) =>
        isComponent ? framework.extensions.includes(extensionOf(path)) : readsSources,
      )
      .flatMap(({ framework }) => generators.get(framework) ?? []);
  }

  #contentOf(path: string): VirtualContent | undefined {
    if (this.#contents.has(path)) return this.#contents.get(path);
    const generators = this.#generatorsOf(path);
    const generate = (host: Host): VirtualContent | undefined => {
      const text = host.read(path);
      for (const generator of text === undefined ? [] : generators) {
        const code = generator(path, text ?? "", host);
        if (code) return new VirtualContent(code);
      }
      return undefined;
    };
    const { generated } = this.#workspace.resource(Projections);
    const content =
      generators.length > 0 ? generated.get(`${generators.length} ${path}`, this.#state, generate) : undefined;
    this.#contents.set(path, content);
    if (content && isComponentFile(path)) {
      // A module such as list.svelte.ts may stand beside list.svelte.
      const { isJavaScript, isJsx } = content.code;
      const ending = isJavaScript ? ".js" : ".ts";
      const { names } = this.#workspace.resource(Compiler);
      names.setEnding(path, isJsx || this.real.isFile(path + ending) ? `${ending}x` : ending);
    }
    return content;
  }

  #virtualDisk(): Snapshot {
    const disk = this.real.disk.translated((path, content) => this.#contentOf(path) ?? content);
    this.#workspace.resource(Projections).byVirtualDisk.set(disk, this);
    return new Snapshot(disk);
  }

  /** Virtual code may change where its file does not, as when its template was edited. */
  #virtualLayer(): Snapshot {
    const { real } = this;
    const { bySnapshot } = this.#workspace.resource(Projections);
    const onDisk = bySnapshot.get(real.base) ?? new Projection(this.#workspace, real.base);
    bySnapshot.set(real.base, onDisk);
    const layer = copyLayer(real.layer);
    for (const path of this.#candidates()) {
      const content = this.#contentOf(path);
      const origin = real.originOf(path);
      const earlier = origin === undefined ? undefined : onDisk.#contentOf(origin);
      if (!content && !earlier) continue;
      if (!layer.files.has(path) && content?.code.text === earlier?.code.text) continue;
      layer.files.set(path, { origin, content: content ?? real.read(path) });
    }
    return new Snapshot(onDisk.virtual.disk, layer, onDisk.virtual);
  }
}
