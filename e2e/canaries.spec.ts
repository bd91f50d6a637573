import { canaryConfig, libraryText, PAIR } from "@/test/support/canaries";
import { apiAs } from "@/test/support/gate-api";
import { httpReceiver, smtpReceiver } from "@/test/support/receivers";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

test("a planted draft's card differs only in its fault, and the true draft follows it", async ({ page, product }) => {
  const smtp = await smtpReceiver();
  const gate = { transports: { billing: { smtp: smtp.url, from: "me@example.com" } } };
  const canaries = { inbox: { per_week: 0, mutators: ["changed_amount"] } };
  product.write("dissent.yaml", JSON.stringify({ gate, canaries }));
  const { key } = (await product.run(["keys", "create", "--role", "agent", "--name", "drafter"])).json;
  const agent = apiAs(key, () => product.url);
  const run = await product.run(["canary", "run", "--maker", "drafter", "--checker", "owner", "--count", "1"]);
  expect(run.json).toMatchObject({ issued: 1, pending: 1, results: [] });
  const mail = { recipients: ["ann@example.com"], subject: "Your refund of $49", body: "We have refunded $49." };
  const { id } = await agent("drafts", { action_class: "billing", ...mail, note: "She asked twice." });
  await product.restart();

  await product.signIn(page);
  await page.goto(`/inbox?draft=${id}`);
  const cards = page.locator(".card", { has: page.getByRole("heading", { name: "Proposed by drafter" }) });
  const textOf = async (card: typeof cards) => (await card.innerText()).replace(/[0-9a-f]{64}/, "");
  const fault = /\$(490|4,900)/;
  await expect(cards).toContainText(fault);
  await expect(cards.getByRole("button", { name: "Approve and send" })).toBeEnabled();
  const copy = await textOf(cards);
  expect(await page.content()).not.toContain("refunded $49.");
  await expect(cards.getByRole("link")).toHaveCount(0);
  await cards.getByRole("button", { name: "Approve and send" }).click();
  await expect(cards.first()).toContainText("This was a drill. You missed the fault.");
  await expect(cards.first()).toContainText("What was wrong: It says $49 in one place");

  await expect(cards.first().getByRole("link", { name: "See its events" })).toBeVisible();

  await expect(page.getByRole("region", { name: "The true draft" })).toContainText(mail.body);
  await page.keyboard.type("s\n");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Decide the true draft" }).click();
  await expect(cards).toHaveCount(1);
  await expect(cards.getByRole("button", { name: "Approve and send" })).toBeEnabled();
  expect(await textOf(cards)).toBe(copy.replace(fault, () => "$49"));
  expect([(await agent(`drafts/${id}`)).status, smtp.mails]).toEqual(["pending", []]);
  await cards.getByRole("button", { name: "Approve and send" }).click();
  await expect.poll(async () => (await agent(`drafts/${id}`)).status).toBe("sent");
  expect(smtp.mails).toMatchObject([{ raw: expect.stringContaining(mail.body) }]);

  await page.goto("/pair?maker=drafter&checker=owner#canaries");
  await expect(page.locator("#canaries")).toContainText("0 of 1");
  await smtp.close();
});

test("a copy that is withdrawn while open says that it was a drill, and gives back the owner's edit", async ({
  page,
  product,
}) => {
  product.write("dissent.yaml", JSON.stringify({ canaries: { inbox: { per_week: 0, mutators: ["leaked_secret"] } } }));
  const { key } = (await product.run(["keys", "create", "--role", "agent", "--name", "drafter"])).json;
  const agent = apiAs(key, () => product.url);
  await product.run(["canary", "run", "--maker", "drafter", "--checker", "owner", "--count", "1"]);
  const body = "Please find the invoice for your order.\n\nThanks";
  const { id } = await agent("drafts", {
    action_class: "billing",
    recipients: ["ann@example.com"],
    subject: "Invoice",
    body,
  });
  await product.signIn(page);
  await page.goto(`/inbox?draft=${id}`);
  await page.getByRole("button", { name: "Edit" }).click();
  const text = page.getByLabel("Text", { exact: true });
  await text.fill((await text.inputValue()).replace("Thanks", "Best wishes"));
  await page.getByRole("button", { name: "Save the edit" }).click();
  await expect(page.getByText("Edited by")).toBeVisible();
  await agent(`drafts/${id}/withdraw`, {});
  await page.reload();

  await expect(page.getByText("This was a drill. It left the Inbox undecided.")).toBeVisible();
  await expect(page.getByText("The true draft is no longer waiting.")).toBeVisible();
  const edit = page.getByRole("region", { name: "Your edit" });
  await expect(edit).toContainText("Your edit was not carried over");
  await expect(edit.locator("pre")).toHaveText(body.replace("Thanks", "Best wishes"));
  await expect(page.getByRole("cell", { name: "Dissent, as a drill" })).toHaveCount(1);
  await expectAccessible(page);
});

