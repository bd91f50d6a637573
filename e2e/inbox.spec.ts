import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { apiAs, mailConfig } from "@/test/support/gate-api";
import { smtpReceiver } from "@/test/support/receivers";
import { test as base, expect } from "./support/fixtures";
import type { Product } from "./support/product";

const test = base.extend<{ smtp: Awaited<ReturnType<typeof smtpReceiver>>; agent: ReturnType<typeof apiAs> }>({
  smtp: async ({ product }, use) => {
    const smtp = await smtpReceiver();
    product.write("dissent.yaml", mailConfig(smtp.url));
    await use(smtp);
    await smtp.close();
  },
  agent: async ({ product }, use) => use(apiAs(await product.key("agent", "drafter"), () => product.url)),
});

function mail(subject: string, change = {}) {
  return { action_class: "email", recipients: ["ann@example.com"], subject, body: `About ${subject}.`, ...change };
}

/** A shortcut works once the page's script has loaded. */
async function focusWith(page: Page, key: string) {
  await expect(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press(key);
    const button = page.locator(`[aria-keyshortcuts="${key.toUpperCase()}"]`);
    await expect(button).toBeFocused({ timeout: 500 });
    await expect(button).toBeEnabled();
  }).toPass();
}

test("the owner sends, hands over and rejects by keyboard", async ({ page, product, smtp, agent }) => {
  const ids = [];
  for (const subject of ["one", "two", "three"]) ids.push((await agent("drafts", mail(subject))).id);
  await product.signIn(page);
  await page.goto("/inbox");
  const outcome = page.getByRole("main").getByRole("status");

  await focusWith(page, "s");
  expect(smtp.mails).toEqual([]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(outcome).toContainText("Sent.");
  await expect(page.getByRole("heading", { name: "2 waiting" })).toBeVisible();

  await page.keyboard.press("ArrowRight");
  await expect(page.getByText("About two.")).toBeVisible();
  await focusWith(page, "a");
  await page.keyboard.press("Enter");
  await expect(outcome).toContainText("The agent may send it once.");

  await page.keyboard.press("ArrowRight");
  await expect(page.getByText("About three.")).toBeVisible();
  await focusWith(page, "r");
  await page.keyboard.press("Escape");
  await page.keyboard.type("ask Jo first");
  await page.keyboard.press("Enter");
  await expect(outcome).toContainText("Rejected.");

  expect(smtp.mails.map(({ parsed }) => parsed.subject)).toEqual(["one"]);
  expect(await Promise.all(ids.map((id) => agent(`drafts/${id}`)))).toMatchObject([
    { status: "sent" },
    { status: "approved", token: expect.any(String) },
    { status: "rejected", reason: "ask Jo first" },
  ]);
  const { events } = await apiAs(await product.key("auditor"), () => product.url)("events?type=verdict");
  const timed = { data: { maker: "drafter", checker: "owner", latency_ms: expect.any(Number) } };
  expect(events).toMatchObject([timed, timed, timed]);
});

test("prose typed outside the Reason box is a reason, and never approves", async ({ page, product, smtp, agent }) => {
  const prose = ["no, this is wrong", "a bad idea", "Stop this", "as", "ja", "rude remarks", "s s", "ça"];
  await product.signIn(page);
  for (const [index, reason] of prose.entries()) {
    const { id } = await agent("drafts", mail(reason));
    await page.goto(`/inbox?draft=${id}`);
    await focusWith(page, "s");
    await page.keyboard.press("Escape");
    // Playwright has no key for "ç", so it would not go down as one.
    if (reason === "ça") await page.locator("body").dispatchEvent("keydown", { key: "Dead" });
    await page.keyboard.type(reason, { delay: index === 3 ? 1500 : 0 });
    await page.keyboard.press("Enter");
    await expect(page.getByRole("main").getByRole("status")).toContainText("Rejected.");
    expect(await agent(`drafts/${id}`)).toMatchObject({ status: "rejected", reason });
  }
  expect(smtp.mails).toEqual([]);
});

test("an approval can be revoked, and a repeat or a mistyped class is pointed out", async ({
  page,
  product,
  agent,
}) => {
  const { id } = await agent("drafts", mail("one"));
  await product.signIn(page);
  await page.goto("/inbox");
  await focusWith(page, "a");
  await page.keyboard.press("Enter");
  const revoke = page.getByRole("button", { name: "Revoke the approval" });
  await expect(revoke).toBeVisible();
  const { token } = await agent(`drafts/${id}`);
  await revoke.click();
  await expect(page.getByText("The approval was taken back.")).toBeVisible();
  expect(await agent("send", { ...mail("one"), token })).toMatchObject({ reason: "token_revoked" });

  await agent("drafts", mail("one", { action_class: "emial" }));
  await page.goto("/inbox");
  await expect(page.getByText("It was rejected before")).toBeVisible();
  await expect(page.getByText("“emial” has no transport")).toBeVisible();
});

test("a phone shows all that is hashed, as text, and can freeze and send", async ({ page, product, smtp, agent }) => {
  const parts = {
    bcc: [`${"b".repeat(60)}@example.com`],
    from: "billing@example.com",
    body: `Pay\u200Bpal <b>now</b> ${"x".repeat(300)}`,
    html: '<img src="/nothing" onerror="throw 1">',
    attachments: [{ name: "bill\u202Efdp.exe", content_base64: btoa("hello") }],
  };
  await agent("drafts", mail("odd", parts));
  await page.setViewportSize({ width: 390, height: 800 });
  await product.signIn(page);
  await page.goto("/inbox");

  await page.getByText("The exact HTML source").click();
  for (const text of [...parts.bcc, parts.from, "<b>now</b>", parts.html]) {
    await expect(page.getByText(text)).toBeVisible();
  }
  await expect(page.locator("mark")).toHaveText(["U+202E", "U+200B"]);
  const attachment = await page.getByRole("link", { name: "fdp.exe" }).getAttribute("href");
  expect(await (await page.request.get(attachment ?? "")).text()).toBe("hello");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.reload();
    // Axe would wait for ever on the preview, where no script runs.
    expect((await new AxeBuilder({ page }).exclude("iframe").analyze()).violations).toEqual([]);
  }

  await page.getByRole("button", { name: "Freeze sending" }).click();
  await expect(page.getByRole("button", { name: "Lift the freeze" })).toBeVisible();
  await page.getByRole("button", { name: "Approve and send" }).click();
  await expect(page.getByText("sending is frozen, so it has not left")).toBeVisible();
  expect(smtp.mails).toEqual([]);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Lift the freeze" }).click();
  await expect(page.getByRole("button", { name: "Freeze sending" })).toBeVisible();
  await page.getByRole("button", { name: "Send it now" }).click();
  await expect(page.getByText("Sent.", { exact: true })).toBeVisible();
  expect(smtp.mails).toHaveLength(1);
});

