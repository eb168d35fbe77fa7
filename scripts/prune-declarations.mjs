// Removes the declaration files that the library's entry does not reach, which are nine in ten.
import fs from "node:fs";
import path from "node:path";

export function pruneDeclarations(dist) {
  const publicTypes = declarationsReachedFrom(path.join(dist, "index.d.ts"));
  for (const name of fs.readdirSync(dist, { recursive: true })) {
    const file = path.join(dist, name);
    if (name.endsWith(".d.ts") && !publicTypes.has(file)) fs.rmSync(file);
  }
}

function declarationsReachedFrom(entry) {
  const reached = new Set([entry]);
  for (const file of reached) {
    for (const [, specifier] of fs.readFileSync(file, "utf8").matchAll(/(?:from |import[ (])"(\.[^"]*)\.js"/g)) {
      const imported = path.resolve(path.dirname(file), `${specifier}.d.ts`);
      // A doc comment may show an import of a file that does not exist.
      if (fs.existsSync(imported)) reached.add(imported);
    }
  }
  return reached;
}
