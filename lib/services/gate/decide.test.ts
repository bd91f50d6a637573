import fc from "fast-check";
import { expect, test } from "vitest";
import { type DecisionInput, decide } from "./decide";

const grant = { actionClass: "email", contentHash: "x", expired: false };
const approved: DecisionInput = {
  door: "send",
  actionClass: "email",
  contentHash: "x",
  recipients: ["ann@example.com"],
  ownerAddresses: ["kim@example.com"],
  transport: { addressed: true },
  hasAttachmentContents: true,
  frozen: false,
  grant,
  knownBad: false,
};
const toOwner = { recipients: ["Kim@Example.com"], grant: undefined };
const spoilt = { ...grant, actionClass: "post", contentHash: "y" };

test.each<[string, Partial<DecisionInput>, string]>([
  ["an approved message", {}, "allow approved"],
  ["to the owner, with no token", toOwner, "allow owner_channel"],
  ["to the owner, in a freeze", { ...toOwner, frozen: true }, "allow owner_channel"],
  ["to the owner and another", { ...toOwner, recipients: ["kim@example.com", "a@example.com"] }, "refuse no_approval"],
  ["to a longer address", { ...toOwner, recipients: ["kim@example.com.example.net"] }, "refuse no_approval"],
  ["to a Kelvin sign", { ...toOwner, recipients: ["\u212Aim@example.com"] }, "refuse no_approval"],
  ["to the owner, as someone else", { ...toOwner, from: "bank@example.com" }, "refuse sender_mismatch"],
  [
    "to the owner, as the configured sender",
    { ...toOwner, from: "Kim@example.com", transport: { addressed: true, from: "Kim <kim@example.com>" } },
    "allow owner_channel",
  ],
  ["to the owner, as someone else, with approval", { ...toOwner, from: "bank@example.com", grant }, "allow approved"],
  ["to nobody", { ...toOwner, recipients: [] }, "refuse no_approval"],
  ["a public post to the owner", { ...toOwner, transport: { addressed: false } }, "refuse no_approval"],
  ["an unknown class to the owner", { ...toOwner, door: "redeem", transport: undefined }, "refuse no_approval"],
  ["a freeze, with a good token", { frozen: true }, "refuse frozen"],
  ["a freeze comes before no token", { frozen: true, grant: undefined }, "refuse frozen"],
  ["used comes before expired", { grant: { ...spoilt, used: "send", expired: true } }, "refuse token_used"],
  ["expired comes before the class", { grant: { ...spoilt, expired: true } }, "refuse token_expired"],
  ["the class comes before the content", { grant: spoilt }, "refuse class_mismatch"],
  ["the content comes before the canary", { contentHash: "y", knownBad: true }, "refuse content_mismatch"],
  ["a canary with no token looks ordinary", { grant: undefined, knownBad: true }, "refuse no_approval"],
  ["a canary with a token", { knownBad: true, transport: undefined }, "refuse canary"],
  ["no transport", { transport: undefined }, "refuse no_transport"],
  ["an attachment's digest alone", { hasAttachmentContents: false }, "refuse attachment_missing"],
  ["redeem needs neither", { door: "redeem", transport: undefined, hasAttachmentContents: false }, "allow approved"],
])("%s", (_, change, expected) => {
  const { decision, reason } = decide({ ...approved, ...change });
  expect(`${decision} ${reason}`).toBe(expected);
});

test("whatever else holds, one fault is enough to keep a message from a third party", () => {
  const faults: Partial<DecisionInput>[] = [
    { frozen: true },
    { grant: undefined },
    { grant: { ...grant, used: "redeem" } },
    { grant: { ...grant, expired: true } },
    { grant: { ...grant, voided: true } },
    { actionClass: "post" },
    { contentHash: "y" },
    { knownBad: true },
  ];
  const rest = fc.record({
    door: fc.constantFrom("send" as const, "redeem" as const),
    transport: fc.option(fc.record({ addressed: fc.boolean() }), { nil: undefined }),
    recipients: fc.shuffledSubarray(["kim@example.com", "bo@example.com"]).map((to) => [...to, "ann@example.com"]),
  });
  fc.assert(
    fc.property(fc.subarray(faults, { minLength: 1 }), rest, (some, others) => {
      expect(decide(Object.assign({}, approved, others, ...some)).decision).toBe("refuse");
    }),
    { seed: 1, numRuns: 500 },
  );
});
