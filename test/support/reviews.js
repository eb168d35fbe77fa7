import { planOf, replaceAll } from "./plans.js";
import { openWorkspace } from "./workspace.js";

export const SHIPPING = `function shippingFor(order) {
  const weight = order.items.reduce((sum, item) => sum + item.weight, 0);
  if (order.total >= FREE_FROM) return 0;
${Array.from({ length: 14 }, (_, zone) => `  if (order.zone === ${zone}) return weight * RATES[${zone}];\n`).join("")}  return weight;
}
`;

/** A step of `planOf` whose text a caller wrote. */
export function authored(fill) {
  return (changes, draft) => {
    draft.isAuthored = true;
    fill(changes, draft);
  };
}

export function moveShipping(changes) {
  const [moved] = changes.snapshot.text("src/cart.txt").match(/function shippingFor.*?\n}\n/s);
  replaceAll(changes, "src/cart.txt", moved, "");
  replaceAll(changes, "src/shipping.txt", "// end\n", `${moved}// end\n`);
}

/** A plan of hand-made steps that counts as verified, and a function that gives the tree as it is then. */
export async function verifiedPlan(files, ...steps) {
  const { context, root } = openWorkspace(files);
  const plan = await planOf(context(), ...steps);
  plan.verification.status = "passed";
  return { plan, root, disk: () => context().snapshot };
}

/** Moves a function, edits `>=` in it by hand, and renames `basket` in a dozen files and in the README. */
export async function movedAndEdited() {
  const callers = Array.from({ length: 12 }, (_, n) => `src/pages/page${n}.txt`);
  const made = await verifiedPlan(
    {
      "README.md": "Call basket.\n",
      "src/cart.txt": `function basket() {}\n${SHIPPING}`,
      "src/shipping.txt": "// end\n",
      ...Object.fromEntries(callers.map((name) => [name, "one\ntwo\nbasket();\nthree\nfour\n"])),
    },
    moveShipping,
    authored((changes) => replaceAll(changes, "src/shipping.txt", ">=", ">")),
    (changes) => {
      for (const name of ["src/cart.txt", ...callers]) replaceAll(changes, name, "basket", "cart");
    },
    (changes) => replaceAll(changes, "README.md", "basket", "cart"),
  );
  made.plan.verification.mention_edits = [3];
  made.plan.steps[2] = { tool: "rename_plan", args: { path: "src/cart.txt" } };
  return made;
}