test("an auditor reads a draft, with no controls and no token", async ({ page, product, agent }) => {
  const first = await agent("drafts", mail("one"));
  await agent("drafts", mail("two"));
  const owner = apiAs(await product.key("owner"), () => product.url);
  await owner(`drafts/${first.id}/approve`, { content_hash: first.content_hash });
  await page.setExtraHTTPHeaders({ authorization: `Bearer ${await product.key("auditor")}` });

  await page.goto("/inbox");
  await expect(page.getByText("About two.")).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await page.goto(`/inbox?draft=${first.id}`);
  await expect(page.getByText("The agent may send it once.")).toBeVisible();
  expect(await page.content()).not.toContain((await agent(`drafts/${first.id}`)).token);
});

/** Opens the Inbox with a clock that the test can wind on to the page's next look at the queue. */
async function openInbox(page: Page, product: Product) {
  await product.signIn(page);
  await page.clock.install();
  await page.goto("/inbox");
  await expect(page.getByRole("button", { name: "Reject" })).toBeEnabled();
  return () => page.clock.fastForward(16_000);
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("a draft that is edited or decided elsewhere stays on the page, and says so", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  const { id, content_hash } = await agent("drafts", mail("one"));
  await agent("drafts", mail("two"));
  const owner = apiAs(await product.key("owner"), () => product.url);
  const refresh = await openInbox(page, product);

  await owner(`drafts/${id}/edit`, { content_hash, body: "Other words" });
  await button(page, "Approve and send").click();
  await expect(page.getByText("edited elsewhere")).toBeVisible();
  await page.clock.fastForward(1000);
  await expect(button(page, "Approve and send")).toBeDisabled();
  await button(page, "I have read the new text").click();
  await expect(button(page, "Approve and send")).toBeEnabled();

  await owner(`drafts/${id}/reject`, {});
  await agent("send", mail("one", { body: "Other words" }));
  await refresh();
  await expect(page.getByText("decided elsewhere")).toBeVisible();
  await expect(page.getByText("drafter tried to send it anyway.")).toBeVisible();
  await expect(page.getByText("About two.")).toHaveCount(0);
  await page.clock.fastForward(1000);
  await button(page, "Approve and send").click({ force: true });
  expect(smtp.mails).toEqual([]);
});

