import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { dissent, removeDir, tempDir } from "../test/support/cli";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const HOSTILE = "<!channel> <img src=x onerror=alert(1)> =1+1";

async function loadRubberStamp(product) {
  product.write("dissent.yaml", "defaults: {claims: {error_rate: 0.1, catch_rate: 0.8}}");
  const rows = Array.from({ length: 1400 }, (_, index) => ({
    at: new Date().toISOString(),
    maker: "drafter",
    checker: HOSTILE,
    proposal: `mail-${index}`,
    verdict: index < 3 ? "reject" : "approve",
    reason: index < 3 ? `wrong amount in invoice ${index}` : "fine",
  }));
  const log = product.write("judge.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  expect((await product.run(["ingest", log])).json.accepted).toBe(1400);
}

async function invite(page, product) {
  await product.signIn(page);
  await page.goto("/access");
  await page.getByLabel("Guest's name").fill("audit firm");
  await page.getByRole("button", { name: "Invite" }).click();
  return page.locator("pre", { hasText: "/login?token=" }).innerText();
}

test("an auditor goes from a number to its events to a verified bundle, and can change nothing", async ({
  page: owner,
  browser,
  product,
}) => {
  await loadRubberStamp(product);
  const link = await invite(owner, product);
  const page = await (await browser.newContext({ baseURL: product.url })).newPage();
  await page.goto(link);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();

  await page.locator('main a[href*="counted=disagreed"]').first().click();
  await expect(page.getByRole("heading", { name: "3 events" })).toBeVisible();
  await expect(page.getByRole("row").filter({ hasText: HOSTILE })).toHaveCount(3);
  await expect(page.locator("main img")).toHaveCount(0);

  await page.getByRole("link", { name: "Proofs and bundles" }).click();
  const key = (await page.locator("pre", { hasText: "--key" }).innerText()).split(" ").at(-1);
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download bundle" }).click();
  const elsewhere = tempDir();
  const verified = await dissent(elsewhere, ["verify", await (await downloading).path(), "--key", key]);
  removeDir(elsewhere);
  expect([verified.code, verified.json.problems]).toEqual([0, []]);

  await page.goto("/evidence?q=invoice+1");
  await page.getByRole("link", { name: /^#\d+$/ }).click();
  await expect(page.getByRole("link", { name: "judge.jsonl" })).toBeVisible();
  await expect(page.getByText(/It is unchanged since a checkpoint signed it/)).toBeVisible();

  for (const path of ["/access", "/evidence/trail"]) {
    await page.goto(path);
    await expect(
      page.getByRole("button", { name: /Invite|Create key|Revoke|Sign a checkpoint|Verify now/ }),
    ).toHaveCount(0);
  }
  const freeze = () =>
    fetch("/api/v1/freeze", { method: "POST", body: '{"frozen":true}' }).then(({ status }) => status);
  expect(await page.evaluate(freeze)).toBe(403);

  await owner.goto("/evidence?key=audit+firm");
  await expect(owner.locator("tbody tr")).toContainText(["checkpoint", "export", "login"]);
  await owner.goto("/access");
  owner.once("dialog", (dialog) => dialog.accept());
  await owner.getByRole("button", { name: "Revoke audit firm" }).click();
  await expect(owner.getByText("Nobody is invited.")).toBeVisible();
  await page.goto("/evidence");
  await expect(page).toHaveURL(/\/login/);
});

test("the evidence pages filter, sample and tell a story, on a phone", async ({ page, product }) => {
  await loadRubberStamp(product);
  await product.signIn(page);
  await page.setViewportSize(PHONE);

  await page.goto("/evidence");
  await page.getByText("Filters", { exact: true }).click();
  await page.getByLabel("Verdict").selectOption("approve");
  await page.getByRole("button", { name: "Apply filters" }).click();
  await expect(page.getByRole("heading", { name: "1,397 events" })).toBeVisible();
  await page.getByText("Draw a random sample").click();
  await page.getByLabel(/^Seed/).fill("march");
  await page.getByRole("button", { name: "Draw" }).click();
  await expect(page.getByRole("heading", { name: "A random 25 of 1,397 events" })).toBeVisible();
  await expectAccessible(page);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "CSV" }).click();
  const rows = parse(readFileSync(await (await downloading).path()), { bom: true, columns: true });
  await expect(page.getByRole("link", { name: /^#\d+$/ })).toHaveText(rows.map(({ seq }) => `#${seq}`));
  expect(rows[0].sample_seed).toBe("march");

  const headers = { authorization: `Bearer ${await product.key("auditor")}` };
  for (const route of ["events/export", "bundle"])
    expect((await fetch(`${product.url}/api/v1/${route}`, { method: "HEAD", headers })).status).toBe(200);
  const exports = await fetch(`${product.url}/api/v1/events/count?type=export`, { headers });
  expect((await exports.json()).count).toBe(1);

  await page.getByLabel(/^What became of it/).fill("mail-2");
  await page.getByRole("button", { name: "Look up" }).click();
  await expect(page.getByText("wrong amount in invoice 2")).toBeVisible();
  await expectAccessible(page);

  await page.goto("/evidence?makr=drafter");
  await expect(page.getByText(/Unrecognized key: "makr"/)).toBeVisible();
  await page.goto("/evidence/trail?from=2026-03-02&to=2026-03-01");
  await page.getByRole("button", { name: "Download bundle" }).click();
  await expect(page.locator("main").getByRole("alert")).toContainText("The window ends (2026-03-01) before it starts");
  await page.getByRole("button", { name: "Verify now" }).click();
  await expect(page.getByText(/^Verified 1,4\d\d events/)).toBeVisible({ timeout: 60_000 });
  await expectAccessible(page);
});
