import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { writeTree } from "./workspace.js";

const OWN_MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));

/** Gives a folder a node_modules. A bare name is one of our own dependencies; `name@version` is installed. */
export function addPackages(root, packages) {
  const versioned = packages.filter((name) => name.lastIndexOf("@") > 0);
  // Hard links, since a compiler treats a package behind a symbolic link as lying elsewhere.
  if (versioned.length > 0) execFileSync("cp", ["-al", installed(versioned), root]);
  for (const name of packages.filter((name) => !versioned.includes(name)))
    writeTree(root, { [`node_modules/${name}`]: { link: fs.realpathSync(path.join(OWN_MODULES, name)) } });
}

/** Installs once per machine. The rename keeps another worker from seeing half an install. */
function installed(packages) {
  const folder = path.join(os.tmpdir(), `mortise-test-packages-${packages.join().replace(/\W/g, "_")}`);
  if (!fs.existsSync(folder)) {
    const cwd = fs.mkdtempSync(`${folder}-`);
    try {
      writeTree(cwd, { "package.json": "{}" });
      execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...packages], { cwd });
      fs.renameSync(cwd, folder);
    } catch (error) {
      fs.rmSync(cwd, { recursive: true, force: true });
      if (!fs.existsSync(folder)) throw error;
    }
  }
  return path.join(folder, "node_modules");
}
