import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { leafHash } from "@/lib/model/events/leaf";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { readCheckpoint, readVerifierKey } from "@/lib/model/proof/signed-note";
import { FILES } from "@/lib/services/bundle/format";
import { openBundle } from "@/lib/services/bundle/read";
import { verifyBundle } from "@/lib/services/bundle/verify";
import { writeBundle } from "@/lib/services/bundle/write";
import { backUp } from "@/lib/services/proof/backup";
import { createCheckpoint, publicKeyOf } from "@/lib/services/proof/checkpoint";
import { erase } from "@/lib/services/proof/erase";
import { verifyStore } from "@/lib/services/proof/verify-store";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { openStore } from "@/lib/store/store";
import { indexReasons } from "@/lib/store/work/search-index";
import { reportOf, tempStore } from "./support/store";

const START = Date.parse("2026-03-01T12:00:00Z");
const NOW = Date.now();

/** A config, then 60 verdicts, one a day. Event 20 is a rejection. */
async function honestStore() {
  const store = tempStore("defaults: {claims: {error_rate: 0.2, catch_rate: 0.5}}");
  const verdicts = Array.from({ length: 60 }, (_, day) =>
    verdictEvent.create(
      START + day * DAY_MS,
      { maker: "drafter", checker: "judge", verdict: day % 9 === 0 ? "reject" : "approve", proposal: `p${day}` },
      { reason: `private-reason-${day}-${"x".repeat(day * 150)}` },
    ),
  );
  append(store.db, verdicts);
  const { note } = await createCheckpoint(store.db, { cause: "asked" }, NOW);
  return { store, kept: readCheckpoint(note, "kept") };
}

/** What anyone who holds the database file can do. */
function edit({ db }, statements) {
  for (const trigger of ["update", "delete", "replace"]) db.$client.exec(`DROP TRIGGER IF EXISTS ledger_no_${trigger}`);
  db.$client.function("leaf_hash", leafHash).exec(statements);
}

const FLIP = "UPDATE ledger SET leaf = replace(leaf, 'reject', 'approve') WHERE seq = 20;";
const REHASH = "UPDATE ledger SET hash = leaf_hash(leaf);";

async function rewriteHistory(store) {
  edit(store, `${FLIP} ${REHASH} DELETE FROM ledger WHERE seq > 61; DELETE FROM tree_nodes; DELETE FROM notes`);
  rebuild(store.db);
  await createCheckpoint(store.db, { cause: "asked" }, NOW);
}

async function zipOf(store, window = {}) {
  const file = path.join(store.dir, "bundle.zip");
  await pipeline((await writeBundle(store.db, window, NOW)).zip, createWriteStream(file));
  return file;
}

/** The bundle, unzipped, with one file changed. */
async function changedBundle(store, name, change, window = {}) {
  const bundle = await openBundle(await zipOf(store, window));
  const dir = path.join(store.dir, "unzipped");
  mkdirSync(dir);
  for (const file of bundle.names) {
    const text = await bundle.text(file);
    const changed = file === name ? change(text) : text;
    if (changed !== undefined) writeFileSync(path.join(dir, file), changed);
  }
  bundle.close();
  return dir;
}

const lines = (change) => (text) => `${change(text.trimEnd().split("\n")).join("\n")}\n`;
const event20 = (change) => lines((all) => all.with(19, JSON.stringify(change(JSON.parse(all[19])))));
const flipped = (row) => ({ ...row, leaf: row.leaf.replace("reject", "approve") });

