import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Context } from "../languages/api/language.js";
import type { PackageManager, Scratch } from "../languages/api/package-manager.js";
import { findPrograms, runProgram } from "../lsp/programs.js";
import { MortiseError } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";
import { unlessMissing } from "../workspace/file-system.js";
import { ancestorsOf, joinPaths } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Task } from "../workspace/task.js";
import type { TextFile } from "../workspace/text-file.js";

const SECONDS_PER_RUN = 300;
const OUTPUT_KEPT = 4000;

/** The temporary folder behind a `Scratch`. Close it when done. */
export class ScratchCopy implements Scratch {
  readonly snapshot: Snapshot;
  readonly folder: string;
  /** The end of what the manager printed. */
  readonly output = { stdout: "", stderr: "" };
  readonly #directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-packages-")));
  readonly #task: Task;
  /** The files whose changes count. */
  #tracked: string[] = [];

  constructor({ snapshot, task }: Context, folder: string) {
    this.snapshot = snapshot;
    this.folder = folder;
    this.#task = task;
  }

  fill(manager: PackageManager): void {
    const { snapshot, folder } = this;
    const nearby = [folder, ...ancestorsOf(folder)];
    const settings = nearby.flatMap((each) => (manager.settings ?? []).map((name) => joinPaths(each, name)));
    const inputs = snapshot.files().filter((file) => manager.inputs.test(file));
    for (const file of [...inputs, ...settings]) {
      // Resolving refuses a link that leads out of the workspace.
      const content = snapshot.isFile(file) ? snapshot.read(snapshot.resolve(file)) : undefined;
      if (content) this.#put(file, content.decoded?.text ?? content.bytes);
    }
    const created = manager.creates ? [joinPaths(folder, manager.creates)] : [];
    this.#tracked = [...new Set([...inputs.filter((file) => snapshot.tryDocument(file)), ...created])];
    manager.prepare?.(this);
  }

  readonly read = (file: string): TextFile | undefined => {
    const bytes = unlessMissing(() => fs.readFileSync(this.#placeOf(file)));
    return bytes && new FileContent(bytes).document;
  };

  readonly list = (folder: string): string[] =>
    (unlessMissing(() => fs.readdirSync(this.#placeOf(folder))) ?? []).sort();

  write(file: string, text: string): void {
    this.#put(file, text);
  }

  async run([name = "", ...args]: readonly string[], options: Parameters<Scratch["run"]>[1] = {}): Promise<string> {
    const { cwd = this.folder, env = {}, mayFail = false } = options;
    const [program] = findPrograms([name]);
    if (!program)
      throw new MortiseError("E_NOT_SUPPORTED", `${name} was not found on PATH. Install it.`, { program: name });
    await this.#task.checkpoint(`Running ${name} ${args[0]}`);
    const result = await runProgram(
      { command: [program, ...args], env },
      this.#placeOf(cwd),
      SECONDS_PER_RUN,
      this.#task,
    );
    const [stdout = "", stderr = ""] = [result.stdout, result.stderr].map((text) =>
      text.replaceAll(this.#directory, ".").trim().slice(-OUTPUT_KEPT),
    );
    if (result.succeeded) {
      const { output } = this;
      output.stdout = `${output.stdout}\n${stdout}`.trim().slice(-OUTPUT_KEPT);
      output.stderr = `${output.stderr}\n${stderr}`.trim().slice(-OUTPUT_KEPT);
    } else if (!mayFail) {
      const reason = (stderr || stdout).split("\n").slice(0, 8).join("\n");
      throw new MortiseError("E_VALIDATION_FAILED", `${name} ${args[0]} failed, so nothing was changed:\n${reason}`, {
        stdout,
        stderr,
      });
    }
    return result.stdout;
  }

  /** Returns a function that brings the manifests and lock files back to how they are now. */
  remember(): () => void {
    const texts = this.#tracked.map((file) => [file, this.read(file)?.text] as const);
    return () => {
      for (const [file, text] of texts) {
        if (text === undefined) fs.rmSync(this.#placeOf(file), { force: true });
        else this.#put(file, text);
      }
    };
  }

  /** The files that differ from the workspace's, each with its text in the line ends that it had. */
  changedFiles(): Map<string, string> {
    const changed = new Map<string, string>();
    for (const file of this.#tracked) {
      const [old, written] = [this.snapshot.tryDocument(file), this.read(file)?.text];
      const text = old?.lineEnd === "\r\n" && !written?.includes("\r") ? written?.replaceAll("\n", "\r\n") : written;
      if (text !== undefined && text !== old?.text) changed.set(file, text);
    }
    return changed;
  }

  close(): void {
    fs.rmSync(this.#directory, { recursive: true, force: true, maxRetries: 3 });
  }

  #put(file: string, content: string | Buffer): void {
    fs.mkdirSync(path.dirname(this.#placeOf(file)), { recursive: true });
    fs.writeFileSync(this.#placeOf(file), content);
  }

  #placeOf(file: string): string {
    return path.join(this.#directory, path.posix.join("/", file));
  }
}
