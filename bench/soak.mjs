// A thousand rounds of plan, apply and undo in one MCP server must leave its memory and its state folder as they were.
import fs from "node:fs";
import path from "node:path";
import { CLI, median, row, scratchFolder } from "./harness.mjs";
import { connect } from "./support/mcp-client.mjs";
import { peakBytes, residentBytes } from "./support/memory.mjs";

const ROUNDS = 1000;
const SETTLED_AFTER = 300;
/** Resident memory rises and falls with garbage collection, so each figure is the median of the rounds up to it. */
const WINDOW = 200;
const peer = `itself after ${SETTLED_AFTER} rounds`;

function stateBytes(root) {
  const folder = path.join(root, ".mortise");
  return fs
    .readdirSync(folder, { recursive: true })
    .reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);
}

export default async function benchSoak() {
  const root = scratchFolder();
  fs.cpSync(new URL("../fixtures/shop", import.meta.url), root, { recursive: true });
  const server = await connect([CLI, "mcp", "--root", root], root);
  const samples = [];
  const resident = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const { plan_id } = await server.call("rename_plan", {
      path: "src/cart.ts",
      symbol: "total",
      new_name: `sum${round}`,
    });
    await server.call("workspace_apply_edit", { plan_id });
    await server.call("workspace_undo");
    resident.push(residentBytes(server.pid) / 2 ** 20);
    if (round !== SETTLED_AFTER && round !== ROUNDS) continue;
    const peak = Math.round(peakBytes(server.pid) / 2 ** 20);
    samples.push({ memory: median(resident.slice(-WINDOW)), peak, state: stateBytes(root) / 2 ** 10 });
  }
  await server.close();
  const [early, late] = samples;
  row({
    measure: "resident memory after 1,000 rounds",
    ours: late.memory,
    theirs: early.memory,
    peer,
    unit: "MiB",
    note: `peaks of ${late.peak} and ${early.peak} MiB`,
    goal: 1.15,
  });
  row({
    measure: ".mortise/ after 1,000 rounds",
    ours: late.state,
    theirs: early.state,
    peer,
    unit: "KiB",
    goal: 1.15,
  });
}
