import { expect, test } from "vitest";
import { reportContext } from "@/lib/figures/report/report";
import { allow, approval, load, minute, refuse, SETTLED, send } from "@/test/support/gate-log";
import { tempStore } from "@/test/support/store";
import { auditGates } from "./audit";
import { tokenLives, tokensIn } from "./token-lives";

test("tokens at fault come first, each with its steps in order", async () => {
  const store = tempStore();
  const terms = (token_id) => ({ token_id, content_hash: token_id });
  await load(store, [
    allow(0, terms("forged")),
    approval(10, { ...terms("used"), expires: minute(70) }),
    refuse(11, { token_id: "used", reason: "content_mismatch" }),
    allow(12.01, terms("used")),
    // Earlier in the same second, as a mail's Date is.
    send(12, { content_hash: "used" }),
    approval(20, { ...terms("unused"), expires: minute(80) }),
    allow(21, { ...terms("unused"), dry_run: true }),
    allow(22, { ...terms("unused"), gate: "other" }),
  ]);
  const context = reportContext(store.db, store.config(), {}, SETTLED);
  const audit = auditGates(context);
  const lives = tokenLives(context, audit, "mail-gate", tokensIn(context, audit, "mail-gate"));
  const told = ({ what, detail, faults }) => [what, detail, ...faults].filter(Boolean).join(" ");
  expect(lives.map(({ token, steps, lapsed }) => [token, steps.map(told), lapsed])).toEqual([
    ["forged", ["allowed allowed_without_approval"], null],
    ["unused", ["approved", "dry_run"], Date.parse(minute(80))],
    ["used", ["approved", "refused content_mismatch", "allowed", "seen_leaving"], null],
  ]);
});
