// The cost of a plan follows the change, and not the project around it.
import fs from "node:fs";
import path from "node:path";
import { BENCH, CLI, checkout, corpus, ROUNDS, race, row, runWorker, scratchFolder, timeNode } from "./harness.mjs";

const MEBIBYTE = 2 ** 20;

export default function benchReach() {
  const typeorm = checkout("BENCH_TYPEORM", "https://github.com/typeorm/typeorm");
  if (typeorm) {
    renameStaticMethod(typeorm);
    editLocally(typeorm);
  }
  besideBundle();
  inlineManyCalls();
}

const plan = (root, tool, args) => timeNode([CLI, "tool", tool, JSON.stringify(args), "--root", root]);

function renameStaticMethod(root) {
  const target = { path: "src/util/ObjectUtils.ts", symbol: "ObjectUtils.isObject" };
  const requests = Array.from({ length: ROUNDS + 1 }, (_, at) => [
    "rename_plan",
    { ...target, new_name: `isThing${at}` },
  ]);
  const [ours, theirs] = race([
    () => plan(root, ...requests[0]),
    () => runWorker("typescript6", { root, isWhole: true, requests: requests.slice(0, 1) }),
  ]);
  const [warm, peerWarm] = ["mortise", "typescript6"].map((name) => runWorker(name, { root, isWhole: true, requests }));
  const common = { peer: "TypeScript 6", goal: 0.33 };
  const note = `${warm.files} files, and ${peerWarm.files} for the peer`;
  row({ ...common, measure: "rename of a static method in TypeORM, cold", ours, theirs, note });
  row({ ...common, measure: "rename of a static method in TypeORM, warm", ours: warm.warmMs, theirs: peerWarm.warmMs });
}

/** In a file on which nearly all of the project depends. */
function editLocally(root) {
  const file = "src/util/ObjectUtils.ts";
  const before = (text) => ({ edits: [{ path: file, old_text: "export class", new_text: `${text}\nexport class` }] });
  const steps = {
    "a comment added": [{ tool: "text_edit_plan", args: before("// A comment.") }],
    "an unused type added and deleted": [
      { tool: "text_edit_plan", args: before("type Spare = string\n// A comment.") },
      { tool: "delete_plan", args: { kind: "symbol", path: file, symbol: "Spare" } },
    ],
  };
  for (const [label, each] of Object.entries(steps)) {
    const { verification } = JSON.parse(plan(root, "recipe_plan", { steps: each }).stdout);
    const measure = `files checked for ${label} in TypeORM`;
    row({ measure, ours: verification.files_checked, theirs: 1, unit: "files", peer: "the edited file", goal: 1 });
  }
}

/** rxjs's own minified build, which has a member of the renamed name too. */
function besideBundle() {
  const [plain, withBundle] = [corpus("rxjs"), scratchFolder()];
  fs.cpSync(plain, withBundle, { recursive: true });
  const bundle = fs.readFileSync(path.join(BENCH, "../node_modules/rxjs/dist/bundles/rxjs.umd.min.js"), "utf8");
  fs.writeFileSync(path.join(withBundle, "src/vendor.js"), `${bundle}\n`.repeat(5));
  const args = { path: "src/internal/Subscriber.ts", symbol: "Subscriber.isStopped", new_name: "hasStopped" };
  const run = (root) => runWorker("mortise", { root, isAnyStatus: true, requests: [["rename_plan", args]] });
  const [ours, theirs] = race([() => run(withBundle), () => run(plain)]);
  const common = { peer: "Mortise without it", goal: 2 };
  const measure = `rename beside a minified bundle of ${Math.round((bundle.length * 5) / 1024)} KB`;
  row({ ...common, measure, ours, theirs });
  const [more, less] = [withBundle, plain].map((root) => run(root).peakBytes / MEBIBYTE);
  row({ ...common, measure: `${measure}, peak memory`, ours: more, theirs: less, unit: "MiB" });
}

function inlineManyCalls() {
  const [ours, theirs] = race(
    [2000, 200].map((calls) => {
      const root = scratchFolder();
      const uses = Array.from({ length: calls }, (_, at) => `export const v${at} = (n: number) => twice(n + ${at});\n`);
      fs.writeFileSync(path.join(root, "tsconfig.json"), '{ "compilerOptions": { "strict": true, "types": [] } }');
      fs.writeFileSync(path.join(root, "a.ts"), `function twice(n: number) {\n  return n * 2;\n}\n${uses.join("")}`);
      const requests = [["inline_plan", { kind: "function", path: "a.ts", symbol: "twice" }]];
      return () => ({ ms: runWorker("mortise", { root, requests }).firstMs });
    }),
  );
  row({ measure: "inline of 2,000 calls in one file", ours, theirs, peer: "Mortise on 200 calls", goal: 10 });
}
