import { FileContent } from "../../../workspace/file-content.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { FRAMEWORKS } from "./frameworks.js";
import type { VirtualCode } from "./virtual-code.js";

export const COMPONENT_EXTENSIONS: readonly string[] = FRAMEWORKS.flatMap(({ extensions }) => extensions);

export function isComponentFile(path: string): boolean {
  return COMPONENT_EXTENSIONS.some((extension) => path.endsWith(extension));
}

/** What a file holds in a virtual snapshot. */
export class VirtualContent extends FileContent {
  readonly code: VirtualCode;

  constructor(code: VirtualCode) {
    super(Buffer.from(code.text));
    this.code = code;
  }
}

/** Undefined for a plain file, and in a snapshot that is not virtual. */
export function virtualCodeIn(snapshot: Snapshot, path: string): VirtualCode | undefined {
  const content = snapshot.tryDocument(path) && snapshot.read(path);
  return content instanceof VirtualContent ? content.code : undefined;
}

/** Whether an offset lies in the code that was written after a component's own text. */
export function isGeneratedAt(snapshot: Snapshot, path: string, offset: number): boolean {
  return virtualCodeIn(snapshot, path)?.isGenerated(offset) ?? false;
}

/** The ignored files that a framework's tools wrote, and that its generator keeps up to date in memory. */
export function generatedFilesIn(snapshot: Snapshot): string[] {
  return FRAMEWORKS.flatMap(
    (framework) => framework.generatedFiles?.(snapshot.unlisted(), snapshot.files()) ?? [],
  ).filter((path) => snapshot.isFile(path));
}

/** For each virtual snapshot, the one that holds the files as they were written. */
export const realSnapshots = new WeakMap<Snapshot, Snapshot>();
