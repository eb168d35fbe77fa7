import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Registration } from "../tools/tenants/index.js";
import { confinedFileSystem } from "../workspace/confinement.js";
import { MortiseError } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import { isProtected, resolvePath } from "../workspace/paths.js";
import { StateFile } from "../workspace/state-file.js";
import { compareText } from "../workspace/wording.js";

const MAX_WORKSPACES_PER_USER = 1000;

const fileSchema = z.strictObject({
  format: z.literal(1),
  workspaces: z.array(z.strictObject({ id: z.string(), path: z.string() })),
});

/** One user's named folders. The names are kept beside the users' folders, where no workspace reaches. */
export class Registrations {
  readonly #directory: string;
  readonly #user: string;
  readonly #file: StateFile<z.output<typeof fileSchema>>;

  /** `directory` holds a folder for each user. */
  constructor(directory: string, user: string) {
    this.#directory = directory;
    this.#user = user;
    this.#file = new StateFile({ root: directory, fs }, fileSchema, "tenants", `${user}.json`);
  }

  list(): Registration[] {
    return this.#home() === undefined ? [] : (this.#file.read()?.workspaces ?? []);
  }

  /** Saying the same again changes nothing, so a job can register its folder on every run. */
  add({ id, path: given }: Registration): Registration {
    const added = { id, path: this.#locate(given).path };
    const all = this.list();
    const known = all.find((each) => each.id === id);
    if (known?.path === added.path) return known;
    if (known) {
      throw new MortiseError("E_ALREADY_EXISTS", `${id} already names ${known.path}. Delete it, or choose another id.`);
    }
    if (all.length >= MAX_WORKSPACES_PER_USER) {
      throw new MortiseError("E_LIMIT_EXCEEDED", `You have ${all.length} workspaces, the most allowed. Delete one.`);
    }
    this.#file.write({ format: 1, workspaces: [...all, added].sort((a, b) => compareText(a.id, b.id)) });
    return added;
  }

  remove(id: string): Registration {
    const removed = this.#find(id);
    this.#file.write({ format: 1, workspaces: this.list().filter((each) => each.id !== id) });
    return removed;
  }

  /** The real path. It is resolved each time, since a link may have taken the folder's place. */
  rootOf(id: string): string {
    return this.#locate(this.#find(id).path).root;
  }

  #find(id: string): Registration {
    const found = this.list().find((each) => each.id === id);
    if (found) return found;
    throw new MortiseError("E_NOT_FOUND", `You have no workspace ${id.slice(0, 128)}. Register it first.`);
  }

  #locate(given: string): { path: string; root: string } {
    const home = this.#home();
    if (home === undefined) {
      throw new MortiseError(
        "E_FILE_NOT_FOUND",
        `${this.#user} has no folder on this server. Ask the operator for one.`,
      );
    }
    const confined = confinedFileSystem(home);
    const relative = resolveInside(home, given, confined);
    const root = path.join(home, relative);
    if (!unlessMissing(() => confined.statSync(root))?.isDirectory()) {
      throw new MortiseError("E_FILE_NOT_FOUND", `${given} is not a folder. A path starts at your own folder.`);
    }
    if (isProtected(relative)) {
      throw new MortiseError("E_PERMISSION_DENIED", `${given} is in a folder that is never edited. Choose another.`);
    }
    return { path: relative || ".", root };
  }

  /** The name must match exactly: on a disk that ignores case, Alice would otherwise be given the folder of alice. */
  #home(): string | undefined {
    if (!fs.readdirSync(this.#directory).includes(this.#user)) return undefined;
    return unlessMissing(() => fs.realpathSync(path.join(this.#directory, this.#user)));
  }
}

function resolveInside(home: string, given: string, confined: typeof fs): string {
  try {
    return resolvePath(home, given, { fs: confined });
  } catch (error) {
    if (!(error instanceof MortiseError && error.name === "E_OUTSIDE_WORKSPACE")) throw error;
    throw new MortiseError("E_OUTSIDE_WORKSPACE", `${given} is outside your folder. Give a path inside it.`);
  }
}
