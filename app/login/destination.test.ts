import { expect, test } from "vitest";
import { ownPage } from "./destination";

const ORIGIN = "https://dissent.example";

test.each(["/alerts/al_1", "/?week=2026-W40", "/pair?maker=a&checker=b#canaries", "/spot-checks"])(
  "signing in leads back to %s",
  (next) => expect(ownPage(next, ORIGIN)).toBe(ORIGIN + next),
);

test.each([
  "https://other.example/",
  "//other.example",
  "/\\other.example",
  "/\t/other.example",
  "@other.example",
  ".other.example",
  "javascript:alert(1)",
  "/api/v1/bundle",
  "/pairs/../api/v1/bundle",
  "/%61pi/v1/bundle",
  "/login?token=x",
])("signing in leads to the review, and not to %j", (next) => expect(ownPage(next, ORIGIN)).toBe(`${ORIGIN}/`));
