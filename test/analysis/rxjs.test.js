import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openAnalysis } from "./support.js";

test("the calls that are suggested for rxjs give plans that pass", async () => {
  const { root, analyze, planAll } = openAnalysis({});
  fs.cpSync(new URL("../../node_modules/rxjs/src/internal/", import.meta.url), path.join(root, "src/internal"), {
    recursive: true,
  });
  // Without its own index files, and seen from an application, most of the library is dead code.
  fs.rmSync(path.join(root, "src/internal/umd.ts"));
  fs.writeFileSync(
    path.join(root, "src/main.ts"),
    'import { Subject } from "./internal/Subject";\nnew Subject().complete();\n',
  );
  const compilerOptions = { strict: true, module: "preserve", target: "es2022", types: [] };
  fs.writeFileSync(path.join(root, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["src"] }));

  const calls = [
    ...(await planAll(await analyze("quality", "complexity", { limit: 8 }))),
    ...(await planAll(await analyze("quality", "smells", { path: "src/internal/ajax" }))),
    ...(await planAll(await analyze("dead_code", undefined, { path: "src/internal/NotificationFactories.ts" }))),
    ...(await planAll(await analyze("dead_code", undefined, { path: "src/internal/firstValueFrom.ts" }))),
    ...(await planAll(await analyze("dead_code", "types", { path: "src/internal/types.ts", limit: 4 }))),
  ];
  const kinds = new Set(calls.map((call) => call.arguments.kind));
  expect([...kinds].sort()).toEqual(["constant", "dead_code", "file", "function", "symbol"]);
}, 240_000);
