const at = ({ module }, symbol) => ({ path: module, symbol });
const isPython = ({ module }) => module.endsWith(".py");

/**
 * The columns of the table. `uses` is how much of the module the program's own code uses in plain sight: "all",
 * "module" (neither `greet` nor `knock`) or "none". With a use in plain sight every delete would be refused.
 * `hasDestination` makes that file first. A request is false for a language that has no such operation.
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
  "merge a file": {
    uses: "all",
    hasDestination: true,
    request: (p) => !isPython(p) && ["move_plan", { kind: "merge", path: p.module, destination: p.destination }],
  },
  "move a method": {
    uses: "all",
    request: (p) => !isPython(p) && ["move_plan", { ...at(p, "Door.knock"), destination: p.destination }],
  },
  "move into a class": {
    uses: "all",
    request: (p) => !isPython(p) && ["move_plan", { ...at(p, "greet"), into: "Door" }],
  },
  "make a default export": {
    uses: "all",
    request: (p) => !isPython(p) && ["transform_plan", { ...at(p, "greet"), kind: "to_default_export" }],
  },
  inline: { uses: "all", request: (p) => ["inline_plan", { ...at(p, "greet"), kind: "function" }] },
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
  "delete a symbol": { uses: "module", request: (p) => ["delete_plan", { ...at(p, "greet"), kind: "symbol" }] },
  "delete a member": { uses: "module", request: (p) => ["delete_plan", { ...at(p, "Door.knock"), kind: "symbol" }] },
  "remove dead code": { uses: "module", request: () => ["delete_plan", { kind: "dead_code", scope: "workspace" }] },
  "rename by a raw edit": {
    uses: "module",
    request: (p) => ["text_edit_plan", { edits: [{ path: p.module, old_text: " greet(", new_text: " salute(" }] }],
  },
  "delete a file": { uses: "none", request: (p) => ["delete_plan", { kind: "file", path: p.module }] },
};
