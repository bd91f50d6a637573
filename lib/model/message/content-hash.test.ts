import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import vectors from "@/test/vectors/content-hash.json";
import { contentHash } from "./content-hash";
import { messageHash } from "./message";

test.each(vectors)("$name", ({ message, hash }) => {
  expect(contentHash(message)).toBe(hash);
});

test("empty optional parts leave the hash as it is", () => {
  const message = { recipients: ["ann@example.com"], subject: "s", body: "b" };
  expect(contentHash({ ...message, cc: [], bcc: [], from: "", html: " \n", attachments: [] })).toBe(
    contentHash(message),
  );
});

test("the Python client gives the same hashes", () => {
  const reply = { recipients: ["Änn <Ann@example.com>"], subject: " Re", body: "😀", reply_to: "Desk@example.com" };
  const messages = [
    ...vectors.map(({ message }) => message),
    { ...reply, in_reply_to: "<B@x>", references: "<a@x> <B@x>" },
    { ...reply, references: ["a@x", "<B@x>"], cc: ["b@x"], bcc: ["c@x"], from: "D@x", html: " <p> " },
    { ...reply, reply_to: "", in_reply_to: "", references: [], attachments: [{ name: "a", content_base64: "YQ==" }] },
  ];
  const script = "import dissent, json, sys; print(*map(dissent.content_hash, json.load(sys.stdin.buffer)))";
  const printed = execFileSync("python3", ["-Bc", script], { cwd: "clients", input: JSON.stringify(messages) });
  expect(printed.toString().trim().split(" ")).toEqual(messages.map(messageHash));
});
