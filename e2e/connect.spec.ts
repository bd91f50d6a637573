import Anthropic from "@anthropic-ai/sdk";
import { rejectsGoodWarning } from "@/lib/figures/wording/flattered-catch";
import { runCommand } from "@/lib/outbound/command";
import { httpReceiver } from "@/test/support/receivers";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const UPSTREAM_KEY = "sk-upstream-secret";
const DRAFT = "To: ann@client.example\nSubject: Friday\n\nThe invoice for $120 is due on 3 March.";

/** Holds back every other call, so that the test knows what it must be measured at. */
async function startUpstream() {
  const held = [];
  const upstream = await httpReceiver((response) => {
    held.push(held.length % 2 === 0);
    const text = JSON.stringify({ call: held.at(-1) ? "STET-NOT" : "STET", reason: "The date is wrong" });
    const reply = { type: "message", role: "assistant", model: "claude-sonnet-4-5", stop_reason: "end_turn" };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(
      JSON.stringify({ ...reply, content: [{ type: "text", text }], usage: { input_tokens: 9, output_tokens: 3 } }),
    );
  });
  return { ...upstream, held };
}

test("from the README alone, a live judge goes from nothing to a measured catch rate", async ({ product, page }) => {
  test.setTimeout(300_000);
  const upstream = await startUpstream();
  await product.signIn(page);
  await page.getByRole("link", { name: "Connect a checker" }).click();
  await page.getByLabel("The judge's name").fill("reviewer");
  await page.getByLabel("Whose work it judges").fill("drafter");
  await page.getByLabel("Upstream", { exact: true }).fill(upstream.url);
  await page.getByLabel("The variable that holds").fill("JUDGE_KEY");
  await page.getByLabel("The work starts after").fill("<work>");
  await page.getByLabel("The work ends before").fill("</work>");
  const connect = page.getByRole("button", { name: "Connect the judge" });
  await connect.click();
  await expect(page.getByText("JUDGE_KEY is not set where Dissent runs")).toBeVisible();
  await expectAccessible(page);

  await product.restart({ env: { JUDGE_KEY: UPSTREAM_KEY } });
  await connect.dblclick();
  const shownKey = page.locator("pre", { hasText: "export DISSENT_KEY=" });
  const apiKey = (await shownKey.innerText()).split("=")[1];
  await page.goBack();
  await expect(page.getByLabel("The work ends before")).toHaveValue("");
  await expect(page.getByLabel("The judge's name")).toHaveValue("");
  await page.goForward();
  await expect(shownKey).toContainText(apiKey);
  await page.reload();
  await expect(shownKey).toContainText(apiKey);
  await expect(page.getByText("Waiting for the first call")).toBeVisible();

  const [, baseURL] = /baseURL: "(.*?)"/.exec(await page.locator("pre", { hasText: "new Anthropic(" }).innerText());
  const judge = (ending = "") =>
    new Anthropic({ baseURL, apiKey }).messages.create({
      model: "judge-latest",
      max_tokens: 100,
      messages: [{ role: "user", content: `Check this mail.\n<draft>${DRAFT}${ending}</draft>` }],
    });
  await judge();
  await expect(page.getByText("No verdict could be read")).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await page.getByLabel("Words that approve").fill("STET");
  await page.getByLabel("Words that reject").fill("STET-NOT");
  await page.getByLabel("The verdict's field").fill("call");
  await page.getByLabel("The work starts after").fill("<draft>");
  await page.getByLabel("The work ends before").fill("</draft>");
  await page.getByRole("button", { name: "Save the settings" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await judge();
  await expect(page.locator("dl").first()).toContainText(
    /approve.*The date is wrong.*claude-sonnet-4-5.*invoice for \$120/s,
  );
  await expect(shownKey).toHaveCount(0);
  await judge(" Thank you.");
  await judge(" Kind regards.");
  const env = { JUDGE_KEY: UPSTREAM_KEY };
  const reported = async () => (await product.run(["report"], { env })).json.pairs[0];
  await expect.poll(async () => (await reported()).verdicts.decided).toBe(3);

  await page.getByRole("button", { name: "Run canaries" }).click();
  await expect(page.getByText("Started 20 canaries")).toBeVisible();
  await expect.poll(() => upstream.held.length).toBe(24);
  await expect(page.getByText("Next, say what you expect of it")).toBeVisible();
  await expect(page.getByRole("progressbar", { name: "Canaries answered" })).toHaveCount(0);
  const { canaries, verdicts } = await reported();
  const { bad, caught, good, false_rejections } = canaries;
  expect([bad + good, caught + false_rejections, verdicts.decided]).toEqual([20, 10, 3]);
  const stat = (label) => page.locator("dt", { hasText: label }).locator("..");
  await expect(stat("Known-bad caught")).toContainText(`${caught} of ${bad}`);
  await expect(stat("Known-good rejected")).toContainText(`${false_rejections} of ${good}`);
  await expect(page.getByText(/real work: caught \d+ of .*Library items: caught \d+ of/)).toBeVisible();
  const warning = rejectsGoodWarning(canaries);
  await expect(page.getByText(/^It rejected (good|most)/)).toHaveText(warning ? [warning.title] : []);
  await expectAccessible(page);
  expect(await page.content()).not.toContain(UPSTREAM_KEY);
  expect((await product.run(["keys", "list"], { env })).json.keys).toHaveLength(1);

  await page.getByRole("link", { name: "Open the pair" }).click();
  const unknown = page.getByRole("list", { name: "The six axes" }).getByRole("link", { name: /: unknown/ });
  await expect(unknown).toHaveCount(6);
  await unknown.first().click();
  await expect(page.locator("#independence")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Which model does drafter use?").fill("gpt-5");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("row", { name: /^Model/ })).toContainText(/separate.*seen/);
  await page.getByRole("button", { name: "The work stops", exact: true }).click();
  await expect(page.getByRole("row", { name: /^Authority/ })).toContainText(/separate.*declared/);
  await expect(unknown).toHaveCount(4);
  await upstream.close();
});

test("the code that the page shows logs a first verdict", async ({ product, page }) => {
  await product.signIn(page);
  await page.goto("/connect?way=client", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Make a writer key" }).click();
  const key = (await page.locator("pre", { hasText: "export DISSENT_KEY=" }).innerText()).split("=")[1];
  const code = await page.locator("pre", { hasText: "from dissent import" }).innerText();
  const env = { DISSENT_KEY: key, PYTHONPATH: "clients" };
  expect((await runCommand(["python3", "-BS", "-c", code], { env, cwd: ".", timeoutMs: 30_000 })).code).toBe(0);
  await expect(page.locator("dl")).toContainText(/reject.*Wrong date/s);
  await expectAccessible(page);
});
