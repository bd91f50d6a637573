import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const YESTERDAY = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
const PAIR = "maker=writer&checker=editor";
const SAVE = { name: "Save to the config file" };

/** 200 proposals, of which the first 50 are bad. The editor catches 45. */
async function load(product, { labelled }) {
  const rows = Array.from({ length: 200 }, (_, n) => ({
    at: `${YESTERDAY}T10:00:00Z`,
    proposal: `note-${n}`,
    maker: "writer",
    checker: "editor",
    verdict: n < 45 ? "reject" : "approve",
    reason: "A telling reason",
    input: `Question ${n}`,
    content: `<b>Draft ${n}</b>`,
    ...(labelled && { truth: n < 50 ? "bad" : "good" }),
  }));
  const log = product.write("log.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  expect((await product.run(["ingest", log])).code).toBe(0);
}

test("the owner takes the measured claims, and neither Back nor a second tab undoes a save", async ({
  product,
  page,
  context,
}) => {
  await load(product, { labelled: true });
  const configFile = product.write("dissent.yaml", "timezone: UTC\n");
  const saved = () => parse(readFileSync(configFile, "utf8")).pairs[0];
  const save = async (tab) => {
    await tab.getByRole("button", SAVE).click();
    await tab.waitForURL(/\/pair\?/);
  };
  await product.signIn(page);
  const [second, third] = [await context.newPage(), await context.newPage()];
  for (const tab of [page, second, third]) await tab.goto(`/pair/setup?${PAIR}`, { waitUntil: "networkidle" });

  await page.getByRole("button", { name: "Use these claims" }).click();
  await expect(page.getByLabel("how many does the checker catch")).toHaveValue("78");
  await page.getByLabel("Only the proposal").check();
  await expectAccessible(page);
  await save(page);
  await expect(page.locator("[data-state=untested]")).toBeVisible();
  await expect(page.locator("#account")).toContainText("only later canaries and labels can support them");
  const claims = [{ from: expect.any(String), error_rate: 0.19, catch_rate: 0.78 }];

  await page.goBack();
  await expect(page.getByLabel("how many does the checker catch")).toHaveValue("78");
  await page.getByLabel("Find faults").check();
  await save(page);
  await second.getByLabel("The work itself").check();
  await save(second);
  await third.getByLabel("The maker's whole conversation").check();
  await third.getByRole("button", SAVE).click();
  await expect(third.getByText("has changed since this page was opened")).toBeVisible();
  expect(saved()).toMatchObject({ claims, sees: "proposal", goal: "find_faults", checks: "artifact" });

  await third.reload({ waitUntil: "networkidle" });
  await third.getByRole("group", { name: "What is the checker shown?" }).getByLabel("I do not know").check();
  await save(third);
  expect(Object.keys(saved()).sort()).toEqual(["checker", "checks", "claims", "goal", "maker"]);
});

test("the first run leads to default claims, which are set in the browser", async ({ product, page }) => {
  await product.signIn(page);
  await page.getByRole("link", { name: "Set default claims" }).click();
  await page.getByLabel("how many does the maker get wrong").fill("5");
  for (const [typed, floor] of [
    ["80", "4%"],
    ["90", "4.5%"],
  ]) {
    await page.getByLabel("how many does the checker catch").fill(typed);
    await page.getByRole("button", SAVE).click();
    await expect(page.getByText(`Saved. The default floor is ${floor}.`)).toBeVisible();
  }
  await expectAccessible(page);
  await load(product, { labelled: false });
  expect((await product.run(["report"])).json.pairs[0].claims).toEqual({ error_rate: 0.05, catch_rate: 0.9 });

  await page.goto(`/pair/setup?${PAIR}`);
  await expect(page.getByText("dissent canary run --maker writer --checker editor")).toBeVisible();
  await page.getByRole("link", { name: "Label spot checks" }).click();
  await expect(page.getByText("0 of 20 labelled")).toBeVisible();
});

test("a labeller's day: invited, labelling blind, and then seen by the owner", async ({ product, page, browser }) => {
  await load(product, { labelled: false });
  await product.signIn(page);
  await page.goto("/access", { waitUntil: "networkidle" });
  await page.getByLabel("Guest's name").fill("support desk");
  await page.getByLabel("Invite as").selectOption("labeller");
  await page.getByRole("button", { name: "Invite" }).click();
  const invitation = await page.locator("pre", { hasText: "/login?token=" }).innerText();

  const guest = await (await browser.newContext({ baseURL: product.url, viewport: PHONE })).newPage();
  await guest.goto(invitation);
  await guest.getByRole("button", { name: "Sign in", exact: true }).click();
  await guest.waitForURL("/spot-checks");
  await expect(guest.getByRole("group", { name: "The input" })).toContainText("Question");
  await expect(guest.getByRole("navigation")).toHaveCount(0);
  const bad = guest.getByRole("button", { name: "Bad", exact: true });
  await expect(bad).toBeEnabled();
  await expectAccessible(guest);

  // The note holds every shortcut's letter. The second press comes once the next proposal is on show.
  await guest.getByLabel("Note (optional)").pressSequentially("gives a bad sum");
  await bad.evaluate(async (button: HTMLElement) => {
    button.click();
    while (!document.body.textContent.includes("1 of 10 labelled")) await new Promise(requestAnimationFrame);
    button.click();
  });
  await expect(bad).toBeEnabled();
  await expect(guest.getByText("1 of 10 labelled")).toBeVisible();
  await expect(guest.getByLabel("Note (optional)")).toHaveValue("");
  for (let done = 2; done <= 10; done++) {
    await guest.getByLabel("Note (optional)").fill("Wrong total");
    await bad.click();
    await expect(guest.getByText(`${done} of 10 labelled`)).toBeVisible();
  }

  await guest.goto("/pairs");
  await expect(guest).toHaveURL("/spot-checks");
  await expect(guest.getByText("gives a bad sum")).toBeVisible();
  expect(await guest.content()).not.toMatch(/A telling reason|editor|What the labels show|\/evidence/);
  await expectAccessible(guest);
  await guest.getByRole("button", { name: "Sign out" }).click();
  await guest.waitForURL("/login");

  await page.goto(`/pair?${PAIR}&tab=misses`);
  const misses = page.locator("#misses");
  await expect(misses.getByText("labelled by support desk")).toHaveCount(5);
  await expect(misses.getByText("The checker said: “A telling reason”")).toHaveCount(5);
  await expect(misses.getByText("Wrong total").first()).toBeVisible();
  await misses.getByText("What it was shown").first().click();
  await expect(misses.getByRole("group", { name: "The input" }).first()).toContainText("Question");
  await expect(misses.getByRole("group", { name: "The proposal" }).first()).toContainText("<b>Draft");
  await expectAccessible(page);
  await misses.getByRole("link", { name: "See all 5" }).click();
  await expect(page.getByRole("heading", { name: /5 events/ })).toBeVisible();
});
