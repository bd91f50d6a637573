import { titleOf } from "@/lib/model/catalogue/alerts";
import { AXES, AXIS_QUESTIONS } from "@/lib/model/config/axes";
import { demoTest, expect } from "./support/fixtures";

const STAMP = "/pair?maker=support-agent&checker=reply-judge";
const WHOLE = { ratio: 1 };

demoTest.beforeEach(async ({ page, product }) => {
  await page.setViewportSize({ width: 1280, height: 900 });
  await product.signIn(page);
});

demoTest("a pair's first screen gives its state, its day, before and now, the chart and the axes", async ({ page }) => {
  await page.goto(STAMP);
  const state = page.locator("[data-state]");
  await expect(state).toContainText(/Rubber stamp since \d+ \w+ \d{4}/);
  await expect(state).toContainText("First try going back to gpt-5, which caught");
  await expect(state).not.toContainText(titleOf("disagreement_dropped"));
  await expect(state.getByRole("link", { name: "Find a better checker" })).toHaveAttribute(
    "href",
    "/compare?checker=reply-judge",
  );
  const rates = page.getByRole("table", { name: "Before and now" });
  await expect(rates.getByRole("columnheader")).toHaveText(["Beforegpt-5", "Nowgpt-5-nano"]);
  await expect(rates.getByRole("rowheader")).toHaveText([/Floor.* 4\.8%$/, /recall.* 80%$/, /false positive rate/]);
  const axes = page.getByRole("list", { name: "The six axes" });
  await expect(axes.getByRole("listitem")).toContainText(AXES.map((axis) => AXIS_QUESTIONS[axis]));
  const [chart, tabs] = [
    page.locator(".recharts-wrapper"),
    page.getByRole("navigation", { name: "More on this pair" }),
  ];
  await expect(chart.locator(".recharts-line")).toHaveCount(2);
  for (const part of [state, rates, chart, axes, tabs]) await expect(part).toBeInViewport(WHOLE);

  await page.goto("/pair?maker=sql-agent&checker=sql-grader");
  await expect(page.locator("[data-state=sound]")).toContainText('Where topic is "dates"');
  await expect(page.getByRole("table", { name: "Now", exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name: "Find a better checker" })).toHaveCount(0);
  await expect(axes).toBeInViewport(WHOLE);
});

demoTest("a link that names a section by its fragment opens that tab, and no other", async ({ page }) => {
  for (const tab of ["canaries", "independence", "catch"]) {
    await page.goto(`${STAMP}#${tab}`);
    await expect(page.locator(`#${tab}`).getByRole("heading", { level: 2 })).toBeInViewport();
    await expect(page).toHaveURL(new RegExp(`tab=${tab}`));
    await expect(page.locator("main section[id]")).toHaveCount(1);
  }
  await page.getByRole("link", { name: "Rejections", exact: true }).click();
  await expect(page.getByRole("table", { name: "Latest rejections" })).toBeInViewport();
  await page.goBack();
  await expect(page.locator("#catch")).toBeVisible();
});

demoTest("the map names the commonest weakness, and a cell leads to its pair's axes", async ({ page, product }) => {
  const { pairs } = (await product.run(["report"])).json;
  const weak = pairs.filter(({ independence }) => [0, 1].includes(independence.axes.evidence.level));
  await page.goto("/pairs?view=independence");
  await expect(page.getByText(`weakness is evidence: ${weak.length} of ${pairs.length} pairs`)).toBeInViewport();
  const rows = page.getByRole("table", { name: "Pairs against the six axes" }).locator("tbody tr");
  await expect(rows).toHaveCount(pairs.length);
  await expect(rows.first()).toContainText("tone-filter");
  await expect(page.getByRole("link", { name: "Grid" })).toHaveCount(0);

  await page.getByRole("link", { name: "Context", exact: true }).click();
  await expect(rows.nth(1)).toContainText("fact-checker");
  await rows.nth(1).getByRole("link", { name: "Context: shared" }).click();
  await expect(page.getByRole("row", { name: /^Context/ })).toContainText("from inside the context of analyst");
  await expect(page.getByRole("row", { name: /^Context/ })).toBeInViewport();
});
