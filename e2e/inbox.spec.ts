import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { apiAs, mailConfig } from "@/test/support/gate-api";
import { smtpReceiver } from "@/test/support/receivers";
import { test as base, expect } from "./support/fixtures";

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
    await expect(page.locator(`[aria-keyshortcuts="${key.toUpperCase()}"]`)).toBeFocused({ timeout: 500 });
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
  await expect(page.getByText("The gate did not send it.")).toBeVisible();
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
