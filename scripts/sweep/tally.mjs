import { isOutside } from "./operations.mjs";

/** `unchecked` is a partial plan that broke the build, and `unjudged` one that was not tried. */
const OUTCOMES = ["right", "empty", "refused", "failed", "unchecked", "wrong", "unjudged"];
const RENAMES_AND_MOVES = ["rename", "move_file", "move_directory", "move_symbol"];
/** The most that may be partial, in percent of the plans that turn out right. */
const BUDGETS = { typed: 5, untyped: 15 };

export class Tally {
  #counts = new Map();
  #reasons = new Map();
  #right = [];
  #verbose;

  constructor({ verbose }) {
    this.#verbose = verbose;
  }

  add({ operation, request }, outcome, detail) {
    const counts = this.#counts.get(operation) ?? Object.fromEntries(OUTCOMES.map((each) => [each, 0]));
    counts[outcome] += 1;
    this.#counts.set(operation, counts);
    if (detail)
      console.log(
        `${outcome.toUpperCase()} ${request[0]} ${JSON.stringify(request[1]).slice(0, 400)}\n${detail.replace(/^/gm, "    ")}`,
      );
  }

  /** A right plan that is partial raised a doubt which the judge did not share. */
  addRight(site, outcome = "right") {
    const { status, gaps = [] } = site.plan.verification;
    const codes = new Set(gaps.map(({ code }) => code));
    this.#right.push({ operation: site.operation, typing: site.typing, isPartial: status === "partial", codes });
    const shown = gaps.slice(0, 3).map(({ code, path, line, message }) => `${code} at ${path}:${line}: ${message}`);
    this.add(site, outcome, this.#verbose ? shown.join("\n") : undefined);
  }

  /** Its doubt counts as needless, so leaving a plan unjudged never flatters the result. */
  addUnjudged(site) {
    this.addRight(site, "unjudged");
  }

  refuse(site, { name, message }) {
    // Code-like words differ from site to site, and the rest is the reason.
    const sentence = message.split(/\n|(?<=\.) /)[0].replace(/\S*(\d|[a-z][A-Z]|[_/#]|\w\.\w)\S*/g, "…");
    const subject = site.request[1].nodeId?.split(/[:.#]/).findLast((part) => /\D/.test(part));
    const reason = `${site.operation}: ${name}: ${sentence
      .split(" ")
      .map((word) => (word === subject ? "…" : word))
      .join(" ")}`;
    this.#reasons.set(reason, (this.#reasons.get(reason) ?? 0) + 1);
    this.add(site, "refused", this.#verbose ? message.split("\n").slice(0, 3).join("\n") : undefined);
  }

  total(outcome, operations = [...this.#counts.keys()]) {
    return operations.reduce((sum, operation) => sum + (this.#counts.get(operation)?.[outcome] ?? 0), 0);
  }

  print() {
    const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
    line(["operation", ...OUTCOMES]);
    line(Array(OUTCOMES.length + 1).fill("---"));
    for (const [operation, counts] of [...this.#counts].sort())
      line([operation, ...OUTCOMES.map((outcome) => counts[outcome])]);
    line(["all", ...OUTCOMES.map((outcome) => this.total(outcome))]);
    this.#printPartials();
    this.#printPassedShare();
    console.log("\nThe commonest refusals:");
    printCounts(this.#reasons);
  }

  /** Of all that were tried, so a right refusal lowers it too. */
  #printPassedShare() {
    const sum = (outcomes) => outcomes.reduce((all, outcome) => all + this.total(outcome, RENAMES_AND_MOVES), 0);
    const tried = sum(OUTCOMES);
    if (tried === 0) return;
    const share = (count) => `${count} (${((100 * count) / tried).toFixed(1)}%)`;
    const passed = this.#right.filter(
      ({ operation, isPartial }) => RENAMES_AND_MOVES.includes(operation) && !isPartial,
    );
    const applicable = tried - sum(["empty", "refused", "failed"]);
    console.log(
      `\nOf ${tried} renames and moves, ${share(applicable)} could be applied, and ${share(passed.length)} passed and were right.`,
    );
  }

  #printPartials() {
    for (const [typing, budget] of Object.entries(BUDGETS)) {
      const right = this.#right.filter((plan) => plan.typing === typing && !isOutside(plan.operation));
      if (right.length === 0) continue;
      const partial = right.filter(({ isPartial }) => isPartial);
      const share = (100 * partial.length) / right.length;
      const verdict = `${share > budget ? "over" : "within"} the budget of ${budget}%`;
      console.log(
        `\nIn ${typing} code, ${partial.length} of ${right.length} right plans were partial (${share.toFixed(1)}%), ${verdict}.`,
      );
      const plansByCode = new Map();
      for (const code of partial.flatMap(({ codes }) => [...codes]))
        plansByCode.set(code, (plansByCode.get(code) ?? 0) + 1);
      printCounts(plansByCode);
    }
    const outside = this.#right.filter(({ operation }) => isOutside(operation));
    const doubted = outside.filter(({ isPartial }) => isPartial).length;
    if (outside.length > 0)
      console.log(`\nWhere outside code may call, ${doubted} of ${outside.length} right plans were partial.`);
  }
}

function printCounts(counts) {
  for (const [label, times] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, 25))
    console.log(`${String(times).padStart(5)} ${label}`);
}
