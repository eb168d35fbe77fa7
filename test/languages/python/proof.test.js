import { expect, test } from "vitest";
import { proveAlike } from "../../../src/languages/python/verification/proof/proof.js";
import { pythonVerifier } from "../../../src/languages/python/verification/verifier.js";
import { ChangeSet } from "../../../src/plan/change-set.js";
import { replay } from "../../../src/plan/replay.js";
import { movePlan } from "../../../src/tools/refactorings/move-plan.js";
import { findWord } from "../../../src/workspace/mentions.js";
import { openSession } from "../../support/cases.js";
import { randomFrom } from "../../support/random-programs.js";
import { openWorkspace } from "../../support/workspace.js";

const SEED = Number(process.env.MORTISE_TEST_SEED ?? 5);
const RUNS = Number(process.env.MORTISE_TEST_RUNS ?? 100);

/** Every way to reach a name that the proof follows, or must leave to the checker. */
const FILES = {
  "shop/__init__.py":
    'from .till import total, Till\nfrom . import tax\n\n__all__ = ["total", "Till", "tax"]\nFIRST = till.RATE\n',
  "shop/till.py": `"""Has total and Till."""
from typing import TypeVar

Item = TypeVar("Item")
RATE = 2

def total(n: int) -> int:
    return n * RATE

def first(items: list[Item]) -> Item:
    return items[0]

def change(paid: int) -> int:
    owed = total(1)
    spare = paid - owed
    return abs(spare)

class Till:
    change = change
    def twin(self) -> "Till":
        return self
`,
  "shop/tax.py": "def vat(n):\n    return n\n\ndef total():\n    return ''\n",
  "shop/tax.pyi": "def vat(n: int) -> int: ...\ndef total() -> str: ...\n",
  "shop/fees.py": "def levy():\n    return 1\n",
  "shop/deep/__init__.py": "",
  "shop/deep/safe.py":
    "from ..till import change as give\nfrom .. import till\n\ndef lock():\n    return give(till.first([1]))\n",
  "api.py": "from shop.till import *\nfrom shop.deep.safe import lock\n",
  "by_star.py": "import api\nfrom api import *\n\nprint(change(1) + api.total(2) + lock())\n",
  "by_path.py":
    "import shop.deep.safe\nimport shop.tax as t\n\nprint(shop.deep.safe.lock() + shop.total(1), t.total().upper())\n",
  "by_relay.py": "from shop.deep import safe\n\nprint(safe.till.RATE + safe.give(1))\n",
  "by_value.py": "from shop import fees\n\ndef pick():\n    return fees\n",
  "by_inference.py": "from by_value import pick\n\nprint(pick().levy() + 1)\n",
  "by_relayed_value.py": "from shop.deep.safe import till\n\nheld = [till]\nprint(held[0].first([1]))\n",
  "by_member.py": "class Bill:\n    vat = 1\n\ndef due(bill: Bill):\n    return bill.vat + Bill().vat\n",
  "by_comment.py": "from shop import Till\n\nmine = None  # type: Till | None\n",
  "by_string.py":
    'from typing import TypeAlias\nfrom shop.till import Till\n\nAlias: TypeAlias = "Till"\nkept: Alias = Till()\n',
  "by_fallback.py":
    "try:\n    from shop.tax import vat\nexcept ImportError:\n    from shop.till import total as vat\n\nprint(vat(1))\n",
  "by_protocol.py":
    "from typing import Protocol\nimport api\n\nclass Locks(Protocol):\n    def lock(self) -> int: ...\n\nheld: Locks = api\n",
};
const NAMES = "total Till RATE Item first change owed spare vat levy give lock pick t".split(" ");
const TAKEN_NAMES = ["abs", "class", "safe", "Fresh", "_fresh", ...NAMES];
const MOVES = [
  ["shop/till.py", "shop/cash.py"],
  ["shop/till.py", "shop/deep/till.py"],
  ["shop/fees.py", "bank/fees.py"],
  ["shop/deep/safe.py", "shop/deep/lock.py"],
  ["shop/deep/safe.py", "shop/safe.py"],
  ["shop/deep", "shop/low"],
  ["api.py", "front.py"],
];

