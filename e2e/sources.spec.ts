import { appendFileSync, readdirSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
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

async function choose(page: Page, file: string, columns: Record<string, string> = {}) {
  await page.goto("/sources");
  await page.getByLabel("Upload a log").setInputFiles(file);
  await pick(page, columns);
}

async function pick(page: Page, columns: Record<string, string>) {
  for (const [field, label] of Object.entries(columns))
    await page.getByLabel(field, { exact: true }).selectOption({ label });
}

async function rejections(product: Product) {
  const { pairs } = (await product.run(["report"])).json;
  return pairs.map(({ checker, verdicts }) => `${checker} ${verdicts.disagreed}/${verdicts.decided}`).sort();
}

test("a sheet is uploaded, mended, uploaded a week longer and corrected, and each row counts once", async ({
  page,
  product,
}) => {
  const sheet = readFileSync("test/vectors/uploads/noid.csv", "utf8");
  const rates = page.getByRole("table", { name: "Rejection rates" });
  await product.signIn(page);
  await choose(page, product.write("week 50.csv", sheet), { maker: "Writer", verdict: "Call" });
  await page.getByLabel("“Good to go” means").selectOption("approve");
  await page.getByLabel("“Nope” means").selectOption("abstain");
  await expect(page.getByText("17 can be loaded")).toBeVisible();
  await page.getByRole("button", { name: "Load the file" }).click();
  await expect(page.getByText("17 events joined the ledger, and 3 rows did not")).toBeVisible();
  expect(await rejections(product)).toEqual(["Kim 0/13"]);

  await page.getByRole("button", { name: "Mend and retry" }).click();
  await page.getByLabel("An empty checker is").fill("Kim");
  await page.getByLabel("“Gd to go” means").selectOption("approve");
  await expect(page.getByText("3 can be loaded")).toBeVisible();
  await page.getByRole("button", { name: "Retry the rows" }).click();
  await expect(page.getByText("20 events joined the ledger.")).toBeVisible();
  expect(await rejections(product)).toEqual(["Kim 0/16"]);

  const week = ["Nope", "Good to go", "Gd to go"].map((call, day) => `2026-12-${14 + day} 9:15,noid-bot,Kim,${call}\n`);
  await choose(page, product.write("week 51.csv", `${sheet.trimEnd()}\n${week.join("")}`));
  await expect(page.getByText("23 can be loaded and 0 would be refused. 20 are already stored.")).toBeVisible();
  await page.getByRole("button", { name: "Load the file" }).click();
  await expect(page.getByText("3 events joined the ledger.")).toBeVisible();
  expect(await rejections(product)).toEqual(["Kim 0/18"]);

  await page.getByRole("button", { name: "Correct the mapping" }).click();
  await page.getByLabel("“Nope” means").selectOption("reject");
  await expect(rates).toContainText("5 of 23");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Correct the rows" }).click();
  await expect(page.getByText("Corrected 5 events in 2 imports")).toBeVisible();
  expect(await rejections(product)).toEqual(["Kim 5/23"]);

  await choose(page, product.write("week 50.csv", sheet));
  await expect(page.getByLabel("“Nope” means")).toHaveValue("reject");
});

test("two judges' sheets with the same columns get a source each, and the page asks whose the next is", async ({
  page,
  product,
}) => {
  const sheet = (...days: number[]) => `at,maker,verdict\n${days.map((day) => `2026-07-0${day},m,fail\n`).join("")}`;
  const checker = page.getByRole("textbox", { name: "The checker of every row" });
  const load = async (rate: string) => {
    await expect(page.getByRole("table", { name: "Rejection rates" })).toContainText(rate);
    await page.getByRole("button", { name: "Load the file" }).click();
    await expect(page.getByText("joined the ledger")).toBeVisible();
  };
  await product.signIn(page);
  await choose(page, product.write("kim.csv", sheet(1)), { checker: "The same for every row…" });
  await checker.fill("Kim");
  await load("Kim");
  await page.goBack();
  await expect(page.getByRole("table", { name: "Imports" })).toContainText("kim.csv");

  await choose(page, product.write("lee.csv", sheet(1)));
  await checker.fill("Lee");
  await load("Lee");

  await choose(page, product.write("kim2.csv", sheet(1, 2)));
  await expect(page.getByText("Several sources have these columns")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "kim.csv" }).click();
  await load("Kim");
  await expect(page.getByRole("heading", { name: "kim2.csv" })).toBeVisible();
  expect(await rejections(product)).toEqual(["Kim 2/2", "Lee 1/1"]);
});

