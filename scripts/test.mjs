// Everything a change must pass. It installs what it lacks, and goes on after a failure so that one run shows them all.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { ensureDependencies } from "./lib/install.mjs";
import { fail, npm, readJson, script, succeeds, tool } from "./lib/run.mjs";

ensureDependencies();
await ensureBrowser();

const reports = mkdtempSync(path.join(tmpdir(), "dissent-reports-"));
const total = { passed: 0, failed: 0, skipped: 0 };
const failedSteps = [];

step("Lint", npm("run", "--silent", "lint"));
const built = step("Build", script("build.mjs", "--if-stale"));
// After the build, which writes the types of Next's routes.
step("Types", tool("typescript", "tsc"));
if (built) {
  const vitest = path.join(reports, "vitest.json");
  step("Vitest", tool("vitest", "vitest", "run", "--reporter=default", "--reporter=json", `--outputFile=${vitest}`), {
    report: vitest,
    count: (json) => ({
      passed: json.numPassedTests,
      failed: json.numFailedTests,
      skipped: json.numPendingTests + json.numTodoTests,
    }),
  });

  const playwright = path.join(reports, "playwright.json");
  step("Playwright", tool("@playwright/test", "playwright", "test", "--reporter=list,json"), {
    env: { PLAYWRIGHT_JSON_OUTPUT_FILE: playwright },
    report: playwright,
    count: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped }),
  });
}
rmSync(reports, { recursive: true });

if (failedSteps.length > 0) console.log(`\nFailed: ${failedSteps.join(", ")}`);
console.log(`\n${total.passed} passed, ${total.failed} failed${total.skipped ? `, ${total.skipped} skipped` : ""}`);
process.exitCode = total.failed > 0 ? 1 : 0;

/** A step that fails with no failing test to show for it counts as one failure, so the last line never reads clean. */
function step(name, command, { env, report, count } = {}) {
  console.log(`\n${name}`);
  const ok = succeeds(command, { env: { ...process.env, ...env } });
  const counts = report && existsSync(report) ? count(readJson(report)) : { passed: 0, failed: 0, skipped: 0 };
  total.passed += counts.passed;
  total.skipped += counts.skipped;
  total.failed += Math.max(counts.failed, ok ? 0 : 1);
  if (!ok) failedSteps.push(name);
  return ok;
}

async function ensureBrowser() {
  // Imported late, because it needs the dependencies.
  const { findBrowser } = await import("./lib/browser.mjs");
  if (findBrowser()) return;

  // As root, Playwright can also install the system libraries that its browser needs.
  const asRoot = process.getuid?.() === 0;
  const install = tool("@playwright/test", "playwright", "install", "--no-shell", "chromium");
  if (succeeds(install)) {
    if (asRoot) succeeds(tool("@playwright/test", "playwright", "install-deps", "chromium"));
  } else if (asRoot && succeeds(["apt-get", "update"])) {
    succeeds(["apt-get", "install", "--yes", "chromium"], {
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    });
  }
  if (!findBrowser()) fail("The tests need a browser. Put Chromium or Chrome on PATH, then run them again.");
}
