// Walks through Mortise on a temporary copy of fixtures/shop. It fails if a step does not end as it says.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import picocolors from "picocolors";

const project = fileURLToPath(new URL("..", import.meta.url));
const cli = path.join(project, "dist/cli/main.js");
const sample = path.join(project, "fixtures/shop");
if (!fs.existsSync(cli)) spawnSync(process.execPath, [path.join(project, "scripts/build.mjs")], { stdio: "inherit" });

const root = fs.mkdtempSync(path.join(os.tmpdir(), "mortise-demo-"));
// The sample's tests are compiled by this project's own tsc.
const PATH = [path.join(project, "node_modules/.bin"), path.dirname(process.execPath), process.env.PATH].join(
  path.delimiter,
);

function step(title, commandLine, expectedStatus) {
  console.log(`\n${picocolors.bold(picocolors.cyan(title))}\n${picocolors.bold(`$ mortise ${commandLine}`)}\n`);
  const options = { cwd: root, env: { ...process.env, PATH, MORTISE_ROOT: root }, stdio: ["ignore", 1, 1] };
  const { status } = spawnSync(process.execPath, [cli, ...commandLine.split(" ")], options);
  if (status !== expectedStatus) throw new Error(`That step exited with ${status}, and not ${expectedStatus}.`);
}

function sources(folder) {
  const names = fs.readdirSync(path.join(folder, "src")).sort();
  return JSON.stringify(names.map((name) => [name, fs.readFileSync(path.join(folder, "src", name), "utf8")]));
}

try {
  fs.cpSync(sample, root, { recursive: true });
  step(
    "1. Plan a rename. It is verified in memory, and no source file changes.",
    "rename src/cart.ts total sum --out plan.json",
    0,
  );
  step("2. Apply the plan, and keep it only if the tests pass.", "apply plan.json --validation test", 0);
  step(
    "3. This rename would compile, but change what the code means. It is refused.",
    "rename src/cart.ts checkout.discount shipping",
    1,
  );
  step(
    "4. This one is sound, but a test expects the old JSON key. It is rolled back.",
    "rename src/cart.ts Item.quantity count --apply --validation test",
    1,
  );
  step("5. Undo the first rename.", "undo", 0);
  if (sources(root) !== sources(sample)) throw new Error("The sources are not as they were at the start.");
  console.log(`\n${picocolors.green("Every source file is again as it was at the start.")}`);
} catch (error) {
  console.error(`The demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
