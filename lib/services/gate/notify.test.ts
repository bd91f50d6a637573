import { expect, test } from "vitest";
import { outbox } from "@/db/schema/alerts";
import { tempStore } from "@/test/support/store";
import { submitDraft } from "./drafts";
import { gateJob } from "./job";

/** Proposes a draft at each minute given, and gives the notices queued over twenty minutes. */
function noticesFor(notifyDrafts: boolean, minutes: number[]) {
  const store = tempStore(`gate: { notify_drafts: ${notifyDrafts} }
alerts: { channels: [{ webhook: "https://example.com/hook" }] }`);
  for (let minute = 0; minute < 20; minute++) {
    const now = Date.UTC(2026, 0, 1, 0, minute);
    const draft = { action_class: "post", recipients: [], subject: "", body: `Unapproved ${minute}` };
    if (minutes.includes(minute)) submitDraft(store, draft, { name: "drafter" }, now);
    gateJob.run(store, now, new AbortController().signal);
  }
  return store.db
    .select()
    .from(outbox)
    .all()
    .map(({ body }) => JSON.parse(body ?? ""));
}

test("a burst of drafts makes one notice at once and one for the rest, quoting none", () => {
  const notices = noticesFor(true, [0, 1, 2, 3]);
  expect(notices).toMatchObject([
    { title: "1 draft waits for your approval", lines: ["1 is new, from drafter."] },
    { title: "4 drafts wait for your approval", lines: ["3 are new, from drafter."] },
  ]);
  expect(JSON.stringify(notices)).not.toContain("Unapproved");
});

test("there is no notice unless asked for", () => {
  expect(noticesFor(false, [0])).toEqual([]);
});
