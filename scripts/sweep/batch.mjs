/** How many plans the undo history holds. */
const UNDO_DEPTH = 50;
const DIFF_LINES_SHOWN = 80;

/** Plans that are applied one on another, and judged together. */
export class Batch {
  #sweep;
  #start;
  #applied = [];
  #partial = [];

  /** `sweep` has the mortise, oracle, checkpoints and tally, and the number of partial plans still to judge. */
  constructor(sweep) {
    this.#sweep = sweep;
    this.#start = sweep.checkpoints.save();
  }

  get size() {
    return this.#applied.length;
  }

  /** A partial plan may well break the project, so it is judged alone and nothing is built on it. */
  async add(site) {
    if (site.plan.verification.status === "partial") this.#partial.push({ ...site, before: this.#treeAt(this.size) });
    else this.#applied.push({ ...site, after: await this.#apply(site) });
  }

  /** Counts every plan, and leaves the project as the batch found it. */
  async judge() {
    await this.#checkUndo();
    const soundTrees = new Set([this.#start]);
    while (this.size > 0) {
      const { sound, breakage } = this.#bisect();
      for (const site of this.#applied.slice(0, sound)) {
        this.#sweep.tally.addRight(site);
        soundTrees.add(site.after);
      }
      if (!breakage) break;
      const [culprit, before] = [this.#applied[sound], this.#treeAt(sound)];
      this.#sweep.tally.add(culprit, "wrong", `${breakage}\n${this.#shortDiff(before, culprit.after)}`);
      await this.#replayOn(before, this.#applied.slice(sound + 1));
    }
    for (const site of this.#partial) await this.#judgePartial(site, soundTrees.has(site.before));
    this.#sweep.checkpoints.restore([...soundTrees][0]);
  }

  async #checkUndo() {
    const depth = Math.min(this.size, UNDO_DEPTH);
    for (let undone = 0; undone < depth; undone++) await this.#sweep.mortise.call("workspace_undo", {});
    if (this.#sweep.checkpoints.save() === this.#treeAt(this.size - depth)) return;
    const requests = this.#applied.slice(-depth).map(({ request }) => request);
    throw new Error(`Undo did not restore every byte after ${JSON.stringify(requests)}`);
  }

  /** How many plans from the start are sound, and what the next one broke. */
  #bisect() {
    const breakageAt = (count) => {
      this.#sweep.checkpoints.restore(this.#treeAt(count));
      return this.#sweep.oracle.findBreakage();
    };
    let breakage = breakageAt(this.size);
    if (breakage) console.error(`Tracing what broke a batch of ${this.size}:\n${breakage.replace(/^/gm, "    ")}`);
    let [sound, broken] = [breakage ? 0 : this.size, this.size];
    while (broken - sound > 1) {
      const middle = (sound + broken) >> 1;
      const found = breakageAt(middle);
      if (found) [broken, breakage] = [middle, found];
      else sound = middle;
    }
    return { sound, breakage };
  }

  /** A plan that read what a dropped one wrote is stale, and so is not counted. Nor is any after it. */
  async #replayOn(tree, sites) {
    this.#sweep.checkpoints.restore(tree);
    [this.#start, this.#applied] = [tree, []];
    for (const site of sites) {
      const after = await this.#apply(site).catch(() => undefined);
      if (!after) return;
      this.#applied.push({ ...site, after });
    }
  }

  async #judgePartial(site, isBaseSound) {
    const { checkpoints, oracle, tally } = this.#sweep;
    // The passed plans that were built on a wrong one are not counted either.
    if (!isBaseSound) return;
    if (this.#sweep.partialsToJudge-- <= 0) return tally.addUnjudged(site);
    checkpoints.restore(site.before);
    await this.#apply(site);
    const breakage = oracle.findBreakage();
    return breakage ? tally.add(site, "unchecked", breakage) : tally.addRight(site);
  }

  async #apply({ plan }) {
    await this.#sweep.mortise.call("workspace_apply_edit", { plan });
    return this.#sweep.checkpoints.save();
  }

  #treeAt(count) {
    return count === 0 ? this.#start : this.#applied[count - 1].after;
  }

  #shortDiff(from, to) {
    return this.#sweep.checkpoints.diff(from, to).split("\n").slice(0, DIFF_LINES_SHOWN).join("\n");
  }
}
