import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "../harness.mjs";

export const FILES_PER_PACKAGE = 100;

function write(root, name, text) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), text);
}

/**
 * A monorepo whose packages all use `shared` of the first, once in each file. Each also has a `helper` of its own,
 * so that a search for that word finds every package.
 */
export function generateMonorepo(files) {
  const root = scratchFolder();
  write(root, "package.json", JSON.stringify({ private: true, workspaces: ["packages/*"] }));
  for (let index = 0; index < files / FILES_PER_PACKAGE; index++) {
    const put = (name, text) => write(root, `packages/p${index}/${name}`, text);
    const compilerOptions = {
      strict: true,
      module: "nodenext",
      lib: ["es2022"],
      types: [],
      rootDir: "src",
      outDir: "dist",
    };
    put("tsconfig.json", JSON.stringify({ compilerOptions, include: ["src"] }));
    put(
      "package.json",
      JSON.stringify({
        name: `p${index}`,
        type: "module",
        exports: "./dist/index.js",
        dependencies: index > 0 ? { p0: "*" } : {},
      }),
    );
    put(
      "src/index.ts",
      `export const helper = (n: number) => n + ${index};\n${index > 0 ? "" : "export const shared = (n: number) => n * 2;\n"}`,
    );
    for (let file = 1; file < FILES_PER_PACKAGE; file++) {
      const imports = `import { helper } from "./index.js";\nimport { shared } from "${index > 0 ? "p0" : "./index.js"}";\n`;
      const filler = Array.from(
        { length: 20 },
        (_, at) => `export function step${at}(n: number): number { return n + ${at}; }\n`,
      );
      put(`src/file${file}.ts`, `${imports}export const value = helper(shared(${file}));\n${filler.join("")}`);
    }
  }
  return root;
}
