import fs from "node:fs";

/** The peak resident memory of a process and its children, added up. Children are only seen on Linux. */
export function peakBytes(pid = process.pid) {
  return process.platform === "linux" ? treeBytes(pid, "VmHWM") : process.resourceUsage().maxRSS * 1024;
}

/** What a process and its children hold now. Linux only. */
export function residentBytes(pid) {
  return treeBytes(pid, "VmRSS");
}

function treeBytes(pid, field) {
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const own = Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024;
  const isChild = (other) => {
    try {
      return fs.readFileSync(`/proc/${other}/status`, "utf8").includes(`PPid:\t${pid}\n`);
    } catch {
      return false;
    }
  };
  const children = fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name) && isChild(name));
  return children.reduce((sum, child) => sum + treeBytes(child, field), own);
}