test("a second press does nothing, however late, and no other button comes under it", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  await product.signIn(page);
  for (const width of [1280, 390]) {
    // The same content each time, so that the second card has a caution.
    const { id } = await agent("drafts", mail("one"));
    await page.setViewportSize({ width, height: 800 });
    await page.goto("/inbox");
    const approve = button(page, "Approve, and let the agent send");
    await approve.click({ trial: true });
    const box = await approve.boundingBox();
    const press = () => page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await press();
    await page.waitForTimeout(300);
    await press();
    await expect(button(page, "Revoke the approval")).toBeEnabled();
    expect(await approve.boundingBox()).toEqual(box);
    await press();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
    expect(await agent(`drafts/${id}`)).toMatchObject({ status: "approved" });
  }
  expect(smtp.mails).toEqual([]);
});

test("a phone edits a draft, loses nothing to a refresh, and sends the new text", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  const original = mail("one", { html: "<p>About one.</p>" });
  const { id } = await agent("drafts", original);
  await page.setViewportSize({ width: 390, height: 800 });
  const refresh = await openInbox(page, product);
  await button(page, "Edit").click();
  const text = page.getByLabel("Text", { exact: true });
  await text.fill("");
  await text.pressSequentially("s a r");
  await expect(page.getByText("The HTML still has the old words.")).toBeVisible();

  await agent("drafts", mail("two"));
  await refresh();
  await expect(page.getByRole("heading", { name: "2 waiting" })).toBeVisible();
  await text.press("ArrowRight");
  await expect(text).toHaveValue("s a r");
  await expect(button(page, "Save the edit")).toBeDisabled();
  await page.reload();
  await expect(text).toHaveValue("s a r");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  expect((await new AxeBuilder({ page }).exclude("iframe").analyze()).violations).toEqual([]);

  await page.getByLabel("Remove the HTML part").check();
  await button(page, "Save the edit").click();
  await button(page, "Approve and send").click();
  await expect(page.getByText("Sent.", { exact: true })).toBeVisible();
  await expect(page.getByText("elsewhere")).toHaveCount(0);
  expect(smtp.mails.map(({ parsed }) => [parsed.text.trim(), parsed.html])).toEqual([["s a r", undefined]]);
  expect(await agent(`drafts/${id}`)).toMatchObject({ edited: true, message: { body: "s a r" } });
});