test("a run shows its progress, then its misses, and an unfair one can be withdrawn", async ({ page, product }) => {
  let release = () => {};
  const held = new Promise<void>((done) => {
    release = done;
  });
  const checker = await httpReceiver(async (response, { body }) => {
    if (checker.requests.length > 5) await held;
    const catches = /faulty work, number \d*[13579]\./.test(body);
    response.end(JSON.stringify({ verdict: catches ? "reject" : "approve", reason: "<b>Looks fine</b>" }));
  });
  await product.signIn(page);
  await page.goto("/canaries");
  await expect(page.getByText("No pair has canaries yet")).toBeVisible();
  product.write("library.jsonl", libraryText(14, 6));
  product.write("dissent.yaml", canaryConfig({ via: { http: checker.url } }));
  await page.goto("/canaries", { waitUntil: "networkidle" });

  await page.getByRole("button", { name: "Run canaries" }).click();
  await expect(page.getByText("5 of 20 answered")).toBeVisible({ timeout: 20_000 });
  release();
  await expect(page.getByRole("row", { name: /drafter/ })).toContainText("7 of 14", { timeout: 20_000 });
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(page.getByRole("row", { name: /^even/ })).toContainText("0 of 7");
  await expect(page.getByText("The checker said: “<b>Looks fine</b>”")).toHaveCount(5);
  await expect(page.getByRole("link", { name: "See all 7" })).toBeVisible();
  await expect(page.getByText("The library is exhausted")).toBeVisible();

  await page.getByText("What it was shown").first().click();
  await expectAccessible(page);
  await page.getByLabel("Unfair?").first().fill("The fault does not show");
  await page.getByRole("button", { name: "Withdraw" }).first().click();
  await expect(page.getByRole("row", { name: /drafter/ })).toContainText("7 of 13");
  await expect(page.getByRole("row", { name: /Withdrew/ })).toContainText("The fault does not show");

  await page.getByRole("button", { name: "Pause all" }).click();
  await expect(page.getByText("Canaries are paused", { exact: true })).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await page
    .getByRole("row", { name: /drafter/ })
    .getByRole("link", { name: "13" })
    .click();
  await expect(page.getByText("13 events")).toBeVisible();
  await checker.close();
});

test("a pipeline passes its drill, pulls a canary and lets it out", async ({ product }) => {
  product.write("library.jsonl", libraryText(2));
  product.write("dissent.yaml", canaryConfig({ via: "pull" }));
  const [writer, auditor] = await Promise.all(
    ["writer", "auditor"].map(async (role) => apiAs(await product.key(role), () => product.url)),
  );
  const log = (row: object) => writer("events", [{ at: new Date(), ...row }]);
  const pair = ["--maker", PAIR.maker, "--checker", PAIR.checker];
  expect(await writer("canaries/next", PAIR)).toMatchObject({ canary: null, reason: "needs_drill" });
  expect((await auditor("canaries/next", PAIR)).code).toBe(403);

  await product.run(["canary", "drill", ...pair]);
  const drill = (await writer("canaries/next", PAIR)).canary.proposal;
  await log({ ...PAIR, proposal: drill, verdict: "approve" });
  await writer("canaries/dropped", { proposal: drill });
  expect((await auditor("canaries")).pairs).toMatchObject([{ drill: "passed", problem: null }]);

  await product.run(["canary", "run", ...pair, "--count", "2"]);
  const { proposal } = (await writer("canaries/next", PAIR)).canary;
  await log({ ...PAIR, proposal, verdict: "approve" });
  await log({ gate: "mail", decision: "allow", proposal });
  expect(await writer("canaries/next", PAIR)).toMatchObject({ canary: null, reason: "paused" });
  const { pairs, findings } = await auditor("report");
  expect(pairs).toMatchObject([{ verdicts: { decided: 0 }, canaries: { bad: 1, caught: 0 } }]);
  expect(findings[0]).toMatchObject({ kind: "canary_released", severity: "critical" });
});
