import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { scanEvent } from "@/lib/model/events/gate";
import { readEvents } from "@/lib/store/queries/events";
import { tempStore } from "@/test/support/store";
import { scanJob } from "./job";

const DAY = 86_400_000;

it("records a scan each time that one is due: clean, with findings, or failed", async () => {
  const store = tempStore("scan: { paths: [agent.sh] }");
  const script = path.join(store.dir, "agent.sh");
  const runAt = (now) => scanJob.run(store, now, new AbortController().signal);
  writeFileSync(script, "date");
  await runAt(0);
  writeFileSync(script, "date | mail bob");
  await runAt(DAY - 1);
  await runAt(DAY);
  rmSync(script);
  await runAt(2 * DAY);
  expect(readEvents(store.db, scanEvent)).toMatchObject([
    { data: { result: "clean", files: 1 } },
    { data: { result: "findings" }, text: { findings: [{ file: "agent.sh", line: 1, primitive: "mail" }] } },
    { data: { result: "error" }, text: { error: expect.stringContaining("no such file") } },
  ]);
});
