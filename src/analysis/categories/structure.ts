import { kebabKind } from "../../model/declaration.js";
import { groupBy } from "../../workspace/group-by.js";
import { parentOf } from "../../workspace/paths.js";
import { count, listSome } from "../../workspace/wording.js";
import { advice, excessOf, type Observation, severityOf } from "../findings/finding.js";
import type { Checks, Study } from "../findings/study.js";
import { sum } from "../measures/functions.js";
import { TypeHierarchy } from "../measures/hierarchy.js";
import { type MeasuredType, measureTypes } from "../measures/types.js";

const hierarchies = new WeakMap<Study, TypeHierarchy>();

export const structureChecks: Checks<"structure"> = {
  async symbols(study) {
    const declarations = await study.declarations();
    study.countSymbols(sum([...declarations.values()], ({ length }) => length));
    return [...declarations]
      .filter(([, all]) => all.length > 0)
      .map(([path, all]) => {
        const byKind = [...groupBy(all, ({ symbol }) => kebabKind(symbol.kind))].map(([kind, { length }]) => ({
          kind,
          length,
        }));
        const open = all.filter(({ isPublic }) => isPublic).length;
        return {
          kind: "symbols",
          severity: "info",
          path,
          metrics: {
            symbol_count: all.length,
            public_count: open,
            ...Object.fromEntries(byKind.map(({ kind, length }) => [`${kind.replace("-", "_")}_count`, length])),
            top_level: all.filter(({ symbol }) => !symbol.container).map(({ symbol }) => symbol.name),
          },
          message: `It declares ${count(all.length, "symbol")}, ${open} of them public (${byKind.map(({ kind, length }) => `${kind} ${length}`).join(", ")}).`,
        };
      });
  },

  async hierarchy(study) {
    const { hierarchy, types } = await typesOf(study);
    return types.flatMap((type): Observation[] => {
      const [supertypes, subtypes] = [hierarchy.supertypesOf(type), hierarchy.subtypesOf(type).map(({ name }) => name)];
      if (supertypes.length + subtypes.length === 0) return [];
      const parts = [
        supertypes.length > 0 && `derives from ${listSome(supertypes)}`,
        subtypes.length > 0 && `is the base of ${listSome(subtypes)}`,
      ];
      return [
        {
          ...placeOf(type),
          kind: "hierarchy",
          severity: "info",
          metrics: { supertypes, subtypes },
          message: `${type.name} ${parts.filter(Boolean).join(", and ")}.`,
        },
      ];
    });
  },

  async interfaces(study) {
    const { hierarchy, types } = await typesOf(study);
    const declarations = await study.declarations();
    const most = study.thresholds.interface_size;
    return types
      .filter(({ kind }) => kind === "Interface")
      .map((type) => {
        const members =
          declarations.get(type.path)?.find(({ symbol }) => symbol.nameSpan.start === type.nameSpan.start)?.symbol
            .children ?? [];
        const methods = members.filter(({ kind }) => kind === "Method").length;
        const implementers = hierarchy.subtypesOf(type).map(({ name }) => name);
        const excess = excessOf(methods, most);
        return {
          ...placeOf(type),
          kind: methods > most ? "large_interface" : "interface",
          severity: methods > most ? severityOf(excess) : "info",
          excess,
          metrics: {
            interface_size: methods,
            member_count: members.filter(({ isLocal }) => !isLocal).length,
            implementers,
          },
          message: `${type.name} has ${count(methods, "method")}${methods > most ? ` (over ${most})` : ""} and ${count(implementers.length, "declared subtype")}.`,
          ...(methods > most && {
            suggest: advice(
              "split_interface",
              "Give each kind of caller an interface of its own.",
              `${count(methods - most, "method")} must move`,
            ),
          }),
        };
      });
  },

  async inheritance(study) {
    const { hierarchy, types } = await typesOf(study);
    const most = study.thresholds.inheritance_depth;
    return types.flatMap((type): Observation[] => {
      const chain = hierarchy.chainOf(type);
      const depth = chain.length - 1;
      if (depth === 0) return [];
      const excess = excessOf(depth, most);
      return [
        {
          ...placeOf(type),
          kind: depth > most ? "deep_inheritance" : "inheritance",
          severity: depth > most ? severityOf(excess) : "info",
          excess,
          metrics: { inheritance_depth: depth, chain },
          message: `${type.name} inherits through ${count(depth, "level")}${depth > most ? ` (over ${most})` : ""}: ${chain.join(" -> ")}.`,
          ...(depth > most && {
            suggest: advice(
              "prefer_composition",
              "Hold one of the bases in a field.",
              `${count(depth - most, "level")} must go`,
            ),
          }),
        },
      ];
    });
  },

  async modules(study) {
    const files = await study.measured();
    const most = study.thresholds.file_length;
    Object.assign(study.totals, {
      folder_count: new Set(study.files.map(parentOf)).size,
      sloc: sum(files, ({ sloc }) => sloc),
    });
    study.countSymbols(sum(files, ({ functions, facts }) => functions.length + facts.types.length));
    return files.map(({ path, sloc, totalLines, functions, facts: { types } }) => {
      const named = functions.filter(({ isNested }) => !isNested).length;
      const excess = excessOf(sloc, most);
      return {
        kind: sloc > most ? "large_module" : "module",
        severity: sloc > most ? severityOf(excess) : "info",
        excess,
        path,
        metrics: { file_length: sloc, total_lines: totalLines, function_count: named, type_count: types.length },
        message: `It has ${count(sloc, "line")} of code${sloc > most ? ` (over ${most})` : ""}, ${count(named, "function")} and ${count(types.length, "type")}.`,
        ...(sloc > most && {
          suggest: advice(
            "split_module",
            "Move a part into a file of its own, with move_plan.",
            `${count(sloc - most, "line")} must move`,
          ),
        }),
      };
    });
  },
};

/** The types in the scope, within the hierarchy of the whole workspace. */
async function typesOf(study: Study): Promise<{ hierarchy: TypeHierarchy; types: MeasuredType[] }> {
  const files = await study.measured(study.allFiles);
  const hierarchy = hierarchies.get(study) ?? new TypeHierarchy(measureTypes(files), files, await study.imports());
  hierarchies.set(study, hierarchy);
  const inScope = new Set(study.files);
  const types = hierarchy.types.filter(({ path }) => inScope.has(path));
  study.countSymbols(types.length);
  return { hierarchy, types };
}

function placeOf({
  path,
  start,
  end,
  name,
  kind,
}: MeasuredType): Pick<Observation, "path" | "span" | "symbol" | "symbolKind"> {
  return { path, span: { start, end }, symbol: name, symbolKind: kind };
}
