import { expect, test } from "vitest";
import vectors from "@/test/vectors/content-hash.json";
import { contentHash } from "./content-hash";

test.each(vectors)("$name", ({ message, hash }) => {
  expect(contentHash(message)).toBe(hash);
});

test("empty optional parts leave the hash as it is", () => {
  const message = { recipients: ["ann@example.com"], subject: "s", body: "b" };
  expect(contentHash({ ...message, cc: [], bcc: [], from: "", html: " \n", attachments: [] })).toBe(
    contentHash(message),
  );
});
