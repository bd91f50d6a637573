import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALLOW_REASONS, REFUSALS } from "./decide";

test("the manual's table of the decision has every reason, and no other", () => {
  const page = readFileSync(new URL("../../../docs/reference/gate.md", import.meta.url), "utf8");
  const listed = (decision) =>
    [...page.matchAll(new RegExp(`\\| ${decision} \\| \`(\\w+)\` \\|`, "g"))].map(([, reason]) => reason).sort();
  expect(listed("allow")).toEqual([...ALLOW_REASONS].sort());
  expect(listed("refuse")).toEqual(Object.keys(REFUSALS).sort());
});
