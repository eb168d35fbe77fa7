import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openSession, outputOf } from "../../support/cases.js";
import { randomFrom } from "../../support/random-programs.js";

const SEED = Number(process.env.MORTISE_TEST_SEED ?? 7);
const PROGRAMS = Number(process.env.MORTISE_TEST_RUNS ?? 50);
const PRELUDE = "ticks = []\ndef tick():\n    ticks.append(0)\n    return len(ticks)\n";

/** A function with parameters of every kind, some of which it does not use, and calls in every form. */
function sampleOf(seed) {
  const { below } = randomFrom(seed);
  const chance = (times) => below(times) === 0;
  const shuffled = (list) => list.reduce((all, item) => all.toSpliced(below(all.length + 1), 0, item), []);
  const names = ["a", "b", "c", "d"].slice(0, 1 + below(4));
  const positional = chance(3) ? below(names.length + 1) : names.length;
  const [slash, required] = [chance(4) ? below(positional + 1) : 0, below(names.length + 1)];
  const [hasRest, hasOptions] = [chance(4), chance(4)];
  const unused = names.filter(() => chance(4));
  const parameters = names.map((name, index) => (index < required ? name : `${name}="${name}"`));
  if (hasRest || positional < names.length) parameters.splice(positional, 0, hasRest ? "*rest" : "*");
  if (slash > 0) parameters.splice(slash, 0, "/");
  if (hasOptions) parameters.push("**options");
  const shown = [...names.filter((name) => !unused.includes(name)), hasRest && "rest", hasOptions && "options"];

  const value = () => ["tick()", "len(ticks)", `${below(90)}`, `${below(90)}`, `${below(90)}`][below(5)];
  const call = () => {
    const count = Math.max(Math.min(slash, required), below(positional + 1));
    const ordinals = Array.from({ length: count + (hasRest && count === positional ? below(3) : 0) }, value);
    const spread = chance(8) ? [`*[${ordinals.splice(below(ordinals.length + 1)).join(", ")}]`] : [];
    const named = shuffled(
      names.filter((_, index) => index >= Math.max(count, slash) && (index < required || chance(2))),
    );
    const keywords = [...named, ...(hasOptions && chance(2) ? ["z"] : [])].map((name) => `${name}=${value()}`);
    const mapping = chance(8) ? [`**dict(${keywords.splice(below(keywords.length + 1)).join(", ")})`] : [];
    const all = [...ordinals, ...spread, ...keywords, ...mapping];
    return chance(4) && all.length > 0 ? `f(\n    ${all.join(",\n    ")},\n)` : `f(${all.join(", ")})`;
  };
  const text = `${PRELUDE}def f(${parameters.join(", ")}):\n    print(${shown.filter(Boolean).join(", ")}) # new\n${call()}\n${call()}\nprint(ticks)\n`;

  const remove = unused.filter(() => chance(2));
  const staying = names.filter((name) => !remove.includes(name));
  const gathered = chance(3) ? staying.filter(() => !chance(3)) : [];
  const passing = [{ value: "-1" }, { value: "-1", default: "-2" }, { default: "-1" }][below(3)];
  const before = [...staying, undefined, undefined, ...(hasRest ? ["*rest"] : [])][below(staying.length + 3)];
  const request = {
    remove,
    ...(chance(2) && { add: [{ name: "fresh", before, ...passing }] }),
    ...(chance(3) && { order: shuffled(staying) }),
    ...(gathered.length > 0 && { to_object: { name: "Group", parameters: gathered } }),
  };
  return { text, request };
}

test("each parameter gets the value that it got, and a new one the value that was asked for", async () => {
  const { root, call } = openSession({});
  const pairs = [];
  for (let seed = SEED; seed < SEED + PROGRAMS; seed++) {
    const { text, request } = sampleOf(seed);
    fs.writeFileSync(path.join(root, "main.py"), text);
    try {
      const { plan_id } = await call("signature_plan", { path: "main.py", symbol: "f", verify: false, ...request });
      await call("workspace_apply_edit", { plan_id, force: true });
      const after = fs.readFileSync(path.join(root, "main.py"), "utf8");
      pairs.push([text, request.add ? after.replace(" # new", "; assert fresh == -1") : after]);
    } catch (error) {
      expect(error.name, `${error.message}\n${text}`).toMatch(/^E_(UNSAFE_REFACTORING|INVALID_ARGUMENT)$/);
    }
  }
  const compare = `import contextlib, io, json
def output(code):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        try: exec(code, {"__name__": "__main__"})
        except Exception as error: return None
    return text.getvalue()
for before, after in json.load(open("pairs.json")):
    if output(before) is None or output(before) != output(after): print(before, after, sep="----\\n")
`;
  expect(outputOf({ "pairs.json": JSON.stringify(pairs), "compare.py": compare }, "python3 compare.py")).toBe("");
  expect(pairs.length).toBeGreaterThan(PROGRAMS * 0.4);
}, 600_000);