describe("a store", () => {
  test("verifies when nothing was touched, and says what it could not check", async () => {
    const { store, kept } = await honestStore();
    const alone = await verifyStore(store, {}, NOW);
    expect(alone).toMatchObject({ ok: true, events: 62, problems: [] });
    expect(alone.not_checked.join()).toMatch(/--key.*--checkpoint/);
    const trusted = await verifyStore(
      store,
      { key: readVerifierKey(publicKeyOf(store.db), "key"), checkpoint: kept },
      NOW,
    );
    expect(trusted.ok).toBe(true);
    expect(trusted.not_checked.join()).not.toMatch(/--key|--checkpoint/);
    expect(readdirSync(store.dir).filter((name) => name.includes("verify"))).toEqual([]);
  });

  test.each([
    ["a flipped verdict", FLIP, "event_changed", 20],
    ["a flipped verdict with a hash to match", FLIP + REHASH, "event_changed", 20],
    [
      "an edited reason",
      "UPDATE ledger SET text = replace(text, 'private', 'public') WHERE seq = 20",
      "text_changed",
      20,
    ],
    ["a reason removed off the record", "UPDATE ledger SET text = NULL WHERE seq = 20", "text_removed", 20],
    ["a removed event", "DELETE FROM ledger WHERE seq = 20", "event_missing", 20],
    [
      "two swapped events",
      "UPDATE ledger SET seq = -seq WHERE seq IN (20, 30); UPDATE ledger SET seq = 50 + seq WHERE seq < 0",
      "events_out_of_order",
      20,
    ],
    ["a cut tail", "DELETE FROM ledger WHERE seq > 50; DELETE FROM events WHERE seq > 50", "tail_cut", 51],
    ["a cut tail that nothing had signed", "DELETE FROM ledger WHERE seq > 61", "tail_cut", 62],
    ["an edited figure", "UPDATE daily SET disagreed = 1 WHERE day = '2026-03-02'", "projection_differs", undefined],
    [
      "a verdict flipped in the index alone",
      "UPDATE events SET outcome = 'approve' WHERE seq = 20",
      "projection_differs",
      20,
    ],
  ])("fails on %s, and names it", async (_, statements, code, event) => {
    const { store } = await honestStore();
    edit(store, statements);
    const { ok, problems } = await verifyStore(store, {}, NOW);
    expect({ ok, code: problems[0]?.code, event: problems[0]?.event }).toEqual({ ok: false, code, event });
  });

  test("names only a range where a leaf was hashed again and its index cannot say which", async () => {
    const { store } = await honestStore();
    edit(store, `${FLIP} ${REHASH} UPDATE events SET outcome = 'approve' WHERE seq = 20`);
    const changed = (await verifyStore(store, {}, NOW)).problems.filter(({ code }) => code === "event_changed");
    expect(changed).toEqual([
      {
        code: "event_changed",
        range: { from: 17, to: 32 },
        message: expect.stringContaining("one of events 17 to 32"),
      },
    ]);
  });

  test("names a leaf that was hashed again past the last stored node", async () => {
    const { store } = await honestStore();
    edit(store, `UPDATE ledger SET leaf = replace(leaf, 'judge', 'other') WHERE seq = 55; ${REHASH}`);
    expect((await verifyStore(store, {}, NOW)).problems[0]).toMatchObject({ code: "event_changed", event: 55 });
  });

  test("that was rebuilt and signed again fails only against an earlier checkpoint", async () => {
    const { store, kept } = await honestStore();
    await rewriteHistory(store);
    expect((await verifyStore(store, {}, NOW)).ok).toBe(true);
    expect((await verifyStore(store, { checkpoint: kept }, NOW)).problems).toMatchObject([
      { code: "history_rewritten" },
    ]);
  });
});

