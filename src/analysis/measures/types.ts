import type { TypeFacts } from "../../model/code-facts.js";
import { holds } from "../../model/code-facts.js";
import { groupBy } from "../../workspace/group-by.js";
import { parentOf } from "../../workspace/paths.js";
import { type MeasuredFile, type MeasuredFunction, sum } from "./functions.js";

export interface MeasuredType extends TypeFacts {
  path: string;
  methods: MeasuredFunction[];
  cyclomatic: number;
  cognitive: number;
  sloc: number;
}

/** A method that is written outside its type joins the type of that name in its file, or else in its folder. */
export function measureTypes(files: readonly MeasuredFile[]): MeasuredType[] {
  const types = files.flatMap(({ path, facts, lines }) =>
    facts.types.map((type) => ({ ...type, path, sloc: lines.count(type).sloc })),
  );
  const namesakes = groupBy(types, ({ path, name }) => `${parentOf(path)}\n${name}`);
  const members = files.flatMap(({ functions }) => functions).filter(({ typeName }) => typeName !== undefined);
  const methodsOf = groupBy(members, ({ path, typeName, start }) => {
    const nearby = namesakes.get(`${parentOf(path)}\n${typeName}`) ?? [];
    const inFile = nearby.filter((type) => type.path === path);
    return inFile.findLast((type) => holds(type, start)) ?? inFile[0] ?? nearby[0];
  });
  return types.map((type) => {
    const methods = methodsOf.get(type) ?? [];
    return {
      ...type,
      methods,
      cyclomatic: sum(methods, ({ cyclomatic }) => cyclomatic),
      cognitive: sum(methods, ({ cognitive }) => cognitive),
      sloc: type.sloc + sum(methods, ({ owner, sloc }) => (owner === undefined ? 0 : sloc)),
    };
  });
}
