import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { keepRefusedRow } from "@/lib/store/imports/refused-rows";
import { runBlocking } from "@/lib/store/imports/write-turns";
import { append } from "@/lib/store/ledger/append";
import { clearFiles, ERASURE_LEASE, isErasureUnfinished } from "@/lib/store/ledger/erase-text";
import { openStore } from "@/lib/store/store";
import { holdLease, releaseLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { note } from "@/lib/store/work/notes";
import { sealedKind } from "@/lib/store/work/sealed";
import { indexReasons } from "@/lib/store/work/search-index";
import { tempStore } from "@/test/support/store";
import { erase, eraseInTurns } from "./erase";
import { verifyStore } from "./verify-store";

const now = Date.UTC(2027, 0, 1);

/** Each is one trigram of its own, so the search index would hold it whole. It is repeated, so that a fragment shows. */
const secretOf = (id: number) => `\u{4e00}${String.fromCodePoint(0x4e01 + (id >> 8), 0x5000 + (id & 255))}`;
const textOf = (id: number, length: number) => `${secretOf(id)} `.repeat(Math.ceil(length / 10));

/** The ids whose secrets are in any file. Another process reads them, since closing a file would drop our locks on it. */
function secretsIn({ dir }): Set<number> {
  const bytes = execFileSync("find", [dir, "-type", "f", "-exec", "cat", "{}", "+"], { maxBuffer: 2 ** 30 });
  const found = new Set<number>();
  for (let at = bytes.indexOf("\u{4e00}"); at >= 0; at = bytes.indexOf("\u{4e00}", at + 1)) {
    const [high, low] = [...bytes.toString("utf8", at + 3, at + 9)].map((each) => each.codePointAt(0));
    if (high >= 0x4e01 && high < 0x4f00 && low >> 8 === 0x50) found.add(((high - 0x4e01) << 8) + (low & 255));
  }
  return found;
}

function servedStore() {
  const store = tempStore();
  holdLease(store.db, SERVER_LEASE, Date.now());
  const exec = vi.spyOn(store.db.$client, "exec");
  return { store, vacuums: () => exec.mock.calls.filter(([sql]) => sql === "VACUUM").length };
}

function verdict(id: number, { length = 30, proposal = `p${id}`, at = now - 1e6 + id, checker = "c" } = {}) {
  const data = { maker: "m", checker, verdict: "approve", proposal };
  return { type: "verdict", at, data, text: { reason: textOf(id, length) } };
}

afterEach(() => void vi.restoreAllMocks());

const SEEDS = Array.from({ length: Number(process.env.RUNS ?? 2) }, (_, seed) => seed);

test.each(SEEDS)("beside a server, erasure after erasure leaves no byte of the text (seed %d)", async (seed) => {
  const { store, vacuums } = servedStore();
  const { db } = store;
  let draws = 0;
  const below = (limit: number) => Number.parseInt(hash("md5", `${seed} ${draws++}`).slice(0, 8), 16) % limit;
  const length = () => [20, 200, 200, 1500, 7500, 20_000][below(6)] + below(700);
  const kept = sealedKind("test", z.string());
  const live = new Map<number, { proposal: string; at: number }>();
  // Every other store has been rewritten, as one from an earlier version is once.
  const isOlder = seed % 2 === 1;
  if (isOlder) db.$client.exec("PRAGMA secure_delete = OFF; DELETE FROM notes WHERE key = 'no-stray-copies'");
  let next = 0;
  for (let round = 0; round < 14; round++) {
    inTransaction(db, () => {
      for (let count = 20 + below(60); count > 0; count--) {
        const id = next++;
        const about = { proposal: `p${below(12)}.`, at: now - 1e6 + below(1000) };
        live.set(id, about);
        append(db, [verdict(id, { ...about, length: length() })]);
        const raw = `${about.proposal} ${textOf(id, length() / 4)}`;
        const part = { import: `i${below(5)}`, source: "s", file: "f", line: below(99), sheetRow: null, item: null };
        keepRefusedRow(db, { ...part, cause: "", digest: "", at: about.at, raw });
        kept.put(db, `${id}`, raw);
        note(`test ${id}`, z.string()).set(db, raw);
        db.$client
          .prepare(
            "INSERT INTO outbox (message, channel, type, body, status, created, due) VALUES (?, '', '', ?, 'sent', 0, 0)",
          )
          .run(`${id}`, raw);
      }
    });
    indexReasons(db, below(200));
    const { proposal } = [...live.values()][below(live.size)];
    const erasure = below(4) ? { proposal } : { before: now - 1e6 + below(400) };
    for (const [id, about] of live) {
      if (about.proposal !== erasure.proposal && !(about.at < erasure.before)) continue;
      live.delete(id);
      kept.remove(db, `${id}`);
      note(`test ${id}`, z.string()).set(db, "");
      db.$client.prepare("UPDATE outbox SET body = NULL WHERE message = ?").run(`${id}`);
    }
    db.$client.pragma("secure_delete = ON");
    expect(erase(store, erasure, now).flushed).toBe(true);
    expect(secretsIn(store)).toEqual(new Set(live.keys()));
    expect(kept.all(db)).toHaveLength(live.size);
  }
  expect(vacuums()).toBe(isOlder ? 1 : 0);
  expect(db.$client.pragma("integrity_check", { simple: true })).toBe("ok");
  expect((await verifyStore(store, {}, now)).problems).toEqual([]);
});

test("the file is rewritten where losing its text can make a row push others off their page", () => {
  const { store, vacuums } = servedStore();
  const sizes = (id: number) => (id % 8 ? { length: 400 } : { length: 5200, checker: "c".repeat(3000) });
  const ids = Array.from({ length: 200 }, (_, id) => id);
  append(
    store.db,
    ids.map((id) => verdict(id, { ...sizes(id), proposal: id % 8 ? "short" : "long" })),
  );
  erase(store, { proposal: "long" }, now);
  erase(store, { proposal: "short" }, now);
  expect([secretsIn(store), vacuums()]).toEqual([new Set(), 1]);
});

/** A store with 1,500 texts, and an erasure of them all that has done its first slice. */
function halfErased() {
  const { store, vacuums } = servedStore();
  append(
    store.db,
    Array.from({ length: 1500 }, (_, id) => verdict(id)),
  );
  indexReasons(store.db, 2000);
  const work = eraseInTurns(store, { before: now }, now);
  const texts = () => store.db.$client.prepare("SELECT count(text) FROM ledger").pluck().get();
  while (texts() === 1500) work.next();
  expect(texts()).toBeGreaterThan(0);
  return { store, work, vacuums };
}

test("a copy that is made half way through an erasure goes too", async () => {
  const { store, work, vacuums } = halfErased();
  expect((await verifyStore(store, {}, now)).problems).toEqual([]);
  append(store.db, [verdict(1499), verdict(2000, { at: now })]);
  expect(runBlocking(work)).toMatchObject({ erased: 1501, flushed: true });
  expect([secretsIn(store), vacuums()]).toEqual([new Set([2000]), 0]);
  expect((await verifyStore(store, {}, now)).problems).toEqual([]);
});

test("a long log is cut a piece at a time, down to nothing", () => {
  const { store } = servedStore();
  const logSize = () => statSync(`${store.db.$client.name}-wal`).size;
  append(store.db, [verdict(1)]);
  store.db.$client.exec("CREATE TABLE filler AS SELECT zeroblob(70e6)");
  const sizes = new Set(Array.from(eraseInTurns(store, { proposal: "p1" }, now), () => logSize() >> 24));
  expect([...sizes].slice(0, 4)).toEqual([4, 3, 2, 1]);
  expect([secretsIn(store), logSize() < 1e5]).toEqual([new Set(), true]);
});

test("wherever an erasure stops, the store is sound and the next to open it finishes", () => {
  for (let steps = 0, isOver = false; !isOver; steps += 3) {
    const { store, work } = halfErased();
    for (let step = 0; step < steps && !isOver; step++) {
      const { done, value } = work.next();
      isOver = done;
      if (!done) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, value);
    }
    expect(store.db.$client.pragma("integrity_check", { simple: true })).toBe("ok");
    releaseLease(store.db, ERASURE_LEASE.name);
    openStore({ data: store.dir }).close();
    expect([secretsIn(store), isErasureUnfinished(store.db, now)]).toEqual([new Set(), false]);
  }
});

test("while it waits for a reader, others can write and search, and it does not claim to be done", () => {
  const { store, work } = halfErased();
  const [reader, writer] = [0, 1].map(() => openStore({ data: store.dir }));
  onTestFinished(() => [reader, writer].forEach(({ close }) => void close()));
  const found = (id: number) =>
    writer.db.$client
      .prepare("SELECT count(*) FROM reason_search(?)")
      .pluck()
      .get(`"${secretOf(id)}"`);
  expect(found(7)).toBe(1);
  reader.db.$client.exec("BEGIN; SELECT count(*) FROM ledger");
  work.return(undefined);
  expect(runBlocking(clearFiles(store.db, 30))).toBe(false);
  append(writer.db, [verdict(2000, { at: now })]);
  indexReasons(writer.db, 2000);
  expect([found(7), found(2000), isErasureUnfinished(store.db, now)]).toEqual([0, 1, true]);
  reader.db.$client.exec("ROLLBACK");
  expect(runBlocking(clearFiles(store.db, 30))).toBe(true);
  expect(secretsIn(store)).toEqual(new Set([2000]));
});