describe("a bundle", () => {
  test("verifies against its own key and an earlier checkpoint, and against no other key", async () => {
    const [{ store, kept }, other] = [await honestStore(), await honestStore()];
    const file = await zipOf(store);
    const keyOf = ({ db }) => readVerifierKey(publicKeyOf(db), "key");
    expect(await verifyBundle(file, { key: keyOf(store), checkpoint: kept })).toMatchObject({ ok: true, events: 63 });
    expect((await verifyBundle(file, { key: keyOf(other.store) })).problems).toMatchObject([{ code: "bad_signature" }]);
  });

  test("can be checked by a verifier written from the documented format", async () => {
    const { store } = await honestStore();
    const printed = execFileSync("python3", [
      path.join(import.meta.dirname, "support/verify_bundle.py"),
      await zipOf(store),
    ]);
    expect(JSON.parse(String(printed))).toEqual({ "drafter judge": [60, 7] });
  });

  test("holds every leaf, and the text of its window alone", async () => {
    const { store } = await honestStore();
    const dir = await changedBundle(store, "", String, { from: "2026-03-10", to: "2026-03-11" });
    const events = readFileSync(path.join(dir, FILES.events), "utf8");
    expect(events.match(/private-reason-\d+/g)).toEqual(["private-reason-9", "private-reason-10"]);
    expect(await verifyBundle(dir, {})).toMatchObject({ ok: true, events: 63 });
  });

  const rehashed = (row) => ({ ...row, hash: leafHash(row.leaf).toString("hex") });
  const oneMore = (all) => {
    const last = JSON.parse(all.at(-1));
    return [...all, JSON.stringify(rehashed({ ...last, seq: 64, leaf: last.leaf.replace('"seq":63', '"seq":64') }))];
  };
  test.each([
    ["a flipped verdict", FILES.events, event20(flipped), "event_changed", 20],
    [
      "a flipped verdict with a hash to match",
      FILES.events,
      event20((row) => rehashed(flipped(row))),
      "event_changed",
      undefined,
    ],
    [
      "an edited reason",
      FILES.events,
      event20((row) => ({ ...row, text: row.text.replace("private", "public") })),
      "text_changed",
      20,
    ],
    ["a withheld reason", FILES.events, event20((row) => ({ ...row, text: null })), "text_removed", 20],
    ["a torn line", FILES.events, lines((all) => all.with(19, all[19].slice(0, 50))), "event_changed", 20],
    ["a removed event", FILES.events, lines((all) => all.toSpliced(19, 1)), "event_missing", 20],
    ["a repeated event", FILES.events, lines((all) => all.toSpliced(19, 0, all[19])), "event_added", 20],
    ["an added event", FILES.events, lines(oneMore), "event_added", 64],
    [
      "two swapped events",
      FILES.events,
      lines((all) => all.with(19, all[29]).with(29, all[19])),
      "events_out_of_order",
      20,
    ],
    ["a cut tail", FILES.events, lines((all) => all.slice(0, 50)), "tail_cut", 51],
    [
      "an edited figure",
      FILES.report,
      (text) => text.replace('"disagreed": 7', '"disagreed": 9'),
      "figure_differs",
      undefined,
    ],
    [
      "a figure left out",
      FILES.report,
      (text) => JSON.stringify({ ...JSON.parse(text), findings: undefined }),
      "figure_differs",
      undefined,
    ],
    ["an edited summary", FILES.summary, (text) => text.replace("7 of 60", "9 of 60"), "file_changed", undefined],
    ["an edited claim", FILES.config, (text) => text.replace("0.2", "0.1"), "file_changed", undefined],
    ["an edited checkpoint", FILES.checkpoint, (text) => text.replace("\n63\n", "\n64\n"), "bad_signature", undefined],
    ["a missing file", FILES.report, () => undefined, "file_changed", undefined],
  ])("fails on %s, and names it", async (_, name, change, code, event) => {
    const { store } = await honestStore();
    const { ok, problems } = await verifyBundle(await changedBundle(store, name, change), {});
    expect({ ok, code: problems[0]?.code, event: problems[0]?.event }).toEqual({ ok: false, code, event });
  });

  test("names the events between two checkpoints where one of them was hashed again", async () => {
    const { store } = await honestStore();
    await createCheckpoint(store.db, { cause: "asked", size: 15 }, NOW);
    const dir = await changedBundle(
      store,
      FILES.events,
      event20((row) => rehashed(flipped(row))),
    );
    expect((await verifyBundle(dir, {})).problems).toEqual([
      {
        code: "event_changed",
        range: { from: 16, to: 61 },
        message: expect.stringContaining("one of events 16 to 61"),
      },
    ]);
  });

  test("fails on an added file", async () => {
    const dir = await changedBundle((await honestStore()).store, "", String);
    writeFileSync(path.join(dir, ".DS_Store"), "");
    writeFileSync(path.join(dir, "report-final.json"), "{}");
    expect((await verifyBundle(dir, {})).problems).toMatchObject([
      { message: expect.stringContaining("report-final.json") },
    ]);
  });

  test("fails where its maker edited a figure before signing it", async () => {
    const { store } = await honestStore();
    edit(store, "UPDATE daily SET disagreed = 1 WHERE day = '2026-03-02'");
    const { problems } = await verifyBundle(await zipOf(store), {});
    expect(problems.map(({ message }) => message)).toContain(
      "The report says 8 for pairs[drafter, judge].verdicts.disagreed, and the events give 7.",
    );
  });

  test("of a history that was rebuilt and signed again fails against an earlier checkpoint", async () => {
    const { store, kept } = await honestStore();
    await rewriteHistory(store);
    expect((await verifyBundle(await zipOf(store), { checkpoint: kept })).problems).toMatchObject([
      { code: "history_rewritten" },
    ]);
  });

  test("that is no ZIP, or is damaged, is refused with the cause", async () => {
    const { store } = await honestStore();
    const file = await zipOf(store);
    const bytes = readFileSync(file);
    await expect(verifyBundle(store.configFile, {})).rejects.toThrow(/is not a bundle/);
    writeFileSync(file, bytes.subarray(0, -30));
    await expect(verifyBundle(file, {})).rejects.toThrow(/is not a bundle/);
  });
});