/** Respells a word everywhere, or nearly so, with no regard for what it means. */
function blindRename(snapshot, { pick, chance }) {
  const changes = new ChangeSet(snapshot);
  const word = pick(NAMES);
  const newWord = chance(0.6) ? `${word}2` : pick(TAKEN_NAMES);
  const mentions = Object.entries(FILES).flatMap(([path, text]) =>
    findWord(text, word).map((start) => ({ path, start, end: start + word.length })),
  );
  const left = pick(mentions);
  const isLeft = pick([() => false, (each) => each === left, ({ path }) => path === left.path]);
  for (const mention of mentions) if (!isLeft(mention)) changes.replace(mention, newWord);
  return [changes.toWorkspaceEdit()];
}

/** A plan's edits, most often without one of them or without those of one file. */
function damaged(edits, { pick }) {
  const copy = structuredClone(edits);
  const file = pick(copy[0].documentChanges.filter((change) => change.edits?.length));
  const left = pick(file.edits);
  file.edits = file.edits.filter(pick([() => true, () => false, (each) => each !== left]));
  return copy;
}

test("whatever is proven, a check of every file confirms, for right changes and for broken ones", async () => {
  const { context, call } = openWorkspace(FILES);
  const moves = [];
  for (const [path, destination] of MOVES)
    moves.push((await call(movePlan, { path, destination, verify: false, force: true })).edits);
  const before = context();
  const errorsIn = async (state) => {
    const { problems, gaps } = await pythonVerifier.diagnose(state, state.snapshot.files());
    expect(gaps).toEqual([]);
    return problems.map(({ path, message }) => ({ path, message }));
  };
  expect(await errorsIn(before)).toEqual([]);
  const random = randomFrom(SEED);
  const seen = new Set();
  const counts = { proven: 0, doubted: 0, unproven: 0 };
  for (let run = 0; run < RUNS; run++) {
    const edits = random.chance(0.3) ? damaged(random.pick(moves), random) : blindRename(before.snapshot, random);
    const key = JSON.stringify(edits);
    if (seen.has(key)) continue;
    seen.add(key);
    const after = { ...before, snapshot: replay(before.snapshot, edits) };
    const proof = await proveAlike({ before, after });
    counts[proof ? (proof.doubted.length > 0 ? "doubted" : "proven") : "unproven"]++;
    if (!proof) continue;
    const unseen = (await errorsIn(after)).filter(({ path }) => !proof.doubted.includes(path));
    expect(unseen, key).toEqual([]);
  }
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(3);
});

test("renames of globals and modules, alone or chained, start no server", async () => {
  const { "by_relayed_value.py": _, ...files } = FILES;
  const settings = '[tool.pyright]\npythonVersion = "3.10"\ninclude = ["shop"]\n';
  const { call } = openSession({ ...files, "pyproject.toml": settings }, { isCold: true });
  const steps = [
    { tool: "rename_plan", args: { path: "shop/till.py", symbol: "first", new_name: "head" } },
    { tool: "rename_plan", args: { path: "shop/till.py", symbol: "change.owed", new_name: "due" } },
    { tool: "move_plan", args: { path: "shop/deep/safe.py", destination: "shop/deep/vault.py" } },
  ];
  for (const { tool, args } of [...steps, { tool: "recipe_plan", args: { steps } }]) {
    const { verification } = await call(tool, args);
    expect(verification).toMatchObject({ status: "passed", files_proven: verification.files_checked });
  }
  expect((await call("health_check", { include_details: true })).lsp_servers).toEqual([]);
});

test("a member with the name of a global starts no server, where no module is used as a value", async () => {
  const files = {
    "till.py": "def first(items):\n    return items[0]\n",
    "main.py": "import till\n\ndef head_of(queue):\n    return till.first([queue.first])\n",
  };
  const { call } = openSession(files, { isCold: true });
  const { verification } = await call("rename_plan", { path: "till.py", symbol: "first", new_name: "head" });
  expect(verification).toMatchObject({ status: "passed", files_proven: 2 });
  expect((await call("health_check", { include_details: true })).lsp_servers).toEqual([]);
});

test("a use that only types can follow is renamed and checked by the server", async () => {
  const { call } = openSession(FILES);
  const { verification, result_checksums } = await call("rename_plan", {
    path: "shop/fees.py",
    symbol: "levy",
    new_name: "duty",
  });
  expect(Object.keys(result_checksums)).toContain("by_inference.py");
  expect(verification.new_errors).toEqual([]);
  expect(verification.files_proven).toBeUndefined();
});
