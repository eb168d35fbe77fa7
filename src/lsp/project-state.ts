import { FileChangeType } from "vscode-languageserver-protocol/node";
import { baseName, extensionOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { TextFile } from "../workspace/text-file.js";
import type { ServerSpec } from "./server-spec.js";

/** The text of each source and manifest of one server. An unchanged file keeps its TextFile, so comparing is cheap. */
export type ProjectState = ReadonlyMap<string, TextFile>;

export interface FileEvent {
  path: string;
  type: FileChangeType;
}

export function isManifest({ manifests }: ServerSpec, path: string): boolean {
  return manifests?.test(baseName(path)) ?? false;
}

export function isSource({ extensions }: ServerSpec, path: string): boolean {
  return extensions.includes(extensionOf(path));
}

export function projectStateOf(spec: ServerSpec, snapshot: Snapshot): ProjectState {
  const state = new Map<string, TextFile>();
  for (const path of snapshot.files()) {
    const document = isSource(spec, path) || isManifest(spec, path) ? snapshot.tryDocument(path) : undefined;
    if (document) state.set(path, document);
  }
  return state;
}

export function changesBetween(before: ProjectState, after: ProjectState): FileEvent[] {
  const events: FileEvent[] = [];
  for (const [path, document] of after) {
    const old = before.get(path);
    if (!old) events.push({ path, type: FileChangeType.Created });
    else if (old !== document && old.text !== document.text) events.push({ path, type: FileChangeType.Changed });
  }
  for (const path of before.keys()) if (!after.has(path)) events.push({ path, type: FileChangeType.Deleted });
  return events;
}

/** Open documents can stand for edited sources, but not for a file that is new or gone, a manifest or a new layout. */
export function needsMirror(spec: ServerSpec, snapshot: Snapshot): boolean {
  const changes = snapshot.changes();
  const isComingOrGoing = changes.some(
    ({ path, exists }) => isManifest(spec, path) || (isSource(spec, path) && !(exists && snapshot.base.isFile(path))),
  );
  return isComingOrGoing || (changes.length > 0 && spec.layoutOf?.(snapshot) !== spec.layoutOf?.(snapshot.base));
}
