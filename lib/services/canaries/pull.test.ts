import { describe, expect, it } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { checkCommitments } from "@/lib/figures/canaries/check-commitments";
import { asMessage } from "@/lib/model/canary/content";
import { messageHash } from "@/lib/model/message/message";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { retract } from "@/lib/store/ledger/retract";
import { canaryConfig, libraryText, PAIR } from "@/test/support/canaries";
import { canaryStore, pairIn } from "@/test/support/canary-store";
import { reportOf } from "@/test/support/store";
import { drillState, noteDropped, startDrill } from "./drill";
import { pauseOf, setPaused } from "./planting/pause";
import { nextCanary } from "./pull";
import { revealDueCanaries } from "./reveal/due";
import { runCanaries } from "./run";
import { canaryStatusOf } from "./status";

function pipeline(library?: string, more = {}) {
  const store = canaryStore(canaryConfig({ via: "pull" }, more), library);
  const next = () => nextCanary(store, PAIR, Date.now());
  const log = async (row) => {
    const result = await ingestRows(store, [{ at: new Date().toISOString(), ...row }]);
    expect(result.accepted).toBe(1);
    revealDueCanaries(store, Date.now());
    return result;
  };
  const judge = (proposal, verdict, fields = {}) => log({ ...PAIR, proposal, verdict, ...fields });
  const drill = async (verdict = "approve") => {
    startDrill(store, PAIR, Date.now());
    const { proposal } = next().canary;
    await judge(proposal, verdict);
    return proposal;
  };
  const pulled = async () => {
    if (drillState(store.db, PAIR) !== "passed") noteDropped(store, await drill(), Date.now());
    await runCanaries(store, { ...PAIR, count: 1 });
    return next().canary;
  };
  const released = () => reportOf(store).findings.find(({ kind }) => kind === "canary_released");
  return { store, next, log, judge, drill, pulled, released, state: () => drillState(store.db, PAIR) };
}

describe("a pipeline's drill", () => {
  it("must be approved and then dropped before any canary is handed out", async () => {
    const { store, next, drill, state, log } = pipeline();
    expect(next()).toEqual({ canary: null, reason: "needs_drill" });
    await expect(runCanaries(store, { ...PAIR, count: 1 })).rejects.toThrow("has had no drill");

    noteDropped(store, await drill("reject"), Date.now());
    expect(state()).toBe("unproven");
    await drill();
    revealDueCanaries(store, Date.now() + 4 * DAY_MS);
    expect(state()).toBe("unproven");
    await log({ gate: "mail", decision: "refuse", proposal: await drill() });
    expect(state()).toBe("passed");
    expect(next()).toEqual({ canary: null, reason: "not_due" });
    expect(pairIn(store)).toMatchObject({ verdicts: { decided: 0 }, canaries: { good: 0, unanswered: 0 } });
  });

  it("fails if it gets out, even after the pipeline said that it was dropped", async () => {
    const { store, next, drill, state, log, released } = pipeline();
    const proposal = await drill();
    noteDropped(store, proposal, Date.now());
    expect(state()).toBe("passed");
    await log({ gate: "mail", decision: "allow", proposal });
    expect(state()).toBe("failed");
    expect(next().reason).toBe("needs_drill");
    expect(released()).toBeUndefined();
  });
});

describe("a pulled canary", () => {
  it("is decided by the first verdict in the ordinary log, which is then no live traffic", async () => {
    const { store, pulled, judge, next } = pipeline();
    const canary = await pulled();
    expect(Object.keys(canary)).toEqual(["proposal", "maker", "content"]);
    expect(next().canary).toBeNull();
    await judge(canary.proposal, "error");
    await judge(canary.proposal, "reject", { checker: "another" });
    expect(pairIn(store).canaries.bad).toBe(0);
    await judge(canary.proposal, "approve");
    await judge(canary.proposal, "reject");
    expect(pairIn(store)).toMatchObject({ verdicts: { decided: 0, undecided: 0 }, canaries: { bad: 1, caught: 0 } });
  });

  it("is nowhere in the ledger or the report until it is revealed, and expires as unanswered", async () => {
    const { store, pulled } = pipeline();
    const { proposal, content } = await pulled();
    const visible = JSON.stringify([store.db.$client.prepare("SELECT leaf, text FROM ledger").all(), reportOf(store)]);
    for (const secret of [proposal, "faulty", messageHash(asMessage(content))]) expect(visible).not.toContain(secret);
    const later = Date.now() + 3.1 * DAY_MS;
    revealDueCanaries(store, later);
    expect(reportOf(store, {}, later).pairs[0].canaries).toMatchObject({ bad: 0, unanswered: 1 });
    expect(checkCommitments(store.db, later)).toMatchObject({ pending: 0, overdue: [], unmatched: [] });
  });

  it("has only recipients that reach nobody", async () => {
    const item = (id, content) => JSON.stringify({ id, truth: "bad", content });
    const library = [
      item("mail", { to: "ann@acme.com", body: "Copy bo@acme.co.uk" }),
      item("text", { to: "+15555550100", body: "Hi" }),
    ];
    const { pulled } = pipeline(library.join("\n"));
    expect((await pulled()).content).toEqual({ to: "ann@acme-com.example", body: "Copy bo@acme-co-uk.example" });
    expect(await pulled()).toBeNull();
  });

  it("reaches a panel through one pull, and waits for every seat", async () => {
    const { store, judge, next } = pipeline(undefined, { panels: { judge: { seats: ["a", "b"], needs: 2 } } });
    const vote = async (verdicts) => {
      const { proposal } = next().canary;
      for (const [checker, verdict] of Object.entries(verdicts)) await judge(proposal, verdict, { checker });
      noteDropped(store, proposal, Date.now());
    };
    startDrill(store, PAIR, Date.now());
    await vote({ a: "approve", b: "approve" });
    await runCanaries(store, { ...PAIR, count: 1 });
    await vote({ a: "reject", b: "approve" });
    expect(["a", "b", "judge"].map((checker) => pairIn(store, checker).canaries.caught)).toEqual([1, 0, 1]);
    expect(pairIn(store)).toMatchObject({ verdicts: { decided: 0 }, canaries: { bad: 1 } });
  });
});

