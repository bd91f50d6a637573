import { expect, test } from "vitest";
import { stringify } from "yaml";
import { lastDays } from "@/lib/base/window";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { reportOf, tempStore } from "@/test/support/store";
import { oneVotePanelStory, sharedContextStory } from "./independence-stories";

const LAST_DAY = "2026-06-07";

async function told(story) {
  const { config, rows } = story(LAST_DAY);
  const store = tempStore(stringify(config));
  expect(await ingestRows(store, rows)).toMatchObject({ accepted: rows.length });
  return [LAST_DAY, "2026-05-24"].map((to) => reportOf(store, lastDays(7, to)));
}

const raised = ({ findings }) => findings.map(({ kind, subject }) => `${kind}: ${subject}`);

test("a pair declared fully independent turns out to share a context", async () => {
  const [now, before] = await told(sharedContextStory);
  expect([raised(before), before.pairs[0].independence.score]).toEqual([[], 12]);
  expect(raised(now)).toEqual(["shared_context: analyst → fact-checker"]);
  expect(now.pairs[0].independence.axes.context).toMatchObject({ declared: 2, level: 0 });
});

test("a three-seat panel starts to let changes through on one vote", async () => {
  const [now, before] = await told(oneVotePanelStory);
  expect([raised(before), raised(now)]).toEqual([[], ["rejection_ignored: release-agent → board"]]);
  expect(now.panels[0].missed_by_all).toBeGreaterThan(now.panels[0].expected);
});
