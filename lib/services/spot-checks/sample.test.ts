import { expect, test } from "vitest";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import { canaryEvent } from "@/lib/model/events/canaries";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { searchIndexJob } from "@/lib/services/evidence/list";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { append } from "@/lib/store/ledger/append";
import { drawProposals } from "@/lib/store/queries/spot-checks";
import { idsOf } from "@/lib/store/queries/streams";
import { opened } from "@/test/support/evidence";
import { setImportStatus } from "@/test/support/ingest";
import { reportOf, tempStore } from "@/test/support/store";
import { labelProposal } from "./item";
import { spotChecks } from "./sample";

const MONDAY = Date.parse("2026-06-01T09:00:00Z");
const DAY = 86_400_000;
const NOW = MONDAY + DAY;

const isRejected = (proposal) => Number(proposal.slice(1)) % 10 === 0;
const verdicts = (first, count, { at = MONDAY, ...fields } = {}) =>
  Array.from({ length: count }, (_, n) => `p${first + n}`).map((proposal) =>
    verdictEvent.create(
      at,
      { maker: "m", checker: "judge", proposal, verdict: isRejected(proposal) ? "reject" : "approve", ...fields },
      { content: `Text of ${proposal}`, reason: "Its reason" },
    ),
  );
const canary = (proposal, outcome = "reject") =>
  canaryEvent.create(MONDAY, {
    proposal,
    item: proposal,
    truth: "bad",
    category: "x",
    via: "command",
    maker: "m",
    checker: "judge",
    outcome,
  });

function logged(events = verdicts(0, 400), config = undefined) {
  const store = tempStore(config);
  append(store.db, events);
  const sample = (request = {}, now = NOW) => spotChecks(store.db, store.config(), request, now);
  return { store, sample, drawn: (...args) => sample(...args).items.map(({ proposal }) => proposal) };
}

test("holds as many approvals as disagreements, and no hint of which is which until it is labelled", () => {
  const { store, sample, drawn } = logged();
  expect([drawn().length, drawn().filter(isRejected).length]).toEqual([10, 5]);
  expect(JSON.stringify(sample())).not.toMatch(/approve|reject|reason|judge/);

  const [proposal] = drawn();
  labelProposal(store.db, { proposal, truth: "bad", by: "owner" }, NOW);
  labelProposal(store.db, { proposal, truth: "good", by: "owner" }, NOW);
  expect(sample()).toMatchObject({ week: "2026-W23", labelled: 1 });
  expect(sample().items[0]).toMatchObject({
    content: `Text of ${proposal}`,
    result: { truth: "good", verdict: isRejected(proposal) ? "reject" : "approve", reason: "Its reason" },
  });
  expect(() => labelProposal(store.db, { proposal: "typo", truth: "bad", by: "owner" }, NOW)).toThrow(/No verdict/);
});

test("stays the same through labelling and later verdicts, and grows without losing any", () => {
  const { store, drawn } = logged();
  const first = drawn();
  for (const proposal of first) labelProposal(store.db, { proposal, truth: "bad", by: "owner" }, NOW);
  append(store.db, verdicts(400, 2000));
  expect(drawn()).toEqual(first);
  expect(drawn({ size: 10 })).toEqual(expect.arrayContaining(first));
  expect(drawn({ size: 10 })).toHaveLength(20);
  expect(drawn()).toEqual(first);
});

test("verdicts that came after one week's draw are in the next week's population", () => {
  const { store, drawn } = logged();
  drawn();
  append(store.db, verdicts(1000, 100, { at: NOW + DAY }));
  const next = drawn({ week: "2026-W24" }, NOW + 7 * DAY);
  expect(next.filter((proposal) => Number(proposal.slice(1)) >= 1000)).toHaveLength(10);
});

test("a proposal revealed as a canary gives way to another", () => {
  const { store, drawn } = logged();
  const [revealed, ...rest] = drawn();
  append(store.db, [canary(revealed)]);
  expect(drawn()).toEqual(expect.arrayContaining(rest));
  expect([drawn().length, drawn().includes(revealed)]).toEqual([10, false]);
});

test("a panel's sample is split by the panel's verdict, not by its seats'", () => {
  const outvoted = verdicts(0, 400, { checker: "strict", verdict: "reject" });
  const log = [...verdicts(0, 400), ...verdicts(0, 400, { checker: "second" }), ...outvoted];
  const { drawn } = logged(log, "panels: { board: { seats: [judge, second, strict], needs: 2 } }");
  const proposals = drawn({ maker: "m", checker: "board", size: 20 });
  expect([proposals.length, proposals.filter(isRejected).length]).toEqual([40, 20]);
});

test("every proposal is about as likely to be drawn", () => {
  const { store } = logged(verdicts(0, 100, { verdict: "approve" }));
  const streams = idsOf(pooledPairs(store.db, store.config())[0].streams);
  const population = { stratum: "approved", streams, panel: null, start: 0, end: NOW };
  const hits = new Map();
  for (let seed = 0; seed < 1000; seed++) {
    for (const { proposal } of drawProposals(store.db, population, `${seed}`, 5))
      hits.set(proposal, (hits.get(proposal) ?? 0) + 1);
  }
  const chiSquare = [...hits.values()].reduce((sum, seen) => sum + (seen - 50) ** 2 / 50, 0);
  expect(hits.size).toBe(100);
  // The 99.9th percentile at 99 degrees of freedom.
  expect(chiSquare).toBeLessThan(148.2);
});

test.each([
  [40, 1],
  [12, 0],
])(
  "with %i of 40 canaries caught and a fifth of real faults, canaries_too_easy is raised %i times",
  (caught, times) => {
    const labels = Array.from({ length: 400 }, (_, n) =>
      labelEvent.create(MONDAY, { proposal: `p${n}`, truth: n % 2 === 0 ? "bad" : "good" }),
    );
    const canaries = Array.from({ length: 40 }, (_, n) => canary(`k${n}`, n < caught ? "reject" : "approve"));
    const { store } = logged([...verdicts(0, 400), ...labels, ...canaries]);
    const findings = reportOf(store, {}, NOW).findings.filter(({ kind }) => kind === "canaries_too_easy");
    expect(findings.map(({ count, evidence }) => [count, opened(store, evidence)])).toEqual(
      Array(times).fill([160, 160]),
    );
  },
);

test("neither it nor the search index is written in the middle of an import", async () => {
  const { store, drawn } = logged();
  await ingestRows(store, [{ at: "2026-06-01", maker: "m", checker: "judge", verdict: "approve" }]);
  const changesWhile = async (status) => {
    setImportStatus(store, status);
    const changes = () => store.db.$client.prepare("SELECT count(*) FROM notes").pluck().get();
    const before = changes();
    expect(drawn({ week: "2026-W23" }, Date.now())).toHaveLength(10);
    await searchIndexJob.run(store, Date.now(), new AbortController().signal);
    return changes() - before;
  };
  expect([await changesWhile("running"), await changesWhile("done")]).toEqual([0, 3]);
});
