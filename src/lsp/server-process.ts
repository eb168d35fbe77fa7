import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { type Readable, Writable } from "node:stream";
import { isWindows, programPath, spawner } from "../workspace/platform.js";
import { watchOnWindows } from "../workspace/windows-watchdog.js";
import type { Launch } from "./server-spec.js";

const STDERR_KEPT = 2000;

/** A server's process and all that it starts. None of them outlives this process or keeps it alive. */
export class ServerProcess {
  readonly output: Readable;
  /** Drops what a dead process cannot take, since its end is reported through `ended`. */
  readonly input: Writable;
  readonly ended: Promise<void>;
  /** How it ended, once it has. */
  ending: string | undefined;
  readonly #child: ChildProcessWithoutNullStreams;
  #stderr = "";

  /** Rejects with the system's error where the program cannot be run. */
  static async start({ command: [program = "", ...args], env }: Launch, cwd: string): Promise<ServerProcess> {
    const child = spawner()(programPath(program), args, {
      cwd,
      env: { ...process.env, ...env },
      detached: !isWindows(),
      windowsHide: true,
    });
    await once(child, "spawn");
    return new ServerProcess(child);
  }

  private constructor(child: ChildProcessWithoutNullStreams) {
    this.#child = child;
    this.output = child.stdout;
    this.input = new Writable({ write: (chunk, _encoding, done) => void child.stdin.write(chunk, () => done()) });
    child.stdin.on("error", () => this.kill());
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    const watchdog = isWindows() ? watchOnWindows(child) : startWatchdog(child);
    this.ended = new Promise((resolve) => {
      child.once("exit", (code, signal) => {
        if (!isWindows()) this.kill();
        watchdog.kill();
        this.ending = signal ? `signal ${signal}` : `exit code ${code}`;
        resolve();
      });
    });
    letGo(child);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** The last of what it wrote to stderr. */
  get stderr(): string {
    return this.#stderr.trim();
  }

  kill(): void {
    const { pid } = this.#child;
    if (pid === undefined || this.ending !== undefined) return;
    // Whoever awaits `ended` must not be cut short by an empty event loop.
    this.#child.ref();
    try {
      if (isWindows())
        spawn(programPath("taskkill"), ["/pid", String(pid), "/t", "/f"]).on("error", () => this.#child.kill());
      else process.kill(-pid, "SIGKILL");
    } catch {
      // The whole group has ended already.
    }
  }
}

/** A shell that ends the server's group when its pipe from this process closes, which covers even SIGKILL. */
function startWatchdog({ pid }: ChildProcess): ChildProcess {
  const watchdog = spawn("/bin/sh", ["-c", 'read -r line; kill -s KILL -- "-$0"', String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without a shell, the server still sees its stdin close.
  watchdog.on("error", () => undefined);
  letGo(watchdog);
  return watchdog;
}

function letGo(child: ChildProcess): void {
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref();
}
