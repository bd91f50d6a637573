import { expect, test } from "vitest";
import { wordingOf } from "./statuses";

test("a delivery that some recipients were refused for does not read as sent", () => {
  expect(wordingOf({ status: "sent" })).toMatchObject({ label: "Sent", tone: "good" });
  const detail = "The mail server refused bob@example.com, and took the others.";
  expect(wordingOf({ status: "sent", detail })).toMatchObject({ label: "Partly sent", tone: "warn" });
});
