import { seededRandom } from "@/lib/stats/random";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const HOSTILE = '<img src=x onerror="alert(1)">';

/** A checker that rejects 70% of everything, and a real one that catches half and whose next version catches more. */
function rows() {
  const random = seededRandom(1);
  const at = new Date(Date.now() - 3_600_000).toISOString();
  const later = new Date(Date.now() - 1_800_000).toISOString();
  return Array.from({ length: 400 }, (_, n) => {
    const [proposal, isBad] = [`p${n}`, n < 100];
    const verdict = (checker: string, rejects: boolean, more = {}) => ({
      at,
      proposal,
      maker: "drafter",
      checker,
      verdict: rejects ? "reject" : "approve",
      content: `Draft ${n} ${HOSTILE}`,
      reason: rejects ? "The total is wrong." : "It adds up.",
      ...more,
    });
    return [
      verdict("coin", random() < 0.7),
      verdict("real", n < 50 || n >= 394, { checker_version: "v1" }),
      verdict("real", n < 80, { checker_version: "v2", at: later }),
      { at, proposal, truth: isBad ? "bad" : "good" },
    ];
  }).flat();
}

test("a real checker ranks above one that rejects at random, and two versions are tested", async ({
  page,
  product,
}) => {
  test.slow();
  await product.signIn(page);
  await page.goto("/compare");
  await expect(page.getByText("No checkers yet")).toBeVisible();
  const lines = rows().map((row) => JSON.stringify(row));
  await product.run(["ingest", product.write("log.jsonl", lines.join("\n"))]);

  const { json } = await product.run(["compare"]);
  expect(json.checkers.map(({ checker }) => checker)).toEqual(["real", "coin"]);
  expect(await (await page.request.get("/api/v1/compare")).json()).toEqual(json);
  expect((await page.request.get("/api/v1/compare?a=real&b=nobody")).status()).toBe(404);

  const names = (table: string) =>
    page.getByRole("table", { name: table, exact: true }).locator("tbody td:first-child");
  await page.goto("/panels");
  await expect(names("Proposals labelled bad, by checker")).toHaveText(["real", "coin"]);
  await expect(page.getByText(/the panel catches \d+% of bad work and rejects \d+% of good work/)).toBeVisible();
  await page.goto("/pairs?sort=catch&order=desc");
  await expect(names("Pairs")).toHaveText([/real/, /coin/]);
  await page.goto("/?week=latest");
  await expect(page.getByRole("heading", { level: 3 }).first()).toContainText("drafter → coin");
  await expect(page.getByText("It caught 50% of labelled faults. It rejected 2% of work labelled good.")).toHaveCount(
    1,
  );

  await page.goto("/pairs?view=checkers");
  await expect(names("Checkers")).toHaveText([/^1\.real/, /^2\.coin.*Not shown to beat chance/]);
  await expect(page.locator(".recharts-scatter-symbol")).toHaveCount(2);
  await expect(names("Best panels")).toHaveCount(2);

  await page
    .getByRole("row", { name: /^2\. ?coin/ })
    .getByRole("link", { name: "What to use instead" })
    .click();
  await expect(page.locator("#replacement")).toContainText("Use real instead of coin.");
  await expect(page.getByText("should you use for drafter?")).toBeVisible();
  await expect(page.locator("#replacement")).toBeInViewport({ ratio: 1 });

  await page.getByLabel("Checker A").selectOption("real@v1");
  await page.getByLabel("Checker B").selectOption("real@v2");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(
    page.getByText("real@v2 is better than real@v1, with a balanced accuracy of 90% against 74%."),
  ).toBeVisible();
  await page.getByText("Bad work caught only by real@v2 (30)").click();
  const item = page.getByRole("listitem").filter({ hasText: "Draft 79 " });
  await expect(item).toContainText(HOSTILE);
  await expect(item).toContainText("real@v1 approved: It adds up.");
  await expect(item).toContainText("real@v2 rejected: The total is wrong.");
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await page
    .getByRole("row", { name: /Bad work, caught/ })
    .getByRole("link")
    .click();
  await expect(page.getByRole("heading", { name: /30 events/ })).toBeVisible();
});
