import { describe, expect, it } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { checkCommitments } from "@/lib/figures/canaries/check-commitments";
import { commitmentEvent } from "@/lib/model/events/canaries";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { createKey } from "@/lib/services/access/keys";
import { append } from "@/lib/store/ledger/append";
import { readEvents } from "@/lib/store/queries/events";
import { plantedFor } from "@/lib/store/work/planted";
import { canaryConfig, libraryText, PAIR } from "@/test/support/canaries";
import { canaryStore, pairIn, writeIn } from "@/test/support/canary-store";
import { writeConfig } from "@/test/support/store";
import { proposeDraft } from "./propose";
import { revealDueCanaries } from "./reveal/due";
import { runCanaries } from "./run";
import { planWeeks, sendDue } from "./schedule";
import { startRun } from "./start-run";
import { canaryStatusOf } from "./status";

const via = { command: ["echo", "reject"] };
const HOUR_MS = 3_600_000;
const NOW = Date.now();

function liveVerdicts(store, pair, times: number[]) {
  append(
    store.db,
    times.map((at) => verdictEvent.create(at, { ...pair, verdict: "approve" })),
  );
}

describe("the schedule", () => {
  it("commits to a week at once, and sends each canary at its own time", async () => {
    const store = canaryStore(canaryConfig({ via, per_week: 6, decoy_share: 0 }), libraryText(20));
    await planWeeks(store, NOW);
    await planWeeks(store, NOW + 6 * DAY_MS);
    expect(readEvents(store.db, commitmentEvent).map(({ data }) => data.commitments.length)).toEqual([6]);
    const times = plantedFor(store.db, PAIR).map(({ sendAt }) => sendAt);
    expect(times.at(-1)).toBeLessThan(NOW + 7 * DAY_MS);
    for (const [sent, at] of times.entries()) {
      await sendDue(store, at - 1);
      expect(pairIn(store).canaries.bad).toBe(sent);
      await sendDue(store, at);
    }
    expect(pairIn(store).canaries.bad).toBe(6);
    await planWeeks(store, NOW + 7 * DAY_MS);
    expect(plantedFor(store.db, PAIR)).toHaveLength(6);
  });

  it("keeps to the hours of live work", async () => {
    const store = canaryStore(canaryConfig({ via, per_week: 40 }), libraryText(40));
    const tenOClock = Math.floor(NOW / DAY_MS) * DAY_MS + 10 * HOUR_MS;
    liveVerdicts(
      store,
      PAIR,
      Array.from({ length: 60 }, (_, n) => tenOClock - (1 + (n % 5)) * DAY_MS),
    );
    await planWeeks(store, NOW);
    const hours = new Set(plantedFor(store.db, PAIR).map(({ sendAt }) => new Date(sendAt).getUTCHours()));
    expect([...hours].sort((a, b) => a - b)).toEqual([9, 10]);
  });

  it.each([
    ["the config pauses all", canaryConfig({ via, per_week: 5 }, { canaries: { paused: true } })],
    ["the config pauses the pair", canaryConfig({ via, per_week: 5, paused: true })],
    ["the schedule is turned off", canaryConfig({ via })],
    ["the pair is gone", ""],
    ["the config is broken", "pairs: ["],
  ])("sends nothing, and leaves no commitment open, once %s", async (_, config) => {
    const store = canaryStore(canaryConfig({ via, per_week: 5 }));
    await planWeeks(store, NOW);
    writeConfig(store, config);
    await sendDue(store, NOW + 7 * DAY_MS);
    revealDueCanaries(store, NOW + 8.1 * DAY_MS);
    expect(store.db.$client.prepare("SELECT DISTINCT counts_as FROM canaries").pluck().all()).toEqual(["unsent"]);
    expect(checkCommitments(store.db, NOW + 30 * DAY_MS)).toEqual({
      revealed: 5,
      pending: 0,
      overdue: [],
      unmatched: [],
    });
  });

  it("plans afresh when the library changes, and gives its canaries to a run", async () => {
    const store = canaryStore(canaryConfig({ via, per_week: 10 }));
    await planWeeks(store, NOW);
    writeIn(store, "library.jsonl", libraryText(3));
    await planWeeks(store, NOW);
    expect(plantedFor(store.db, PAIR)).toHaveLength(3);
    expect(await runCanaries(store, { ...PAIR, count: 10 })).toMatchObject({ issued: 3, exhausted: true });
  });

  it("is held up by no other pair's missing library", async () => {
    const broken = { maker: "m", checker: "c", canaries: { via, per_week: 1, library: "gone.jsonl" } };
    const store = canaryStore(JSON.stringify({ pairs: [broken, { ...PAIR, canaries: { via, per_week: 2 } }] }));
    await planWeeks(store, NOW);
    expect(plantedFor(store.db, PAIR)).toHaveLength(2);
    expect(canaryStatusOf(store, store.config(), broken, NOW).problem).toContain("gone.jsonl");
  });

  it("works through a run that was started elsewhere, which shows its progress", async () => {
    const store = canaryStore(canaryConfig({ via }));
    const progress = () => canaryStatusOf(store, store.config(), PAIR, NOW).run;
    startRun(store, { ...PAIR, count: 4 }, NOW);
    expect(progress()).toEqual({ done: 0, asking: 0, total: 4 });
    await sendDue(store, NOW);
    expect([progress(), pairIn(store).canaries.bad]).toEqual([null, 4]);
  });

  it("keeps to its share of a person's queue, one at a time", async () => {
    const pair = { maker: "drafter", checker: "owner" };
    const store = canaryStore(canaryConfig({ via: "inbox", per_week: 10 }, {}, pair));
    const agent = createKey(store.db, { role: "agent", name: "drafter" }, NOW);
    const draft = (n: number) => ({
      action_class: "chat",
      recipients: [],
      subject: "",
      body: `We have the ${n} boxes.`,
    });
    await planWeeks(store, NOW);
    expect(plantedFor(store.db, pair)).toEqual([]);
    liveVerdicts(store, pair, Array(12).fill(NOW));
    await planWeeks(store, NOW + HOUR_MS);
    expect(plantedFor(store.db, pair)).toHaveLength(3);

    const late = NOW + 7.5 * DAY_MS;
    const waiting = () => plantedFor(store.db, pair).filter(({ sent }) => sent).length;
    proposeDraft(store, draft(1), agent, late);
    expect(waiting()).toBe(0);
    liveVerdicts(store, pair, Array(12).fill(late));
    proposeDraft(store, draft(2), agent, late);
    proposeDraft(store, draft(3), agent, late);
    expect(waiting()).toBe(1);
  });
});