test("the card shows the checker's no and a revoked key, and approval takes an override", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  product.write("dissent.yaml", mailConfig(smtp.url, "pairs: [{ maker: drafter, checker: judge, guards: dissent }]"));
  const { id, content_hash } = await agent("drafts", mail("one", { proposal: "p1" }));
  const writer = apiAs(await product.key("writer"), () => product.url);
  const about = { at: new Date().toISOString(), maker: "drafter", checker: "judge", proposal: "p1" };
  const yes = { ...about, verdict: "approve", content_hash };
  expect(await agent("events", [yes])).toMatchObject({ code: 403 });
  const logged = await writer("events", [
    { ...yes, content_hash: "0".repeat(64) },
    { ...about, verdict: "reject", content_hash, reason: "Wrong <b>date</b>" },
  ]);
  expect(logged).toMatchObject({ accepted: 2 });
  const owner = apiAs(await product.key("owner"), () => product.url);
  expect(await owner(`drafts/${id}/approve`, { content_hash })).toMatchObject({ code: 409 });
  expect((await owner("drafts")).drafts).toMatchObject([{ proposal: "p1", guards: [{ ruling: "disagreed" }] }]);
  await product.run(["keys", "revoke", "drafter"]);
  await openInbox(page, product);

  for (const text of [
    "Wrong <b>date</b>",
    "This was about other content.",
    "judge turned this message down.",
    "has been revoked",
  ]) {
    await expect(page.getByText(text)).toBeVisible();
  }
  await button(page, "Override and send").click();
  await expect(page.getByText("An override needs a reason.")).toBeVisible();
  await page.getByLabel("Why override the checker?").fill("The date is right");
  await button(page, "Override and send").click();
  await expect(page.getByText("overrode judge: The date is right")).toBeVisible();
  expect(smtp.mails).toHaveLength(1);
});

test("drafts that a freeze held are all listed, and can be approved again once expired", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  product.write("dissent.yaml", mailConfig(smtp.url, "  token_ttl: 2s"));
  const owner = apiAs(await product.key("owner"), () => product.url);
  await owner("freeze", { frozen: true });
  let last = "";
  for (let n = 1; n <= 12; n++) {
    const { id, content_hash } = await agent("drafts", mail(`Mail ${n}`));
    await owner(`drafts/${id}/approve`, { content_hash, send: true });
    last = id;
  }
  await owner("freeze", { frozen: false });
  await expect.poll(async () => (await agent(`drafts/${last}`)).status).toBe("expired");
  await product.signIn(page);
  await page.goto("/inbox");
  await expect(page.getByText("Nothing is waiting")).toHaveCount(0);
  await expect(page.getByRole("link", { name: /^Mail \d+$/ })).toHaveCount(12);

  await page.getByRole("link", { name: "Mail 1", exact: true }).click();
  await button(page, "Approve again and send").click();
  await expect(page.getByText("Sent.", { exact: true })).toBeVisible();
  await expect(page.getByText("frozen")).toHaveCount(0);
  await page.getByRole("link", { name: "Next draft" }).click();
  await expect(page.getByText("About Mail 2.")).toBeVisible();
  await button(page, "Do not send").click();
  await expect(page.getByRole("heading", { name: "10 approved and not sent" })).toBeVisible();
  expect(smtp.mails.map(({ parsed }) => parsed.subject)).toEqual(["Mail 1"]);
});

test("an override from a page that has not shown a no is refused", async ({ page, product, smtp, agent }) => {
  product.write("dissent.yaml", mailConfig(smtp.url, "pairs: [{ maker: drafter, checker: judge, guards: dissent }]"));
  const { content_hash } = await agent("drafts", mail("one"));
  const writer = apiAs(await product.key("writer"), () => product.url);
  await openInbox(page, product);
  await page.getByLabel("Why override the checker?").fill("In a hurry");
  // The no lands after the click, so that the page cannot have refreshed first.
  const no = { at: new Date().toISOString(), maker: "drafter", checker: "judge", verdict: "reject", content_hash };
  await page.route("**/approve", (route) => writer("events", [no]).then(() => route.continue()), { times: 1 });
  await button(page, "Override and send").click();
  await expect(page.getByText("A no from judge has arrived")).toBeVisible();
  await expect(page.getByText("judge turned this message down.")).toBeVisible();
  expect(smtp.mails).toEqual([]);
  await button(page, "Override and send").click();
  await expect(page.getByText("overrode judge: In a hurry")).toBeVisible();
});

test("the card says that its content has left, before and after a rejection", async ({
  page,
  product,
  smtp,
  agent,
}) => {
  const toOwner = mail("one", { recipients: ["me@example.com"] });
  await agent("send", toOwner);
  await agent("drafts", toOwner);
  await openInbox(page, product);
  await expect(page.getByText("It has already left, with no draft")).toBeVisible();
  await button(page, "Reject").click();
  await expect(page.getByText("Rejected, but the same message has already left.")).toBeVisible();
  expect(smtp.mails).toHaveLength(1);
});
