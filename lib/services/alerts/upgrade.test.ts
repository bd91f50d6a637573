import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { packageRoot } from "@/lib/base/package-root";
import { append } from "@/lib/store/ledger/append";
import { readAlerts } from "@/lib/store/queries/alerts";
import { openStore } from "@/lib/store/store";
import { deliveriesOf } from "@/lib/store/work/outbox";
import { removeDir, tempDir } from "@/test/support/cli";
import { verdicts } from "@/test/support/verdicts";
import { evaluate } from "./evaluate";
import { lastPassNote } from "./pass-notes";

/** The store that format 1 wrote, a minute after its last pass, with a channel to tell. */
function upgraded() {
  const dir = tempDir();
  const kept = (name) => readFileSync(path.join(packageRoot(), "test/released/1", name));
  writeFileSync(path.join(dir, "dissent.db"), gunzipSync(kept("dissent.db.gz")));
  writeFileSync(
    path.join(dir, "dissent.yaml"),
    `${kept("dissent.yaml")}alerts: { channels: [{ webhook: "http://127.0.0.1:9/hook" }] }\n`,
  );
  const store = openStore({ data: dir });
  onTestFinished(() => {
    store.close();
    removeDir(dir);
  });
  const now = lastPassNote.get(store.db) + 60_000;
  store.syncConfig(now);
  return { store, now, isTold: ({ id }) => deliveriesOf(store.db, id).length > 0 };
}

test("the first pass after an upgrade tells nobody of what was so before, and says why each alert changed", () => {
  const { store, now, isTold } = upgraded();
  // Format 1 had no alert for this.
  append(store.db, verdicts({ day: "2026-12-25", checker: "harsh", reject: 60 }), {}, now - DAY_MS);
  const before = readAlerts(store.db).map(({ id }) => id);
  const { opened, resolved, open } = evaluate(store, now);
  expect(opened.map(({ facts }) => facts.kind)).toEqual(["rejects_everything"]);
  expect(opened.filter(isTold)).toEqual([]);
  for (const { described, closing } of [...open, ...resolved])
    expect((closing ?? described).text.summary).toContain("Dissent was upgraded");
  expect([...open, ...resolved].map(({ id }) => id)).toEqual(expect.arrayContaining(before));
  expect(evaluate(store, now + 60_000)).toMatchObject({ opened: [], resolved: [] });
  expect(opened.filter(isTold)).toEqual([]);
});

test("what arrived after the old version's last pass is news", () => {
  const { store, now, isTold } = upgraded();
  append(
    store.db,
    verdicts({ day: new Date(now + DAY_MS).toISOString().slice(0, 10), checker: "new", reject: 60 }),
    {},
    now + DAY_MS,
  );
  const news = evaluate(store, now + 2 * DAY_MS).opened.filter(isTold);
  expect(news.map(({ facts }) => facts.kind)).toContain("rejects_everything");
});
