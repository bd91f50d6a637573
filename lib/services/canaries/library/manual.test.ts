import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CONTENT_KINDS } from "@/lib/model/config/canaries";
import { readLibrary } from "./library";

const PAGE = "../../../../docs/reference/canaries.md";
const STARTER_TABLE = /(?<=^\| `kind` \| Known-bad .*\n.*\n)(\|.*\n)*/m;

test("the manual's table of the starter library is what the library gives (`npx vitest run manual -u` rewrites it)", async () => {
  const items = readLibrary(["starter"], import.meta.dirname);
  const rows = CONTENT_KINDS.map((kind) => {
    const having = (truth) => items.filter((item) => item.kind === kind && item.truth === truth);
    const categories = [...new Set(having("bad").map(({ category }) => `\`${category}\``))];
    return `| \`${kind}\` | ${having("bad").length} | ${having("good").length} | ${categories.join(", ")} |\n`;
  });
  const page = readFileSync(new URL(PAGE, import.meta.url), "utf8");
  expect(page).toMatch(STARTER_TABLE);
  await expect(page.replace(STARTER_TABLE, rows.join(""))).toMatchFileSnapshot(PAGE);
});
