import { daysAgo } from "@/test/support/alerts";
import { CLAIMS } from "@/test/support/verdicts";
import { demoTest, expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";
import { ingestVerdicts } from "./support/verdict-log";

const DESKTOP = { width: 1280, height: 900 };
const groupOf = (page, title) => page.locator("tbody").filter({ has: page.getByText(new RegExp(`^${title}: \\d`)) });

demoTest("the demo's first screen shows who is failing, since when, and who is unproven", async ({ page, product }) => {
  await page.setViewportSize(DESKTOP);
  await product.signIn(page);
  const [, ...failing] = await groupOf(page, "Failing").getByRole("row").all();
  expect(failing.length).toBeGreaterThan(3);
  await expect(failing[0]).toContainText(/reply-judge.*Rubber stamp/);
  for (const row of failing) await expect(row).toContainText(/since \d+ [A-Z][a-z]{2}/);
  for (const title of ["Failing", "Unproven"]) await expect(groupOf(page, title)).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("link", { name: /^Also: .*mail-gate/ })).toBeInViewport();

  await page.getByRole("button", { name: "Disagreement" }).click();
  await expect(page.getByText("(rejection rate)")).toBeVisible();
  await expectAccessible(page);
});

test("500 pairs fit one screen and a phone, with nothing about gates", async ({ page, product }) => {
  product.write("dissent.yaml", CLAIMS);
  const batches = Array.from({ length: 500 }, (_, n) => ({
    day: daysAgo(1),
    maker: `maker-${n % 5}`,
    checker: `a-checker-with-a-name-that-goes-on-and-on-${Math.floor(n / 5)}`,
    ...(n < 200 ? { error: 6 } : { approve: 3, reject: 1 }),
  }));
  await ingestVerdicts(product, ...batches);
  await page.setViewportSize(DESKTOP);
  await product.signIn(page);
  await expect(
    page.getByRole("heading", { name: "40 of 100 checkers are failing, and 60 are unproven" }),
  ).toBeVisible();
  await expect(page.getByRole("table", { name: "Checkers, worst first" })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("link", { name: /^(Gate|Inbox)$/ })).toHaveCount(0);
  expect(await page.getByRole("main").innerText()).not.toMatch(/gate|could not/i);

  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await page.getByRole("link", { name: "28 more" }).click();
  await expect(groupOf(page, "Failing").getByRole("link")).toHaveCount(40);
});

test("a benchmark without times opens on the comparison, and the review is a click away", async ({ page, product }) => {
  const rows = Array.from({ length: 40 }, (_, n) => [
    { type: "label", proposal: `p${n}`, truth: n < 20 ? "bad" : "good" },
    { proposal: `p${n}`, maker: "drafter", checker: "strict", verdict: n < 18 ? "reject" : "approve" },
    { proposal: `p${n}`, maker: "drafter", checker: "lax", verdict: "approve" },
  ]).flat();
  await product.run([
    "ingest",
    product.write("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")),
    "--at",
    "now",
  ]);
  await product.signIn(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Compare");
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Review" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Weekly review");
});
