/** Why something may be in use, though nothing is known to use it. */
export interface Doubt<Node> {
  /** The node that the doubt is about. What it uses inherits the doubt. */
  about: Node;
  reason: string;
}

export interface Reach<Node> {
  /** Certainly used. */
  live: ReadonlySet<Node>;
  /** Reached only through a doubt. These are kept and reported. Whatever is in neither set is dead. */
  uncertain: ReadonlyMap<Node, Doubt<Node>>;
}

/** Who uses whom. A node is whatever a language can remove or must keep: a file, a declaration, an import. */
export class UseGraph<Node> {
  readonly #roots = new Set<Node>();
  readonly #uses = new Map<Node, Set<Node>>();
  readonly #rootDoubts: Doubt<Node>[] = [];
  readonly #doubts = new Map<Node, Doubt<Node>[]>();

  addRoot(node: Node): void {
    this.#roots.add(node);
  }

  addUse(user: Node, used: Node): void {
    if (!this.#uses.get(user)?.add(used)) this.#uses.set(user, new Set([used]));
  }

  /** Says that a node may be used: whenever `user` is, or without one, in any case. */
  addDoubt(about: Node, reason: string, user?: Node): void {
    const doubt = { about, reason };
    if (user === undefined) this.#rootDoubts.push(doubt);
    else if (!this.#doubts.get(user)?.push(doubt)) this.#doubts.set(user, [doubt]);
  }

  usesOf(user: Node): Iterable<Node> {
    return this.#uses.get(user) ?? [];
  }

  /** Walks from the roots, so a cycle that nothing else uses is dead. */
  walk(): Reach<Node> {
    const live = new Set(this.#roots);
    for (const node of live) for (const used of this.usesOf(node)) live.add(used);

    const uncertain = new Map<Node, Doubt<Node>>();
    const suspect = (node: Node, doubt: Doubt<Node>): void => {
      if (!live.has(node) && !uncertain.has(node)) uncertain.set(node, doubt);
    };
    for (const node of live) for (const doubt of this.#doubts.get(node) ?? []) suspect(doubt.about, doubt);
    for (const doubt of this.#rootDoubts) suspect(doubt.about, doubt);
    for (const [node, inherited] of uncertain) {
      for (const doubt of this.#doubts.get(node) ?? []) suspect(doubt.about, doubt);
      for (const used of this.usesOf(node)) suspect(used, inherited);
    }
    return { live, uncertain };
  }
}
