import { pairHref } from "@/lib/base/links";
import { approvingAll, CLAIMS } from "@/test/support/verdicts";
import { expect, test } from "./support/fixtures";
import { expectAccessible, PHONE } from "./support/pages";
import { ingestVerdicts } from "./support/verdict-log";

const day = "2025-06-09";
const HOSTILE = "<!channel> <img src=x onerror=alert(1)> =1+1";
const UNBROKEN = "x".repeat(120);

test("an empty store says how to fill it, and never that all is well", async ({ page, product }) => {
  await page.goto("/pairs");
  await expect(page.getByText("dissent login")).toBeVisible();
  await expectAccessible(page);
  await product.signIn(page);
  const ways = {
    "/": page.getByRole("link", { name: "Connect a checker" }),
    "/pairs": page.getByText("dissent ingest verdicts.jsonl"),
  };
  for (const [path, way] of Object.entries(ways)) {
    await page.goto(path);
    await expect(way).toBeVisible();
    await expectAccessible(page);
  }
});

for (const viewport of [PHONE, { width: 1280, height: 900 }]) {
  test(`awkward names stay text, and pages pass axe at ${viewport.width} px`, async ({ page, product }) => {
    test.slow();
    product.write("dissent.yaml", CLAIMS);
    await ingestVerdicts(
      product,
      { maker: UNBROKEN, checker: HOSTILE, day: "2025-05-05", approve: 90, reject: 10, checker_model: "large" },
      ...approvingAll(day, { maker: UNBROKEN, checker: HOSTILE, checker_model: "small" }),
      { maker: "healthy", checker: HOSTILE, day, approve: 90, reject: 10 },
    );
    await page.setViewportSize(viewport);
    await product.signIn(page);
    const pair = pairHref({ maker: UNBROKEN, checker: HOSTILE });
    for (const path of ["/", "/pairs", "/pairs?view=grid", "/pairs?view=independence", "/compare", pair]) {
      await page.goto(path);
      await expect(page.getByRole("main")).toContainText(HOSTILE);
      await expect(page.locator("img")).toHaveCount(0);
      if (path === pair) await expect(page.locator(".recharts-line").first()).toBeAttached();
      await expectAccessible(page);
    }
    await page.getByText("Changes and alarms").click();
    await expect(page.getByText("The checker's model changed from large to small.", { exact: true })).toBeVisible();
  });
}

test("500 pairs can be paged, sorted and found, and a count opens its events", async ({ page, product }) => {
  product.write("dissent.yaml", CLAIMS);
  const many = Array.from({ length: 500 }, (_, n) => ({ maker: `m${n % 25}`, checker: `c${Math.floor(n / 25)}` }));
  await ingestVerdicts(product, ...many.map((names) => ({ ...names, day, approve: 3 })), {
    maker: "m7",
    checker: "c7",
    day,
    reject: 7,
  });
  await product.signIn(page);
  await page.goto("/pairs?view=grid");
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(500);

  await page.getByRole("link", { name: "Independence", exact: true }).click();
  await expect(page.getByText("1–50 of 500")).toBeVisible();
  await expect(page.getByRole("list", { name: "Totals by axis" }).getByText("500 unknown")).toHaveCount(6);
  await expect(page.getByRole("main").locator("table [class*=-good]")).toHaveCount(0);

  await page.getByRole("link", { name: "List" }).click();
  await page.waitForURL(/view=list/);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.getByText("51–100 of 500")).toBeVisible();
  await page.getByRole("link", { name: "Sort by disagreement" }).click();
  await expect(page.getByText("1–50 of 500")).toBeVisible();
  await page.getByRole("link", { name: "Sort by disagreement" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("m7 → c7");

  await page.getByRole("searchbox").fill("m7 c7");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: "7", exact: true }).click();
  await expect(page.getByRole("link", { name: /^#\d+$/ })).toHaveCount(7);
});

test("the window lives in the address, and a bad one is explained", async ({ page, product }) => {
  await ingestVerdicts(product, { day: "2025-01-06", approve: 5 }, { day, approve: 3 });
  await product.signIn(page);
  await page.goto("/pairs");
  await page.getByRole("button", { name: /^Window/ }).click();
  await page.getByRole("link", { name: "Latest 7 days" }).click();
  await expect(page).toHaveURL(/from=2025-06-03&to=2025-06-09/);
  await expect(page.getByRole("cell", { name: "0 of 3" })).toBeVisible();
  await page.goto("/?week=soon");
  await expect(page.getByText('"soon" is not an ISO week')).toBeVisible();
});

test("an unreadable config shows on every page, and signing out ends the session", async ({ page, product }) => {
  await product.signIn(page);
  product.write("dissent.yaml", "timezon: UTC\n");
  for (const path of ["/", "/pairs", "/evidence"]) {
    await page.goto(path);
    await expect(page.getByText("The config cannot be read. The last good one")).toBeVisible();
  }
  await page.getByRole("button", { name: "Sign out", exact: true }).click();
  await page.waitForURL("/login");
  await page.goto("/");
  await expect(page).toHaveURL("/login");
});