describe("keeping and erasing", () => {
  const onDisk = ({ dir }) =>
    ["dissent.db", "dissent.db-wal"]
      .map((name) => path.join(dir, name))
      .filter(existsSync)
      .map((file) => readFileSync(file, "latin1"))
      .join();

  test("erased text is gone from the file, while proofs and figures hold", async () => {
    const { store, kept } = await honestStore();
    indexReasons(store.db, 1000);
    const before = reportOf(store, {}, NOW);
    expect(erase(store, { proposal: "p40", reason: "asked to" }, NOW)).toEqual({
      erased: 1,
      flushed: true,
      refused_rows_kept: 0,
    });
    expect(erase(store, { before: START + 10 * DAY_MS }, NOW)).toEqual({
      erased: 10,
      flushed: true,
      refused_rows_kept: 0,
    });

    const left = new Set(onDisk(store).match(/private-reason-\d+-/g));
    expect([0, 9, 10, 40, 41].map((day) => left.has(`private-reason-${day}-`))).toEqual([
      false,
      false,
      true,
      false,
      true,
    ]);
    expect(reportOf(store, {}, NOW)).toEqual(before);
    expect((await verifyStore(store, { checkpoint: kept }, NOW)).problems).toEqual([]);
    expect((await verifyBundle(await zipOf(store), { checkpoint: kept })).problems).toEqual([]);
    expect(() => erase(store, { proposal: "p400" }, NOW)).toThrow(/nothing was erased/);
  });

  test("a backup, renamed into an empty folder, has the same figures and a new key", async () => {
    const { store, kept } = await honestStore();
    const [file, dir] = [path.join(store.dir, "copy.db"), path.join(store.dir, "restored")];
    backUp(store.db, file);
    const digest = hash("sha256", readFileSync(file));
    expect(() => backUp(store.db, file)).toThrow(/exists already/);
    expect(hash("sha256", readFileSync(file))).toBe(digest);

    mkdirSync(dir);
    renameSync(file, path.join(dir, "dissent.db"));
    const restored = openStore({ data: dir, config: store.configFile });
    onTestFinished(() => restored.close());
    expect(reportOf(restored, {}, NOW)).toEqual(reportOf(store, {}, NOW));
    expect(publicKeyOf(restored.db)).not.toBe(publicKeyOf(store.db));
    expect((await verifyStore(restored, { checkpoint: kept }, NOW)).ok).toBe(true);
  });
});
