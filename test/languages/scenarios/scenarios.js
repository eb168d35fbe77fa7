import { expect } from "vitest";
import { rejectionOf } from "../../support/workspace.js";

/** What the clean-ups get to remove: imports in the wrong order, which go after `header`, and an unused declaration. */
const LITTER = {
  python: { imports: ["import sys", "import os"], code: "def spare(): pass\n__all__ = ['Pond']" },
  go: { header: /^package.*\n/, imports: ['import "sort"', 'import "os"'], code: "func spare() {}" },
  rust: { imports: ["use std::io::Read;", "use std::collections::HashMap;"], code: "fn spare() {}" },
  java: { header: /^package.*\n/, imports: ["import java.util.List;", "import java.io.*;"], code: "class spare {}" },
  csharp: { imports: ["using System.Text;", "using System.IO;"], code: "class spare {}" },
  swift: { imports: ["import Foundation", "import Dispatch"], code: "private func spare() {}" },
};

/** Plans adding litter, and a blank line so that something is left to apply. Gives the argument that chains on it. */
async function litter(call, files, { id, pond }, kind) {
  const { header = /^/, imports = [], code = "" } = LITTER[id] ?? {};
  const text = files[pond];
  const littered =
    kind === "code" ? `\n${text}\n${code}\n` : `${text.replace(header, `$&${imports.join("\n")}\n\n`)}\n`;
  const plan = await call("text_edit_plan", {
    edits: [{ path: pond, old_text: text, new_text: littered }],
  });
  return { base_plan_id: plan.plan_id };
}

/**
 * By the rows of the table in docs/reference/languages.md. `plans` plans a change, applies it, builds and runs the program,
 * undoes the change, and gives the changed tree with the plan. `name` spells a name as the sample does.
 */
