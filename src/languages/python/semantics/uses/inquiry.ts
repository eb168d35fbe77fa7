import type { GapCode } from "../../../../plan/gap.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { SourceFile } from "../../projects/project.js";
import type { Declared } from "./declared.js";

/** The search for the gaps of one symbol. */
export interface Inquiry extends Declared {
  search: GapSearch;
  subject: SymbolSubject;
  /** Code that looks for it by its name and place would no longer find it. True for a query too. */
  isGone: boolean;
  /** Reports a place, unless the step rewrites it. */
  report(code: GapCode, file: SourceFile, span: Span, message: string): void;
  /** Reports a doubt about the declaration itself. */
  reportHere(code: GapCode, message: string): void;
}

/** One kind of doubt. Knowledge of a framework can take its place where it applies. */
export type Doubt = (inquiry: Inquiry) => void | Promise<void>;

export function inquire(search: GapSearch, subject: SymbolSubject, declared: Declared): Inquiry {
  const { change, site } = subject;
  const reported = new Set<string>();
  const add = (code: GapCode, { path }: SourceFile, { start, end }: Span, message: string): void => {
    if (reported.has(`${start}:${path}`)) return;
    reported.add(`${start}:${path}`);
    search.gap(subject, { code, message, path, span: { start, end } });
  };
  return {
    ...declared,
    search,
    subject,
    isGone: change === "inlined" ? search.isEdited(site) : change !== "signature",
    report(code, file, span, message) {
      if (!search.isSettled(subject, file.span(span))) add(code, file, span, message);
    },
    reportHere: (code, message) => add(code, declared.file, declared.node, message),
  };
}
