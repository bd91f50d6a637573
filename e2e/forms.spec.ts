import type { Locator, Page } from "@playwright/test";
import { DEFAULTS, daysAgo } from "@/test/support/alerts";
import { canaryConfig, libraryText, PAIR } from "@/test/support/canaries";
import { apiAs } from "@/test/support/gate-api";
import { httpReceiver } from "@/test/support/receivers";
import { approvingAll } from "@/test/support/verdicts";
import { expect, test } from "./support/fixtures";
import { expectAccessible } from "./support/pages";
import { ingestVerdicts } from "./support/verdict-log";

const IDLE = { waitUntil: "networkidle" } as const;

/** The bodies that the page posts to a route from now on. */
function postsTo(page: Page, route: string): unknown[] {
  const bodies: unknown[] = [];
  page.on("request", (request) => request.url().endsWith(route) && bodies.push(request.postDataJSON()));
  return bodies;
}

/** Presses a button, and then whatever has its name as soon as the page has been redrawn without it. */
async function pressTwice(button: Locator): Promise<void> {
  await button.evaluate(async (first: HTMLElement) => {
    const name = first.textContent;
    first.click();
    first.click();
    while (first.isConnected) await new Promise(requestAnimationFrame);
    [...document.querySelectorAll("button")].find(({ textContent }) => textContent === name)?.click();
  });
}

async function signInWith(page: Page, link: string): Promise<void> {
  await page.goto(`/login${new URL(link).search}`);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
}

test("an alert's link outlasts signing in, and an ended session takes no typed text with it", async ({
  page,
  context,
  product,
}) => {
  product.write("dissent.yaml", JSON.stringify({ defaults: DEFAULTS }));
  await ingestVerdicts(product, ...approvingAll(daysAgo(2)));
  const [{ id }] = (await product.run(["check"])).json.open;
  await page.goto(`/alerts/${id}`);
  await expect(page.getByText("dissent login")).toBeVisible();
  const tab = await context.newPage();
  await tab.clock.install();
  await product.signIn(tab);
  await expect(tab).toHaveURL(`/alerts/${id}`);

  await tab.waitForLoadState("networkidle");
  const reason = tab.getByLabel("Why (optional)");
  const dismiss = tab.getByRole("button", { name: "Dismiss this alert" });
  await reason.fill("Retired on Friday");
  await apiAs(await product.key("owner"), () => product.url)("session/end-others", {});
  await tab.clock.fastForward(61_000);
  await tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(tab.getByText("This page may be out of date")).toBeVisible();
  await dismiss.click();
  await expect(tab.getByText("Nothing was saved, since this browser is signed out")).toBeVisible();
  await expect(reason).toHaveValue("Retired on Friday");
  await expectAccessible(tab);

  await page.goto("/login?next=//other.invalid/");
  await expect(page.getByText("dissent login")).toBeVisible();
  await product.signIn(page);
  await expect(page).toHaveURL("/");
  await dismiss.click();
  await expect(tab.getByRole("table", { name: "History" })).toContainText("Retired on Friday");
});

test("a second press revokes no second key, no secret is lost, and a revoked guest is sent to the owner", async ({
  page,
  browser,
  product,
}) => {
  await product.signIn(page);
  await page.goto("/access", IDLE);
  for (const name of ["one", "two", "two"]) {
    await page.getByLabel("Key's name").fill(name);
    await page.getByRole("button", { name: "Create key" }).click();
    await expect(page.getByText(`Copy the key for ${name} now`)).toBeVisible();
  }
  await expect(page.getByText('A key named "two" exists')).toBeVisible();
  await expect(page.getByLabel("Key's name")).toHaveValue("two");
  await expect(page.locator("pre", { hasText: "dsk_" })).toHaveCount(2);

  page.on("dialog", (dialog) => dialog.accept());
  const revoked = postsTo(page, "/revoke");
  await pressTwice(page.getByRole("button", { name: "Revoke one" }));
  await expect(page.getByRole("button", { name: "Revoke two" })).toBeEnabled();
  expect(revoked).toHaveLength(1);

  const ended = postsTo(page, "/end-others");
  const endOthers = page.getByRole("button", { name: "Sign out my other browsers" });
  await endOthers.focus();
  await page.keyboard.down("Enter");
  await expect(page.getByText("Your other browsers are signed out.")).toBeVisible();
  await expect(endOthers).toBeEnabled();
  // A key that is already down repeats.
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");

  await page.getByLabel("Guest's name").fill("audit firm");
  await page.getByRole("button", { name: "Invite" }).dblclick();
  const link = await page.locator("pre", { hasText: "/login?token=" }).innerText();
  expect(ended).toHaveLength(1);
  const guest = await (await browser.newContext({ baseURL: product.url })).newPage();
  await signInWith(guest, link);
  await guest.waitForURL("/");
  await guest.goto("/config");
  await expect(guest.getByText("Only the owner can set them")).toBeVisible();
  await page.getByRole("button", { name: "Revoke audit firm" }).click();
  await expect(page.getByText("Nobody is invited.")).toBeVisible();

  await guest.goto("/pairs");
  await expect(guest.getByText("ask the owner for a new one")).toBeVisible();
  await expect(guest.getByText("dissent login")).toBeHidden();
  await expectAccessible(guest);
  await signInWith(guest, link);
  await expect(guest.getByText("This invitation has expired or been revoked. Ask the owner")).toBeVisible();
});

