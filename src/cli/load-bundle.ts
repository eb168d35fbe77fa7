import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";

const FOLDER = fileURLToPath(new URL(".", import.meta.url));
/** Beside the code, as Python keeps its own: whoever can write here can change the code too. */
const CACHE = path.join(FOLDER, `.cache-${process.version}-${process.arch}`);

const requirePackage = createRequire(import.meta.url);
const loaded = new Map<string, { exports: unknown }>();
const uncached = new Map<string, vm.Script>();

/**
 * `require` for the CLI's bundle. It keeps the code that V8 compiled for the next run, which Node 20 cannot do itself.
 * A chunk's name holds the hash of its text, so no cache is ever stale.
 */
export function loadBundle(id: string): unknown {
  if (!id.startsWith("./bundle-")) return requirePackage(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(id, module);
  const filename = path.join(FOLDER, id);
  const cacheFile = path.join(CACHE, id);
  const cachedData = process.env.NODE_DISABLE_COMPILE_CACHE
    ? undefined
    : unlessFailed(() => fs.readFileSync(cacheFile));
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new vm.Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(cacheFile, script);
  try {
    script.runInThisContext()(module.exports, loadBundle, module, filename, FOLDER);
  } catch (error) {
    loaded.delete(id);
    throw error;
  }
  return module.exports;
}

/** At the end of a run, so that the functions which ran are in it too. */
export function saveCompiledCode(): void {
  if (uncached.size === 0 || process.env.NODE_DISABLE_COMPILE_CACHE) return;
  unlessFailed(() => {
    fs.mkdirSync(CACHE, { recursive: true });
    for (const [file, script] of uncached) {
      const draft = `${file}.${process.pid}`;
      try {
        fs.writeFileSync(draft, script.createCachedData());
        fs.renameSync(draft, file);
      } finally {
        fs.rmSync(draft, { force: true });
      }
    }
  });
}

/** An installation that cannot be written to only starts more slowly. */
function unlessFailed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
