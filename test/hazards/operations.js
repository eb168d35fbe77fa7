const at = ({ module }, symbol) => ({ path: module, symbol });

/**
 * The columns of the table. `uses` is how much of the module the program's own code uses in plain sight: "all",
 * "module" (neither `greet` nor `knock`) or "none". With a use in plain sight every delete would be refused.
 * `hasDestination` makes that file first. `variant` names a form of the program, in the language's VARIANTS, that has
 * what the operation needs. A language without that variant has no such operation.
 */
export const OPERATIONS = {
  "rename a symbol": { uses: "all", request: (p) => ["rename_plan", { ...at(p, "greet"), new_name: "salute" }] },
  "rename a member": { uses: "all", request: (p) => ["rename_plan", { ...at(p, "Door.knock"), new_name: "tap" }] },
  "move a symbol": {
    uses: "all",
    request: (p) => ["move_plan", { ...at(p, "greet"), kind: "to_module", destination: p.destination }],
  },
  "move a file": {
    uses: "all",
    request: (p) => ["move_plan", { kind: "file", path: p.module, destination: p.destination }],
  },
  "rename and keep the exported name": {
    uses: "all",
    request: (p) => ["rename_plan", { ...at(p, "greet"), new_name: "salute", keep_exported_name: true }],
  },
  "move and keep the exported name": {
    uses: "all",
    request: (p) => ["move_plan", { ...at(p, "greet"), destination: p.destination, keep_exported_name: true }],
  },
  "move a method": {
    uses: "all",
    request: (p) => ["move_plan", { ...at(p, "Door.knock"), destination: p.destination }],
  },
  "move into a class": {
    uses: "all",
    request: (p) => ["move_plan", { ...at(p, "greet"), into: "Door" }],
  },
  "make a default export": {
    uses: "all",
    variant: "namedExports",
    request: (p) => ["transform_plan", { ...at(p, "greet"), kind: "to_default_export" }],
  },
  inline: { uses: "all", request: (p) => ["inline_plan", { ...at(p, "greet"), kind: "function" }] },
  "rename a parameter": {
    uses: "all",
    variant: "keywords",
    request: (p) => ["rename_plan", { ...at(p, "greet.mark"), new_name: "sign" }],
  },
  "reorder parameters": {
    uses: "all",
    request: (p) => ["reorder_plan", { ...at(p, "greet"), kind: "parameters", order: ["mark", "name"] }],
  },
  "add a parameter": {
    uses: "all",
    request: (p) => ["signature_plan", { ...at(p, "greet"), add: [{ name: "times", value: "1", before: "name" }] }],
  },
  "gather parameters": {
    uses: "all",
    request: (p) => ["signature_plan", { ...at(p, "greet"), to_object: { name: "Greeting" } }],
  },
  "merge a file": {
    uses: "all",
    hasDestination: true,
    request: (p) => ["move_plan", { kind: "merge", path: p.module, destination: p.destination }],
  },
  "remove a parameter": {
    uses: "all",
    variant: "unusedParameter",
    request: (p) => ["signature_plan", { ...at(p, "greet"), remove: ["name"] }],
  },
  "extract all occurrences": {
    uses: "all",
    variant: "repeats",
    request: (p) => ["extract_plan", { path: p.module, text: "mark + mark", name: "twice", all_occurrences: true }],
  },
  "extract a type": {
    uses: "all",
    variant: "types",
    request: (p) => ["extract_plan", { kind: "type", path: p.module, text: "string | number", name: "Printable" }],
  },
  "inline a type": {
    uses: "all",
    variant: "types",
    request: (p) => ["inline_plan", { ...at(p, "Mark"), kind: "type" }],
  },
  "extract a component": {
    uses: "all",
    variant: "markup",
    request: (p) => [
      "extract_plan",
      { kind: "component", path: p.view, text: "<b>{greet(name, name)}</b>", name: "Bold" },
    ],
  },
  "make a named export": {
    uses: "all",
    variant: "defaultExport",
    request: (p) => ["transform_plan", { kind: "to_named_export", path: p.module }],
  },
  "bypass a barrel": {
    uses: "all",
    variant: "barrel",
    request: (p) => ["transform_plan", { kind: "bypass_barrel", path: p.module }],
  },
  "rename a member of a returned object": {
    uses: "all",
    variant: "store",
    request: (p) => ["rename_plan", { ...at(p, "useDoor.knock"), new_name: "tap" }],
  },
  "rename to a private name": {
    uses: "module",
    variant: "ownUse",
    request: (p) => ["rename_plan", { ...at(p, "Door.knock"), new_name: "#knock" }],
  },
  "rename a field": {
    uses: "all",
    variant: "field",
    request: (p) => ["rename_plan", { ...at(p, "Door.width"), new_name: "breadth" }],
  },
  "rename a field to a private name": {
    uses: "all",
    variant: "field",
    request: (p) => ["rename_plan", { ...at(p, "Door.width"), new_name: "#width" }],
  },
  "delete a field": {
    uses: "all",
    variant: "unusedField",
    request: (p) => ["delete_plan", { ...at(p, "Door.width"), kind: "symbol" }],
  },
  "delete a symbol": { uses: "module", request: (p) => ["delete_plan", { ...at(p, "greet"), kind: "symbol" }] },
  "delete a member": { uses: "module", request: (p) => ["delete_plan", { ...at(p, "Door.knock"), kind: "symbol" }] },
  "remove dead code": { uses: "module", request: () => ["delete_plan", { kind: "dead_code", scope: "workspace" }] },
  "rename by a raw edit": {
    uses: "module",
    request: (p) => ["text_edit_plan", { edits: [{ path: p.module, old_text: " greet(", new_text: " salute(" }] }],
  },
  "delete a file": { uses: "none", request: (p) => ["delete_plan", { kind: "file", path: p.module }] },
};
