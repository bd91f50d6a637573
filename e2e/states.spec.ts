import { spawn } from "node:child_process";
import { once } from "node:events";
import { pairHref } from "@/lib/base/links";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import { ledgerSize } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { daysAgo } from "@/test/support/alerts";
import { CLI } from "@/test/support/cli";
import { CLAIMED, FATES, storeHistory } from "@/test/support/histories";
import { expect, test } from "./support/fixtures";
import { expectAccessible } from "./support/pages";

const GREEN = "[class*=-good]";
const maker = "drafter";
const section = (page, name) => page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });

/** Each case is a maker, a checker, a fate and more settings for its history. */
async function withHistories(product, cases, settings = {}) {
  const pairs = cases.map(([maker, checker, fate]) => ({
    maker,
    checker,
    claims: FATES[fate].claims === false ? undefined : CLAIMED,
  }));
  product.write("dissent.yaml", JSON.stringify({ pairs, ...settings }));
  const store = openStore({ data: product.dataDir });
  store.syncConfig(Date.now());
  for (const [maker, checker, fate, more] of cases) {
    storeHistory(store, { maker, checker }, { fate, lastDay: daysAgo(1), soundDays: 40, ...more });
  }
  store.close();
  return (await product.run(["check"])).json;
}

test("every page's default view gives a broken checker the same state, and none of them in green", async ({
  page,
  product,
}) => {
  test.slow();
  const cases = [
    ...Object.keys(FATES).map((fate) => [`maker of ${fate}`, fate, fate]),
    ["another maker", "two days of errors", "only_errors", { days: 2 }],
  ];
  const { open } = await withHistories(product, cases);
  const stateOf = (fate) => FATES[fate].states[0];
  const raised = cases.filter(([, , fate]) => severityOf(stateOf(fate)));
  expect(open.map(({ checker, state }) => [checker, state]).sort()).toEqual(
    raised.map(([, checker, fate]) => [checker, stateOf(fate)]).sort(),
  );

  await product.signIn(page);
  const needsYou = section(page, "What needs you");
  for (const [maker, checker, fate] of raised)
    await expect(needsYou).toContainText(`${maker} → ${checker} ${STATES[stateOf(fate)].one}`);
  await expect(needsYou.locator(GREEN)).toHaveCount(0);
  await expect(page.getByText("Sound: 1", { exact: true })).toBeVisible();

  const text = (await product.run(["report"], { json: false })).stdout;
  const { pairs } = (await product.run(["report"])).json;
  await page.goto("/pairs");
  await expect(page.getByRole("row")).toHaveCount(cases.length + 1);
  for (const [index, { maker, checker, state }] of pairs.entries()) {
    const row = page.getByRole("row").nth(index + 1);
    await expect(row).toContainText(`${maker} → ${checker}${STATES[state].title}`);
    // One axis may be separate, and so green, whatever the state.
    expect((await row.locator(`${GREEN}:not([role=img] *)`).count()) > 0).toBe(checker === "healthy");
    expect(text.split("\n")[index + 3]).toMatch(new RegExp(`^${maker} +${checker} +${STATES[state].title}`, "i"));
  }

  for (const [maker, checker, fate] of cases) {
    await page.goto(pairHref({ maker, checker }));
    const summary = page.getByRole("main").locator("[data-state]");
    await expect(summary).toContainText(STATES[stateOf(fate)].title);
    expect((await summary.locator(GREEN).count()) > 0).toBe(fate === "healthy");
  }
});

test("a checker and a panel are no better than their worst part", async ({ page, product }) => {
  const seat = { proposals: true };
  await withHistories(
    product,
    [
      ["well served", "shared", "healthy"],
      ["badly served", "shared", "stops"],
      [maker, "first", "healthy", seat],
      [maker, "second", "stops", seat],
      [maker, "third", "only_errors", seat],
    ],
    { panels: { board: { seats: ["first", "second", "third"], needs: 2, claims: { ...CLAIMED, error_rate: 0.01 } } } },
  );
  await product.signIn(page);
  await page.goto("/compare");
  const row = page.getByRole("table", { name: "Checkers", exact: true }).getByRole("row", { name: /shared/ });
  await expect(row).toContainText("Silent");
  await expect(row.locator(GREEN)).toHaveCount(0);

  await page.goto("/panels");
  const board = section(page, "board");
  await expect(board).toContainText("second is silent, and third often fails to answer");
  await expect(board.getByRole("row", { name: /drafter → board/ })).toContainText("Not answering");
  await expectAccessible(page);
});

test("a sound checker whose data stopped 25 days ago is no all clear", async ({ page, product }) => {
  await withHistories(product, [[maker, "judge", "healthy", { lastDay: daysAgo(25) }]]);
  await product.signIn(page);
  await expect(page.getByRole("heading", { name: "No data has arrived for 25 days" })).toBeVisible();
  await expect(page.getByRole("row", { name: /judge.*Silent/ })).toBeVisible();
  await expect(
    page
      .getByRole("main")
      .locator(GREEN)
      .filter({ hasText: /sound|Nothing/ }),
  ).toHaveCount(0);
});

test("an import that was killed half way shows on every page, until the file is loaded whole", async ({
  page,
  product,
}) => {
  await withHistories(product, [[maker, "judge", "healthy"]]);
  const row = (n) =>
    JSON.stringify({
      at: daysAgo(1),
      maker,
      checker: "judge",
      proposal: `p${n}`,
      verdict: n % 10 ? "approve" : "reject",
    });
  const file = product.write("big.jsonl", Array.from({ length: 100_000 }, (_, n) => row(n)).join("\n"));
  await killedHalfWay(product.dataDir, file);

  expect(await product.run(["check"])).toMatchObject({ code: 1, json: { open: [{ kind: "import_interrupted" }] } });
  expect((await product.run(["report"], { json: false })).stdout).toContain("was interrupted");
  await product.signIn(page);
  for (const path of ["/", "/pairs", pairHref({ maker, checker: "judge" }), "/panels"]) {
    await page.goto(path);
    await expect(page.getByText("The import of big.jsonl was interrupted").first()).toBeVisible();
    await expect(page.getByText("Sound", { exact: true })).toHaveCount(0);
  }

  await product.run(["ingest", file]);
  expect((await product.run(["check"])).code).toBe(0);
  await page.goto("/pairs");
  await expect(page.getByRole("row").nth(1)).toContainText("Sound");
});

test("the owner accepts a lower rate, which closes the alert on the record", async ({ page, product }) => {
  await withHistories(product, [[maker, "judge", "stops_with_no_claims"]]);
  await product.signIn(page);
  await page.goto(pairHref({ maker, checker: "judge" }));
  await page.getByText("The lower rate is right").click();
  await page.getByLabel("Why it is right").fill("The drafter was retrained");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Accept the new rate" }).click();
  await expect(page.locator("[data-state]")).toContainText("No floor set");
  expect((await product.run(["check"])).code).toBe(0);
  await page.goto("/alerts");
  await expect(page.getByText("Accepted", { exact: true })).toBeVisible();
});

async function killedHalfWay(dataDir, file) {
  const store = openStore({ data: dataDir });
  const before = ledgerSize(store.db);
  const child = spawn(process.execPath, [CLI, "ingest", file, "--data", dataDir]);
  await expect.poll(() => ledgerSize(store.db), { intervals: [10] }).toBeGreaterThan(before + 1000);
  child.kill("SIGKILL");
  await once(child, "close");
  store.close();
}