export const SCENARIOS = {
  async Navigation({ call, sample, name }) {
    const { references } = await call("symbol_navigate", { path: sample.pond, symbol: `Pond.${name("area")}` });
    const use = references.find(({ file }) => file === sample.main);
    expect(references.filter(({ file }) => file === sample.pond)).toHaveLength(2);
    const at = { path: use.file, line: use.line, character: use.character };
    const { definitions } = await call("symbol_navigate", { ...at, action: "definition" });
    expect(definitions.map(({ file }) => file)).toEqual([sample.pond]);
  },

  async "Call hierarchy"({ call, sample, name }) {
    const { calls } = await call("symbol_calls", { path: sample.pond, symbol: `Pond.${name("area")}` });
    expect(calls.map(({ caller }) => caller.name)).toContain(name("volume"));
  },

  async "Diagnostics and verification"({ call, sample, name }) {
    expect((await call("get_diagnostics", { path: sample.pond, severity: "Error" })).diagnostics).toEqual([]);
    const edit = (old, text) =>
      call("text_edit_plan", { edits: [{ path: sample.pond, old_text: old, new_text: text }] });
    const { verification } = await edit("litres + 100", "missing + 100");
    expect(verification.status).toBe("failed");
    expect(verification.new_errors).toContainEqual(
      expect.objectContaining({ path: sample.pond, message: expect.stringContaining("missing") }),
    );
    expect((await edit(`surface * ${name("DEPTH")}`, `${name("DEPTH")} * surface`)).verification.status).toBe("passed");
  },

  async Rename({ call, plans, sample, name }) {
    const target = { path: sample.pond, symbol: `Pond.${name("area")}` };
    const { tree, plan } = await plans("rename_plan", { ...target, new_name: name("size") });
    expect(tree[sample.main]).not.toContain(name("area"));
    expect(plan.warnings.some(({ code }) => code === "leftover_mention")).toBe(
      tree[sample.pond].includes(`${name("area")} is`),
    );
    const refusalOf = async (args) => (await rejectionOf(call("rename_plan", args))).name;
    expect(await refusalOf({ ...target, new_name: "1 x" })).toBe("E_INVALID_NAME");
    expect(await refusalOf({ ...target, new_name: name("volume") })).toBe("E_NAME_CONFLICT");
  },

  async Chains({ call, plans, sample, name }) {
    const first = await call("rename_plan", {
      path: sample.pond,
      symbol: `Pond.${name("area")}`,
      new_name: name("size"),
    });
    const second = { path: sample.pond, symbol: `Pond.${name("volume")}`, new_name: name("area") };
    const { tree } = await plans("rename_plan", { ...second, base_plan_id: first.plan_id });
    expect(tree[sample.main]).not.toContain(name("volume"));
  },

  async "Replace method"({ plans, sample, name }) {
    const replacement =
      sample.id === "rust" ? "6 + 6" : `return 6 + 6${["java", "csharp"].includes(sample.id) ? ";" : ""}`;
    const target = { path: sample.pond, symbol: `Pond.${name("area")}` };
    const { tree } = await plans("replace_method_plan", { ...target, replacement, mode: "replace-body" });
    expect(tree[sample.pond]).toContain("6 + 6");
  },

  async "Safe delete"({ call, plans, sample, name, files }) {
    const used = call("delete_plan", { kind: "symbol", path: sample.pond, symbol: `Pond.${name("area")}` });
    const error = await rejectionOf(used);
    if (error.name !== "E_STILL_REFERENCED") throw error;
    expect(error.details.places.map(({ path }) => path)).toContain(sample.main);
    const base = await litter(call, files, sample, "code");
    const { tree } = await plans("delete_plan", { kind: "symbol", path: sample.pond, symbol: "spare", ...base });
    expect(tree[sample.pond]).not.toContain("spare");
    expect((await rejectionOf(call("delete_plan", { kind: "file", path: sample.pond }))).name).toBe(
      "E_STILL_REFERENCED",
    );
  },

  async "Unused imports"({ call, plans, sample, files }) {
    const base = await litter(call, files, sample, "imports");
    const { tree } = await plans("delete_plan", { kind: "unused_imports", path: sample.pond, ...base });
    for (const line of LITTER[sample.id].imports) expect(tree[sample.pond]).not.toContain(line);
  },

  async "Dead code"({ call, plans, sample, files }) {
    const base = await litter(call, files, sample, "code");
    const { tree } = await plans("delete_plan", { kind: "dead_code", path: sample.pond, ...base });
    expect(tree[sample.pond]).not.toContain("spare");
  },

  async "Sort imports"({ call, sample, files }) {
    const base = await litter(call, files, sample, "imports");
    const { edits } = await call("reorder_plan", { kind: "imports", path: sample.pond, verify: false, ...base });
    const written = edits.at(-1).documentChanges[0].edits.map(({ newText }) => newText);
    expect(written).toEqual(LITTER[sample.id].imports.toReversed());
  },

  async "Move a file or folder"({ plans, sample }) {
    for (const [kind, [path, destination]] of [
      ["file", sample.file],
      ["directory", sample.folder],
    ]) {
      const { tree } = await plans("move_plan", { kind, path, destination });
      expect(Object.keys(tree).some((file) => file.startsWith(destination))).toBe(true);
      expect(Object.keys(tree).some((file) => file.startsWith(path))).toBe(false);
    }
  },

  async "Move a symbol"({ plans, sample, name }) {
    const [symbol, destination] = sample.symbol ?? ["volume", sample.main];
    const path = sample.symbol ? sample.fence : sample.pond;
    const { tree } = await plans("move_plan", { path, symbol, destination });
    expect(tree[destination]).toContain(name("twice"));
    expect(tree[path]).not.toContain(name("twice"));
  },

  async "Extract function"({ plans, sample, name }) {
    const text = sample.statement ?? `surface * ${name("DEPTH")}`;
    const { tree } = await plans("extract_plan", { kind: "function", path: sample.pond, text, name: "fill" });
    expect(tree[sample.pond].match(/\bfill\(/g)).toHaveLength(2);
  },

  async "Extract variable"({ call, plans, sample, name }) {
    const selection = { kind: "variable", path: sample.pond, text: `surface * ${name("DEPTH")}` };
    const { tree } = await plans("extract_plan", { ...selection, name: "filled" });
    expect(tree[sample.pond].match(/\bfilled\b/g)).toHaveLength(2);
    // Rust lets the later variable shadow the new one.
    if (sample.id === "rust") return;
    expect((await rejectionOf(call("extract_plan", { ...selection, name: "litres" }))).name).toBe("E_NAME_CONFLICT");
  },

  async "Extract constant"({ plans, sample }) {
    const { tree } = await plans("extract_plan", { kind: "constant", path: sample.pond, text: "100", name: "SPARE" });
    expect(tree[sample.pond]).toContain("litres + SPARE");
  },

  async "Inline variable"({ files, plans, sample }) {
    const lines = files[sample.pond].split("\n");
    const index = lines.findIndex((line) => line.includes("litres"));
    const at = { path: sample.pond, line: index + 1, character: lines[index].indexOf("litres") };
    const { tree } = await plans("inline_plan", { kind: "variable", ...at });
    expect(tree[sample.pond]).not.toContain("litres");
  },

  async "Inline function"({ plans, sample, name }) {
    const target = sample.fence
      ? { path: sample.fence, symbol: name("fence") }
      : { path: sample.pond, symbol: "Pond.area" };
    const { tree } = await plans("inline_plan", { kind: "function", ...target });
    expect(tree[sample.main]).not.toContain(`${target.symbol.replace("Pond.", "")}(`);
  },

  async "Reorder parameters"({ plans, sample, name }) {
    const target = sample.fence
      ? { path: sample.fence, symbol: name("fence") }
      : { path: sample.pond, symbol: "Pond.area" };
    const { tree } = await plans("reorder_plan", { kind: "parameters", ...target, order: ["gates", "width"] });
    expect(tree[sample.main]).toContain(`${name("fence")}(1, 5)`);
  },

  async "Add and remove parameters"({ plans, sample, name }) {
    const target = sample.fence
      ? { path: sample.fence, symbol: name("fence") }
      : { path: sample.pond, symbol: "Pond.area" };
    const add = [{ name: "posts", type: sample.id === "rust" ? "u32" : "int", value: "7", before: "gates" }];
    const { tree } = await plans("signature_plan", { ...target, add });
    expect(tree[sample.main]).toContain(`${name("fence")}(5, 7, 1)`);
  },

  async Transforms({ plans, sample, name }) {
    await plans("transform_plan", { kind: "to_async", path: sample.pond, symbol: `Pond.${name("area")}` });
  },
};
