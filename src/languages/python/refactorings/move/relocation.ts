import type { ChangeSet } from "../../../../plan/change-set.js";
import { baseName, isWithin, parentOf } from "../../../../workspace/paths.js";
import { type Module, Modules, stemOf } from "../../modules/modules.js";
import { PROJECT_FILES } from "../../modules/roots.js";
import type { Project } from "../../projects/project.js";

/** Where modules are after some files have moved, and how to import them there. */
export class Relocation {
  readonly before: Modules;
  readonly after: Modules;
  readonly #changes: ChangeSet;
  readonly #hasManifest: boolean;

  constructor(project: Project, changes: ChangeSet, created: readonly string[]) {
    this.#changes = changes;
    this.#hasManifest = project.snapshot.files().some((path) => PROJECT_FILES.test(baseName(path)));
    this.before = project.modules;
    const { roots } = this.before;
    this.after = new Modules(
      [...project.sources.map((path) => this.pathAfter(path)), ...created],
      [...new Set(roots.map((root) => this.pathAfter(root)))],
    );
  }

  pathAfter(path: string): string {
    return this.#changes.pathAfter(path) ?? path;
  }

  stemAfter({ stem, file }: Module): string {
    return file === undefined ? this.pathAfter(stem) : stemOf(this.pathAfter(file));
  }

  /** How a file, by its old path, names a module afterwards. A relative name stays relative where it can. */
  spell(module: Module, importer: string, spelled: string): string {
    const stem = this.stemAfter(module);
    const from = this.pathAfter(importer);
    if (!spelled.startsWith(".")) return this.absoluteName(module, importer);
    if (this.after.resolve(from, spelled)?.stem === stem && this.after.relativeNameOf(stem, from)) return spelled;
    const isUnmoved = stem === module.stem && parentOf(from) === parentOf(importer);
    return isUnmoved ? spelled : (this.after.relativeNameOf(stem, from) ?? this.absoluteName(module, importer));
  }

  absoluteName(module: Module, importer: string): string {
    const stem = this.stemAfter(module);
    const root = this.pathAfter(module.root ?? this.before.rootOf(module.stem));
    const declared = this.after.rootOf(stem);
    const entersRoot =
      this.#hasManifest && declared !== this.pathAfter(this.before.rootOf(module.stem)) && isWithin(declared, root);
    const name = this.after.nameOf(stem, entersRoot ? undefined : root);
    // A root that was only the folder of a script does not follow the script elsewhere.
    return this.after.resolve(this.pathAfter(importer), name)?.stem === stem ? name : this.after.nameOf(stem);
  }
}
