import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { apiAs, mailConfig } from "@/test/support/gate-api";
import { attached, calendarText, LUNCH } from "@/test/support/invites";
import { mcpClient } from "@/test/support/mcp";
import { smtpReceiver } from "@/test/support/receivers";
import { test as base, expect } from "./support/fixtures";

const test = base.extend<{ smtp: Awaited<ReturnType<typeof smtpReceiver>>; agent: ReturnType<typeof apiAs> }>({
  smtp: async ({ product }, use) => {
    const smtp = await smtpReceiver();
    product.write("dissent.yaml", mailConfig(smtp.url));
    await use(smtp);
    await smtp.close();
  },
  agent: async ({ product, smtp: _smtp }, use) => use(apiAs(await product.key("agent", "drafter"), () => product.url)),
});
test.use({ viewport: { width: 390, height: 800 } });

const mail = {
  action_class: "email",
  recipients: ["Ann Lee <ann@example.com>"],
  subject: "Re: Lunch",
  body: "Fridya?",
};

test("the preview of HTML runs nothing and fetches nothing", async ({ page, product, agent, context }) => {
  let connections = 0;
  const counter = createServer((_request, response) => response.end()).on("connection", () => connections++);
  await once(counter.listen(0, "127.0.0.1"), "listening");
  const at = `http://127.0.0.1:${(counter.address() as AddressInfo).port}`;
  const html = `<html><head><base href="${at}/"><link rel="preconnect" href="${at}"><link rel="stylesheet" href="${at}/sheet">
    <style>@import "${at}/import"; @font-face { font-family: f; src: url(${at}/font) } h1 { font-family: f; color: rgb(0, 128, 0) }</style>
    </head><body background="${at}/body" onload="top.ran = true"><h1 style="background: url(${at}/style)">Big news</h1>
    <p><a href="${at}/link" ping="${at}/ping">https://bank.example.com</a></p><p style="background: url(/from-the-mail)">More</p>
    <p hidden>One</p><p style="font-size: 0">Two</p><p style="opacity: 0">Three</p><p style="text-indent: -999px">Four</p>
    <img src="${at}/pixel" srcset="${at}/set 2x" alt="Logo" onerror="top.ran = true"><img src="/from-the-mail" name="createElement">
    <script>top.ran = true; fetch("${at}/script")</script><iframe src="${at}/frame"></iframe><video poster="${at}/poster"></video>
    <svg onload="top.ran = true"><image href="${at}/svg"/></svg><object data="${at}/object"></object>
    <form action="${at}/form"><input name="attributes"><button>Go</button></form><!--[if mso]>Other words<![endif]-->
    <meta http-equiv="refresh" content="2; url=${at}/refresh"></body></html>`;
  await agent("drafts", { ...mail, html });
  const ownRequests: string[] = [];
  page.on("response", (response) => ownRequests.push(response.url()));
  await product.signIn(page);
  await page.goto("/inbox");

  const preview = page.frameLocator("iframe");
  await expect(preview.getByRole("heading", { name: "Big news" })).toHaveCSS("color", "rgb(0, 128, 0)");
  await preview.getByText("https://bank.example.com").click();
  await expect(page.getByText("The preview leaves out")).toContainText(/<script>.*Outlook/);
  await expect(page.getByText("words that its styles hide").locator("+ div")).toHaveText("One Two Three Four");
  await page.getByText("and where each leads").click();
  await expect(page.getByRole("listitem").filter({ hasText: "bank.example.com" })).toContainText(`${at}/link`);
  await page.getByText("The exact HTML source").click();
  await expect(page.getByText(html)).toBeVisible();
  await page.waitForLoadState("networkidle");
  await expect(preview.getByText("Big news")).toBeVisible();
  expect(await page.evaluate(() => ["ran" in window, document.documentElement.scrollWidth])).toEqual([false, 390]);
  expect([connections, ownRequests.filter((url) => url.includes("from-the-mail"))]).toEqual([0, []]);

  // The same HTML on a page of its own shows that the counter counts.
  await (await context.newPage()).setContent(html, { waitUntil: "commit" });
  await expect.poll(() => connections).toBeGreaterThan(0);
  counter.close().closeAllConnections();
});

test("a card shows real addresses, the agent's note and what an invite says", async ({ page, product, agent }) => {
  const series = [...LUNCH, "RRULE:FREQ=WEEKLY;BYDAY=FR"];
  const attachments = [attached(calendarText([series, ["SUMMARY:Tea", "STATUS:CANCELLED"]])), attached("?", "odd.ics")];
  const thread = { reply_to: "desk@example.org", in_reply_to: "one@example.com" };
  await agent("drafts", { ...mail, ...thread, attachments, note: "Already <b>checked</b>" });
  await product.signIn(page);
  await page.goto("/inbox");

  const shown = (term: string) => page.locator(`dt:text-is("${term}") + dd`).first();
  await expect(page.getByRole("figure")).toContainText(/Nobody has checked it.*Already <b>checked<\/b>/);
  await expect(shown("To")).toHaveText("ann@example.com named Ann Lee");
  await expect(shown("Replies go to")).toHaveText(thread.reply_to);
  await expect(shown("In reply to")).toHaveText("<one@example.com>");
  await expect(page.getByRole("heading", { name: "Calendar invite, with 2 events" })).toBeVisible();
  await expect(shown("Starts")).toContainText("Fri 9 Jul 2027, 12:30 Europe/Berlin (UTC+2)");
  await expect(shown("Place")).toHaveText("Café Süd, upstairs");
  await expect(shown("Repeats")).toHaveText("Every week on Friday, with no end");
  await expect(page.getByText("Not a recipient").locator("..")).toContainText("other@example.org");
  await expect(page.getByText("Cancelled", { exact: true })).toBeVisible();
  await expect(page.getByText("The calendar file odd.ics cannot be read")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("an MCP client proposes a mail, the owner edits and approves it, and it arrives once", async ({
  page,
  product,
  smtp,
}) => {
  const key = await product.key("agent", "claude-code");
  const { client, call, errors } = await mcpClient(["mcp", "--url", product.url], { DISSENT_KEY: key });
  const { id } = await call("propose", { ...mail, in_reply_to: "<one@example.com>" });
  await product.signIn(page);
  await page.goto("/inbox");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await button("Edit").click();
  await page.getByLabel("Text", { exact: true }).fill("Friday?");
  await button("Save the edit").click();
  await button("Approve, and let the agent send").click();
  await expect(page.getByText("The agent may send it once.")).toBeVisible();
  expect(smtp.mails).toEqual([]);

  expect(await call("check", { id })).toMatchObject({ status: "approved", edited: true, message: { body: "Friday?" } });
  expect(await call("send", { id })).toMatchObject({ outcome: "sent" });
  expect((await call("send", { id })).error).toContain("this one is sent");
  expect(smtp.mails.map(({ parsed }) => [parsed.text?.trim(), parsed.inReplyTo])).toEqual([
    ["Friday?", "<one@example.com>"],
  ]);
  await client.close();
  expect(errors).toEqual([]);
});
