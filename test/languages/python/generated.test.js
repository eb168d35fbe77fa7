import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { treeOfText } from "../../../src/languages/shared/tree/tree.js";
import { openSession, outputOf } from "../../support/cases.js";

const SEED = Number(process.env.MORTISE_TEST_SEED ?? 7);
const PROGRAMS = Number(process.env.MORTISE_TEST_RUNS ?? 30);
const PRELUDE = "g = 0\ndef tick(n):\n    global g\n    g += 1\n    print('tick', n)\n    return g\n";

const variable = fc.constantFrom("a", "b", "c");
const indented = (lines) => lines.map((line) => `    ${line}`);
const spelled = (spell, ...parts) => fc.tuple(...parts).map((values) => spell(...values));

const { block } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom("a", "b", "c", "g", "2", "len(xs)", "xs[-1]", "peek()"),
    spelled((x) => `tick(${x})`, tie("value")),
    spelled((x, op, y) => `(${x} ${op} ${y})`, tie("value"), fc.constantFrom("+", "-", "and", "or", "<"), tie("value")),
    spelled((x, y) => `sum(i + ${x} for i in range(${y} % 3))`, tie("value"), variable),
  ),
  statement: fc.oneof(
    { maxDepth: 2 },
    spelled((name, op, x) => [`${name} ${op} ${x}`], variable, fc.constantFrom("=", "+="), tie("value")),
    spelled((x, y) => [`print(${x}, ${y})`], tie("value"), tie("value")),
    spelled((x) => [`xs.append(${x})`], tie("value")),
    spelled(
      (x, between, y) => [`t = ${x}`, ...between, `print(${y} - t)`],
      tie("value"),
      tie("statement"),
      tie("value"),
    ),
    spelled(
      (x, jump) => [`if ${x} % 3 == 0:`, `    ${jump}`],
      tie("value"),
      fc.constantFrom("return 1", "raise KeyError"),
    ),
    spelled(
      (x, yes, no) => [`if ${x}:`, ...indented(yes), "else:", ...indented(no)],
      tie("value"),
      tie("block"),
      tie("block"),
    ),
    spelled(
      (head, jump, tail) => ["for k in range(3):", ...indented([...head, `if k == 1: ${jump}`, ...tail])],
      tie("block"),
      fc.constantFrom("break", "continue"),
      tie("block"),
    ),
    spelled(
      (body, clause, handler) => ["try:", ...indented(body), clause, ...indented(handler)],
      tie("block"),
      fc.constantFrom("except KeyError:", "finally:"),
      tie("block"),
    ),
  ),
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((statements) => statements.flat()),
}));

function programOf(lines) {
  const body = ["c = 1", "xs = [5]", "peek = lambda: c", ...lines, "return a, b, xs"];
  let count = 0;
  // Each temporary gets a name of its own, so that it has one assignment.
  const open = [];
  const named = body.map((line) =>
    line.replace(/\bt( = |\)$)/, (_, after) =>
      after === ")" ? `t${open.pop()})` : `t${open[open.push(count++) - 1]} = `,
    ),
  );
  return `${PRELUDE}def run(a, b):\n${indented(named).join("\n")}\nfor a in range(3):\n    try:\n        print(run(a, 2))\n    except KeyError:\n        print('raised')\n`;
}

/** One request of each kind, at the sites that the numbers pick. */
function requestsFor(text, picks) {
  const body = treeOfText("python", text).descendants("function_definition")[1].field("body");
  const pick = (nodes, index) => nodes[picks[index] % nodes.length];
  const at = (offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length, character: lines.at(-1).length };
  };
  const extract = (kind, first, last = first) => [
    "extract_plan",
    { kind, name: "part", range: { start: at(first.start), end: at(last.end) } },
  ];
  const first = pick(
    body.descendants("block").flatMap(({ parts }) => parts),
    0,
  );
  const values = body
    .descendants("call", "binary_operator", "boolean_operator", "lambda")
    .filter(({ children }) => children.length > 0);
  const temporary = pick(
    body.descendants("assignment").filter((node) => node.text.startsWith("t")),
    4,
  );
  const repeated = pick(
    values.filter((node) => text.split(node.text).length > 2),
    2,
  );
  const everywhere = ([tool, args]) => [tool, { ...args, all_occurrences: true }];
  return [
    extract(
      "function",
      first,
      pick(
        first.parent.parts.filter(({ start }) => start >= first.start),
        1,
      ),
    ),
    extract("function", pick(values, 2)),
    extract("variable", pick(values, 3)),
    ...(repeated ? [everywhere(extract("function", repeated)), everywhere(extract("variable", repeated))] : []),
    ...(temporary ? [["inline_plan", at(temporary.start)]] : []),
  ];
}

test("generated programs print the same after each refactoring that is not refused", async () => {
  const { root, call } = openSession({});
  const samples = fc.sample(fc.tuple(block, block, fc.array(fc.nat(), { minLength: 5, maxLength: 5 })), {
    seed: SEED,
    numRuns: PROGRAMS,
  });
  const pairs = [];
  let refused = 0;
  for (const [head, tail, picks] of samples) {
    const before = programOf([...head, ...tail]);
    for (const [tool, args] of requestsFor(before, picks)) {
      fs.writeFileSync(path.join(root, "main.py"), before);
      try {
        const { plan_id } = await call(tool, { path: "main.py", verify: false, ...args });
        await call("workspace_apply_edit", { plan_id, force: true });
        pairs.push([before, fs.readFileSync(path.join(root, "main.py"), "utf8")]);
      } catch (error) {
        expect(error.name, `${error.message}\n${before}`).toBe("E_UNSAFE_REFACTORING");
        refused++;
      }
    }
  }
  const compare = `import contextlib, io, json
def output(code):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        try: exec(code, {})
        except Exception as error: print(repr(error))
    return text.getvalue()
for before, after in json.load(open("pairs.json")):
    if output(before) != output(after): print(before, after, sep="----\\n")
`;
  expect(outputOf({ "pairs.json": JSON.stringify(pairs), "compare.py": compare }, "python3 compare.py")).toBe("");
  expect(pairs.length).toBeGreaterThan(refused * 1.5);
}, 600_000);
