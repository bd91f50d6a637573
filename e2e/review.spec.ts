import { readFileSync } from "node:fs";
import { weekOf, windowOfWeek } from "@/lib/base/window";
import { addWeeks } from "@/lib/services/review/calendar";
import { daysAgo } from "@/test/support/alerts";
import { approvingAll, CLAIMS } from "@/test/support/verdicts";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE, pressByKeyboard } from "./support/pages";
import { ingestVerdicts } from "./support/verdict-log";

const WEEK = weekOf(daysAgo(7));
const day = windowOfWeek(WEEK).to;

test.use({ viewport: PHONE });

test.beforeEach(async ({ product }) => {
  product.write("dissent.yaml", `${CLAIMS}  silent_after: 30d\n`);
  await ingestVerdicts(
    product,
    ...approvingAll(day, { maker: "stamped" }),
    { maker: "dipping", checker: "other", day, approve: 100 },
    { maker: "healthy", day, approve: 90, reject: 10 },
  );
});

test("a whole review on a phone, by keyboard, ends in a sign-off that verifies", async ({ page, product }) => {
  await product.signIn(page);
  const press = (scope, name) => pressByKeyboard(page, scope.getByRole("button", { name, exact: true }));
  const breach = page.getByRole("listitem", { name: "stamped → judge has breached its floor" });
  const dip = page.getByRole("listitem", { name: "dipping → other is under its floor" });
  await expect(breach).toContainText("0 of 600 proposals (0%), against a floor of 4%");
  await expectAccessible(page);

  await press(breach, "Note");
  await page.keyboard.type("Rolled the prompt back");
  await page.reload();
  await press(breach, "Save note");
  await expect(breach.getByRole("blockquote")).toContainText("Rolled the prompt back");
  await press(breach, "Acknowledge");
  await expect(breach.getByRole("button", { name: "Reopen" })).toBeFocused();

  await press(dip, "Snooze");
  await page.keyboard.press("ArrowUp");
  await press(dip, "Snooze it");
  await expect(dip).toContainText(`Snoozed through ${addWeeks(WEEK, 2)}`);

  const signing = page.waitForResponse("**/api/v1/review/sign-off");
  await press(page, `Sign off ${WEEK}`);
  await expect(page.getByText("1 acknowledged, 1 snoozed,")).toBeVisible();
  await expectAccessible(page);

  const { event, checkpoint } = await (await signing).json();
  const [, size] = checkpoint.split("\n");
  expect(Number(size)).toBeGreaterThanOrEqual(event);
  const verified = await product.run(["verify", "--checkpoint", product.write("checkpoint.txt", checkpoint)]);
  expect(verified).toMatchObject({ code: 0, json: { ok: true } });

  await ingestVerdicts(product, { maker: "healthy", day, approve: 50 });
  await page.reload();
  await expect(page.getByRole("row", { name: /Rejected/ })).toHaveText(/healthy → judge.*10 of 100.*10 of 150/);

  const download = page.waitForEvent("download");
  await pressByKeyboard(page, page.getByRole("link", { name: "Markdown" }));
  expect(readFileSync(await (await download).path(), "utf8")).toContain("signed as 10 of 100, now 10 of 150");
});

test("a problem that arrives while the page is open stops the sign-off", async ({ page, product }) => {
  await product.signIn(page);
  await ingestVerdicts(product, ...approvingAll(day, { maker: "late", checker: "third" }));
  await page.getByRole("button", { name: `Sign off ${WEEK}` }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("New data has changed this review");
});

test("an auditor reads the review and is offered nothing that would fail", async ({ page, product }) => {
  const authorization = `Bearer ${await product.key("auditor")}`;
  await page.setExtraHTTPHeaders({ authorization });
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "stamped → judge has breached its floor" })).toBeVisible();
  await expect(page.getByRole("main").locator("button:not([popovertarget])")).toHaveCount(0);

  const { version } = await (await page.request.get("/api/v1/review", { headers: { authorization } })).json();
  const signing = { headers: { authorization }, data: { week: WEEK, version } };
  expect((await page.request.post("/api/v1/review/sign-off", signing)).status()).toBe(403);
});

test("print shows what is folded and hides the controls", async ({ page, product }) => {
  await product.signIn(page);
  const folded = page.getByText("and the alarm opened on");
  const isDrawn = () => folded.evaluate((element) => element.checkVisibility());
  expect(await isDrawn()).toBe(false);
  await page.emulateMedia({ media: "print" });
  expect(await isDrawn()).toBe(true);
  await expect(page.locator("button:not([popovertarget]):visible")).toHaveCount(0);
});
