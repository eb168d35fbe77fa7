import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { hostname } from "node:os";
import { systemErrorCode } from "../workspace/errors.js";
import { sha256 } from "../workspace/file-content.js";

/** Names a process so that another which reuses its pid is not taken for it. */
export interface ProcessIdentity {
  /** Where the pid means something: the host and, on Linux, the pid namespace. */
  host: string;
  pid: number;
  /** A digest of when it started. */
  started: string;
}

const UNKNOWN = "unknown";
const EXITED = "exited";

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  if (!own) {
    const namespace = unlessUnreadable(() => fs.readlinkSync("/proc/self/ns/pid"))?.replace(/\D/g, "");
    const name = hostName();
    own = { host: namespace ? `${name}+${namespace}` : name, pid: process.pid, started: startOf(process.pid) };
  }
  return own;
}

/** A Mac's host name changes with its network, so a digest of its hardware id stands for it. */
export function hostName(describeMac = askIoreg): string {
  const id = process.platform === "darwin" ? /"IOPlatformUUID" = "(.+)"/.exec(describeMac())?.[1] : undefined;
  return id
    ? `mac-${sha256(id).slice(0, 12)}`
    : hostname()
        .replace(/[^\w.-]/g, "_")
        .slice(0, 100);
}

function askIoreg(): string {
  return spawnSync("/usr/sbin/ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"], { encoding: "utf8" }).stdout ?? "";
}

/** False where its pid may have been given to another process, as on Windows, which does not tell start times. */
export function isProvablyAlive({ host, pid, started }: ProcessIdentity): boolean {
  return host === ownIdentity().host && started !== UNKNOWN && startOf(pid) === started;
}

/** False wherever there is doubt, as for any process on another host. */
export function isProvablyDead({ host, pid, started }: ProcessIdentity): boolean {
  if (host !== ownIdentity().host) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemErrorCode(error) === "ESRCH") return true;
  }
  const now = startOf(pid);
  return now === EXITED || (now !== UNKNOWN && started !== UNKNOWN && now !== started);
}

function startOf(pid: number): string {
  const { state, start } = process.platform === "linux" ? askProc(pid) : askPs(pid);
  // A zombie keeps its pid until its parent reaps it, which the first process of a container may never do.
  if (state?.startsWith("Z")) return EXITED;
  return start ? sha256(start).slice(0, 12) : UNKNOWN;
}

interface ProcessStatus {
  state?: string | undefined;
  start?: string | undefined;
}

function askProc(pid: number): ProcessStatus {
  const stat = unlessUnreadable(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const boot = unlessUnreadable(() => fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
  if (!stat) return {};
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], start: boot && `${boot} ${fields[19]}` };
}

function askPs(pid: number): ProcessStatus {
  if (process.platform === "win32") return {};
  const { stdout } = spawnSync("/bin/ps", ["-o", "state=", "-o", "lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { LC_ALL: "C", TZ: "UTC" },
  });
  const [state, ...start] = (stdout ?? "").trim().split(/\s+/);
  return { state, start: start.join(" ") };
}

function unlessUnreadable(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
