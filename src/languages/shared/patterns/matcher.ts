import { type CodeNode, childNodesOf, type PatternFile, textOf, withoutBrackets } from "./dialect.js";
import { isCapturing, type Pattern } from "./pattern.js";

/** Several `$$$` in one list can be tried in very many ways. */
const MAX_STEPS = 200_000;

type Part<Native> = CodeNode<Native> | string;

export interface Capture<Native> {
  name: string;
  nodes: readonly CodeNode<Native>[];
}

export interface Match<Native> {
  node: CodeNode<Native>;
  /** In source order. A metavariable that is repeated has several. */
  captures: Capture<Native>[];
  /** The nodes that matched a name of `names`. */
  named: CodeNode<Native>[];
}

/** How far an attempt came, and what stopped it. */
export interface Miss {
  agreed: number;
  reason: string;
}

/** Compares a pattern with the nodes of one file. */
export class Matcher<Native> {
  /** Of the latest attempt that failed. */
  miss: Miss = { agreed: 0, reason: "" };
  readonly #pattern: Pattern<Native>;
  readonly #file: PatternFile<Native>;
  #captures: Capture<Native>[] = [];
  #named: CodeNode<Native>[] = [];
  #agreed = 0;
  #steps = 0;

  constructor(pattern: Pattern<Native>, file: PatternFile<Native>) {
    this.#pattern = pattern;
    this.#file = file;
  }

  /** Whether the latest attempt was given up, and so proves nothing. */
  get wasCutShort(): boolean {
    return this.#steps > MAX_STEPS;
  }

  at(node: CodeNode<Native>): Match<Native> | undefined {
    const root = this.#pattern.root && withoutBrackets(this.#pattern.root);
    this.miss = { agreed: 0, reason: "" };
    [this.#captures, this.#named, this.#agreed, this.#steps] = [[], [], 0, 0];
    if (!root || node.unbracketed || (root.kind !== node.kind && !this.#pattern.holeAt(root))) return undefined;
    return this.#one(root, node) ? { node, captures: this.#captures, named: this.#named } : undefined;
  }

  #one(wanted: Part<Native>, found: Part<Native>): boolean {
    if (++this.#steps > MAX_STEPS) return false;
    if (typeof wanted === "string" || typeof found === "string") {
      if (wanted !== found) return this.#fail(wanted, found);
      this.#agreed += /\w/.test(String(wanted)) ? 2 : 1;
      return true;
    }
    const [pattern, code] = [withoutBrackets(wanted), withoutBrackets(found)];
    const hole = this.#pattern.holeAt(wanted) ?? this.#pattern.holeAt(pattern);
    if (hole?.kind === "name") {
      if (!this.#file.means?.(code.native, hole.target)) {
        const isNamesake = textOf(code).endsWith(hole.name);
        this.#agreed += Number(isNamesake);
        return this.#fail(`${hole.target.module}#${hole.target.exported}`, code);
      }
      this.#agreed += 2;
      this.#named.push(code);
      return true;
    }
    if (hole) return !isCapturing(hole) || this.#bind(hole.name, [found]);
    if (pattern.kind !== code.kind) return this.#fail(pattern, code);
    return this.#list(pattern.parts, 0, code.parts, 0);
  }

  #list(wanted: readonly Part<Native>[], from: number, found: readonly Part<Native>[], at: number): boolean {
    for (let [i, j] = [from, at]; ; i++, j++) {
      const [part, other] = [wanted[i], found[j]];
      if (part === undefined) return other === undefined || this.#fail("nothing more", other);
      const hole = typeof part === "string" ? undefined : this.#pattern.holeAt(part);
      if (hole?.kind !== "many") {
        if (other === undefined) return this.#fail(part, "nothing");
        if (this.#one(part, other)) continue;
        return false;
      }
      // It takes as few as it can.
      const before = [this.#captures.length, this.#named.length, this.#agreed] as const;
      for (let end = j; !this.wasCutShort; end++) {
        const isWorthTrying = typeof wanted[i + 1] !== "string" || found[end] === wanted[i + 1];
        const nodes = isWorthTrying ? (found.slice(j, end) as CodeNode<Native>[]) : undefined;
        if (nodes && (!isCapturing(hole) || this.#bind(hole.name, nodes)) && this.#list(wanted, i + 1, found, end))
          return true;
        [this.#captures.length, this.#named.length, this.#agreed] = before;
        if (typeof found[end] !== "object") break;
      }
      return false;
    }
  }

  #bind(name: string, nodes: readonly CodeNode<Native>[]): boolean {
    const earlier = this.#captures.find((capture) => capture.name === name)?.nodes;
    if (earlier && !areAlike(earlier, nodes)) return this.#fail(`the same $${name} again`, nodes[0] ?? "nothing");
    this.#captures.push({ name, nodes });
    return true;
  }

  #fail(wanted: Part<Native>, found: Part<Native>): false {
    if (this.#agreed <= this.miss.agreed) return false;
    const shown = (part: Part<Native>): string => (typeof part === "string" ? part : textOf(part).slice(0, 60));
    const expected = typeof wanted === "string" ? wanted : this.#pattern.slice(wanted.start, wanted.end);
    this.miss = { agreed: this.#agreed, reason: `it has ${shown(found)} where the pattern has ${expected}` };
    return false;
  }
}

/** The same code, but for layout, comments and brackets. */
function areAlike<Native>(a: readonly Part<Native>[], b: readonly Part<Native>[]): boolean {
  return (
    a.length === b.length &&
    a.every((part, index) => {
      const other = b[index];
      if (typeof part === "string" || typeof other !== "object") return part === other;
      const [left, right] = [withoutBrackets(part), withoutBrackets(other)];
      const areLeaves = childNodesOf(left).length + childNodesOf(right).length === 0;
      return (areLeaves || left.kind === right.kind) && areAlike(left.parts, right.parts);
    })
  );
}
