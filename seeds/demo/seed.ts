import { writeFileSync } from "node:fs";
import { stringify } from "yaml";
import { groupBy } from "@/lib/base/collections";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { weekOf } from "@/lib/base/window";
import { GRACE_PERIOD_MS } from "@/lib/figures/gate/finding";
import type { Row } from "@/lib/model/rows/columns";
import { evaluateAt } from "@/lib/services/alerts/evaluate";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { createCheckpoint } from "@/lib/services/proof/checkpoint";
import type { Store } from "@/lib/store/store";
import { demoNote } from "@/lib/store/work/notes";
import { challengerStory } from "./challenger-story";
import { blindHookRows, GATE_STORY_SETTINGS, mailGateRows, OWNER_ADDRESS } from "./gate-stories";
import { playInbox } from "./inbox-story";
import { oneVotePanelStory, sharedContextStory } from "./independence-stories";
import { DEMO_DAYS, pairStories } from "./pair-stories";
import { scoringStory } from "./scoring-story";
import { writeStandIn } from "./stand-in";

/** Fills an empty store with generated history that ends today, through the same paths as real data. */
export async function seedDemo(store: Store, now: number): Promise<void> {
  // Gate findings alert only once their events have been stored for a while.
  const loadedAt = now - 2 * GRACE_PERIOD_MS;
  const today = dayOf(now, "UTC");
  const pairs = pairStories(today, loadedAt);
  const [sharedContext, panel] = [sharedContextStory(today), oneVotePanelStory(today)];
  const challenger = challengerStory(today);
  const scoring = scoringStory(today);
  const mail = mailGateRows(today);

  writeStandIn(store.dir);
  configure(store, now - DEMO_DAYS * DAY_MS, {
    parties: { ...sharedContext.config.parties, ...panel.config.parties, ...scoring.config.parties },
    pairs: [
      ...pairs.map(({ pair }) => pair),
      ...sharedContext.config.pairs,
      ...panel.config.pairs,
      ...challenger.config.pairs,
      ...scoring.config.pairs,
    ],
    panels: panel.config.panels,
    // The transport reads each message and throws it away.
    gate: {
      owner_addresses: [OWNER_ADDRESS],
      transports: { email: { command: [process.execPath, "-e", "process.stdin.resume()"] } },
    },
    canaries: { inbox: { per_week: 1, mutators: ["changed_amount"] } },
    ...GATE_STORY_SETTINGS,
  });

  const logs: { source: string; rows: Row[] }[] = [
    ...pairs,
    { source: "fact-checker.jsonl", rows: sharedContext.rows },
    { source: "release-board.jsonl", rows: panel.rows },
    { source: "refund-judges.jsonl", rows: challenger.rows },
    { source: "sql-grader.jsonl", rows: scoring.rows },
    { source: "policy-hook.jsonl", rows: blindHookRows(today) },
    { source: "mail-gate.jsonl", rows: mail.log },
    { source: "Sent.mbox", rows: mail.sent },
  ];
  for (const { source, rows } of logs) {
    const past = rows.filter(({ at }) => Date.parse(String(at)) <= loadedAt);
    await ingestRows(store, past, { source, now: loadedAt });
  }
  const canaries = pairs.flatMap((story) => story.canaries).sort((a, b) => a.at - b.at);
  for (const batch of groupBy(canaries, ({ at }) => weekOf(dayOf(at, "UTC"))).values())
    recordDecidedCanaries(store.db, batch);
  await playInbox(store, loadedAt);
  for (const daysAgo of [16, 12, 8, 4, 0]) evaluateAt(store, now - daysAgo * DAY_MS);
  await createCheckpoint(store.db, { cause: "daily" }, now);
  demoNote.set(store.db, true);
}

function configure(store: Store, since: number, settings: Record<string, unknown>): void {
  const text = stringify(settings, { aliasDuplicateObjects: false });
  writeFileSync(store.configFile, `# The demo's config. Its names and data are generated.\n${text}`);
  store.syncConfig(since);
}
