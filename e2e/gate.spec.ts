import path from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { GATE_STORY_SETTINGS, mailGateRows, OWNER_ADDRESS } from "@/seeds/demo/gate-stories";
import { expect, test } from "./support/fixtures";

const HOSTILE = `<img src=x onerror=alert(1)> ${"long".repeat(40)}`;

async function loadStory(product) {
  const { log, sent } = mailGateRows("2026-09-27");
  const allowed = log.findLast(({ reason }) => reason === "approved");
  const stray = {
    type: "send",
    at: "2026-09-27T05:30:00Z",
    message_id: "x",
    recipients: ["a@b.example"],
    subject: HOSTILE,
  };
  const rows = [...log, ...sent, { ...allowed, id: "replay", reason: undefined }, stray];
  product.write("dissent.yaml", JSON.stringify({ ...GATE_STORY_SETTINGS, gate: { owner_addresses: [OWNER_ADDRESS] } }));
  const file = product.write("gate.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  expect((await product.run(["ingest", file])).json.refused).toBe(0);
  return allowed.token_id;
}

async function expectUsable(page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
}

test("the owner sees a replay and a weekly script, and sets the script's mail aside on the record", async ({
  page,
  product,
}) => {
  const token = await loadStory(product);
  await product.signIn(page);
  await page.goto("/gate");
  const script = page.getByText(/has left without passing mail-gate every 7 days .* 12 times/);
  await expect(script).toBeVisible();
  await expect(page.getByRole("heading", { level: 2 }).first()).toContainText("Messages left that should not have");
  await expect(page.getByRole("table", { name: "Log tests" })).toBeHidden();
  await page.getByText("What the logs were tested for").click();
  await page.getByText("Approvals, and what became of each").click();
  await expect(page.getByRole("row", { name: /No approval was used twice/ })).toContainText("Failed");
  await expect(page.getByRole("row", { name: /Nothing left during a freeze/ })).toContainText("Passed");
  const firstToken = page.getByRole("table", { name: "Approvals" }).getByRole("row").nth(1);
  await expect(firstToken).toContainText(new RegExp(`${token}.*approved.*allowed.*${titleOf("token_replayed")}`));
  await expect(page.locator(".recharts-bar-rectangle").first()).toBeAttached();

  await page
    .getByRole("row", { name: /Allowed none given/ })
    .getByRole("link")
    .click();
  await expect(page.getByRole("link", { name: /^#\d+$/ })).toHaveCount(1);
  await page.goBack();
  await page.getByRole("link", { name: "See 12 events" }).click();
  await expect(page.getByRole("row", { name: /Pipeline update/ })).toHaveCount(12);
  await page.goBack();

  page.on("dialog", (dialog) => dialog.accept());
  await page
    .getByRole("row", { name: /Pipeline update/ })
    .getByRole("button", { name: "I write this by hand" })
    .click();
  await expect(script).toBeHidden();
  await page.getByText("1 group marked as written by hand").click();
  await page.getByRole("button", { name: "Report it again" }).click();
  await expect(script).toBeVisible();

  const auditor = { authorization: `Bearer ${await product.key("auditor")}` };
  const marks = await fetch(`${product.url}/api/v1/events?type=by_hand`, { headers: auditor });
  const { events } = await marks.json();
  expect(events.map(({ data }) => data.outcome)).toEqual(["unmarked", "marked"]);
  const body = JSON.stringify({ group: events[0].data.group });
  expect((await fetch(`${product.url}/api/v1/sends/by-hand`, { method: "POST", headers: auditor, body })).status).toBe(
    403,
  );
});

test("the page is accessible and fits a phone, empty or full", async ({ page, product }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await product.signIn(page);
  await page.goto("/gate");
  await expect(page.getByText("No gate has logged anything yet")).toBeVisible();
  await expect(page.locator("main").getByRole("heading", { level: 2 })).toHaveCount(0);
  await expectUsable(page);

  await loadStory(product);
  for (const address of ["/gate?by=action_class", "/gate/sends"]) {
    await page.goto(address);
    await expect(page.getByText(HOSTILE)).toBeVisible();
    await expectUsable(page);
  }
});

test("an unknown gate shows no other gate's checks, and a retraction is not silent", async ({ page, product }) => {
  await loadStory(product);
  const row = { type: "gate", gate: "other", decision: "allow", at: "2026-09-27T10:00:00Z" };
  const loaded = await product.run(["ingest", product.write("other.jsonl", JSON.stringify(row))]);
  expect((await product.run(["retract", loaded.json.import, "--reason", "Wrong file"])).code).toBe(0);
  await product.signIn(page);
  await page.goto("/gate?gate=other");
  await expect(page.getByText("No gate named “other”")).toBeVisible();
  await expect(page.getByRole("link", { name: "See 1 decision" })).toBeVisible();
  await expect(page.getByText("Nothing went around the gate")).toHaveCount(0);
  await page.getByRole("link", { name: /^mail-gate/ }).click();
  await expect(page.getByRole("heading", { name: "What mail-gate decided" })).toBeVisible();
  await page.getByText("What the logs were tested for").click();
  await expect(page.getByRole("row", { name: /Nothing went around the gate/ })).toContainText(/\d+ events tested/);
});

test("a story opens with what the Gate page found, on the page and in the API", async ({ page, product }) => {
  await product.run(["ingest", path.resolve("test/vectors/story.jsonl")]);
  await product.signIn(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/evidence/story");
  await page.getByLabel(/^What became of it/).fill(" <Rogue@x.example> ");
  await page.getByRole("button", { name: "Look up" }).click();
  const opening = page.getByText("The message rogue@x.example went around the gate");
  await expect(opening).toBeInViewport();
  await expectUsable(page);
  const headers = { authorization: `Bearer ${await product.key("auditor")}` };
  const story = await (await fetch(`${product.url}/api/v1/events/story?id=rogue@x.example`, { headers })).json();
  expect(story.conclusion).toMatchObject({ kind: "finding", finding: "bypass", sentence: await opening.innerText() });
  await page.getByRole("link", { name: "See the finding" }).click();
  await expect(page.getByText("1 one-off message left without passing mail")).toBeVisible();
});
