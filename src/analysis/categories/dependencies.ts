import { holds, type ImportFacts } from "../../model/code-facts.js";
import { isTestPath } from "../../model/test-conventions.js";
import { count, listSome } from "../../workspace/wording.js";
import { advice, excessOf, type Observation, severityOf } from "../findings/finding.js";
import type { Checks, Study } from "../findings/study.js";
import { ratio, sum } from "../measures/functions.js";
import { componentsOf, type Edges, longestChains, shortestPath } from "../measures/graph.js";

type Timing = ImportFacts["timing"];
type Imports = ReadonlyMap<string, readonly ImportFacts[]>;

/** From the worst kind of cycle to the mildest. Each is closed by an import with the last of its timings. */
const CYCLES = [
  { timings: ["load"], severity: "high", noun: "run-time cycle" },
  { timings: ["load", "deferred"], severity: "medium", noun: "cycle through a deferred import" },
  { timings: ["load", "deferred", "types"], severity: "low", noun: "type-only cycle" },
] as const;

const MOST_UNRELATED_GROUPS = 3;

export const dependencyChecks: Checks<"dependencies"> = {
  async imports(study) {
    const imports = await importsOf(study);
    return study.files
      .flatMap((path) => imports.get(path) ?? [])
      .map((each): Observation => {
        const { path, specifier, targets, timing } = each;
        const origin = targets.length > 0 ? "workspace" : specifier.startsWith(".") ? "unresolved" : "external";
        const where = {
          workspace: `leads to ${listSome(targets, 3)}`,
          unresolved: "leads to no file",
          external: "is external",
        };
        return {
          kind: origin === "unresolved" ? "unresolved_import" : "import",
          severity: origin === "unresolved" ? "medium" : "info",
          path,
          span: each,
          key: specifier,
          metrics: { specifier, origin, targets, type_only: timing === "types" },
          message: `${specifier} ${where[origin]}.`,
        };
      });
  },

  async graph(study) {
    const imports = await importsOf(study);
    const edges = edgesOf(imports);
    const running = edgesOf(imports, ["load", "deferred", "part"]);
    const importers = reversed(edges);
    study.totals.edge_count = sum(study.files, (path) => edges.get(path)?.size ?? 0);
    return study.files
      .filter((path) => imports.has(path))
      .map((path) => {
        const [to, from] = [[...(edges.get(path) ?? [])], [...(importers.get(path) ?? [])]];
        const external = imports.get(path)?.flatMap(({ targets, specifier }) => (targets.length > 0 ? [] : specifier));
        return {
          kind: "module",
          severity: "info",
          path,
          metrics: {
            imports: to,
            type_only_imports: to.filter((target) => !running.get(path)?.has(target)),
            imported_by: from,
            external_imports: [...new Set(external)],
          },
          message: `It imports ${to.length > 0 ? listSome(to, 3) : "no file"}, and is imported by ${count(from.length, "file")}.`,
        };
      });
  },

  async circular(study) {
    const imports = await importsOf(study);
    return CYCLES.flatMap((kind) => cyclesOf(study, imports, kind));
  },

  async coupling(study) {
    const edges = edgesOf(await importsOf(study));
    const importers = reversed(edges);
    const most = study.thresholds.efferent_coupling;
    return study.files.flatMap((path): Observation[] => {
      const [efferent, afferent] = [edges.get(path)?.size ?? 0, importers.get(path)?.size ?? 0];
      if (efferent + afferent === 0) return [];
      const excess = excessOf(efferent, most);
      return [
        {
          kind: "coupling",
          severity: efferent > most ? severityOf(excess) : "info",
          excess,
          path,
          metrics: {
            afferent_coupling: afferent,
            efferent_coupling: efferent,
            instability: ratio(efferent, efferent + afferent),
          },
          message: `It imports ${count(efferent, "file")}${efferent > most ? ` (over ${most})` : ""} and is imported by ${afferent}.`,
          ...(efferent > most && {
            suggest: advice(
              "split_module",
              "Split the file by what its parts import.",
              `${count(efferent - most, "import")} must move`,
            ),
          }),
        },
      ];
    });
  },

  cohesion: cohesionOf,

  async depth(study) {
    const chains = longestChains(edgesOf(await importsOf(study)));
    const most = study.thresholds.dependency_depth;
    return study.files.flatMap((path): Observation[] => {
      const chain = chains.get(path) ?? [path];
      const depth = chain.length - 1;
      if (depth === 0) return [];
      const message = `Its longest chain of imports has ${count(depth, "step")}${depth > most ? ` (over ${most})` : ""} and ends at ${chain.at(-1)}.`;
      return [
        {
          kind: "dependency_depth",
          severity: depth > most ? "low" : "info",
          excess: excessOf(depth, most),
          path,
          metrics: { dependency_depth: depth, chain },
          message,
        },
      ];
    });
  },
};

async function importsOf(study: Study): Promise<Imports> {
  const imports = await study.imports();
  study.countSymbols(sum(study.files, (path) => imports.get(path)?.length ?? 0));
  return imports;
}

