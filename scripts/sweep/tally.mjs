/** `unchecked` is a partial plan that broke the build: it had said that it could not look. */
const OUTCOMES = ["right", "empty", "refused", "failed", "unchecked", "wrong"];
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
  addRight(site) {
    const { status, gaps = [] } = site.plan.verification;
    const codes = new Set(gaps.map(({ code }) => code));
    this.#right.push({ operation: site.operation, typing: site.typing, isPartial: status === "partial", codes });
    const shown = gaps.slice(0, 3).map(({ code, path, line, message }) => `${code} at ${path}:${line}: ${message}`);
    this.add(site, "right", this.#verbose ? shown.join("\n") : undefined);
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

  total(outcome) {
    return [...this.#counts.values()].reduce((sum, counts) => sum + counts[outcome], 0);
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
    const isCounted = (operation) => /^(rename|move)/.test(operation);
    const tried = [...this.#counts]
      .flatMap(([operation, counts]) => (isCounted(operation) ? Object.values(counts) : []))
      .reduce((sum, count) => sum + count, 0);
    const passed = this.#right.filter(({ operation, isPartial }) => isCounted(operation) && !isPartial).length;
    if (tried > 0)
      console.log(
        `\n${passed} of ${tried} renames and moves passed and were right (${((100 * passed) / tried).toFixed(1)}%).`,
      );
  }

  #printPartials() {
    for (const [typing, budget] of Object.entries(BUDGETS)) {
      const right = this.#right.filter((plan) => plan.typing === typing);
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
  }
}

function printCounts(counts) {
  for (const [label, times] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, 25))
    console.log(`${String(times).padStart(5)} ${label}`);
}
