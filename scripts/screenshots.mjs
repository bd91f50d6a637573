// Takes full-page screenshots of a running server, wide and narrow, light and dark.
// Exits 1 when a page fails, overflows sideways or logs an error.
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "./lib/browser.mjs";
import { fail } from "./lib/run.mjs";

const VIEWPORTS = { wide: { width: 1280, height: 900 }, narrow: { width: 390, height: 844 } };

const { values: flags, positionals: paths } = parseArgs({
  options: { login: { type: "string" }, out: { type: "string" } },
  allowPositionals: true,
});
if (!flags.login || !flags.out || paths.length === 0) fail("Usage: screenshots.mjs --login URL --out DIR PATH...");

const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({ baseURL: new URL(flags.login).origin, reducedMotion: "reduce" });
  await signIn(page, flags.login);

  const problems = new Set();
  page.on("console", (message) => message.type() === "error" && problems.add(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.add(`uncaught: ${error.message}`));
  for (const target of paths) {
    for (const size of Object.keys(VIEWPORTS)) {
      problems.clear();
      await capture(page, target, size, problems);
      for (const problem of problems) console.log(`  PROBLEM ${problem}`);
      if (problems.size > 0) process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
}

async function signIn(page, link) {
  await page.goto(link);
  try {
    await page.getByRole("button", { name: "Sign in", exact: true }).first().click({ timeout: 15_000 });
    await page.waitForURL((url) => !url.pathname.startsWith("/login"), { timeout: 15_000 });
  } catch (cause) {
    throw new Error("Could not sign in. A link works once: `dissent login` prints a fresh one.", { cause });
  }
}

async function capture(page, target, size, problems) {
  await page.setViewportSize(VIEWPORTS[size]);
  // Charts draw in the browser, after the page has loaded.
  const response = await page.goto(target, { waitUntil: "networkidle" });
  if (response && !response.ok()) problems.add(`status ${response.status()}`);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
  if (overflow > 0) problems.add(`overflows sideways by ${overflow} px`);

  const name = target.replace(/\W+/g, "-").replace(/^-|-$/g, "").slice(0, 120) || "home";
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const file = path.join(flags.out, `${name}-${size}-${colorScheme}.png`);
    await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
    console.log(file);
  }
}
