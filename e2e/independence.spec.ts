import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { oneVotePanelStory, sharedContextStory } from "@/seeds/demo/independence-stories";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const YESTERDAY = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);

async function load(product, rows, config) {
  const configFile = product.write("dissent.yaml", config);
  const log = product.write("log.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  expect((await product.run(["ingest", log])).json.accepted).toBe(rows.length);
  return configFile;
}

test("the owner sets up a discovered pair, and the logs contradict the answers", async ({ product, page }) => {
  const configFile = await load(product, sharedContextStory(YESTERDAY).rows, "# Our checks\ntimezone: UTC # for now\n");
  await product.signIn(page);
  await page.goto("/pair/setup?maker=analyst&checker=fact-checker");
  await page.getByLabel("how many does the maker get wrong").fill("7");
  await page.getByLabel("how many does the checker catch").fill("80");
  await expect(page.getByText("5.6%", { exact: true })).toBeVisible();
  await expect(page.getByText("At this pair's 24 verdicts a day.")).toBeVisible();
  await expect(page.getByText(/^\d+ days$/)).toBeVisible();
  await page.getByLabel("Only the proposal").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save to the config file" }).click();

  await page.getByRole("link", { name: /^Context: shared/ }).click();
  const context = page.getByRole("row", { name: /^Context/ });
  await expect(context).toContainText(/shared.*seen.*declared separate/);
  expect(readFileSync(configFile, "utf8")).toMatch(/^# Our checks\ntimezone: UTC # for now\n.*error_rate: 0\.07,/s);
  await expectAccessible(page);
  await context.getByRole("link", { name: "120 events" }).click();
  await expect(page.getByRole("heading", { name: /120 events/ })).toBeVisible();

  await page.goto("/pair/setup?maker=analyst&checker=fact-checker");
  await page.getByLabel("how many does the maker get wrong").fill("1");
  await page.getByLabel("Apply these claims to the past").check();
  await expect(page.getByText("This will be reported as a lowered floor")).toBeVisible();
  await page.getByRole("button", { name: "Save to the config file" }).click();
  await page.waitForURL(/\/pair\?/);
  await page.goto("/config");
  await expect(page.getByText(/^-\s+error_rate: 0.07$/)).toBeVisible();
  await expect(page.getByText("This lowered a floor")).toContainText("analyst → fact-checker");
  await expect(page.getByText("For analyst → fact-checker")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByRole("link", { name: "See the change" }).click();
  await page.getByRole("link", { name: "Change its claims" }).click();
  await expect(page.getByLabel("how many does the maker get wrong")).toHaveValue("1");
});

test("the owner labels the week's sample by keyboard, without seeing a verdict first", async ({ product, page }) => {
  const rows = Array.from({ length: 60 }, (_, n) => ({
    at: `${YESTERDAY}T10:00:00Z`,
    proposal: `note-${n}`,
    maker: "writer",
    checker: "editor",
    verdict: n % 5 === 0 ? "reject" : "approve",
    reason: "A telling reason",
    content: `<b>Draft ${n}</b>`,
  }));
  await load(product, rows, "");
  await product.signIn(page);
  await page.goto("/spot-checks", { waitUntil: "networkidle" });
  await expect(page.getByRole("group", { name: "The proposal" })).toContainText("<b>Draft");
  expect(await page.content()).not.toContain("A telling reason");
  await expectAccessible(page);

  const question = page.getByRole("heading", { name: /good enough to go ahead/ });
  const first = await question.innerText();
  await page.keyboard.press("s");
  await expect(question).not.toHaveText(first);
  for (let done = 1; done <= 10; done++) {
    await expect(page.getByRole("button", { name: "Good", exact: true })).toBeEnabled();
    await page.keyboard.press(done <= 3 ? "b" : "g");
    await expect(page.getByText(`${done} of 10 labelled`)).toBeVisible();
  }
  await expect(page.getByText("A telling reason")).toHaveCount(10);
  await expectAccessible(page);
  expect((await product.run(["report"])).json.pairs[0].labels).toMatchObject({ bad: 3, good: 7 });

  await expect(page.getByRole("link", { name: "Back to the review" })).toHaveAttribute(
    "href",
    /^\/\?week=\d{4}-W\d\d$/,
  );
  await page.getByRole("link", { name: "Draw 10 more" }).click();
  await expect(page.getByText("10 of 20 labelled")).toBeVisible();
});

test("a panel shows its passes on one vote and its joint misses", async ({ product, page }) => {
  const { rows, config } = oneVotePanelStory(YESTERDAY);
  await load(product, rows, stringify(config));
  const [panel] = (await product.run(["report"])).json.panels;
  await product.signIn(page);
  await page.goto("/panels");
  await expect(page.getByText(/The gate let through \d+ proposals by release-agent on too few votes/)).toBeVisible();
  await expectAccessible(page);
  await page.getByText("Missed by all", { exact: true }).locator("..").getByRole("link").click();
  await expect(page.getByRole("heading", { name: new RegExp(`${panel.missed_by_all} events`) })).toBeVisible();
});

test("an auditor sees the pages read-only, and can neither label nor set up", async ({ product, page, request }) => {
  await load(product, sharedContextStory(YESTERDAY).rows, "");
  await product.signIn(page);
  await page.goto("/access");
  await page.getByLabel("Guest's name").fill("audit firm");
  await page.getByRole("button", { name: "Invite" }).click();
  const invitation = await page.locator("pre", { hasText: "/login?token=" }).innerText();
  await page.context().clearCookies();
  await page.goto(invitation);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await page.waitForURL((url) => url.pathname === "/");

  await page.setViewportSize(PHONE);
  await page.goto("/pair/setup?maker=analyst&checker=fact-checker");
  await expect(page.getByLabel("Only the proposal")).toBeDisabled();
  await expect(page.getByRole("button", { name: /Save/ })).toHaveCount(0);
  await expectAccessible(page);
  await page.goto("/spot-checks");
  await expect(page.getByText(/^0 of \d+ labelled/)).toBeVisible();
  await expect(page.getByRole("button", { name: "Good" })).toHaveCount(0);

  const headers = { authorization: `Bearer ${await product.key("auditor")}` };
  const post = async (path, data) => (await request.post(path, { headers, data })).status();
  expect((await request.get("/api/v1/spot-checks", { headers })).status()).toBe(200);
  expect(await post("/api/v1/labels", { proposal: "brief-1000", truth: "bad" })).toBe(403);
  expect(await post("/api/v1/pairs/setup", { maker: "m", checker: "c" })).toBe(403);
});
