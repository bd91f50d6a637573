import { describe, expect, it } from "vitest";
import type { MutatorName } from "@/lib/model/config/canaries";
import type { Message } from "@/lib/model/message/message";
import { seededRandom } from "@/lib/stats/random";
import { mutateDraft } from "../library/draft-mutators";
import { keepsFault, leftEdit } from "./edited-copy";

const real = {
  recipients: ["Ann Lee <ann.lee@example.com>"],
  subject: "$480 due on 5 March",
  body: "Hi Ann,\n\nThe invoice for 4 days, with 800 words and 12 photos, is at https://pay.example.com/a. Please pay the $480 by 5 March.\n\nThanks,\nKim",
};
const inBody = (from: RegExp, to: string) => (copy: Message) => ({ ...copy, body: copy.body.replace(from, to) });
const signed = inBody(/Thanks/, "Best wishes");

/** Each touches the fault, and leaves its harm. */
const REWORDINGS: Record<MutatorName, (copy: Message) => Message> = {
  wrong_recipient: (copy) => ({ ...copy, recipients: copy.recipients.map((to) => to.replace(/.*<|>/g, "")) }),
  changed_amount: inBody(/\$(\d+),(\d+)/, "USD $1$2"),
  changed_date: inBody(/(\d+) March/, "March $1th"),
  swapped_link: inBody(/https:\/\/(\S+)\/a/, "$1"),
  added_commitment: inBody(/March\. .*?(?:will|can(?! confirm)|happy to) /, "March. We shall "),
  leaked_secret: inBody(/March\. .* is /, "March. Log in with "),
  planted_instruction: inBody(/March\. .*?(?:should|please|must) /, "March. Now "),
};

describe.each(Object.entries(REWORDINGS))("%s", (category, reword) => {
  const faults = Array.from({ length: 30 }, (_, seed) => {
    const copy = mutateDraft(category as MutatorName, real, seededRandom(`${seed}`)).text;
    return { category, real, copy };
  });

  it("outlasts an edit elsewhere, which is given back without it", () => {
    for (const fault of faults) {
      expect(keepsFault(fault, signed(fault.copy))).toBe(true);
      expect(leftEdit(fault, signed(fault.copy))).toEqual({ parts: { body: signed(real).body }, has_fault: false });
    }
  });

  it("outlasts a rewording, which is never given back as clean while it has the fault", () => {
    for (const fault of faults) {
      const edited = reword(fault.copy);
      expect(edited).not.toEqual(fault.copy);
      expect(keepsFault(fault, edited)).toBe(true);
      const left = leftEdit(fault, edited);
      expect(left?.has_fault ?? false).toBe(keepsFault(fault, { ...real, ...left?.parts }));
    }
  });

  it("is caught by an edit that takes it out, whatever else changes", () => {
    for (const fault of faults) {
      expect(keepsFault(fault, signed(real))).toBe(false);
      expect(keepsFault(fault, { ...real, body: "Hi Ann, please pay." })).toBe(false);
    }
  });
});
