import { DEFAULTS, daysAgo, HOSTILE_NAME, SIGNING_KEY, signedWebhooks } from "@/test/support/alerts";
import { httpReceiver } from "@/test/support/receivers";
import { approvingAll } from "@/test/support/verdicts";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE, pressByKeyboard } from "./support/pages";
import { ingestVerdicts } from "./support/verdict-log";

const PATIENT = { timeout: 60_000 };
const RUBBER_STAMP = `process.stdin.resume().on("end", () => console.log('{"verdict": "approve"}'));`;

test("from an empty store, through ingest and canaries, to a breach and one signed webhook", async ({
  page,
  product,
}) => {
  test.slow();
  const hook = await httpReceiver();
  await product.signIn(page);
  await expect(page.getByRole("link", { name: "Connect a checker" })).toBeVisible();

  const canaries = { via: { command: [process.execPath, product.write("review.cjs", RUBBER_STAMP)] }, decoy_share: 0 };
  const pairs = [{ maker: "drafter", checker: "judge", canaries }];
  const alerts = { channels: [{ webhook: hook.url, secret: SIGNING_KEY }], digest: false };
  product.write("dissent.yaml", JSON.stringify({ defaults: DEFAULTS, pairs, alerts }));
  await ingestVerdicts(product, ...approvingAll(daysAgo(0)));
  // Five misses put the catch rate under the claim, and are too few for the catch alarm.
  await product.run(["canary", "run", "--maker", "drafter", "--checker", "judge", "--count", "5"]);

  await page.reload();
  await expect(page.getByRole("main")).toContainText("drafter → judge is a rubber stamp");
  await expect(page.getByRole("main")).toContainText("0 of 600 proposals");
  await expect(page.getByRole("main")).toContainText("0 of 5 known-bad canaries");
  await expect.poll(() => hook.requests.length, PATIENT).toBe(1);
  expect((await product.run(["check"])).json).toMatchObject({ opened: [], open: [{ kind: "floor_breach" }] });
  const received = signedWebhooks(hook.requests);
  expect(received).toMatchObject([{ type: "alert.opened", data: { kind: "floor_breach", checker: "judge" } }]);

  await page.goto(received[0].data.link);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^drafter → judge (has breached|is a rubber stamp)/);
  await expect(page.getByRole("table", { name: "Deliveries" })).toContainText("Delivered");
  await page.getByRole("link", { name: "See the evidence" }).click();
  await expect(page.getByRole("main")).toContainText("600");
  await hook.close();
});

test("on a phone, the owner mends a failing channel and dismisses an alert", async ({ page, product }) => {
  test.slow();
  let status = 410;
  const slack = await httpReceiver((response) => response.writeHead(status).end(status === 200 ? "ok" : "no_service"));
  await page.setViewportSize(PHONE);
  await product.signIn(page);
  await page.goto("/alerts");
  await expect(page.getByText("Alerts reach nobody")).toBeVisible();
  await expectAccessible(page);

  const alerts = { channels: [{ slack: `${slack.url}/s3cret` }], digest: false };
  product.write("dissent.yaml", JSON.stringify({ defaults: DEFAULTS, alerts }));
  await ingestVerdicts(product, ...approvingAll(daysAgo(2), { maker: "x".repeat(120), checker: HOSTILE_NAME }));
  await expect.poll(async () => (await product.run(["check"])).json.channels[0].status, PATIENT).toBe("off");
  for (const path of ["/", "/pairs", "/alerts"]) {
    await page.goto(path);
    await expect(page.getByText("The channel slack is switched off")).toBeVisible();
  }
  await expect(page.getByRole("table", { name: "Open alerts" })).toContainText(HOSTILE_NAME);
  await expect(page.getByRole("table", { name: "Open alerts" })).toContainText("Channel switched off");
  await expect(page.getByText("Retrying")).toHaveCount(0);
  await expect(page.locator("img")).toHaveCount(0);
  expect(await page.content()).not.toContain("s3cret");
  await expectAccessible(page);

  const testButton = page.getByRole("button", { name: "Send a test to slack" });
  await testButton.click();
  await expect(page.getByText("The test failed.")).toBeVisible();
  await expect(testButton).toHaveAttribute("aria-disabled", "false");
  status = 200;
  await pressByKeyboard(page, testButton);
  await expect(page.getByText("The test arrived.")).toBeVisible();
  await expect.poll(() => slack.requests.at(-1)?.body, PATIENT).toContain("breached its floor");

  await page.getByRole("link", { name: /breached its floor/ }).click();
  await page.getByLabel("Why (optional)").fill("Retired on Friday");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Dismiss this alert" }).click();
  await expect(page.getByRole("table", { name: "History" })).toContainText("Retired on Friday");
  await expect.poll(() => slack.requests.at(-1)?.body, PATIENT).toContain("Dismissed: ");
  expect((await product.run(["check"])).json.open).toEqual([]);
  await slack.close();
});

test("an auditor reads alerts, and can neither test a channel nor dismiss one", async ({ request, product }) => {
  product.write("dissent.yaml", JSON.stringify({ defaults: DEFAULTS }));
  await ingestVerdicts(product, ...approvingAll(daysAgo(2)));
  await product.run(["check"]);
  const headers = { authorization: `Bearer ${await product.key("auditor")}` };
  const get = async (path: string) => (await request.get(`/api/v1/alerts${path}`, { headers })).json();
  const [alert] = (await get("?status=open")).alerts;
  expect(await get(`/${alert.id}`)).toMatchObject({
    kind: "floor_breach",
    events: [expect.any(Number)],
    deliveries: [],
  });
  expect(await get("?status=resolved")).toEqual({ alerts: [] });
  for (const path of ["test", `${alert.id}/dismiss`]) {
    expect((await request.post(`/api/v1/alerts/${path}`, { headers, data: {} })).status()).toBe(403);
  }
});
