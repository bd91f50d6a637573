import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { select } from "@/lib/figures/evidence/selection";
import { FIRST_METHOD, hasMethodChanged } from "@/lib/model/method";
import { openBundle } from "@/lib/services/bundle/read";
import { listEvents } from "@/lib/services/evidence/list";
import { openStore } from "@/lib/store/store";
import { dissent, removeDir, tempDir } from "./support/cli";

/** A folder for each released format, holding generated data as that release wrote it. Never write them again. */
const RELEASED = path.join(import.meta.dirname, "released");

describe.each(readdirSync(RELEASED))("what format %s stored", (format) => {
  const kept = (name) => path.join(RELEASED, format, name);

  function restoredDir() {
    const dir = tempDir();
    onTestFinished(() => removeDir(dir));
    writeFileSync(path.join(dir, "dissent.db"), gunzipSync(readFileSync(kept("dissent.db.gz"))));
    copyFileSync(kept("dissent.yaml"), path.join(dir, "dissent.yaml"));
    return dir;
  }

  function restored() {
    const dir = restoredDir();
    return (...args) => dissent(dir, args);
  }

  test("opens, verifies and gives the counts that it gave then", async () => {
    const run = restored();
    expect((await run("verify", "--checkpoint", kept("checkpoint.txt"))).json).toMatchObject({
      ok: true,
      problems: [],
    });
    const bundle = await openBundle(kept("bundle.zip"));
    const then = JSON.parse(await bundle.text("report.json"));
    bundle.close();
    const method = { ...FIRST_METHOD, version: Number(format) };
    const now = (await run("report", "--from", then.window.from, "--to", then.window.to)).json;
    const counts = ({ pairs, gates, findings }) => [
      pairs.map(({ maker, checker, verdicts, canaries }) => [maker, checker, verdicts, canaries.caught]).sort(),
      gates.map(({ gate, decisions }) => [gate, decisions]),
      findings.flatMap(({ kind, count }) => (hasMethodChanged(method, { kind }) ? [] : [[kind, count]])),
    ];
    expect(counts(now)).toEqual(counts(then));
    expect(then.pairs.length).toBeGreaterThan(0);
  });

  test("still knows its own rows as duplicates", async () => {
    const { json } = await restored()("ingest", kept("events.jsonl"));
    expect(json).toMatchObject({
      accepted: 0,
      refused: 0,
      duplicate: readFileSync(kept("events.jsonl"), "utf8").trim().split("\n").length,
    });
  });

  test("finds its reasons, though an earlier search index had caught up", () => {
    const dir = restoredDir();
    const before = new Database(path.join(dir, "dissent.db"));
    before.exec("INSERT OR REPLACE INTO notes SELECT 'search-indexed-through', max(seq) FROM ledger");
    const last = "SELECT seq, text ->> 'reason' AS q FROM ledger WHERE length(q) > 2 ORDER BY seq DESC";
    const { seq, q } = before.prepare(last).get();
    before.close();
    const store = openStore({ data: dir });
    onTestFinished(() => store.close());
    const { events } = listEvents(store.db, select(store.db, store.config(), { q }, Date.now()), { limit: 1 });
    expect(events).toMatchObject([{ seq }]);
  });

  test("has a bundle whose counts follow from the documented format", async () => {
    const printed = execFileSync("python3", [
      path.join(import.meta.dirname, "support/verify_bundle.py"),
      kept("bundle.zip"),
    ]);
    const bundle = await openBundle(kept("bundle.zip"));
    const { pairs } = JSON.parse(await bundle.text("report.json"));
    bundle.close();
    const { verdicts } = pairs.find(({ checker }) => checker === "judge");
    expect(JSON.parse(String(printed))["drafter judge"]).toEqual([verdicts.decided, verdicts.disagreed]);
  });

  test("has a bundle that still verifies", async () => {
    expect((await restored()("verify", kept("bundle.zip"))).json).toMatchObject({ ok: true, problems: [] });
  });
});

const DIGESTS = {
  1: {
    "bundle.zip": "47f9b503eb6e551e2d8d6204a46a233c4605e47b8c7f3d694f1227d9a8b1bb8a",
    "checkpoint.txt": "8d705d9a823245f9bbcacd9d85d23418c93aa78ff09f1ce8430edf8705cd5083",
    "dissent.db.gz": "5a60a4f155563235ac9954952a94a8163f6fc93eedacac7261aec0f8da35ca2a",
    "dissent.yaml": "717f76d513be80c17209e30a8d72e1879c69654225988fb112c98dcc68d60093",
    "events.jsonl": "9a19b934ceaab8ade12203ad08fcc5f00a34a524dc6034d2a0180d9c5afacf6d",
  },
  2: {
    "bundle.zip": "d593585d6cfe0b7df45897536ac042bae44fbfb6b24ad5d2ca02a1fc0120a5d1",
    "checkpoint.txt": "91ad30bf43ae0d40f0800de8d972dfc43d81845162cb2ed1c438bab3f875e691",
    "dissent.db.gz": "74ffd61acd6edf3c383dfc35af3e5decc2902d9599a8af3f9aa9f31456b46505",
    "dissent.yaml": "717f76d513be80c17209e30a8d72e1879c69654225988fb112c98dcc68d60093",
    "events.jsonl": "ef17f1673683761354083c94cbd417093b87195f6c8a5517c755193714d9981d",
  },
  3: {
    "bundle.zip": "9b8a205f7a25efd63fe9a836ec7c412bc25a9d86d04cb004bf08c27342133ccb",
    "checkpoint.txt": "c6413d508c16e5094a6e2e25217793839cb7dd5b57223d1431900022df849621",
    "dissent.db.gz": "c2cbd758658e340b55db46f0440531621a42ea9ace6401e86ff8dd7441105617",
    "dissent.yaml": "e1aa7aeca76835ccebd045078fc65fc43daf03a0c0bbdb9e7aadb2bac122aed4",
    "events.jsonl": "ef17f1673683761354083c94cbd417093b87195f6c8a5517c755193714d9981d",
  },
};

test("the kept files are the ones that each release wrote", () => {
  const digestsIn = (format) =>
    Object.fromEntries(
      readdirSync(path.join(RELEASED, format)).map((name) => [
        name,
        hash("sha256", readFileSync(path.join(RELEASED, format, name))),
      ]),
    );
  expect(Object.fromEntries(readdirSync(RELEASED).map((format) => [format, digestsIn(format)]))).toEqual(DIGESTS);
});
