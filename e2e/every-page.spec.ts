import { retiredWords } from "@/test/support/retired-words";
import { demoTest, expect } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";

const PAIR = "maker=support-agent&checker=reply-judge";
const WITH_COUNTS = [
  "/",
  "/pairs",
  ...["account", "catch", "canaries", "independence", "rejections"].map((tab) => `/pair?${PAIR}&tab=${tab}`),
  "/pair?maker=sql-agent&checker=sql-grader&tab=misses",
  "/compare?a=refund-judge&b=refund-challenger",
  "/panels",
  "/canaries",
  "/gate?gate=mail-gate",
];
const OTHERS = [
  "/pairs?view=independence",
  `/pair/setup?${PAIR}`,
  "/compare?checker=reply-judge",
  "/spot-checks",
  "/inbox",
  "/alerts",
  "/sources",
  "/evidence?verdict=reject",
  "/evidence/event?seq=200",
  "/evidence/story?id=nothing",
  "/evidence/trail",
  "/connect",
  "/connect?way=claude-code",
  "/config",
  "/access",
];

/** The page's words, folded ones included. Code is left out: it quotes JSON, the config or the work itself. */
function ownText() {
  const copy = document.body.cloneNode(true) as HTMLElement;
  for (const element of copy.querySelectorAll("script, style, pre, code, textarea")) element.remove();
  for (const element of copy.querySelectorAll("*")) element.append(" ");
  return copy.textContent;
}

demoTest("every page of the demo passes axe, fits a phone and uses no retired word", async ({ page, product }) => {
  demoTest.setTimeout(600_000);
  await product.signIn(page);
  await page.setViewportSize(PHONE);
  for (const path of [...WITH_COUNTS, ...OTHERS]) {
    await page.goto(path);
    await expect(page.getByText("All its data is generated")).toBeVisible();
    await expectAccessible(page);
    expect.soft(retiredWords(await page.evaluate(ownText)), path).toEqual([]);
  }
});

demoTest("every count in the demo opens exactly that many events", async ({ page, product }) => {
  demoTest.setTimeout(600_000);
  await product.signIn(page);
  const shown = new Map<string, number>();
  for (const path of WITH_COUNTS) {
    await page.goto(path);
    const links = await page
      .locator('a[href^="/evidence?"]')
      .evaluateAll((all) => all.map((link) => [link.search, link.textContent]));
    for (const [query, text] of links) {
      const [, digits] = /^(?:See (?:all )?)?([\d,]+)(?: [a-z]+)?$/.exec(text) ?? [];
      if (digits) shown.set(query, Number(digits.replaceAll(",", "")));
    }
  }
  expect(shown.size).toBeGreaterThan(50);
  for (const [query, count] of shown) {
    expect(await (await page.request.get(`/api/v1/events/count${query}`)).json(), query).toEqual({
      count,
      exact: true,
    });
  }
});
