import { expect, it } from "vitest";
import { checkOutput } from "@/lib/entry/cli/text/check";
import { allow, load, send } from "@/test/support/gate-log";
import { tempStore } from "@/test/support/store";
import { runCheck } from "./check";
import { dismissAlert, evaluate } from "./evaluate";
import { waitingFindings } from "./waiting";

const WAIT = 5 * 60_000;
const lately = (row, fields) => row(0, { at: new Date(Date.now() - 60_000).toISOString(), ...fields });
const replay = (token_id) => ["a", "b"].map((id) => lately(allow, { id: token_id + id, token_id }));

it("is no all clear while a finding waits to page", async () => {
  const store = tempStore();
  const now = Date.now();
  await load(store, replay("t"), now);
  const { json, text, attention } = checkOutput(await runCheck(store, 0));
  expect(json).toMatchObject({
    open: [],
    waiting: [{ kind: "token_replayed", subject: "mail-gate", pages_by: new Date(now + WAIT).toISOString() }],
  });
  expect(attention).toBe(true);
  expect(text).toContain("1 finding is waiting for late events. A pass in 5 minutes");
  expect(text).not.toContain("No alert is open");
});

it("does not wait for a finding that never pages", async () => {
  const store = tempStore();
  const stray = lately(send, { message_id: "stray" });
  await load(store, [lately(allow, { message_id: "ok" }), lately(send, { message_id: "ok" }), stray], Date.now());
  expect(checkOutput(await runCheck(store, 0))).toMatchObject({
    attention: false,
    text: "No alert is open.",
    json: { waiting: [] },
  });
});

it("stops waiting once the alert is open, and waits again for an incident after its dismissal", async () => {
  const store = tempStore();
  const now = Date.now();
  await load(store, replay("t"), now);
  const { open } = evaluate(store, now + WAIT);
  expect(waitingFindings(store, open, now + WAIT)).toEqual([]);
  dismissAlert(store, open[0].id, { by: "me" }, now + WAIT);
  expect(waitingFindings(store, [], now + WAIT)).toEqual([]);
  await load(store, replay("u"), now + WAIT);
  expect(waitingFindings(store, [], now + WAIT)).toMatchObject([{ kind: "token_replayed" }]);
});
