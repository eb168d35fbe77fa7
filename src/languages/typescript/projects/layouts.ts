import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { ProjectLayout } from "./layout.js";

/** Keeps the layout of the disk between calls. Most plans leave it as it is, and share it. */
class Layouts {
  readonly #bySnapshot = new WeakMap<Snapshot, ProjectLayout>();
  #ofDisk: ProjectLayout | undefined;
  #ofLayer: ProjectLayout | undefined;

  of(snapshot: Snapshot): ProjectLayout {
    let layout = this.#bySnapshot.get(snapshot);
    if (!layout) {
      const isDisk = snapshot === snapshot.base;
      const candidates = isDisk ? [this.#ofDisk] : [this.of(snapshot.base), this.#ofLayer];
      layout = candidates.find((candidate) => candidate?.holdsFor(snapshot)) ?? new ProjectLayout(snapshot);
      if (isDisk) this.#ofDisk = layout;
      else this.#ofLayer = layout;
      this.#bySnapshot.set(snapshot, layout);
    }
    return layout;
  }
}

export function layoutOf({ workspace, snapshot }: Pick<Context, "workspace" | "snapshot">): ProjectLayout {
  return workspace.resource(Layouts).of(snapshot);
}

export async function outputDirectories(context: Context): Promise<readonly string[]> {
  const layout = layoutOf(context);
  return [...layout.outputDirectories, ...layout.minified];
}
