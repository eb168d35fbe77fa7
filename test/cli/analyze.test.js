import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { TANGLED } from "../analysis/support.js";
import { mortise } from "../support/cli.js";
import { makeTree, readTree, TS_PROJECT, writeTree } from "../support/workspace.js";

const QUICK = "--no-include-suggestions";
const analyze = (root, ...args) => mortise(root, ["analyze", ...args, "--root", root]);

describe("mortise analyze", () => {
  it("prints a table, and gates on the worst finding whatever is shown", () => {
    const root = makeTree({ "src/a.ts": TANGLED });
    const { stdout, status } = analyze(root, "complexity", "src", QUICK, "--fail-on", "high");
    expect(stdout).toContain(
      "medium  src/a.ts:1  complexity  tangled has cognitive complexity 13 (over 10).\n\n1 finding (0 high, 1 medium, 0 low) in 1 file.",
    );
    expect(status).toBe(0);
    expect(analyze(root, "complexity", "--severity-filter", "high", "--fail-on", "medium").status).toBe(3);
    expect(analyze(root, "structure", "--fail-on", "low").status).toBe(0);
  });

  it.each([[["quality", "--kind", "cycles"]], [["quality", "--format", "dot"]], [["qualty", "src"]], [["coverage"]]])(
    "exits with 2 for %j",
    (args) => {
      expect(analyze(makeTree({ "src/a.ts": "" }), ...args).status).toBe(2);
    },
  );

  it("takes a kind without its category, and prints paths from the working directory", () => {
    const root = makeTree({ "src/a.ts": "// TODO: mend {0}, see [this](that)\n" });
    expect(mortise(path.join(root, "src"), ["analyze", "todos", "--root", root]).stdout).toMatch(/^low +a\.ts:1 +todo/);
    expect(analyze(makeTree({ "types/a.ts": "" }), "types", "--json").json.metadata.category).toBe("quality");
    const [{ message }] = analyze(root, "todos", "--format", "sarif").json.runs[0].results;
    expect(message.text).toBe("TODO: mend {{0}}, see \\[this\\](that)");
  });

  it("writes SARIF", () => {
    const { version, runs } = analyze(
      makeTree({ "my src/a#1.ts": TANGLED }),
      "complexity",
      QUICK,
      "--format",
      "sarif",
    ).json;
    expect(version).toBe("2.1.0");
    expect(runs[0].tool.driver.rules).toMatchObject([{ id: "quality/complexity" }]);
    const physicalLocation = {
      artifactLocation: { uri: "my%20src/a%231.ts" },
      region: { startLine: 1, startColumn: 1, endLine: 13, endColumn: 2 },
    };
    expect(runs[0].results).toMatchObject([
      { ruleId: "quality/complexity", ruleIndex: 0, level: "warning", locations: [{ physicalLocation }] },
    ]);
  });

  it("draws the graph, with file names as text", () => {
    const root = makeTree({
      "a.ts": 'import "./[b].js";\nexport type A = 1;\n',
      "[b].ts": 'import type { A } from "./a.js";\n',
    });
    expect(analyze(root, "--format", "mermaid").stdout).toBe(
      'flowchart LR\n  n0["#91;b#93;.ts"]\n  n1["a.ts"]\n  n0 -.-> n1\n  n1 --> n0\n',
    );
    expect(analyze(root, "dependencies", "circular", "--format", "dot").stdout).toContain(
      '  "[b].ts" -> "a.ts" [style=dashed];\n  "a.ts" -> "[b].ts";\n',
    );
  });

  it("keeps old debt out of the gate, even where it was edited around or moved", () => {
    const repository = makeTree({
      "app/a.ts": TANGLED,
      "app/b.ts": TANGLED.replaceAll("total", "sum"),
      "app/c.ts": TANGLED,
    });
    const root = path.join(repository, "app");
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.test", ...args], { cwd: root });
    git("init", "-q", repository);
    git("add", ".");
    git("commit", "-qm", "Start", "--no-gpg-sign", "--no-verify");
    git("mv", "b.ts", "moved.ts");
    writeTree(root, { "a.ts": `// A note.\n${TANGLED}` });
    const gate = () => analyze(root, "complexity", QUICK, "--changed-since", "HEAD", "--fail-on", "low", "--json");
    expect(gate()).toMatchObject({ status: 0, json: { findings: [] } });

    writeTree(root, { "new.ts": TANGLED, "c.ts": TANGLED.replace("return total", "return limit ? total : 0") });
    const { status, json } = gate();
    expect([status, ...json.findings.map(({ location }) => location.file_path)]).toEqual([3, "c.ts", "new.ts"]);
    expect(analyze(root, "--changed-since", "nowhere")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("could not compare the tree with nowhere"),
    });
  });

  it("gathers the safe suggestions into one plan", () => {
    const lib = "export const used = 1;\nexport const spare = 2;\nfunction hidden() {}\n";
    const root = makeTree({
      ...TS_PROJECT,
      "src/main.ts":
        'import { spare, used } from "./lib.js";\nfunction ping() { ping(); pong(); }\nfunction pong() {}\nconsole.log(used);\n',
      "src/lib.ts": lib,
    });
    expect(analyze(root, "dead-code", "--limit", "1", "--out", "plan.json").status).toBe(0);
    expect(JSON.parse(fs.readFileSync(path.join(root, "plan.json"), "utf8")).verification.status).toBe("passed");
    expect(mortise(root, ["apply", "plan.json", "--yes"]).status).toBe(0);
    expect(readTree(root)).toMatchObject({
      "src/main.ts": 'import { used } from "./lib.js";\nconsole.log(used);\n',
      "src/lib.ts": lib.replace("function hidden() {}\n", ""),
    });
  });
});