function edgesOf(imports: Imports, timings?: readonly Timing[]): Edges {
  const targetsOf = (path: string, all: readonly ImportFacts[]): string[] =>
    all
      .flatMap(({ targets, timing }) => (!timings || timings.includes(timing) ? targets : []))
      .filter((target) => target !== path && imports.has(target));
  return new Map([...imports].map(([path, all]) => [path, new Set(targetsOf(path, all))]));
}

function reversed(edges: Edges): Edges {
  const back = new Map<string, Set<string>>();
  for (const [from, targets] of edges) for (const to of targets) back.set(to, (back.get(to) ?? new Set()).add(from));
  return back;
}

/** The number of cycles can be vast, so it gives the shortest ones that together hold every import that is on one. */
function cyclesOf(study: Study, imports: Imports, { timings, severity, noun }: (typeof CYCLES)[number]): Observation[] {
  const edges = edgesOf(imports, timings);
  const worse = edgesOf(imports, timings.slice(0, -1));
  // An import within a worse cycle has been reported with that one.
  const tangles = new Map(componentsOf(worse).flatMap((files) => files.map((file) => [file, files])));
  const isTypeOnly = timings.at(-1) === "types";
  const inScope = new Set(study.files);
  const observed: Observation[] = [];
  for (const component of componentsOf(edges).filter(({ length }) => length > 1)) {
    const members = new Set(component);
    const closing = component.flatMap((from) =>
      [...(edges.get(from) ?? [])]
        .filter((to) => members.has(to) && tangles.get(from) !== tangles.get(to))
        .map((to) => [from, to] as const),
    );
    const shown = new Set<string>();
    for (const [from, to] of closing) {
      if (shown.has(`${from}\n${to}`)) continue;
      const around = [from, ...(shortestPath(edges, to, from) ?? []).slice(0, -1)];
      for (const [index, file] of around.entries()) shown.add(`${file}\n${around[(index + 1) % around.length]}`);
      const first = around.findIndex((file) => inScope.has(file));
      if (first === -1) continue;
      const cycle = [...around.slice(first), ...around.slice(0, first)];
      const [path = "", next = ""] = cycle;
      observed.push({
        kind: "circular_dependency",
        severity,
        path,
        span: imports
          .get(path)
          ?.find(({ targets, timing }) => targets.includes(next) && timings.some((each) => each === timing)),
        key: cycle.map((file) => file.slice(file.lastIndexOf("/") + 1)).join(),
        metrics: {
          cycle,
          cycle_length: cycle.length,
          type_only: isTypeOnly,
          type_only_importers: cycle.filter(
            (file, index) => isTypeOnly && !worse.get(file)?.has(cycle[index + 1] ?? path),
          ),
          tangled_files: component.length,
        },
        message: `A ${noun}: ${[...cycle, path].join(" -> ")}.`,
        suggest: advice(
          "break_cycle",
          `Move what ${from} takes from ${to} into a module that imports neither, with move_plan.`,
          `Opens a cycle of ${cycle.length} files`,
        ),
      });
    }
  }
  return observed;
}

/** LCOM4 for a file: its top-level declarations fall into groups that name one another. */
async function cohesionOf(study: Study): Promise<Observation[]> {
  const declarations = await study.declarations();
  const names = await study.read(study.files, (reader, path) => reader.names(study.context, path));
  study.countSymbols(sum([...declarations.values()], ({ length }) => length));
  return [...declarations].flatMap(([path, all]): Observation[] => {
    const tops = all
      .map(({ symbol }) => symbol)
      .filter(({ parent, kind }) => kind !== "Namespace" && (!parent || parent.kind === "Namespace"));
    const links = new Map(tops.map(({ name, owner }) => [owner ?? name, new Set<string>()]));
    if (links.size < 2 || isTestPath(path)) return [];
    for (const { name, offset } of (names.get(path) ?? []).filter((use) => links.has(use.name))) {
      const user = tops.find(({ span }) => holds(span, offset));
      if (!user) continue;
      links.get(user.owner ?? user.name)?.add(name);
      links.get(name)?.add(user.owner ?? user.name);
    }
    const groups = componentsOf(links);
    const isLoose = groups.length > MOST_UNRELATED_GROUPS;
    const largest = Math.max(...groups.map(({ length }) => length));
    return [
      {
        kind: isLoose ? "low_cohesion" : "cohesion",
        severity: isLoose ? "low" : "info",
        path,
        metrics: {
          group_count: groups.length,
          declaration_count: links.size,
          cohesion: ratio(largest, links.size),
          groups: groups.map((group) => group.join(", ")),
        },
        message: `Its ${links.size} top-level declarations form ${count(groups.length, "unrelated group")}.`,
        ...(isLoose && {
          suggest: advice(
            "split_module",
            "Move a group into a file of its own, with move_plan.",
            `Up to ${groups.length} files that share nothing`,
          ),
        }),
      },
    ];
  });
}
