import path from "node:path";
import { toPosix } from "../../../workspace/paths.js";

/** Translates between workspace paths and the absolute names that the compiler uses. */
export class FileNames {
  readonly root: string;
  readonly #prefix: string;

  constructor(root: string) {
    this.root = toPosix(root);
    this.#prefix = this.root.endsWith("/") ? this.root : `${this.root}/`;
  }

  absolute(file: string): string {
    return file.startsWith("../") ? path.posix.join(this.root, file) : this.#prefix + file;
  }

  /** Undefined outside the root. */
  relative(fileName: string): string | undefined {
    return fileName.startsWith(this.#prefix) ? fileName.slice(this.#prefix.length) : undefined;
  }

  /** A message without this checkout's location, so that it is the same in every other. */
  portable(message: string): string {
    return message.replaceAll(this.#prefix, "");
  }
}
