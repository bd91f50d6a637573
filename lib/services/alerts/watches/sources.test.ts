import { expect, test } from "vitest";
import { followJob } from "@/lib/services/ingest/follow/job";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { dismissRefusedRows } from "@/lib/store/imports/refused-rows";
import { tempStore } from "@/test/support/store";
import { evaluate } from "../evaluate";

const openKinds = (store) => evaluate(store, Date.now()).open.map(({ facts }) => facts.kind);
const unreadable = (length) =>
  Array.from({ length }, () => ({ at: Date.now(), maker: "m", checker: "c", verdict: "waved on" }));

test("refused rows alert once there are ten, until they are dealt with", async () => {
  const store = tempStore();
  const first = await ingestRows(store, unreadable(9), { source: "judge" });
  expect(openKinds(store)).toEqual([]);
  await ingestRows(store, unreadable(1), { source: "judge" });
  expect(openKinds(store)).toEqual(["rows_refused"]);
  dismissRefusedRows(store.db, first.import);
  expect(openKinds(store)).toEqual([]);
});

test("a followed file that is missing alerts at once", async () => {
  const store = tempStore("sources: {judge: {follow: lgos/*.jsonl}}");
  await followJob.run(store, Date.now(), new AbortController().signal);
  expect(openKinds(store)).toEqual(["source_unreadable"]);
});