test("a held key labels one proposal, a label given meanwhile stands, and a corrected slip keeps its note", async ({
  page,
  product,
}) => {
  await ingestVerdicts(product, { day: daysAgo(1), approve: 20, reject: 20 });
  const desk = apiAs(await product.key("labeller", "desk"), () => product.url);
  await product.signIn(page);
  await page.goto("/spot-checks", IDLE);
  const good = page.getByRole("button", { name: "Good", exact: true });
  const shown = page.getByRole("heading", { name: /good enough/ }).locator("code");
  const labels = postsTo(page, "/labels");

  await page.getByLabel("Note (optional)").fill("Wrong total");
  await expect(good).toBeEnabled();
  await good.focus();
  await page.keyboard.down("Enter");
  await page.keyboard.down("g");
  await expect(page.getByText("1 of 10 labelled")).toBeVisible();
  await expect(good).toBeEnabled();
  for (const key of ["Enter", "g"]) {
    await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  await page.getByRole("button", { name: /^Change to bad/ }).click();
  await expect(page.getByRole("cell", { name: "bad, by owner: Wrong total" })).toBeVisible();
  expect(labels).toHaveLength(2);

  const proposal = await shown.innerText();
  await desk("labels", { proposal, truth: "bad" });
  await good.click();
  await expect(page.getByText(`the label of "${proposal}" has changed`)).toBeVisible();
  await expect(page.getByRole("cell", { name: "bad, by desk" })).toBeVisible();
  await expect(shown).not.toHaveText(proposal);
});

test("a paused run's counts catch up, any miss can be withdrawn, and a run's message stays with its pair", async ({
  page,
  product,
}) => {
  let release = () => {};
  const held = new Promise<void>((done) => {
    release = done;
  });
  const checker = await httpReceiver(async (response) => {
    if (checker.requests.length > 9) await held;
    response.end(JSON.stringify({ verdict: "approve" }));
  });
  product.write("library.jsonl", libraryText(12, 0));
  const config = JSON.parse(canaryConfig({ via: { http: checker.url } }, { canaries: { concurrency: 1 } }));
  config.pairs.push({ ...config.pairs[0], checker: "second" });
  product.write("dissent.yaml", JSON.stringify(config));
  await product.signIn(page);
  await page.goto(`/canaries?${new URLSearchParams(PAIR)}`, IDLE);
  const row = page.getByRole("row", { name: new RegExp(PAIR.checker) });
  const run = page.getByRole("button", { name: "Run canaries" });

  await run.click();
  await expect(page.getByText("9 of 12 answered")).toBeVisible();
  await expect(run).toBeDisabled();
  await page.getByRole("button", { name: "Pause all" }).click();
  await expect(page.getByText("Canaries are paused")).toHaveCount(1);
  release();
  await expect(page.getByText("10 of 12 answered. The rest wait.")).toBeVisible();
  await expect(row).toContainText("0 of 10");
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(row).toContainText("0 of 12");

  await run.click();
  await expect(page.getByText("No fresh canary is left.")).toBeVisible();
  await page
    .getByRole("row", { name: /second/ })
    .getByRole("link")
    .first()
    .click();
  await expect(page.locator("#pair h2")).toContainText("second");
  await expect(page.getByText("No fresh canary is left.")).toHaveCount(0);

  await row.getByRole("link").first().click();
  await page.getByRole("link", { name: "See all 12" }).click();
  await page
    .getByRole("link", { name: /^#\d+$/ })
    .last()
    .click();
  await page.getByLabel("Unfair?").fill("The fault does not show");
  await page.getByRole("button", { name: "Withdraw" }).click();
  await expect(page.getByText("This canary was withdrawn")).toBeVisible();
  await page.goto("/canaries");
  await expect(row).toContainText("0 of 11");
  await checker.close();
});

test("the config's page says what to do about a gate that is unknown", async ({ page, product }) => {
  product.write("dissent.yaml", JSON.stringify({ pairs: [{ ...PAIR, guards: "mailroom" }] }));
  await product.signIn(page);
  await page.goto("/config");
  await expect(page.getByText(/guard "mailroom".*the built-in gate is dissent/)).toBeVisible();
  await page.getByRole("link", { name: "Find the config file" }).click();
  await expect(page.locator("#file")).toContainText("dissent.yaml");
  await expectAccessible(page);
});
