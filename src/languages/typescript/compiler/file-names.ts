import path from "node:path";
import { toPosix } from "../../../workspace/paths.js";
import { isSamePath } from "../../../workspace/platform.js";
import { isComponentFile } from "../components/virtual-files.js";

/** Translates between workspace paths and the absolute names that the compiler uses. */
export class FileNames {
  readonly root: string;
  readonly #prefix: string;
  /** The compiler knows App.vue as App.vue.ts, where an import of "./App.vue" finds it. */
  readonly #endings = new Map<string, string>();

  constructor(root: string) {
    this.root = toPosix(root);
    this.#prefix = this.root.endsWith("/") ? this.root : `${this.root}/`;
  }

  /** The ending tells the compiler the dialect of a component's scripts. */
  setEnding(component: string, ending: string): void {
    this.#endings.set(component, ending);
  }

  absolute(file: string): string {
    if (file.startsWith("../")) return path.posix.join(this.root, file);
    if (!isComponentFile(file)) return this.#prefix + file;
    if (!this.#endings.has(file)) this.#endings.set(file, ".ts");
    return this.#prefix + file + this.#endings.get(file);
  }

  /** Undefined outside the root. */
  relative(fileName: string): string | undefined {
    if (!isSamePath(fileName.slice(0, this.#prefix.length), this.#prefix)) return undefined;
    const file = fileName.slice(this.#prefix.length);
    const dot = file.lastIndexOf(".");
    return this.#endings.size > 0 && this.#endings.get(file.slice(0, dot)) === file.slice(dot)
      ? file.slice(0, dot)
      : file;
  }

  /** A message without this checkout's location, so that it is the same in every other. */
  portable(message: string): string {
    return message.replaceAll(this.#prefix, "");
  }
}
