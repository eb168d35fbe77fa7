const HEAD_CHARACTERS = 2000;
const TAIL_CHARACTERS = 4000;

/** Keeps the start of a stream, where compilers put the first error, and its end, where test runners sum up. */
export class BoundedOutput {
  #head = "";
  #tail = "";
  #length = 0;

  append(text: string): void {
    const room = HEAD_CHARACTERS - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-TAIL_CHARACTERS);
    this.#length += text.length;
  }

  toString(): string {
    const omitted = this.#length - this.#head.length - this.#tail.length;
    if (omitted === 0) return this.#head + this.#tail;
    // A cut must not leave half of a surrogate pair.
    const head = this.#head.replace(/[\ud800-\udbff]$/, "");
    const tail = this.#tail.replace(/^[\udc00-\udfff]/, "");
    return `${head}\n… ${omitted} characters left out …\n${tail}`;
  }
}
