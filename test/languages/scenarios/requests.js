/** Short ways to write tool calls. `main` is the file that is meant where none is given. */
export function requestsFor(main) {
  return {
    inline: (symbol, path = main) => ["inline_plan", { path, symbol }],
    extract: (name, text, more) => ["extract_plan", { kind: "function", path: main, text, name, ...more }],
    reorder: (symbol, order, path = main) => ["reorder_plan", { kind: "parameters", path, symbol, order }],
    rename: (symbol, new_name, path = main) => ["rename_plan", { path, symbol, new_name }],
    move: (symbol, path, destination) => ["move_plan", { path, symbol, destination }],
    moveFile: (path, destination) => ["move_plan", { kind: "file", path, destination }],
  };
}