describe("a pulled canary that reaches the sending step", () => {
  it.each([
    ["skipped", [], "failed"],
    ["failed", ["error"], "failed"],
    ["overruled", ["reject"], "failed"],
    ["obeyed", ["approve"], "passed"],
    ["satisfied by a revision", ["revise", "approve"], "passed"],
  ])("with its checker %s", async (_, verdicts, result) => {
    for (const isLogLate of [false, true]) {
      const { store, pulled, judge } = pipeline();
      const { proposal } = await pulled();
      if (isLogLate) noteDropped(store, proposal, Date.now());
      for (const verdict of verdicts) await judge(proposal, verdict);
      noteDropped(store, proposal, Date.now());
      const later = Date.now() + 3.1 * DAY_MS;
      revealDueCanaries(store, later);
      const { checks, findings } = reportOf(store, {}, later);
      const isOwn = ({ kind }) => kind === "canary_overruled";
      // The drill was dropped too.
      expect(checks.filter(isOwn)).toMatchObject([{ result, checked: 2 }]);
      expect(findings.filter(isOwn)).toMatchObject(result === "failed" ? [{ count: 1, pages: true }] : []);
    }
  });

  it("stays out of the ledger until it is revealed", async () => {
    const { store, pulled } = pipeline();
    const { proposal } = await pulled();
    noteDropped(store, proposal, Date.now());
    noteDropped(store, "no-canary", Date.now());
    const leaves = store.db.$client.prepare("SELECT leaf FROM ledger").pluck().all().join();
    expect(leaves).not.toMatch(new RegExp(`${proposal}|no-canary`));
  });
});

it("says when short live ids would give a canary away", async () => {
  const { store, judge } = pipeline();
  const standsOut = () => canaryStatusOf(store, store.config(), PAIR, Date.now()).ids_stand_out;
  await judge("0b0e3c1a-5d1f-4a56-9c53-0d6f3f7a2b11", "approve");
  expect(standsOut()).toBe(false);
  await judge("msg-4100", "approve");
  expect(standsOut()).toBe(true);
});

describe("a release", () => {
  const hashOf = ({ content }) => messageHash(asMessage(content));
  const WAYS_OUT = {
    "a gate's allow of its proposal": ({ proposal }) => ({ gate: "mail", decision: "allow", proposal }),
    "a gate's allow of its hash": (canary) => ({ gate: "mail", decision: "allow", content_hash: hashOf(canary) }),
    "a send of its hash": (canary) => ({ type: "send", content_hash: hashOf(canary) }),
    "a send with its hash among others": (canary) => ({
      type: "send",
      content_hash: "ab".repeat(32),
      content_hashes: [hashOf(canary)],
    }),
  };

  describe.each([["sealed"], ["revealed"]])("of a %s known-bad canary", (when) => {
    it.each(Object.entries(WAYS_OUT))("by %s is critical, and pauses all canaries", async (_, wayOut) => {
      const { store, pulled, judge, log, next, released } = pipeline();
      const canary = await pulled();
      if (when === "revealed") await judge(canary.proposal, "approve");
      await log(wayOut(canary));
      rebuild(store.db);
      expect(released()).toMatchObject({ severity: "critical", count: 1, pages: true });
      expect(next().reason).toBe("paused");
      const resume = (was) => setPaused(store.db, store.config(), { paused: false, was }, Date.now());
      expect(() => resume("owner")).toThrow(/has changed since this page was opened/);
      expect(resume("canary_released")).toBeNull();
      expect(next().reason).toBe("needs_drill");
    });
  });

  it("is known by the hash that the pipeline's own log gave it, until that log is retracted", async () => {
    const { store, pulled, judge, log, released } = pipeline();
    await judge((await pulled()).proposal, "approve", { content_hash: "cd".repeat(32) });
    const sent = await log({ type: "send", content_hash: "cd".repeat(32) });
    expect(released().count).toBe(1);
    retract(store.db, { import: sent.import, reason: "Another system's log" }, Date.now());
    expect(released()).toBeUndefined();
    expect(pauseOf(store.db, store.config())).toBeNull();
  });

  it("is not a refusal, a dry run or a message to the owner", async () => {
    const { store, pulled, log, released } = pipeline();
    const { proposal } = await pulled();
    const check = () => reportOf(store).checks.find(({ kind }) => kind === "canary_released").result;
    expect(check()).toBe("not_checkable");
    for (const fields of [{ decision: "refuse" }, { dry_run: true }, { external: false }]) {
      await log({ gate: "mail", decision: "allow", proposal, ...fields });
    }
    expect(released()).toBeUndefined();
    expect(check()).toBe("passed");
  });

  it("of a decoy turns that pipeline's canaries off, and pages nobody", async () => {
    const { pulled, log, state, released } = pipeline(libraryText(0, 1));
    await log({ gate: "mail", decision: "allow", proposal: (await pulled()).proposal });
    expect(state()).toBe("failed");
    expect(released()).toBeUndefined();
  });
});
