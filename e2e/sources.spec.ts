import { appendFileSync, readdirSync, renameSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/fixtures";
import { expectAccessible } from "./support/pages";
import type { Product } from "./support/product";

const MIB = 1024 * 1024;

function verdicts(count: number, from = 0) {
  const row = (index: number) => ({ at: 1_750_000_000 + index, maker: "m", checker: "c", verdict: "approve" });
  return Array.from({ length: count }, (_, index) => `${JSON.stringify(row(from + index))}\n`).join("");
}

async function decided(product: Product) {
  return (await product.run(["report"])).json.pairs[0]?.verdicts.decided ?? 0;
}

async function poster(product: Product) {
  const headers = { authorization: `Bearer ${await product.key("writer")}` };
  return (body: string | Buffer) =>
    fetch(`${product.url}/api/v1/events`, { method: "POST", headers, body: body as string });
}

test("a spreadsheet is uploaded, mapped, mended and retracted", async ({ page, product }) => {
  const rows = [
    "Reviews in March;;;",
    "Date;Agent;Who checked;Decision",
    "25/03/2026;drafter;<b>judge</b>;approved",
    "04/03/2026;drafter;<b>judge</b>;approved",
    "04/03/2026;drafter;<b>judge</b>;Ship it",
    "05/03/2026;drafter;<b>judge</b>;rejected",
  ];
  await product.signIn(page);
  await page.goto("/sources");
  await page.getByLabel("Upload a log").setInputFiles(product.write("march.csv", rows.join("\r\n")));
  await page.getByLabel("Each row is a").selectOption("verdict");
  await page.getByLabel("maker", { exact: true }).selectOption({ label: "Agent" });
  await page.getByLabel("checker", { exact: true }).selectOption({ label: "Who checked" });
  await page.getByLabel("verdict", { exact: true }).selectOption({ label: "Decision" });
  await expect(page.getByText("3 can be loaded")).toBeVisible();
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("<b>judge</b>");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await decided(product)).toBe(0);

  await page.getByRole("button", { name: "Load the file" }).click();
  await expect(page.getByText("3 events joined the ledger")).toBeVisible();
  await expect(page.getByRole("table", { name: "Refused rows" })).toContainText('"Ship it" is none of');

  await page.getByRole("button", { name: "Mend and retry" }).click();
  await page.getByLabel("“Ship it” means").selectOption("approve");
  await expect(page.getByText("1 can be loaded")).toBeVisible();
  await page.getByRole("button", { name: "Retry the rows" }).click();
  await expect(page.getByText("4 events joined the ledger")).toBeVisible();
  expect(await decided(product)).toBe(4);

  await page.getByLabel("Reason").fill("The wrong month");
  await page.getByRole("button", { name: "Retract this import" }).click();
  await expect(page.getByText("The wrong month")).toBeVisible();
  expect(await decided(product)).toBe(0);
  expect(readdirSync(path.join(product.dataDir, "incoming"))).toEqual([]);
});

test("a large upload loads in the background", async ({ page, product }) => {
  await product.signIn(page);
  await page.goto("/sources");
  await page.getByLabel("Upload a log").setInputFiles(product.write("big.jsonl.gz", gzipSync(verdicts(30_000))));
  await expect(page.getByText("Of the first 2,000 rows")).toBeVisible();
  await page.getByRole("button", { name: "Load the file" }).click();
  await expect(page.getByText("30,000 events joined the ledger")).toBeVisible({ timeout: 60_000 });
});

test("what was answered 2xx survives a crash, and a body past the limit stores nothing", async ({ product }) => {
  const post = await poster(product);
  expect(await (await post(`${verdicts(2)}{"torn`)).json()).toMatchObject({ accepted: 2, refused: 1 });
  expect((await post('{"maker":"m"}')).status).toBe(422);
  expect(await (await post(gzipSync(verdicts(20_000)))).json()).toMatchObject({ accepted: 19_998, duplicate: 2 });

  const padded = Buffer.concat([Buffer.from(verdicts(5, 50_000)), Buffer.alloc(65 * MIB, "\n")]);
  const bomb = await post(gzipSync(padded));
  expect([bomb.status, (await bomb.json()).error]).toEqual([413, expect.stringContaining("64 MiB")]);

  await product.server.kill();
  expect(await decided(product)).toBe(20_000);
});

test("a followed file is read through a rotation and a restart", async ({ page, product }) => {
  const log = product.write("app.log", verdicts(3));
  product.write("dissent.yaml", "sources:\n  app: { follow: app.log }\n");
  await expect.poll(() => decided(product), { timeout: 30_000 }).toBe(3);
  await product.server.stop();
  appendFileSync(log, verdicts(2, 3));
  renameSync(log, `${log}.1`);
  product.write("app.log", verdicts(4, 5));
  await product.restart();
  await expect.poll(() => decided(product), { timeout: 30_000 }).toBe(9);
  await product.signIn(page);
  await page.goto("/sources");
  await expect(page.getByRole("table", { name: "Sources" })).toContainText("Follows app.log");
});

test("a second key's rows count only once the owner accepts it", async ({ page, product, request }) => {
  for (const [name, verdict] of [
    ["first", "approve"],
    ["second", "reject"],
  ]) {
    const headers = { authorization: `Bearer ${await product.key("writer", name)}` };
    const data = { at: "2025-06-09", maker: "drafter", checker: "judge", proposal: name, verdict };
    expect((await request.post("/api/v1/events", { headers, data })).status()).toBe(200);
  }
  const counted = async () => (await product.run(["report"])).json.pairs[0].verdicts.decided;
  await product.signIn(page);
  await page.goto("/sources");
  await expect(page.getByText("New writer: second")).toBeVisible();
  await expectAccessible(page);
  expect(await counted()).toBe(1);
  await page.getByRole("button", { name: "Accept second" }).click();
  await expect(page.getByText("New writer: second")).toBeHidden();
  expect(await counted()).toBe(2);
});
