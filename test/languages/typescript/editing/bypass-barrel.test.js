import { expect, test } from "vitest";
import { openVerdicts } from "../../../support/verdicts.js";

test("a barrel's components and assets keep their extensions", async () => {
  const { plan } = openVerdicts({
    "src/ui/index.js":
      'export { default as Card } from "./Card.vue";\nexport { default as logo } from "./logo.svg?url";\n',
    "src/ui/Card.vue": "<template><p /></template>\n",
    "src/ui/logo.svg": "<svg/>\n",
    "src/main.js": 'import { Card, logo } from "./ui";\nconsole.log(Card, logo);\n',
  });
  const { added } = await plan("transform_plan", { kind: "bypass_barrel", path: "src/ui/index.js" });
  expect(added).toBe('import Card from "./ui/Card.vue";\nimport logo from "./ui/logo.svg?url";');
});
