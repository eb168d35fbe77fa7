import { InvalidArgumentError } from "commander";

/** An unset shell variable must not turn a check off, or make a server listen on every address. */
export function nonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It cannot be empty.");
  return text;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** For a flag that may be repeated, or hold several values with commas between them. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter((each) => each !== "")];
}
