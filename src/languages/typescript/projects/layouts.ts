import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../language.js";
import { ProjectLayout } from "./layout.js";

/** Keeps the layout of the disk between calls. Most plans leave it as it is, and share it. */
class Layouts {
  readonly #bySnapshot = new WeakMap<Snapshot, ProjectLayout>();
  #ofDisk: ProjectLayout | undefined;

  of(snapshot: Snapshot): ProjectLayout {
    let layout = this.#bySnapshot.get(snapshot);
    if (!layout) {
      const candidate = snapshot === snapshot.base ? this.#ofDisk : this.of(snapshot.base);
      layout = candidate?.holdsFor(snapshot) ? candidate : new ProjectLayout(snapshot);
      if (snapshot === snapshot.base) this.#ofDisk = layout;
      this.#bySnapshot.set(snapshot, layout);
    }
    return layout;
  }
}

export function layoutOf({ workspace, snapshot }: Pick<Context, "workspace" | "snapshot">): ProjectLayout {
  return workspace.resource(Layouts).of(snapshot);
}

export async function outputDirectories(context: Context): Promise<readonly string[]> {
  return layoutOf(context).outputDirectories;
}
