import fs from "node:fs";

/** The peak resident memory of a process and its children, added up. Children are only seen on Linux. */
export function peakBytes(pid = process.pid) {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS * 1024;
  const own = Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024;
  const isChild = (other) => {
    try {
      return fs.readFileSync(`/proc/${other}/status`, "utf8").includes(`PPid:\t${pid}\n`);
    } catch {
      return false;
    }
  };
  const children = fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name) && isChild(name));
  return children.reduce((sum, child) => sum + peakBytes(child), own);
}