test("a wide sheet in another encoding and zone, a nested log and a column of flags load by pickers", async ({
  page,
  product,
}) => {
  const rates = page.getByRole("table", { name: "Rejection rates" });
  const load = async (rate: string, events: number) => {
    await expect(rates).toContainText(rate);
    await expect(page.getByRole("button", { name: "Load the file" })).toBeEnabled();
    await page.getByRole("button", { name: "Load the file" }).click();
    await expect(page.getByText(`${events} events joined the ledger.`)).toBeVisible();
  };
  await product.signIn(page);
  const wide = "at,maker,Zoë,José\n2026-07-01 09:00,m,pass,fail\n2026-07-02 09:00,m,pass,pass\n";
  await choose(page, product.write("wide.csv", Buffer.from(wide, "latin1")));
  await page.getByLabel("Encoding").selectOption("windows-1252");
  for (const name of ["Zoë", "José"]) await page.getByRole("checkbox", { name }).check();
  await page.getByText("Scores, dates, encoding").click();
  await page.getByLabel("Times with no zone are in").selectOption("Asia/Tokyo");
  await expect(page.locator('time[datetime="2026-07-01T00:00:00.000Z"]').first()).toBeVisible();
  await load("1 of 2", 4);

  const judges = [
    { name: "a", says: "pass" },
    { name: "b", says: "fail" },
  ];
  const nested = product.write("nested.jsonl", JSON.stringify({ at: "2026-07-01", maker: "m", judges }));
  await choose(page, nested, { checker: "judges.*.name", verdict: "judges.*.says" });
  await load("1 of 1", 2);

  await choose(page, "test/vectors/uploads/flag.csv", { maker: "Writer", verdict: "Problem found?" });
  await expect(page.getByLabel("“Yes” means")).toHaveValue("approve");
  await expect(rates).toContainText("16 of 20");
  await expect(page.getByText("Left unread: Ref.")).toBeVisible();
  await page.getByLabel("“Yes” means").selectOption("reject");
  await page.getByLabel("“No” means").selectOption("approve");
  await load("4 of 20", 20);
  expect(await rejections(product)).toEqual(["José 1/2", "Kim 4/20", "Zoë 0/2", "a 0/1", "b 1/1"]);
});

test("an edit of a source's mapping in the config corrects its stored rows with one click", async ({
  page,
  product,
}) => {
  product.write("dissent.yaml", "sources:\n  app: {}\n");
  await product.run(["ingest", product.write("app.log", verdicts(3)), "--source", "app"]);
  product.write("dissent.yaml", "sources:\n  app: { words: { approve: reject } }\n");
  await product.signIn(page);
  await page.goto("/sources");
  await page.getByRole("button", { name: "Correct the stored rows" }).click();
  await expect(page.getByText("Corrected 3 events in 1 import")).toBeVisible();
  await expect(page.getByText("has changed")).toBeHidden();
  expect(await rejections(product)).toEqual(["c 3/3"]);
});

test("a large upload is previewed whole, loaded and corrected in the background", async ({ page, product }) => {
  await product.signIn(page);
  await page.goto("/sources");
  const log = verdicts(29_999) + verdicts(1, 29_999).replace("approve", "Late");
  await page.getByLabel("Upload a log").setInputFiles(product.write("big.jsonl.gz", gzipSync(log)));
  await page.getByLabel("“Late” means").selectOption("reject", { timeout: 30_000 });
  await expect(page.getByRole("table", { name: "Rejection rates" })).toContainText("1 of 30,000", { timeout: 30_000 });
  await page.getByRole("button", { name: "Load the file" }).click();
  await expect(page.getByText("30,000 events joined the ledger")).toBeVisible({ timeout: 60_000 });
  const headers = { authorization: `Bearer ${await product.key("owner")}` };
  const body = JSON.stringify({ source: "big.jsonl.gz", mapping: { words: { Late: "approve" } } });
  const corrected = await fetch(`${product.url}/api/v1/sources/remap`, { method: "POST", headers, body });
  expect(await corrected.json()).toMatchObject({ corrected: 1, accepted: 0, removed: 0 });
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
  await expect(page.getByText("Rows held from a new key: second")).toBeVisible();
  await expectAccessible(page);
  expect(await counted()).toBe(1);
  await page.getByRole("button", { name: "Accept second" }).click();
  await expect(page.getByText("Rows held from a new key: second")).toBeHidden();
  expect(await counted()).toBe(2);
});
