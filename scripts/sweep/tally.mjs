/** `unchecked` is a partial plan that broke the build: it had said that it could not look. */
const OUTCOMES = ["right", "empty", "refused", "failed", "unchecked", "wrong"];

export class Tally {
  #counts = new Map();
  #reasons = new Map();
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
    console.log("\nThe commonest refusals:");
    for (const [reason, times] of [...this.#reasons].sort((a, b) => b[1] - a[1]).slice(0, 25))
      console.log(`${String(times).padStart(5)} ${reason}`);
  }
}
